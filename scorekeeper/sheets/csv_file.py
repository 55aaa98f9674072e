"""The sheet as CSV that Excel opens correctly, and back from whatever Excel saves."""

import csv
import io
from decimal import Decimal
from itertools import islice

from babel.numbers import get_decimal_symbol

from scorekeeper.rules.reasons import Phrase, Unreadable
from scorekeeper.sheets.grid.cells import guarded
from scorekeeper.sheets.grid.layout import Value, grid_of
from scorekeeper.sheets.grid.reader import read_grid
from scorekeeper.sheets.grid.rows import IN_ROW, bounded, is_header, not_ours
from scorekeeper.sheets.imported import Imported
from scorekeeper.sheets.limits import MOST_COLUMNS
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import Words

SEPARATORS = ",;\t|"

BROKEN_ROW = Phrase("import.broken_row", "A cell is too long, or a quotation mark is not closed.")


def write(sheet: Sheet, words: Words) -> bytes:
    grid, point = grid_of(sheet, words), get_decimal_symbol(words.locale)

    def text(value: Value) -> str:
        if isinstance(value, Decimal):
            return f"{value:f}".replace(".", point)
        return guarded(value) if isinstance(value, str) else "" if value is None else str(value)

    out = io.StringIO()
    # Where decimals have a comma, Excel expects semicolons.
    writer = csv.writer(out, delimiter=";" if point == "," else ",")
    writer.writerow(map(text, grid.header))
    writer.writerows(map(text, grid.values(row)) for row in grid.rows)
    # Without the byte-order mark Excel reads UTF-8 as a Windows code page.
    return out.getvalue().encode("utf-8-sig")


def read(text: str) -> Imported:
    separator = separator_of(text)
    if separator is None:
        raise not_ours()
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return read_grid(bounded(reader))
    except csv.Error:
        raise Unreadable(IN_ROW(row=reader.line_num, why=BROKEN_ROW())) from None


def separator_of(text: str) -> str | None:
    """The one under which our header can be found."""
    return next((mark for mark in SEPARATORS if _has_header(text, mark)), None)


def _has_header(text: str, separator: str) -> bool:
    rows = csv.reader(io.StringIO(text[:100_000], newline=""), delimiter=separator)
    try:
        return any(is_header(row[:MOST_COLUMNS]) for row in islice(rows, 100))
    except csv.Error:
        return False
