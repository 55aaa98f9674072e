"""Games already replayed, so that a request only plays the entries that are new."""

import threading
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from scorekeeper.rules.game import Game
from scorekeeper.store.models import EntryRow, GameRow

MOST_CELLS = 70_000  # a cell is one player's part in one entry, and takes 1 to 1.5 kB

_SINCE = (
    select(EntryRow.tag, EntryRow.data)
    .where(EntryRow.game_id == bindparam("game"), EntryRow.number >= bindparam("number"))
    .order_by(col(EntryRow.number))
)


class _Replay(NamedTuple):
    game: Game
    tag: str

    @property
    def cells(self) -> int:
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
        return self._games.currsize

    def exact(self, game_id: str, tag: str) -> Game | None:
        """The game whose latest entry has this tag, if it is at hand."""
        replay = self._get(game_id)
        return replay.game if replay and replay.tag == tag else None

    def of(self, session: Session, row: GameRow) -> Game:
        """The game as it stands in this transaction. Of several who ask, one replays it."""
        if game := self.exact(row.id, row.tag):
            return game
        with self._lock:
            turn = self._replaying.setdefault(row.id, threading.Semaphore())
        with turn:
            replay = self._get(row.id)
            if replay and replay.tag == row.tag:
                return replay.game
            game = _caught_up(session, row.id, replay) if replay else None
            if game is None:
                rows = session.exec(_SINCE, params={"game": row.id, "number": 1})
                game = Game.from_json({**row.opening, "entries": [data for _, data in rows]})
            self.keep(row.id, game, row.tag)
        return game

    def keep(self, game_id: str, game: Game, tag: str) -> None:
        with self._lock:
            self._games[game_id] = _Replay(game, tag)

    def _get(self, game_id: str) -> _Replay | None:
        with self._lock:
            return self._games.get(game_id)


def _caught_up(session: Session, game_id: str, replay: _Replay) -> Game | None:
    """None where the stored log is not a continuation of the one replayed."""
    rows = session.exec(_SINCE, params={"game": game_id, "number": replay.game.version}).all()
    if not replay.game.version or not rows or rows[0][0] != replay.tag:
        return None
    return replay.game.extend([data for _, data in rows[1:]])
