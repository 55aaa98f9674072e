"""Past results and imports: adding, listing and correcting them, and taking them away again."""

from dataclasses import replace

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, by_name_alone
from scorekeeper.play.past_results import correct_result, usual_game
from scorekeeper.rules.names import told_apart
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal
from scorekeeper.store import Role
from scorekeeper.web.access import TableVisit, device, store, visit_table
from scorekeeper.web.forms.past_result import PastResultForm
from scorekeeper.web.import_preview import posted_answer, question_values
from scorekeeper.web.import_tables import tables_offered, visit_to_add_to
from scorekeeper.web.rate_limits import count_new_table
from scorekeeper.web.same_people import as_the_table_spells, ask_if_same_table
from scorekeeper.web.submission import new_key, read_key

bp = Blueprint("past", __name__)

LATEST_SHOWN = 3

CHANGED_MEANWHILE = Phrase(
    "result.changed_meanwhile",
    "This result was changed meanwhile, and now stands as below. Save again to replace it.",
)


@bp.route("/past", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    visit = visit_to_add_to(request.args.get("table"))
    table_id = visit.id if visit else ""
    people = [person.name for person in store().people.of_table(table_id)]
    posted = request.form if request.method == "POST" else None
    form = PastResultForm.blank(usual_game(store(), table_id), people, posted)
    key, asked = new_key() if posted is None else read_key(posted), {}
    if posted is not None and form.validate():
        try:
            adding = _adding(visit, form.result(), key)
            if adding.keep():
                added = adding.combined.results.added
                flash(
                    _("The result is added.") if added else _("The table has this result already.")
                )
                return redirect(url_for(".add", table=adding.table_id), 303)
            asked = question_values(adding)
        except Refusal as refusal:
            form.show_error(refusal)
    page = render_template(
        "past/add.html",
        form=form,
        key=key,
        table=visit and visit.table,
        tables=[] if visit else tables_offered("", Role.PLAYER),
        latest=_results(table_id)[:LATEST_SHOWN],
        **asked,
    )
    return page, 200 if posted is None else 422


def _adding(visit: TableVisit | None, result: Result, key: str) -> Import:
    if visit:
        result = _as_known(visit, result)
    else:
        ask_if_same_table(list(result.totals), lambda table_id: url_for(".add", table=table_id))
    adding = Import(
        store(),
        visit,
        results_as_table([result], key),
        lambda question: by_name_alone(question) or posted_answer(question),
        device=device(),
        key=key,
    )
    if adding.makes_a_table:
        count_new_table()
    return adding


@bp.get("/t/<table_id>/past")
def show(table_id: str) -> str:
    return render_template(
        "past/show.html",
        at=visit_table(table_id),
        imports=store().imports.of_table(table_id),
        results=_results(table_id),
    )


@bp.route("/t/<table_id>/past/<result_id>", methods=["GET", "POST"])
def correct(table_id: str, result_id: str) -> ResponseReturnValue:
    visit = visit_table(table_id, Role.KEEPER)
    old = next((each for each in _results(table_id) if each.id == result_id), None) or abort(404)
    posted = request.form if request.method == "POST" else None
    form, key = (
        PastResultForm.filled(old, posted),
        new_key() if posted is None else read_key(posted),
    )
    seen, changed = fingerprint(repr(old)), None
    if posted is not None and form.validate():
        try:
            result = _as_known(visit, form.result())
            # A second tap finds its own correction, and is no clash.
            if posted.get("was", seen) != seen and result != replace(old, id=""):
                changed = old
                raise Illegal(CHANGED_MEANWHILE())
            correct_result(store(), visit, result_id, result, device=device(), key=key)
        except Refusal as refusal:
            form.show_error(refusal)
        else:
            flash(_("The result is corrected."))
            return redirect(url_for(".show", table_id=table_id), 303)
    page = render_template(
        "past/correct.html", form=form, key=key, table=visit.table, was=seen, changed=changed
    )
    return page, 200 if posted is None else 422


@bp.post("/t/<table_id>/past/delete")
def delete(table_id: str) -> ResponseReturnValue:
    """Asks first, and names what would go."""
    visit, ids = visit_table(table_id, Role.KEEPER), set(request.form.getlist("result"))
    if ticked := [result for result in _results(table_id) if result.id in ids]:
        if "confirmed" not in request.form:
            return render_template("past/delete.html", at=visit, results=ticked)
        store().past_results.delete(table_id, ids)
        flash(_("The results that you ticked are deleted."))
    return redirect(url_for(".show", table_id=table_id), 303)


@bp.route("/t/<table_id>/imports/<import_id>/delete", methods=["GET", "POST"])
def take_back(table_id: str, import_id: str) -> ResponseReturnValue:
    visit, imports = visit_table(table_id, Role.KEEPER), store().imports.of_table(table_id)
    found = next((each for each in imports if each.file.id == import_id), None)
    if found and request.method == "POST":
        store().imports.take_back(table_id, import_id)
        flash(_("The import is taken back."))
    elif found:
        brought = {*found.games, *found.results}
        return render_template(
            "past/take_back.html",
            at=visit,
            file=found.file,
            shared=found.shared,
            games=[game for game in store().games.of_table(table_id) if game.id in brought],
            results=[result for result in _results(table_id) if result.id in brought],
        )
    return redirect(url_for("table.show", table_id=table_id), 303)


def _results(table_id: str) -> list[Result]:
    """Return the table's past results by today's names, the last added first."""
    names = told_apart({person.id: person.name for person in store().people.of_table(table_id)})
    return [result.renamed(names) for result in reversed(store().past_results.of_table(table_id))]


def _as_known(visit: TableVisit, result: Result) -> Result:
    return result.renamed(as_the_table_spells(visit.id, list(result.totals)))
