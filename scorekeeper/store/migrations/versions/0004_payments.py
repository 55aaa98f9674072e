"""Payments belong to the table. Those that games' logs hold become its first.

It reads logs and works out transfers by itself, so that no later change to the app alters what it
writes.
"""

import secrets
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import combinations
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT, TIME = sa.String(), sa.DateTime(timezone=True)

GAME = sa.table(
    "game",
    sa.column("id"),
    sa.column("table_id"),
    sa.column("opening", sa.JSON),
    sa.column("people", sa.JSON),
    sa.column("started", TIME),
)
ENTRY = sa.table("entry", sa.column("game_id"), sa.column("number"), sa.column("data", sa.JSON))
PERSON = sa.table("person", *map(sa.column, ("id", "table_id", "name", "games", "last_game_id")))

DAMAGE = (LookupError, TypeError, ValueError, AttributeError)
# For comparing names: every keyboard's apostrophe is one, and joiners do not count.
PLAIN = str.maketrans(
    dict.fromkeys("'`´‘’‚‛′‵ʹʻʼʽˈ׳＇", "'")
    | dict.fromkeys('"“”„״″', "''")
    | dict.fromkeys("\u200c\u200d\ufe0e\ufe0f", "")
)

Party = str | None  # a person's id, or None for the kitty
Transfer = tuple[Party, Party, int]  # payer, payee and coins


@dataclass
class Mark:
    """A `paid` entry. Its number, time and writer are those of the entry that began its place."""

    number: int
    at: datetime | None
    by: str | None
    currency: str
    amounts: dict[str, int]  # what each name received


