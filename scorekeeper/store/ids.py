"""Makes ids, checks those that come from outside, and remembers those no longer in use."""

import secrets

from sqlmodel import Session

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import ID
from scorekeeper.ledger.table_copy import TableCopy
from scorekeeper.store.models import AliasRow, TableRow

# No vowels, so that no id spells a word, and nothing that a chat app takes for punctuation.
_LETTERS = "23456789bcdfghjkmnpqrstvwxz"


def new_id(length: int = 14) -> str:
    """66 bits by default. An id only names a thing; it opens nothing."""
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def new_token() -> str:
    """A link's secret: 128 bits."""
    return new_id(27)


def safe_id(text: str) -> str:
    """An id from an address, fit for a query. Junk, which a driver may reject, finds nothing."""
    return text if ID.fullmatch(text) else ""


DELETED = ""  # the target of a tombstone


def alias_targets(table: TableCopy) -> dict[str, str]:
    """The table's pointers and tombstones, as its alias rows hold them."""
    return {**table.merged, **dict.fromkeys(table.deleted, DELETED)}


def leave_tombstone(session: Session, table: TableRow, permanent_id: str) -> None:
    """Note a deletion, so that a file does not undo it unasked and other copies hear of it."""
    session.merge(AliasRow(table_id=table.id, alias=permanent_id, target=DELETED))
    table.size += sizes.POINTER + len(permanent_id)
