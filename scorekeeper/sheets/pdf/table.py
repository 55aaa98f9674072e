"""The ruled table of a PDF sheet: a column for each player, and a row for each entry."""

from collections.abc import Sequence

from scorekeeper.rules.reasons import N_, Label
from scorekeeper.sheets import model
from scorekeeper.sheets.model import Figures, SheetRow
from scorekeeper.sheets.pdf.canvas import CREAM, FELT, GOLD, INK, MUTED, RULED, Side, TextStyle
from scorekeeper.sheets.pdf.pages import SMALL, Pages
from scorekeeper.sheets.text import sentences

NAME = TextStyle(8.5, True, FELT)
FIGURE = TextStyle(7, colour=MUTED)
RUNNING = TextStyle(9, True)
NOTE = TextStyle(6.5)
ROW_HEIGHT = 5.6
HAND_WIDTH = 10
LEAST_NOTES = 38
WIDEST_PLAYER = 36
# How a player's column is shared between the reported figure, the points and the total.
SHARES = (0.28, 0.32, 0.4)

KEY = N_(
    "Each player’s column gives the reported figure, the points and the running total. "
    "A ring marks who ended the hand."
)


class PdfTable:
    """Draws the table of hands for these players, a row at a time."""

    def __init__(self, pages: Pages, names: Sequence[str], *, notes: bool = True) -> None:
        self.pages, self.names, self.words = pages, names, pages.words
        room = pages.width - HAND_WIDTH
        self.each = room / len(names)
        if notes:
            self.each = min((room - LEAST_NOTES) / len(names), WIDEST_PLAYER)
        self.notes_at = HAND_WIDTH + self.each * len(names)
        self.notes_width = pages.width - self.notes_at if notes else 0

    def head(self) -> None:
        pages, width = self.pages, self.each - 1.5
        names = [self._name(self.words.isolated(name), width) for name in self.names]
        height = max(7, *(len(lines) * style.leading + 2 for lines, style in names))
        middle = pages.y + height / 2
        pages.fill(0, pages.width, height, CREAM)
        pages.horizontal_line(FELT, 0.4)
        pages.write(self.words.gettext(model.HAND), SMALL, 0.5, middle, HAND_WIDTH - 1, "middle")
        for index, (lines, style) in enumerate(names):
            self._lines(lines, style, self._x(index) + 0.75, middle, width, "middle")
        if self.notes_width:
            notes = self.words.gettext(model.NOTES)
            pages.write(notes, SMALL, self.notes_at + 1.5, middle, self.notes_width - 2)
        self._close(height)
        pages.horizontal_line(FELT, 0.4)

    def row(self, row: SheetRow) -> None:
        line, say = row.line, self.words.isolated
        if not line.hand:
            story = line.story[:2] if line.ruling else row.story
            if story and not any(figures.total is not None for figures in row.figures.values()):
                self._full_width_row(sentences(map(say, story)))
            elif story:
                self._figures(row, sentences(map(say, story)))
            return
        # The figures tell the rest of a hand's story.
        notes = [say(Label(row.label))] if row.label != model.HAND else []
        notes += [f"{say(Label(e.label))}: {say(e.player or '')}" for e in line.events]
        self._figures(row, " · ".join(notes))
        if more := [*row.cards, *line.flags]:
            self._full_width_row(sentences(map(say, more)))

    def totals(self, totals: dict[str, int]) -> None:
        pages, height = self.pages, 7
        pages.make_room(height)
        middle = pages.y + height / 2
        pages.fill(0, pages.width, height, CREAM)
        pages.horizontal_line(FELT, 0.4)
        pages.write(self.words.gettext(model.TOTAL), SMALL, 0.5, middle, HAND_WIDTH - 1, "middle")
        for index, name in enumerate(self.names):
            if name in totals:
                total = self.words.number(totals[name])
                pages.write(
                    total, TextStyle(11, True), self._x(index), middle, self.each - 1, "end"
                )
        self._close(height)
        pages.horizontal_line(FELT, 0.4)

    def empty_row(self, hand: int, height: float) -> None:
        """Draw a row to fill in, with a faint line between the points and the total."""
        pages = self.pages
        pages.write(str(hand), FIGURE, 0, pages.y + height / 2, HAND_WIDTH, "middle")
        for index in range(len(self.names)):
            x = self._x(index) + self.each * 0.45
            pages.line(x, pages.y, (x, pages.y + height), RULED, 0.08)
        self._close(height)

    def _figures(self, row: SheetRow, note: str) -> None:
        pages = self.pages
        lines = pages.wrap(note, NOTE, self.notes_width - 2)
        if len(lines) > 4:
            self._figures(row, "")
            self._full_width_row(note)
            return
        height = max(ROW_HEIGHT, len(lines) * NOTE.leading + 1.4)
        pages.make_room(height)
        middle = pages.y + height / 2
        pages.write(str(row.line.hand or ""), FIGURE, 0, middle, HAND_WIDTH, "middle")
        for index, name in enumerate(self.names):
            if name in row.figures:
                self._cell(row.figures[name], self._x(index), height, ring=name == row.ended_by)
        self._lines(lines, NOTE, self.notes_at + 1.5, middle, self.notes_width - 2, "start")
        self._close(height)

    def _cell(self, figures: Figures, x: float, height: float, *, ring: bool) -> None:
        pages, number = self.pages, self.words.number
        figure, points, total, events = figures
        first, second, third = (share * self.each for share in SHARES)
        middle = pages.y + height / 2
        if events:
            pages.fill(x, self.each, height, GOLD)
        if isinstance(figure, Label):
            pages.write(self.words.say(figure), NOTE, x + 0.7, middle, first + second - 0.7)
        elif figure is not None:
            pages.write(number(figure), FIGURE, x + 0.5, middle, first - 0.5, "middle")
        if ring:
            pages.pdf.set_draw_color(*INK)
            pages.pdf.set_line_width(0.2)
            pages.pdf.circle(pages.left(x + 0.25 + first / 2), middle, 2.1)
        if points is not None:
            pages.write(number(points, signed=True), FIGURE, x + first, middle, second, "end")
        if total is not None:
            style = RUNNING if self.each > 22 else RUNNING._replace(size=7.5)
            pages.write(number(total), style, x + first + second + 0.6, middle, third - 1.4, "end")

    def _full_width_row(self, text: str) -> None:
        """Words across the whole table."""
        pages, width = self.pages, self.pages.width - HAND_WIDTH - 3
        for line in pages.wrap(text, NOTE, width):
            height = NOTE.leading + 1
            pages.make_room(height)
            pages.fill(0.1, pages.width - 0.2, height, CREAM)
            pages.write(line, NOTE, HAND_WIDTH + 1.5, pages.y + height / 2, width)
            self._column_lines([0, pages.width], height)
            pages.y += height
        pages.horizontal_line()

    def _name(self, name: str, width: float) -> tuple[list[str], TextStyle]:
        """Wrap a name, in smaller type where a word would otherwise be broken."""
        longest = max(self.pages.measure(word, NAME) for word in name.split())
        style = NAME._replace(size=max(6, NAME.size * min(1, width / (longest + 0.1))))
        return self.pages.wrap(name, style, width), style

    def _lines(
        self,
        lines: Sequence[str],
        style: TextStyle,
        x: float,
        middle: float,
        width: float,
        side: Side,
    ) -> None:
        for place, line in enumerate(lines):
            y = middle + (place - (len(lines) - 1) / 2) * style.leading
            self.pages.write(line, style, x, y, width, side)

    def _x(self, index: int) -> float:
        return HAND_WIDTH + index * self.each

    def _close(self, height: float) -> None:
        self._column_lines([0, *map(self._x, range(len(self.names) + 1)), self.pages.width], height)
        self.pages.y += height
        self.pages.horizontal_line()

    def _column_lines(self, places: Sequence[float], height: float) -> None:
        for x in places:
            self.pages.line(x, self.pages.y, (x, self.pages.y + height), MUTED, 0.2)
