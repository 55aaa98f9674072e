"""Merging two people, and two tables."""

from collections.abc import Sequence
from typing import Self

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.play.importing import Import, merge_people
from scorekeeper.play.league import League
from scorekeeper.play.paying import Books
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Person, Role
from scorekeeper.web.access import device, store, visit_table
from scorekeeper.web.forms.fields import Form, radios
from scorekeeper.web.import_preview import Preview

bp = Blueprint("merging", __name__)

TABLES_OFFERED = 30


class SamePersonForm(Form):
    @classmethod
    def among(cls, people: Sequence[Person]) -> Self:
        names = {person.id: person.name for person in people}
        return cls.with_fields({"kept": radios(_("Is the same person as"), names)})()


@bp.route("/t/<table_id>/merge/people", methods=["GET", "POST"])
def people(table_id: str) -> ResponseReturnValue:
    """Merge two people: ask who, then who else they are.

    Only those whom they never played with are offered.
    """
    visit = visit_table(table_id, Role.KEEPER)
    everyone = {person.id: person for person in store().people.of_table(table_id)}
    # Someone with no game left may still be on the bill.
    books = Books.load(store(), table_id)
    for own in (own for owed in books.owed.values() for own in owed if own not in everyone):
        everyone[own] = Person(own, books.names[own], 0, seated=False)
    person, form = everyone.get(request.args.get("person", "")), None
    done = redirect(url_for("standings.show", table_id=table_id), 303)
    if person:
        met = League.load(store(), table_id).met_by(person.id)
        form = SamePersonForm.among([each for each in everyone.values() if each.id not in met])
        if form.validate_on_submit():
            try:
                merge_people(store(), visit, form.kept.data, person.id, device())
            except Refusal as refusal:
                form.show_error(refusal)
            else:
                flash(_("The two are now one person."))
                return done
    elif request.method == "POST":
        return done  # sent twice
    page = render_template(
        "merging/people.html", at=visit, everyone=everyone.values(), person=person, form=form
    )
    return page, 422 if request.method == "POST" else 200


@bp.route("/t/<table_id>/merge", methods=["GET", "POST"])
def tables(table_id: str) -> ResponseReturnValue:
    """Merge two tables: ask which, then preview it as an import. Only a keeper of both may."""
    visit, other_id = visit_table(table_id, Role.KEEPER), request.args.get("other")
    done = redirect(url_for("table.show", table_id=table_id), 303)
    if not other_id:
        others = [
            (table, store().people.of_table(table.id))
            for table in store().tables.of_device(device(), TABLES_OFFERED)
            if table.id != table_id
            and (access := store().links.access(device(), table.id))
            and access.role == Role.KEEPER
        ]
        return render_template("merging/choose_table.html", at=visit, others=others)
    if other_id == table_id:
        abort(400)
    if not store().tables.get(other_id) and store().table_copies.merged_into(other_id, device()):
        return done  # sent twice
    other = visit_table(other_id, Role.KEEPER)
    shown = Preview(lambda answers: Import(store(), visit, other.id, answers, device=device()))
    if shown.save():
        flash(_("The two tables are now one."))
        return done
    return shown.page(at=visit, table=visit.table, other=other.table)
