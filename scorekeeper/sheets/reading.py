"""Reads a file of any format into the table, the game or the home-made sheet that it holds."""

import re
from typing import NamedTuple

from scorekeeper.ledger.sizes import MEGABYTE, ON_A_SERVER, Room
from scorekeeper.ledger.table_copy import TableCopy
from scorekeeper.rules.reasons import Ambiguous, Phrase, Reason, Unreadable
from scorekeeper.sheets import csv_reader, game_file, table_file
from scorekeeper.sheets.grid.reader import read_grid
from scorekeeper.sheets.grid.rows import Worksheet, header_of
from scorekeeper.sheets.imported import NOT_TEXT, ImportedGame
from scorekeeper.sheets.limits import LARGEST_FILE, MOST_HOME_CELLS, TOO_LARGE, TOO_LONG

CODE_PAGES = ("Windows-1250", "Windows-1255")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_GAME_FILE = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"\d]|$))|.{0,2000}"format" ?:', re.DOTALL)

EMPTY = Phrase("import.empty", "This file is empty.")
CODE_PAGE = Phrase(
    "import.code_page",
    "The file does not say how its letters are encoded, and was read as %(encoding)s. "
    "Check the names.",
)
TWO_SHEETS = Phrase(
    "import.two_sheets", "The worksheets %(names)s each hold a game. Keep one in the workbook."
)


class HomeMade(NamedTuple):
    """The cells of a spreadsheet that we did not write, for `homemade` to read."""

    worksheets: list[Worksheet]
    warnings: tuple[Reason, ...] = ()


def read_any(
    data: bytes, code_page: str | None = None, room: Room = ON_A_SERVER
) -> TableCopy | ImportedGame | HomeMade:
    """Read a file by its content, and never its name. Raises only `Refusal`.

    `code_page` is the reader's choice, for a file that does not say how it is encoded. `room` is
    how large a table may be.
    """
    if data.startswith(b"PK\x03\x04"):
        from scorekeeper.sheets.xlsx_reader import worksheets_of

        require_at_most(LARGEST_FILE, data)
        return _spreadsheet(worksheets_of(data))
    text, encoding = _decode(data, [code_page] if code_page else list(CODE_PAGES))
    if table_file.is_table_file(text):
        require_at_most(room.most, data)
        # We write no backup in a code page, so this one has been damaged.
        if encoding in CODE_PAGES:
            raise Unreadable(NOT_TEXT())
        return table_file.read(text, room)
    require_at_most(LARGEST_FILE, data)
    if encoding is None:
        raise Unreadable(NOT_TEXT())
    if not text.strip():
        raise Unreadable(EMPTY())
    # With something pasted in above it, a game file should still be told where it breaks.
    if _GAME_FILE.match(text) and not csv_reader.has_our_header(text):
        found: ImportedGame | HomeMade = game_file.read(text)
    else:
        found = _spreadsheet([Worksheet("", csv_reader.cells_of(text))])
    if encoding in CODE_PAGES:
        return found._replace(warnings=(CODE_PAGE(encoding=encoding), *found.warnings))
    return found


def code_page_of(found: ImportedGame | HomeMade) -> str | None:
    """Return the code page that a file was read in, where it did not give its encoding."""
    return next((str(w.facts["encoding"]) for w in found.warnings if w.phrase == CODE_PAGE), None)


def _decode(data: bytes, code_pages: list[str]) -> tuple[str, str | None]:
    """Return the text and its encoding, which is None where these bytes are no text."""
    import chardet

    allowed = [*_UNICODE, *code_pages]
    found = chardet.detect(
        data, include_encodings=allowed, max_bytes=len(data) or 1, no_match_encoding=code_pages[0]
    )["encoding"]
    return data.decode(found, "replace") if found else "", found


def require_at_most(most: int, data: bytes) -> None:
    """Refuse a file of more than this many bytes."""
    if len(data) > most:
        raise Unreadable(TOO_LARGE(most=most // MEGABYTE))


def _spreadsheet(worksheets: list[Worksheet]) -> ImportedGame | HomeMade:
    ours = [page for page in worksheets if header_of(page.cells) is not None]
    if len(ours) > 1:
        raise Ambiguous(TWO_SHEETS(names=[page.title for page in ours]))
    if ours:
        return read_grid(ours[0].cells)
    if sum(len(row) for page in worksheets for row in page.cells) > MOST_HOME_CELLS:
        raise Unreadable(TOO_LONG(most=MOST_HOME_CELLS))
    return HomeMade(worksheets)
