"""Text that flows from page to page, under a running head and over the page number."""

from collections.abc import Callable, Sequence

from scorekeeper.rules.reasons import N_, Phrase
from scorekeeper.sheets.pdf.canvas import FELT, MARGIN, MUTED, Canvas, TextStyle
from scorekeeper.words import Words

TITLE = TextStyle(20, True, FELT)
HEADING = TextStyle(11, True, FELT)
BODY = TextStyle(8.5)
SMALL = TextStyle(7, colour=MUTED)

PAGE = Phrase("pdf.page", "Page %(page)s")
APP = N_("Scorekeeper")


class Pages(Canvas):
    """A canvas that starts a new page when one is full."""

    def __init__(self, words: Words, title: str, *, landscape: bool) -> None:
        super().__init__(words, landscape=landscape)
        self.title = title
        self.pdf.set_title(title)
        self.pdf.set_creator("Scorekeeper")
        # Draws the column heads again, while a table is being written.
        self.repeat_header: Callable[[], None] | None = None
        self.new_page()

    def new_page(self) -> None:
        self.pdf.add_page()
        style = TITLE if self.pdf.page == 1 else HEADING
        self.write(self.title, style, 0, MARGIN + style.leading / 2, self.width)
        self.y = MARGIN + style.leading + 1.5
        foot, number = self.bottom + 5, self.words.say(PAGE(page=self.pdf.page))
        self.write(self.words.gettext(APP), SMALL, 0, foot, self.width)
        self.write(number, SMALL, 0, foot, self.width, "end")
        if self.repeat_header:
            self.repeat_header()

    def make_room(self, height: float) -> None:
        """Start a new page unless this much still fits."""
        if self.y + height > self.bottom:
            self.new_page()

    def heading(self, label: str, room: float = 10) -> None:
        """Write a heading, on a page that has `room` for what follows it."""
        self.y += 5
        self.make_room(HEADING.leading + 1 + room)
        self.write(self.words.gettext(label), HEADING, 0, self.y + HEADING.leading / 2, self.width)
        self.y += HEADING.leading + 1

    def paragraph(self, text: str, style: TextStyle = BODY) -> None:
        for line in self.wrap(text, style, self.width):
            self.make_room(style.leading)
            self.write(line, style, 0, self.y + style.leading / 2, self.width)
            self.y += style.leading
        self.y += 1

    def columns(self, texts: Sequence[str], style: TextStyle, count: int) -> list[list[str]]:
        """The texts' lines, dealt into columns of about the same length."""
        width = self.width / count - 3
        wrapped = [self.wrap(text, style, width) for text in texts]
        length = sum(map(len, wrapped)) / count
        columns: list[list[str]] = [[]]
        for lines in wrapped:
            if len(columns[-1]) >= length:
                columns.append([])
            columns[-1] += lines
        return columns

    def write_columns(self, columns: Sequence[Sequence[str]], style: TextStyle, count: int) -> None:
        width = self.width / count
        for index, lines in enumerate(columns):
            for place, line in enumerate(lines):
                self.write(
                    line, style, index * width, self.y + (place + 0.5) * style.leading, width
                )
        self.y += max(map(len, columns)) * style.leading
