"""What leaves the app: a result or the standings as a picture and a text, and files to download."""

import re
from datetime import UTC, datetime
from urllib.parse import quote

from flask import Blueprint, Response, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug.utils import secure_filename

from scorekeeper.ledger.excerpts import excerpt_of
from scorekeeper.ledger.seasons import BETWEEN_EVENINGS
from scorekeeper.play.league import ALL_TIME, TONIGHT, League, Standings
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.sheets import link, picture, table_file
from scorekeeper.sheets.files import MEDIA_TYPES, file_name, write_blank, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.text import summary
from scorekeeper.store import Table
from scorekeeper.web.access import GameVisit, device, store, visit_game, visit_table
from scorekeeper.web.colours import game_colours, table_colours
from scorekeeper.web.language import words
from scorekeeper.web.qr import qr_code
from scorekeeper.web.screens.standings import chosen, query_for
from scorekeeper.web.settings import settings
from scorekeeper.web.submission import read_local_time

bp = Blueprint("export", __name__)

# What Windows, Android or iOS refuses in a file's name, and the marks that would reorder it.
_NOT_IN_A_FILE_NAME = re.compile(r"[\x00-\x1f\x7f-\x9f\\/:*?<>|\u202a-\u202e\u2066-\u2069]")
# In bytes, of the 255 that a file's name may have.
_LONGEST_NAME = 200


@bp.get("/g/<game_id>/picture")
def game_picture(game_id: str) -> str:
    return _game_page(visit_game(game_id), files_first=False)


@bp.get("/g/<game_id>/export")
def game_files(game_id: str) -> str:
    return _game_page(visit_game(game_id), files_first=True)


@bp.get("/t/<table_id>/picture")
def standings_picture(table_id: str) -> str:
    visit, league = visit_table(table_id), League.load(store(), table_id)
    shown = chosen(league, request.args)
    drawn = _of_standings(shown, visit.table)
    return render_template(
        "export/share.html",
        picture=drawn,
        summary=drawn and drawn.for_a_chat(words()),
        back=url_for("standings.show", table_id=table_id, **query_for(shown)),  # type: ignore[arg-type]
    )


def _game_page(visit: GameVisit, *, files_first: bool) -> str:
    """Draw the page that shares a game's result, or with `of=tonight` its evening's standings."""
    stored, tonight = visit.stored, request.args.get("of") == TONIGHT
    if tonight:
        league = League.load(store(), visit.table.id)
        shown = league.standings(
            stored.game.game_type.key, TONIGHT, evening=league.evening_of(stored.started)
        )
        drawn = _of_standings(shown, visit.table)
        text = drawn and drawn.for_a_chat(words())
    else:
        sheet = Sheet.of(stored.game, stored.started, colours=game_colours(stored))
        drawn, text = picture.of_game(sheet, words(), stored.label or ""), summary(sheet, words())
    has_link = settings().one_phone and not tonight
    url = _link_to(visit) if has_link else None
    is_recent = datetime.now(UTC) - stored.started <= 2 * BETWEEN_EVENINGS
    choices = [
        (_("This game"), url_for(".game_picture", game_id=visit.id), not tonight),
        (
            _("Tonight’s standings") if is_recent else _("That evening"),
            url_for(".game_picture", game_id=visit.id, of=TONIGHT),
            tonight,
        ),
    ]
    return render_template(
        "export/share.html",
        visit=visit,
        picture=drawn,
        summary=text,
        has_link=has_link,
        link=url,
        code=url and qr_code(url),
        choices=choices,
        files_first=files_first,
    )


def _link_to(visit: GameVisit) -> str | None:
    """Return the link that holds this game, unless the game is too long for one."""
    table = store().table_copies.snapshot(visit.table.id)
    own = next(own for own, row in table.games.items() if row == visit.id)
    # A phone without the pocket edition finds only its first page on the static host.
    page = url_for("importing.link").removeprefix(request.script_root)
    return link.write(excerpt_of(table.copy, own), url_for("site.home", open=page, _external=True))


