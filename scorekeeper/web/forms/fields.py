"""Fields that read numbers and money as people type them, and forms built from a list of fields."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from flask_wtf import FlaskForm
from wtforms import Field, SelectChoice, StringField

from scorekeeper.rules.money.coins import Money, coin_digits
from scorekeeper.rules.names import clean_text
from scorekeeper.rules.reasons import Phrase, Reason, Refusal, Unreadable

WHOLE = Phrase("form.whole", "Type a whole number here.")
AMOUNT = Phrase("form.amount", "Type a sum of money in whole coins, such as %(example)s.")
CHOOSE = Phrase("form.choose", "Choose one of these.")

_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(?:[., ][0-9]{3})+")


class Form(FlaskForm):  # type: ignore[misc]
    """`error` is a refusal that belongs to no one field."""

    error: Reason | None = None

    class Meta:
        csrf = False  # checked for every write before any view runs

    def blame(self, refusal: Refusal, field: str | None = None) -> None:
        """Show the refusal beside its field."""
        if (name := field or refusal.field) in self:
            self[name].errors = [refusal.reason]
        else:
            self.error = refusal.reason


def build(fields: Mapping[str, Any], data: Mapping[str, object] | None = None) -> Form:
    """A form of these fields, holding what was posted, or else `data`."""
    # A field that a post leaves out keeps its `data`, which must then read as if it were typed.
    texts = {name: str(value) for name, value in (data or {}).items()}
    form: Form = type("Form", (Form,), dict(fields))(data=texts)
    return form


def options(labels: Mapping[str, str]) -> list[SelectChoice]:
    return [SelectChoice(value, label) for value, label in labels.items()]


def figure_field(label: str, *, signed: bool = False, description: str = "") -> Any:
    # A phone's number pad has no minus.
    keyboard = {} if signed else {"inputmode": "decimal"}
    return StringField(label, description=description, render_kw={"dir": "ltr", **keyboard})


def typed(field: Field) -> str:
    """What a field holds, without invisible marks and with the usual digits and minus."""
    try:
        text = clean_text(field.data or "", 2000)
    except Refusal as refusal:
        raise Unreadable(refusal.reason, field.name) from None
    return unicodedata.normalize("NFKC", text).replace("−", "-").removeprefix("+")


def whole(field: Field) -> int:
    if not re.fullmatch(r"-?[0-9]{1,15}", text := typed(field)):
        raise Unreadable(WHOLE(), field.name)
    return int(text)


def coins(field: Field, currency: str) -> int:
    """`1,50` and `1.50` are the same sum, and so are `1 000` and `1000`."""
    text, digits = typed(field), coin_digits(currency)
    if digits < 3 and _THOUSANDS.fullmatch(text):
        text = re.sub("[., ]", "", text)
    if re.fullmatch(r"-?([0-9]{1,12}|[0-9]{0,12}[.,][0-9]{1,4})", text):
        amount = Decimal(text.replace(",", ".")).scaleb(digits)
        if amount == int(amount):
            return int(amount)
    raise Unreadable(AMOUNT(example=str(Money(150, currency).amount)), field.name)


def chosen(field: Any) -> str:
    if field.data not in [choice.value for choice in field.choices]:
        raise Unreadable(CHOOSE(), field.name)
    return str(field.data)
