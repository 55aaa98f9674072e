"""Stores what `combine` has worked out: all of it or none, without holding other writers up.

New rows go in small batches to a hidden table. One short transaction then checks that the real
table has not changed meanwhile, and hands them over.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, timedelta
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, bindparam, exc, tuple_
from sqlmodel import Session, col, delete, func, insert, select, update

from scorekeeper.ledger import sizes
from scorekeeper.ledger.combining import Combined
from scorekeeper.ledger.logs import in_common
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.table_copy import GameCopy, PersonCopy, ResultCopy, players_of
from scorekeeper.store.aliases import DELETED
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing, StoreUnavailable
from scorekeeper.store.ids import new_id
from scorekeeper.store.models import (
    METADATA,
    AliasRow,
    EntryRow,
    GameRow,
    GrantRow,
    LinkRow,
    Model,
    PastResultRow,
    PaymentRow,
    PersonRow,
    ReportRow,
    SeasonRow,
    TableRow,
    now,
)
from scorekeeper.store.payments import payment_values
from scorekeeper.store.summaries import summary_text
from scorekeeper.store.table_copies import Snapshot
from scorekeeper.store.tables import add_table, lock_table

T = TypeVar("T")
Values = dict[str, Any]

GAMES_AT_ONCE, ROWS_AT_ONCE = 50, 2000
# A hidden table that is older than this was left by a process that died.
LONGEST_WRITE = timedelta(hours=1)

_STAGED: tuple[type[Model], ...] = PersonRow, GameRow, PastResultRow, PaymentRow, AliasRow


class Overtaken(Exception):
    """A table changed after its snapshot was taken. Nothing was stored."""


class Combining:
    def __init__(self, database: Database, room: sizes.Room) -> None:
        self._database, self.room = database, room

    def write(
        self, ours: Snapshot, combined: Combined, device: str, other: Snapshot | None = None
    ) -> None:
        """Make the table what `combine` found. A new one is kept by `device`.

        With `other`, that is the table which was combined with it. Its games keep their addresses,
        its phones come along, and the rest of it goes.
        """
        size = self.size_after(ours, combined)
        rows = _Rows(ours, combined, other)
        with self._database.writing() as session:
            session.add(TableRow(id=rows.stage, permanent_id="", name="", hidden=True))
        try:
            for batch in rows.staged():
                with self._database.writing() as session:
                    for model, values in batch:
                        insert_rows(session.connection(), model, values)
            rows.prepare()
            with self._database.writing() as session:
                rows.hand_over(session, device).size = size
        except (Missing, exc.IntegrityError) as error:
            raise Overtaken from error
        finally:
            self._sweep(rows.stage)
        if other:
            self._sweep(other.id)

    def size_after(self, ours: Snapshot, combined: Combined) -> int:
        """Raises `Illegal` where the table would outgrow its file."""
        size, grows = sizes.of_table(combined.table), combined.games.added or combined.results.added
        # A backup of a table that was full must still come back.
        self.room.require(size, finishing=not (grows and ours.copy.people))
        return size

    def sweep_leftovers(self) -> None:
        left = select(TableRow.id).where(TableRow.hidden, TableRow.updated < now() - LONGEST_WRITE)
        with self._database.connect() as connection:
            ids = connection.scalars(left).all()
        for table_id in ids:
            self._sweep(table_id)

    def _sweep(self, table_id: str) -> None:
        """Delete a hidden table, a little at a time. What is left waits for `sweep_leftovers`."""
        with suppress(StoreUnavailable):
            for model in _STAGED:
                table = METADATA.tables[str(model.__tablename__)]
                some = select(*table.primary_key).where(table.c.table_id == table_id)
                some = some.limit(GAMES_AT_ONCE if model is GameRow else ROWS_AT_ONCE)
                while self._any(some):
                    with self._database.writing() as session:
                        session.exec(delete(table).where(tuple_(*table.primary_key).in_(some)))
            with self._database.writing() as session:
                session.exec(delete(TableRow).where(col(TableRow.id) == table_id))

    def _any(self, query: Any) -> bool:
        with self._database.connect() as connection:
            return connection.execute(query.limit(1)).first() is not None


class _Rows:
    """The rows that one combination adds, changes and removes, under the table's own ids."""

    def __init__(self, ours: Snapshot, combined: Combined, other: Snapshot | None) -> None:
        self.ours, self.combined, self.other, self.stage = ours, combined, other, new_id()
        self.people = {**ours.people, **{p.id: new_id() for p in combined.people.added}}
        self.games_played = self._count_games()
        # A merged table's row stays where its log is the one that holds, for the phones on it.
        theirs = {id(game.log): own for own, game in other.copy.games.items()} if other else {}
        arriving = [*combined.games.added, *(new for _, new in combined.games.changed)]
        self.moved = {
            game.id: other.games[theirs[id(game.log)]]
            for game in arriving
            if other and id(game.log) in theirs
        }
        self.updates: list[tuple[type[Model], list[Values]]] = []
        self.rewritten: list[str] = []
        self.played_on: list[str] = []
        self.entries: list[Values] = []
        self.old_pointers: list[str] = []

    def staged(self) -> Iterator[list[tuple[type[Model], list[Values]]]]:
        """The new rows, in batches."""
        combined, stage = self.combined, {"table_id": self.stage}
        games = (game for game in combined.games.added if game.id not in self.moved)
        for some in _batches(games, GAMES_AT_ONCE):
            rows, entries = [], []
            for game in some:
                row = self._game(game, new_id()) | stage | {"key": new_id()}
                rows.append(row | {"updated": row["started"]})
                entries += _entries(game, row)
            yield [(GameRow, rows), (EntryRow, entries)]
        new_ids = self._pointers().items() - self._pointers(before=True).items()
        for model, values in (
            (PersonRow, (self._person(p) | {"last_game_id": ""} for p in combined.people.added)),
            (PaymentRow, (payment_values(p.between(self.people)) for p in combined.payments.added)),
            (AliasRow, ({"alias": alias, "target": target} for alias, target in new_ids)),
            (
                PastResultRow,
                (
                    self._result(result, new_id()) | {"number": number}
                    for number, result in enumerate(combined.results.added, 1)
                ),
            ),
        ):
            for batch in _batches(values, ROWS_AT_ONCE):
                yield [(model, [row | stage for row in batch])]

    def prepare(self) -> None:
        """Work out the changes to rows that exist, before the lock is taken."""
        ours, combined = self.ours, self.combined
        games = [self._game(combined.table.games[own], row) for own, row in self.moved.items()]
        for old, new in combined.games.changed:
            if new.id not in self.moved:
                games.append(row := self._game(new, ours.games[old.id]))
                if old.log is not new.log:
                    self._continue(old, new, row)
        people = {new.id for _, new in combined.people.changed} | self.games_played.keys()
        people &= ours.people.keys() & combined.table.people.keys()
        self.updates = [
            (GameRow, [row | {"table_id": ours.id} for row in games]),
            (PersonRow, [self._person(combined.table.people[own]) for own in people]),
            (
                PastResultRow,
                [self._result(new, ours.results[new.id]) for _, new in combined.results.changed],
            ),
            (
                PaymentRow,
                [
                    payment_values(new.between(self.people)) | {"table_id": ours.id}
                    for _, new in combined.payments.changed
                ],
            ),
        ]
        before, after = self._pointers(before=True), self._pointers()
        self.old_pointers = [alias for alias in before if after.get(alias) != before[alias]]

    def hand_over(self, session: Session, device: str) -> TableRow:
        """Apply everything, within one transaction. Raises `Missing` if a table has changed."""
        ours, combined, other = self.ours, self.combined, self.other
        table = self._lock(session, device)
        session.flush()
        run = session.connection()
        replaced = (old for old, new in combined.games.changed if new.id in self.moved)
        games = [ours.games[game.id] for game in (*combined.games.removed, *replaced)]
        # Deleting many games takes long, so they are swept away with the hidden table.
        gone = [{"id": game, "table_id": self.stage} for game in games]
        _delete(run, col(EntryRow.game_id), self.rewritten)
        _delete(run, col(ReportRow.game_id), self.played_on)
        _delete(run, col(PastResultRow.id), [ours.results[r.id] for r in combined.results.removed])
        _delete(run, col(SeasonRow.id), [ours.seasons[s.id] for s in combined.seasons.removed])
        payments = [payment.id for payment in combined.payments.removed]
        _delete(run, col(PaymentRow.id), payments, col(PaymentRow.table_id) == ours.id)
        _delete(run, col(AliasRow.alias), self.old_pointers, col(AliasRow.table_id) == ours.id)
        self._take_staged(run)
        for model, rows in self.updates:
            update_rows(run, model, rows)
        update_rows(run, GameRow, gone)
        for some in _batches(self.played_on, ROWS_AT_ONCE):
            run.execute(update(GameRow).where(col(GameRow.id).in_(some)).values(updated=now()))
        insert_rows(run, EntryRow, self.entries)
        for season in (*combined.seasons.added, *(new for _, new in combined.seasons.changed)):
            session.merge(self._season(season))
        for person in combined.people.removed:
            heir = self.people[combined.table.merged[person.id]]
            _pass_seat(session, _phone_of(session, self.people[person.id]), heir)
        if other:
            self._take_phones(session, other)
        session.flush()
        _delete(run, col(PersonRow.id), [self.people[p.id] for p in combined.people.removed])
        if combined.anything or other:
            # Above what a phone at either table has seen, so that every open page refreshes.
            table.change_count += 1 + (
                session.get_one(TableRow, other.id).change_count if other else 0
            )
            table.updated = now()
        return table

    def _lock(self, session: Session, device: str) -> TableRow:
        ours = self.ours
        # In one order, so that two merges cannot each wait for the other.
        for snapshot in sorted(filter(None, (ours, self.other)), key=lambda each: each.id):
            revision = snapshot.revision
            if revision is not None and lock_table(session, snapshot.id).revision != revision + 1:
                raise Missing(snapshot.id)
        if ours.revision is not None:
            return session.get_one(TableRow, ours.id)
        table = add_table(session, ours.copy.name, device, ours.id)
        table.permanent_id = ours.copy.id
        table.players_may_save = ours.copy.players_may_save
        table.pays_as_it_goes = ours.copy.pays_as_it_goes
        return table

    def _take_staged(self, run: Connection) -> None:
        table_id = self.ours.id
        numbers = select(func.max(PastResultRow.number)).where(PastResultRow.table_id == table_id)
        later = {"number": PastResultRow.number + (run.scalar(numbers) or 0)}
        for model in _STAGED:
            table = METADATA.tables[str(model.__tablename__)]
            values = {"table_id": table_id} | (later if model is PastResultRow else {})
            run.execute(update(table).where(table.c.table_id == self.stage).values(values))

    def _take_phones(self, session: Session, other: Snapshot) -> None:
        """Let the merged table's phones in, each in its greater role, and hide that table."""
        permanent = {row: own for own, row in other.people.items()}
        for old in session.exec(select(GrantRow).where(GrantRow.table_id == other.id)).all():
            new = session.get(GrantRow, (old.device, self.ours.id))
            new = new or GrantRow(device=old.device, table_id=self.ours.id, role=old.role)
            new.role = max(new.role, old.role)
            session.delete(old)
            session.add(new)
            if old.person_id and not new.person_id:
                person = self.combined.ids[permanent[old.person_id]]
                _pass_seat(session, new, self.people.get(person))
        session.exec(delete(LinkRow).where(col(LinkRow.table_id) == other.id))
        session.get_one(TableRow, other.id).hidden = True

    def _continue(self, old: GameCopy, new: GameCopy, row: Values) -> None:
        """Add the entries that are new, or replace the log where it does not begin with ours."""
        known = in_common(before := old.log.file(), new.log.file())
        if known < len(before["entries"]):
            self.rewritten.append(row["id"])
            known = 0
        self.played_on.append(row["id"])
        self.entries += _entries(new, row)[known:]

    def _count_games(self) -> Counter[str]:
        """By person whose games change, how many games and results they then have."""
        combined, touched = self.combined, set[str]()
        for added, changed, removed in (combined.games, combined.results):
            for each in (*added, *removed, *(side for pair in changed for side in pair)):
                touched.update(each.people.values())
        touched.update(person.id for _, person in combined.people.changed)
        played = combined.table.played
        counts = Counter(dict.fromkeys(touched, 0))
        for each in played:
            if not touched.isdisjoint(each.people.values()):
                counts.update(players_of(each) & touched)
        return counts

    def _pointers(self, *, before: bool = False) -> dict[str, str]:
        table = self.combined.before if before else self.combined.table
        return {**table.merged, **dict.fromkeys(table.deleted, DELETED)}

    def _seats(self, people: Mapping[str, str]) -> dict[str, str]:
        return {name: self.people[person] for name, person in people.items()}

    def _person(self, person: PersonCopy) -> Values:
        return {
            "id": self.people[person.id],
            "permanent_id": person.id,
            "name": person.name,
            "other_names": list(person.other_names),
            "renamed": person.renamed and person.renamed.astimezone(UTC),
            "games": self.games_played[person.id],
        }

    def _game(self, game: GameCopy, row_id: str) -> Values:
        started, seats, tag = game.started or self.combined.now, self._seats(game.people), new_id()
        summary = game.log.summary.seated(row_id, started, seats)
        return {
            "id": row_id,
            "permanent_id": game.id,
            "kind": summary.game_type,
            "opening": {key: value for key, value in game.log.file().items() if key != "entries"},
            "people": seats,
            "struck_out": list(summary.struck_out),
            "started": started.astimezone(UTC),
            "utc_offset": (started.utcoffset() or timedelta()) // timedelta(minutes=1),
            "version": summary.version,
            "tag": tag,
            "over": summary.over,
            "label": game.label,
            "note": game.note,
            "summary": summary_text(tag, summary),
            "size": game.log.size,
        }

    def _result(self, copy: ResultCopy, row_id: str) -> Values:
        return {
            "id": row_id,
            "permanent_id": copy.id,
            "game_type": copy.result.game_type,
            "day": copy.result.day,
            "people": self._seats(copy.people),
            "totals": dict(copy.result.totals),
            "places": dict(copy.result.places),
        }

    def _season(self, season: Season) -> SeasonRow:
        return SeasonRow(
            id=self.ours.seasons.get(season.id) or new_id(),
            permanent_id=season.id,
            table_id=self.ours.id,
            name=season.name,
            starts=season.starts.isoformat() if season.starts else None,
        )


