"""Writing to a game: entries, each exactly once."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.table_copy import compact_json, log_size
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.moves import MarkedPaid
from scorekeeper.store.database import Database
from scorekeeper.store.errors import ConflictError
from scorekeeper.store.games import Games, as_stored, size_of
from scorekeeper.store.ids import new_id, safe_id
from scorekeeper.store.models import EntryRow, now
from scorekeeper.store.payments import follow_seats, pay_at_once
from scorekeeper.store.people import Roster
from scorekeeper.store.records import Saved
from scorekeeper.store.replay_cache import ReplayCache
from scorekeeper.store.reports import drop_played
from scorekeeper.store.summaries import keep_summary

IS_THE_TABLES = Phrase(
    "settle.is_the_tables",
    "A payment belongs to the table, and no change to a game alters it. Undo it under Money.",
)

_SAVED_AS = select(EntryRow.number).where(
    EntryRow.game_id == bindparam("game"), col(EntryRow.key).in_(bindparam("keys", expanding=True))
)
_KEYS_SINCE = select(EntryRow.number, EntryRow.key).where(
    EntryRow.game_id == bindparam("game"), EntryRow.number > bindparam("seen")
)


class Entries:
    def __init__(
        self, database: Database, replays: ReplayCache, games: Games, room: sizes.Room
    ) -> None:
        self._database, self._replays, self._games, self._room = database, replays, games, room

    def saved_with(self, game_id: str, keys: Iterable[str], *, seen: int) -> dict[str, int]:
        """The first entry after version `seen` that each key was sent with, where there is one."""
        with self._database.connect() as connection:
            rows = connection.execute(_KEYS_SINCE, {"game": safe_id(game_id), "seen": seen}).all()
        first = {row.key.partition(".")[0]: row.number for row in sorted(rows)[::-1] if row.key}
        return {key: first[fingerprint(key)] for key in keys if fingerprint(key) in first}

    def append(self, game_id: str, entry: Mapping[str, Any], *, seen: int, key: str) -> Saved:
        """Add an entry to the game that its writer saw at version `seen`.

        The same entry with the same key is added once, however often it is sent. Raises
        `ConflictError` where someone else has saved the same thing since, and the rules' `Refusal`.
        An entry that is stamped `paid` is recorded together with its payments.
        """
        # Until schema 0006 a stored key was the second half alone.
        once = fingerprint(key, unstamped(entry))
        key = f"{fingerprint(key)}.{once}"
        with self._games.writing(game_id) as (session, table, row, before):
            if number := session.scalar(_SAVED_AS, {"game": game_id, "keys": [key, once]}):
                return Saved(as_stored(table, row, before), number, repeated=True)
            if (number := before.find_conflict(entry, seen)) is not None:
                raise ConflictError(as_stored(table, row, before), number)
            game = before.add(entry)
            record = game.records[-1]
            if any(slot and isinstance(slot.move, MarkedPaid) for slot in (record.old, record.new)):
                raise Illegal(IS_THE_TABLES())
            drop_played(session, game_id, before)
            people, size = row.people, size_of(row)
            if (list(game.names), game.struck_out) != (list(row.people), row.struck_out or []):
                Roster(session, row.table_id).follow(row, game)
                follow_seats(session, table, row, people)
            if record.paid:
                pay_at_once(session, table, row, before, game)
            row.size = log_size(row.size + len(compact_json(game.entries[-1])) + len(","), game)
            table.size += size_of(row) - size
            self._room.require(table.size, finishing=True)
            row.version, row.tag, row.over = game.version, new_id(), game.state.over
            keep_summary(row, game)
            row.change_count += 1
            row.updated = table.updated = now()
            data = dict(game.entries[-1])
            session.add(
                EntryRow(game_id=game_id, number=row.version, key=key, tag=row.tag, data=data)
            )
        self._replays.keep(game_id, game, row.tag)
        return Saved(as_stored(table, row, game), game.version, repeated=False)
