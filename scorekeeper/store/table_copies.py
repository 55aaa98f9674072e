"""Reads a table out under its permanent ids, and finds the table that a file belongs to."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC
from functools import partial
from itertools import groupby, islice
from typing import Any

from sqlalchemy import Select, Text, cast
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
    PersonRow,
    TableRow,
    local,
)
from scorekeeper.store.past_results import as_written, result_rows
from scorekeeper.store.payments import read_payments
from scorekeeper.store.records import Role
from scorekeeper.store.seasons import as_season, season_rows
from scorekeeper.store.summaries import read_summary

# Of a file's ids, in looking for its table.
IDS_LOOKED_UP = 200


@dataclass(frozen=True)
class Snapshot:
    """A table at one `revision`, which is None for a table that is yet to be made.

    `people`, `games`, `results` and `seasons` give the row of each permanent id.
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
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, table_id: str) -> TableCopy:
        return self.snapshot(table_id).copy

    def snapshot(self, table_id: str) -> Snapshot:
        """The table at one moment. Nothing is replayed."""
        with self._database.reading() as session:
            table = session.get(TableRow, safe_id(table_id))
            if table is None or table.hidden:
                raise Missing(table_id)
            return read_snapshot(session, table)

    def ids_of_games(self, table_id: str, *game_ids: str) -> dict[str, GameIds]:
        """The ids that an export of each of these games carries, by game."""
        games = select(GameRow.id, GameRow.permanent_id, GameRow.people)
        games = games.where(col(GameRow.id).in_(game_ids))
        pointers = select(AliasRow.alias, AliasRow.target).where(AliasRow.table_id == table_id)
        former = defaultdict(list)
        with self._database.reading() as session:
            if (table := session.get(TableRow, table_id)) is None:
                raise Missing(table_id)
            people, rows = _people(session, table_id), session.exec(games).all()
            for alias, target in session.exec(pointers):
                former[target].append(alias)
        found = {}
        for own, permanent_id, seats in rows:
            # Its table may have been merged into another since the caller looked.
            if not people.keys() >= set(seats.values()):
                raise Missing(own)
            seated = {name: people[who]._replace(listed=False) for name, who in seats.items()}
            kept = [base_id(permanent_id), table.permanent_id, *(p.id for p in seated.values())]
            merged = {alias: target for target in kept for alias in former[target]}
            found[own] = GameIds(permanent_id, table.permanent_id, seated, merged)
        return found

    def game_row(self, table_id: str, permanent_id: str) -> str | None:
        here = GameRow.table_id == table_id, GameRow.permanent_id == permanent_id
        with self._database.connect() as connection:
            return connection.scalar(select(GameRow.id).where(*here))

    def homes_of(self, theirs: TableCopy, device: str, role: Role) -> list[str]:
        """The tables that this is a copy of, and then those with a game of it, the latest first.

        Only tables where the device has this role are looked at.
        """
        open_to_it = (
            select(TableRow.id)
            .join(GrantRow)
            .where(GrantRow.device == fingerprint(device), GrantRow.role >= int(role))
            .order_by(col(TableRow.updated).desc())
        )
        ids = theirs.all_ids(theirs.id)[:IDS_LOOKED_UP]
        pointed = select(AliasRow.target).where(
            AliasRow.table_id == TableRow.id, col(AliasRow.alias).in_(ids)
        )
        games = list(islice(reversed(list(theirs.games)), IDS_LOOKED_UP))
        holding = select(GameRow.table_id).where(col(GameRow.permanent_id).in_(games))
        clues = (
            col(TableRow.permanent_id).in_(ids),
            col(TableRow.permanent_id).in_(pointed),
            col(TableRow.id).in_(holding),
        )
        with self._database.reading() as session:
            found = (own for clue in clues for own in session.exec(open_to_it.where(clue)).all())
            return list(dict.fromkeys(found))

    def successor(self, table_id: str, device: str) -> str | None:
        """The table that the one at this address was merged into, if this device may open it."""
        return next(iter(self.homes_of(TableCopy(safe_id(table_id)), device, Role.WATCH)), None)


def read_snapshot(session: Session, table: TableRow) -> Snapshot:
    connection = session.connection()
    people = _people(session, table.id)
    ids = {own: person.id for own, person in people.items()}

    def seated(seats: Mapping[str, str]) -> dict[str, str]:
        return {name: ids[person] for name, person in seats.items()}

    # The entries stay text, as a `Log` keeps them.
    entries = (
        select(EntryRow.game_id, cast(EntryRow.data, Text))
        .join(GameRow)
        .where(GameRow.table_id == table.id)
        .order_by(col(EntryRow.game_id), col(EntryRow.number))
    )
    logs = {
        game_id: ",".join(row[1] for row in rows).encode()
        for game_id, rows in groupby(connection.execute(entries), lambda row: row[0])
    }
    query = Select[*tuple[Any, ...]](
        *(getattr(GameRow, name).label(name) for name in GameRow.model_fields)
    ).where(col(GameRow.table_id) == table.id)
    games, game_rows = {}, {}
    for row in connection.execute(query.order_by(col(GameRow.started), col(GameRow.id))):
        text = compact_json(row.opening)[:-1] + b',"entries":[' + logs.pop(row.id, b"") + b"]}"
        log = Log(text, row.size, partial(_summary_by_name, row.tag, row.summary))
        started, own = local(row.started, row.utc_offset), row.permanent_id
        games[own] = GameCopy(
            own,
            log,
            started,
            seated(row.people),
            row.label,
            row.note,
            row.round_number,
            row.is_final,
        )
        game_rows[own] = row.id
    results, seasons = result_rows(session, table.id), season_rows(session, table.id)
    pointers = select(AliasRow.alias, AliasRow.target).where(AliasRow.table_id == table.id)
    aliases = session.exec(pointers.order_by(col(AliasRow.alias))).all()
    copy = TableCopy(
        id=table.permanent_id,
        name=table.name,
        players_may_save=table.players_may_save,
        pays_as_it_goes=table.pays_as_it_goes,
        people={person.id: person for person in people.values()},
        games=games,
        results={
            r.permanent_id: ResultCopy(
                r.permanent_id,
                as_written(r),
                seated(r.people),
                r.corrected and r.corrected.astimezone(UTC),
            )
            for r in results
        },
        seasons={s.permanent_id: replace(as_season(s), id=s.permanent_id) for s in seasons},
        payments={p.id: p.with_people(ids) for p in read_payments(connection, table.id)},
        imported={file.id: file for file in imported_files(session, table.id)},
        merged={alias: target for alias, target in aliases if target != DELETED},
        deleted={alias for alias, target in aliases if target == DELETED},
    )
    return Snapshot(
        table.id,
        copy,
        table.revision,
        table.imports,
        {permanent: own for own, permanent in ids.items()},
        game_rows,
        {row.permanent_id: row.id for row in results},
        {row.permanent_id: row.id for row in seasons},
    )


def _people(session: Session, table_id: str) -> dict[str, PersonCopy]:
    """By row, the regulars first."""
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


def _summary_by_name(tag: str, kept: str) -> GameSummary | None:
    summary = read_summary(tag, kept)
    return summary and summary.with_ids("", summary.started, summary.names)
