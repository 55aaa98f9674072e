"""Makes ids, checks those that come from outside, and remembers those no longer in use."""

import secrets

from sqlmodel import Session

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import ID
from scorekeeper.ledger.table_copy import TableCopy
from scorekeeper.store.models import AliasRow, TableRow

# No vowels, so that no id spells a word, and nothing that a chat app takes for punctuation.
_LETTERS = "23456789bcdfghjkmnpqrstvwxz"

DELETED = ""  # the target of an alias that is a tombstone


def new_id(length: int = 14) -> str:
    """Return a random id, of 66 bits by default. An id names a thing, and gives no access."""
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def new_token() -> str:
    """Return a link's secret, of 128 random bits."""
    return new_id(27)


def safe_id(text: str) -> str:
    """Return the text if it is shaped like an id, or else "", which matches no row.

    Ids come from addresses, and a driver may reject junk such as a null character.
    """
    return text if ID.fullmatch(text) else ""


def alias_targets(table: TableCopy) -> dict[str, str]:
    """Return a table's alias rows: each id that is no longer used, and what it leads to."""
    return {**table.merged, **dict.fromkeys(table.deleted, DELETED)}


def leave_tombstone(session: Session, table: TableRow, permanent_id: str) -> None:
    """Record a deletion, so that no import undoes it unasked and other copies hear of it."""
    session.merge(AliasRow(table_id=table.id, alias=permanent_id, target=DELETED))
    table.size += sizes.POINTER + len(permanent_id)
