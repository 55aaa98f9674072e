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
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, token: str) -> tuple[str, Role] | None:
        """The table that a link is for, and its role."""
        with self._database.connect() as connection:
            link = connection.execute(_LINK, {"token": safe_id(token)}).first()
        return (link.table_id, Role(link.role)) if link else None

    def open(self, token: str, device: str) -> Table | None:
        """Grant the link's role to this device, unless it holds a greater one."""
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
        values = {"device": fingerprint(device), "table": safe_id(table_id)}
        with self._database.connect() as connection:
            row = connection.execute(_ACCESS, values).first()
        return Access(Role(row.role), row.name, row.id) if row else None

    def change_count(self, device: str, game_id: str) -> int | None:
        """A number that rises whenever the game's page would change. None without access."""
        values = {"device": fingerprint(device), "game": safe_id(game_id)}
        with self._database.connect() as connection:
            return connection.scalar(_CHANGE_COUNT, values)

    def change_counts(self, game_ids: Collection[str]) -> dict[str, int]:
        """Whoever asks. A deleted game is left out."""
        with self._database.connect() as connection:
            rows = connection.execute(_CHANGE_COUNTS, {"games": [*game_ids]})
            return {row[0]: row[1] for row in rows}

    def grants(self, asked: Sequence[tuple[str, str]]) -> list[Access | None]:
        """For each device and game, in one query. The seat is left for the game to name."""
        if not asked:
            return []
        with self._database.connect() as connection:
            rows = connection.execute(_GRANTS, {"games": [*{game for _, game in asked}]})
            held = {(device, game): (role, person) for game, device, role, person in rows}
        found = (held.get((fingerprint(device), game)) for device, game in asked)
        return [grant and Access(Role(grant[0]), person=grant[1]) for grant in found]

    def hand_over(self, earlier: str, device: str) -> None:
        """One browser has had two ids: its grants and seats all go to the present one."""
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
                        old.role, old.person_id = (
                            max(old.role, new.role),
                            new.person_id or old.person_id,
                        )
                    old.device = new_id

    def of_table(self, table_id: str, up_to: Role) -> dict[Role, str]:
        """The tokens that someone in this role may see, the greatest first."""
        query = (
            select(LinkRow.role, LinkRow.token)
            .where(LinkRow.table_id == safe_id(table_id), LinkRow.role <= int(up_to))
            .order_by(col(LinkRow.role).desc())
        )
        with self._database.connect() as connection:
            return {Role(role): token for role, token in connection.execute(query)}

    def replace(self, table_id: str, role: Role, device: str) -> str:
        """A new token for this role. Every other device that held the role loses the table."""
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
