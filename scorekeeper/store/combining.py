"""Writes the result of an import or a merge: all of it or none, without holding writers up.

`ledger.combining.combine` has worked out what the table should become, from a snapshot and with no
lock. `_RowChanges` turns that into rows, and `_Write` stores them in these steps:

1. Make a hidden *staging* table, which no reader sees. Like every table here it is a `TableRow`,
   and no SQL table: a row is at it by its `table_id`.
2. Insert the new people, games, results and aliases (pointers and tombstones) there, a batch at a
   time. Payments are too many to move afterwards, so they go straight to the real table, under an
   import number that it has yet to reach. Readers pass those over.
3. Publish, in one short transaction: move the staged rows to the real table, raise its import
   number, and update and delete the rows that it had.

Each step is a transaction of its own, unless the change is small. Each first locks the table, and
raises `TableChanged` if anyone else has written to it since the snapshot. Whether the write
succeeds or not, the hidden tables are then deleted.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, timedelta
from functools import partial

from sqlalchemy import Connection, bindparam, exc, tuple_
from sqlmodel import Session, col, delete, func, select, update

from scorekeeper.ledger import sizes
from scorekeeper.ledger.colours import INKS
from scorekeeper.ledger.combining import Combined
from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.payments import Payment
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
from scorekeeper.store.tables import lock_table_row, new_table_row, publish_table

GAMES_AT_ONCE = 50
# A hidden table that is older than this was left by a process that died.
LONGEST_WRITE = timedelta(hours=1)
# The rows that wait at the staging table. A game's entries follow their game.
_STAGED: tuple[type[Model], ...] = PersonRow, GameRow, PastResultRow, AliasRow

_Batch = list[tuple[type[Model], list[Values]]]
_Step = Callable[[Session], None]


class TableChanged(Exception):
    """A table changed after its snapshot was taken. Nothing was stored."""


class Combining:
    """Stores imports and merges. The module's docstring has the steps."""

    def __init__(self, database: Database, room: sizes.Room) -> None:
        self._database, self._room = database, room

    def write(
        self, ours: Snapshot, combined: Combined, device: str, other: Snapshot | None = None
    ) -> None:
        """Make the table `ours` hold what `combine` found. Raises `TableChanged`.

        If the table is new, `device` becomes its scorekeeper. In a merge, `other` is the table that
        goes: its games keep their addresses, and its phones get access to ours.
        """
        changes = _RowChanges(ours, combined, other)
        write = _Write(changes, device, self.size_after(ours, combined))
        steps = write.steps(self._abandoned_payments(ours))
        transactions = [list(steps)] if changes.is_small else ([step] for step in steps)
        try:
            for transaction in transactions:
                with self._database.writing() as session:
                    for step in transaction:
                        step(session)
        except exc.IntegrityError as error:
            raise TableChanged from error  # the same new table, made twice at once
        finally:
            self._delete_if_hidden(changes.staging_id)
            if write.made_table:
                self._delete_if_hidden(ours.id)  # it is hidden still if the write failed
            if other:
                self._delete_if_hidden(other.id)  # it is hidden if the merge succeeded

    def size_after(self, ours: Snapshot, combined: Combined) -> int:
        """Return the table's size after the write. Raises `Illegal` if that is over the limit."""
        size = sizes.of_table(combined.table)
        adds_games = combined.games.added or combined.results.added
        # A backup of a table that was full must still come back.
        self._room.require(size, finishing=not (adds_games and ours.copy.people))
        return size

    def delete_leftovers(self) -> None:
        """Delete the hidden tables of writes that were cut off long ago. Runs at start-up."""
        left = select(TableRow.id).where(TableRow.hidden, TableRow.updated < now() - LONGEST_WRITE)
        with self._database.connect() as connection:
            ids = connection.scalars(left).all()
        for table_id in ids:
            self._delete_if_hidden(table_id)

    def _abandoned_payments(self, ours: Snapshot) -> list[str]:
        """Return the ids of the payments that an earlier import inserted and never published."""
        unpublished = PaymentRow.table_id == ours.id, PaymentRow.import_number > ours.imports
        with self._database.connect() as connection:
            return list(connection.scalars(select(PaymentRow.id).where(*unpublished)))

    def _delete_if_hidden(self, table_id: str) -> None:
        """Delete a table if it is hidden, a batch of rows at a time.

        If the database fails meanwhile, the rest is left to `delete_leftovers`.
        """
        hidden = select(TableRow.id).where(TableRow.id == table_id, TableRow.hidden)
        with suppress(StoreUnavailable), self._database.connect() as reader:
            if not reader.scalar(hidden):
                return
            for sql_table in [*map(table_of, _STAGED), table_of(PaymentRow)]:
                keys = select(*sql_table.primary_key).where(sql_table.c.table_id == table_id)
                is_games = sql_table is table_of(GameRow)
                batch = keys.limit(GAMES_AT_ONCE if is_games else ROWS_AT_ONCE)
                delete_batch = delete(sql_table).where(tuple_(*sql_table.primary_key).in_(batch))
                while reader.execute(keys.limit(1)).first():
                    with self._database.writing() as session:
                        session.exec(delete_batch)
            with self._database.writing() as session:
                session.exec(delete(TableRow).where(col(TableRow.id) == table_id))


