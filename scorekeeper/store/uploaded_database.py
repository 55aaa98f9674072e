"""Reads the tables in a database file that someone hands in.

The pocket edition saves such a file when its Python cannot start. It may come from anyone, so only
its plain rows are read, into a database whose schema we made.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from scorekeeper.ledger.table_copy import TableCopy
from scorekeeper.rules.reasons import Unreadable
from scorekeeper.store import Store, errors
from scorekeeper.store.database import sqlite_url
from scorekeeper.store.schema import create_schema, revisions

# Rows cannot outweigh their file, unless its pages lead to each other. A number counts as 8 bytes.
_MOST_READ_PER_BYTE = 10


def is_database(data: bytes) -> bool:
    """Return whether a file begins as a SQLite database does."""
    return data.startswith(b"SQLite format 3\0")


def backups_in(data: bytes, write: Callable[[TableCopy], bytes]) -> list[tuple[TableCopy, bytes]]:
    """Return each of its tables, the latest first, with the backup that `write` makes of it.

    It may have any schema up to ours. Raises only `Unreadable`.
    """
    with TemporaryDirectory(prefix="scorekeeper-") as folder:
        theirs, ours = Path(folder) / "theirs.db", Path(folder) / "ours.db"
        theirs.write_bytes(data)
        try:
            _copy_rows(theirs, ours)
            with Store.open(sqlite_url(ours)) as store:
                tables = [store.table_copies.of(table.id) for table in store.tables.all()]
            return [(table, write(table)) for table in tables]
        except Unreadable:
            raise
        # The store and `write` trust these rows, so damaged ones can fail in any way.
        except Exception as error:
            raise Unreadable(errors.DAMAGED()) from error


def _copy_rows(theirs: Path, ours: Path) -> None:
    """Make a database at `ours` with the schema's revision and the rows of `theirs`."""
    budget = _MOST_READ_PER_BYTE * theirs.stat().st_size
    with closing(sqlite3.connect(f"{theirs.as_uri()}?immutable=1", uri=True)) as source:
        tables = _plain_tables(source)
        if "alembic_version" not in tables:
            raise Unreadable(errors.NOT_OURS())
        [revision] = source.execute("SELECT version_num FROM alembic_version").fetchone()
        if revision not in revisions():
            raise Unreadable(errors.NEWER())
        create_schema(ours, revision)
        with closing(sqlite3.connect(ours)) as target, target:
            for table in _plain_tables(target) - {"alembic_version"}:
                if table not in tables:
                    # The upgrade to 0005 drops it once it is done with it.
                    if table != "old_payment":
                        raise Unreadable(errors.DAMAGED())
                    target.execute(f'DROP TABLE "{table}"')
                    continue
                names = target.execute("SELECT name FROM pragma_table_info(?)", [table]).fetchall()
                columns = ", ".join(f"[{name}]" for (name,) in names)
                insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(names))})'
                target.execute(f'DELETE FROM "{table}"')
                for row in source.execute(f'SELECT {columns} FROM "{table}"'):
                    budget -= sum(len(v) if isinstance(v, str | bytes) else 8 for v in row)
                    if budget < 0:
                        raise Unreadable(errors.DAMAGED())
                    target.execute(insert, row)


def _plain_tables(database: sqlite3.Connection) -> set[str]:
    """Return the tables that only hold rows. Reading a view or a computed column runs its SQL."""
    query = """
        SELECT name FROM sqlite_master AS listed
        WHERE type = 'table' AND sql LIKE 'CREATE TABLE %'
        AND NOT EXISTS (SELECT 1 FROM pragma_table_xinfo(listed.name) WHERE hidden)
    """
    return {name for (name,) in database.execute(query)}
