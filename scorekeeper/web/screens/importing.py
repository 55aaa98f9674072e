"""Importing a file or a game's link: see what it adds, answer what must be asked, and keep it."""

from functools import partial

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import ngettext

from scorekeeper.ledger.combining.questions import QuestionKind
from scorekeeper.ledger.table_copy import LONGEST_FILE_NAME
from scorekeeper.play.importing import Import
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.text import clean_text
from scorekeeper.sheets import table_file
from scorekeeper.sheets.reading import require_at_most
from scorekeeper.store import Role
from scorekeeper.store.uploaded_database import backups_in, is_database
from scorekeeper.web.access import TableVisit, device, store, visit_to_save
from scorekeeper.web.import_files import (
    GameFile,
    GameLink,
    HomeSheet,
    ImportFile,
    TableFile,
    Upload,
    read_import,
)
from scorekeeper.web.import_preview import Preview, tables_offered, visit_to_add_to
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.same_people import NEW_TABLE, ask_if_same_table
from scorekeeper.web.screens.new_game import play_again
from scorekeeper.web.settings import settings
from scorekeeper.web.submission import new_key, read_key, read_local_time
from scorekeeper.web.uploads import carried_file, carry, chosen_file, file_form

bp = Blueprint("importing", __name__)


@bp.get("/import")
def form() -> str:
    """Ask for a file or a link."""
    return file_form(request.args.get("table", ""), of_link="link" in request.args)


@bp.get("/link")
def link() -> str:
    """Show the page that a game's link opens. Its script posts the fragment to `preview`."""
    return render_template("importing/opening.html")


@bp.post("/import")
def preview() -> ResponseReturnValue:
    """Show what a file or link adds to a table, and with `keep`, store it.

    The page carries the file from each look to the next, so the server holds nothing meanwhile.
    """
    chosen, table_id = chosen_file(), request.values.get("table", "")
    is_link = not chosen and "link" in request.form
    if not (chosen or is_link or "data" in request.form):
        return file_form(table_id, _("Choose a file first.")), 422
    first_look = bool(chosen) or (is_link and "key" not in request.form)
    if first_look and table_id not in (table.id for table in tables_offered(table_id, Role.PLAYER)):
        table_id = ""
    # The link is checked before the file is read, since the table's people have a say in that.
    visit_to_add_to(table_id)
    upload = _upload(chosen, first_look=first_look, is_link=is_link)
    try:
        if is_database(upload.data):
            return _tables_to_restore(upload)
        file = read_import(upload, table_id)
        role = Role.KEEPER if isinstance(file, TableFile) else Role.PLAYER
        table_id = _likely_table(file, table_id, role) if first_look else table_id
        visit = visit_to_add_to(table_id, role)
        carried = {"key": upload.key, "name": upload.name}
        if is_link:
            carried["link"] = request.form["link"]
        else:
            carried["data"] = carry(upload.data) if chosen else request.form["data"]
        if not (visit or wants_fragment()):
            _ask_if_same_table(file, carried, role)
        file, shown = _preview(file, visit, upload)
    except Refusal as refusal:
        return file_form(table_id, refusal.reason, of_link=is_link), 422
    if (file.table.people or isinstance(file, TableFile)) and shown.save():
        return redirect(_announce(file, shown.adding), 303)
    # From here on, a new table is a choice that was made beside the others.
    if visit or NEW_TABLE in request.form:
        carried[NEW_TABLE] = "1"
    return shown.page(
        file=file,
        table=visit and visit.table,
        tables=tables_offered(table_id, role),
        a_guest=not visit and _is_a_guest(file, role),
        carried=carried,
    )


def _upload(chosen: tuple[bytes, str] | None, *, first_look: bool, is_link: bool) -> Upload:
    """Gather the file that was just chosen, or that the preview's form has carried back."""
    data, name = chosen or (carried_file(request.form), request.form.get("name", ""))
    return Upload(
        data,
        clean_text(name[:1000], 10_000)[:LONGEST_FILE_NAME].strip(),
        new_key() if first_look else read_key(request.form),
        read_local_time(request.form, None),
        request.form["link"] if is_link else None,
    )


