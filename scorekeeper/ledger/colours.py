"""Each person's own colour. A colour is an index into `INKS`, which has one for every seat."""

from collections import Counter
from collections.abc import Iterable, Mapping

# As drawn on paper. `.colour-0` and the rest in base.css are the same hues, light enough for felt.
INKS = (
    "#1d4fa8",
    "#b0440c",
    "#17692f",
    "#b0226e",
    "#6435b8",
    "#0a6a72",
    "#6e5c00",
    "#b3261e",
    "#4f6b00",
    "#454d49",
    "#7a4a21",
    "#8a2f8f",
)


def least_used(taken: Iterable[int]) -> int:
    """Choose a newcomer's colour: the first of those that appear least in `taken`."""
    return min(range(len(INKS)), key=Counter(taken).__getitem__)


def distinct_colours(own: Mapping[str, int]) -> dict[str, int]:
    """Return a different colour for each player of one game, given each one's own colour.

    Where two players have the same, the later one borrows a free one.
    """
    given: dict[str, int] = {}
    for name, colour in own.items():
        clashes = colour in given.values()
        given[name] = least_used([*own.values(), *given.values()]) if clashes else colour
    return given
