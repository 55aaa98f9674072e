"""Finds our table among a spreadsheet's cells, and gives its rows by what the columns mean."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache

from scorekeeper.rules.fields import NAMED_TWICE
from scorekeeper.rules.names import clean_name, name_key
from scorekeeper.rules.reasons import Ambiguous, Label, Phrase, Reason, Refusal, Unreadable
from scorekeeper.sheets.grid.cells import Labels, unguarded
from scorekeeper.sheets.grid.layout import DETAILS, ENTRY, FLAG, PARTS, REPORTED, RUNNING
from scorekeeper.sheets.limits import MOST_COLUMNS, MOST_ROWS, TOO_MANY_CELLS
from scorekeeper.sheets.model import HAND, NOTES

Cells = list[list[str]]

IN_ROW = Phrase("import.in_row", "Row %(row)s: %(why)s")
IN_CELL = Phrase("import.in_cell", "Row %(row)s, %(name)s: %(why)s")
NOT_OURS = Phrase(
    "import.not_ours",
    "This is not a game file or a sheet from Scorekeeper: no row has the headings %(headings)s.",
)
NO_COLUMN = Phrase("import.no_column", "The column “%(name)s: %(part)s” is missing.")


@dataclass
class ReadRow:
    number: int  # as the spreadsheet counts
    hand: str
    entry: str
    flagged: bool
    details: str
    notes: str
    # The cells that are not empty, by player.
    reported: dict[str, str] = field(default_factory=dict)
    running: dict[str, str] = field(default_factory=dict)

    def located(self, why: Reason, name: str | None = None) -> Reason:
        if name:
            return IN_CELL(row=self.number, name=name, why=why)
        return IN_ROW(row=self.number, why=why)

    @contextmanager
    def blamed(self, name: str | None = None) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if refusal.reason.phrase in (IN_ROW, IN_CELL):
                raise
            raise type(refusal)(self.located(refusal.reason, name or refusal.player)) from None


def bounded(rows: Iterable[Sequence[str]]) -> Cells:
    """The cells as trimmed text. Stops reading at the first row past the limits."""
    cells: Cells = []
    for row in rows:
        if len(cells) == MOST_ROWS or any(row[MOST_COLUMNS:]):
            raise Unreadable(TOO_MANY_CELLS(rows=MOST_ROWS, columns=MOST_COLUMNS))
        cells.append([cell.strip() for cell in row[:MOST_COLUMNS]] if any(row) else [])
    return cells


@cache
def _headings() -> Labels[str]:
    return Labels({label: label for label in (HAND, ENTRY, DETAILS, NOTES)})


@cache
def _parts() -> Labels[str]:
    return Labels({part: part for part in PARTS})


def is_header(row: Sequence[str]) -> bool:
    return {ENTRY, DETAILS} <= {_headings().get(cell) for cell in row if cell}


def header_of(cells: Cells) -> int | None:
    """Whatever stands above the header is a title, and is passed over."""
    return next((index for index, row in enumerate(cells[:100]) if is_header(row)), None)


def not_ours() -> Refusal:
    return Unreadable(NOT_OURS(headings=[Label(ENTRY), Label(DETAILS)]))


def read_rows(cells: Cells) -> list[ReadRow]:
    """The rows under the header that are not empty."""
    top = header_of(cells)
    if top is None:
        raise not_ours()
    with ReadRow(top + 1, "", "", False, "", "").blamed():
        columns = _columns(cells[top])
    rows = []
    for number, row in enumerate(cells[top + 1 :], top + 2):
        if row == cells[top]:
            continue
        found = {meaning: row[i] for meaning, i in columns.items() if i < len(row) and row[i]}
        hand, entry, details, notes = (
            found.get(("", heading), "") for heading in (HAND, ENTRY, DETAILS, NOTES)
        )
        # A row of dashes is a line that someone drew.
        if not any(text.strip("-=_ ") for text in found.values()):
            continue
        label = entry.removesuffix(FLAG)
        read = ReadRow(number, hand, label.strip(), label != entry, unguarded(details), notes)
        for (name, part), text in found.items():
            if part in (REPORTED, RUNNING):
                (read.reported if part == REPORTED else read.running)[name] = text
        rows.append(read)
    return rows


def _columns(header: Sequence[str]) -> dict[tuple[str, str], int]:
    """By player and part. A column that is not ours is passed over."""
    columns: dict[tuple[str, str], int] = {}
    spelled: dict[str, str] = {}
    for index, text in enumerate(header):
        before, colon, after = unguarded(text).rpartition(":")
        if colon and (part := _parts().get(after)):
            name = clean_name(before)
            meaning = spelled.setdefault(name_key(name), name), part
        elif heading := _headings().get(text):
            meaning = "", heading
        else:
            continue
        if columns.setdefault(meaning, index) != index:
            raise Ambiguous(NAMED_TWICE(name=meaning[0] or Label(meaning[1])))
    for name in spelled.values():
        if (name, REPORTED) not in columns:
            raise Unreadable(NO_COLUMN(name=name, part=Label(REPORTED)))
    return columns
