"""The sheet as CSV that Excel opens correctly."""

import csv
import io
from decimal import Decimal

from babel.numbers import get_decimal_symbol

from scorekeeper.sheets.grid.cells import escape_formula
from scorekeeper.sheets.grid.layout import Value, grid_of
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import Words


def write(sheet: Sheet, words: Words) -> bytes:
    grid, point = grid_of(sheet, words), get_decimal_symbol(words.locale)

    def text(value: Value) -> str:
        if isinstance(value, Decimal):
            return f"{value:f}".replace(".", point)
        return (
            escape_formula(value) if isinstance(value, str) else "" if value is None else str(value)
        )

    out = io.StringIO()
    # Where decimals have a comma, Excel expects semicolons.
    writer = csv.writer(out, delimiter=";" if point == "," else ",")
    writer.writerow(map(text, grid.header))
    writer.writerows(map(text, grid.values(row)) for row in grid.rows)
    # Without the byte-order mark Excel reads UTF-8 as a Windows code page.
    return out.getvalue().encode("utf-8-sig")
