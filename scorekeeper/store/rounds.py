"""Stores a club night's rounds: several games that start together, in place of unplayed ones."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session, col, select

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.store.database import Database
from scorekeeper.store.games import Games, delete_game
from scorekeeper.store.ids import DELETED, leave_tombstone, safe_id
from scorekeeper.store.models import AliasRow, GameRow, GrantRow
from scorekeeper.store.people import Roster
from scorekeeper.store.records import ListedGame
from scorekeeper.store.tables import lock_table

GAMES_CHANGED = Phrase(
    "round.overtaken", "The games have changed meanwhile. Check them, and try again."
)


class Round(NamedTuple):
    """A round that is about to start. `games` are by their label."""

    number: int
    games: Mapping[str, Game]
    is_final: bool = False


class Rounds:
    """The rounds of club nights. A round is only a number on each of its games."""

    def __init__(self, database: Database, games: Games) -> None:
        self._database, self._games = database, games

    def start(
        self,
        table_id: str,
        new: Round,
        *,
        after: datetime | None,
        replacing: Sequence[ListedGame],
        key: str,
        now: datetime,
    ) -> str:
        """Start all of a round or none of it, once for each key. Return its first game's address.

        Raises `Illegal` unless `after` is still when the table's newest game started, and each
        game that it replaces is as it was.
        """
        starts = select(GameRow.started).where(GameRow.table_id == table_id)
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            if first := _first_game(session, table_id, key):
                return first
            if session.scalar(starts.order_by(col(GameRow.started).desc()).limit(1)) != after:
                raise Illegal(GAMES_CHANGED())
            ids = []
            for place, (label, game) in enumerate(new.games.items()):
                # Lists put the newest first, which should be the first group.
                started = now - timedelta(microseconds=place)
                game_key = _game_key(table_id, key, place)
                stored = self._games.add(
                    session, table, game, game_key, started, label, new.number, new.is_final
                )
                ids.append(stored.id)
            # The old games go last, since deleting a person's only game deletes the person.
            roster = Roster(session, table.id)
            for old in replacing:
                row = session.get(GameRow, old.id)
                if row is None or row.version != old.version:
                    raise Illegal(GAMES_CHANGED())
                delete_game(session, table, roster, row)
                leave_tombstone(session, table, row.id)  # for the phones that still show it
            return ids[0]

    def started_with(self, table_id: str, key: str) -> str | None:
        """Return the first game of the round that this key has started, if it has."""
        with self._database.reading() as session:
            return _first_game(session, table_id, key)

    def finals(self, table_id: str) -> set[str]:
        """Return the addresses of the table's finals."""
        query = select(GameRow.id).where(GameRow.table_id == safe_id(table_id), GameRow.is_final)
        with self._database.connect() as connection:
            return set(connection.scalars(query))

    def table_that_replaced(self, game_id: str, device: str) -> str | None:
        """Return the table where a draw replaced the game at this address, if it is open here."""
        query = (
            select(AliasRow.table_id)
            .join(GrantRow, col(GrantRow.table_id) == AliasRow.table_id)
            .where(AliasRow.alias == safe_id(game_id), AliasRow.target == DELETED)
            .where(GrantRow.device == fingerprint(device))
        )
        with self._database.connect() as connection:
            return connection.scalar(query)


def _game_key(table_id: str, key: str, place: int) -> str:
    """Return the unique key of the game at this place in a round."""
    return fingerprint(table_id, "round", key, place)


def _first_game(session: Session, table_id: str, key: str) -> str | None:
    """Return the id of the first game of the round that was started with this key."""
    return session.scalar(select(GameRow.id).where(GameRow.key == _game_key(table_id, key, 0)))
