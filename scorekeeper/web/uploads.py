"""A chosen file: how it arrives, and how an import's page carries it from one look to the next."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping

from flask import abort, render_template, request

from scorekeeper.rules.reasons import Reason
from scorekeeper.sheets.reading import CODE_PAGES
from scorekeeper.web.settings import settings


def chosen_file() -> tuple[bytes, str] | None:
    """Return the file that has just been chosen, and its name.

    forms.js reads it in the page and sends it as text. Only a page with no scripts posts the file.
    """
    form, most = request.form, settings().room.most
    if "file_name" in form:
        deflated = form.get("file_deflated")
        data = _inflated(deflated) if deflated else _decoded(form.get("file_plain", ""))
        return data[: most + 1], form["file_name"]
    posted = request.files.get("file")
    return (posted.read(most + 1), posted.filename or "") if posted else None


def carry(data: bytes) -> str:
    """Pack a file into a form's field. Compressed, even a large backup is a few megabytes."""
    return b64encode(zlib.compress(data)).decode()


def carried_file(values: Mapping[str, str]) -> bytes:
    """Unpack the file that `carry` put into the form."""
    return _inflated(values.get("data", ""))


def chosen_code_page(values: Mapping[str, str]) -> str | None:
    return next((name for name in CODE_PAGES if name == values.get("code_page")), None)


def file_form(table_id: str, problem: Reason | str | None = None, *, of_link: bool = False) -> str:
    """Draw the page that takes a file or a pasted link, with what was wrong with either."""
    return render_template(
        "importing/form.html",
        wanted=table_id,
        problem=problem,
        of_link=of_link,
        largest=settings().room.most,
    )


def _inflated(text: str) -> bytes:
    """Decode and decompress a file. Of one that is too large, keep just enough to tell so."""
    try:
        return zlib.decompressobj().decompress(_decoded(text), settings().room.most + 1)
    except zlib.error:
        abort(400)


def _decoded(text: str) -> bytes:
    try:
        return b64decode(text, validate=True)
    except ValueError:
        abort(400)
