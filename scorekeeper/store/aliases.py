"""Permanent ids that no record bears any more: each points to the one kept, or is a tombstone."""

from sqlmodel import Session

from scorekeeper.ledger import sizes
from scorekeeper.ledger.table_copy import TableCopy
from scorekeeper.store.models import AliasRow, TableRow

DELETED = ""  # the target of a tombstone


def alias_targets(table: TableCopy) -> dict[str, str]:
    """The table's pointers and tombstones, as its alias rows hold them."""
    return {**table.merged, **dict.fromkeys(table.deleted, DELETED)}


def leave_tombstone(session: Session, table: TableRow, permanent_id: str) -> None:
    """Note a deletion, so that a file does not undo it unasked and other copies hear of it."""
    session.merge(AliasRow(table_id=table.id, alias=permanent_id, target=DELETED))
    table.size += sizes.POINTER + len(permanent_id)