class _Write:
    """The steps of one write, and the check that nobody else has written between them."""

    def __init__(self, changes: "_RowChanges", device: str, size: int) -> None:
        self._changes, self._ours = changes, changes.ours
        self._device, self._size = device, size
        self._expected_revision = self._ours.revision or 0
        self.made_table = False  # ours did not exist, and `_begin` has made it

    def steps(self, abandoned_payments: list[str]) -> Iterator[_Step]:
        """Yield the steps in order. Each is to be called with a writing transaction."""
        yield self._begin
        # They bear the import number that this write will reach, and would appear with it.
        for payment_ids in batches(abandoned_payments, ROWS_AT_ONCE):
            yield partial(self._delete_abandoned, payment_ids)
        for batch in self._changes.new_rows(import_number=self._ours.imports + 1):
            yield partial(self._insert, batch)
        yield self._publish

    def _begin(self, session: Session) -> None:
        """Make the staging table, and the table itself if it is new. Both are hidden."""
        ours = self._ours
        if ours.revision is None:
            row = new_table_row(ours.copy.name)
            row.id = ours.id
            row.permanent_id = ours.copy.id
            row.hidden = True
            row.players_may_save = ours.copy.players_may_save
            row.pays_as_it_goes = ours.copy.pays_as_it_goes
            session.add(row)
            session.flush()
            self.made_table = True
        table = self._lock_unchanged(session)
        # A new revision stops any other import that is under way at this table.
        self._expected_revision += 1
        table.revision = self._expected_revision
        session.add(TableRow(id=self._changes.staging_id, permanent_id="", name="", hidden=True))
        session.flush()

    def _delete_abandoned(self, payment_ids: list[str], session: Session) -> None:
        """Delete these payments, which an earlier write left unpublished."""
        table = self._lock_unchanged(session)
        here = col(PaymentRow.table_id) == table.id
        unpublished = col(PaymentRow.import_number) > self._ours.imports
        delete_rows(session.connection(), col(PaymentRow.id), payment_ids, here, unpublished)

    def _insert(self, batch: _Batch, session: Session) -> None:
        """Insert one batch of new rows, where no reader sees them."""
        self._lock_unchanged(session)
        for model, rows in batch:
            insert_rows(session.connection(), model, rows)

    def _publish(self, session: Session) -> None:
        """Make the whole change visible at once."""
        table = self._lock_unchanged(session)
        table.revision = self._expected_revision + 1
        table.size = self._size
        if self.made_table:
            publish_table(session, table, self._device)
        self._changes.apply(session, table)

    def _lock_unchanged(self, session: Session) -> TableRow:
        """Lock our table and any that is merged into it, and return ours.

        Raises `TableChanged` if someone else has written to either.
        """
        expected: dict[str, int | None] = {self._ours.id: self._expected_revision}
        if other := self._changes.other:
            expected[other.id] = other.revision
        # Always in one order, so that two merges cannot each wait for the other.
        for table_id in sorted(expected):
            row = lock_table_row(session, table_id)
            if row is None or row.revision != expected[table_id]:
                raise TableChanged
        return session.get_one(TableRow, self._ours.id)


