"""Lists the files that a table has imported, and takes one back. `combining.py` adds them."""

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
    """An imported file, and what the table still has of it.

    `games` and `results` are the ids of what it alone brought. `shared` counts the results that
    another import brought too.
    """

    file: ImportedFile
    games: list[str]
    results: list[str]
    shared: int


def imported_files(session: Session, table_id: str) -> list[ImportedFile]:
    """Return a table's imported files, the oldest first."""
    rows = session.exec(select(ImportRow).where(ImportRow.table_id == safe_id(table_id)))
    files = (
        ImportedFile(
            row.id, row.name, datetime.fromisoformat(row.at), tuple(row.brought), row.reading
        )
        for row in rows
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
    """Each table's imported files."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of_table(self, table_id: str) -> list[ListedImport]:
        """List the imports of which the table still has something, the latest first."""
        with self._database.reading() as session:
            listed = _list_imports(session, table_id)
        return [each for each in reversed(listed) if each.games or each.results or each.shared]

    def take_back(self, table_id: str, import_id: str) -> None:
        """Delete all that only this import brought. Doing so again is harmless."""
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            for file, games, results, _ in _list_imports(session, table.id):
                if file.id == import_id:
                    roster = Roster(session, table.id)
                    delete_results(session, table, roster, set(results))
                    for game_id in games:
                        delete_game(session, table, roster, session.get_one(GameRow, game_id))
                    session.delete(session.get_one(ImportRow, (table.id, file.id)))
                    table.size -= sizes.of_import(file)


def _row_ids(
    session: Session, table_id: str, model: type[GameRow | PastResultRow]
) -> dict[str, str]:
    """Return the row id of each of the table's games or results, by its permanent id."""
    query = select(model.permanent_id, model.id).where(model.table_id == table_id)
    return dict(session.exec(query).all())


def _list_imports(session: Session, table_id: str) -> list[ListedImport]:
    """List every import of a table with what remains of it, the oldest first."""
    if not (files := imported_files(session, table_id)):
        return []
    games = _row_ids(session, table_id, GameRow)
    results = _row_ids(session, table_id, PastResultRow)
    imports_with = Counter(record for file in files for record in file.brought)
    return [
        ListedImport(
            file,
            [games[record] for record in file.brought if record in games],
            [
                results[record]
                for record in file.brought
                if record in results and imports_with[record] == 1
            ],
            sum(record in results and imports_with[record] > 1 for record in file.brought),
        )
        for file in files
    ]
