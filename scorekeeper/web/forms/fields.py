"""Our base form, and fields that read numbers, money, days and text as people type them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from typing import Any, Self

from flask_babel import lazy_gettext as _
from flask_wtf import FlaskForm
from wtforms import (
    DateField,
    Field,
    RadioField,
    SelectChoice,
    SelectField,
    StringField,
    ValidationError,
)
from wtforms.widgets import TextInput

from scorekeeper.rules.amounts import read_coins, read_whole
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.text import clean_text
from scorekeeper.web.language import words

CHOOSE = _("Choose one of these.")
# A phone's number pad has no minus, so a field that takes one goes without it.
SIGNED, UNSIGNED = {"dir": "ltr"}, {"dir": "ltr", "inputmode": "decimal"}

EARLIEST_DAY = date(1900, 1, 1)
BAD_DAY = _("Give a date like 2026-03-01, and not one in the future.")


class Form(FlaskForm):  # type: ignore[misc]
    """The base of our forms. A field that a post leaves out keeps the value that it showed."""

    error: Reason | None = None  # a refusal that belongs to no one field

    class Meta:
        csrf = False  # checked for every write before any view runs

    @classmethod
    def with_fields(cls, fields: Mapping[str, Any]) -> type[Self]:
        """Make a subclass with fields that depend on the game, such as one for each seat."""
        return type(cls.__name__, (cls,), dict(fields))

    def show_error(self, refusal: Refusal, name: str | None = None) -> None:
        """Show what the rules refused beside its field."""
        if field := next((f for f in self if f.name == (name or refusal.field)), None):
            field.errors = [refusal.reason]
        else:
            self.error = refusal.reason


@contextmanager
def as_field_error() -> Iterator[None]:
    """Turn a refusal by the rules into the error of the field that is being validated."""
    try:
        yield
    except Refusal as refusal:
        raise ValidationError(words().html(refusal.reason)) from None


class WholeField(Field):
    """A field for a whole number. `data` is None for a blank."""

    widget = TextInput()

    def _value(self) -> str:
        return self.raw_data[0] if self.raw_data else "" if self.data is None else str(self.data)

    def process_formdata(self, valuelist: list[Any]) -> None:
        if valuelist:
            self.data = None
            with as_field_error():
                self.data = read_whole(valuelist[0]) if valuelist[0].strip() else None


class MoneyField(StringField):
    """A field for a sum in its form's `currency_code`. Once valid, `coins` is it, or None."""

    coins: int | None = None

    def pre_validate(self, form: Any) -> None:
        if form.currency_code and (text := (self.data or "").strip()):
            with as_field_error():
                self.coins = read_coins(text, form.currency_code)


def whole_given(_form: Form, field: WholeField) -> None:
    if field.data is None:
        raise ValidationError(_("Type a whole number here."))


def options(labels: Mapping[str, Any]) -> list[SelectChoice]:
    return [SelectChoice(value, label) for value, label in labels.items()]


def radios(label: str, labels: Mapping[str, Any], **more: Any) -> Any:
    return RadioField(label, choices=options(labels), invalid_choice_message=CHOOSE, **more)


def select(label: str, labels: Mapping[str, Any], **more: Any) -> Any:
    return SelectField(label, choices=options(labels), invalid_choice_message=CHOOSE, **more)


class DayField(DateField):
    """A field for a date between 1900 and today."""

    def process_formdata(self, valuelist: list[Any]) -> None:
        if not valuelist:
            return
        try:
            self.data = date.fromisoformat(valuelist[0].strip())
        except ValueError:
            raise ValueError(BAD_DAY) from None
        # It is already tomorrow somewhere.
        if not EARLIEST_DAY <= self.data <= datetime.now(UTC).date() + timedelta(days=1):
            raise ValueError(BAD_DAY)


def text_field(kind: type[Field], label: str, longest: int, *more: Any, **options: Any) -> Any:
    """Return a field for text in any script, of at most `longest` characters."""

    def short_enough(_form: Form, field: Field) -> None:
        with as_field_error():
            clean_text(field.data or "", longest)

    shown = {"dir": "auto", "maxlength": longest}
    return kind(label, [short_enough, *more], render_kw=shown, **options)
