"""One game's money: what each player has won, and the charges that add up to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scorekeeper.ledger.payments import Balances, sum_amounts
from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Reason
from scorekeeper.rules.scoring.lines import Line


class Charge(NamedTuple):
    """One sum that each of several payers owes for the same reason. None stands for the kitty."""

    payers: list[str | None]
    payee: str | None
    each: Money
    reason: Reason


class LineCharges(NamedTuple):
    """What one line of the score sheet cost."""

    line: Line
    charges: list[Charge]


def winnings(game: Game) -> Balances:
    """Return what each player has won, by currency and name. Losses are negative.

    The amounts add up to zero. The kitty of a game in play is left out: until somebody wins it, it
    belongs to those who put it in.
    """
    state = game.state
    if not state.currency:
        return {}
    won = sum_amounts([state.money(), stakes_in_kitty(reversed(game.lines), state.kitty)])
    return {state.currency: won} if won else {}


def stakes_in_kitty(latest_first: Iterable[Line], coins: int) -> Counter[str]:
    """Return how many of the kitty's latest `coins` each player put in."""
    stakes: Counter[str] = Counter()
    for line in latest_first:
        if coins <= 0:
            break
        for payer, payee, money, _ in line.payments:
            if payer is not None and payee is None and coins > 0:
                stakes[payer] += min(coins, money.coins)
                coins -= money.coins
    return stakes


def ending_line(lines: Sequence[Line]) -> Line:
    """Return the line that ended the game. If it was reopened, that is the latest such line."""
    return next(line for line in reversed(lines) if line.after.over and not line.before.over)


def charges_by_line(game: Game) -> list[LineCharges]:
    """List the lines that cost money, in order. The prize goes with the game's ending line."""
    last = ending_line(game.lines) if game.state.over else None
    rows = []
    for line in game.lines:
        charges: list[Charge] = []
        closing = game.state.closing_payments() if line is last else ()
        for payer, payee, money, reason in (*line.payments, *closing):
            if charges and charges[-1][1:] == (payee, money, reason):
                charges[-1].payers.append(payer)
            else:
                charges.append(Charge([payer], payee, money, reason))
        if charges:
            rows.append(LineCharges(line, charges))
    return rows
