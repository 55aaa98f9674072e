"""The way in and out: a game to a file of any format, and a file of any format to a game."""

import re
from importlib import import_module

from scorekeeper.rules.reasons import Phrase, Unreadable
from scorekeeper.sheets import csv_file, game_file
from scorekeeper.sheets.encodings import NOT_TEXT, decode
from scorekeeper.sheets.imported import Imported
from scorekeeper.sheets.limits import LARGEST_FILE, MEGABYTE, TOO_LARGE
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import Words

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pdf": "application/pdf",
    "json": "application/json",
}
# Loaded when first used: the PDF and Excel libraries are slow to load, and large in memory.
_WRITERS = {"csv": "csv_file", "xlsx": "xlsx_writer", "pdf": "pdf_file"}

_GAME_FILE = re.compile(r'\s*[{\[]|.{0,2000}"format" ?:', re.DOTALL)

EMPTY = Phrase("import.empty", "This file is empty.")


def write_file(sheet: Sheet, to: str, words: Words) -> bytes:
    if to == "json":
        return game_file.write(sheet.game, sheet.started)
    data: bytes = import_module(f"{__package__}.{_WRITERS[to]}").write(sheet, words)
    return data


def write_blank(sheet: Sheet, words: Words) -> bytes:
    """A PDF to keep score on with a pen, for these players and house rules."""
    from scorekeeper.sheets.pdf_file import write_blank as write

    return write(sheet, words)


def read_file(data: bytes) -> Imported:
    """The game in a file, known by its content and never its name. Raises only `Refusal`."""
    if len(data) > LARGEST_FILE:
        raise Unreadable(TOO_LARGE(most=LARGEST_FILE // MEGABYTE))
    if data.startswith(b"PK\x03\x04"):
        from scorekeeper.sheets import xlsx_reader

        return xlsx_reader.read(data)
    if data.startswith(b"%PDF"):
        raise Unreadable(NOT_TEXT())
    text, warning = decode(data)
    if not text.strip():
        raise Unreadable(EMPTY())
    # With something pasted in above it, a game file should still be told where it breaks.
    is_json = _GAME_FILE.match(text) and not csv_file.separator_of(text)
    imported = game_file.read(text) if is_json else csv_file.read(text)
    return imported._replace(warnings=(warning, *imported.warnings)) if warning else imported


def file_name(sheet: Sheet, to: str) -> str:
    """Plain ASCII, with nothing in it that a user typed."""
    return f"{sheet.game.kind.key}-{sheet.day or 'sheet'}.{to}"
