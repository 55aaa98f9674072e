"""Splits text into cells, however a spreadsheet saved it."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scorekeeper.rules.reasons import Phrase, Unreadable
from scorekeeper.sheets.grid.rows import IN_ROW, Cells, header_of, within_limits
from scorekeeper.sheets.homemade.cells import is_number
from scorekeeper.sheets.limits import MOST_COLUMNS

# The comma is last, and so loses a tie: it also stands in "12,0".
SEPARATORS = "\t;|,"

BROKEN_ROW = Phrase("import.broken_row", "A cell is too long, or a quotation mark is not closed.")


def cells_of(text: str) -> Cells:
    """Split text into cells, at whichever separator makes it most like a score sheet."""
    separator = max(SEPARATORS, key=lambda mark: _fit(_first_rows(text, mark)))
    reader = csv.reader(_lines(text, separator), delimiter=separator, skipinitialspace=True)
    try:
        return within_limits(reader)
    except csv.Error:
        raise Unreadable(IN_ROW(row=reader.line_num, why=BROKEN_ROW())) from None


def has_our_header(text: str) -> bool:
    return any(header_of(_first_rows(text, mark)) is not None for mark in SEPARATORS)


def split_first_column(cells: Cells) -> Cells:
    """Split rows that Excel left in one column, when it opened a CSV and saved a workbook."""
    best = cells
    for excels in ",;":  # where Excel met its own separator, it did split the line
        text = "\n".join(excels.join(row).rstrip(excels) for row in cells)
        for mark in SEPARATORS.replace(excels, ""):
            if _fit(_first_rows(text, mark)) > _fit(best[:100]):
                best = cells_of(text)
    return best


def _fit(rows: Cells) -> tuple[bool, int, int]:
    """How much these rows look like a score sheet."""
    figures = [sum(map(is_number, row)) for row in rows if len(row) > 1]
    return header_of(rows) is not None, sum(count > 1 for count in figures), figures.count(1)


def _first_rows(text: str, separator: str) -> Cells:
    rows: Cells = []
    with suppress(csv.Error):
        reader = csv.reader(_lines(text[:100_000], separator), delimiter=separator)
        rows.extend(row[:MOST_COLUMNS] for row in islice(reader, 100))
    return rows


def _lines(text: str, separator: str) -> Iterator[str]:
    """Yield the text's lines, undoing what an Excel with another separator did to them.

    It takes each line for one cell, pads it with its own separator, and quotes a line that has
    quotes in it.
    """
    others = ",;".replace(separator, "")
    for line in io.StringIO(text, newline=""):
        bare = line.rstrip("\r\n")
        for excels in others if bare.startswith('"') else "":
            with suppress(csv.Error):
                pieces = next(csv.reader([bare], delimiter=excels, strict=True))
                if separator in pieces[0]:
                    bare = excels.join(pieces)
                    break
        yield bare.rstrip(others) + "\n"
