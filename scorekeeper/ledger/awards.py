"""The awards that a finished game hands out beside its win."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from scorekeeper.ledger.tallies import tallies
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import N_, Phrase, Reason, plural_phrase

MOST_AWARDS = 3
MOST_SHARING = 2
# Less than these happens in any game, and is worth no award.
LEAST_POINTS = 20
LEAST_TIMES = 2

BEHIND = Phrase("award.behind", "From %(points)s behind")
TIMES = Phrase("award.times", "×%(count)s")
POINTS = plural_phrase("award.points", "%(count)s point", "%(count)s points")
AVERAGE = Phrase("award.average", "%(points)s on average")


class Award(NamedTuple):
    """An award, who gets it, and the figure that earned it."""

    title: str
    names: list[str]
    figure: Reason


def awards(game: Game) -> list[Award]:
    """Return up to three awards, the most remarkable first. None is shared by more than two."""
    return list(islice((award for award in _all_awards(game) if award.names), MOST_AWARDS))


def _all_awards(game: Game) -> Iterator[Award]:
    """Yield every award, the most remarkable first. One that nobody earned has no names."""
    tally_of, totals = tallies(game), game.state.totals
    # Whoever won because the leader left has caught nobody up.
    lowest = min(totals.values())
    behind = {
        name: tally.behind if totals[name] == lowest else 0 for name, tally in tally_of.items()
    }
    names, points = _highest(behind, LEAST_POINTS)
    yield Award(N_("The comeback"), names, BEHIND(points=points))

    for mark, title in game.game_type.awards.items():
        marks = {name: tally.marks.get(mark, 0) for name, tally in tally_of.items()}
        names, count = _highest(marks, LEAST_TIMES)
        yield Award(title, names, TIMES(count=count))

    hands = [line.cells for line in game.lines if line.hand]
    worst = {
        name: max((cells[name].points or 0 for cells in hands if name in cells), default=0)
        for name in tally_of
    }
    names, points = _highest(worst, LEAST_POINTS)
    yield Award(N_("Worst hand"), names, POINTS(count=points))

    averages = {name: tally.average_hand for name, tally in tally_of.items()}
    held = {name: round(average) for name, average in averages.items() if average is not None}
    least = min(held.values(), default=0)
    yield Award(N_("Lightest hands"), _who_has(least, held), AVERAGE(points=least))


def _highest(figures: Mapping[str, int], least: int) -> tuple[list[str], int]:
    """Return who has the highest figure, if it is at least `least`, and that figure."""
    most = max(figures.values(), default=0)
    return _who_has(most, figures) if most >= least else [], most


def _who_has(figure: int, figures: Mapping[str, int]) -> list[str]:
    """Return who has this figure, or nobody if too many have it for it to set anyone apart."""
    names = [name for name, own in figures.items() if own == figure]
    return names if len(names) <= min(MOST_SHARING, len(figures) - 1) else []
