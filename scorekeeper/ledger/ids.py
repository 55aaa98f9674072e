"""Permanent ids, which a record keeps in every copy of its table."""

import hashlib
import json
import re
from collections.abc import Iterable

from scorekeeper.rules.reasons import Phrase, Unreadable

LONGEST_ID = 40
ID = re.compile(f"[0-9a-z]{{1,{LONGEST_ID}}}")
# Where a game went on in two places and both are kept, each version gets a suffix.
GAME_ID = re.compile(rf"{ID.pattern}(-[0-9a-f]{{6}}){{0,25}}")

_FINGERPRINT_LENGTH = 32
_MARKED_IN = re.compile("[0-9a-f]{6}x")

ID_TWICE = Phrase("table_file.id_twice", "The id %(id)s is used twice.")


def fingerprint(*parts: object) -> str:
    """A fixed-size digest of any JSON values. Stored, so it must never change."""
    digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode())
    return digest.hexdigest()[:_FINGERPRINT_LENGTH]


def require_distinct(ids: Iterable[str]) -> None:
    """Refuse one id for two records."""
    seen = set()
    for own in ids:
        if own in seen:
            raise Unreadable(ID_TWICE(id=own))
        seen.add(own)


def came_without_id(game_id: str) -> bool:
    """Was this id given to a game that had none? A game started here gets a shorter, random one.

    Two copies of such a game may have been given different ids.
    """
    return len(base_id(game_id)) == _FINGERPRINT_LENGTH


def marked_payment_id(copy: str, *form: object) -> str:
    """Return the id of a payment that is marked by hand. It begins with a digest of `copy`.

    `copy` is the table's local id, which no other copy of the table has.
    """
    return f"{fingerprint(copy)[:6]}x{fingerprint(copy, *form)}"[:_FINGERPRINT_LENGTH]


def marked_in_one_copy(one: str, other: str) -> bool:
    """Do these two payments' ids say that the same copy of the table marked both?"""
    copy = _MARKED_IN.match(one)
    return copy is not None and other.startswith(copy[0])


def version_id(game_id: str, parting: object) -> str:
    """The id of one version of a game, from the entries with which it left the other."""
    return f"{game_id}-{fingerprint(parting)[:6]}"


def base_id(game_id: str) -> str:
    """The id that the game had before any version parted from it."""
    return game_id.partition("-")[0]


def same_branch(one: str, other: str) -> bool:
    """Is either game a version of the other, or the same?"""
    return f"{one}-".startswith(f"{other}-") or f"{other}-".startswith(f"{one}-")
