"""A game to a file of any format, and back."""

from importlib import import_module

from scorekeeper.sheets import game_file
from scorekeeper.sheets.grid.rows import not_ours
from scorekeeper.sheets.imported import ImportedGame
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.reading import read_any
from scorekeeper.words import Words

MEDIA_TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "pdf": "application/pdf",
    "json": "application/json",
}
# Loaded when first used: the PDF and Excel libraries are slow to load, and large in memory.
_WRITERS = {"csv": "csv_writer", "xlsx": "xlsx_writer", "pdf": "pdf.writer"}


def write_file(sheet: Sheet, to: str, words: Words) -> bytes:
    """Write the sheet in one of the formats of `MEDIA_TYPES`."""
    if to == "json":
        return game_file.write(sheet.game, sheet.started, sheet.ids)
    data: bytes = import_module(f"{__package__}.{_WRITERS[to]}").write(sheet, words)
    return data


def write_blank(sheet: Sheet, words: Words) -> bytes:
    """A PDF to keep score on with a pen, for these players and house rules."""
    from scorekeeper.sheets.pdf.writer import write_blank as write

    return write(sheet, words)


def read_file(data: bytes, code_page: str | None = None) -> ImportedGame:
    """The one game in a game file or in a sheet of ours. Raises only `Refusal`."""
    if not isinstance(found := read_any(data, code_page), ImportedGame):
        raise not_ours()
    return found


def file_name(sheet: Sheet, to: str) -> str:
    """Name a download after the game and its date, with nothing that a user typed."""
    return f"{sheet.game.game_type.key}-{sheet.day or 'sheet'}.{to}"
