"""Reads a whole table as a `TableCopy`, and finds the table that a file belongs to."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC
from functools import partial
from itertools import groupby, islice

from sqlalchemy import Text, cast
from sqlmodel import Session, col, select

from scorekeeper.ledger.ids import base_id, fingerprint
from scorekeeper.ledger.summary import GameSummary
from scorekeeper.ledger.table_copy import (
    GameCopy,
    GameIds,
    Log,
    PersonCopy,
    ResultCopy,
    TableCopy,
    compact_json,
)
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import DELETED, safe_id
from scorekeeper.store.imports import imported_files
from scorekeeper.store.models import (
    AliasRow,
    EntryRow,
    GameRow,
    GrantRow,
    PastResultRow,
    PersonRow,
    TableRow,
    local,
)
from scorekeeper.store.past_results import as_result, result_rows
from scorekeeper.store.payments import read_payments
from scorekeeper.store.records import Role
from scorekeeper.store.seasons import as_season, season_rows
from scorekeeper.store.summaries import read_summary

# How many of a file's ids are tried, in looking for its table.
IDS_LOOKED_UP = 200


@dataclass(frozen=True)
class Snapshot:
    """All of a table at one `revision`, which is None for a table that is yet to be made.

    `copy` goes by permanent ids. `people`, `games`, `results` and `seasons` give the id of the row
    that holds each of those. `imports` is how many imports the table has taken.
    """

    id: str
    copy: TableCopy
    revision: int | None = None
    imports: int = 0
    people: Mapping[str, str] = field(default_factory=dict)
    games: Mapping[str, str] = field(default_factory=dict)
    results: Mapping[str, str] = field(default_factory=dict)
    seasons: Mapping[str, str] = field(default_factory=dict)


class TableCopies:
    """Tables under their permanent ids, as exports and merges need them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, table_id: str) -> TableCopy:
        """Return all that a table holds. Raises `Missing`."""
        return self.snapshot(table_id).copy

    def snapshot(self, table_id: str) -> Snapshot:
        """Read a table at one moment, with its revision and its rows' ids. Nothing is replayed."""
        with self._database.reading() as session:
            table = session.get(TableRow, safe_id(table_id))
            if table is None or table.hidden:
                raise Missing(table_id)
            return read_snapshot(session, table)

    def ids_of_games(self, table_id: str, *game_ids: str) -> dict[str, GameIds]:
        """Return the permanent ids that each of these games' exports carries, by its address."""
        games = select(GameRow.id, GameRow.permanent_id, GameRow.people)
        games = games.where(col(GameRow.id).in_(game_ids))
        aliases = select(AliasRow.alias, AliasRow.target).where(AliasRow.table_id == table_id)
        former_ids = defaultdict(list)
        with self._database.reading() as session:
            if (table := session.get(TableRow, table_id)) is None:
                raise Missing(table_id)
            people = _read_people(session, table_id)
            rows = session.exec(games).all()
            for alias, target in session.exec(aliases):
                former_ids[target].append(alias)
        found = {}
        for address, permanent_id, seats in rows:
            # Its table may have been merged into another since the caller looked.
            if not people.keys() >= set(seats.values()):
                raise Missing(address)
            players = {name: people[who]._replace(listed=False) for name, who in seats.items()}
            in_use = [base_id(permanent_id), table.permanent_id, *(p.id for p in players.values())]
            merged = {alias: target for target in in_use for alias in former_ids[target]}
            found[address] = GameIds(permanent_id, table.permanent_id, players, merged)
        return found

    def game_address(self, table_id: str, permanent_id: str) -> str | None:
        """Return the address of the table's game that has this permanent id."""
        here = GameRow.table_id == table_id, GameRow.permanent_id == permanent_id
        with self._database.connect() as connection:
            return connection.scalar(select(GameRow.id).where(*here))

    def matching_tables(self, theirs: TableCopy, device: str, role: Role) -> list[str]:
        """List the tables that `theirs` is a copy of, and then those that have one of its games.

        Only tables where the device has this role are looked at, the last played at first.
        """
        allowed = (
            select(TableRow.id)
            .join(GrantRow)
            .where(GrantRow.device == fingerprint(device), GrantRow.role >= int(role))
            .order_by(col(TableRow.updated).desc())
        )
        ids = theirs.all_ids(theirs.id)[:IDS_LOOKED_UP]
        targets = select(AliasRow.target).where(
            AliasRow.table_id == TableRow.id, col(AliasRow.alias).in_(ids)
        )
        games = list(islice(reversed(list(theirs.games)), IDS_LOOKED_UP))
        with_a_game = select(GameRow.table_id).where(col(GameRow.permanent_id).in_(games))
        clues = (
            col(TableRow.permanent_id).in_(ids),
            col(TableRow.permanent_id).in_(targets),
            col(TableRow.id).in_(with_a_game),
        )
        with self._database.reading() as session:
            found = (
                table_id for clue in clues for table_id in session.exec(allowed.where(clue)).all()
            )
            return list(dict.fromkeys(found))

    def merged_into(self, table_id: str, device: str) -> str | None:
        """Return the table that this one was merged into, if the device may open it."""
        tables = self.matching_tables(TableCopy(safe_id(table_id)), device, Role.WATCH)
        return tables[0] if tables else None