def title_of(shown: Standings) -> str:
    """Name the game and the time that these standings cover."""
    game = words().gettext(GAME_TYPES[shown.game_type].label)
    if shown.evening:
        return f"{game} · {words().date(shown.evening.day)}"
    if shown.period == ALL_TIME or not shown.season:
        return f"{game} · {_('All time')}"
    return f"{game} · {shown.season.name or _('The first season')}"


def _of_standings(shown: Standings, table: Table) -> picture.Picture | None:
    if not shown.rows:
        return None
    return picture.of_standings(
        GAME_TYPES[shown.game_type],
        shown.rows,
        shown.names,
        table_colours(table.id),
        " · ".join(map(words().isolated, filter(None, [table.name, title_of(shown)]))),
        words(),
        by_average=shown.by_average,
        final=shown.final,
    )


@bp.get(f"/g/<game_id>/sheet.<any({','.join(MEDIA_TYPES)}):format>")
def download(game_id: str, format: str) -> Response:
    """Send a game's sheet in one of the file formats."""
    stored = visit_game(game_id).stored
    ids = store().table_copies.ids_of_games(stored.table_id, game_id).get(game_id)
    sheet = Sheet.of(stored.game, stored.started, ids, game_colours(stored))
    response = attachment(write_file(sheet, format, words()), format, file_name(sheet, format))
    # A PDF cannot be imported, so it is no copy of the game.
    if settings().one_phone and format != "pdf":
        receipt = url_for("only_here.game_copied", game_id=game_id, tag=stored.tag)
        response.headers["X-Receipt"] = receipt
    return response


@bp.get("/g/<game_id>/blank.pdf")
def blank(game_id: str) -> Response:
    """Send a sheet with the players and house rules, to fill in by hand."""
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
    games, labels = league.games[::-1], store().games.labels(table_id)
    latest = table_workbook.games_with_sheet(games)
    ids = store().table_copies.ids_of_games(table_id, *latest)
    sheets = {
        game_id: Sheet.of(stored.game, stored.started, ids.get(game_id))
        for game_id in latest
        if (stored := store().games.get(game_id))
    }
    past = (result for result in league.results if not result.started)
    data = table_workbook.write(standings, league.names, games, labels, sheets, past, words())
    return attachment(data, "xlsx", "standings.xlsx")


@bp.get("/t/<table_id>/table.json")
def whole_table(table_id: str) -> Response:
    """Send the table's backup."""
    table = visit_table(table_id).table
    snapshot = store().table_copies.snapshot(table_id)
    response = attachment(table_file.write(snapshot.copy), "json", _backup_name(table))
    if settings().one_phone:
        receipt = url_for("only_here.table_copied", table_id=table_id, revision=snapshot.revision)
        response.headers["X-Receipt"] = receipt
    return response


def _backup_name(table: Table) -> str:
    """Name a backup after its table and the phone's day."""
    name = _as_file_name(table.name)
    others = (other for other in store().tables.of_device(device()) if other.id != table.id)
    # Two tables' backups must not replace each other in a folder.
    if any(_as_file_name(other.name).casefold() == name.casefold() for other in others):
        name += f" {table.id[:4]}"
    latest = next((game.started for game in store().games.of_table(table.id, 1)), None)
    return f"{name} {read_local_time(request.args, latest).date()}.json"


def _as_file_name(text: str) -> str:
    words = _NOT_IN_A_FILE_NAME.sub(" ", text).replace('"', "'").split()
    return " ".join(words).encode()[:_LONGEST_NAME].decode(errors="ignore").strip(". ") or "table"


def attachment(data: bytes, to: str, name: str) -> Response:
    """Make the response that saves `data` as a file of format `to`."""
    response = Response(data, mimetype=MEDIA_TYPES[to])
    names = {"filename": secure_filename(name)}
    if names["filename"] != name:
        names["filename*"] = f"UTF-8''{quote(name, safe='')}"
    response.headers.set("Content-Disposition", "attachment", **names)
    return response
