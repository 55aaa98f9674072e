"""What the store hands out: plain frozen values, never rows that are tied to a transaction."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum

from scorekeeper.ledger.summary import GameSummary
from scorekeeper.rules.game import Game


class Role(IntEnum):
    """What a link allows. Each role includes those below it. The numbers are stored."""

    WATCH = 1
    PLAYER = 2
    KEEPER = 3


@dataclass(frozen=True, slots=True)
class Table:
    """A group of people who play together, and its settings."""

    id: str
    name: str
    players_may_save: bool
    pays_as_it_goes: bool
    updated: datetime


@dataclass(frozen=True, slots=True)
class Person:
    """One of a table's people. `seated` is true while a phone holds their seat."""

    id: str
    name: str
    games: int
    seated: bool


@dataclass(frozen=True, slots=True)
class Access:
    """What one browser may do at a table, and whose phone it is.

    `seat` is that person's name, and `person` their id.
    """

    role: Role
    seat: str | None = None
    person: str | None = None


@dataclass(frozen=True, slots=True)
class StoredGame:
    """A replayed game, with where and when it was played.

    `people` gives the id of the person behind each of the game's names.
    """

    id: str
    table_id: str
    game: Game
    started: datetime
    change_count: int
    people: Mapping[str, str]
    label: str = ""
    note: str = ""
    # Identifies this exact log, as a change count cannot: it restarts when a deleted game is back.
    tag: str = ""
    round_number: int = 0
    is_final: bool = False

    def name_of(self, person: str | None) -> str | None:
        """Return a person's name in this game, which may differ from their name today."""
        return next((name for name, who in self.people.items() if who == person), None)


@dataclass(frozen=True, slots=True)
class ListedGame(GameSummary):
    """A game's summary, with the details from its row that a list shows beside it."""

    table_id: str
    updated: datetime
    label: str
    note: str
    round_number: int
    is_final: bool


@dataclass(frozen=True, slots=True)
class Saved:
    """The game after an entry was added, and the entry's number.

    `repeated` is true if an earlier try had added it already.
    """

    stored: StoredGame
    number: int
    repeated: bool
