"""A game's money: what each player has won, and every coin with the entry that it came from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from scorekeeper.ledger.payments import Balances, sum_amounts
from scorekeeper.rules.game import Game
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Reason
from scorekeeper.rules.scoring.lines import Line


class Charge(NamedTuple):
    """The same sum that several owe for the same reason. None stands for the kitty."""

    payers: list[str | None]
    payee: str | None
    each: Money
    reason: Reason


class LineCharges(NamedTuple):
    line: Line
    charges: list[Charge]


def winnings(game: Game) -> Balances:
    """What each player has won, by name; negative where they have lost. It adds up to zero.

    The kitty of a game in play is left out: until somebody wins it, it is theirs who put it in.
    """
    state = game.state
    if not state.currency:
        return {}
    won = sum_amounts([state.money(), stakes_in_kitty(reversed(game.lines), state.kitty)])
    return {state.currency: won} if won else {}


def stakes_in_kitty(latest_first: Iterable[Line], coins: int) -> Counter[str]:
    """Who put in the last so many coins."""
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
    """The line that last ended the game."""
    return next(line for line in reversed(lines) if line.after.over and not line.before.over)


def charges_by_line(game: Game) -> list[LineCharges]:
    """The lines that cost money, in the order of play. The prize goes with the game's last."""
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