def _entries(game: GameCopy, row: Values) -> list[Values]:
    return [
        {"game_id": row["id"], "number": number, "tag": row["tag"], "data": entry}
        for number, entry in enumerate(game.log.file()["entries"], 1)
    ]


def _phone_of(session: Session, person_id: str) -> GrantRow | None:
    return session.exec(select(GrantRow).where(GrantRow.person_id == person_id)).first()


def _pass_seat(session: Session, phone: GrantRow | None, person_id: str | None) -> None:
    """Give a phone this person's seat, unless they have a phone already."""
    if phone and person_id:
        phone.person_id = None if _phone_of(session, person_id) else person_id


def _batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def insert_rows(run: Connection, model: type[Model], rows: Sequence[Values]) -> None:
    if rows:
        run.execute(insert(METADATA.tables[str(model.__tablename__)]), rows)


def update_rows(run: Connection, model: type[Model], rows: Sequence[Values]) -> None:
    """Set the given columns of each row, which is found by its primary key."""
    if rows:
        table = METADATA.tables[str(model.__tablename__)]
        keys = [column.name for column in table.primary_key]
        statement = update(table).where(*(table.c[k] == bindparam(f"by_{k}") for k in keys))
        run.execute(
            statement, [{f"by_{k}" if k in keys else k: v for k, v in row.items()} for row in rows]
        )


def _delete(run: Connection, column: Any, values: Sequence[str], *where: Any) -> None:
    for some in _batches(values, ROWS_AT_ONCE):
        run.execute(delete(column.table).where(column.in_(some), *where))
