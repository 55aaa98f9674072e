"""The schema. Any change here needs a migration: see docs/data.md.

Table models do not validate, and an edit inside a JSON value is not noticed: assign a new value.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, MetaData, String, UniqueConstraint
from sqlmodel import Field, SQLModel

# SQLite can only alter a constraint that has a name.
METADATA = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def now() -> datetime:
    return datetime.now(UTC)


class Row(SQLModel):
    metadata = METADATA


class TableRow(Row, table=True):
    """Every write to a table, its people or its games first locks this row."""

    __tablename__ = "table"

    id: str = Field(primary_key=True)
    name: str
    players_may_save: bool = True
    pays_as_it_goes: bool = False
    updated: datetime = Field(default_factory=now, index=True)
    # Phones poll the sum of this and their game's pulse.
    pulse: int = Field(default=0, sa_type=BigInteger)


class PersonRow(Row, table=True):
    __tablename__ = "person"

    id: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="table.id", ondelete="CASCADE", index=True)
    name: str
    games: int = 0
    # The game that they last came into or dropped from, which may since have been deleted.
    last_game_id: str


class GameRow(Row, table=True):
    __tablename__ = "game"
    __table_args__ = (Index(None, "table_id", "started"), Index(None, "table_id", "updated"))

    id: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="table.id", ondelete="CASCADE")
    key: str = Field(unique=True)
    kind: str
    # The game file without its entries.
    opening: dict[str, Any] = Field(sa_type=JSON)
    # Each player's name in this game, and the id of the person who bears it.
    people: dict[str, str] = Field(sa_type=JSON)
    started: datetime
    updated: datetime
    # The number and the tag of the latest entry.
    version: int = 0
    tag: str = ""
    over: bool = False
    pulse: int = Field(default=0, sa_type=BigInteger)


class EntryRow(Row, table=True):
    """Only ever inserted."""

    __tablename__ = "entry"
    __table_args__ = (UniqueConstraint("game_id", "key"),)

    game_id: str = Field(primary_key=True, foreign_key="game.id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    # None for the entries that a game was imported with.
    key: str | None = Field(default=None, sa_type=String)
    # Random. After a restore the same number may hold another entry, but never the same tag.
    tag: str
    data: dict[str, Any] = Field(sa_type=JSON)


class LinkRow(Row, table=True):
    __tablename__ = "link"

    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE")
    role: int = Field(primary_key=True)
    token: str = Field(unique=True)


class GrantRow(Row, table=True):
    """The greatest link that one browser has opened. `device` is a fingerprint of its id."""

    __tablename__ = "grant"

    device: str = Field(primary_key=True)
    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE", index=True)
    role: int
    person_id: str | None = Field(
        default=None, foreign_key="person.id", ondelete="SET NULL", unique=True
    )


class ReportRow(Row, table=True):
    """A player's own figure for the coming hand."""

    __tablename__ = "report"

    game_id: str = Field(primary_key=True, foreign_key="game.id", ondelete="CASCADE")
    name: str = Field(primary_key=True)
    # As JSON, since PostgreSQL's own text cannot hold every character.
    text: str = Field(sa_type=JSON)


class SettingRow(Row, table=True):
    __tablename__ = "setting"

    key: str = Field(primary_key=True)
    value: str
