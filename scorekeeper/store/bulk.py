"""Reads and writes many rows in few statements."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Table, bindparam
from sqlmodel import Session, col, delete, insert, select, update

from scorekeeper.rules.game import Game
from scorekeeper.store.ids import safe_id
from scorekeeper.store.models import METADATA, EntryRow, GameRow, Model
from scorekeeper.store.replays import ReplayCache

T = TypeVar("T")
Values = dict[str, Any]  # of one row, by column

ROWS_AT_ONCE = 2000
_GAMES_READ = 100  # in one query


def replay_each(
    session: Session, replays: ReplayCache, table_id: str, ids: Sequence[str]
) -> Iterator[tuple[GameRow, Game]]:
    """The replays are not kept: old games would push out those being played."""
    for batch in batches(ids):
        rows = rows_of(session, table_id, batch)
        games = {row.id: replays.exact(row.id, row.tag) for row in rows}
        logs: dict[str, list[object]] = {id_: [] for id_, game in games.items() if not game}
        entries = select(EntryRow.game_id, EntryRow.data).where(col(EntryRow.game_id).in_(logs))
        for game_id, data in session.exec(entries.order_by(col(EntryRow.number))):
            logs[game_id].append(data)
        for row in rows:
            yield row, games[row.id] or Game.from_json({**row.opening, "entries": logs[row.id]})


def batches(items: Iterable[T], size: int = _GAMES_READ) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def rows_of(session: Session, table_id: str, ids: list[str]) -> list[GameRow]:
    """Games of another table, and deleted ones, are passed over."""
    rows = session.exec(select(GameRow).where(col(GameRow.id).in_(list(map(safe_id, ids)))))
    return [row for row in rows if row.table_id == table_id]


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
