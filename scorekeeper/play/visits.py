"""A phone at a table or a game: whose it is, and what it may do."""

from dataclasses import dataclass, replace
from typing import Self

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, StoredGame, Table


@dataclass(frozen=True, slots=True)
class TableVisit:
    """This browser at a table."""

    table: Table
    role: Role
    # Whose phone this is: their name here, and their id at the table.
    seat: str | None
    person: str | None

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def may_save(self) -> bool:
        """Whether this phone may save entries: a scorekeeper's always, a player's if allowed."""
        return self.role == Role.KEEPER or (
            self.role == Role.PLAYER and self.table.players_may_save
        )


@dataclass(frozen=True, slots=True)
class GameVisit(TableVisit):
    """This browser at one of a table's games. `id` is the game's."""

    stored: StoredGame

    @property
    def id(self) -> str:
        return self.stored.id

    @property
    def game(self) -> Game:
        return self.stored.game

    def as_of(self, version: int) -> Self:
        """Return this visit with the game as it was at an earlier version.

        A form is read against the game that it was drawn from, so that a second try reads the same.
        """
        return replace(self, stored=replace(self.stored, game=self.game.as_of(version)))
