"""Stores what `combine` has worked out: all of it or none, without holding other writers up.

Much is written in small batches, where no reader sees it. One short transaction then hands it
over. Each step first checks that the table is still as it was.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial

from sqlalchemy import exc, tuple_
from sqlmodel import Session, col, delete, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.combining import Combined
from scorekeeper.store.bulk import ROWS_AT_ONCE, batches, delete_rows, insert_rows, table_of
from scorekeeper.store.combined_rows import GAMES_AT_ONCE, STAGED, Batch, CombinedRows
from scorekeeper.store.database import Database
from scorekeeper.store.errors import StoreUnavailable
from scorekeeper.store.models import GameRow, PaymentRow, TableRow, now
from scorekeeper.store.table_copies import Snapshot
from scorekeeper.store.tables import locked_row, new_table_row, open_table

# A hidden table that is older than this was left by a process that died.
LONGEST_WRITE = timedelta(hours=1)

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
