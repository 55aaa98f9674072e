"""The way in: a file of any format to the game or the home-made sheet in it."""

import re
from typing import NamedTuple

from scorekeeper.ledger.sizes import MEGABYTE
from scorekeeper.rules.reasons import Ambiguous, Phrase, Reason, Unreadable
from scorekeeper.sheets import csv_reader, game_file
from scorekeeper.sheets.grid.reader import read_grid
from scorekeeper.sheets.grid.rows import Worksheet, header_of
from scorekeeper.sheets.homemade.blocks import Block, blocks_of
from scorekeeper.sheets.imported import NOT_TEXT, Imported
from scorekeeper.sheets.limits import LARGEST_FILE, MOST_HOME_CELLS, TOO_LARGE, TOO_LONG

CODE_PAGES = ("Windows-1250", "Windows-1255")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Such a word reads the same in every code page, and English labels would outvote Hebrew names.
# Letters beside a zero byte are UTF-16, and "%PDF" says what the file is.
_PLAIN_WORD = re.compile(rb"(?<![%\0A-Za-z\x80-\xff])[A-Za-z]++(?![\0\x80-\xff])")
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
    blocks: list[Block]
    warnings: tuple[Reason, ...] = ()


def read_any(data: bytes, code_page: str | None = None) -> Imported | HomeMade:
    """What a file holds, known by its content and never its name. Raises only `Refusal`.

    `code_page` is the reader's choice, for a file that does not say how it is encoded.
    """
    if len(data) > LARGEST_FILE:
        raise Unreadable(TOO_LARGE(most=LARGEST_FILE // MEGABYTE))
    if data.startswith(b"PK\x03\x04"):
        from scorekeeper.sheets.xlsx_reader import worksheets_of

        return _spreadsheet(worksheets_of(data))
    text, encoding = _decode(data, [code_page] if code_page else list(CODE_PAGES))
    if not text.strip():
        raise Unreadable(EMPTY())
    # With something pasted in above it, a game file should still be told where it breaks.
    if _GAME_FILE.match(text) and not csv_reader.has_our_header(text):
        found: Imported | HomeMade = game_file.read(text)
    else:
        found = _spreadsheet([Worksheet("", csv_reader.cells_of(text))])
    if encoding in CODE_PAGES:
        return found._replace(warnings=(CODE_PAGE(encoding=encoding), *found.warnings))
    return found


def code_page_of(found: Imported | HomeMade) -> str | None:
    """The one that the file was read in, if it did not say."""
    return next((str(w.facts["encoding"]) for w in found.warnings if w.phrase == CODE_PAGE), None)


def _decode(data: bytes, code_pages: list[str]) -> tuple[str, str]:
    import chardet

    found = chardet.detect(
        _PLAIN_WORD.sub(b" ", data),
        include_encodings=[*_UNICODE, *code_pages],
        max_bytes=LARGEST_FILE,
        no_match_encoding="utf-8",
    )["encoding"]
    if found is None:
        raise Unreadable(NOT_TEXT())
    return data.decode(found, "replace"), found


def _spreadsheet(worksheets: list[Worksheet]) -> Imported | HomeMade:
    ours = [page for page in worksheets if header_of(page.cells) is not None]
    if len(ours) > 1:
        raise Ambiguous(TWO_SHEETS(names=[page.title for page in ours]))
    if ours:
        return read_grid(ours[0].cells)
    if sum(len(row) for page in worksheets for row in page.cells) > MOST_HOME_CELLS:
        raise Unreadable(TOO_LONG(most=MOST_HOME_CELLS))
    return HomeMade(blocks_of(worksheets))
