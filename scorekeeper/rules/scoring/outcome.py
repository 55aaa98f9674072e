"""What came of one move: each player's points, the events and the payments, with their reasons."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Reason
from scorekeeper.rules.referee import Ruling

# What an event does to its player, which decides how a page or a chart draws it in any game.
Effect = Literal["", "penalty", "drop", "return", "out"]


class Event(NamedTuple):
    """Something that the table should notice. `label` is its name in a word or two."""

    kind: str
    label: str
    player: str | None
    reason: Reason
    effect: Effect


class GamePayment(NamedTuple):
    """Money that one player owes another by the rules of the game. None stands for the kitty."""

    payer: str | None
    payee: str | None
    money: Money
    reason: Reason


@dataclass(slots=True)
class Cell:
    """One player's part in an outcome.

    `figure` is what they reported, and `points` what the entry added, before any landing. `marks`
    are words such as `call`, `sat_out` or `out`, which the sheet draws and the history counts.
    """

    figure: int | None = None
    cards: str | None = None
    points: int | None = None
    marks: tuple[str, ...] = ()
    reasons: tuple[Reason, ...] = ()

    def explain(self, reason: Reason | None, *marks: str) -> None:
        """Add a reason, if there is one, and any marks."""
        self.reasons += (reason,) if reason else ()
        self.marks += marks


@dataclass(slots=True)
class Outcome:
    """What a move did, and why. It is filled in while the move is played, and never changed after.

    `number` is the entry that first held the move's place; 0 is the opening of the game.
    """

    number: int
    hand: int | None = None
    story: tuple[Reason, ...] = ()
    cells: dict[str, Cell] = field(default_factory=dict)
    events: tuple[Event, ...] = ()
    payments: tuple[GamePayment, ...] = ()
    ruling: Ruling | None = None

    def cell(self, name: str) -> Cell:
        """Return this player's cell, adding it if they have none yet."""
        if name not in self.cells:
            self.cells[name] = Cell()
        return self.cells[name]

    def tell(self, reason: Reason) -> None:
        """Add a sentence to the story of the move."""
        self.story += (reason,)

    def announce(
        self, kind: str, label: str, player: str | None, reason: Reason, effect: Effect = ""
    ) -> None:
        """Add an event, and give its reason in the story and in its player's cell."""
        self.events += (Event(kind, label, player, reason, effect),)
        self.tell(reason)
        if player is not None:
            self.cell(player).explain(reason, kind)


def apply_payment(balances: dict[str, int], payment: GamePayment) -> None:
    """Take the payment from the payer's balance, and add it to the payee's."""
    for name, coins in (
        (payment.payer, -payment.money.coins),
        (payment.payee, payment.money.coins),
    ):
        if name is not None:
            balances[name] = balances.get(name, 0) + coins
