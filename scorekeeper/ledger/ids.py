"""Permanent ids, which a record keeps in every copy of its table.

A game's id may have suffixes. When a game went on differently in two copies and both logs are kept,
the game `abc` is split into two *versions*, such as `abc-1f09d2` and `abc-77c0e4`. A version can be
split again. `abc` is the *base id* of them all.
"""

import hashlib
import json
import re
from collections.abc import Iterable

from scorekeeper.rules.reasons import Phrase, Unreadable

LONGEST_ID = 40
ID = re.compile(f"[0-9a-z]{{1,{LONGEST_ID}}}")
GAME_ID = re.compile(rf"{ID.pattern}(-[0-9a-f]{{6}}){{0,25}}")

_FINGERPRINT_LENGTH = 32
_MARKED_IN = re.compile("[0-9a-f]{6}x")

ID_TWICE = Phrase("table_file.id_twice", "The id %(id)s is used twice.")


def fingerprint(*parts: object) -> str:
    """Return a 32-character digest of any JSON values. It is stored, so it must never change."""
    digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode())
    return digest.hexdigest()[:_FINGERPRINT_LENGTH]


def require_distinct(ids: Iterable[str]) -> None:
    """Raise `Unreadable` if an id occurs twice."""
    seen = set()
    for record_id in ids:
        if record_id in seen:
            raise Unreadable(ID_TWICE(id=record_id))
        seen.add(record_id)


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


def version_id(game_id: str, log: object) -> str:
    """Return the id of one version of a game, made from its log up to where it differs."""
    return f"{game_id}-{fingerprint(log)[:6]}"


def base_id(game_id: str) -> str:
    """Return an id without the suffixes that tell a game's versions apart."""
    return game_id.partition("-")[0]


def descends_from(game_id: str, ancestor: str) -> bool:
    """Is this game `ancestor` itself, or a version that was split off from it?"""
    return f"{game_id}-".startswith(f"{ancestor}-")


def same_branch(one: str, other: str) -> bool:
    """Does either game descend from the other? The two versions from one split do not."""
    return descends_from(one, other) or descends_from(other, one)
