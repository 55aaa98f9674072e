"""Decides which lines of a worksheet count, and finds the sums that have no label."""

from collections import Counter
from collections.abc import Sequence

from scorekeeper.rules.reasons import Phrase
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.lines import Note, RowKind, Scores

BARE_SUM = Phrase("import.bare_sum", "Passed over, since it is the sum of the games above it.")


def count_lines(
    lines: Sequence[Scores], rows: RowKind, choices: Choices, *, may_have_sums: bool
) -> list[Note]:
    """Mark each line as counting, as a sum, or as neither. Return why any was passed over."""
    sums, notes = _Sums(), []
    for scores in lines:
        line = scores.line
        # A running total may well equal the two above it.
        is_bare_sum = (
            sums.adds_up(scores) and may_have_sums and rows != "totals" and scores.looks_played
        )
        line.counts = choices.holds(line.key, guess=scores.looks_played and not is_bare_sum)
        scores.is_sum = line.is_sum = (scores.is_sum or is_bare_sum) and not line.counts
        sums.follow(scores)
        if line.counts:
            notes += scores.notes
            continue
        line.read.clear()
        if why := BARE_SUM() if is_bare_sum and rows == "games" else scores.why_not:
            notes.append(Note(line, why))
    return notes


class _Sums:
    """Adds the lines up as they come. A sum that a later one carries on from is a subtotal."""

    def __init__(self) -> None:
        self._all, self._game, self._latest = (Counter[str]() for _ in range(3))
        self._lines = self._latest_lines = 0
        self._open: list[Scores] = []

    def adds_up(self, scores: Scores) -> bool:
        """Has it no date or number, and is it the sum of two or more lines above it?"""
        if scores.hand == 1 or scores.follows_caption:
            self._game, self._open = Counter(), []
        if scores.hand == 1 or scores.follows_caption or scores.follows_header:
            self._latest, self._latest_lines = Counter(), 0
        figures = Counter(scores.figures)
        sums_latest = self._latest_lines > 1 and (figures == self._latest or self._slips(figures))
        sums_more = self._lines > 1 and figures in (self._all, self._game)
        return not scores.is_numbered and any(figures.values()) and (sums_latest or sums_more)

    def _slips(self, figures: Counter[str]) -> bool:
        """Is it the sum but for one figure? With fewer lines or players, chance could do that."""
        wrong = [figure for name, figure in figures.items() if figure != self._latest[name]]
        # A 0 is a caller's, and no slip.
        is_near = len(wrong) == 1 and all(wrong) and sum(map(bool, figures.values())) > 2
        return is_near and self._latest_lines > 2

    def follow(self, scores: Scores) -> None:
        """Add a line to the sums, or close them at a line that is one."""
        if scores.line.counts:
            for sum_ in (self._all, self._game, self._latest):
                sum_.update(scores.figures)
            self._lines, self._latest_lines = self._lines + 1, self._latest_lines + 1
        elif scores.is_sum and self._latest_lines:
            figures = Counter(scores.figures)
            for earlier in self._open if figures in (self._game, self._latest) else ():
                earlier.is_subtotal = figures == self._game
            if self._open and figures != self._game:
                self._game = self._latest
            self._open, self._latest, self._latest_lines = [scores], Counter(), 0
