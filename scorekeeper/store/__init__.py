"""Where tables, people and games are kept: SQLite by default, or PostgreSQL."""

from scorekeeper.store.backups import check_backup
from scorekeeper.store.database import shown_url, sqlite_url
from scorekeeper.store.errors import (
    Conflict,
    DamagedDatabase,
    Missing,
    NewerDatabase,
    StoreError,
    StoreUnavailable,
)
from scorekeeper.store.files import dated_file, set_aside
from scorekeeper.store.records import Access, ListedGame, Person, Role, Saved, StoredGame, Table
from scorekeeper.store.store import Store
from scorekeeper.store.tables import LONGEST_TABLE_NAME

__all__ = [
    "LONGEST_TABLE_NAME",
    "Access",
    "Conflict",
    "DamagedDatabase",
    "ListedGame",
    "Missing",
    "NewerDatabase",
    "Person",
    "Role",
    "Saved",
    "Store",
    "StoreError",
    "StoreUnavailable",
    "StoredGame",
    "Table",
    "check_backup",
    "dated_file",
    "set_aside",
    "shown_url",
    "sqlite_url",
]
