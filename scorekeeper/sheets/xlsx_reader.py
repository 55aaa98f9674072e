"""The cells of an Excel workbook."""

import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from openpyxl import load_workbook

from scorekeeper.ledger.sizes import MEGABYTE
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.rules.text import printable
from scorekeeper.sheets import limits
from scorekeeper.sheets.csv_reader import split_first_column
from scorekeeper.sheets.grid.rows import Worksheet, header_of, too_many_cells, within_limits
from scorekeeper.sheets.imported import NOT_TEXT

OPEN_DOCUMENT = Phrase("import.ods", "This is an ODS file. Save it as XLSX or CSV first.")

_PICTURES = (b"\x89PNG", b"\xff\xd8")
_ROW = re.compile(rb"<(?:\w{1,9}:)?row[\s/>]")
_MOST_ELEMENTS = (
    (re.compile(rb"<(?:\w{1,9}:)?c[\s/>]"), limits.MOST_CELLS),
    (re.compile(rb"<(?:\w{1,9}:)?(?:v|f|t|is|row)[\s/>]"), 2 * limits.MOST_CELLS),
    (re.compile(rb"<(?:\w{1,9}:)?si[\s/>]"), limits.MOST_TEXTS),
    (re.compile(rb"<(?!/|(?:\w{1,9}:)?(?:c|v|f|t|is|si|row)[\s/>])"), limits.MOST_FORMATTING),
)

warnings.filterwarnings("ignore", module="openpyxl")  # about formatting that it does not know


def worksheets_of(data: bytes) -> list[Worksheet]:
    """Read the worksheets that hold our own sheet, or else all that are not hidden."""
    try:
        _require_small(data)
        return _worksheets(data)
    except Refusal:
        raise
    except Exception:  # a damaged workbook raises almost anything, from zlib to the XML parser
        raise Unreadable(NOT_TEXT()) from None


def _require_small(data: bytes) -> None:
    """Refuse a workbook that would take too long to parse.

    The sizes in a ZIP's index can be trusted, since `zipfile` unpacks no more than they say.
    """
    with ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if "content.xml" in archive.namelist():
            raise Unreadable(OPEN_DOCUMENT())
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise Unreadable(NOT_TEXT())
        if sum(part.file_size for part in parts) > limits.LARGEST_UNPACKED:
            most = limits.LARGEST_UNPACKED // MEGABYTE
            raise Unreadable(limits.TOO_LARGE_UNPACKED(most=most))
        unpacked = (archive.open(part).read(part.file_size + 1) for part in parts)
        texts = [part for part in unpacked if not part.startswith(_PICTURES)]
    # Counted here, since openpyxl passes over rows that repeat a number, and takes seconds to.
    if any(next(islice(_ROW.finditer(text), limits.MOST_ROWS, None), None) for text in texts):
        raise too_many_cells()
    xml = b"".join(texts)
    # A megabyte of tiny elements takes seconds to parse, and milliseconds to count.
    for tag, most in _MOST_ELEMENTS:
        if next(islice(tag.finditer(xml), most, None), None):
            raise Unreadable(limits.TOO_ELABORATE())


def _worksheets(data: bytes) -> list[Worksheet]:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > limits.MOST_WORKSHEETS:
        raise Unreadable(limits.TOO_MANY_WORKSHEETS(most=limits.MOST_WORKSHEETS))

    def rows(page: Any) -> Iterator[list[str]]:
        page.reset_dimensions()  # some programs state them wrongly
        for row in page.iter_rows(max_col=limits.MOST_COLUMNS + 1, values_only=True):
            empty = row.count(None) == len(row)
            yield [] if empty else ["" if value is None else _text(value) for value in row]

    ours = [p for p in book.worksheets if header_of(list(islice(rows(p), 100))) is not None]
    pages = ours or [page for page in book.worksheets if page.sheet_state == "visible"]
    return [
        Worksheet(printable(p.title), split_first_column(within_limits(rows(p)))) for p in pages
    ]


def _text(value: object) -> str:
    # Six places, so that a real 1.234 is never read as a thousand and more.
    return f"{value:.6f}" if isinstance(value, float) and value % 1 else str(value)
