"""Adds an entry to a game's log. Every hand reaches the database through `Entries.append`."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.table_copy import compact_json, log_size
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.moves import MarkedPaid
from scorekeeper.store.database import Database
from scorekeeper.store.errors import ConflictError
from scorekeeper.store.games import Games, as_stored_game, game_size
from scorekeeper.store.ids import new_id, safe_id
from scorekeeper.store.models import EntryRow, GameRow, TableRow, now
from scorekeeper.store.payments import reassign_payments, record_entry_payments
from scorekeeper.store.people import Roster
from scorekeeper.store.records import Saved
from scorekeeper.store.replay_cache import ReplayCache
from scorekeeper.store.reports import delete_finished_reports
from scorekeeper.store.summaries import update_summary

PAYMENT_IS_THE_TABLES = Phrase(
    "settle.is_the_tables",
    "A payment belongs to the table, and no change to a game alters it. Undo it under Money.",
)

_NUMBER_OF_KEY = select(EntryRow.number).where(
    EntryRow.game_id == bindparam("game"), col(EntryRow.key).in_(bindparam("keys", expanding=True))
)
_KEYS_SINCE = select(EntryRow.number, EntryRow.key).where(
    EntryRow.game_id == bindparam("game"), EntryRow.number > bindparam("seen")
)


class Entries:
    """The entries of every game's log. They are only ever added."""

    def __init__(
        self, database: Database, replays: ReplayCache, games: Games, room: sizes.Room
    ) -> None:
        self._database, self._replays, self._games, self._room = database, replays, games, room

    def numbers_by_key(self, game_id: str, keys: Iterable[str], *, seen: int) -> dict[str, int]:
        """Return the number of the first entry after version `seen` that was sent with each key.

        A key that has not arrived is left out.
        """
        with self._database.connect() as connection:
            rows = connection.execute(_KEYS_SINCE, {"game": safe_id(game_id), "seen": seen}).all()
        first: dict[str, int] = {}
        for number, stored_key in sorted(rows):
            if stored_key:
                key_digest, _, _ = stored_key.partition(".")  # see `append` for the two halves
                first.setdefault(key_digest, number)
        return {key: first[fingerprint(key)] for key in keys if fingerprint(key) in first}

    def append(self, game_id: str, entry: Mapping[str, Any], *, seen: int, key: str) -> Saved:
        """Check an entry, score it and add it to the game's log, all in one transaction.

        `seen` is the version of the game that the writer saw. The same entry with the same `key` is
        added once, however often it is sent. Raises `ConflictError` if someone else has saved the
        same thing since `seen`, and `Refusal` if the rules do not allow the entry.
        """
        # A stored key is two digests. The first, of the key alone, serves `numbers_by_key`. The
        # second covers the entry too, and so tells a second try from another entry with that key.
        # Rows from before schema 0006 have only the second.
        try_digest = fingerprint(key, unstamped(entry))
        stored_key = f"{fingerprint(key)}.{try_digest}"
        with self._games.locked(game_id) as (session, table, row, before):
            earlier_try = {"game": game_id, "keys": [stored_key, try_digest]}
            if number := session.scalar(_NUMBER_OF_KEY, earlier_try):
                return Saved(as_stored_game(table, row, before), number, repeated=True)
            if (rival := before.find_conflict(entry, seen)) is not None:
                raise ConflictError(as_stored_game(table, row, before), rival)

            game = before.add(entry)
            _refuse_payment_entry(game)

            delete_finished_reports(session, game_id, before)
            size_before = game_size(row)
            _update_people(session, table, row, game)
            if game.records[-1].paid:
                record_entry_payments(session, table, row, before, game)
            _update_game_row(row, game)
            table.updated = row.updated
            table.size += game_size(row) - size_before
            self._room.require(table.size, finishing=True)  # a full table may finish its games
            data = dict(game.entries[-1])
            session.add(
                EntryRow(
                    game_id=game_id, number=row.version, key=stored_key, tag=row.tag, data=data
                )
            )
        self._replays.put(game_id, game, row.tag)
        return Saved(as_stored_game(table, row, game), game.version, repeated=False)


def _refuse_payment_entry(game: Game) -> None:
    """Refuse a latest entry that adds or amends a `MarkedPaid` move, which only old logs hold."""
    record = game.records[-1]
    if any(slot and isinstance(slot.move, MarkedPaid) for slot in (record.old, record.new)):
        raise Illegal(PAYMENT_IS_THE_TABLES())


def _update_people(session: Session, table: TableRow, row: GameRow, game: Game) -> None:
    """Bring the table's people and their payments in line with a join, a rename or its undoing."""
    if list(game.names) == list(row.people) and game.struck_out == (row.struck_out or []):
        return
    people_before = row.people
    Roster(session, row.table_id).assign_people(row, game)
    reassign_payments(session, table, row, people_before)


def _update_game_row(row: GameRow, game: Game) -> None:
    """Make the game's row describe its log, which has just gained one entry."""
    row.size = log_size(row.size + len(compact_json(game.entries[-1])) + len(","), game)
    row.version = game.version
    row.tag = new_id()
    row.over = game.state.over
    row.updated = now()
    row.change_count += 1  # other phones' polls see this, and fetch the page
    update_summary(row, game)
