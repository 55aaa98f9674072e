"""Reads and writes many rows in few statements."""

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
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def table_of(model: type[Model]) -> Table:
    return METADATA.tables[str(model.__tablename__)]


def insert_rows(run: Connection, model: type[Model], rows: Sequence[Values]) -> None:
    if rows:
        run.execute(insert(table_of(model)), rows)


def update_rows(run: Connection, model: type[Model], rows: Sequence[Values]) -> None:
    """Set the given columns of each row, which is found by its primary key."""
    if rows:
        table = table_of(model)
        keys = [column.name for column in table.primary_key]
        statement = update(table).where(*(table.c[k] == bindparam(f"by_{k}") for k in keys))
        run.execute(
            statement, [{f"by_{k}" if k in keys else k: v for k, v in row.items()} for row in rows]
        )


def delete_rows(run: Connection, column: Any, values: Sequence[str], *where: Any) -> None:
    for some in batches(values, ROWS_AT_ONCE):
        run.execute(delete(column.table).where(column.in_(some), *where))
