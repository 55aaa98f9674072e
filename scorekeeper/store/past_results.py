"""Reads and deletes past results: games of which a table has only the final totals.

They are added and corrected as imports, through `combining.py`.
"""

from collections.abc import Collection

from sqlmodel import Session, col, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.results import Result
from scorekeeper.store.database import Database
from scorekeeper.store.ids import leave_tombstone, safe_id
from scorekeeper.store.models import PastResultRow, TableRow
from scorekeeper.store.people import Roster
from scorekeeper.store.tables import lock_table


def result_rows(session: Session, table_id: str) -> list[PastResultRow]:
    """Return the rows of a table's past results, in the order in which they were added."""
    query = select(PastResultRow).where(PastResultRow.table_id == safe_id(table_id))
    return list(session.exec(query.order_by(col(PastResultRow.number))))


def as_result(row: PastResultRow, result_id: str = "") -> Result:
    """Return a row as a `Result`, under the names that it was written with."""
    return Result(row.game_type, row.totals, row.places, row.day, id=result_id)


def delete_results(session: Session, table: TableRow, roster: Roster, ids: Collection[str]) -> None:
    """Delete these results, in a transaction that holds the table's lock."""
    for row in result_rows(session, table.id):
        if row.id in ids:
            roster.remove_game(row)
            leave_tombstone(session, table, row.permanent_id)
            table.size -= sizes.of_result(as_result(row))
            session.delete(row)
    table.change_count += 1


class PastResults:
    """Each table's past results."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_table(self, table_id: str) -> list[Result]:
        """List a table's past results as they were added, with people's ids for names."""
        with self._database.reading() as session:
            rows = result_rows(session, table_id)
        return [as_result(row, row.id).renamed(row.people) for row in rows]

    def delete(self, table_id: str, ids: Collection[str]) -> None:
        """Delete these past results. Deleting one again is harmless."""
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            delete_results(session, table, Roster(session, table.id), ids)
