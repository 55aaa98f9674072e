"""A player's figures in one game, which add up to a table's history."""

from collections import Counter
from dataclasses import dataclass, field

from scorekeeper.rules.game import Game


@dataclass(slots=True)
class Tally:
    """`held` is the sum of the totals shown in `hands` hands. `money` is by currency."""

    games: int = 0
    wins: int = 0
    hands: int = 0
    held: int = 0
    marks: Counter[str] = field(default_factory=Counter)
    money: Counter[str] = field(default_factory=Counter)

    @property
    def average_hand(self) -> float | None:
        return self.held / self.hands if self.hands else None

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.wins += other.wins
        self.hands += other.hands
        self.held += other.held
        self.marks.update(other.marks)
        self.money.update(other.money)


def tallies(game: Game) -> dict[str, Tally]:
    """By name. A game in which nothing was played counts for nobody."""
    score = game.score
    money, winners = score.money(), score.winners
    if not (score.hands or any(score.totals.values()) or (score.over and any(money.values()))):
        return {}
    found = {name: Tally(games=1, wins=int(name in winners)) for name in score.seats}
    if score.currency:
        for name, tally in found.items():
            tally.money[score.currency] = money[name]
    # A line that is voided, or no longer counts, has no cells.
    for line in game.lines:
        for name, cell in line.cells.items():
            if "not_in" in cell.marks:
                continue
            tally = found[name]
            for mark in cell.marks:
                if mark in game.kind.tallies:
                    tally.marks[mark] += 1
            # Whoever sat out or threw in showed no cards. A rummy shows none that count.
            if line.hand and cell.points is not None:
                tally.hands += 1
                tally.held += cell.reported or 0
    return found
