"""Bringing a game in from a file: choose it, see what it holds, then keep it."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.rules.names import name_key
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.sheets import game_file, limits
from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.text import title
from scorekeeper.store import ListedGame, Role, Table
from scorekeeper.web.access import device, store, visit_table
from scorekeeper.web.language import words
from scorekeeper.web.limits import count_new_table
from scorekeeper.web.saving import posted_key

bp = Blueprint("importing", __name__)

TABLES_OFFERED = 12
GAMES_COMPARED = 500


@bp.get("/import")
def form() -> str:
    return _form()


@bp.post("/import")
def preview() -> ResponseReturnValue:
    """Stores nothing. The page carries the game on to `keep`."""
    upload = request.files.get("file")
    if not upload:
        return _form(_("Choose a file first.")), 422
    try:
        imported = read_file(upload.read(limits.LARGEST_FILE + 1))
    except Refusal as refusal:
        return _form(refusal.reason), 422
    sheet = Sheet.of(imported.game, imported.started)
    tables = _tables()
    return render_template(
        "importing/preview.html",
        sheet=sheet,
        title=title(sheet, words()),
        imported=imported,
        carried=game_file.write(imported.game, imported.started).decode(),
        tables=tables,
        twins={table.id: twin for table in tables if (twin := _twin(table, sheet))},
    )


@bp.post("/import/keep")
def keep() -> ResponseReturnValue:
    table_id = request.form.get("table") or None
    if table_id and not visit_table(table_id, Role.PLAYER).may_save:
        abort(403, _("At this table only the scorekeeper can import a game."))
    key = posted_key()
    try:
        game, started, *_rest = game_file.read(request.form.get("game", ""))
    except Refusal as refusal:
        return _form(refusal.reason), 422
    if not table_id:
        count_new_table()
    stored = store().create_game(table_id, game, device=device(), key=key, started=started)
    flash(_("The game is imported."))
    return redirect(url_for("game.board", game_id=stored.id), 303)


def _form(problem: Reason | str | None = None) -> str:
    return render_template("importing/form.html", problem=problem, limits=limits)


def _twin(table: Table, sheet: Sheet) -> ListedGame | None:
    """A game at the table that this may be a copy of, and would then be billed a second time."""
    players = {name_key(name) for name in sheet.game.score.seats}
    for game in store().games_of(table.id, GAMES_COMPARED):
        same_evening = game.kind == sheet.game.kind.key and sheet.day in (None, game.started.date())
        if same_evening and players <= {name_key(name) for name in game.players}:
            return game
    return None


def _tables() -> list[Table]:
    """Where this phone may start a game. The table that it came from is first."""
    ids = [table.id for table in store().tables_of(device(), TABLES_OFFERED)]
    wanted = request.values.get("table", "")
    if wanted and store().access(device(), wanted):
        ids.insert(0, wanted)
    return [visit.table for visit in map(visit_table, dict.fromkeys(ids)) if visit.may_save]
