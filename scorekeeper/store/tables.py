"""Tables: a group of people and the games that they play."""

from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.table_copy import LONGEST_TABLE_NAME
from scorekeeper.rules.text import clean_text
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import new_id, new_token, safe_id
from scorekeeper.store.models import GrantRow, LinkRow, TableRow
from scorekeeper.store.records import Role, Table

_TABLES = (
    select(TableRow)
    .with_only_columns(
        col(TableRow.id),
        col(TableRow.name),
        col(TableRow.players_may_save),
        col(TableRow.pays_as_it_goes),
        col(TableRow.updated),
    )
    .where(~col(TableRow.hidden))
)
_ONE = _TABLES.where(col(TableRow.id) == bindparam("id"))
_LATEST_FIRST = _TABLES.order_by(col(TableRow.updated).desc())
_LOCK = select(TableRow).where(TableRow.id == bindparam("id")).with_for_update()


def as_table(row: TableRow) -> Table:
    return Table(row.id, row.name, row.players_may_save, row.pays_as_it_goes, row.updated)


def lock_table_row(session: Session, table_id: str) -> TableRow | None:
    """Lock a table's row and return it, even if it is hidden. Its revision stays as it is."""
    return session.exec(_LOCK, params={"id": safe_id(table_id)}).first()


def lock_table(session: Session, table_id: str) -> TableRow:
    """Lock a table for writing, raise its revision, and return its row. Raises `Missing`.

    Every write to a table begins with this, so its writers take turns.
    """
    row = lock_table_row(session, table_id)
    if row is None or row.hidden:
        raise Missing(table_id)
    row.revision += 1
    return row


def default_table_name(players: Sequence[str]) -> str:
    """Return a name for a table: as many of its players' names as fit."""
    names = list(players)
    if len(name := ", ".join(names)) <= LONGEST_TABLE_NAME:
        return name
    while len(name := ", ".join(names) + "…") > LONGEST_TABLE_NAME:
        names.pop()
    return name


def add_table(session: Session, name: str, device: str) -> TableRow:
    """Store a new table, with this device as its scorekeeper."""
    session.add(row := new_table_row(name))
    session.flush()
    publish_table(session, row, device)
    return row


def new_table_row(name: str) -> TableRow:
    name = clean_text(name, LONGEST_TABLE_NAME)
    return TableRow(id=new_id(), permanent_id=new_id(), name=name, size=sizes.TABLE)


def publish_table(session: Session, row: TableRow, device: str) -> None:
    """Make a new table visible, with its three links and this device as its scorekeeper."""
    row.hidden = False
    session.add_all(LinkRow(table_id=row.id, role=int(role), token=new_token()) for role in Role)
    session.add(GrantRow(device=fingerprint(device), table_id=row.id, role=int(Role.KEEPER)))


class Tables:
    """The tables themselves: their names and settings."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, device: str) -> Table:
        """Make a table with its three links, and this device as its scorekeeper."""
        with self._database.writing() as session:
            return as_table(add_table(session, name, device))

    def get(self, table_id: str) -> Table | None:
        with self._database.connect() as connection:
            row = connection.execute(_ONE, {"id": safe_id(table_id)}).first()
        return Table(*row) if row else None

    def all(self, limit: int | None = None) -> list[Table]:
        """List every table, the last played at first. Only the host may see this."""
        with self._database.connect() as connection:
            return [Table(*row) for row in connection.execute(_LATEST_FIRST.limit(limit))]

    def of_device(self, device: str, limit: int | None = None) -> list[Table]:
        """List the tables that this device may open, the last played at first."""
        query = _LATEST_FIRST.join(GrantRow).where(col(GrantRow.device) == fingerprint(device))
        with self._database.connect() as connection:
            return [Table(*row) for row in connection.execute(query.limit(limit))]

    def change(
        self,
        table_id: str,
        *,
        name: str | None = None,
        players_may_save: bool | None = None,
        pays_as_it_goes: bool | None = None,
    ) -> Table:
        """Change the settings that are given, and leave the others."""
        with self._database.writing() as session:
            row = lock_table(session, table_id)
            if name is not None:
                row.name = clean_text(name, LONGEST_TABLE_NAME)
            if players_may_save is not None:
                row.players_may_save = players_may_save
            if pays_as_it_goes is not None:
                row.pays_as_it_goes = pays_as_it_goes
            row.change_count += 1
            return as_table(row)

    def delete(self, table_id: str) -> None:
        """Delete a table with its people, games, links and grants. Doing so again is harmless."""
        with self._database.writing() as session:
            if row := lock_table_row(session, table_id):
                session.delete(row)
