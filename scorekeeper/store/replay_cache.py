"""Keeps replayed games in memory, so that a request plays only the entries that are new."""

import threading
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from scorekeeper.rules.game import Game
from scorekeeper.store.models import EntryRow, GameRow

MOST_CELLS = 70_000  # a cell is one player's part in one entry, and takes 1 to 1.5 kB

_ENTRIES_FROM = (
    select(EntryRow.tag, EntryRow.data)
    .where(EntryRow.game_id == bindparam("game"), EntryRow.number >= bindparam("number"))
    .order_by(col(EntryRow.number))
)


class _Replay(NamedTuple):
    """A replayed game, and the tag of its latest entry."""

    game: Game
    tag: str

    @property
    def cells(self) -> int:
        """A measure of the memory that the replay takes."""
        opening = 5  # the rules and the first line weigh about as much as this many entries
        return (opening + self.game.version) * len(self.game.names)


class ReplayCache:
    """The most recently used games, up to a number of cells in all.

    Nothing has to tell it of a change. A replay is used only if the database still holds the tag
    of its last entry, whatever other processes, rollbacks and restores have done meanwhile.
    """

    def __init__(self, most_cells: int = MOST_CELLS) -> None:
        # No game counts for more than a third, so the largest still fits, and leaves others room.
        self._games: LRUCache[str, _Replay] = LRUCache(
            most_cells, lambda replay: min(replay.cells, most_cells // 3)
        )
        self._lock = threading.Lock()
        self._replaying: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()

    @property
    def cells(self) -> float:
        """How many cells the cached games count for."""
        return self._games.currsize

    def get(self, game_id: str, tag: str) -> Game | None:
        """Return the cached game if its latest entry has this tag, or else None."""
        replay = self._latest(game_id)
        return replay.game if replay and replay.tag == tag else None

    def current(self, session: Session, row: GameRow) -> Game:
        """Return the game as it stands in this transaction, playing whatever the cache lacks.

        If several threads ask at once, one replays it and the others wait.
        """
        if game := self.get(row.id, row.tag):
            return game
        with self._lock:
            one_at_a_time = self._replaying.setdefault(row.id, threading.Semaphore())
        with one_at_a_time:
            replay = self._latest(row.id)
            if replay and replay.tag == row.tag:
                return replay.game
            game = _play_new_entries(session, row.id, replay) if replay else None
            if game is None:
                rows = session.exec(_ENTRIES_FROM, params={"game": row.id, "number": 1})
                game = Game.from_json({**row.opening, "entries": [data for _, data in rows]})
            self.put(row.id, game, row.tag)
        return game

    def put(self, game_id: str, game: Game, tag: str) -> None:
        """Cache a game whose latest entry has this tag."""
        with self._lock:
            self._games[game_id] = _Replay(game, tag)

    def _latest(self, game_id: str) -> _Replay | None:
        """Return the cached replay of a game, which may be out of date."""
        with self._lock:
            return self._games.get(game_id)


def _play_new_entries(session: Session, game_id: str, replay: _Replay) -> Game | None:
    """Return a cached game with the entries that were stored after it.

    Returns None if the stored log does not begin with the cached one.
    """
    rows = session.exec(
        _ENTRIES_FROM, params={"game": game_id, "number": replay.game.version}
    ).all()
    if not replay.game.version or not rows or rows[0][0] != replay.tag:
        return None
    return replay.game.extend([data for _, data in rows[1:]])
