"""Each player's statistics for one game, which the awards and a table's standings are made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Self

from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.lines import Line


@dataclass(slots=True)
class Tally:
    """One player's statistics, for one game or added up over several."""

    # How many hands they showed, and the sum of the totals shown.
    hands: int = 0
    points_held: int = 0
    # For a winner, the most that they ever trailed the leader.
    behind: int = 0
    # How often their cell had each mark that the game counts, such as a call.
    marks: dict[str, int] = field(default_factory=dict)
    # Their net money, by currency.
    money: dict[str, int] = field(default_factory=dict)
    # How often they called Assaf on each other player.
    assafs_given: dict[str, int] = field(default_factory=dict)

    @property
    def average_hand(self) -> float | None:
        return self.points_held / self.hands if self.hands else None

    def add(self, other: "Tally") -> None:
        """Add another game's hands, marks and money. `behind` and `assafs_given` are not summed."""
        self.hands += other.hands
        self.points_held += other.points_held
        for mark, count in other.marks.items():
            _count(self.marks, mark, count)
        for currency, coins in other.money.items():
            _count(self.money, currency, coins)

    def renamed(self, names: Mapping[str, str]) -> Self:
        """Return the tally with the other players' keys replaced, as `names` says."""
        return replace(
            self, assafs_given={names.get(who, who): n for who, n in self.assafs_given.items()}
        )


def tallies(game: Game) -> dict[str, Tally]:
    """Return each player's tally, by name, or nothing for a game in which nothing was played."""
    state, game_type = game.state, game.game_type
    money = state.money()
    if not (state.hands or any(state.totals.values()) or (state.over and any(money.values()))):
        return {}
    by_name = {name: Tally() for name in state.seats}
    if state.currency:
        for name, tally in by_name.items():
            tally.money[state.currency] = money[name]
    # A line that is voided, or no longer counts, has no cells.
    for line in game.lines:
        for name, cell in line.cells.items():
            if "not_in" in cell.marks:
                continue
            tally = by_name[name]
            for mark in cell.marks:
                if mark in game_type.tallies:
                    _count(tally.marks, mark)
            # Whoever sat out or threw in showed no cards. A rummy shows none that count.
            if line.hand and cell.points is not None:
                tally.hands += 1
                tally.points_held += cell.figure or 0
        if game_type.assaf_marks and line.events:
            for giver, taker in product(
                *(_players_marked(line, mark) for mark in game_type.assaf_marks)
            ):
                _count(by_name[giver].assafs_given, taker)
    for name in state.winners:
        by_name[name].behind = max(_points_behind(line, name) for line in game.lines)
    return by_name


def _count(counts: dict[str, int], key: str, more: int = 1) -> None:
    counts[key] = counts.get(key, 0) + more


def _players_marked(line: Line, mark: str) -> list[str]:
    """Return the players whose cell in this line has the mark."""
    cells = line.cells.items()
    return [name for name, cell in cells if mark in cell.marks and "not_in" not in cell.marks]


def _points_behind(line: Line, name: str) -> int:
    """Return how far a player trailed the leader after this line."""
    state = line.after
    lead = min(state.totals[each] for each in state.players_in)
    return state.totals.get(name, lead) - lead
