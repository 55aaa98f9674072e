"""Writing to a game: entries, each exactly once, and players' own reports of the coming hand."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select

from scorekeeper.rules.game import Game
from scorekeeper.rules.names import TOO_LONG
from scorekeeper.rules.reasons import Illegal
from scorekeeper.rules.scoring.score import NOT_PLAYING
from scorekeeper.store.errors import Conflict
from scorekeeper.store.games import Games, as_stored, lock_game, unstamped
from scorekeeper.store.ids import fingerprint, new_id, sought
from scorekeeper.store.models import EntryRow, GameRow, ReportRow, now
from scorekeeper.store.people import Roster
from scorekeeper.store.records import Saved

LONGEST_REPORT = 4000

_SAVED_AS = select(EntryRow.number).where(
    EntryRow.game_id == bindparam("game"), EntryRow.key == bindparam("key")
)
_REPORTS = select(ReportRow.name, ReportRow.text).where(ReportRow.game_id == bindparam("game"))
_CLEAR_REPORTS = (
    delete(ReportRow)
    .where(col(ReportRow.game_id) == bindparam("game"))
    .execution_options(synchronize_session=False)
)


class Entries(Games):
    def append(self, game_id: str, entry: Mapping[str, Any], *, seen: int, key: str) -> Saved:
        """Add an entry to the game that its writer saw at version `seen`.

        The same entry with the same key is added once, however often it is sent. Raises
        `Conflict` where someone else has reported the same thing since, and the rules' `Refusal`.
        """
        key = fingerprint(key, unstamped(entry))
        self.game(game_id)  # a long replay is done before other writers have to wait for it
        with self._database.writing() as session:
            table, row = lock_game(session, game_id)
            before = self._replays.of(session, row)
            if number := session.scalar(_SAVED_AS, {"game": game_id, "key": key}):
                return Saved(as_stored(table, row, before), number, repeated=True)
            if (number := before.clash(entry, seen)) is not None:
                raise Conflict(as_stored(table, row, before), number)
            game = before.add(entry)
            if game.entries[-1]["type"] == "hand":
                session.exec(_CLEAR_REPORTS, params={"game": game_id})
            if list(game.names) != list(row.people):
                _follow_names(session, row, game)
            row.version, row.tag, row.over = game.version, new_id(), game.score.over
            row.pulse += 1
            row.updated = table.updated = now()
            data = dict(game.entries[-1])
            session.add(
                EntryRow(game_id=game_id, number=row.version, key=key, tag=row.tag, data=data)
            )
        self._replays.keep(game_id, game, row.tag)
        return Saved(as_stored(table, row, game), game.version, repeated=False)

    def report(self, game_id: str, name: str, text: str | None, *, seen: int) -> None:
        """Keep a player's own figure or cards for the coming hand. None takes it back."""
        if text and len(text) > LONGEST_REPORT:
            raise Illegal(TOO_LONG(most=LONGEST_REPORT), player=name)
        self.game(game_id)
        with self._database.writing() as session:
            table, row = lock_game(session, game_id)
            game = self._replays.of(session, row)
            if (number := game.last_hand()) > seen:
                raise Conflict(as_stored(table, row, game), number)
            if name not in row.people:
                raise Illegal(NOT_PLAYING(name=name), player=name)
            if text:
                session.merge(ReportRow(game_id=game_id, name=name, text=text))
            elif report := session.get(ReportRow, (game_id, name)):
                session.delete(report)
            row.pulse += 1

    def reports(self, game_id: str) -> dict[str, str]:
        with self._database.connect() as connection:
            return {r.name: r.text for r in connection.execute(_REPORTS, {"game": sought(game_id)})}


def _follow_names(session: Session, row: GameRow, game: Game) -> None:
    for old, new in zip(row.people, game.names, strict=False):
        if old != new and (report := session.get(ReportRow, (row.id, old))):
            report.name = new
    Roster(session, row.table_id).follow(row, game.names)
