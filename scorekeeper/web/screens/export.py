"""A game's and a table's files, to download."""

from datetime import UTC, datetime

from flask import Blueprint, Response, request

from scorekeeper.play.league import ALL_TIME, League
from scorekeeper.sheets import table_file
from scorekeeper.sheets.files import MEDIA_TYPES, file_name, write_blank, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.web.access import store, visit_game, visit_table
from scorekeeper.web.colours import game_colours
from scorekeeper.web.language import words
from scorekeeper.web.screens.picture import title_of
from scorekeeper.web.screens.standings import chosen

bp = Blueprint("export", __name__)


@bp.get(f"/g/<game_id>/sheet.<any({','.join(MEDIA_TYPES)}):format>")
def download(game_id: str, format: str) -> Response:
    stored = visit_game(game_id).stored
    ids = store().table_copies.ids_of_games(stored.table_id, game_id).get(game_id)
    sheet = Sheet.of(stored.game, stored.started, ids, game_colours(stored))
    return attachment(write_file(sheet, format, words()), format, file_name(sheet, format))


@bp.get("/g/<game_id>/blank.pdf")
def blank(game_id: str) -> Response:
    stored = visit_game(game_id).stored
    sheet = Sheet.of(stored.game, stored.started)
    return attachment(write_blank(sheet, words()), "pdf", f"{sheet.game.game_type.key}-blank.pdf")


@bp.get("/t/<table_id>/standings.xlsx")
def workbook(table_id: str) -> Response:
    """The standings that the query asks for come first, and then those of all time."""
    from scorekeeper.sheets import table_workbook

    visit_table(table_id)
    league = League.load(store(), table_id)
    shown = chosen(league, request.args)
    all_time = (
        league.standings(key, ALL_TIME, by_average=shown.by_average) for key in league.game_types
    )
    standings = {title_of(each): each.rows for each in (shown, *all_time) if each.rows}
    ids = store().table_copies.ids_of_games(table_id)
    games = (
        table_workbook.PlayedGame(
            Sheet.of(stored.game, stored.started, ids.get(stored.id)),
            stored.label or "",
            stored.people,
        )
        for listed in reversed(league.games)
        if (stored := store().games.get(listed.id))
    )
    past = (result for result in league.results if not result.started)
    data = table_workbook.write(standings, league.names, games, past, words())
    return attachment(data, "xlsx", "standings.xlsx")


@bp.get("/t/<table_id>/table.json")
def whole_table(table_id: str) -> Response:
    visit_table(table_id)
    data = table_file.write(store().table_copies.of(table_id))
    # Two tables' backups must not replace each other in a folder.
    return attachment(data, "json", f"table-{table_id[:4]}-{datetime.now(UTC).date()}.json")


def attachment(data: bytes, to: str, name: str) -> Response:
    response = Response(data, mimetype=MEDIA_TYPES[to])
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
