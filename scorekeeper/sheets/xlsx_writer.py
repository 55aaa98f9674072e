"""The sheet as an Excel workbook: one worksheet, so that saving it as CSV loses nothing."""

import io
from datetime import date
from decimal import Decimal
from functools import cache
from textwrap import wrap
from typing import Any

from xlsxwriter import Workbook

from scorekeeper.sheets.grid.cells import guarded
from scorekeeper.sheets.grid.layout import POINTS, REPORTED, RUNNING, Grid, GridRow, Value, grid_of
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import Words

Look = dict[str, object]

FIRST_FIGURE = 3
NOTES_WIDTH = 80
HEADER: Look = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#0F3D2E", "text_wrap": True}
ROWS: dict[str, Look] = {
    "play": {},
    "between": {"bg_color": "#F3EEE1"},
    "result": {"bold": True, "bg_color": "#DFEEE3"},
    "note": {"font_color": "#535F58"},
}
PARTS: dict[str, Look] = {
    REPORTED: {"left": 1, "left_color": "#7D867F"},
    POINTS: {"font_color": "#535F58"},
    RUNNING: {"bold": True},
}
EVENT: Look = {"bg_color": "#FBE3A0"}


def write(sheet: Sheet, words: Words) -> bytes:
    grid, out = grid_of(sheet, words), io.BytesIO()
    title = words.gettext(sheet.game.kind.label)
    with Workbook(out, {"in_memory": True}) as book:
        book.set_properties({"title": title})
        page = book.add_worksheet(title)
        _lay_out(page, grid, words)
        # A cell of text follows the sheet's direction, whichever script its first word is in.
        text: Look = {"reading_order": 1 + words.rtl, "align": "right" if words.rtl else "left"}
        text["valign"] = "vcenter"
        style = cache(lambda *look: book.add_format(dict(look)))
        for column, heading in enumerate(grid.header):
            look = text | HEADER
            if FIRST_FIGURE <= column < len(grid.header) - 1:
                name, part = grid.columns[column - FIRST_FIGURE]
                heading = f"{name}:\n{words.gettext(part)}"
                look["align"] = "center"
            _put(page, 0, column, heading, style(*look.items()))
        for index, row in enumerate(grid.rows, 1):
            # LibreOffice does not fit a row to its wrapped text.
            if row and (lines := len(wrap(row.notes, NOTES_WIDTH - 8))) > 1:
                page.set_row(index, 15 * lines)
            for column, value in enumerate(grid.values(row)):
                if row and (value not in (None, "") or row.style != "note"):
                    look = text | _look(grid, row, column, value)
                    _put(page, index, column, value, style(*look.items()))
    return out.getvalue()


def _lay_out(page: Any, grid: Grid, words: Words) -> None:
    if words.rtl:
        page.right_to_left()
    last = len(grid.header) - 1
    page.set_column(0, 0, 7)
    page.set_column(1, 2, 17)
    for column, (name, part) in enumerate(grid.columns, FIRST_FIGURE):
        page.set_column(column, column, min(max(len(name) + 4, 10 + (part == REPORTED)), 18))
    page.set_column(last, last, NOTES_WIDTH)
    page.set_row(0, 48 if any(len(name) > 14 for name, _ in grid.columns) else 32)
    page.freeze_panes(1, 1)
    page.repeat_rows(0)
    page.set_landscape()
    page.set_paper(9)  # A4
    page.fit_to_pages(1, 0)


def _look(grid: Grid, row: GridRow, column: int, value: Value) -> Look:
    look = dict(ROWS[row.style])
    if FIRST_FIGURE <= column < len(grid.header) - 1:
        name, part = grid.columns[column - FIRST_FIGURE]
        look |= PARTS[part] | {"align": "center"}
        if part == RUNNING and row.events.get(name):
            look |= EVENT
    elif column == 0:
        look["align"] = "center"
    elif column == len(grid.header) - 1:
        look["text_wrap"] = True
    if isinstance(value, int | Decimal):
        places = -int(Decimal(value).as_tuple().exponent)
        # Left to right, or a mirrored sheet puts the minus behind the number.
        look |= {"reading_order": 1, "num_format": f"0.{'0' * places}".rstrip(".")}
    elif isinstance(value, date):
        look["num_format"] = "yyyy-mm-dd"
    return look


def _put(page: Any, row: int, column: int, value: Value, style: object) -> None:
    """Never `write`, which would turn a name such as =1+1 into a formula."""
    if value is None or value == "":
        page.write_blank(row, column, None, style)
    elif isinstance(value, date):
        page.write_datetime(row, column, value, style)
    elif not isinstance(value, str):
        page.write_number(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter takes such a text for its own markup, and would not escape it.
        page.write_rich_string(row, column, value[:1], value[1:2], value[2:], style)
    else:
        # The reader takes a guard off, so a text that only looks guarded needs a real one.
        page.write_string(row, column, guarded(value) if value[0] == "'" else value, style)
