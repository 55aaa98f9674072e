"""Where tables, people and games are kept: SQLite by default, or PostgreSQL."""

from pathlib import Path
from typing import Self

from sqlmodel import select

from scorekeeper.ledger.sizes import ON_A_SERVER, Room
from scorekeeper.ledger.table_copy import (
    LONGEST_LABEL,
    LONGEST_NOTE,
    LONGEST_SEASON_NAME,
    LONGEST_TABLE_NAME,
)
from scorekeeper.store import backups
from scorekeeper.store.backups import check_backup
from scorekeeper.store.combining import Combining
from scorekeeper.store.copy_tracking import CopyTracker
from scorekeeper.store.database import LOCK_TIMEOUT, Database, shown_url, sqlite_url
from scorekeeper.store.entries import Entries
from scorekeeper.store.errors import (
    ConflictError,
    DamagedDatabase,
    Missing,
    NewerDatabase,
    StoreError,
    StoreUnavailable,
)
from scorekeeper.store.files import dated_file, set_aside
from scorekeeper.store.games import Games
from scorekeeper.store.imports import Imports
from scorekeeper.store.links import Links
from scorekeeper.store.models import SettingRow
from scorekeeper.store.past_results import PastResults
from scorekeeper.store.payments import Payments
from scorekeeper.store.people import People
from scorekeeper.store.records import Access, ListedGame, Person, Role, Saved, StoredGame, Table
from scorekeeper.store.replay_cache import ReplayCache
from scorekeeper.store.reports import Reports
from scorekeeper.store.rounds import Rounds
from scorekeeper.store.schema import migrate
from scorekeeper.store.seasons import Seasons
from scorekeeper.store.summaries import Summaries
from scorekeeper.store.table_copies import TableCopies
from scorekeeper.store.tables import Tables

__all__ = [
    "LONGEST_LABEL",
    "LONGEST_NOTE",
    "LONGEST_SEASON_NAME",
    "LONGEST_TABLE_NAME",
    "Access",
    "ConflictError",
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


class Store:
    """The way in to the database, with one attribute for each kind of record.

    A process has one, shared by its threads. Any call may raise `StoreUnavailable`. It does not ask
    who is calling: the web layer checks `links.access` first.
    """

    def __init__(self, database: Database, room: Room) -> None:
        self._database = database
        self._replays = ReplayCache()
        self.tables = Tables(database)
        self.links = Links(database)
        self.people = People(database)
        self.summaries = Summaries(database, self._replays)
        self.games = Games(database, self._replays, self.tables, self.summaries, room)
        self.entries = Entries(database, self._replays, self.games, room)
        self.reports = Reports(database, self.games)
        self.payments = Payments(database, room)
        self.past_results = PastResults(database)
        self.imports = Imports(database)
        self.rounds = Rounds(database, self.games)
        self.seasons = Seasons(database, room)
        self.combining = Combining(database, room)
        self.table_copies = TableCopies(database)
        self.copy_tracker: CopyTracker | None = None

    @classmethod
    def open(cls, url: str, lock_timeout: float = LOCK_TIMEOUT, room: Room = ON_A_SERVER) -> Self:
        """Open the database, creating or migrating it as needed.

        `lock_timeout` is how many seconds to wait for a lock, and `room` limits a table's size.
        """
        database = Database(url, lock_timeout)
        try:
            migrate(database)
            store = cls(database, room)
            store.combining.delete_leftovers()
        except BaseException:
            database.close()
            raise
        return store

    def track_copies(self) -> None:
        """Start recording which records also exist elsewhere.

        Only the pocket edition does, since a server's host backs up everything.
        """
        self.copy_tracker = CopyTracker(self._database)

    def secret(self) -> str:
        """Return the secret that signs cookies, which every server of this database shares."""
        with self._database.connect() as connection:
            query = select(SettingRow.value).where(SettingRow.key == "secret")
            return str(connection.execute(query).scalar_one())

    def check(self) -> None:
        """Raise `StoreUnavailable` unless the database answers."""
        self.secret()

    def size(self) -> int:
        """Return the database's size in bytes."""
        return backups.size_of(self._database)

    def back_up(self, file: Path, *, check: bool = False) -> None:
        """Write one moment of the database to a SQLite file, while games go on."""
        backups.back_up(self._database, file, check=check)

    def restore(self, backup: Path, *, keep_in: Path | None) -> None:
        """Replace everything with a backup's contents. What is replaced is saved to `keep_in`."""
        backups.restore(self._database, backup, keep_in)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
