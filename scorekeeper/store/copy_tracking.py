"""Tracks which of a phone's games, past results and payments also exist somewhere else.

A record's state is noted when a copy of it leaves or arrives. Once its state differs from the noted
one, it exists only on this phone. So nothing that writes a record has to know of this.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    SQLColumnExpression,
    String,
    cast,
    exists,
    func,
)
from sqlmodel import Session, col, delete, select

from scorekeeper.store.bulk import delete_rows, insert_rows
from scorekeeper.store.database import Database
from scorekeeper.store.models import CopiedRow, GameRow, PastResultRow, PaymentRow, TableRow
from scorekeeper.store.tables import lock_table_row


class _Columns(NamedTuple):
    """The columns of one columns of record. Its `state` changes whenever the record does."""

    table_id: SQLColumnExpression[str]
    permanent_id: SQLColumnExpression[str]
    state: SQLColumnExpression[str]

    def has_no_copy(self) -> ColumnElement[bool]:
        """Return the condition that no copy was noted of a record in its present state."""
        return ~exists().where(
            col(CopiedRow.table_id) == self.table_id,
            col(CopiedRow.permanent_id) == self.permanent_id,
            col(CopiedRow.state) == self.state,
        )


def _as_text(moment: SQLColumnExpression[Any]) -> ColumnElement[str]:
    return func.coalesce(cast(moment, String), "")


_GAMES = _Columns(col(GameRow.table_id), col(GameRow.permanent_id), col(GameRow.tag))
_RESULTS = _Columns(
    col(PastResultRow.table_id),
    col(PastResultRow.permanent_id),
    _as_text(col(PastResultRow.corrected)),
)
_PAYMENTS = _Columns(col(PaymentRow.table_id), col(PaymentRow.id), _as_text(col(PaymentRow.undone)))


class OnlyHere(NamedTuple):
    """What a table has that exists nowhere else. `games` are addresses, the newest first."""

    games: list[str]
    has_results: bool
    has_payments: bool

    def __bool__(self) -> bool:
        return any(self)


class CopyTracker:
    """Notes the copies that leave or reach the pocket edition, so that it can offer a backup."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def only_here(self, table_id: str) -> OnlyHere:
        """Return what the table has that exists nowhere else."""
        games = select(GameRow.id).where(_GAMES.table_id == table_id, _GAMES.has_no_copy())
        with self._database.connect() as connection:
            ids = connection.scalars(games.order_by(col(GameRow.started).desc())).all()
            has_results = _any_without_copy(connection, table_id, _RESULTS)
            has_payments = _any_without_copy(connection, table_id, _PAYMENTS)
        return OnlyHere(list(ids), has_results, has_payments)

    def is_only_here(self, game_id: str) -> bool:
        """Return whether the game, as it is now, exists nowhere else."""
        query = select(GameRow.id).where(GameRow.id == game_id, _GAMES.has_no_copy())
        with self._database.connect() as connection:
            return connection.scalar(query) is not None

    def record(self, table_id: str, permanent_ids: Iterable[str]) -> None:
        """Record that these games, results or payments exist elsewhere as they are now."""
        with self._database.writing() as session:
            if table := lock_table_row(session, table_id):
                _record_states(session, table, set(permanent_ids))

    def record_game(self, game_id: str, tag: str) -> None:
        """Record a copy of the log that had this tag, unless the game has changed since."""
        with self._database.writing() as session:
            if (game := session.get(GameRow, game_id)) and game.tag == tag:
                _record_states(
                    session, session.get_one(TableRow, game.table_id), {game.permanent_id}
                )

    def record_table(self, table_id: str, revision: int) -> None:
        """Record a backup that was made at this revision, unless the table has changed since."""
        with self._database.writing() as session:
            if (table := lock_table_row(session, table_id)) and table.revision == revision:
                # This also forgets the records that have been deleted.
                session.exec(delete(CopiedRow).where(col(CopiedRow.table_id) == table_id))
                _record_states(session, table, None)


def _any_without_copy(connection: Connection, table_id: str, columns: _Columns) -> bool:
    query = Select[str](columns.permanent_id).where(
        columns.table_id == table_id, columns.has_no_copy()
    )
    return bool(connection.scalar(query.limit(1)))


def _record_states(session: Session, table: TableRow, wanted: set[str] | None) -> None:
    """Note the present state of the `wanted` records, or with None of all the table's."""
    connection = session.connection()
    states = {
        permanent_id: state
        for columns in (_GAMES, _RESULTS, _PAYMENTS)
        for permanent_id, state in connection.execute(
            Select[str, str](columns.permanent_id, columns.state).where(
                columns.table_id == table.id, columns.has_no_copy()
            )
        )
        if wanted is None or permanent_id in wanted
    }
    delete_rows(
        connection, col(CopiedRow.permanent_id), list(states), col(CopiedRow.table_id) == table.id
    )
    rows = [
        {"table_id": table.id, "permanent_id": permanent_id, "state": state}
        for permanent_id, state in states.items()
    ]
    insert_rows(connection, CopiedRow, rows)
    # A finished game's open page drops its offer of a backup.
    table.change_count += 1
