"""The fields that say what was paid."""

import re
from collections.abc import Mapping, Sequence
from typing import Self

from flask import abort
from flask_babel import gettext
from flask_babel import lazy_gettext as _
from wtforms import SelectField, ValidationError

from scorekeeper.ledger.transfers import Transfer
from scorekeeper.play.paying import PaymentForm
from scorekeeper.rules.fields import MOST_COINS
from scorekeeper.rules.house import Currency
from scorekeeper.rules.money import Money
from scorekeeper.rules.names import name_key
from scorekeeper.web.forms.fields import UNSIGNED, Form, MoneyField, radios, select
from scorekeeper.web.submission import read_key

# The kitty has no id.
_TRANSFER = re.compile(r"([0-9a-z]{0,40}):([0-9a-z]{0,40}):([1-9][0-9]{0,13})")


class SumForm(Form):
    amount = MoneyField(
        _("How much was paid?"),
        description=_("Any sum will do. The difference stays on the bill."),
        render_kw=UNSIGNED,
    )

    @classmethod
    def for_debt(cls, owed: Money) -> Self:
        form = cls(data={"amount": f"{owed.amount:f}"})
        form.currency_code = owed.currency
        return form

    @property
    def coins(self) -> int:
        return self.amount.coins or 0

    def validate_amount(self, field: MoneyField) -> None:
        if not field.errors and not 0 < self.coins < MOST_COINS:
            raise ValidationError(gettext("Type a sum above zero."))


def other_payment_form(names: Mapping[str, str], currencies: Sequence[str]) -> SumForm:
    people = {"": "–"} | dict(sorted(names.items(), key=lambda person: name_key(person[1])))
    fields = {
        "payer": select(gettext("Who paid?"), people, validators=[_chosen]),
        "payee": select(gettext("To whom?"), people, validators=[_chosen]),
        "currency": radios(gettext("Currency"), {code: code for code in currencies}),
    }
    form = SumForm.with_fields(fields)(data={"currency": currencies[0]})
    chosen = form["currency"].data
    form.currency_code = chosen if chosen in currencies else currencies[0]
    return form


def _chosen(form: SumForm, field: SelectField) -> None:
    if not field.data:
        raise ValidationError(gettext("Choose a name."))
    if field.name == "payee" and field.data == form["payer"].data:
        raise ValidationError(gettext("The payer and the payee must differ."))


def read_payment_form(posted: Mapping[str, str]) -> PaymentForm:
    """A bill's hidden fields. A bad one is a bad request."""
    found = [
        _TRANSFER.fullmatch(text) or abort(400) for text in posted.get("transfers", "").split()
    ]
    transfers = tuple(Transfer(m[1] or None, m[2] or None, int(m[3])) for m in found)
    if not transfers or any(payer == payee for payer, payee, _coins in transfers):
        abort(400)
    try:
        currency = str(Currency().read(posted.get("currency")))
    except ValueError:
        abort(400)
    return PaymentForm(read_key(posted), currency, transfers, posted.get("known"))
