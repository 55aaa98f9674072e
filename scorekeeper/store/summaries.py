"""A summary of each game, kept beside it so that lists, standings and bills replay nothing.

It is only a cache: one of another format, or of another version of the game, is made again.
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

FORMAT = 4
_GAMES_AT_ONCE = 100

COLUMNS = col(GameRow.id), col(GameRow.tag), col(GameRow.summary)
_OF_TABLE = (
    select(*COLUMNS)
    .where(GameRow.table_id == bindparam("table"))
    .order_by(col(GameRow.started).desc())
)


@cache
def _adapter() -> TypeAdapter[GameSummary]:
    return TypeAdapter(GameSummary)


def _stamp(tag: str) -> str:
    return f"{FORMAT} {tag} "


def _summary_of(row: GameRow, game: Game) -> GameSummary:
    return summarize(game, row.id, local(row.started, row.utc_offset), row.people)


def summary_text(tag: str, summary: GameSummary) -> str:
    return _stamp(tag) + _adapter().dump_json(summary).decode()


def keep_summary(row: GameRow, game: Game) -> None:
    """Call once the row has its new tag, people and date."""
    row.summary = summary_text(row.tag, _summary_of(row, game))


def read_summary(tag: str, kept: str) -> GameSummary | None:
    if kept.startswith(stamp := _stamp(tag)):
        with suppress(ValidationError):
            return _adapter().validate_json(kept[len(stamp) :])
    return None


class Summaries:
    def __init__(self, database: Database, replays: ReplayCache) -> None:
        self._database, self._replays = database, replays

    def of_table(self, table_id: str) -> list[GameSummary]:
        """The newest first."""
        with self._database.connect() as connection:
            rows = connection.execute(_OF_TABLE, {"table": safe_id(table_id)}).all()
        return list(self.of_rows(table_id, rows).values())

    def of_rows(
        self, table_id: str, rows: Sequence[Row[*tuple[Any, ...]]]
    ) -> dict[str, GameSummary]:
        """By game, from rows that hold `COLUMNS`. A game deleted meanwhile may be left out."""
        found = {row.id: read_summary(row.tag, row.summary) for row in rows}
        if missing := [game_id for game_id, summary in found.items() if summary is None]:
            found |= self._make(table_id, missing)
        return {game_id: summary for game_id, summary in found.items() if summary}

    def _make(self, table_id: str, ids: list[str]) -> dict[str, GameSummary]:
        with self._database.reading() as session:
            made = {
                row.id: (_made_from(row), _summary_of(row, game))
                for row, game in _replay_each(session, self._replays, table_id, ids)
            }
        # A database that cannot be written to can still be read.
        with suppress(StoreUnavailable, Missing):
            for batch in batches(made, _GAMES_AT_ONCE):
                with self._database.writing() as session:
                    lock_table(session, table_id)
                    for row in _game_rows(session, table_id, batch):
                        source, summary = made[row.id]
                        if source == _made_from(row):
                            row.summary = summary_text(row.tag, summary)
        return {game_id: summary for game_id, (_, summary) in made.items()}


def _made_from(row: GameRow) -> object:
    return row.tag, row.people, row.started


def _replay_each(
    session: Session, replays: ReplayCache, table_id: str, ids: Sequence[str]
) -> Iterator[tuple[GameRow, Game]]:
    """The replays are not kept: old games would push out those being played."""
    for batch in batches(ids, _GAMES_AT_ONCE):
        rows = _game_rows(session, table_id, batch)
        games = {row.id: replays.exact(row.id, row.tag) for row in rows}
        logs: dict[str, list[object]] = {id_: [] for id_, game in games.items() if not game}
        entries = select(EntryRow.game_id, EntryRow.data).where(col(EntryRow.game_id).in_(logs))
        for game_id, data in session.exec(entries.order_by(col(EntryRow.number))):
            logs[game_id].append(data)
        for row in rows:
            yield row, games[row.id] or Game.from_json({**row.opening, "entries": logs[row.id]})


def _game_rows(session: Session, table_id: str, ids: list[str]) -> list[GameRow]:
    """Games of another table, and deleted ones, are passed over."""
    rows = session.exec(select(GameRow).where(col(GameRow.id).in_(list(map(safe_id, ids)))))
    return [row for row in rows if row.table_id == table_id]
