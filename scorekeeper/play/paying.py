"""Works out a table's bill, and records or undoes a payment of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

from scorekeeper.ledger.bills import Bill, balances, bill_for
from scorekeeper.ledger.ids import fingerprint, marked_payment_id
from scorekeeper.ledger.payments import Balances, Party, Payment, Transfers
from scorekeeper.ledger.summary import GameSummary
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.store import Store
from scorekeeper.store.payments import PaymentTotals

RECORDED = Phrase("settle.recorded", "That was recorded already. Nothing is counted twice.")
MARKED_SINCE = Phrase(
    "settle.marked_since",
    "This was marked as paid, in whole or in part, since you opened the page, so nothing more was "
    "recorded. This is how things stand now.",
)
OUT_OF_DATE = Phrase(
    "settle.never_seen", "That page was out of date, so nothing was recorded. Check the sums again."
)
UNDONE = Phrase("settle.undone", "That has been undone already.")


class PaymentForm(NamedTuple):
    """What a form says was paid."""

    key: str  # the same on a second try, which is then harmless
    currency: str
    transfers: Transfers
    known: str | None = None  # `Books.marked_digest` of its payers, when its page was drawn


@dataclass(frozen=True)
class Books:
    """A table's money: what its games were won for, the newest first, and what has been paid."""

    paid: PaymentTotals
    games: list[GameSummary]
    names: Mapping[str, str]

    @classmethod
    def load(cls, store: Store, table_id: str) -> Self:
        # First, since it has the revision that the rest must be no older than.
        paid = store.payments.totals(table_id)
        return cls(paid, store.summaries.of_table(table_id), store.payments.names(table_id))

    @cached_property
    def won(self) -> Balances:
        """What each person has won or lost, by currency."""
        return balances((game.won for game in self.games), ())

    @cached_property
    def owed(self) -> Balances:
        """Each person's balance, by currency: what they have won, less what has been paid."""
        return balances((game.won for game in self.games), self.paid.sums)

    @cached_property
    def cash(self) -> Mapping[tuple[str, Party], list[int]]:
        """All that each person has paid and all that they have received, by currency and person."""
        sums = defaultdict[tuple[str, Party], list[int]](lambda: [0, 0])
        for currency, (payer, payee, coins) in self.paid.sums:
            sums[currency, payer][0] += coins
            sums[currency, payee][1] += coins
        return sums

    @property
    def currencies(self) -> list[str]:
        """The currencies that have been played for or paid in, the latest first."""
        used = [game.currency for game in self.games]
        used += [currency for currency, _ in self.paid.sums]
        return [currency for currency in dict.fromkeys(used) if currency]

    def bills(self) -> list[Bill]:
        """Return the bill in each currency."""
        return list(map(self.bill, self.owed))

    def bill(self, currency: str) -> Bill:
        """Return who should pay whom, keeping to the bill that was last agreed while it adds up."""
        return bill_for(currency, self.owed.get(currency, {}), self.paid.agreed.get(currency, ()))

    def marked_digest(self, currency: str, transfers: Iterable[Transfer[Party]]) -> str:
        """Return a digest of the payments that are marked for the payers of these transfers.

        A form carries it, so that a debt which two phones mark as paid is recorded once.
        """
        payers = {transfer.payer for transfer in transfers}
        marked = (self.paid.marked.get((currency, payer), ()) for payer in payers)
        return fingerprint(sorted(chain.from_iterable(marked)))


def pay(store: Store, visit: TableVisit, form: PaymentForm) -> None:
    """Record the transfers. Raises `Illegal`, with the reason, where nothing is recorded."""
    table_id = visit.table.id
    key, currency, transfers, known = form
    now, form_id = datetime.now(UTC), fingerprint(key, currency, transfers)
    payments = [
        Payment(
            marked_payment_id(table_id, form_id, index), now, currency, *transfer, by=visit.seat
        )
        for index, transfer in enumerate(transfers)
    ]
    while True:  # until no other write comes between reading the books and recording
        books = Books.load(store, table_id)
        if store.payments.get(table_id, payments[0].id):
            raise Illegal(RECORDED())
        if known and known != books.marked_digest(currency, transfers):
            raise Illegal(MARKED_SINCE())
        if any(person not in books.names for each in payments for person in each.people):
            raise Illegal(OUT_OF_DATE())
        bill = books.bill(currency)
        # After a payment that the bill did not ask for, it is worked out afresh.
        on_the_bill = {(each.payer, each.payee) for each in bill.transfers}
        asked_for = all((each.payer, each.payee) in on_the_bill for each in transfers)
        left = bill.after(transfers) if asked_for else ()
        if store.payments.put(table_id, payments, left, revision=books.paid.revision):
            return


def undo(store: Store, visit: TableVisit, payment_id: str) -> None:
    """Strike a payment out. Raises `Illegal`, with the reason, where nothing changes."""
    while True:  # until no other write comes between reading the books and recording
        books = Books.load(store, visit.table.id)
        payment = store.payments.get(visit.table.id, payment_id)
        if payment is None or payment.undone:
            raise Illegal(UNDONE() if payment else OUT_OF_DATE())
        undone = replace(payment, undone=datetime.now(UTC), undone_by=visit.seat)
        back = Transfer(payment.payee, payment.payer, payment.coins)
        left = books.bill(payment.currency).after([back])
        if store.payments.put(visit.table.id, [undone], left, revision=books.paid.revision):
            return
