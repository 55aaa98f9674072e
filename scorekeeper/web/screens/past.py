"""Past results: adding one by hand, and taking some away again."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.ledger.combining.questions import Ask, Question
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.home_sheets import usual_game
from scorekeeper.play.importing import Import
from scorekeeper.rules.reasons import Refusal
from scorekeeper.web.access import device, store
from scorekeeper.web.forms.past_result import PastResultForm
from scorekeeper.web.import_preview import posted_answer, question_values
from scorekeeper.web.import_tables import visit_to_add_to
from scorekeeper.web.rate_limits import count_new_table
from scorekeeper.web.submission import new_key, read_key

bp = Blueprint("past", __name__)


@bp.route("/past", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    visit = visit_to_add_to(request.args.get("table"))
    table_id = visit.id if visit else ""
    people = {person.id: person.name for person in store().people.of_table(table_id)}
    posted = request.form if request.method == "POST" else None
    past = store().past_results.of_table(table_id)
    form = PastResultForm.build(usual_game(store(), table_id, past), [*people.values()], posted)
    key, asked = new_key() if posted is None else read_key(posted), {}
    if posted is not None and form.validate():
        try:
            theirs = results_as_table([form.result()], key)
            adding = Import(store(), visit, theirs, _answer, device=device(), key=key)
            if adding.makes_a_table:
                count_new_table()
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
        past=[result.renamed(people) for result in reversed(past)],
        all_ticked="all" in request.args,
        **asked,
    )
    return page, 200 if posted is None else 422


def _answer(question: Question) -> str | None:
    """The form has the table's names filled in, so any other is someone new."""
    if question.ask == Ask.PERSON:
        return question.unasked
    return posted_answer(question)


@bp.post("/t/<table_id>/past/delete")
def delete(table_id: str) -> ResponseReturnValue:
    visit_to_add_to(table_id)
    if ids := set(request.form.getlist("result")):
        store().past_results.delete(table_id, ids)
        flash(_("The results that you ticked are deleted."))
    return redirect(url_for(".add", table=table_id), 303)
