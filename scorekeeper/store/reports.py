"""Stores reports: each player's own figure for the open hand, sent from their own phone."""

from typing import NamedTuple

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select, update

from scorekeeper.rules.deals import played_since
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Illegal
from scorekeeper.rules.scoring.state import NOT_PLAYING
from scorekeeper.store.database import Database
from scorekeeper.store.errors import ConflictError
from scorekeeper.store.games import Games, as_stored_game
from scorekeeper.store.ids import safe_id
from scorekeeper.store.models import GameRow, ReportRow


class SentFigure(NamedTuple):
    """A player's figure as they typed it, and who they say ended the hand, and how."""

    total: str = ""
    cards: str = ""
    absence: str = ""
    ended_by: int | None = None  # the player's number in the game
    finish: str = ""

    @property
    def has_figure(self) -> bool:
        return bool(self.total or self.cards or self.absence)


NOTHING_SENT = SentFigure()


class Report(NamedTuple):
    """A stored report. `seen` is the version of the game at which its hand was open.

    A player has one, whose `number` is 0. Any others are figures that release 1.1 let them send for
    later hands. Those have no `seen`, and are kept until their sender has dealt with them.
    """

    name: str
    number: int
    seen: int | None
    sent: SentFigure


_REPORTS = (
    select(ReportRow)
    .where(ReportRow.game_id == bindparam("game"))
    .order_by(col(ReportRow.person_id), col(ReportRow.number))
)


class Reports:
    """The figures that wait for the rest of their hand."""

    def __init__(self, database: Database, games: Games) -> None:
        self._database, self._games = database, games

    def put(
        self, game_id: str, name: str, sent: SentFigure, *, seen: int, settles: bool = False
    ) -> None:
        """Store a player's report for the hand that was open at `seen`, in place of their last.

        An empty one only deletes the last. With `settles`, what the others have said about who
        ended the hand is dropped. Raises `ConflictError` if that hand is over.
        """
        with self._games.locked(game_id) as (session, table, row, game):
            if line := played_since(game, seen).end_of_deal:
                raise ConflictError(as_stored_game(table, row, game), line.number)
            if name not in row.people:
                raise Illegal(NOT_PLAYING(name=name), player=name)
            if settles:
                current = col(ReportRow.game_id) == game_id, col(ReportRow.number) == 0
                session.exec(update(ReportRow).where(*current).values(ended_by=None, finish=""))
            _delete_report(session, row, name, 0)
            if sent != NOTHING_SENT:
                person = row.people[name]
                seen = min(seen, game.version)
                session.add(
                    ReportRow(game_id=game_id, person_id=person, seen=seen, **sent._asdict())
                )

    def discard(self, game_id: str, name: str, number: int) -> None:
        """Delete the player's report with this `Report.number`."""
        with self._games.locked(game_id) as (session, _table, row, _game):
            _delete_report(session, row, name, number)

    def of_game(self, game_id: str) -> list[Report]:
        """List a game's reports, under the players' names in that game."""
        with self._database.connect() as connection:
            rows = connection.execute(_REPORTS, {"game": safe_id(game_id)}).all()
        stored = self._games.get(game_id) if rows else None
        return [
            Report(
                name,
                row.number,
                row.seen,
                SentFigure(*(getattr(row, key) for key in SentFigure._fields)),
            )
            for row in rows
            if stored and (name := stored.name_of(row.person_id))
        ]


def delete_finished_reports(session: Session, game_id: str, game: Game) -> None:
    """Delete the reports whose hand is over.

    This runs before each new entry, so that no Undo brings such a figure back.
    """
    for row in session.exec(_REPORTS, params={"game": game_id}).all():
        if row.seen is not None and played_since(game, row.seen).end_of_deal:
            session.delete(row)


def _delete_report(session: Session, game: GameRow, name: str, number: int) -> None:
    """Delete one report, and have the game's open pages refresh."""
    session.exec(
        delete(ReportRow).where(
            col(ReportRow.game_id) == game.id,
            col(ReportRow.person_id) == game.people.get(name),
            col(ReportRow.number) == number,
        )
    )
    game.change_count += 1
