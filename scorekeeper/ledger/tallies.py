"""A player's figures in one game, which add up in a table's standings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Self

from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.lines import Line


@dataclass(slots=True)
class Tally:
    """`held` is the sum of the totals shown in `hands` hands. `money` is by currency.

    `assafs_given` is by the caller who was hit. `behind` is the most that a winner trailed.
    """

    hands: int = 0
    held: int = 0
    behind: int = 0
    marks: dict[str, int] = field(default_factory=dict)
    money: dict[str, int] = field(default_factory=dict)
    assafs_given: dict[str, int] = field(default_factory=dict)

    @property
    def average_hand(self) -> float | None:
        return self.held / self.hands if self.hands else None

    def add(self, other: "Tally") -> None:
        """Sums what a player's own figures show."""
        self.hands += other.hands
        self.held += other.held
        for mark, count in other.marks.items():
            _count(self.marks, mark, count)
        for currency, coins in other.money.items():
            _count(self.money, currency, coins)

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(
            self, assafs_given={names.get(who, who): n for who, n in self.assafs_given.items()}
        )


def tallies(game: Game) -> dict[str, Tally]:
    """By name. A game in which nothing was played counts for nobody."""
    state, game_type = game.state, game.game_type
    money = state.money()
    if not (state.hands or any(state.totals.values()) or (state.over and any(money.values()))):
        return {}
    found = {name: Tally() for name in state.seats}
    if state.currency:
        for name, tally in found.items():
            tally.money[state.currency] = money[name]
    # A line that is voided, or no longer counts, has no cells.
    for line in game.lines:
        for name, cell in line.cells.items():
            if "not_in" in cell.marks:
                continue
            tally = found[name]
            for mark in cell.marks:
                if mark in game_type.tallies:
                    _count(tally.marks, mark)
            # Whoever sat out or threw in showed no cards. A rummy shows none that count.
            if line.hand and cell.points is not None:
                tally.hands += 1
                tally.held += cell.figure or 0
        if game_type.blow and line.events:
            for giver, taker in product(*(_marked(line, mark) for mark in game_type.blow)):
                _count(found[giver].assafs_given, taker)
    for name in state.winners:
        found[name].behind = max(_behind(line, name) for line in game.lines)
    return found


def _count(counts: dict[str, int], key: str, more: int = 1) -> None:
    counts[key] = counts.get(key, 0) + more


def _marked(line: Line, mark: str) -> list[str]:
    cells = line.cells.items()
    return [name for name, cell in cells if mark in cell.marks and "not_in" not in cell.marks]


def _behind(line: Line, name: str) -> int:
    state = line.after
    lead = min(state.totals[each] for each in state.players_in)
    return state.totals.get(name, lead) - lead
