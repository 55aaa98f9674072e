"""Games: starting, finding, listing and deleting them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import Executable, Row, bindparam, exc
from sqlmodel import Session, col, insert, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.table_copy import LONGEST_LABEL, LONGEST_NOTE, compact_json, log_size
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.text import clean_text
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import leave_tombstone, new_id, safe_id
from scorekeeper.store.models import EntryRow, FormerAddressRow, GameRow, TableRow, local, now
from scorekeeper.store.people import Roster
from scorekeeper.store.records import ListedGame, StoredGame
from scorekeeper.store.replay_cache import ReplayCache
from scorekeeper.store.summaries import COLUMNS, Summaries, update_summary
from scorekeeper.store.tables import Tables, add_table, default_table_name, lock_table

_WITHOUT_LOG = (
    select(GameRow)
    .with_only_columns(
        col(GameRow.tag),
        col(GameRow.table_id),
        col(GameRow.started),
        col(GameRow.utc_offset),
        (col(GameRow.change_count) + col(TableRow.change_count)).label("change_count"),
        col(GameRow.people),
        col(GameRow.label),
        col(GameRow.note),
        col(GameRow.round_number),
        col(GameRow.is_final),
    )
    .join_from(GameRow, TableRow)
    .where(col(GameRow.id) == bindparam("id"))
)
_TABLE_OF = select(GameRow.table_id).where(GameRow.id == bindparam("id"))
_LISTED = (
    select(GameRow)
    .with_only_columns(
        *COLUMNS,
        col(GameRow.updated),
        col(GameRow.utc_offset),
        col(GameRow.label),
        col(GameRow.note),
        col(GameRow.round_number),
        col(GameRow.is_final),
    )
    .where(col(GameRow.table_id) == bindparam("table"))
)
_NEWEST = _LISTED.order_by(col(GameRow.started).desc())


def _opening(game: Game) -> dict[str, Any]:
    """Return the game's file without its entries: its type, first players and house rules."""
    return {field: value for field, value in game.to_json().items() if field != "entries"}


def _creation_key(owner: str, key: str, game: Game) -> str:
    """Return the key by which a second try at starting the same game is recognised."""
    return fingerprint(owner, key, _opening(game), list(map(unstamped, game.entries)))


def game_size(row: GameRow) -> int:
    """Return how many bytes the game counts for in its table's size."""
    return sizes.of_game(row.size, row.people, row.label, row.note)


def as_stored_game(table: TableRow, row: GameRow, game: Game) -> StoredGame:
    """Return a game and its row as the value that the store hands out."""
    return _stored_game(row.id, row, game, table.change_count + row.change_count)


def _stored_game(
    game_id: str, row: GameRow | Row[*tuple[Any, ...]], game: Game, change_count: int
) -> StoredGame:
    started = local(row.started, row.utc_offset)
    return StoredGame(
        game_id,
        row.table_id,
        game,
        started,
        change_count,
        row.people,
        row.label,
        row.note,
        row.tag,
        row.round_number,
        row.is_final,
    )


def lock_game(session: Session, game_id: str) -> tuple[TableRow, GameRow]:
    """Lock the game's table, and return the rows of both. Raises `Missing`."""
    table_id = session.scalar(_TABLE_OF, {"id": safe_id(game_id)})
    if table_id is None:
        raise Missing(game_id)
    try:
        table = lock_table(session, table_id)
    except Missing:
        if session.scalar(_TABLE_OF, {"id": game_id}) == table_id:
            raise
        return lock_game(session, game_id)  # its table was merged or deleted while we waited
    row = session.get(GameRow, game_id)  # read only now that it cannot change
    if row is None or row.table_id != table_id:
        raise Missing(game_id)
    return table, row


def delete_game(session: Session, table: TableRow, roster: Roster, row: GameRow) -> None:
    """Delete a game, in a transaction that holds the table's lock."""
    leave_tombstone(session, table, row.permanent_id)
    table.size -= game_size(row)
    roster.remove_game(row)
    session.delete(row)
    table.change_count += 1


