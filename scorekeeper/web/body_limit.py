"""Refuses a request that is too large, did not arrive whole, or finds the server full."""

from flask import abort, request
from werkzeug.exceptions import TooManyRequests

from scorekeeper.ledger.sizes import MEGABYTE, ON_A_SERVER

LARGEST_BODY = 128_000
LARGEST_IMPORT = ON_A_SERVER.most + 5 * MEGABYTE
MOST_FIELDS = 100_000  # an import has one for each person and question
BUSY = "scorekeeper.busy"  # set in the environ where too many imports and exports wait


def is_import(path: str) -> bool:
    """Does this path add a whole file or table to a table?"""
    return path.endswith(("/import", "/merge"))


def limit_body() -> None:
    """Read a POST's body, and refuse it if it is too large or cut short, or the server is full."""
    if request.environ.get(BUSY):
        raise TooManyRequests(retry_after=30)
    largest = LARGEST_IMPORT if is_import(request.path) else LARGEST_BODY
    request.max_form_parts = MOST_FIELDS
    # Werkzeug cuts a body of unknown length short without a word. One byte more gives it away.
    request.max_content_length = request.max_form_memory_size = largest + 1
    stated = request.content_length or 0
    if stated > largest:
        abort(413)
    if request.method == "POST":
        arrived = len(request.get_data())
        if arrived > largest:
            abort(413)
        # The connection broke. What did arrive could say 2 where the player typed 23.
        if arrived < stated:
            abort(400)
