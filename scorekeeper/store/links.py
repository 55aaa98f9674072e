"""Links, and the grants that browsers get by opening them."""

from sqlalchemy import bindparam
from sqlmodel import col, delete, select

from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import fingerprint, new_token, sought
from scorekeeper.store.models import GameRow, GrantRow, LinkRow, PersonRow, TableRow
from scorekeeper.store.records import Access, Role, Table
from scorekeeper.store.tables import as_table, lock_table

_ACCESS = (
    select(GrantRow.role, PersonRow.name, PersonRow.id)
    .outerjoin_from(GrantRow, PersonRow)
    .where(GrantRow.device == bindparam("device"), GrantRow.table_id == bindparam("table"))
)
_PULSE = (
    select(col(GameRow.pulse) + col(TableRow.pulse))
    .join_from(GameRow, TableRow)
    .join_from(TableRow, GrantRow)
    .where(GameRow.id == bindparam("game"), GrantRow.device == bindparam("device"))
)


class Links:
    _database: Database

    def open_link(self, token: str, device: str) -> Table | None:
        """Grant the link's role to this device, unless it holds a greater one."""
        find = select(LinkRow.table_id, LinkRow.role).where(LinkRow.token == sought(token))
        # A wrong link never makes a writer wait.
        with self._database.connect() as connection:
            link = connection.execute(find).first()
        if link is None:
            return None
        try:
            with self._database.writing() as session:
                table = lock_table(session, link.table_id)
                if session.exec(find).first() is None:
                    return None  # replaced while we waited
                who = fingerprint(device)
                if grant := session.get(GrantRow, (who, table.id)):
                    grant.role = max(grant.role, link.role)
                else:
                    session.add(GrantRow(device=who, table_id=table.id, role=link.role))
                return as_table(table)
        except Missing:
            return None

    def access(self, device: str, table_id: str) -> Access | None:
        values = {"device": fingerprint(device), "table": sought(table_id)}
        with self._database.connect() as connection:
            row = connection.execute(_ACCESS, values).first()
        return Access(Role(row.role), row.name, row.id) if row else None

    def pulse(self, device: str, game_id: str) -> int | None:
        """A number that rises whenever the game's page would change. None without access."""
        values = {"device": fingerprint(device), "game": sought(game_id)}
        with self._database.connect() as connection:
            return connection.scalar(_PULSE, values)

    def links(self, table_id: str, up_to: Role) -> dict[Role, str]:
        """The tokens that someone in this role may see, the greatest first."""
        query = (
            select(LinkRow.role, LinkRow.token)
            .where(LinkRow.table_id == sought(table_id), LinkRow.role <= int(up_to))
            .order_by(col(LinkRow.role).desc())
        )
        with self._database.connect() as connection:
            return {Role(role): token for role, token in connection.execute(query)}

    def replace_link(self, table_id: str, role: Role, device: str) -> str:
        """A new token for this role. Every other device that held the role loses the table."""
        with self._database.writing() as session:
            lock_table(session, table_id)
            link = session.get_one(LinkRow, (table_id, int(role)))
            link.token = new_token()
            session.exec(
                delete(GrantRow).where(
                    col(GrantRow.table_id) == table_id,
                    col(GrantRow.role) == int(role),
                    col(GrantRow.device) != fingerprint(device),
                )
            )
            return link.token
