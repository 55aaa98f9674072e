"""A game's money: every coin with the entry that it came from, and what is still to pay."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.money.cash import (
    Cash,
    in_kitty,
    last_play,
    marked,
    net,
    owing_kitty,
    paid_at_once,
)
from scorekeeper.rules.money.coins import Money
from scorekeeper.rules.reasons import Reason
from scorekeeper.rules.scoring.arrangements import Paid
from scorekeeper.rules.scoring.lines import Line, Payment

ByCurrency = dict[str, dict[str, int]]


class Account(NamedTuple):
    """One game in one currency. For each player, `due` = `won` - `received` + `waiting`.

    `waiting` is what they owe the kitty of a running game. Nobody has won that yet, so nobody is
    billed for it. What `due` has over zero comes out of the cash that lies in the kitty.
    """

    won: Mapping[str, int]
    received: Mapping[str, int]
    waiting: Mapping[str, int]
    due: Mapping[str, int]


class Charge(NamedTuple):
    """Payments of the same sum for the same reason. None stands for the kitty."""

    payers: list[str | None]
    payee: str | None
    each: Money
    reason: Reason


@dataclass(frozen=True)
class Row:
    """What one line costs, and the cash that changed hands when it was saved."""

    line: Line
    payments: tuple[Payment, ...]
    cash: ByCurrency

    @property
    def paid_in_full(self) -> bool:
        costs = (Cash(0, payment.money.currency, net([payment])) for payment in self.payments)
        return bool(self.cash) and self.cash == _summed(costs)

    @property
    def charges(self) -> list[Charge]:
        charges: list[Charge] = []
        for payer, payee, money, reason in self.payments:
            if charges and charges[-1][1:] == (payee, money, reason):
                charges[-1].payers.append(payer)
            else:
                charges.append(Charge([payer], payee, money, reason))
        return charges


def accounts(game: Game) -> dict[str, Account]:
    """By currency. There is a second one where cash moved before the currency was changed."""
    score, at_once = game.score, paid_at_once(game)
    cash = at_once + marked(game)
    received, found = _summed(cash), {}
    for currency in filter(None, dict.fromkeys([score.currency, *received])):
        won: Mapping[str, int] = {}
        waiting: Mapping[str, int] = {}
        if currency == score.currency:
            won = score.money()
            if not score.over:
                waiting = owing_kitty(game.lines, at_once, score.kitty - in_kitty(cash, currency))
        due = Counter(won)
        due.subtract(received.get(currency, {}))
        due.update(waiting)
        found[currency] = Account(won, received.get(currency, {}), waiting, _not_zero(due))
    return found


def dues(game: Game) -> ByCurrency:
    """What each player is to receive now; negative where they are to pay."""
    return {currency: dict(owed.due) for currency, owed in accounts(game).items() if owed.due}


def ledger(game: Game) -> list[Row]:
    """In the order of play. The prize goes with the line that ended the game."""
    cash = defaultdict(list)
    for moved in paid_at_once(game):
        cash[moved.number].append(moved)
    ending = last_play(game.lines) if game.score.over else None
    rows = []
    for line in game.lines:
        payments = (*line.payments, *(game.score.closing() if line is ending else ()))
        row = Row(line, payments, _summed(cash[line.number]))
        if row.payments or row.cash or (line.counted and isinstance(line.move, Paid)):
            rows.append(row)
    return rows


def _summed(cash: Iterable[Cash]) -> ByCurrency:
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for moved in cash:
        sums[moved.currency].update(moved.amounts)
    return {currency: _not_zero(coins) for currency, coins in sums.items() if any(coins.values())}


def _not_zero(amounts: Mapping[str, int]) -> dict[str, int]:
    return {name: coins for name, coins in amounts.items() if coins}
