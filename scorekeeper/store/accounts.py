"""All of a table's games at once: their digests, and one write to several of them."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from scorekeeper.rules.game import Game
from scorekeeper.rules.history.digest import Digest, digest
from scorekeeper.store.entries import Entries
from scorekeeper.store.games import as_stored
from scorekeeper.store.ids import fingerprint, new_id, sought
from scorekeeper.store.models import EntryRow, GameRow, TableRow
from scorekeeper.store.records import StoredGame
from scorekeeper.store.tables import lock_table

MOST_DIGESTS = 4000
_BATCH = 100  # games read in one query

_TAGS = (
    select(GameRow.id, GameRow.tag)
    .where(GameRow.table_id == bindparam("table"))
    .order_by(col(GameRow.started).desc(), col(GameRow.id))
)

# Says what to add to one game, if anything. To write to none of them, it raises.
Decide = Callable[[StoredGame], Mapping[str, Any] | None]


class Digests:
    """The most recently used digests. A game's tag changes with each entry, so none goes stale."""

    def __init__(self) -> None:
        self._kept: OrderedDict[str, tuple[str, Digest]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, game_id: str, tag: str) -> Digest | None:
        with self._lock:
            if game_id not in self._kept or self._kept[game_id][0] != tag:
                return None
            self._kept.move_to_end(game_id)
            return self._kept[game_id][1]

    def keep(self, made: Digest, tag: str) -> Digest:
        with self._lock:
            self._kept[made.id] = tag, made
            self._kept.move_to_end(made.id)
            if len(self._kept) > MOST_DIGESTS:
                self._kept.popitem(last=False)
        return made


class Accounts(Entries):
    _digests: Digests

    def digests(self, table_id: str) -> list[Digest]:
        """Every game at one moment, the newest first. Only those that changed are replayed."""
        with self._database.reading() as session:
            tags = session.exec(_TAGS, params={"table": sought(table_id)}).all()
            found = {game_id: self._digests.get(game_id, tag) for game_id, tag in tags}
            missing = [game_id for game_id, known in found.items() if known is None]
            for row, game in self._each(session, table_id, missing):
                made = digest(game, row.id, row.started, row.people)
                found[row.id] = self._digests.keep(made, row.tag)
        return [known for known in found.values() if known]

    def append_together(
        self, table_id: str, game_ids: Collection[str], decide: Decide, *, key: str
    ) -> int | None:
        """Add an entry to each of these games, or to none. Returns how many were added.

        None means that this key has been used on them already. `decide` always has its last say
        on the game as it is written to. Its entry may not rename or add a player, or be a hand.
        """
        key, ids = fingerprint(key, "together"), list(game_ids)
        # The replaying is done before other writers have to wait for it.
        with self._database.reading() as session:
            table = session.get(TableRow, sought(table_id))
            if _used(session, ids, key):
                return None
            drafts = {
                (row.id, row.tag): _draft(decide, as_stored(table, row, game))
                for row, game in self._each(session, table_id, ids)
                if table
            }
        written = []
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            if _used(session, ids, key):
                return None
            for row in [row for batch in _batches(ids) for row in _rows(session, table_id, batch)]:
                if (row.id, row.tag) in drafts:
                    draft = drafts[row.id, row.tag]
                else:
                    draft = _draft(decide, as_stored(table, row, self._replays.of(session, row)))
                if draft:
                    data, made = draft
                    # `updated` stays: an old game does not come to the top for being paid.
                    row.version, row.tag, row.over = made.version, new_id(), made.over
                    row.pulse += 1
                    session.add(
                        EntryRow(
                            game_id=row.id, number=row.version, key=key, tag=row.tag, data=data
                        )
                    )
                    written.append((made, row.tag))
        for made, tag in written:
            self._digests.keep(made, tag)
        return len(written)

    def _each(
        self, session: Session, table_id: str, ids: Sequence[str]
    ) -> Iterator[tuple[GameRow, Game]]:
        """The replays are not kept: old games would push out those being played."""
        for batch in _batches(ids):
            rows = _rows(session, table_id, batch)
            games = {row.id: self._replays.exact(row.id, row.tag) for row in rows}
            logs: dict[str, list[object]] = {id_: [] for id_, game in games.items() if not game}
            entries = select(EntryRow.game_id, EntryRow.data).where(col(EntryRow.game_id).in_(logs))
            for game_id, data in session.exec(entries.order_by(col(EntryRow.number))):
                logs[game_id].append(data)
            for row in rows:
                yield row, games[row.id] or Game.from_json({**row.opening, "entries": logs[row.id]})


def _draft(decide: Decide, stored: StoredGame) -> tuple[dict[str, Any], Digest] | None:
    if (entry := decide(stored)) is None:
        return None
    game = stored.game.add(entry)
    return dict(game.entries[-1]), digest(game, stored.id, stored.started, stored.people)


def _batches(ids: Sequence[str]) -> Iterator[list[str]]:
    for start in range(0, len(ids), _BATCH):
        yield [sought(game_id) for game_id in ids[start : start + _BATCH]]


def _rows(session: Session, table_id: str, ids: list[str]) -> list[GameRow]:
    """Games of another table, and deleted ones, are passed over."""
    rows = session.exec(select(GameRow).where(col(GameRow.id).in_(ids)))
    return [row for row in rows if row.table_id == table_id]


def _used(session: Session, ids: Sequence[str], key: str) -> bool:
    with_key = select(EntryRow.number).where(EntryRow.key == key)
    return any(
        session.exec(with_key.where(col(EntryRow.game_id).in_(batch))).first()
        for batch in _batches(ids)
    )
