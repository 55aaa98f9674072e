"""Stores what `combine` has worked out: all of it or none, without holding other writers up.

Much is written in small batches, where no reader sees it. One short transaction then hands it
over. Each step first checks that the table is still as it was.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial

from sqlalchemy import Connection, bindparam, exc, tuple_
from sqlmodel import Session, col, delete, func, select, update

from scorekeeper.ledger import sizes
from scorekeeper.ledger.colours import INKS
from scorekeeper.ledger.combining import Combined
from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.table_copy import GameCopy, PersonCopy, ResultCopy, players_of
from scorekeeper.store.bulk import (
    ROWS_AT_ONCE,
    Values,
    batches,
    delete_rows,
    insert_rows,
    table_of,
    update_rows,
)
from scorekeeper.store.database import Database
from scorekeeper.store.errors import StoreUnavailable
from scorekeeper.store.ids import alias_targets, new_id
from scorekeeper.store.imports import import_row
from scorekeeper.store.models import (
    AliasRow,
    EntryRow,
    FormerAddressRow,
    GameRow,
    GrantRow,
    ImportRow,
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
from scorekeeper.store.people import pass_seat, phone_of
from scorekeeper.store.summaries import summary_text
from scorekeeper.store.table_copies import Snapshot
from scorekeeper.store.tables import locked_row, new_table_row, open_table

# A hidden table that is older than this was left by a process that died.
LONGEST_WRITE = timedelta(hours=1)

GAMES_AT_ONCE = 50
# These wait at a hidden table. Payments are too many to move, so they wait at their own.
STAGED: tuple[type[Model], ...] = PersonRow, GameRow, PastResultRow, AliasRow

Batch = list[tuple[type[Model], list[Values]]]
Step = Callable[[Session], None]


class Overtaken(Exception):
    """A table changed after its snapshot was taken. Nothing was stored."""


class Combining:
    def __init__(self, database: Database, room: sizes.Room) -> None:
        self._database, self._room = database, room

    def write(
        self, ours: Snapshot, combined: Combined, device: str, other: Snapshot | None = None
    ) -> None:
        """Make the table what `combine` found. A new one is kept by `device`.

        With `other`, that is the table which was combined with it. Its games keep their addresses,
        its phones come along, and the rest of it goes.
        """
        rows = CombinedRows(ours, combined, other)
        writing = _Writing(rows, device, self.size_after(ours, combined))
        steps = writing.steps(self._left_waiting(ours))
        try:
            for together in [list(steps)] if rows.few else ([step] for step in steps):
                with self._database.writing() as session:
                    for step in together:
                        step(session)
        except exc.IntegrityError as error:
            raise Overtaken from error  # the same new table, made twice at once
        finally:
            for table_id in (rows.stage, *writing.made, *([other.id] if other else [])):
                self._sweep(table_id)

    def size_after(self, ours: Snapshot, combined: Combined) -> int:
        """The table's new size. Raises `Illegal` where it would outgrow its file."""
        size, grows = sizes.of_table(combined.table), combined.games.added or combined.results.added
        # A backup of a table that was full must still come back.
        self._room.require(size, finishing=not (grows and ours.copy.people))
        return size

    def sweep_leftovers(self) -> None:
        left = select(TableRow.id).where(TableRow.hidden, TableRow.updated < now() - LONGEST_WRITE)
        with self._database.connect() as connection:
            ids = connection.scalars(left).all()
        for table_id in ids:
            self._sweep(table_id)

    def _left_waiting(self, ours: Snapshot) -> list[str]:
        """The payments that an import wrote and never handed over."""
        waiting = PaymentRow.table_id == ours.id, PaymentRow.import_number > ours.imports
        with self._database.connect() as connection:
            return list(connection.scalars(select(PaymentRow.id).where(*waiting)))

    def _sweep(self, table_id: str) -> None:
        """Delete a table if it is hidden, a little at a time. What is left waits for a restart."""
        hidden = select(TableRow.id).where(TableRow.id == table_id, TableRow.hidden)
        with suppress(StoreUnavailable), self._database.connect() as reader:
            if not reader.scalar(hidden):
                return
            for table in [*map(table_of, STAGED), table_of(PaymentRow)]:
                some = select(*table.primary_key).where(table.c.table_id == table_id)
                most = GAMES_AT_ONCE if table is table_of(GameRow) else ROWS_AT_ONCE
                while reader.execute(some.limit(1)).first():
                    with self._database.writing() as session:
                        session.exec(
                            delete(table).where(tuple_(*table.primary_key).in_(some.limit(most)))
                        )
            with self._database.writing() as session:
                session.exec(delete(TableRow).where(col(TableRow.id) == table_id))


