"""Reads our sheet back from an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl import load_workbook

from scorekeeper.rules.cards.notation import printable
from scorekeeper.rules.reasons import Ambiguous, Phrase, Refusal, Unreadable
from scorekeeper.sheets import limits
from scorekeeper.sheets.encodings import NOT_TEXT
from scorekeeper.sheets.grid.reader import read_grid
from scorekeeper.sheets.grid.rows import Cells, bounded, header_of, not_ours
from scorekeeper.sheets.imported import Imported

TWO_SHEETS = Phrase(
    "import.two_sheets", "The worksheets %(names)s each hold a game. Keep one in the workbook."
)
OPEN_DOCUMENT = Phrase("import.ods", "This is an ODS file. Save it as XLSX or CSV first.")

_PICTURES = (b"\x89PNG", b"\xff\xd8")
_MOST_ELEMENTS = (
    (re.compile(rb"<(?:\w{1,9}:)?c[ />]"), limits.MOST_CELLS),
    (re.compile(rb"<(?:\w{1,9}:)?(?:v|f|t|is|row)[ />]"), 2 * limits.MOST_CELLS),
    (re.compile(rb"<(?:\w{1,9}:)?si[ />]"), limits.MOST_TEXTS),
    (re.compile(rb"<(?!/|(?:\w{1,9}:)?(?:c|v|f|t|is|si|row)[ />])"), limits.MOST_FORMATTING),
)

warnings.filterwarnings("ignore", module="openpyxl")  # about formatting that it does not know


def read(data: bytes) -> Imported:
    try:
        _need_small(data)
        cells = _cells(data)
    except Refusal:
        raise
    except Exception:  # a damaged workbook raises almost anything, from zlib to the XML parser
        raise Unreadable(NOT_TEXT()) from None
    return read_grid(cells)


def _need_small(data: bytes) -> None:
    """The sizes in a ZIP's index can be trusted, since `zipfile` unpacks no more than they say."""
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "content.xml" in archive.namelist():
            raise Unreadable(OPEN_DOCUMENT())
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise Unreadable(NOT_TEXT())
        if sum(part.file_size for part in parts) > limits.LARGEST_UNPACKED:
            most = limits.LARGEST_UNPACKED // limits.MEGABYTE
            raise Unreadable(limits.TOO_LARGE_UNPACKED(most=most))
        unpacked = (archive.open(part).read(part.file_size + 1) for part in parts)
        xml = b"".join(part for part in unpacked if not part.startswith(_PICTURES))
    # A megabyte of tiny elements takes seconds to parse, and milliseconds to count.
    for tag, most in _MOST_ELEMENTS:
        if next(islice(tag.finditer(xml), most, None), None):
            raise Unreadable(limits.TOO_ELABORATE())


def _cells(data: bytes) -> Cells:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > limits.MOST_WORKSHEETS:
        raise Unreadable(limits.TOO_MANY_WORKSHEETS(most=limits.MOST_WORKSHEETS))

    def rows(page: Any) -> Iterator[list[str]]:
        page.reset_dimensions()  # some programs state them wrongly
        for row in page.iter_rows(max_col=limits.MOST_COLUMNS + 1, values_only=True):
            yield ["" if value is None else _text(value) for value in row]

    ours = [p for p in book.worksheets if header_of(list(islice(rows(p), 100))) is not None]
    if len(ours) > 1:
        raise Ambiguous(TWO_SHEETS(names=[printable(page.title) for page in ours]))
    if not ours:
        raise not_ours()
    return bounded(rows(ours[0]))


def _text(value: object) -> str:
    # Six places, so that a real 1.234 is never read as a thousand and more.
    return f"{value:.6f}" if isinstance(value, float) and value % 1 else str(value)
