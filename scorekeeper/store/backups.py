"""Backup and restore. A backup is a SQLite database, whichever kind it was taken from."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection
from sqlmodel import func, select, update

from scorekeeper.store import errors
from scorekeeper.store.database import Database, sqlite_url, translate_errors
from scorekeeper.store.errors import DamagedDatabase
from scorekeeper.store.files import atomic_file, copy_sqlite
from scorekeeper.store.models import METADATA, GameRow, TableRow
from scorekeeper.store.schema import migrate, revision_of

_ROWS_AT_ONCE = 2000


def back_up(database: Database, file: Path, *, check: bool = False) -> None:
    """Write one moment of the database to `file`, whole or not at all. Writers do not wait.

    SQLite is copied page by page, damage included. With `check`, a damaged copy is refused.
    """
    with atomic_file(file) as partial:
        if database.file:
            copy_sqlite(database.file, partial)
        else:
            _copy_postgres(database, partial)
        if check:
            with closing(Database(sqlite_url(partial))) as copy:
                _require_sound(copy)


def _copy_postgres(database: Database, file: Path) -> None:
    with closing(Database(sqlite_url(file))) as copy:
        migrate(copy)
        with database.reading() as source, copy.writing() as target:
            _replace_rows(source.connection(), target.connection())
        with copy.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode=DELETE").all()


def size_of(database: Database) -> int:
    """Return the database's size in bytes, which is about the most that its backup takes."""
    query = (
        "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        if database.file
        else "SELECT pg_database_size(current_database())"
    )
    with database.connect() as connection:
        return int(connection.exec_driver_sql(query).scalar_one())


def restore(database: Database, backup: Path, keep_in: Path | None) -> None:
    """Replace everything with a backup's contents, after saving what is there to `keep_in`.

    It is one transaction, so a running server sees the old games or the restored, never a mix.
    """
    with _opened(backup) as copy, copy.reading() as source, database.writing() as target:
        reader, writer = source.connection(), target.connection()
        if not database.file:
            # Every writer starts by locking a row here. Readers carry on.
            writer.exec_driver_sql('LOCK TABLE "table" IN EXCLUSIVE MODE')
            writer.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        if keep_in:
            # Taken while writers wait, so that every acknowledged entry is in it.
            back_up(database, keep_in)
        # Beyond any change count that a phone has seen, so that every open page refreshes.
        change_count = max(_highest_change_count(reader), _highest_change_count(writer)) + 1
        _replace_rows(reader, writer)
        writer.execute(update(TableRow).values(change_count=change_count))


def check_backup(backup: Path) -> None:
    """Raise unless this release can restore the file."""
    with _opened(backup):
        pass


@contextmanager
def _opened(backup: Path) -> Iterator[Database]:
    """Give a checked copy of a backup, at this release's schema. The backup is not changed."""
    with translate_errors(), TemporaryDirectory(prefix="scorekeeper-") as folder:
        file = Path(folder) / "copy.db"
        copy_sqlite(backup, file)
        with closing(Database(sqlite_url(file))) as copy:
            _require_sound(copy)
            migrate(copy)
            yield copy


def _require_sound(copy: Database) -> None:
    with copy.connect() as connection:
        if revision_of(connection) is None:
            raise DamagedDatabase(errors.DAMAGED(), "it is empty")
        verdict = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
        if verdict != "ok":
            raise DamagedDatabase(errors.DAMAGED(), " ".join(verdict.split()))


def _highest_change_count(connection: Connection) -> int:
    counts = (TableRow.change_count, GameRow.change_count)
    return sum(connection.scalar(select(func.max(change_count))) or 0 for change_count in counts)


def _replace_rows(source: Connection, target: Connection) -> None:
    for table in reversed(METADATA.sorted_tables):
        target.execute(table.delete())
    for table in METADATA.sorted_tables:
        query = table.select().execution_options(yield_per=_ROWS_AT_ONCE)
        with source.execute(query) as rows:
            for some in rows.mappings().partitions():
                target.execute(table.insert(), [dict(row) for row in some])
