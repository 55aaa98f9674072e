"""Brings a database to this release's schema, at start-up."""

import threading
import time
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from scorekeeper.store import errors
from scorekeeper.store.database import (
    Database,
    make_private_file,
    postgres_begin,
    sqlite_url,
    translate_errors,
)
from scorekeeper.store.errors import DamagedDatabase, NewerDatabase, StoreError, StoreUnavailable
from scorekeeper.store.files import atomic_file, copy_sqlite, dated_file

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent / "migrations"
_ADVISORY_LOCK = 0x59414E4956  # any number that every release agrees on
_MIGRATION_TIMEOUT = 120  # seconds to wait for another process that is migrating
_alembic_in_use = threading.Lock()  # Alembic keeps its context in module globals


def revisions() -> list[str]:
    """List the schema's revisions, the oldest first.

    They are read from the files' names, so that an ordinary start does not load Alembic.
    """
    return sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    """Return a database's revision, or None if it is empty.

    Raises `StoreError` if it is another program's, or a newer release's.
    """
    tables = inspect(connection).get_table_names()
    if "alembic_version" not in tables:
        if tables and connection.dialect.name == "sqlite":
            raise StoreError(errors.NOT_OURS())
        return None
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if revision is not None and revision not in revisions():
        raise NewerDatabase(
            errors.NEWER(), f"schema {revision}; this release has {revisions()[-1]}"
        )
    return revision


def migrate(database: Database) -> None:
    """Create the schema, or upgrade it to this release's.

    An upgrade happens whole or not at all, and is safe when several processes start at once.
    """
    if database.file:
        with translate_errors():
            database.file.parent.mkdir(parents=True, exist_ok=True)
            make_private_file(database.file)
    # Nothing is written, not even the journal mode, until the database is known to be ours.
    with database.reading() as session:
        current = _is_current(session.connection())
    if database.file:
        _use_wal(database)
    if not current:
        with _alembic_in_use, database.connect() as connection:
            try:
                _upgrade(connection, database.file)
            finally:
                connection.invalidate()  # its settings are unfit for ordinary use


def _is_current(connection: Connection) -> bool:
    """Return whether every migration has run, and `finish_upgrade` too."""
    latest = revision_of(connection) == revisions()[-1]
    return latest and not inspect(connection).has_table("old_payment")


def _use_wal(database: Database) -> None:
    """Put SQLite in write-ahead mode, in which readers do not wait for a writer."""
    # This pragma does not wait for a lock, as other statements do.
    deadline = time.monotonic() + database.lock_timeout
    while True:
        try:
            with database.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL").all()
            return
        except StoreUnavailable as error:
            if error.reason.phrase is not errors.LOCKED or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _upgrade(connection: Connection, file: Path | None) -> None:
    """Take the migration lock, back SQLite up, and run what is due in one transaction."""
    from alembic import command

    from scorekeeper.store.upgrading import finish_upgrade

    run = connection.exec_driver_sql
    if file:
        # Alembic alters a table by dropping and rebuilding it, which must not cascade.
        run("PRAGMA foreign_keys=OFF")
        run(f"PRAGMA busy_timeout={_MIGRATION_TIMEOUT * 1000}").all()
        run("BEGIN IMMEDIATE")
    else:
        run(postgres_begin("READ COMMITTED", _MIGRATION_TIMEOUT))
        run(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
    if _is_current(connection):
        return  # another process got there first
    if file and (revision := revision_of(connection)):
        with atomic_file(dated_file(file.parent, f"schema-{revision}")) as copy:
            copy_sqlite(file, copy)
    command.upgrade(alembic_config(connection), "head")
    if not _is_current(connection):
        finish_upgrade(connection)
    if file and run("PRAGMA foreign_key_check").first():
        raise DamagedDatabase(errors.DAMAGED(), "a row refers to one that is missing")
    connection.commit()


def create_schema(file: Path, revision: str) -> None:
    """Make an empty SQLite database as the release with that schema had it."""
    from alembic import command

    database = Database(sqlite_url(file))
    with closing(database), _alembic_in_use, database.connect() as connection:
        command.upgrade(alembic_config(connection), revision)
        connection.commit()


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config
