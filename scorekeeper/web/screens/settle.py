"""Settling up: the table's one bill, on its own page and under what a game was won for."""

import re
from collections.abc import Mapping, Sequence
from typing import Self

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, lazy_gettext
from flask_babel import gettext as _
from wtforms import SelectField, ValidationError

from scorekeeper.ledger.transfers import Transfer
from scorekeeper.ledger.winnings import charges_by_line, winnings
from scorekeeper.play import paying
from scorekeeper.play.paying import Books, PaymentForm
from scorekeeper.rules.fields import MOST_COINS
from scorekeeper.rules.house import Currency
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.text import name_key
from scorekeeper.store import Role
from scorekeeper.web.access import GameVisit, TableVisit, store, visit_game, visit_table
from scorekeeper.web.colours import table_colours
from scorekeeper.web.forms.fields import UNSIGNED, Form, MoneyField, radios, select
from scorekeeper.web.language import words
from scorekeeper.web.submission import read_key

bp = Blueprint("settle", __name__)

# The kitty has no id.
_TRANSFER = re.compile(r"([0-9a-z]{0,40}):([0-9a-z]{0,40}):([1-9][0-9]{0,13})")

SHOWN = 8  # payments, and games
MOST_SHOWN = 2000


class SumForm(Form):
    """Asks how much was paid."""

    amount = MoneyField(
        lazy_gettext("How much was paid?"),
        description=lazy_gettext("Any sum will do. The difference stays on the bill."),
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
    """Build the form that asks who paid whom, and how much."""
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
    """Read the debts that a bill's form names in its hidden fields. A bad one is a bad request."""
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


@bp.get("/g/<game_id>/money")
def game(game_id: str) -> str:
    """Show what a game was won for, above the table's bill."""
    visit = visit_game(game_id)
    won, rows = winnings(visit.game), charges_by_line(visit.game)
    return _bill_page("settle/game.html", visit, SHOWN, visit=visit, won=won, rows=rows)


@bp.get("/t/<table_id>/money")
def table(table_id: str) -> str:
    """Show the table's bill and its payments."""
    most = MOST_SHOWN if "all" in request.args else SHOWN
    return _bill_page("settle/table.html", visit_table(table_id), most)


@bp.post("/g/<game_id>/money")
@bp.post("/t/<table_id>/money")
def pay_bill(**place: str) -> ResponseReturnValue:
    """Record the posted debts as paid in full."""
    return _pay(_visit_to_pay(**place), read_payment_form(request.form))


@bp.get("/g/<game_id>/money/debt")
@bp.get("/t/<table_id>/money/debt")
def debt(**place: str) -> ResponseReturnValue:
    """Ask how much of one debt was paid."""
    visit = _visit_to_pay(**place)
    books = Books.load(store(), visit.table.id)
    currency, payer, payee = (request.args.get(name) for name in ("currency", "payer", "payee"))
    bill = books.bill(currency or "")
    for owed in bill.transfers:
        if owed[:2] == (payer or None, payee or None):
            shown = PaymentForm(
                "", bill.currency, (owed,), books.marked_digest(bill.currency, [owed])
            )
            return _debt_page(visit, shown, SumForm.for_debt(Money(owed.coins, bill.currency)))
    flash(_("That is no longer owed. This is how things stand now."))
    return redirect(_bill_url(visit), 303)


@bp.post("/g/<game_id>/money/debt")
@bp.post("/t/<table_id>/money/debt")
def pay_debt(**place: str) -> ResponseReturnValue:
    """Record any sum as paid towards one debt."""
    visit, shown = _visit_to_pay(**place), read_payment_form(request.form)
    owed, *others = shown.transfers
    if others:
        abort(400)
    form = SumForm.for_debt(Money(owed.coins, shown.currency))
    if not form.validate():
        return _debt_page(visit, shown, form), 422
    return _pay(visit, shown._replace(transfers=(owed._replace(coins=form.coins),)))


@bp.route("/g/<game_id>/money/other", methods=["GET", "POST"])
@bp.route("/t/<table_id>/money/other", methods=["GET", "POST"])
def other(**place: str) -> ResponseReturnValue:
    """Record a payment that the bill does not ask for."""
    visit = _visit_to_pay(**place)
    books = Books.load(store(), visit.table.id)
    if not books.currencies:
        return redirect(_bill_url(visit), 303)
    form = other_payment_form(books.names, books.currencies)
    if form.validate_on_submit():
        paid = Transfer(form["payer"].data, form["payee"].data, form.coins)
        return _pay(visit, PaymentForm(read_key(request.form), form.currency_code, (paid,)))
    page = render_template("settle/other.html", visit=visit, form=form, back=_bill_url(visit))
    return page, 422 if form.is_submitted() else 200


@bp.post("/g/<game_id>/money/undo")
@bp.post("/t/<table_id>/money/undo")
def undo(**place: str) -> ResponseReturnValue:
    visit = _visit_to_pay(**place)
    try:
        paying.undo(store(), visit, request.form.get("mark") or abort(400))
        flash(_("The payment is undone."))
    except Refusal as refusal:
        flash(words().say(refusal.reason))
    return redirect(_bill_url(visit), 303)


def _pay(visit: TableVisit, form: PaymentForm) -> ResponseReturnValue:
    try:
        paying.pay(store(), visit, form)
        flash(_("Marked as paid."))
    except Refusal as refusal:
        flash(words().say(refusal.reason))
    return redirect(_bill_url(visit), 303)


def _bill_page(template: str, at: TableVisit, most: int, **context: object) -> str:
    books = Books.load(store(), at.table.id)
    payments = store().payments.of_table(at.table.id, most + 1)
    return render_template(
        template,
        at=at,
        place=_place(),
        books=books,
        names=books.names,
        colours=_colours(at),
        payments=payments,
        most=most,
        all_shown=most == MOST_SHOWN,
        **context,
    )


def _debt_page(visit: TableVisit, shown: PaymentForm, form: SumForm) -> str:
    return render_template(
        "settle/debt.html",
        visit=visit,
        at=visit,
        place=_place(),
        names=store().payments.names(visit.table.id),
        colours=_colours(visit),
        shown=shown,
        form=form,
        back=_bill_url(visit),
    )


def _colours(visit: TableVisit) -> dict[str, int]:
    return table_colours(visit.table.id, visit.stored if isinstance(visit, GameVisit) else None)


def _place() -> dict[str, str]:
    """Return this page's game or table, and whether its bill was opened from the result."""
    return {**(request.view_args or {}), **({"back": "score"} if _from_result() else {})}


def _from_result() -> bool:
    return request.args.get("back") == "score"


def _bill_url(visit: TableVisit) -> str:
    if isinstance(visit, GameVisit):
        return url_for("game.board" if _from_result() else "settle.game", game_id=visit.id)
    return url_for("settle.table", table_id=visit.id)


def _visit_to_pay(game_id: str = "", table_id: str = "") -> TableVisit:
    visit = visit_game(game_id, Role.PLAYER) if game_id else visit_table(table_id, Role.PLAYER)
    if not visit.may_save:
        abort(403, _("At this table only the scorekeeper marks money as paid."))
    return visit
