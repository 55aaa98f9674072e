"""Running totals by hand, as shapes for the SVG and the PDF to draw.

Nothing rests on colour: each line has its own dashes and ends in its player's name.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from scorekeeper.ledger.colours import INKS
from scorekeeper.rules.reasons import Phrase
from scorekeeper.sheets.model import Sheet

Point = tuple[float, float]

LIMIT = Phrase("chart.limit", "Limit: %(limit)s")
# The events that are marked, by their effect.
OUTLINES: dict[str, tuple[Point, ...]] = {
    "drop": ((-5.5, -4), (5.5, -4), (0, 6)),
    "return": ((0, -6), (6, 0), (0, 6), (-6, 0)),
    "out": ((-4, -4), (4, -4), (4, 4), (-4, 4)),
}
DASHES: tuple[tuple[float, ...], ...] = ((), (8, 4), (1.5, 3), (9, 3, 2, 3), (4, 3), (15, 4))
PENS = 12  # the second six repeat the dashes, in a thinner line
LABEL_HEIGHT = 15
LONGEST_LABEL = 9
_AXIS, _LABELS, _TOP, _BOTTOM = 36, 92, 20, 36


class Marker(NamedTuple):
    """An event that is drawn on a player's line, such as going out."""

    kind: str
    label: str
    at: Point
    hand: int = 0

    @property
    def outline(self) -> list[Point]:
        return [(self.at[0] + x, self.at[1] + y) for x, y in OUTLINES[self.kind]]


class Tick(NamedTuple):
    """A value on an axis, and where it is drawn."""

    value: int
    at: float


@dataclass
class Series:
    """One player. Their line has a stroke for each stretch in which they were in."""

    name: str
    pen: int
    colour: int
    strokes: list[list[Point]]
    marks: list[Marker]
    label_at: Point = (0, 0)

    @property
    def label(self) -> str:
        short = len(self.name) <= LONGEST_LABEL
        # The dots are as wide as two letters.
        return self.name if short else self.name[: LONGEST_LABEL - 2].rstrip() + "…"

    @property
    def dashes(self) -> tuple[float, ...]:
        return DASHES[self.pen % len(DASHES)]

    @property
    def weight(self) -> float:
        return 2.2 if self.pen < len(DASHES) else 1.2

    @property
    def ink(self) -> str:
        return INKS[self.colour]

    @property
    def marked(self) -> list[tuple[str, list[int]]]:
        """The marks in words: each kind's label, and its hands."""
        labels = [sample.label for sample in _samples(self.marks)]
        return [(label, [m.hand for m in self.marks if m.label == label]) for label in labels]

    @property
    def end(self) -> Point:
        return self.strokes[-1][-1]


class Chart:
    """Where to draw the axes and each player's line, in units of about a pixel.

    `start` and `finish` are the plot's edges, in reading order.
    """

    def __init__(self, sheet: Sheet, *, rtl: bool, width: int = 360, height: int = 360) -> None:
        state = sheet.game.state
        self.series = _series(sheet)
        self.width = width
        self.height = max(height, _TOP + _BOTTOM + LABEL_HEIGHT * len(self.series))
        self.top, self.bottom = _TOP, self.height - _BOTTOM
        self.forward = -1 if rtl else 1
        self.start, self.finish = (width - _AXIS, _LABELS) if rtl else (_AXIS, width - _LABELS)

        totals = [0, *(y for one in self.series for stroke in one.strokes for _, y in stroke)]
        totals.append(state.limit or 10)
        step = _step(max(totals) - min(totals), 6)
        self._low, self._high = math.floor(min(totals) / 10) * 10, math.ceil(max(totals) / 10) * 10
        self._hands = max(state.hands, 1)
        first = math.ceil(self._low / step) * step
        self.totals = [Tick(n, self._y(n)) for n in range(first, self._high + 1, step)]
        every = _step(self._hands, abs(self.finish - self.start) // 30)
        self.hands = [Tick(n, self._x(n)) for n in range(0, self._hands + 1, every)]
        self.limit = Tick(state.limit, self._y(state.limit)) if state.limit else None

        for one in self.series:
            one.strokes = [[self._point(*point) for point in stroke] for stroke in one.strokes]
            one.marks = [mark._replace(at=self._point(*mark.at)) for mark in one.marks]
        by_height = sorted(self.series, key=lambda one: one.end[1])
        heights = _spread([one.end[1] for one in by_height], self.top, self.bottom)
        for one, y in zip(by_height, heights, strict=True):
            one.label_at = (self.finish + 14 * self.forward, y)

    @property
    def legend(self) -> list[tuple[str, Marker]]:
        """The label of each kind of mark that is drawn, and a sample of it around (0, 0)."""
        drawn = [mark for one in self.series for mark in one.marks]
        return [(sample.label, sample) for sample in _samples(drawn)]

    def _x(self, hand: float) -> float:
        return round(self.start + (self.finish - self.start) * hand / self._hands, 1)

    def _y(self, total: float) -> float:
        share = (total - self._low) / (self._high - self._low)
        return round(self.bottom - (self.bottom - self.top) * share, 1)

    def _point(self, hand: float, total: float) -> Point:
        return self._x(hand), self._y(total)


def _samples(marks: Sequence[Marker]) -> list[Marker]:
    drawn = dict.fromkeys(Marker(mark.kind, mark.label, (0, 0)) for mark in marks)
    return [sample for kind in OUTLINES for sample in drawn if sample.kind == kind]


def _series(sheet: Sheet) -> list[Series]:
    """Make each player's line, with its points as (hand, total)."""
    names = [name for name in sheet.names if name in sheet.game.state.totals]
    found = {
        name: Series(name, index % PENS, sheet.colour(name), [], [])
        for index, name in enumerate(names)
    }
    for row in sheet.rows:
        before, after = row.line.before, row.line.after
        for name in dict.fromkeys([*before.players_in, *after.players_in]):
            one, figures = found[name], row.figures.get(name)
            here = (after.hands, after.totals[name])
            if not one.strokes or (not before.is_in(name) and one.end[0] != after.hands):
                one.strokes.append([])
            if not after.hands:
                one.strokes[-1].clear()  # a game from paper starts at its totals
            events = {e.effect: e.label for e in row.line.events if e.player == name}
            # Up to the total that was landed on, then straight down.
            if figures and "drop" in events:
                one.strokes[-1].append((after.hands, before.totals[name] + (figures.points or 0)))
                one.marks.append(Marker("drop", events.pop("drop"), one.end, after.hands))
            if one.strokes[-1][-1:] != [here]:
                one.strokes[-1].append(here)
            one.marks += [Marker(k, events[k], here, after.hands) for k in events if k in OUTLINES]
    return list(found.values())


def _step(span: float, most: int) -> int:
    """The least round step that divides the span into at most this many parts."""

    def round_numbers() -> Iterator[int]:
        for power in count():
            yield from (digit * 10**power for digit in (1, 2, 5))

    return next(step for step in round_numbers() if span / step <= most)


def _spread(heights: Sequence[float], top: float, bottom: float) -> list[float]:
    """Moves labels apart, keeping their order."""
    spread: list[float] = []
    for height in heights:
        spread.append(max(height, spread[-1] + LABEL_HEIGHT if spread else top))
    for index in reversed(range(len(spread))):
        spread[index] = round(min(spread[index], bottom), 1)
        bottom = spread[index] - LABEL_HEIGHT
    return spread