class CombinedRows:
    """The rows that one combination adds, changes and removes. `stage` is a hidden table's id."""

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
        before, after = alias_targets(combined.before), alias_targets(combined.table)
        self.old_pointers = [alias for alias in before if after.get(alias) != before[alias]]
        self.new_pointers = after.items() - before.items()
        self._prepare()

    @property
    def few(self) -> bool:
        """Is it little enough for one short transaction?"""
        combined = self.combined
        pointers = len(combined.table.merged) - len(combined.before.merged)
        added = (
            len(combined.people.added) + len(combined.results.added) + len(combined.payments.added)
        )
        return len(combined.games.added) <= GAMES_AT_ONCE and pointers + added <= ROWS_AT_ONCE

    def staged(self, number: int) -> Iterator[Batch]:
        """The new rows in batches, for the table's import of this number."""
        combined, stage = self.combined, {"table_id": self.stage}
        games = (game for game in combined.games.added if game.id not in self.moved)
        for some in batches(games, GAMES_AT_ONCE):
            rows, entries = [], []
            for game in some:
                row = self._game(game, new_id()) | stage | {"key": new_id()}
                rows.append(row | {"updated": row["started"]})
                entries += _entries(game, row)
            yield [(GameRow, rows), (EntryRow, entries)]
        kinds: tuple[tuple[type[Model], Iterator[Values]], ...] = (
            (
                PersonRow,
                (
                    self._person(person) | {"last_game_id": "", "colour": place % len(INKS)}
                    for place, person in enumerate(combined.people.added, len(self.ours.people))
                ),
            ),
            (AliasRow, ({"alias": alias, "target": target} for alias, target in self.new_pointers)),
            (
                PastResultRow,
                (
                    self._result(result, new_id()) | {"number": number}
                    for number, result in enumerate(combined.results.added, 1)
                ),
            ),
        )
        for model, values in kinds:
            for batch in batches(values, ROWS_AT_ONCE):
                yield [(model, [row | stage for row in batch])]
        waiting = {"table_id": self.ours.id, "import_number": number}
        for payments in batches(combined.payments.added, ROWS_AT_ONCE):
            yield [
                (
                    PaymentRow,
                    [payment_values(p.with_people(self.people)) | waiting for p in payments],
                )
            ]

    def _prepare(self) -> None:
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
                    payment_values(new.with_people(self.people)) | {"table_id": ours.id}
                    for _, new in combined.payments.changed
                ],
            ),
        ]

    def hand_over(self, session: Session, table: TableRow) -> None:
        """Give the table its new rows and apply the rest, in a transaction that has its lock."""
        ours, combined, other = self.ours, self.combined, self.other
        table.imports += 1
        session.flush()
        run = session.connection()
        replaced = (old for old, new in combined.games.changed if new.id in self.moved)
        games = [ours.games[game.id] for game in (*combined.games.removed, *replaced)]
        # Deleting many games takes long, so they are swept away with the hidden table.
        gone = [{"id": game, "table_id": self.stage} for game in games]
        delete_rows(run, col(EntryRow.game_id), self.rewritten)
        delete_rows(run, col(ReportRow.game_id), self.played_on)
        delete_rows(
            run, col(PastResultRow.id), [ours.results[r.id] for r in combined.results.removed]
        )
        delete_rows(run, col(SeasonRow.id), [ours.seasons[s.id] for s in combined.seasons.removed])
        payments = [payment.id for payment in combined.payments.removed]
        delete_rows(run, col(PaymentRow.id), payments, col(PaymentRow.table_id) == ours.id)
        delete_rows(run, col(AliasRow.alias), self.old_pointers, col(AliasRow.table_id) == ours.id)
        self._take_staged(run)
        for model, rows in self.updates:
            update_rows(run, model, rows)
        update_rows(run, GameRow, gone)
        for some in batches(self.played_on, ROWS_AT_ONCE):
            run.execute(update(GameRow).where(col(GameRow.id).in_(some)).values(updated=now()))
        insert_rows(run, EntryRow, self.entries)
        for season in (*combined.seasons.added, *(new for _, new in combined.seasons.changed)):
            session.merge(self._season(season))
        files = combined.imported
        emptied = [file.id for file in files.removed]
        delete_rows(run, col(ImportRow.id), emptied, col(ImportRow.table_id) == ours.id)
        for file in (*files.added, *(new for _, new in files.changed)):
            session.merge(import_row(ours.id, file))
        for person in combined.people.removed:
            heir = self.people[combined.table.merged[person.id]]
            pass_seat(session, phone_of(session, self.people[person.id]), heir)
        if other:
            self._take_phones(session, other)
            self._forward_addresses(run, other)
        session.flush()
        delete_rows(run, col(PersonRow.id), [self.people[p.id] for p in combined.people.removed])
        if combined.has_changes or other:
            # Above what a phone at either table has seen, so that every open page refreshes.
            table.change_count += 1 + (
                session.get_one(TableRow, other.id).change_count if other else 0
            )
            table.updated = now()

    def _take_staged(self, run: Connection) -> None:
        table_id = self.ours.id
        numbers = select(func.max(PastResultRow.number)).where(PastResultRow.table_id == table_id)
        later = {"number": PastResultRow.number + (run.scalar(numbers) or 0)}
        for model in STAGED:
            table = table_of(model)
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
                pass_seat(session, new, self.people.get(person))
        session.exec(delete(LinkRow).where(col(LinkRow.table_id) == other.id))
        merged = session.get_one(TableRow, other.id)
        merged.hidden, merged.revision = True, merged.revision + 1

    def _forward_addresses(self, run: Connection, other: Snapshot) -> None:
        """Of two rows of one game only one stays, and the other's address then leads to it."""
        combined, ours = self.combined, self.ours
        kept = {
            own: ours.games.get(combined.former_ids.get(own, own)) for own in combined.table.games
        }
        rows = kept | self.moved
        copies = [(row, own) for own, row in kept.items()]
        copies += [(row, combined.ids.get(own, "")) for own, row in other.games.items()]
        gone = [
            {"old": row, "new": rows[own]}
            for row, own in copies
            if row and rows.get(own, row) != row
        ]
        if gone:
            earlier = update(FormerAddressRow).where(
                col(FormerAddressRow.game_id) == bindparam("old")
            )
            run.execute(earlier.values(game_id=bindparam("new")), gone)
        insert_rows(
            run, FormerAddressRow, [{"address": g["old"], "game_id": g["new"]} for g in gone]
        )

    def _continue(self, old: GameCopy, new: GameCopy, row: Values) -> None:
        """Add the entries that are new, or replace the log where it does not begin with ours."""
        known = common_entry_count(before := old.log.file(), new.log.file())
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
        played = combined.table.games_and_results
        counts = Counter(dict.fromkeys(touched, 0))
        for each in played:
            if not touched.isdisjoint(each.people.values()):
                counts.update(players_of(each) & touched)
        return counts

    def _seats(self, people: Mapping[str, str]) -> dict[str, str]:
        return {name: self.people[person] for name, person in people.items()}

    def _person(self, person: PersonCopy) -> Values:
        return {
            "id": self.people[person.id],
            "permanent_id": person.id,
            "name": person.name,
            "other_names": list(person.other_names),
            "renamed": person.renamed and person.renamed.astimezone(UTC),
            "listed": person.listed,
            "games": self.games_played[person.id],
        }

    def _game(self, game: GameCopy, row_id: str) -> Values:
        started, seats, tag = game.started or self.combined.now, self._seats(game.people), new_id()
        summary = game.log.summary.with_ids(row_id, started, seats)
        return {
            "id": row_id,
            "permanent_id": game.id,
            "game_type": summary.game_type,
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
            "round_number": game.round_number,
            "is_final": game.is_final,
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
            "corrected": copy.corrected and copy.corrected.astimezone(UTC),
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


class _Writing:
    """One combination on its way into the database. `made` has a new table's id, once it exists."""

    def __init__(self, rows: CombinedRows, device: str, size: int) -> None:
        self._rows, self._ours, self._device, self._size = rows, rows.ours, device, size
        self._revision = self._ours.revision or 0
        self.made: list[str] = []

    def steps(self, left_waiting: list[str]) -> Iterator[Step]:
        yield self._begin
        for payments in batches(left_waiting, ROWS_AT_ONCE):
            yield partial(self._forget, payments)
        for batch in self._rows.staged(self._ours.imports + 1):
            yield partial(self._stage, batch)
        yield self._finish

    def _begin(self, session: Session) -> None:
        ours = self._ours
        if ours.revision is None:
            row = new_table_row(ours.copy.name)
            row.id, row.permanent_id, row.hidden = ours.id, ours.copy.id, True
            row.players_may_save = ours.copy.players_may_save
            row.pays_as_it_goes = ours.copy.pays_as_it_goes
            session.add(row)
            session.flush()
            self.made.append(ours.id)
        # A new revision stops any other import that is under way at this table.
        table = self._lock(session)
        table.revision = self._revision = self._revision + 1
        session.add(TableRow(id=self._rows.stage, permanent_id="", name="", hidden=True))
        session.flush()

    def _forget(self, payments: list[str], session: Session) -> None:
        here = col(PaymentRow.table_id) == self._lock(session).id
        waiting = col(PaymentRow.import_number) > self._ours.imports
        delete_rows(session.connection(), col(PaymentRow.id), payments, here, waiting)

    def _stage(self, batch: Batch, session: Session) -> None:
        self._lock(session)
        for model, values in batch:
            insert_rows(session.connection(), model, values)

    def _finish(self, session: Session) -> None:
        table = self._lock(session)
        table.revision, table.size = self._revision + 1, self._size
        if self.made:
            open_table(session, table, self._device)
        self._rows.hand_over(session, table)

    def _lock(self, session: Session) -> TableRow:
        """Lock the table, and the one merged into it. Raises `Overtaken` if either has changed."""
        other = self._rows.other
        wanted = {self._ours.id: self._revision} | ({other.id: other.revision} if other else {})
        # In one order, so that two merges cannot each wait for the other.
        for table_id in sorted(wanted):
            row = locked_row(session, table_id)
            if row is None or row.revision != wanted[table_id]:
                raise Overtaken
        return session.get_one(TableRow, self._ours.id)
