"""Past results and imports: adding, listing and correcting them, and taking them away again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Self

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import StringField, ValidationError

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.results import Result, past_result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.play.importing import Import, answer_by_name
from scorekeeper.play.past_results import correct_result, usual_game
from scorekeeper.rules.fields import within
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.names import clean_name, distinct_name, number_namesakes
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal
from scorekeeper.rules.scoring.moves import MOST_POINTS
from scorekeeper.sheets.grid.cells import day_of
from scorekeeper.store import Role
from scorekeeper.web.access import TableVisit, device, store, visit_table
from scorekeeper.web.forms.fields import SIGNED, UNSIGNED, Form, WholeField, as_field_error, radios
from scorekeeper.web.import_preview import (
    posted_answer,
    question_values,
    tables_offered,
    visit_to_add_to,
)
from scorekeeper.web.new_tables import allow_new_table
from scorekeeper.web.same_people import as_the_table_spells, ask_if_same_table
from scorekeeper.web.submission import new_key, read_key

bp = Blueprint("past", __name__)

ROWS = 30
LEAST_SHOWN = 4

LATEST_SHOWN = 3

CHANGED_MEANWHILE = Phrase(
    "result.changed_meanwhile",
    "This result was changed meanwhile, and now stands as below. Save again to replace it.",
)


class PastResultForm(Form):
    """The form for a game's final totals. Whoever gets no total did not play."""

    row_count: int
    shown: int  # rows, before the fold
    day: date | None = None

    date = StringField(lazy_gettext("Date, if known"), render_kw={"type": "date"})

    @classmethod
    def blank(cls, game: str, people: Sequence[str], posted: Mapping[str, str] | None) -> Self:
        """Build the form for a new result, with the table's people filled in."""
        names = people[: ROWS - LEAST_SHOWN]
        form = cls._with_rows(ROWS)(posted, data=_by_row("name", names) | {"game": game})
        form.shown = max(LEAST_SHOWN, min(len(names), 12) + 1)
        return form

    @classmethod
    def filled(cls, result: Result, posted: Mapping[str, str] | None) -> Self:
        """Build the form that corrects a result.

        Places that follow from the totals are left blank, so that they follow a correction.
        """
        data = _by_row("name", list(result.totals)) | _by_row("total", list(result.totals.values()))
        if past_result(result.game_type, result.totals).places != result.places:
            data |= _by_row("place", [result.places[name] for name in result.totals])
        data |= {"game": result.game_type, "date": str(result.day or "")}
        form = cls._with_rows(max(ROWS, len(result.totals)))(posted, data=data)
        form.shown = len(result.totals) + 1
        return form

    @classmethod
    def _with_rows(cls, count: int) -> type[Self]:
        games = {key: _(game_type.label) for key, game_type in GAME_TYPES.items()}
        fields = {"game": radios(_("Game"), games), "row_count": count}
        for n in range(count):
            player = _("Player %(number)s", number=n + 1)
            fields[f"name{n}"] = StringField(player, [_valid_name])
            fields[f"total{n}"] = WholeField(_("Total"), [_valid_total], render_kw=SIGNED)
            fields[f"place{n}"] = WholeField(_("Place"), [_valid_place], render_kw=UNSIGNED)
        return cls.with_fields(fields)

    def validate_date(self, field: StringField) -> None:
        if text := (field.data or "").strip():
            with as_field_error():
                self.day = day_of(text)
            # Somewhere it is tomorrow already.
            if self.day > datetime.now(UTC).date() + timedelta(1):
                raise ValidationError(_("This date is still to come."))

    def rows(self) -> list[tuple[StringField, WholeField, WholeField]]:
        return [
            (self[f"name{n}"], self[f"total{n}"], self[f"place{n}"]) for n in range(self.row_count)
        ]

    def played(self) -> list[tuple[StringField, WholeField, WholeField]]:
        return [row for row in self.rows() if row[1].raw_data and row[1].raw_data[0].strip()]

    def result(self) -> Result:
        played = [
            (clean_name(name.data or ""), total.data, place.data)
            for name, total, place in self.played()
        ]
        totals = {name: total for name, total, _place in played}
        places = {name: place for name, _total, place in played if place}
        return past_result(self["game"].data, totals, self.day, places)


def _by_row(field: str, values: Sequence[object]) -> dict[str, object]:
    return {f"{field}{n}": value for n, value in enumerate(values)}


def _valid_name(form: PastResultForm, field: StringField) -> None:
    names = [row[0] for row in form.played()]
    if field in names:
        with as_field_error():
            before = [name.data or "" for name in names[: names.index(field)]]
            distinct_name(field.data or "", before)


def _valid_total(_form: PastResultForm, field: WholeField) -> None:
    if field.data is not None:
        with as_field_error():
            within(field.data, -MOST_POINTS, MOST_POINTS, field.name)


def _valid_place(form: PastResultForm, field: WholeField) -> None:
    if field.data is not None:
        with as_field_error():
            within(field.data, 1, form.row_count, field.name)
        if field not in [row[2] for row in form.played()]:
            raise ValidationError(_("A place needs a total beside it."))


@bp.route("/past", methods=["GET", "POST"])
def add() -> ResponseReturnValue:
    """Add a typed result, to a table or as a new one."""
    visit = visit_to_add_to(request.args.get("table"))
    table_id = visit.id if visit else ""
    people = [person.name for person in store().people.of_table(table_id)]
    posted = request.form if request.method == "POST" else None
    form = PastResultForm.blank(usual_game(store(), table_id), people, posted)
    key, asked = new_key() if posted is None else read_key(posted), {}
    if posted is not None and form.validate():
        try:
            adding = _result_as_import(visit, form.result(), key)
            if adding.save():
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


def _result_as_import(visit: TableVisit | None, result: Result, key: str) -> Import:
    """Make the import that adds one result, after any question about its names."""
    if visit:
        result = _as_known(visit, result)
    else:
        ask_if_same_table(list(result.totals), lambda table_id: url_for(".add", table=table_id))
    adding = Import(
        store(),
        visit,
        results_as_table([result], key),
        lambda question: answer_by_name(question) or posted_answer(question),
        device=device(),
        key=key,
    )
    if adding.makes_a_table:
        allow_new_table()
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
    """Delete the ticked results, after a page that names them and asks."""
    visit, ids = visit_table(table_id, Role.KEEPER), set(request.form.getlist("result"))
    if ticked := [result for result in _results(table_id) if result.id in ids]:
        if "confirmed" not in request.form:
            return render_template("past/delete.html", at=visit, results=ticked)
        store().past_results.delete(table_id, ids)
        flash(_("The results that you ticked are deleted."))
    return redirect(url_for(".show", table_id=table_id), 303)


@bp.route("/t/<table_id>/imports/<import_id>/delete", methods=["GET", "POST"])
def take_back(table_id: str, import_id: str) -> ResponseReturnValue:
    """Remove what an import brought, after a page that lists it and asks."""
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
    names = number_namesakes(
        {person.id: person.name for person in store().people.of_table(table_id)}
    )
    return [result.renamed(names) for result in reversed(store().past_results.of_table(table_id))]


def _as_known(visit: TableVisit, result: Result) -> Result:
    return result.renamed(as_the_table_spells(visit.id, list(result.totals)))
