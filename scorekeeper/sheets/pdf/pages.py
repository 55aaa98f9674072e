"""Text that flows from page to page, under a running head and over the page number."""

from collections.abc import Callable, Sequence

from scorekeeper.rules.reasons import N_, Phrase
from scorekeeper.sheets.pdf.paper import FELT, MARGIN, MUTED, Paper, Type
from scorekeeper.words import Words

TITLE = Type(20, True, FELT)
HEADING = Type(11, True, FELT)
BODY = Type(8.5)
SMALL = Type(7, colour=MUTED)

PAGE = Phrase("pdf.page", "Page %(page)s")
APP = N_("Scorekeeper")


class Pages(Paper):
    def __init__(self, words: Words, title: str, *, landscape: bool) -> None:
        super().__init__(words, landscape=landscape)
        self.title = title
        self.pdf.set_title(title)
        self.pdf.set_creator("Scorekeeper")
        # Draws the column heads again, while a table is being written.
        self.repeat: Callable[[], None] | None = None
        self.turn()

    def turn(self) -> None:
        self.pdf.add_page()
        kind = TITLE if self.pdf.page == 1 else HEADING
        self.put(self.title, kind, 0, MARGIN + kind.leading / 2, self.width)
        self.y = MARGIN + kind.leading + 1.5
        foot, number = self.bottom + 5, self.words.say(PAGE(page=self.pdf.page))
        self.put(self.words.gettext(APP), SMALL, 0, foot, self.width)
        self.put(number, SMALL, 0, foot, self.width, "end")
        if self.repeat:
            self.repeat()

    def need(self, height: float) -> None:
        if self.y + height > self.bottom:
            self.turn()

    def heading(self, label: str, room: float = 10) -> None:
        """Kept with this much of what follows it."""
        self.y += 5
        self.need(HEADING.leading + 1 + room)
        self.put(self.words.gettext(label), HEADING, 0, self.y + HEADING.leading / 2, self.width)
        self.y += HEADING.leading + 1

    def paragraph(self, text: str, kind: Type = BODY) -> None:
        for line in self.wrap(text, kind, self.width):
            self.need(kind.leading)
            self.put(line, kind, 0, self.y + kind.leading / 2, self.width)
            self.y += kind.leading
        self.y += 1

    def columns(self, texts: Sequence[str], kind: Type, count: int) -> list[list[str]]:
        """The texts' lines, dealt into columns of about the same length."""
        width = self.width / count - 3
        wrapped = [self.wrap(text, kind, width) for text in texts]
        length = sum(map(len, wrapped)) / count
        columns: list[list[str]] = [[]]
        for lines in wrapped:
            if len(columns[-1]) >= length:
                columns.append([])
            columns[-1] += lines
        return columns

    def put_columns(self, columns: Sequence[Sequence[str]], kind: Type, count: int) -> None:
        width = self.width / count
        for index, lines in enumerate(columns):
            for place, line in enumerate(lines):
                self.put(line, kind, index * width, self.y + (place + 0.5) * kind.leading, width)
        self.y += max(map(len, columns)) * kind.leading
