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
    id: str
    name: str
    players_may_save: bool
    pays_as_it_goes: bool
    updated: datetime


@dataclass(frozen=True, slots=True)
class Person:
    """`seated` is true while a phone holds this person's seat."""

    id: str
    name: str
    games: int
    seated: bool


@dataclass(frozen=True, slots=True)
class Access:
    """`seat` is the name of the person whose phone this is, and `person` their id."""

    role: Role
    seat: str | None = None
    person: str | None = None


@dataclass(frozen=True, slots=True)
class StoredGame:
    """`people` gives the person behind each of the game's names."""

    id: str
    table_id: str
    game: Game
    started: datetime
    change_count: int
    people: Mapping[str, str]
    label: str = ""
    note: str = ""
    # Names this very log. A change count can come round again, once a deleted game is back.
    tag: str = ""
    round_number: int = 0
    is_final: bool = False

    def name_of(self, person: str | None) -> str | None:
        """What a person is called in this game, which may differ from their name today."""
        return next((name for name, who in self.people.items() if who == person), None)


@dataclass(frozen=True, slots=True)
class ListedGame:
    """Enough of a game for a list, read without replaying it."""

    id: str
    table_id: str
    game_type: str
    started: datetime
    updated: datetime
    over: bool
    players: tuple[str, ...]
    label: str
    note: str
    summary: GameSummary
    round_number: int
    is_final: bool


@dataclass(frozen=True, slots=True)
class Saved:
    """`repeated` is true where the entry was there already, from an earlier try."""

    stored: StoredGame
    number: int
    repeated: bool
