"""Settling up over one game or many: the bill, marking it as paid, and taking a mark back."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.history.digest import Digest, Mark
from scorekeeper.rules.money.cash import marked
from scorekeeper.rules.money.ledger import dues
from scorekeeper.rules.money.transfers import Plan, fewest_transfers
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.arrangements import Paid

MARKED_SINCE = Phrase(
    "settle.marked_since",
    "This was marked as paid, in whole or in part, since you opened the page, so nothing more was "
    "recorded. This is how things stand now.",
)
NEVER_SEEN = Phrase(
    "settle.never_seen", "That page was out of date, so nothing was recorded. Check the sums again."
)


@dataclass
class Bill:
    """What is unpaid in one currency. `dues` is by person."""

    currency: str
    games: list[Digest] = field(default_factory=list)
    dues: Counter[str] = field(default_factory=Counter)

    def plan(self) -> Plan[str | None]:
        """None stands for the cash that lies in the kitty."""
        parties: dict[str | None, int] = dict(self.dues.items())
        return fewest_transfers(parties | {None: -self.dues.total()})


class Settlement(NamedTuple):
    """The marks that one tap made. Their debts were set against each other, so they go together."""

    marks: list[tuple[Digest, Mark]]

    @property
    def first(self) -> Mark:
        return self.marks[0][1]

    @property
    def amounts(self) -> dict[str, int]:
        amounts: Counter[str] = Counter()
        for _, mark in self.marks:
            amounts.update(mark.amounts)
        return {person: coins for person, coins in amounts.items() if coins}


def bills(games: Iterable[Digest]) -> list[Bill]:
    found: dict[str, Bill] = {}
    for game in games:
        for currency, owed in game.dues.items():
            bill = found.setdefault(currency, Bill(currency))
            bill.games.append(game)
            bill.dues.update(owed)
    return list(found.values())


def settlements(games: Iterable[Digest]) -> list[Settlement]:
    """The latest first. Marks that were made together bear the same time, to the microsecond."""
    together = defaultdict(list)
    for game in games:
        for mark in game.marks:
            alone = "" if mark.at else f"{game.id} {mark.number:04}"
            together[mark.at or "", alone, mark.currency].append((game, mark))
    return [Settlement(together[key]) for key in sorted(together, reverse=True)]


def mark_as_paid(game: Game, seen: int, currency: str) -> Mapping[str, Any] | None:
    """The entry for having paid what the game showed at version `seen`.

    That is the cash that changed hands, so whatever was played since is left as a new balance.
    """
    if seen > game.version:
        raise Illegal(NEVER_SEEN())
    then = game.as_of(seen)
    known = {mark.number for mark in marked(then)}
    if any(mark.currency == currency and mark.number not in known for mark in marked(game)):
        raise Illegal(MARKED_SINCE())
    names = dict(zip(then.names, game.names, strict=False))
    amounts = {names.get(name, name): c for name, c in dues(then).get(currency, {}).items()}
    return Paid(amounts, currency).to_json() if amounts else None


def take_back(game: Game, number: int) -> Mapping[str, Any] | None:
    """The entry that voids this mark. None if it is no mark, or is void already."""
    stands = any(mark.number == number for mark in marked(game))
    return {"type": "void", "entry": number} if stands else None
