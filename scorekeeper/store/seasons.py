"""Stores a table's seasons. Only a season's start is kept, and its games follow from that."""

from datetime import datetime

from sqlmodel import Session, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.table_copy import LONGEST_SEASON_NAME
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.text import clean_text, name_key
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import leave_tombstone, new_id, safe_id
from scorekeeper.store.models import SeasonRow, TableRow
from scorekeeper.store.tables import lock_table

NAME_TAKEN = Phrase("season.taken", "This table already has a season called %(name)s.")


def season_rows(session: Session, table_id: str) -> list[SeasonRow]:
    """Return the rows of a table's seasons, the oldest first."""
    rows = session.exec(select(SeasonRow).where(SeasonRow.table_id == safe_id(table_id)))
    return sorted(rows, key=lambda row: (bool(row.starts), as_season(row).starts, row.permanent_id))


def as_season(row: SeasonRow) -> Season:
    return Season(row.id, row.name, datetime.fromisoformat(row.starts) if row.starts else None)


class Seasons:
    """Each table's seasons."""

    def __init__(self, database: Database, room: sizes.Room) -> None:
        self._database, self._room = database, room

    def of_table(self, table_id: str) -> list[Season]:
        """List a table's seasons, the oldest first. There are none until it starts one."""
        with self._database.reading() as session:
            return list(map(as_season, season_rows(session, table_id)))

    def start(self, table_id: str, name: str, starts: datetime, *, key: str) -> None:
        """Start a season, once for each key.

        A table's first also makes a season with no name, for all that came before.
        """
        season_id = fingerprint(table_id, key, name)
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            if session.get(SeasonRow, season_id):
                return
            rows = season_rows(session, table_id)
            name = _unused_name(name, rows)
            if not rows:
                _add_season(session, table, new_id(), "", None)
            _add_season(session, table, season_id, name, starts.isoformat())
            self._room.require(table.size)

    def rename(self, table_id: str, season_id: str, name: str) -> None:
        with self._database.writing() as session:
            lock_table(session, table_id)
            rows = {row.id: row for row in season_rows(session, table_id)}
            if (row := rows.pop(season_id, None)) is None:
                raise Missing(season_id)
            row.name = _unused_name(name, list(rows.values()))

    def delete(self, table_id: str, season_id: str) -> None:
        """Delete a season, whose games then belong to the one before.

        The first is never deleted.
        """
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            for row in season_rows(session, table_id):
                if row.id == season_id and row.starts:
                    leave_tombstone(session, table, row.permanent_id)
                    table.size -= sizes.SEASON
                    session.delete(row)


def _add_season(
    session: Session, table: TableRow, season_id: str, name: str, starts: str | None
) -> None:
    session.add(
        SeasonRow(id=season_id, permanent_id=new_id(), table_id=table.id, name=name, starts=starts)
    )
    table.size += sizes.SEASON


def _unused_name(name: str, others: list[SeasonRow]) -> str:
    """Return a season's name, tidied. Raises `Illegal` if one of the others has it."""
    name = clean_text(name, LONGEST_SEASON_NAME)
    if any(name_key(row.name) == name_key(name) for row in others):
        raise Illegal(NAME_TAKEN(name=name), "name")
    return name
