"""The awards that a finished game hands out beside its win."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from scorekeeper.ledger.tallies import tallies
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import N_, Phrase, Reason, plural_phrase

MOST_AWARDS = 3
MOST_SHARING = 2
# Any winner has trailed by a few points.
LEAST_COMEBACK = 20

BEHIND = Phrase("award.behind", "From %(points)s behind")
TIMES = Phrase("award.times", "×%(count)s")
POINTS = plural_phrase("award.points", "%(count)s point", "%(count)s points")


class Award(NamedTuple):
    title: str
    names: list[str]
    figure: Reason


def awards(game: Game) -> list[Award]:
    """Return up to three, the most remarkable first. One that many would share is not given."""
    return list(islice((award for award in _earned(game) if award.names), MOST_AWARDS))


def _earned(game: Game) -> Iterator[Award]:
    played = tallies(game)
    names, behind = _most({name: tally.behind for name, tally in played.items()})
    if behind >= LEAST_COMEBACK:
        yield Award(N_("The comeback"), names, BEHIND(points=behind))
    for mark, title in game.game_type.awards.items():
        names, count = _most({name: tally.marks.get(mark, 0) for name, tally in played.items()})
        yield Award(title, names, TIMES(count=count))
    hands = [line.cells for line in game.lines if line.hand]
    worst = {
        name: max((cells[name].points or 0 for cells in hands if name in cells), default=0)
        for name in played
    }
    names, points = _most(worst)
    yield Award(N_("Worst hand"), names, POINTS(count=points))


def _most(figures: Mapping[str, int]) -> tuple[list[str], int]:
    """Return the highest figure and who has it: nobody, where it sets no one apart."""
    most = max(figures.values(), default=0)
    names = [name for name, figure in figures.items() if figure == most]
    stands_out = most > 0 and len(names) <= min(MOST_SHARING, len(figures) - 1)
    return names if stands_out else [], most
