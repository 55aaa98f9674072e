"""Links, and the grants that browsers get by opening them."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from sqlalchemy import bindparam
from sqlmodel import col, select

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import new_token, safe_id
from scorekeeper.store.models import GameRow, GrantRow, LinkRow, PersonRow, TableRow
from scorekeeper.store.people import leave_seat
from scorekeeper.store.records import Access, Role, Table
from scorekeeper.store.tables import as_table, lock_table

_LINK = select(LinkRow.table_id, LinkRow.role).where(LinkRow.token == bindparam("token"))
_ACCESS = (
    select(GrantRow.role, PersonRow.name, PersonRow.id)
    .outerjoin_from(GrantRow, PersonRow)
    .where(GrantRow.device == bindparam("device"), GrantRow.table_id == bindparam("table"))
)
_CHANGE_COUNT = (
    select(col(GameRow.change_count) + col(TableRow.change_count))
    .join_from(GameRow, TableRow)
    .join_from(TableRow, GrantRow)
    .where(GameRow.id == bindparam("game"), GrantRow.device == bindparam("device"))
)
_CHANGE_COUNTS = (
    select(GameRow.id, col(GameRow.change_count) + col(TableRow.change_count))
    .join_from(GameRow, TableRow)
    .where(col(GameRow.id).in_(bindparam("games", expanding=True)))
)
_GRANTS = (
    select(GameRow.id, GrantRow.device, GrantRow.role, GrantRow.person_id)
    .join_from(GameRow, GrantRow, col(GrantRow.table_id) == GameRow.table_id)
    .where(col(GameRow.id).in_(bindparam("games", expanding=True)))
)


class Links:
    """Who may open each table. A link carries a role, and opening it grants that to a browser.

    A browser is known by its `device` id, of which only a fingerprint is stored.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, token: str) -> tuple[str, Role] | None:
        """Return the id of the table that a link opens, and the link's role."""
        with self._database.connect() as connection:
            link = connection.execute(_LINK, {"token": safe_id(token)}).first()
        return (link.table_id, Role(link.role)) if link else None

    def open(self, token: str, device: str) -> Table | None:
        """Grant the link's role to this device, unless it holds a greater one.

        Returns the link's table, or None if there is no such link.
        """
        # A wrong link never makes a writer wait.
        if (link := self.find(token)) is None:
            return None
        table_id, role = link
        try:
            with self._database.writing() as session:
                table = lock_table(session, table_id)
                if session.exec(_LINK, params={"token": token}).first() is None:
                    return None  # replaced while we waited
                who = fingerprint(device)
                if grant := session.get(GrantRow, (who, table.id)):
                    grant.role = max(grant.role, int(role))
                else:
                    session.add(GrantRow(device=who, table_id=table.id, role=int(role)))
                return as_table(table)
        except Missing:
            return None

    def access(self, device: str, table_id: str) -> Access | None:
        """Return this device's role and seat at a table, or None if it has no grant there."""
        values = {"device": fingerprint(device), "table": safe_id(table_id)}
        with self._database.connect() as connection:
            row = connection.execute(_ACCESS, values).first()
        return Access(Role(row.role), row.name, row.id) if row else None

    def change_count(self, device: str, game_id: str) -> int | None:
        """Return a number that rises whenever the game's page would change.

        Returns None if the device may not open the game.
        """
        values = {"device": fingerprint(device), "game": safe_id(game_id)}
        with self._database.connect() as connection:
            return connection.scalar(_CHANGE_COUNT, values)

    def change_counts(self, game_ids: Collection[str]) -> dict[str, int]:
        """Return each game's change count, checking no access. A deleted game is left out."""
        with self._database.connect() as connection:
            rows = connection.execute(_CHANGE_COUNTS, {"games": [*game_ids]})
            return {row[0]: row[1] for row in rows}

    def grants(self, asked: Sequence[tuple[str, str]]) -> list[Access | None]:
        """Return the access of each (device, game id) pair, in one query.

        `Access.seat` is left empty, since a person's name depends on the game.
        """
        if not asked:
            return []
        game_ids = list({game_id for _, game_id in asked})
        with self._database.connect() as connection:
            rows = connection.execute(_GRANTS, {"games": game_ids})
            held = {(device, game_id): (role, person) for game_id, device, role, person in rows}
        found = (held.get((fingerprint(device), game_id)) for device, game_id in asked)
        return [Access(Role(grant[0]), person=grant[1]) if grant else None for grant in found]

    def move_grants(self, earlier: str, device: str) -> None:
        """Move every grant and seat from a browser's `earlier` id to its present one."""
        old_id, new_id = fingerprint(earlier), fingerprint(device)
        with self._database.connect() as connection:
            held = connection.scalars(
                select(GrantRow.table_id).where(GrantRow.device == old_id)
            ).all()
        for table_id in held:
            with suppress(Missing), self._database.writing() as session:
                lock_table(session, table_id)
                if old := session.get(GrantRow, (old_id, table_id)):
                    if new := session.get(GrantRow, (new_id, table_id)):
                        session.delete(new)
                        session.flush()
                        old.role = max(old.role, new.role)
                        old.person_id = new.person_id or old.person_id
                    old.device = new_id

    def of_table(self, table_id: str, up_to: Role) -> dict[Role, str]:
        """Return the tokens of a table's links up to this role, the greatest first."""
        query = (
            select(LinkRow.role, LinkRow.token)
            .where(LinkRow.table_id == safe_id(table_id), LinkRow.role <= int(up_to))
            .order_by(col(LinkRow.role).desc())
        )
        with self._database.connect() as connection:
            return {Role(role): token for role, token in connection.execute(query)}

    def replace(self, table_id: str, role: Role, device: str) -> str:
        """Give a role's link a new token, and return it.

        Every other device that held the role loses its access to the table.
        """
        with self._database.writing() as session:
            lock_table(session, table_id).change_count += 1  # so that held polls hear of it
            link = session.get_one(LinkRow, (table_id, int(role)))
            link.token = new_token()
            others = select(GrantRow).where(
                GrantRow.table_id == table_id,
                GrantRow.role == int(role),
                GrantRow.device != fingerprint(device),
            )
            for grant in session.exec(others).all():
                leave_seat(session, grant)
                session.delete(grant)
            return link.token
