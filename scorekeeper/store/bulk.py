"""Writes many rows in few statements."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, bindparam
from sqlmodel import delete, insert, update

from scorekeeper.store.models import METADATA, Model

T = TypeVar("T")
Values = dict[str, Any]  # of one row, by column

ROWS_AT_ONCE = 2000


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yield the items in lists of at most `size`."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def table_of(model: type[Model]) -> Table:
    """Return the SQL table that holds a model's rows."""
    return METADATA.tables[str(model.__tablename__)]


def insert_rows(connection: Connection, model: type[Model], rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(insert(table_of(model)), rows)


def update_rows(connection: Connection, model: type[Model], rows: Sequence[Values]) -> None:
    """Set the given columns of each row, which is found by its primary key."""
    if rows:
        table = table_of(model)
        keys = [column.name for column in table.primary_key]
        statement = update(table).where(*(table.c[k] == bindparam(f"by_{k}") for k in keys))
        connection.execute(
            statement, [{f"by_{k}" if k in keys else k: v for k, v in row.items()} for row in rows]
        )


def delete_rows(connection: Connection, column: Any, values: Sequence[str], *where: Any) -> None:
    """Delete the rows whose `column` holds one of `values`, and that meet every `where`."""
    for some in batches(values, ROWS_AT_ONCE):
        connection.execute(delete(column.table).where(column.in_(some), *where))
