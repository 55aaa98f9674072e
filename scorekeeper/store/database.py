"""Connections and transactions: most of what differs between SQLite and PostgreSQL is here."""

import errno
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url
from sqlmodel import Session

from scorekeeper.rules.reasons import Phrase
from scorekeeper.store import errors
from scorekeeper.store.errors import DamagedDatabase, StoreError, StoreUnavailable

LOCK_TIMEOUT = 5.0  # seconds to wait for a lock or a connection

_SQLITE_FAULTS = {
    sqlite3.SQLITE_FULL: errors.FULL,
    sqlite3.SQLITE_BUSY: errors.LOCKED,
    sqlite3.SQLITE_LOCKED: errors.LOCKED,
    sqlite3.SQLITE_PROTOCOL: errors.LOCKED,
    sqlite3.SQLITE_CANTOPEN: errors.UNREACHABLE,
    sqlite3.SQLITE_IOERR: errors.UNWRITABLE,
    sqlite3.SQLITE_PERM: errors.UNWRITABLE,
    sqlite3.SQLITE_READONLY: errors.UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: errors.DAMAGED,
    sqlite3.SQLITE_NOTADB: errors.DAMAGED,
}
# By SQLSTATE. Any other operational error means that the server is not there.
_POSTGRES_FAULTS = {
    "53100": errors.FULL,
    "55P03": errors.LOCKED,
    "57014": errors.LOCKED,
    "40001": errors.LOCKED,
    "40P01": errors.LOCKED,
    "25006": errors.UNWRITABLE,
    "42501": errors.UNWRITABLE,
    "58030": errors.UNWRITABLE,
}


def sqlite_url(file: Path) -> str:
    return URL.create("sqlite", database=str(file.absolute())).render_as_string()


def shown_url(url: str) -> str:
    """Where the data lives, without any password."""
    parsed = _read_url(url)
    if parsed.get_backend_name() == "sqlite":
        return str(parsed.database)
    return parsed.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _read_url(url: str) -> URL:
    with suppress(exc.ArgumentError, ValueError):
        parsed = make_url(url)
        if parsed.get_backend_name() in ("postgres", "postgresql"):
            return parsed.set(drivername="postgresql+psycopg")
        if parsed.drivername == "sqlite" and parsed.database not in (None, "", ":memory:"):
            return parsed
    raise StoreError(errors.BAD_URL())


@contextmanager
def translate_errors(unwritable: Phrase = errors.UNWRITABLE) -> Iterator[None]:
    """Turn a fault of the disk or the database into `StoreUnavailable`. A bug stays a bug.

    `unwritable` is what to say where the system refuses a file.
    """
    try:
        yield
    except (exc.DBAPIError, exc.TimeoutError, sqlite3.Error, OSError) as error:
        cause = error.orig if isinstance(error, exc.DBAPIError) else error
        if isinstance(cause, sqlite3.Error):
            phrase = _SQLITE_FAULTS.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
        elif isinstance(cause, OSError):
            full = cause.errno in (errno.ENOSPC, errno.EDQUOT)
            phrase = errors.FULL if full else unwritable
        elif isinstance(cause, exc.TimeoutError):
            phrase = errors.LOCKED
        else:
            gone = isinstance(error, exc.OperationalError | exc.InterfaceError)
            gone = gone or getattr(error, "connection_invalidated", False)
            state = getattr(cause, "sqlstate", "")
            phrase = _POSTGRES_FAULTS.get(state, errors.UNREACHABLE if gone else None)
        if phrase is None:
            raise
        error_type = DamagedDatabase if phrase is errors.DAMAGED else StoreUnavailable
        raise error_type(phrase(), str(cause).partition("\n")[0]) from error


def make_private_file(file: Path) -> None:
    """Make an empty file that only its owner can read, unless it exists. It will hold links."""
    # Closing a file that SQLite has open in this process would drop SQLite's locks on it.
    with suppress(FileExistsError):
        file.touch(mode=0o600, exist_ok=False)


def postgres_begin(isolation: str, lock_timeout: float) -> str:
    """Return the SQL that begins a transaction and sets its timeouts, in one round trip."""
    return (
        f"BEGIN ISOLATION LEVEL {isolation};"
        f"SET LOCAL lock_timeout = {round(lock_timeout * 1000)};"
        # A process that hangs in the middle of a write must not hold its table for ever.
        "SET LOCAL idle_in_transaction_session_timeout = '60s'"
    )


class Database:
    """The drivers run in autocommit, and each transaction says how it begins.

    Nothing may outlast a transaction on PostgreSQL: no plain SET, prepared statement or session
    lock. Behind a pooler, the next transaction runs on another connection.
    """

    def __init__(self, url: str, lock_timeout: float = LOCK_TIMEOUT) -> None:
        parsed = _read_url(url)
        self.lock_timeout = lock_timeout
        self.file = Path(str(parsed.database)) if parsed.drivername == "sqlite" else None
        self.engine = (_sqlite if self.file else _postgres)(parsed, lock_timeout)
        self._turn = threading.Lock()

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """For a single statement, which is consistent by itself."""
        with translate_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Every statement sees the same moment."""
        begin = "BEGIN" if self.file else postgres_begin("REPEATABLE READ", self.lock_timeout)
        with self._transaction(begin) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """Committed to the disk on leaving, or not at all."""
        if not self.file:
            with self._transaction(postgres_begin("READ COMMITTED", self.lock_timeout)) as session:
                yield session
            return
        # SQLite has one writer, and the others sleep and poll. Threads can queue instead.
        if not self._turn.acquire(timeout=self.lock_timeout):
            raise StoreUnavailable(errors.LOCKED())
        try:
            # A plain BEGIN fails at once, without waiting, if another writes after it has read.
            with self._transaction("BEGIN IMMEDIATE") as session:
                yield session
        finally:
            self._turn.release()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with translate_errors(), Session(self.engine, expire_on_commit=False) as session:
            session.connection().exec_driver_sql(begin)
            yield session
            session.commit()

    def close(self) -> None:
        self.engine.dispose()


def _engine(url: URL, lock_timeout: float, **options: Any) -> Engine:
    return create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        pool_size=8,
        max_overflow=16,
        pool_timeout=lock_timeout,
        hide_parameters=True,  # keeps links out of logged errors
        **options,
    )


def _sqlite(url: URL, lock_timeout: float) -> Engine:
    engine = _engine(url, lock_timeout, connect_args={"timeout": lock_timeout})

    @event.listens_for(engine, "connect")
    def set_pragmas(connection: sqlite3.Connection, _record: object) -> None:
        # fullfsync: on macOS a plain fsync leaves the data in the drive's cache.
        for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: URL, lock_timeout: float) -> Engine:
    # A server that has silently gone is noticed in seconds. The URL may say otherwise.
    waits = {
        "connect_timeout": str(max(2, round(lock_timeout))),
        "tcp_user_timeout": "15000",
        "keepalives_idle": "10",
        "keepalives_interval": "2",
    }
    try:
        return _engine(
            url.set(query=waits | dict(url.query)),
            lock_timeout,
            pool_pre_ping=True,
            # psycopg numbers its prepared statements alike on every connection. Behind a pooler,
            # one query would run as another, and its lack of rows would read as "not found".
            connect_args={"prepare_threshold": None},
        )
    except ImportError as error:
        raise StoreError(errors.NO_DRIVER(), str(error).partition("\n")[0]) from error
