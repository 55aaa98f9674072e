"""Which of a phone's games, past results and payments also exist somewhere else.

A record's state is noted when a copy of it leaves or arrives. It is only on this phone while its
state is another, so nothing that writes a record has to know of this.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, SQLColumnExpression, String, cast, exists, func
from sqlmodel import Session, col, delete, select

from scorekeeper.store.bulk import delete_rows, insert_rows
from scorekeeper.store.database import Database
from scorekeeper.store.models import CopiedRow, GameRow, PastResultRow, PaymentRow, TableRow
from scorekeeper.store.tables import locked_row


class _Kind(NamedTuple):
    """The columns of one kind of record. Its `state` changes whenever the record does."""

    table_id: SQLColumnExpression[str]
    permanent_id: SQLColumnExpression[str]
    state: SQLColumnExpression[str]

    def uncopied(self) -> ColumnElement[bool]:
        return ~exists().where(
            col(CopiedRow.table_id) == self.table_id,
            col(CopiedRow.permanent_id) == self.permanent_id,
            col(CopiedRow.state) == self.state,
        )


def _as_text(moment: SQLColumnExpression[Any]) -> ColumnElement[str]:
    return func.coalesce(cast(moment, String), "")


_GAMES = _Kind(col(GameRow.table_id), col(GameRow.permanent_id), col(GameRow.tag))
_RESULTS = _Kind(
    col(PastResultRow.table_id),
    col(PastResultRow.permanent_id),
    _as_text(col(PastResultRow.corrected)),
)
_PAYMENTS = _Kind(col(PaymentRow.table_id), col(PaymentRow.id), _as_text(col(PaymentRow.undone)))


class OnlyHere(NamedTuple):
    """What a table has that exists nowhere else. `games` are addresses, the newest first."""

    games: list[str]
    has_results: bool
    has_payments: bool

    def __bool__(self) -> bool:
        return any(self)


class Copied:
    def __init__(self, database: Database) -> None:
        self._database = database

    def only_here(self, table_id: str) -> OnlyHere:
        games = select(GameRow.id).where(_GAMES.table_id == table_id, _GAMES.uncopied())
        others = (
            Select[str](kind.permanent_id).where(kind.table_id == table_id, kind.uncopied())
            for kind in (_RESULTS, _PAYMENTS)
        )
        with self._database.connect() as connection:
            ids = connection.scalars(games.order_by(col(GameRow.started).desc())).all()
            results, payments = (bool(connection.scalar(each.limit(1))) for each in others)
        return OnlyHere(list(ids), results, payments)

    def is_only_here(self, game_id: str) -> bool:
        query = select(GameRow.id).where(GameRow.id == game_id, _GAMES.uncopied())
        with self._database.connect() as connection:
            return connection.scalar(query) is not None

    def record(self, table_id: str, permanent_ids: Iterable[str]) -> None:
        """Record that these exist elsewhere as they are now."""
        with self._database.writing() as session:
            if table := locked_row(session, table_id):
                _record(session, table, set(permanent_ids))

    def record_game(self, game_id: str, tag: str) -> None:
        """Record a copy of the log that had this tag, unless the game has changed since."""
        with self._database.writing() as session:
            if (game := session.get(GameRow, game_id)) and game.tag == tag:
                _record(session, session.get_one(TableRow, game.table_id), {game.permanent_id})

    def record_table(self, table_id: str, revision: int) -> None:
        """Record a backup that was made at this revision, unless the table has changed since."""
        with self._database.writing() as session:
            if (table := locked_row(session, table_id)) and table.revision == revision:
                # This also forgets the records that have been deleted.
                session.exec(delete(CopiedRow).where(col(CopiedRow.table_id) == table_id))
                _record(session, table, None)


def _record(session: Session, table: TableRow, wanted: set[str] | None) -> None:
    """Note the present state of the `wanted` records, or with None of all the table's."""
    connection = session.connection()
    states = {
        own: state
        for kind in (_GAMES, _RESULTS, _PAYMENTS)
        for own, state in connection.execute(
            Select[str, str](kind.permanent_id, kind.state).where(
                kind.table_id == table.id, kind.uncopied()
            )
        )
        if wanted is None or own in wanted
    }
    delete_rows(
        connection, col(CopiedRow.permanent_id), list(states), col(CopiedRow.table_id) == table.id
    )
    rows = [
        {"table_id": table.id, "permanent_id": own, "state": state} for own, state in states.items()
    ]
    insert_rows(connection, CopiedRow, rows)
    # A finished game's open page drops its offer of a backup.
    table.change_count += 1