class Games:
    """The games of every table. `Entries` adds to their logs."""

    def __init__(
        self,
        database: Database,
        replays: ReplayCache,
        tables: Tables,
        summaries: Summaries,
        room: sizes.Room,
    ) -> None:
        self._summaries, self._room = summaries, room
        self._database, self._replays, self._tables = database, replays, tables

    def create(
        self,
        table_id: str | None,
        game: Game,
        *,
        device: str,
        key: str,
        started: datetime | None = None,
        label: str = "",
        round_number: int = 0,
        one_per_key: bool = False,
    ) -> StoredGame:
        """Store a new game. With no `table_id`, make a table for it with `device` as scorekeeper.

        A second try with the same key and game returns the game of the first. With `one_per_key` it
        does so even if the game that was sent differs.
        """
        owner = table_id or device
        key = fingerprint(owner, key) if one_per_key else _creation_key(owner, key, game)
        try:
            with self._database.writing() as session:
                if table_id:
                    table = lock_table(session, table_id)
                if existing := self._find_by_key(session, key):
                    return existing
                if not table_id:
                    table = add_table(session, default_table_name(game.state.seats), device)
                return self.add(session, table, game, key, started, label, round_number)
        except exc.IntegrityError:
            # With no table to lock yet, a double tap is only caught by the key being unique.
            with self._database.reading() as session:
                if existing := self._find_by_key(session, key):
                    return existing
            raise

    def has_created_table(self, game: Game, *, device: str, key: str) -> bool:
        """Return whether `create` has already stored this game and key at a new table."""
        query = select(GameRow.id).where(GameRow.key == _creation_key(device, key, game))
        with self._database.connect() as connection:
            return connection.scalar(query) is not None

    def get(self, game_id: str) -> StoredGame | None:
        """Return a game as it stands now, replaying only what the cache lacks."""
        with self._database.connect() as connection:
            head = connection.execute(_WITHOUT_LOG, {"id": safe_id(game_id)}).first()
        if head is None:
            return None
        if game := self._replays.get(game_id, head.tag):
            return _stored_game(game_id, head, game, head.change_count)
        with self._database.reading() as session:
            return self._replayed(session, session.get(GameRow, game_id))

    def new_address(self, game_id: str) -> str | None:
        """Return the address of the copy that replaced this game when two tables were merged."""
        query = select(FormerAddressRow.game_id).where(FormerAddressRow.address == safe_id(game_id))
        with self._database.connect() as connection:
            return connection.scalar(query)

    @contextmanager
    def locked(self, game_id: str) -> Iterator[tuple[Session, TableRow, GameRow, Game]]:
        """Open a transaction that holds the lock of the game's table.

        Yields the session, the table's row, the game's row, and the game as it stands.
        """
        self.get(game_id)  # a long replay is done before other writers have to wait for it
        with self._database.writing() as session:
            table, row = lock_game(session, game_id)
            yield session, table, row, self._replays.current(session, row)

    def of_table(
        self, table_id: str, limit: int | None = None, *, after: datetime | None = None
    ) -> list[ListedGame]:
        """List a table's games, the newest first. `after` keeps only those started later."""
        query = _NEWEST.where(col(GameRow.started) > after.astimezone(UTC)) if after else _NEWEST
        return self._list(table_id, query.limit(limit))

    def labels(self, table_id: str) -> dict[str, str]:
        """Return the labels of a table's games by id, for those that have one."""
        query = select(GameRow.id, GameRow.label).where(GameRow.table_id == safe_id(table_id))
        with self._database.connect() as connection:
            return {game_id: label for game_id, label in connection.execute(query) if label}

    def with_ids(self, table_id: str, ids: Sequence[str]) -> list[ListedGame]:
        """List some of a table's games, the newest first."""
        return self._list(table_id, _NEWEST.where(col(GameRow.id).in_(ids)))

    def recent(self, device: str, limit: int) -> list[ListedGame]:
        """List the games that were last played at any of this device's tables."""
        # One join would sort every game of every table. This reads the top of each index.
        games: list[ListedGame] = []
        for table in self._tables.of_device(device):
            if len(games) >= limit and all(game.updated >= table.updated for game in games):
                break
            games += self._list(
                table.id, _LISTED.order_by(col(GameRow.updated).desc()).limit(limit)
            )
            games = sorted(games, key=lambda game: game.updated, reverse=True)[:limit]
        return games

    def set_details(self, game_id: str, *, label: str, note: str, day: date) -> None:
        """Set a game's label, note and day.

        It keeps its time of day, and so its place among that evening's games.
        """
        label, note = clean_text(label, LONGEST_LABEL), clean_text(note, LONGEST_NOTE)
        with self.locked(game_id) as (_, table, row, game):
            table.size -= game_size(row)
            row.label, row.note = label, note
            table.size += game_size(row)
            self._room.require(table.size, finishing=True)
            row.started += day - local(row.started, row.utc_offset).date()
            table.change_count += 1  # it may no longer be the newest game
            update_summary(row, game)

    def delete(self, game_id: str) -> None:
        """Delete a game. Deleting it again is harmless."""
        with suppress(Missing), self._database.writing() as session:
            table, row = lock_game(session, game_id)
            delete_game(session, table, Roster(session, table.id), row)

    def _list(self, table_id: str, query: Executable) -> list[ListedGame]:
        """Run a query that is built on `_LISTED`, and give each game its summary."""
        with self._database.connect() as connection:
            rows = connection.execute(query, {"table": safe_id(table_id)}).all()
        summaries = self._summaries.of_rows(table_id, rows)
        return [
            ListedGame(
                **{field.name: getattr(summary, field.name) for field in fields(summary)},
                table_id=table_id,
                updated=local(row.updated, row.utc_offset),
                label=row.label,
                note=row.note,
                round_number=row.round_number,
                is_final=row.is_final,
            )
            for row in rows
            if (summary := summaries.get(row.id))
        ]

    def _find_by_key(self, session: Session, key: str) -> StoredGame | None:
        row = session.exec(select(GameRow).where(GameRow.key == key)).first()
        return self._replayed(session, row)

    def _replayed(self, session: Session, row: GameRow | None) -> StoredGame | None:
        """Return the row's game as it stands in this transaction, or None with no row."""
        if row is None:
            return None
        table = session.get_one(TableRow, row.table_id)
        return as_stored_game(table, row, self._replays.current(session, row))

    def add(
        self,
        session: Session,
        table: TableRow,
        game: Game,
        key: str,
        started: datetime | None,
        label: str,
        round_number: int,
        is_final: bool = False,
    ) -> StoredGame:
        """Store a new game, in a transaction that holds the table's lock."""
        table.change_count += 1
        table.updated = now()
        started = started or table.updated
        row = GameRow(
            id=new_id(),
            permanent_id=new_id(),
            table_id=table.id,
            key=key,
            game_type=game.game_type.key,
            opening=_opening(game),
            people={},
            started=started.astimezone(UTC),
            utc_offset=(started.utcoffset() or timedelta()) // timedelta(minutes=1),
            updated=table.updated,
            version=game.version,
            tag=new_id(),
            over=game.state.over,
            label=clean_text(label, LONGEST_LABEL),
            round_number=round_number,
            is_final=is_final,
            size=log_size(len(compact_json(game.to_json())), game),
        )
        Roster(session, table.id).assign_people(row, game)
        table.size += game_size(row)
        self._room.require(table.size)
        update_summary(row, game)
        session.add(row)
        session.flush()
        if game.entries:
            entries = [
                {"game_id": row.id, "number": number, "tag": row.tag, "data": entry}
                for number, entry in enumerate(game.entries, 1)
            ]
            session.connection().execute(insert(EntryRow), entries)
        self._replays.put(row.id, game, row.tag)
        return as_stored_game(table, row, game)