def _tables_to_restore(upload: Upload) -> str:
    """Offer each table of the database that a phone saved when it could not start."""
    require_at_most(settings().room.most, upload.data)
    backups = [(table, carry(file)) for table, file in backups_in(upload.data, table_file.write)]
    return render_template("importing/rescued.html", backups=backups, name=upload.name)


def _ask_if_same_table(file: ImportFile, carried: dict[str, str], role: Role) -> None:
    """Ask whether the file's people are a table that this phone knows, before making another."""
    posted = request.form.copy()
    posted.pop("keep", None)  # what another table would get has yet to be shown
    posted.pop("table", None)
    for name, value in carried.items():
        posted[name] = value
    names = [person.name for person in file.table.people.values()]
    ask_if_same_table(names, lambda own: url_for(".preview", table=own), posted=posted, role=role)


def _preview(
    file: ImportFile, visit: TableVisit | None, upload: Upload
) -> tuple[ImportFile, Preview]:
    """Return the file as it is best read, and what it would then do to the table."""

    def look(at: ImportFile) -> Preview:
        key, now = upload.key, upload.now
        return Preview(partial(Import, store(), visit, at.table, device=device(), key=key, now=now))

    shown = look(file)
    if not isinstance(file, HomeSheet):
        return file, shown
    asked = (
        q.ours[0] for q in shown.adding.combined.open_questions if q.kind == QuestionKind.VERSION
    )
    # It may look like its earlier version only once it is read as that was.
    if earlier := shown.adding.earlier_version or next(asked, None):
        again = file.read_like(earlier.reading)
        if (alike := look(again)).adding.earlier_version or shown.adding.earlier_version:
            return again, alike
    return file, shown


def _likely_table(file: ImportFile, wanted: str, role: Role) -> str:
    """Choose which of this phone's tables to offer first, by the file's ids and by `wanted`."""
    homes = store().table_copies.matching_tables(file.table, device(), role)
    # A whole table goes to its own copy, wherever the phone came from.
    likely = [wanted] * (wanted in homes or not file.table.whole) + [*homes, wanted]
    return next((own for own in likely if own in [t.id for t in tables_offered(own, role)]), "")


def _is_a_guest(file: ImportFile, role: Role) -> bool:
    """Does this phone have the file's table, without being offered it to add to?"""
    watched = set(store().table_copies.matching_tables(file.table, device(), Role.WATCH))
    return bool(watched) and watched.isdisjoint(table.id for table in tables_offered("", role))


def _announce(file: ImportFile, adding: Import) -> str:
    """Say what was added, and give the address to go on to."""
    if isinstance(file, GameLink):
        return _announce_link(file, adding)
    combined, table_id = adding.combined, adding.table_id
    if not combined.has_changes:
        flash(_("Nothing new was added."))
    elif isinstance(file, TableFile):
        flash(_("The backup is imported."))
    elif isinstance(file, GameFile):
        flash(_("The game is imported."))
    elif adding.earlier_version:
        flash(_("The sheet has replaced its earlier version."))
    elif count := len(combined.results.added):
        flash(ngettext("%(num)s result is added.", "%(num)s results are added.", count))
    if not isinstance(file, TableFile) and (game_id := adding.game_id()):
        return url_for("game.board", game_id=game_id)
    if isinstance(file, HomeSheet):
        game = file.reading.results[0].game_type
        return url_for("standings.show", table_id=table_id, game=game, period="all")
    return url_for("table.show", table_id=table_id)


def _announce_link(file: GameLink, adding: Import) -> str:
    """Go on to the link's game, or to a new one like it where that was asked for."""
    if adding.combined.has_changes:
        flash(_("What the link holds is saved."))
    if file.differing_balances(adding.combined):
        flash(_("The sender’s phone shows different debts. Compare the two before anyone pays."))
    if not (game_id := adding.game_id()):
        return url_for("table.show", table_id=adding.table_id)
    if request.form["keep"] == "again" and file.is_over(adding.combined):
        return play_again(visit_to_save(game_id))
    return url_for("game.board", game_id=game_id)
