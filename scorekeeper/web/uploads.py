"""A chosen file, which an import's page carries from one look to the next."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping

from flask import abort, render_template

from scorekeeper.rules.reasons import Reason
from scorekeeper.sheets.reading import CODE_PAGES
from scorekeeper.web.settings import settings


def carry(data: bytes) -> str:
    """The file as a form's field. Compressed, even a large table's file is a few megabytes."""
    return b64encode(zlib.compress(data)).decode()


def carried_file(values: Mapping[str, str]) -> bytes:
    """Of a file that is too large, just enough for its reader to say so."""
    try:
        packed = b64decode(values.get("data", ""), validate=True)
        return zlib.decompressobj().decompress(packed, settings().room.most + 1)
    except (ValueError, zlib.error):
        abort(400)


def chosen_code_page(values: Mapping[str, str]) -> str | None:
    return next((name for name in CODE_PAGES if name == values.get("code_page")), None)


def file_form(table_id: str, problem: Reason | str | None = None) -> str:
    return render_template("importing/form.html", wanted=table_id, problem=problem)