class _RowChanges:
    """The rows that one import or merge adds, changes and deletes.

    `combined` goes by permanent ids, and the database by row ids. This translates between them,
    and does what it can when it is made, before any lock is taken. In a merge of two tables,
    `other` is the one that goes.
    """

    def __init__(self, ours: Snapshot, combined: Combined, other: Snapshot | None) -> None:
        self.ours, self.other, self._combined = ours, other, combined
        self.staging_id = new_id()
        # These two give row ids, by permanent id.
        new_people = {person.id: new_id() for person in combined.people.added}
        self._person_rows = {**ours.people, **new_people}
        self._moved_games = self._find_moved_games()
        self._game_counts = self._count_games()

        before, after = alias_targets(combined.before), alias_targets(combined.table)
        self._old_aliases = [alias for alias in before if after.get(alias) != before[alias]]
        self._new_aliases = after.items() - before.items()

        # The row ids of our games whose logs change, and of those among them that start afresh.
        self._changed_logs: list[str] = []
        self._replaced_logs: list[str] = []
        self._new_entries: list[Values] = []
        self._updates = self._plan_updates()

    @property
    def is_small(self) -> bool:
        """Whether it all fits in one short transaction."""
        combined = self._combined
        new_pointers = len(combined.table.merged) - len(combined.before.merged)
        rows = new_pointers + len(combined.people.added) + len(combined.results.added)
        rows += len(combined.payments.added)
        return len(combined.games.added) <= GAMES_AT_ONCE and rows <= ROWS_AT_ONCE

    # Before the lock is taken.

    def _find_moved_games(self) -> dict[str, str]:
        """Return the other table's game rows that move to ours, by the game's permanent id.

        A row moves if its log is the one that was chosen, so the phones on it keep their address.
        """
        other, games = self.other, self._combined.games
        if other is None:
            return {}
        # `combine` may give a game another id, but it keeps the very `Log` object.
        row_by_log = {id(game.log): other.games[game.id] for game in other.copy.games.values()}
        arriving = [*games.added, *(new for _, new in games.changed)]
        return {
            game.id: row_by_log[id(game.log)] for game in arriving if id(game.log) in row_by_log
        }

    def _count_games(self) -> Counter[str]:
        """Return how many games and results each person will have, for those who are affected."""
        combined = self._combined
        affected = {person.id for _, person in combined.people.changed}
        for added, changed, removed in (combined.games, combined.results):
            for game in (*added, *removed, *(side for pair in changed for side in pair)):
                affected.update(game.people.values())
        counts = Counter(dict.fromkeys(affected, 0))
        for game in combined.table.games_and_results:
            if not affected.isdisjoint(game.people.values()):
                counts.update(players_of(game) & affected)
        return counts

    def _plan_updates(self) -> _Batch:
        """Return the new values of rows that exist already, and plan the changes to their logs."""
        ours, combined = self.ours, self._combined
        here = {"table_id": ours.id}
        games = [
            self._game_values(combined.table.games[game_id], row_id) | here
            for game_id, row_id in self._moved_games.items()
        ]
        for old, new in combined.games.changed:
            if new.id not in self._moved_games:
                row = self._game_values(new, ours.games[old.id]) | here
                games.append(row)
                if old.log is not new.log:
                    self._plan_log_change(old, new, row)
        staying = self._game_counts.keys() & ours.people.keys() & combined.table.people.keys()
        people = [self._person_values(combined.table.people[person]) for person in staying]
        results = [
            self._result_values(new, ours.results[new.id]) for _, new in combined.results.changed
        ]
        payments = [self._payment_values(new) for _, new in combined.payments.changed]
        return [
            (GameRow, games),
            (PersonRow, people),
            (PastResultRow, results),
            (PaymentRow, payments),
        ]

    def _plan_log_change(self, old: GameCopy, new: GameCopy, row: Values) -> None:
        """Plan to add a game's new entries, or to replace its log if theirs does not extend it."""
        old_file = old.log.file()
        entries_kept = common_entry_count(old_file, new.log.file())
        if entries_kept < len(old_file["entries"]):
            self._replaced_logs.append(row["id"])
            entries_kept = 0
        self._changed_logs.append(row["id"])
        self._new_entries += _entry_values(new, row)[entries_kept:]

    # Staging.

    def new_rows(self, import_number: int) -> Iterator[_Batch]:
        """Yield the rows to insert, in batches. No reader sees them until `apply` has run."""
        combined = self._combined
        yield from self._new_games()
        people = (
            self._person_values(person) | {"last_game_id": "", "colour": place % len(INKS)}
            for place, person in enumerate(combined.people.added, len(self.ours.people))
        )
        yield from self._staged(PersonRow, people)
        aliases = ({"alias": alias, "target": target} for alias, target in self._new_aliases)
        yield from self._staged(AliasRow, aliases)
        results = (
            self._result_values(result, new_id()) | {"number": number}
            for number, result in enumerate(combined.results.added, 1)
        )
        yield from self._staged(PastResultRow, results)
        unpublished = {"import_number": import_number}
        for payments in batches(combined.payments.added, ROWS_AT_ONCE):
            yield [(PaymentRow, [self._payment_values(each) | unpublished for each in payments])]

    def _new_games(self) -> Iterator[_Batch]:
        """Yield the games that need a new row, each in the same batch as its entries."""
        games = (game for game in self._combined.games.added if game.id not in self._moved_games)
        for batch in batches(games, GAMES_AT_ONCE):
            rows, entries = [], []
            for game in batch:
                row = self._game_values(game, new_id())
                row |= {"table_id": self.staging_id, "key": new_id(), "updated": row["started"]}
                rows.append(row)
                entries += _entry_values(game, row)
            yield [(GameRow, rows), (EntryRow, entries)]

    def _staged(self, model: type[Model], rows: Iterable[Values]) -> Iterator[_Batch]:
        """Yield these rows in batches, as rows of the staging table."""
        for batch in batches(rows, ROWS_AT_ONCE):
            yield [(model, [row | {"table_id": self.staging_id} for row in batch])]

    # Publishing.

    def apply(self, session: Session, table: TableRow) -> None:
        """Give the table its staged rows and make every other change, holding its lock."""
        combined, other = self._combined, self.other
        table.imports += 1  # which shows the new payments
        session.flush()
        connection = session.connection()

        self._delete_old_rows(connection)
        self._move_staged_rows(connection)
        for model, rows in self._updates:
            update_rows(connection, model, rows)
        self._discard_old_games(connection)
        self._extend_logs(connection)
        self._write_seasons_and_files(session)

        for person in combined.people.removed:
            kept = self._person_rows[combined.table.merged[person.id]]
            pass_seat(session, phone_of(session, self._person_rows[person.id]), kept)
        if other:
            self._move_phones(session, other)
            self._forward_addresses(connection, other)
            _close_table(session, other.id)
        session.flush()
        # Last, since a person's seat and reports would go with their row.
        merged_people = [self._person_rows[person.id] for person in combined.people.removed]
        delete_rows(connection, col(PersonRow.id), merged_people)

        if combined.has_changes or other:
            # Above what a phone at either table has seen, so that every open page refreshes.
            their_count = session.get_one(TableRow, other.id).change_count if other else 0
            table.change_count += 1 + their_count
            table.updated = now()

    def _delete_old_rows(self, connection: Connection) -> None:
        """Delete what goes or is replaced, apart from games, people and imported files."""
        ours, combined = self.ours, self._combined
        delete_rows(connection, col(EntryRow.game_id), self._replaced_logs)
        delete_rows(connection, col(ReportRow.game_id), self._changed_logs)
        results = [ours.results[result.id] for result in combined.results.removed]
        delete_rows(connection, col(PastResultRow.id), results)
        seasons = [ours.seasons[season.id] for season in combined.seasons.removed]
        delete_rows(connection, col(SeasonRow.id), seasons)
        payments = [payment.id for payment in combined.payments.removed]
        delete_rows(connection, col(PaymentRow.id), payments, col(PaymentRow.table_id) == ours.id)
        aliases = self._old_aliases
        delete_rows(connection, col(AliasRow.alias), aliases, col(AliasRow.table_id) == ours.id)

    def _move_staged_rows(self, connection: Connection) -> None:
        """Move every row of the staging table to ours. New results are numbered after its own."""
        table_id = self.ours.id
        last = select(func.max(PastResultRow.number)).where(PastResultRow.table_id == table_id)
        renumbered = {"number": PastResultRow.number + (connection.scalar(last) or 0)}
        for model in _STAGED:
            sql_table = table_of(model)
            values = {"table_id": table_id} | (renumbered if model is PastResultRow else {})
            staged = sql_table.c.table_id == self.staging_id
            connection.execute(update(sql_table).where(staged).values(values))

    def _discard_old_games(self, connection: Connection) -> None:
        """Move our deleted and replaced games to the staging table, to be deleted with it.

        Deleting many games here would hold the lock too long.
        """
        games = self._combined.games
        replaced = [old for old, new in games.changed if new.id in self._moved_games]
        rows = [
            {"id": self.ours.games[game.id], "table_id": self.staging_id}
            for game in (*games.removed, *replaced)
        ]
        update_rows(connection, GameRow, rows)

    def _extend_logs(self, connection: Connection) -> None:
        """Insert the new entries of games that we had, and mark those games as just played."""
        for row_ids in batches(self._changed_logs, ROWS_AT_ONCE):
            changed = col(GameRow.id).in_(row_ids)
            connection.execute(update(GameRow).where(changed).values(updated=now()))
        insert_rows(connection, EntryRow, self._new_entries)

    def _write_seasons_and_files(self, session: Session) -> None:
        """Write the seasons and the list of imported files, which are too few to need staging."""
        seasons, files = self._combined.seasons, self._combined.imported
        for season in (*seasons.added, *(new for _, new in seasons.changed)):
            session.merge(self._season_row(season))
        removed = [file.id for file in files.removed]
        here = col(ImportRow.table_id) == self.ours.id
        delete_rows(session.connection(), col(ImportRow.id), removed, here)
        for file in (*files.added, *(new for _, new in files.changed)):
            session.merge(import_row(self.ours.id, file))

    def _move_phones(self, session: Session, other: Snapshot) -> None:
        """Give the other table's phones their role and seat at ours.

        A phone that was at both keeps the greater role, and any seat that it had at ours.
        """
        permanent_ids = {row_id: person for person, row_id in other.people.items()}
        for old in session.exec(select(GrantRow).where(GrantRow.table_id == other.id)).all():
            new = session.get(GrantRow, (old.device, self.ours.id))
            new = new or GrantRow(device=old.device, table_id=self.ours.id, role=old.role)
            new.role = max(new.role, old.role)
            session.delete(old)
            session.add(new)
            if old.person_id and not new.person_id:
                person = self._combined.ids[permanent_ids[old.person_id]]
                pass_seat(session, new, self._person_rows.get(person))

    def _forward_addresses(self, connection: Connection, other: Snapshot) -> None:
        """Where both tables had a game, make the address of the row that goes lead to the other."""
        combined = self._combined
        our_rows = {
            game_id: self.ours.games.get(combined.former_ids.get(game_id, game_id))
            for game_id in combined.table.games
        }
        their_rows = [(combined.ids.get(game_id, ""), row) for game_id, row in other.games.items()]
        kept_rows = our_rows | self._moved_games
        moves = [
            {"old": row, "new": kept_rows[game_id]}
            for game_id, row in (*our_rows.items(), *their_rows)
            if row and game_id in kept_rows and kept_rows[game_id] != row
        ]
        if not moves:
            return
        # Addresses from earlier merges may lead to a row that now goes.
        earlier = update(FormerAddressRow).where(col(FormerAddressRow.game_id) == bindparam("old"))
        connection.execute(earlier.values(game_id=bindparam("new")), moves)
        addresses = [{"address": move["old"], "game_id": move["new"]} for move in moves]
        insert_rows(connection, FormerAddressRow, addresses)

    # Each record as the columns of its row.

    def _seats(self, people: Mapping[str, str]) -> dict[str, str]:
        """Return a game's people by name, with row ids in place of their permanent ids."""
        return {name: self._person_rows[person] for name, person in people.items()}

    def _payment_values(self, payment: Payment) -> Values:
        return payment_values(payment.with_people(self._person_rows)) | {"table_id": self.ours.id}

    def _person_values(self, person: PersonCopy) -> Values:
        return {
            "id": self._person_rows[person.id],
            "permanent_id": person.id,
            "name": person.name,
            "other_names": list(person.other_names),
            "renamed": person.renamed and person.renamed.astimezone(UTC),
            "listed": person.listed,
            "games": self._game_counts[person.id],
        }

    def _game_values(self, game: GameCopy, row_id: str) -> Values:
        started = game.started or self._combined.now
        seats, tag = self._seats(game.people), new_id()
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

    def _result_values(self, copy: ResultCopy, row_id: str) -> Values:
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

    def _season_row(self, season: Season) -> SeasonRow:
        return SeasonRow(
            id=self.ours.seasons.get(season.id) or new_id(),
            permanent_id=season.id,
            table_id=self.ours.id,
            name=season.name,
            starts=season.starts.isoformat() if season.starts else None,
        )


def _entry_values(game: GameCopy, row: Values) -> list[Values]:
    """Return the rows of a game's entries, for the game's `row`."""
    return [
        {"game_id": row["id"], "number": number, "tag": row["tag"], "data": entry}
        for number, entry in enumerate(game.log.file()["entries"], 1)
    ]


def _close_table(session: Session, table_id: str) -> None:
    """Hide a table that has been merged into another, and delete its links."""
    session.exec(delete(LinkRow).where(col(LinkRow.table_id) == table_id))
    table = session.get_one(TableRow, table_id)
    table.hidden = True
    table.revision += 1
