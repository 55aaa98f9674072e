"""Importing a file of any kind: choose it, see what it adds, answer what must be asked, keep it."""

from functools import partial

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import ngettext

from scorekeeper.play.familiar import familiar_table
from scorekeeper.play.importing import Import
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Role
from scorekeeper.web.access import device, store
from scorekeeper.web.import_files import GameFile, HomeSheet, ImportFile, TableFile, read_import
from scorekeeper.web.import_preview import Preview
from scorekeeper.web.import_tables import tables_offered, visit_to_add_to
from scorekeeper.web.settings import settings
from scorekeeper.web.submission import new_key, read_key, read_local_time
from scorekeeper.web.uploads import carried_file, carry, file_form

bp = Blueprint("importing", __name__)


@bp.get("/import")
def form() -> str:
    return file_form(request.args.get("table", ""))


@bp.post("/import")
def preview() -> ResponseReturnValue:
    """Stores nothing without `keep`. The page carries the file, so the server holds nothing."""
    upload, table_id = request.files.get("file"), request.values.get("table", "")
    if not upload and "data" not in request.form:
        return file_form(table_id, _("Choose a file first.")), 422
    data = upload.read(settings().room.most + 1) if upload else carried_file(request.form)
    key, now = new_key() if upload else read_key(request.form), read_local_time(request.form, None)
    try:
        file = read_import(data, key, now)
    except Refusal as refusal:
        return file_form(table_id, refusal.reason), 422
    role = Role.KEEPER if isinstance(file, TableFile) else Role.PLAYER
    if upload:
        table_id = _likely_table(file, table_id, role)
    visit = visit_to_add_to(table_id, role)
    if isinstance(file, HomeSheet):
        file.read_for(table_id, None if upload else request.form)
    adding = partial(Import, store(), visit, file.table, device=device(), key=key, now=now)
    try:
        shown = Preview(adding)
    except Refusal as refusal:
        return file_form(table_id, refusal.reason), 422
    if (file.table.people or isinstance(file, TableFile)) and shown.keep():
        return redirect(_kept(file, shown.adding), 303)
    return shown.page(
        file=file,
        table=visit and visit.table,
        tables=tables_offered(table_id, role),
        a_guest=not visit and _is_a_guest(file, role),
        key=key,
        data=carry(data) if upload else request.form["data"],
    )


def _likely_table(file: ImportFile, wanted: str, role: Role) -> str:
    """The table to show first. Only this phone's own are looked at, whatever the file says."""
    homes = store().table_copies.homes_of(file.table, device(), role)
    # A whole table goes to its own copy, wherever the phone came from.
    likely = [wanted] * (wanted in homes or not file.table.whole) + [*homes, wanted]
    if not isinstance(file, TableFile) and (found := familiar_table(store(), device(), file.names)):
        likely.append(found[0].id)
    return next((own for own in likely if own in [t.id for t in tables_offered(own, role)]), "")


def _is_a_guest(file: ImportFile, role: Role) -> bool:
    """Does this phone have the file's table, without being offered it to add to?"""
    watched = set(store().table_copies.homes_of(file.table, device(), Role.WATCH))
    return bool(watched) and watched.isdisjoint(table.id for table in tables_offered("", role))


def _kept(file: ImportFile, adding: Import) -> str:
    """Say what was added, and give the address to go on to."""
    combined, table_id = adding.combined, adding.table_id
    if not combined.anything:
        flash(_("Nothing new was added."))
    elif isinstance(file, TableFile):
        flash(_("The backup is imported."))
    elif isinstance(file, GameFile):
        flash(_("The game is imported."))
    elif count := len(combined.results.added):
        flash(ngettext("%(num)s result is added.", "%(num)s results are added.", count))
    if not isinstance(file, TableFile) and (game_id := adding.game_id()):
        return url_for("game.board", game_id=game_id)
    if isinstance(file, HomeSheet):
        game = file.form["game"].data
        return url_for("standings.show", table_id=table_id, game=game, period="all")
    return url_for("table.show", table_id=table_id)
