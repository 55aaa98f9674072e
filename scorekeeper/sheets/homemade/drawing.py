"""Lays a worksheet's reading over its own rows and columns, for the preview to draw."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from scorekeeper.sheets.homemade.blocks import Block, BlockField, BlockLine, Role, row_key
from scorekeeper.sheets.homemade.cells import is_number
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.fields import role_key, roles_in
from scorekeeper.sheets.homemade.games import start_key
from scorekeeper.sheets.homemade.layout import Row
from scorekeeper.sheets.homemade.page import Page, column_letter

# A long worksheet shows its ends and what is left out. The rest unfolds a stretch at a time.
FIRST_ROWS, LAST_ROWS, MOST_LEFT_OUT, STRETCH = 30, 3, 100, 100
ROWS_OF_UNUSED = 3
LONGEST_CELL = 60

Look = Literal["name", "score", "label", "struck", "fault"]


class Handle(NamedTuple):
    """What stands beside a row or above a column, with the keys that change it.

    A key is empty where there is nothing to choose. `game` is the number of a line's game.
    """

    name: str
    key: str
    counts: bool
    role_key: str = ""
    role: Role | None = None
    start_key: str = ""
    starts: bool = False
    game: int | None = None
    is_sum: bool = False


class DrawnCell(NamedTuple):
    """A cell of the preview. `read` is what it was read as, where that is not what it says."""

    text: str
    look: Look
    read: int | date | None = None
    starts: bool = False


class DrawnRow(NamedTuple):
    """A row of the preview.

    `heads` stand above the first row of each block. A row that `spans` is a title.
    """

    handle: Handle
    cells: list[DrawnCell]
    heads: Sequence[Handle] = ()
    spans: bool = False


class Fold(NamedTuple):
    """Rows that are not drawn, counted as the spreadsheet does."""

    key: str
    first: int
    last: int


class DrawnSheet(NamedTuple):
    """A worksheet as the preview draws it.

    `undrawn` has the reader's changes to what is not drawn, for the form to carry.
    """

    page: Page
    width: int
    rows: list[DrawnRow | Fold]
    roles: Sequence[Role]
    undrawn: dict[str, str]


def draw_page(page: Page, choices: Choices) -> DrawnSheet:
    """Lay out a worksheet for the preview, with the middle of a long one folded away."""
    drawer = _Drawer(page, choices)
    rows = list(drawer.rows())
    handles = (h for row in rows if isinstance(row, DrawnRow) for h in (row.handle, *row.heads))
    shown = {key for handle in handles for key in (handle.key, handle.role_key, handle.start_key)}
    undrawn = {
        key: value
        for key, value in choices.changes.items()
        if key.startswith(f"{page.prefix}.") and value and key not in shown
    }
    return DrawnSheet(page, len(drawer.columns), rows, roles_in(page.layout), undrawn)


class _Drawer:
    def __init__(self, page: Page, choices: Choices) -> None:
        self._page, self._choices = page, choices
        self.columns = sorted(
            {n for row in page.filled for n, text in enumerate(row.cells) if text}
        )
        # By a row's index, its block and what it is there. A shared heading is its first block's.
        self._parts: dict[int, tuple[Block, BlockLine | BlockField]] = {}
        for block in reversed(page.blocks if page.counts else []):
            parts = block.fields if page.layout == "down" else [block.header, *block.lines]
            self._parts |= {part.index: (block, part) for part in parts}

    def rows(self) -> Iterator[DrawnRow | Fold]:
        filled, headed, folded = self._page.filled, set[Block](), list[Row]()
        left_out = [row for row in filled if self._stands_out(row)][:MOST_LEFT_OUT]
        always = {row.index for row in (*filled[:FIRST_ROWS], *filled[-LAST_ROWS:], *left_out)}
        for row in filled if self._page.counts else filled[:ROWS_OF_UNUSED]:
            if row.index not in always and not self._choices.holds(self._stretch(row), guess=False):
                folded.append(row)
                continue
            if folded:
                yield Fold(self._stretch(folded[0]), folded[0].index + 1, folded[-1].index + 1)
                folded = []
            block, part = self._parts.get(row.index, (None, None))
            if block is None or part is None or (isinstance(part, BlockField) and part.is_title):
                yield self._title(row, part)
                continue
            heads = () if block in headed else self._heads(block)
            headed.add(block)
            yield DrawnRow(
                self._handle(part, str(row.index + 1)), self._cells(row, block, part), heads
            )

    def _stretch(self, row: Row) -> str:
        return f"{self._page.prefix}.rows{row.index // STRETCH}"

    def _stands_out(self, row: Row) -> bool:
        """Is it left out, changed by the reader, or unreadable?"""
        block, part = self._parts.get(row.index, (None, None))
        if block is None or part is None:
            return False
        if isinstance(part, BlockField):
            faulty = any(line.read.get(part.place, 0) is None for line in block.lines)
        else:
            faulty = None in part.read.values() or not (part.game or part.is_header)
        return faulty or not part.counts or self._choices.is_changed(part.key)

    def _title(self, row: Row, field: BlockLine | BlockField | None) -> DrawnRow:
        texts = [text for text in row.cells if text]
        used = self._page.counts and not self._page.captions.isdisjoint(texts)
        key = (
            ""
            if field or not self._page.counts
            else self._if_decided(row_key(self._page.prefix, row.index))
        )
        if not self._page.counts or (not self._page.blocks and len(texts) > 1):
            cells = [DrawnCell(_short(row.cell(column)), "struck") for column in self.columns]
            return DrawnRow(Handle(str(row.index + 1), key, counts=False), cells)
        cell = DrawnCell(_short(" ".join(texts)), "label" if used else "struck")
        return DrawnRow(Handle(str(row.index + 1), key, counts=False), [cell], spans=True)

    def _heads(self, block: Block) -> list[Handle]:
        parts = [block.header, *block.lines] if self._page.layout == "down" else block.fields
        by_column = {part.index: part for part in parts}
        return [
            self._handle(by_column[n], column_letter(n))
            if n in by_column
            else Handle(column_letter(n), "", counts=False)
            for n in self.columns
        ]

    def _handle(self, part: BlockLine | BlockField, name: str) -> Handle:
        key = self._if_decided(part.key)
        if isinstance(part, BlockField):
            if not part.counts:
                return Handle(name, key, counts=False)
            return Handle(name, key, True, role_key(part), part.role)
        starts = self._if_decided(start_key(part))
        return Handle(name, key, part.counts, "", None, starts, part.starts, part.game, part.is_sum)

    def _if_decided(self, key: str) -> str:
        return key if key in self._choices.taken else ""

    def _cells(self, row: Row, block: Block, part: BlockLine | BlockField) -> list[DrawnCell]:
        if isinstance(part, BlockLine):
            crossing = {field.index: (part, field) for field in block.fields}
        else:
            crossing = {line.index: (line, part) for line in (block.header, *block.lines)}
        return [
            self._cell(row.cell(n), *crossing[n]) if n in crossing else DrawnCell("", "struck")
            for n in self.columns
        ]

    def _cell(self, text: str, line: BlockLine, field: BlockField) -> DrawnCell:
        read = line.read.get(field.place)
        look = self._look(text, line, field)
        differs = look != "struck" and str(read) != text
        return DrawnCell(
            _short(text),
            look,
            read if differs else None,
            line.starts and self._page.rows != "games",
        )

    def _look(self, text: str, line: BlockLine, field: BlockField) -> Look:
        if field.place in line.read and line.read[field.place] is None:
            return "fault"
        if line.is_seating:
            return "label"
        if not line.counts and text in self._page.captions and not any(map(is_number, line.cells)):
            return "label"
        if not (field.counts and line.counts and (line.is_header or line.game)):
            return "struck"
        if field.role == ("player" if line.is_header else "names"):
            return "name"
        return "score" if field.role in ("player", "scores") and not line.is_header else "label"


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"