def upgrade() -> None:
    payment = op.create_table(
        "payment",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("table_id", TEXT, nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.Column("marked_by", TEXT),
        sa.Column("currency", TEXT, nullable=False),
        sa.Column("transfers", sa.JSON, nullable=False),
        sa.Column("shares", sa.JSON, nullable=False),
        sa.Column("rest", sa.JSON, nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("undone", TIME),
        sa.PrimaryKeyConstraint("id", name="pk_payment"),
        sa.ForeignKeyConstraint(
            ["table_id"], ["table.id"], name="fk_payment_table_id", ondelete="CASCADE"
        ),
        sa.Index("ix_payment_table_id_at", "table_id", "at"),
    )
    op.bulk_insert(payment, logged_payments(op.get_bind()))


def logged_payments(connection: sa.Connection) -> list[dict[str, Any]]:
    """Make the payments' rows, and add a person for each name that paid but never had a seat."""
    found: dict[tuple[Any, ...], dict[str, Any]] = {}
    strangers: dict[tuple[str, str], str] = {}
    for game, people, marks in marked_games(connection):
        for name in (name for mark in marks for name in mark.amounts if name not in people):
            if (game.table_id, name) not in strangers:
                person = strangers[game.table_id, name] = new_id()
                values = person, game.table_id, name, 0, game.id
                connection.execute(PERSON.insert().values(values))
            people[name] = strangers[game.table_id, name]
        for mark in marks:
            row = {
                "id": new_id(),
                "table_id": game.table_id,
                "at": mark.at or in_utc(game.started),
                "marked_by": mark.by,
                "currency": mark.currency,
                "shares": [],
                "rest": [],
                "source": "log",
            }
            # Marks that were made together bear the same time, to the microsecond.
            row = found.setdefault((game.table_id, mark.currency, mark.at or row["id"]), row)
            amounts = added((people[name], coins) for name, coins in mark.amounts.items())
            row["shares"].append((game.id, mark.number, amounts))
    for row in found.values():
        dues = added(pair for *_, amounts in row["shares"] for pair in amounts.items())
        row["transfers"] = fewest_transfers(dues | {None: -sum(dues.values())})
    return list(found.values())


def marked_games(
    connection: sa.Connection,
) -> Iterator[tuple[sa.Row[Any], dict[str, str], list[Mark]]]:
    """Yield each game with its people and marks: the newest first, as a bill lists them."""
    marked = sa.select(ENTRY.c.game_id).where(sa.cast(ENTRY.c.data, sa.Text).contains('"amounts"'))
    ids = sa.select(GAME.c.id).where(GAME.c.id.in_(marked))
    for game_id in connection.scalars(ids.order_by(GAME.c.started.desc(), GAME.c.id)).all():
        log = sa.select(ENTRY.c.data).where(ENTRY.c.game_id == game_id).order_by(ENTRY.c.number)
        # One game that cannot be read must not keep the others from opening.
        with suppress(*DAMAGE):
            game = connection.execute(GAME.select().where(GAME.c.id == game_id)).one()
            marks = standing_marks(game.opening["players"], connection.scalars(log).all())
            yield game, dict(game.people), marks


def standing_marks(players: Sequence[str], log: Sequence[dict[str, Any]]) -> list[Mark]:
    """Return the `paid` entries that stand, in the order of play and under the latest names."""
    names = list(players)
    order: list[int] = []  # the places, each known by the entry that began it
    standing: dict[int, Mark | None] = {}  # by place; None for any other move, or a void one
    replaced: dict[int, tuple[int, Mark | None]] = {}  # by entry: its place, and what stood there
    renamed: dict[int, tuple[int, str]] = {}  # by entry: a name's index, and what that name was
    pending: dict[str, str] = {}  # renames in a row count as one, from the first name to the last
    writers: dict[int, str | None] = {}
    marks: list[Mark] = []  # also those that do not stand, since an undo may bring them back

    def rename(number: int, index: int, new: str) -> None:
        old, names[index] = names[index], new
        renamed[number] = index, old
        writers.update({entry: new for entry, by in writers.items() if by == old})
        pending[next((was for was, now in pending.items() if now == old), old)] = new

    def apply_renames() -> None:
        for mark in marks if pending else ():
            mark.amounts = respelled(mark.amounts, lambda name: pending.get(name, name))
            mark.by = writers[mark.number]
        pending.clear()

    def read(place: int, move: dict[str, Any]) -> Mark | None:
        if move["type"] == "join" and move["player"] not in names:
            names.append(move["player"])
        if move["type"] != "paid":
            return None
        amounts = respelled(move["amounts"], lambda name: as_seated(name, names))
        at = moment(log[place - 1].get("at"))
        marks.append(Mark(place, at, writers[place], str(move["currency"]), amounts))
        return marks[-1]

    def put(number: int, place: int, mark: Mark | None) -> None:
        replaced[number] = place, standing[place]
        standing[place] = mark

    for number, entry in enumerate(log, 1):
        writers[number] = entry.get("by")
        if entry["type"] != "rename":
            apply_renames()
        match entry["type"]:
            case "rename":
                rename(number, names.index(entry["player"]), entry["to"])
            case "undo" if entry["entry"] in renamed:
                rename(number, *renamed[entry["entry"]])
            case "undo":
                put(number, *replaced[entry["entry"]])
            case "void":
                put(number, entry["entry"], None)
            case "correct":
                put(number, entry["entry"], read(entry["entry"], entry["with"]))
            case kind:
                inserts = kind == "insert"
                order.insert(order.index(entry["before"]) if inserts else len(order), number)
                standing[number] = None
                put(number, number, read(number, entry["with"] if inserts else entry))
    apply_renames()
    return [mark for place in order if (mark := standing[place])]


def respelled(amounts: dict[str, int], spell: Callable[[str], str]) -> dict[str, int]:
    """Return the amounts under other names. An entry that names someone twice is unreadable."""
    found = {spell(name): int(coins) for name, coins in amounts.items()}
    if len(found) < len(amounts):
        raise ValueError("Someone is named twice.")
    return found


def as_seated(name: str, names: Sequence[str]) -> str:
    """Return a player's name for one that differs from it only by its apostrophe."""

    def key(text: str) -> list[str]:
        return unicodedata.normalize("NFKC", text.translate(PLAIN)).casefold().split()

    return name if name in names else next((n for n in names if key(n) == key(name)), name)


def moment(text: str | None) -> datetime | None:
    """Read an entry's time. A year that no database could hold is no time."""
    at = datetime.fromisoformat(text) if text else None
    return in_utc(at) if at and 1901 < at.year < 2999 else None


def in_utc(at: datetime) -> datetime:
    return at.astimezone(UTC) if at.tzinfo else at.replace(tzinfo=UTC)


def new_id() -> str:
    return "".join(secrets.choice("23456789bcdfghjkmnpqrstvwxz") for _ in range(14))


def added(amounts: Iterable[tuple[Party, int]]) -> dict[Party, int]:
    """Add up each party's coins, and leave out those whose sum is zero."""
    sums: Counter[Party] = Counter()
    for party, coins in amounts:
        sums[party] += coins
    return {party: coins for party, coins in sums.items() if coins}


def fewest_transfers(dues: dict[Party, int]) -> list[Transfer]:
    """Settle dues that add up to zero, by splitting them into the most groups that also do."""
    left, transfers = added(dues.items()), list[Transfer]()

    def settle(group: Sequence[Party], until: int = 0) -> None:
        """Pay the largest debt to the largest credit, while more than `until` are unsettled."""
        while len(owing := [party for party in group if party in left]) > until:
            payer, payee = min(owing, key=left.__getitem__), max(owing, key=left.__getitem__)
            coins = min(-left[payer], left[payee])
            transfers.append((payer, payee, coins))
            for party, change in ((payer, coins), (payee, -coins)):
                left[party] += change
                if not left[party]:
                    del left[party]

    def settle_groups_of(size: int) -> None:
        for some in combinations(list(left), size - 1):
            if all(party in left for party in some):
                lack = -sum(left[party] for party in some)
                if last := [p for p, coins in left.items() if coins == lack and p not in some]:
                    settle((*some, last[0]))

    settle_groups_of(2)
    if len(left) > 24:  # the search below doubles with each party
        settle_groups_of(3)
        settle(list(left), until=18)
    parties = list(left)
    for indexes in most_groups(list(left.values())):
        settle([parties[index] for index in indexes])
    seat = {party: index for index, party in enumerate(dues)}
    return sorted(transfers, key=lambda transfer: (seat[transfer[0]], seat[transfer[1]]))


def most_groups(dues: Sequence[int]) -> Iterator[list[int]]:
    """Split the indexes into the most groups that each add up to zero.

    That is the longest chain of zero-sum subsets, each inside the next. A subset is a number with
    a bit for each index, and a family of subsets is an integer with a bit for each subset.
    """
    count = max(len(dues) - 1, 0)  # the last index can always be in the outermost group

    def subsets(subset: int) -> int:
        family = 1
        for index in range(count):
            if subset >> index & 1:
                family |= family << (1 << index)
        return family

    def proper_supersets(family: int) -> int:
        found = 0
        for index in range(count):
            found |= ((family | found) & subsets(~(1 << index))) << (1 << index)
        return found

    zero_sums = zero_sum_family(dues[:count])
    links = [1]  # links[k]: the subsets that split into k groups
    while longer := zero_sums & proper_supersets(links[-1]):
        links.append(longer)
    rest = (1 << len(dues)) - 1
    for family in reversed(links):
        inner = (family & subsets(rest) & ~(1 << rest)).bit_length() - 1
        yield [index for index in range(len(dues)) if (rest ^ inner) >> index & 1]
        rest = inner


def zero_sum_family(dues: Sequence[int]) -> int:
    """Find the subsets that add up to zero, by meeting in the middle."""

    def subset_sums(some: Sequence[int]) -> list[int]:
        sums = [0]
        for coins in some:
            sums += [total + coins for total in sums]
        return sums

    half = max(len(dues) // 2, 3)  # at least a whole byte of subsets
    by_sum: defaultdict[int, int] = defaultdict(int)
    for subset, total in enumerate(subset_sums(dues[:half])):
        by_sum[total] |= 1 << subset
    rows = (by_sum[-total].to_bytes(2**half // 8, "little") for total in subset_sums(dues[half:]))
    return int.from_bytes(b"".join(rows), "little")
