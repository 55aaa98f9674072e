"""A table's imports: what each brought, and taking one back. `combine` adds them."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.table_copy import ImportedFile
from scorekeeper.store.database import Database
from scorekeeper.store.games import delete_game
from scorekeeper.store.ids import safe_id
from scorekeeper.store.models import GameRow, ImportRow, PastResultRow
from scorekeeper.store.past_results import delete_results
from scorekeeper.store.people import Roster
from scorekeeper.store.tables import lock_table


class ListedImport(NamedTuple):
    """`games` and `results` are the addresses of what it alone brought, and is still there.

    `shared` counts the results that another import has too.
    """

    file: ImportedFile
    games: list[str]
    results: list[str]
    shared: int


def imported_files(session: Session, table_id: str) -> list[ImportedFile]:
    """Return them in the order in which they came."""
    rows = session.exec(select(ImportRow).where(ImportRow.table_id == safe_id(table_id)))
    files = (
        ImportedFile(r.id, r.name, datetime.fromisoformat(r.at), tuple(r.brought), r.reading)
        for r in rows
    )
    return sorted(files, key=lambda file: (file.at, file.id))


def import_row(table_id: str, file: ImportedFile) -> ImportRow:
    return ImportRow(
        table_id=table_id,
        id=file.id,
        name=file.name,
        at=file.at.isoformat(),
        brought=list(file.brought),
        reading=dict(file.reading),
    )


class Imports:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of_table(self, table_id: str) -> list[ListedImport]:
        """Return those that have something left at the table, the latest first."""
        with self._database.reading() as session:
            listed = _listed(session, table_id)
        return [each for each in reversed(listed) if each.games or each.results or each.shared]

    def take_back(self, table_id: str, import_id: str) -> None:
        """Delete all that only this import brought. Doing so again is harmless."""
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            for file, games, results, _ in _listed(session, table.id):
                if file.id == import_id:
                    roster = Roster(session, table.id)
                    delete_results(session, table, roster, set(results))
                    for game_id in games:
                        delete_game(session, table, roster, session.get_one(GameRow, game_id))
                    session.delete(session.get_one(ImportRow, (table.id, file.id)))
                    table.size -= sizes.of_import(file)


def _listed(session: Session, table_id: str) -> list[ListedImport]:
    if not (files := imported_files(session, table_id)):
        return []
    games, results = (
        dict(session.exec(select(row.permanent_id, row.id).where(row.table_id == table_id)).all())
        for row in (GameRow, PastResultRow)
    )
    holders = Counter(own for file in files for own in file.brought)
    return [
        ListedImport(
            file,
            [games[own] for own in file.brought if own in games],
            [results[own] for own in file.brought if own in results and holders[own] == 1],
            sum(own in results and holders[own] > 1 for own in file.brought),
        )
        for file in files
    ]
