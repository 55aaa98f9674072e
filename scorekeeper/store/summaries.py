"""Stores a summary beside each game, so that lists, standings and bills replay nothing.

It is only a cache: one of another format, or of another version of the game, is rebuilt.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import Row, bindparam
from sqlmodel import Session, col, select

from scorekeeper.ledger.summary import GameSummary, summarize
from scorekeeper.rules.game import Game
from scorekeeper.store.bulk import batches
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing, StoreUnavailable
from scorekeeper.store.ids import safe_id
from scorekeeper.store.models import EntryRow, GameRow, local
from scorekeeper.store.replay_cache import ReplayCache
from scorekeeper.store.tables import lock_table

FORMAT = 4  # raise it whenever scoring, or what a summary holds, changes
_GAMES_AT_ONCE = 100

COLUMNS = col(GameRow.id), col(GameRow.tag), col(GameRow.summary)
_OF_TABLE = (
    select(*COLUMNS)
    .where(GameRow.table_id == bindparam("table"))
    .order_by(col(GameRow.started).desc())
)


@cache
def _adapter() -> TypeAdapter[GameSummary]:
    """Return the summary's JSON codec. It is built on first use, to keep start-up short."""
    return TypeAdapter(GameSummary)


def _prefix(tag: str) -> str:
    """Return how a stored summary begins if it is of this format, and of the log with this tag."""
    return f"{FORMAT} {tag} "


def _summary_of(row: GameRow, game: Game) -> GameSummary:
    return summarize(game, row.id, local(row.started, row.utc_offset), row.people)


def summary_text(tag: str, summary: GameSummary) -> str:
    """Return a summary as the game's row stores it."""
    return _prefix(tag) + _adapter().dump_json(summary).decode()


def update_summary(row: GameRow, game: Game) -> None:
    """Store the game's summary in its row, which must have its new tag, people and date."""
    row.summary = summary_text(row.tag, _summary_of(row, game))


def read_summary(tag: str, text: str) -> GameSummary | None:
    """Parse a stored summary. Returns None if it is missing, out of date or damaged."""
    if text.startswith(prefix := _prefix(tag)):
        with suppress(ValidationError):
            return _adapter().validate_json(text[len(prefix) :])
    return None


class Summaries:
    """The games' summaries. One that cannot be used is made again as it is read."""

    def __init__(self, database: Database, replays: ReplayCache) -> None:
        self._database, self._replays = database, replays

    def of_table(self, table_id: str) -> list[GameSummary]:
        """Return the summaries of a table's games, the newest first."""
        with self._database.connect() as connection:
            rows = connection.execute(_OF_TABLE, {"table": safe_id(table_id)}).all()
        return list(self.of_rows(table_id, rows).values())

    def of_rows(
        self, table_id: str, rows: Sequence[Row[*tuple[Any, ...]]]
    ) -> dict[str, GameSummary]:
        """Return the summaries of rows that hold `COLUMNS`, by the game's id.

        A game that was deleted meanwhile may be left out.
        """
        found = {row.id: read_summary(row.tag, row.summary) for row in rows}
        if missing := [game_id for game_id, summary in found.items() if summary is None]:
            found |= self._rebuild(table_id, missing)
        return {game_id: summary for game_id, summary in found.items() if summary}

    def _rebuild(self, table_id: str, ids: list[str]) -> dict[str, GameSummary]:
        """Make these games' summaries by replaying them, and store those that still hold."""
        with self._database.reading() as session:
            rebuilt = {
                row.id: (_inputs(row), _summary_of(row, game))
                for row, game in _replay_each(session, self._replays, table_id, ids)
            }
        # A database that cannot be written to can still be read.
        with suppress(StoreUnavailable, Missing):
            for batch in batches(rebuilt, _GAMES_AT_ONCE):
                with self._database.writing() as session:
                    lock_table(session, table_id)
                    for row in _game_rows(session, table_id, batch):
                        inputs, summary = rebuilt[row.id]
                        if inputs == _inputs(row):
                            row.summary = summary_text(row.tag, summary)
        return {game_id: summary for game_id, (_, summary) in rebuilt.items()}


def _inputs(row: GameRow) -> object:
    """Return what a game's summary depends on."""
    return row.tag, row.people, row.started


def _replay_each(
    session: Session, replays: ReplayCache, table_id: str, ids: Sequence[str]
) -> Iterator[tuple[GameRow, Game]]:
    """Yield each game with its row, reading the logs of many in one query.

    The replays are not cached, since old games would push out those being played.
    """
    for batch in batches(ids, _GAMES_AT_ONCE):
        rows = _game_rows(session, table_id, batch)
        cached = {row.id: replays.get(row.id, row.tag) for row in rows}
        logs: dict[str, list[object]] = {row.id: [] for row in rows if not cached[row.id]}
        entries = select(EntryRow.game_id, EntryRow.data).where(col(EntryRow.game_id).in_(logs))
        for game_id, data in session.exec(entries.order_by(col(EntryRow.number))):
            logs[game_id].append(data)
        for row in rows:
            yield row, cached[row.id] or Game.from_json({**row.opening, "entries": logs[row.id]})


def _game_rows(session: Session, table_id: str, ids: list[str]) -> list[GameRow]:
    """Return the rows of these games, less any that are deleted or at another table."""
    rows = session.exec(select(GameRow).where(col(GameRow.id).in_(list(map(safe_id, ids)))))
    return [row for row in rows if row.table_id == table_id]
