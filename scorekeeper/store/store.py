"""The store as the rest of the app sees it."""

from pathlib import Path
from typing import Self

from sqlmodel import select

from scorekeeper.store import backups
from scorekeeper.store.accounts import Accounts, Digests
from scorekeeper.store.database import PATIENCE, Database
from scorekeeper.store.links import Links
from scorekeeper.store.models import SettingRow
from scorekeeper.store.people import People
from scorekeeper.store.replays import Replays
from scorekeeper.store.schema import migrate


class Store(Accounts, Links, People):
    """One for each process, shared by its threads. Any call may raise `StoreUnavailable`.

    It does not ask who is calling: the web layer checks `access` first.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._replays = Replays()
        self._digests = Digests()

    @classmethod
    def open(cls, url: str, patience: float = PATIENCE) -> Self:
        """Create or migrate the database. `patience` is how many seconds to wait for a lock."""
        database = Database(url, patience)
        try:
            migrate(database)
        except BaseException:
            database.close()
            raise
        return cls(database)

    def secret(self) -> str:
        """Made with the database, so that all its servers sign cookies alike."""
        with self._database.connect() as connection:
            query = select(SettingRow.value).where(SettingRow.key == "secret")
            return str(connection.execute(query).scalar_one())

    def check(self) -> None:
        """Raise `StoreUnavailable` unless the database answers."""
        self.secret()

    def back_up(self, file: Path) -> None:
        """Write one moment of the database to a SQLite file, while games go on."""
        backups.back_up(self._database, file)

    def restore(self, backup: Path, *, keep_in: Path | None) -> None:
        """Replace everything with a backup's contents. What is replaced is saved to `keep_in`."""
        backups.restore(self._database, backup, keep_in)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()
