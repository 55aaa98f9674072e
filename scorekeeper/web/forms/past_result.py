"""The form for a past result: the game, a date, and each player's final total."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Self

from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import StringField, ValidationError

from scorekeeper.ledger.results import Result, past_result
from scorekeeper.rules.fields import within
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.names import clean_name, distinct_name
from scorekeeper.rules.scoring.moves import MOST_POINTS
from scorekeeper.sheets.grid.cells import day_of
from scorekeeper.web.forms.fields import SIGNED, UNSIGNED, Form, WholeField, as_field_error, radios

ROWS = 30
LEAST_SHOWN = 4


class PastResultForm(Form):
    """The table's people are filled in, and whoever gets no total did not play."""

    row_count: int
    shown: int  # rows, before the fold
    day: date | None = None

    date = StringField(lazy_gettext("Date, if known"), render_kw={"type": "date"})

    @classmethod
    def blank(cls, game: str, people: Sequence[str], posted: Mapping[str, str] | None) -> Self:
        names = people[: ROWS - LEAST_SHOWN]
        form = cls._with_rows(ROWS)(posted, data=_by_row("name", names) | {"game": game})
        form.shown = max(LEAST_SHOWN, min(len(names), 12) + 1)
        return form

    @classmethod
    def filled(cls, result: Result, posted: Mapping[str, str] | None) -> Self:
        """Places that follow from the totals are left blank, so that they follow a correction."""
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
