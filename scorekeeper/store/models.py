"""The schema. Any change here needs a migration: see docs/data.md.

A row's `id` is its address in this database. Its `permanent_id` is the same in every copy of its
table, and two copies may be in one database.

Table models do not validate, and an edit inside a JSON value is not noticed: assign a new value.
"""

from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any

from sqlalchemy import JSON, BigInteger, Index, MetaData, String, UniqueConstraint, false, text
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
_BLANK = {"server_default": text("''")}
_ZERO = {"server_default": "0"}
_FALSE = {"server_default": false()}


def now() -> datetime:
    return datetime.now(UTC)


def local(moment: datetime, utc_offset: int) -> datetime:
    """Return a moment in the time zone that is `utc_offset` minutes east of UTC."""
    return moment.astimezone(timezone(timedelta(minutes=utc_offset)))


class Model(SQLModel):
    metadata = METADATA


class TableRow(Model, table=True):
    """A group of people who play together. Every write to what it holds first locks this row."""

    __tablename__ = "table"

    id: str = Field(primary_key=True)
    permanent_id: str = Field(sa_column_kwargs=_BLANK)
    name: str
    players_may_save: bool = True
    pays_as_it_goes: bool = False
    updated: datetime = Field(default_factory=now, index=True)
    # Phones poll the sum of this and their game's count.
    change_count: int = Field(default=0, sa_type=BigInteger)
    # Rises with every write, so that what was worked out beforehand can be known to still hold.
    revision: int = Field(default=0, sa_type=BigInteger, sa_column_kwargs=_ZERO)
    # How many imports it has taken: see PaymentRow.
    imports: int = Field(default=0, sa_column_kwargs=_ZERO)
    # How many bytes its backup takes at most: see ledger/sizes.py.
    size: int = Field(default=0, sa_type=BigInteger, sa_column_kwargs=_ZERO)
    # By currency, the bill after the latest payment. Each transfer is [payer, payee, coins].
    agreed: dict[str, Any] | None = Field(default=None, sa_type=JSON)
    # No reader sees a hidden table. It holds rows on their way in or out: see combining.py.
    hidden: bool = Field(default=False, sa_column_kwargs=_FALSE)


class PersonRow(Model, table=True):
    """Someone who plays at a table, under their latest name."""

    __tablename__ = "person"

    id: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="table.id", ondelete="CASCADE", index=True)
    permanent_id: str = Field(sa_column_kwargs=_BLANK)
    name: str
    # When a rename gave them that name. Between two copies, the later one holds.
    renamed: datetime | None = None
    # The names of the people who were merged into this one.
    other_names: list[str] | None = Field(default=None, sa_type=JSON)
    # How many games and past results they have played in.
    games: int = 0
    # The game that they last came into or dropped from, which may since have been deleted.
    last_game_id: str
    # A place in `colours.INKS`.
    colour: int = Field(default=0, sa_column_kwargs=_ZERO)
    # Put on the table's list by name, and so one of its people even with no game.
    listed: bool = Field(default=False, sa_column_kwargs=_FALSE)


class GameRow(Model, table=True):
    """A game without its log, which is in `EntryRow`."""

    __tablename__ = "game"
    __table_args__ = (Index(None, "table_id", "started"), Index(None, "table_id", "updated"))

    id: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="table.id", ondelete="CASCADE")
    permanent_id: str = Field(index=True, sa_column_kwargs=_BLANK)
    # Recognises a second try at starting it.
    key: str = Field(unique=True)
    game_type: str
    # The game file without its entries.
    opening: dict[str, Any] = Field(sa_type=JSON)
    # Each player's name in this game, and the id of the person who bears it.
    people: dict[str, str] = Field(sa_type=JSON)
    # Those of its names whose joining was undone. They are not counted as having played.
    struck_out: list[str] | None = Field(default=None, sa_type=JSON)
    started: datetime
    # Minutes east of UTC where it was played, which decide its day.
    utc_offset: int = Field(default=0, sa_column_kwargs=_ZERO)
    updated: datetime
    # The number and the tag of the latest entry.
    version: int = 0
    tag: str = ""
    over: bool = False
    label: str = Field(default="", sa_column_kwargs=_BLANK)
    note: str = Field(default="", sa_column_kwargs=_BLANK)
    # Which round of a club night it belongs to. 0 for any other game.
    round_number: int = Field(default=0, sa_column_kwargs=_ZERO)
    is_final: bool = Field(default=False, sa_column_kwargs=_FALSE)
    # The size of its log: see ledger/sizes.py.
    size: int = Field(default=0, sa_type=BigInteger, sa_column_kwargs=_ZERO)
    # A cache, which may be blanked at any time: see summaries.py.
    summary: str = Field(default="", sa_column_kwargs=_BLANK)
    change_count: int = Field(default=0, sa_type=BigInteger)