def read_snapshot(session: Session, table: TableRow) -> Snapshot:
    """Read all of a table within a transaction."""
    people = _read_people(session, table.id)
    person_ids = {row_id: person.id for row_id, person in people.items()}
    games = _read_games(session, table.id, person_ids)
    results = result_rows(session, table.id)
    seasons = season_rows(session, table.id)
    payments = read_payments(session.connection(), table.id)
    query = select(AliasRow.alias, AliasRow.target).where(AliasRow.table_id == table.id)
    aliases = session.exec(query.order_by(col(AliasRow.alias))).all()
    copy = TableCopy(
        id=table.permanent_id,
        name=table.name,
        players_may_save=table.players_may_save,
        pays_as_it_goes=table.pays_as_it_goes,
        people={person.id: person for person in people.values()},
        games={game.id: game for game in games.values()},
        results={row.permanent_id: _result_copy(row, person_ids) for row in results},
        seasons={row.permanent_id: replace(as_season(row), id=row.permanent_id) for row in seasons},
        payments={payment.id: payment.with_people(person_ids) for payment in payments},
        imported={file.id: file for file in imported_files(session, table.id)},
        merged={alias: target for alias, target in aliases if target != DELETED},
        deleted={alias for alias, target in aliases if target == DELETED},
    )
    return Snapshot(
        table.id,
        copy,
        table.revision,
        table.imports,
        people={person.id: row_id for row_id, person in people.items()},
        games={game.id: row_id for row_id, game in games.items()},
        results={row.permanent_id: row.id for row in results},
        seasons={row.permanent_id: row.id for row in seasons},
    )


def _read_games(
    session: Session, table_id: str, person_ids: Mapping[str, str]
) -> dict[str, GameCopy]:
    """Return a table's games by row id, the oldest first.

    `person_ids` gives each person's permanent id. The logs stay JSON text, which is not parsed.
    """
    connection = session.connection()
    entries = (
        select(EntryRow.game_id, cast(EntryRow.data, Text))
        .join(GameRow)
        .where(GameRow.table_id == table_id)
        .order_by(col(EntryRow.game_id), col(EntryRow.number))
    )
    logs = {
        game_id: ",".join(data for _, data in rows).encode()
        for game_id, rows in groupby(connection.execute(entries), lambda row: row[0])
    }
    query = select(GameRow).where(GameRow.table_id == table_id)
    games = {}
    for row in connection.execute(query.order_by(col(GameRow.started), col(GameRow.id))):
        opening = compact_json(row.opening).removesuffix(b"}")
        text = opening + b',"entries":[' + logs.pop(row.id, b"") + b"]}"
        games[row.id] = GameCopy(
            row.permanent_id,
            Log(text, row.size, partial(_summary_by_name, row.tag, row.summary)),
            local(row.started, row.utc_offset),
            {name: person_ids[person] for name, person in row.people.items()},
            row.label,
            row.note,
            row.round_number,
            row.is_final,
        )
    return games


def _result_copy(row: PastResultRow, person_ids: Mapping[str, str]) -> ResultCopy:
    return ResultCopy(
        row.permanent_id,
        as_result(row),
        {name: person_ids[person] for name, person in row.people.items()},
        row.corrected and row.corrected.astimezone(UTC),
    )


def _read_people(session: Session, table_id: str) -> dict[str, PersonCopy]:
    """Return a table's people by row id, the most games first."""
    query = select(PersonRow).where(PersonRow.table_id == table_id)
    return {
        row.id: PersonCopy(
            row.permanent_id,
            row.name,
            tuple(row.other_names or ()),
            row.renamed and row.renamed.astimezone(UTC),
            row.listed,
        )
        for row in session.exec(query.order_by(col(PersonRow.games).desc(), col(PersonRow.name)))
    }


def _summary_by_name(tag: str, text: str) -> GameSummary | None:
    """Parse a stored summary, and put the players' names in place of the rows' ids."""
    summary = read_summary(tag, text)
    return summary and summary.with_ids("", summary.started, summary.names)
