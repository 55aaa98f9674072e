"""Writes one entry to a game: once, stamped, and never over another phone's."""

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from flask import abort, request

from scorekeeper.store import Saved
from scorekeeper.web.access import Visit, store

LONGEST_KEY = 64


def new_key() -> str:
    return secrets.token_urlsafe(12)


def posted_number(name: str) -> int | None:
    """A count that one of our own pages put in the form or the address."""
    text = request.values.get(name, "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        abort(400)
    return int(text) if text else None


def posted_key() -> str:
    key = request.form.get("key", "")
    if not 0 < len(key) <= LONGEST_KEY or not key.isprintable():
        abort(400)
    return key


def posted_seen() -> int:
    """The version of the game that the form was filled in against."""
    seen = posted_number("seen")
    if seen is None:
        abort(400)
    return seen


def save(visit: Visit, entry: Mapping[str, Any]) -> Saved:
    """Raises `Refusal` or `Conflict`. Posting the same form again is harmless."""
    stamps: dict[str, object] = {"at": datetime.now(UTC).isoformat(timespec="seconds")}
    if visit.seat:
        stamps["by"] = visit.seat
    if _cash_moves(visit, entry):
        stamps["paid"] = True
    return store().append(visit.id, {**entry, **stamps}, seen=posted_seen(), key=posted_key())


def _cash_moves(visit: Visit, entry: Mapping[str, Any]) -> bool:
    """Paying as it goes covers play, and a slip undone at once. A correction is a new balance."""
    game = visit.game
    if entry["type"] == "undo":
        return entry["entry"] == game.version > 0 and game.records[-1].paid
    move = game.kind.moves.get(entry["type"])
    return bool(move and move.PLAY and visit.table.pays_as_it_goes and game.score.currency)
