"""Finds our table among a spreadsheet's cells, and gives its rows by what the columns mean."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from scorekeeper.rules.fields import NAMED_TWICE
from scorekeeper.rules.names import clean_name
from scorekeeper.rules.reasons import Ambiguous, Label, Phrase, Reason, Refusal, Unreadable
from scorekeeper.rules.text import spelling_key
from scorekeeper.sheets.grid.cells import unescape_formula
from scorekeeper.sheets.grid.labels import COLUMNS, code_of
from scorekeeper.sheets.grid.layout import DETAILS, ENTRY, FLAG, REPORTED
from scorekeeper.sheets.limits import MOST_COLUMNS, MOST_ROWS, TOO_MANY_CELLS

Cells = list[list[str]]

IN_ROW = Phrase("import.in_row", "Row %(row)s: %(why)s")
IN_CELL = Phrase("import.in_cell", "Row %(row)s, %(name)s: %(why)s")
NOT_OURS = Phrase(
    "import.not_ours",
    "This is not a game file or a sheet from Scorekeeper: no row has the headings %(headings)s.",
)
NO_COLUMN = Phrase("import.no_column", "The column “%(name)s: %(part)s” is missing.")


class Worksheet(NamedTuple):
    title: str
    cells: Cells


@dataclass
class InputRow:
    """One row of our own sheet as it was read, by what its columns mean."""

    number: int  # as the spreadsheet counts
    hand: str
    entry: str
    flagged: bool
    details: str
    notes: str
    # The cells that are not empty, by player.
    figures: dict[str, str] = field(default_factory=dict)
    running: dict[str, str] = field(default_factory=dict)

    def located(self, why: Reason, name: str | None = None) -> Reason:
        """Put this row's number, and a player's name, before a reason."""
        if name:
            return IN_CELL(row=self.number, name=name, why=why)
        return IN_ROW(row=self.number, why=why)

    @contextmanager
    def locating_errors(self, name: str | None = None) -> Iterator[None]:
        """Add this row's number to any refusal that is raised inside."""
        try:
            yield
        except Refusal as refusal:
            if refusal.reason.phrase in (IN_ROW, IN_CELL):
                raise
            raise type(refusal)(self.located(refusal.reason, name or refusal.player)) from None


def within_limits(rows: Iterable[Sequence[str]]) -> Cells:
    """The cells as trimmed text. Stops reading at the first row past the limits."""
    cells: Cells = []
    for row in rows:
        if len(cells) == MOST_ROWS or any(row[MOST_COLUMNS:]):
            raise too_many_cells()
        cells.append([cell.strip() for cell in row[:MOST_COLUMNS]])
        while cells[-1] and not cells[-1][-1]:
            cells[-1].pop()
    return cells


def is_header(row: Sequence[str]) -> bool:
    return {"entry", "details"} <= {code_of("column", cell) for cell in row if cell}


def header_of(cells: Cells) -> int | None:
    """Return the index of our header row, or None. Whatever stands above it is a title."""
    return next((index for index, row in enumerate(cells[:100]) if is_header(row)), None)


def too_many_cells() -> Refusal:
    return Unreadable(TOO_MANY_CELLS(rows=MOST_ROWS, columns=MOST_COLUMNS))


def not_ours() -> Refusal:
    return Unreadable(NOT_OURS(headings=[Label(ENTRY), Label(DETAILS)]))


def read_rows(cells: Cells) -> list[InputRow]:
    """The rows under the header that are not empty."""
    top = header_of(cells)
    if top is None:
        raise not_ours()
    with InputRow(top + 1, "", "", False, "", "").locating_errors():
        columns = _columns(cells[top])
    rows = []
    for number, row in enumerate(cells[top + 1 :], top + 2):
        if row == cells[top]:
            continue
        found = {meaning: row[i] for meaning, i in columns.items() if i < len(row) and row[i]}
        hand, entry, details, notes = (found.get(("", heading), "") for heading in COLUMNS)
        # A row of dashes is a line that someone drew.
        if not any(text.strip("-=_ ") for text in found.values()):
            continue
        label = entry.removesuffix(FLAG)
        read = InputRow(
            number, hand, label.strip(), label != entry, unescape_formula(details), notes
        )
        for (name, part), text in found.items():
            if part in ("reported", "total"):
                (read.figures if part == "reported" else read.running)[name] = text
        rows.append(read)
    return rows


def _columns(header: Sequence[str]) -> dict[tuple[str, str], int]:
    """Find each column's index, by player and part. One that is not ours is passed over."""
    columns: dict[tuple[str, str], int] = {}
    spelled: dict[str, str] = {}
    for index, text in enumerate(header):
        before, colon, after = unescape_formula(text).rpartition(":")
        if colon and (part := code_of("part", after)):
            name = clean_name(before)
            meaning = spelled.setdefault(spelling_key(name), name), part
        elif heading := code_of("column", text):
            meaning = "", heading
        else:
            continue
        if columns.setdefault(meaning, index) != index:
            raise Ambiguous(NAMED_TWICE(name=meaning[0] or Label(COLUMNS[meaning[1]])))
    for name in spelled.values():
        if (name, "reported") not in columns:
            raise Unreadable(NO_COLUMN(name=name, part=Label(REPORTED)))
    return columns
