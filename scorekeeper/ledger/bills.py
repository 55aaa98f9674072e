"""A table's balances, and the bill that settles them.

A person's balance is what they have won, less what they have been paid.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from scorekeeper.ledger.payments import (
    Balances,
    Party,
    Transfers,
    negated,
    net_received,
    sum_amounts,
    transfers_for,
)
from scorekeeper.ledger.transfers import Transfer


class Bill(NamedTuple):
    """Who pays whom in one currency. `fewest` is false where there may be a shorter way."""

    currency: str
    transfers: Transfers
    fewest: bool = True

    def after(self, paid: Iterable[Transfer[Party]]) -> Transfers:
        """Return the transfers that are left once these have been paid.

        A payment changes only the debt between its payer and payee, so nobody else is told
        something new. Paying too much turns that debt round.
        """
        debts = {(payer, payee): coins for payer, payee, coins in self.transfers}
        for payer, payee, coins in paid:
            left = debts.get((payer, payee), 0) - debts.pop((payee, payer), 0) - coins
            debts[payer, payee] = left
            if left < 0:
                debts[payee, payer] = -debts.pop((payer, payee))
        return tuple(Transfer(*pair, coins) for pair, coins in debts.items() if coins)


def balances(
    won: Iterable[Mapping[str, Mapping[str, int]]], paid: Iterable[tuple[str, Transfer[Party]]]
) -> Balances:
    """Return what each person is still to receive, by currency. A debt is negative.

    `won` has each game's winnings, and `paid` each payment that is not undone, with its currency.
    """
    amounts = defaultdict[str, list[Mapping[str, int]]](list)
    for game in won:
        for currency, coins in game.items():
            amounts[currency].append(coins)
    transfers = defaultdict[str, list[Transfer[Party]]](list)
    for currency, transfer in paid:
        transfers[currency].append(transfer)
    for currency, made in transfers.items():
        amounts[currency].append(negated(net_received(made)))
    return {currency: owed for currency, each in amounts.items() if (owed := sum_amounts(each))}


def bill_for(currency: str, owed: Mapping[str, int], agreed: Transfers = ()) -> Bill:
    """Return who pays whom to settle the balances in `owed`.

    `agreed` are the transfers that people have been shown already. They are kept for as long as
    they still settle those balances. Otherwise the fewest transfers are worked out afresh.
    """
    if owed and net_received(agreed) == owed:
        seats: dict[Party, int] = {person: seat for seat, person in enumerate(owed)}
        order = sorted(agreed, key=lambda each: [seats.get(who, len(seats)) for who in each[:2]])
        return Bill(currency, tuple(order))
    plan = transfers_for(owed)
    return Bill(currency, tuple(plan.transfers), plan.fewest)
