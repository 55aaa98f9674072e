"""Reads the hidden fields that our own forms carry. A bad one is a bad request."""

import re
import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta, timezone

from flask import abort

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.play.saving import Submission
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.reasons import Phrase, Refusal

LONGEST_KEY = 64
OTHER_VERSION = Phrase(
    "form.other_version",
    "A file has replaced that part of the game since this page was opened. Open the game again.",
)


def new_key() -> str:
    """Make a form's key. Sent twice with the same key, a form is acted on once."""
    return secrets.token_urlsafe(12)


def entry_digest(game: Game, number: int) -> str:
    """Return a digest that tells this entry from the one with its number in another copy."""
    return fingerprint(*map(unstamped, game.entries[number - 1 : number]))[:8]


def require_same_entry(values: Mapping[str, str], game: Game, number: int) -> None:
    """Refuse a form about an entry that an import has replaced since the form was drawn."""
    if values.get("digest") not in (None, entry_digest(game, number)):
        raise Refusal(OTHER_VERSION())


def read_count(values: Mapping[str, str], name: str) -> int | None:
    """Read a whole number of zero or more. A blank or missing field gives None."""
    text = values.get(name, "")
    if text and not (text.isascii() and text.isdigit() and len(text) < 10):
        abort(400)
    return int(text) if text else None


def read_key(values: Mapping[str, str]) -> str:
    key = values.get("key", "")
    return key if 0 < len(key) <= LONGEST_KEY and key.isprintable() else abort(400)


def read_seen(values: Mapping[str, str]) -> int:
    """Read the version of the game that the form was drawn from."""
    seen = read_count(values, "seen")
    return abort(400) if seen is None else seen


def read_submission(values: Mapping[str, str]) -> Submission:
    """Read the version that a form saw, its key, and any answer to an earlier question."""
    answers = read_count(values, "replace"), read_count(values, "overrule")
    return Submission(read_seen(values), read_key(values), "confirmed" in values, *answers)


def read_local_time(values: Mapping[str, str], last_game: datetime | None) -> datetime:
    """Return the time now, in the phone's time zone.

    A page with no scripts sends no zone, so the last game's is used, or else the server's own.
    """
    text = values.get("utc_offset", "")
    if re.fullmatch("-?[0-9]{1,3}", text):
        return datetime.now(timezone(timedelta(minutes=int(text))))
    return datetime.now().astimezone(
        last_game.tzinfo if last_game and last_game.utcoffset() else None
    )