class EntryRow(Model, table=True):
    """One entry of a game's log. Its data never changes."""

    __tablename__ = "entry"
    __table_args__ = (UniqueConstraint("game_id", "key"),)

    game_id: str = Field(primary_key=True, foreign_key="game.id", ondelete="CASCADE")
    number: int = Field(primary_key=True)
    # Recognises a second try at saving it. None for the entries that a game was imported with.
    key: str | None = Field(default=None, sa_type=String)
    # Random. After a restore the same number may hold another entry, but never the same tag.
    tag: str
    data: dict[str, Any] = Field(sa_type=JSON)


class PastResultRow(Model, table=True):
    """A game's final totals. `people`, `totals` and `places` go by the names written in it."""

    __tablename__ = "past_result"
    __table_args__ = (Index(None, "table_id", "number"),)

    id: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="table.id", ondelete="CASCADE")
    permanent_id: str = Field(sa_column_kwargs=_BLANK)
    # Keeps results of one day, or of none, in the order of their sheet.
    number: int
    game_type: str
    day: date | None = None
    people: dict[str, str] = Field(sa_type=JSON)
    totals: dict[str, int] = Field(sa_type=JSON)
    places: dict[str, int] = Field(sa_type=JSON)
    corrected: datetime | None = None


class ImportRow(Model, table=True):
    """A file that was imported: see `ImportedFile`. Its `id` and `brought` are permanent ids."""

    __tablename__ = "imported_file"

    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE")
    id: str = Field(primary_key=True)
    name: str
    # ISO 8601, with the importer's offset.
    at: str
    brought: list[str] = Field(sa_type=JSON)
    reading: dict[str, str] = Field(sa_type=JSON)


class SeasonRow(Model, table=True):
    """A season's name, and when it starts."""

    __tablename__ = "season"

    id: str = Field(primary_key=True)
    table_id: str = Field(foreign_key="table.id", ondelete="CASCADE", index=True)
    permanent_id: str = Field(sa_column_kwargs=_BLANK)
    name: str
    # ISO 8601, with the table's offset. None for the first season.
    starts: str | None = Field(default=None, sa_type=String)


class PaymentRow(Model, table=True):
    """A payment: see `ledger.payments.Payment`. Its `id` is the permanent one."""

    __tablename__ = "payment"
    __table_args__ = (Index(None, "table_id", "at"),)

    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE")
    id: str = Field(primary_key=True)
    at: datetime
    currency: str
    payer: str | None = Field(default=None, sa_type=String)
    payee: str | None = Field(default=None, sa_type=String)
    coins: int = Field(sa_type=BigInteger)
    by: str | None = Field(default=None, sa_type=String)
    during: str | None = Field(default=None, sa_type=String)
    undone: datetime | None = None
    undone_by: str | None = Field(default=None, sa_type=String)
    double_of: str | None = Field(default=None, sa_type=String)
    went_with: str | None = Field(default=None, sa_type=String)
    renamed: str | None = Field(default=None, sa_type=String)
    # No reader sees it until its table's `imports` has reached this: see combining.py.
    import_number: int = Field(default=0, sa_column_kwargs=_ZERO)


class FormerAddressRow(Model, table=True):
    """Leads from a game's old address to the copy that replaced it when two tables merged."""

    __tablename__ = "former_address"

    address: str = Field(primary_key=True)
    game_id: str = Field(foreign_key="game.id", ondelete="CASCADE", index=True)


class AliasRow(Model, table=True):
    """Leads from a permanent id that is no longer used to the one kept, or is its tombstone."""

    __tablename__ = "alias"

    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE")
    alias: str = Field(primary_key=True, index=True)
    target: str


class CopiedRow(Model, table=True):
    """A game, past result or payment that also exists off this phone: see copy_tracking.py."""

    __tablename__ = "copied"

    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE")
    permanent_id: str = Field(primary_key=True)
    # What the record was like when it was copied.
    state: str


class LinkRow(Model, table=True):
    """One of a table's three links. Whoever opens it gets its role."""

    __tablename__ = "link"

    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE")
    role: int = Field(primary_key=True)
    token: str = Field(unique=True)


class GrantRow(Model, table=True):
    """A browser's role and seat at a table. `device` is a fingerprint of the browser's id."""

    __tablename__ = "grant"

    device: str = Field(primary_key=True)
    table_id: str = Field(primary_key=True, foreign_key="table.id", ondelete="CASCADE", index=True)
    role: int
    person_id: str | None = Field(
        default=None, foreign_key="person.id", ondelete="SET NULL", unique=True
    )


class ReportRow(Model, table=True):
    """What one person has sent from their own phone: see `reports.Report`."""

    __tablename__ = "report"

    game_id: str = Field(primary_key=True, foreign_key="game.id", ondelete="CASCADE")
    person_id: str = Field(
        primary_key=True, foreign_key="person.id", ondelete="CASCADE", index=True
    )
    number: int = Field(default=0, primary_key=True)
    seen: int | None = None
    total: str = ""
    cards: str = ""
    absence: str = ""
    ended_by: int | None = None
    finish: str = ""


class SettingRow(Model, table=True):
    """A value for the whole database, such as the secret that signs cookies."""

    __tablename__ = "setting"

    key: str = Field(primary_key=True)
    value: str
