"""Games: starting, finding, listing and deleting them."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import bindparam, exc
from sqlmodel import Session, col, insert, select

from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import STAMPS
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import fingerprint, new_id, sought
from scorekeeper.store.models import EntryRow, GameRow, TableRow, now
from scorekeeper.store.people import Roster
from scorekeeper.store.records import ListedGame, StoredGame
from scorekeeper.store.replays import Replays
from scorekeeper.store.tables import LONGEST_TABLE_NAME, Tables, add_table, lock_table

_HEAD = (
    select(GameRow)
    .with_only_columns(
        col(GameRow.tag),
        col(GameRow.table_id),
        col(GameRow.started),
        (col(GameRow.pulse) + col(TableRow.pulse)).label("pulse"),
        col(GameRow.people),
    )
    .join_from(GameRow, TableRow)
    .where(col(GameRow.id) == bindparam("id"))
)
_TABLE_OF = select(GameRow.table_id).where(GameRow.id == bindparam("id"))
_LISTED = (
    select(GameRow)
    .with_only_columns(
        col(GameRow.id),
        col(GameRow.table_id),
        col(GameRow.kind),
        col(GameRow.started),
        col(GameRow.updated),
        col(GameRow.over),
        col(GameRow.people),
    )
    .where(col(GameRow.table_id) == bindparam("table"))
)


def unstamped(entry: Mapping[str, Any]) -> dict[str, Any]:
    """What was reported, without what the server adds, which may differ on a second try."""
    return {field: value for field, value in entry.items() if field not in STAMPS}


def as_stored(table: TableRow, row: GameRow, game: Game) -> StoredGame:
    return StoredGame(row.id, table.id, game, row.started, table.pulse + row.pulse, row.people)


def lock_game(session: Session, game_id: str) -> tuple[TableRow, GameRow]:
    table = lock_table(session, session.scalar(_TABLE_OF, {"id": sought(game_id)}) or "")
    row = session.get(GameRow, game_id)  # read only now that it cannot change
    if row is None:
        raise Missing(game_id)
    return table, row


class Games(Tables):
    _database: Database
    _replays: Replays

    def create_game(
        self,
        table_id: str | None,
        game: Game,
        *,
        device: str,
        key: str,
        started: datetime | None = None,
    ) -> StoredGame:
        """Store a new or imported game whole. With no table it gets its own, kept by `device`.

        The same game with the same key, for the same table, is stored once.
        """
        opening = {field: value for field, value in game.to_json().items() if field != "entries"}
        entries = [unstamped(entry) for entry in game.entries]
        key = fingerprint(table_id or device, key, opening, entries)
        try:
            with self._database.writing() as session:
                if table_id:
                    table = lock_table(session, table_id)
                if first := self._made_with(session, key):
                    return first
                if not table_id:
                    table = add_table(session, _table_name(game), device)
                return self._add_game(session, table, game, opening, key, started)
        except exc.IntegrityError:
            # With no table to lock yet, a double tap is only caught by the key being unique.
            with self._database.reading() as session:
                if first := self._made_with(session, key):
                    return first
            raise

    def game(self, game_id: str) -> StoredGame | None:
        with self._database.connect() as connection:
            head = connection.execute(_HEAD, {"id": sought(game_id)}).first()
        if head is None:
            return None
        if game := self._replays.exact(game_id, head.tag):
            return StoredGame(game_id, head.table_id, game, head.started, head.pulse, head.people)
        with self._database.reading() as session:
            return self._replayed(session, session.get(GameRow, game_id))

    def games_of(self, table_id: str, limit: int | None = None) -> list[ListedGame]:
        """The newest first."""
        return self._listed(table_id, GameRow.started, limit)

    def recent_games(self, device: str, limit: int) -> list[ListedGame]:
        """The games last played at this device's tables."""
        # One join would sort every game of every table. This reads the top of each index.
        games: list[ListedGame] = []
        for table in self.tables_of(device):
            if len(games) >= limit and all(game.updated >= table.updated for game in games):
                break
            games += self._listed(table.id, GameRow.updated, limit)
            games = sorted(games, key=lambda game: game.updated, reverse=True)[:limit]
        return games

    def delete_game(self, game_id: str) -> None:
        """Deleting it again is harmless."""
        with suppress(Missing), self._database.writing() as session:
            table, row = lock_game(session, game_id)
            Roster(session, table.id).forget(row)
            session.delete(row)
            table.pulse += 1

    def _listed(self, table_id: str, latest: datetime, limit: int | None) -> list[ListedGame]:
        query = _LISTED.order_by(col(latest).desc()).limit(limit)
        with self._database.connect() as connection:
            rows = connection.execute(query, {"table": sought(table_id)}).all()
        return [
            ListedGame(r.id, r.table_id, r.kind, r.started, r.updated, r.over, tuple(r.people))
            for r in rows
        ]

    def _made_with(self, session: Session, key: str) -> StoredGame | None:
        row = session.exec(select(GameRow).where(GameRow.key == key)).first()
        return self._replayed(session, row)

    def _replayed(self, session: Session, row: GameRow | None) -> StoredGame | None:
        if row is None:
            return None
        table = session.get_one(TableRow, row.table_id)
        return as_stored(table, row, self._replays.of(session, row))

    def _add_game(
        self,
        session: Session,
        table: TableRow,
        game: Game,
        opening: dict[str, Any],
        key: str,
        started: datetime | None,
    ) -> StoredGame:
        table.pulse += 1
        table.updated = now()
        row = GameRow(
            id=new_id(),
            table_id=table.id,
            key=key,
            kind=game.kind.key,
            opening=opening,
            people={},
            started=started.astimezone(UTC) if started else table.updated,
            updated=table.updated,
            version=game.version,
            tag=new_id(),
            over=game.score.over,
        )
        Roster(session, table.id).follow(row, game.names)
        session.add(row)
        session.flush()
        if game.entries:
            entries = [
                {"game_id": row.id, "number": number, "tag": row.tag, "data": entry}
                for number, entry in enumerate(game.entries, 1)
            ]
            session.connection().execute(insert(EntryRow), entries)
        self._replays.keep(row.id, game, row.tag)
        return as_stored(table, row, game)


def _table_name(game: Game) -> str:
    """The first players' names, until the table is given a better one."""
    names = list(game.names)
    if len(name := ", ".join(names)) <= LONGEST_TABLE_NAME:
        return name
    while len(name := ", ".join(names) + "…") > LONGEST_TABLE_NAME:
        names.pop()
    return name
