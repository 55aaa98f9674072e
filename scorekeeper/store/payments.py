"""Stores a table's payments. Undoing one keeps it, and records who did that and when."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import UTC
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select
from sqlmodel import Session, col, func, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.pay_as_you_go import payments_of_latest_entry
from scorekeeper.ledger.payments import Party, Payment, Transfers
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import number_namesakes
from scorekeeper.store.database import Database
from scorekeeper.store.errors import Missing
from scorekeeper.store.ids import safe_id
from scorekeeper.store.models import GameRow, PaymentRow, PersonRow, TableRow, now
from scorekeeper.store.tables import lock_table

_FIELDS = [field.name for field in fields(Payment)]
_COLUMNS = [getattr(PaymentRow, name) for name in _FIELDS]
_NOT_UNDONE = col(PaymentRow.undone).is_(None)


class PaymentTotals(NamedTuple):
    """What a bill needs of a table's payments, as they were at `revision`.

    `sums` adds up those that are not undone, by currency, payer and payee. `marked` has the ids of
    those that somebody marked as paid, by currency and payer. `agreed` is the bill that people were
    last shown.
    """

    revision: int
    sums: list[tuple[str, Transfer[Party]]]
    marked: dict[tuple[str, Party], list[str]]
    agreed: dict[str, Transfers]


def read_payments(connection: Connection, table_id: str) -> list[Payment]:
    """Return all of a table's payments, undone ones too, the oldest first."""
    query = _select_all(table_id).order_by(col(PaymentRow.at), col(PaymentRow.id))
    return list(map(_as_payment, connection.execute(query)))


def payment_values(payment: Payment) -> dict[str, Any]:
    """Return a payment as the columns of its row, without `table_id`."""
    values = {name: getattr(payment, name) for name in _FIELDS}
    return values | {
        name: values[name].astimezone(UTC) for name in ("at", "undone") if values[name]
    }


class Payments:
    """The cash that has changed hands at each table."""

    def __init__(self, database: Database, room: sizes.Room) -> None:
        self._database, self._room = database, room

    def of_table(self, table_id: str, limit: int | None = None) -> list[Payment]:
        """List a table's payments, undone ones too, the latest first.

        Those whose payer and payee have since become one person are left out.
        """
        query = _select_all(table_id).where(col(PaymentRow.renamed).is_(None))
        query = query.order_by(col(PaymentRow.at).desc(), col(PaymentRow.id))
        with self._database.connect() as connection:
            return list(map(_as_payment, connection.execute(query.limit(limit))))

    def get(self, table_id: str, payment_id: str) -> Payment | None:
        with self._database.connect() as connection:
            return next(
                map(_as_payment, connection.execute(_select_one(table_id, payment_id)).all()), None
            )

    def totals(self, table_id: str) -> PaymentTotals:
        """Return what a bill needs of the table's payments, all read at one moment."""
        not_undone = *_at_table(table_id), _NOT_UNDONE
        parties = col(PaymentRow.currency), col(PaymentRow.payer), col(PaymentRow.payee)
        by_parties = (
            select(*parties, func.sum(PaymentRow.coins)).where(*not_undone).group_by(*parties)
        )
        by_hand = select(PaymentRow.currency, PaymentRow.payer, PaymentRow.id).where(
            *not_undone, col(PaymentRow.during).is_(None)
        )
        with self._database.reading() as session:
            if (table := session.get(TableRow, safe_id(table_id))) is None:
                raise Missing(table_id)
            marked: dict[tuple[str, Party], list[str]] = {}
            for currency, payer, payment_id in session.exec(by_hand):
                marked.setdefault((currency, payer), []).append(payment_id)
            sums = [
                (currency, Transfer(payer, payee, int(coins)))
                for currency, payer, payee, coins in session.exec(by_parties)
            ]
            agreed = {
                currency: tuple(Transfer(*transfer) for transfer in bill)
                for currency, bill in (table.agreed or {}).items()
            }
            return PaymentTotals(table.revision, sums, marked, agreed)

    def names(self, table_id: str) -> dict[str, str]:
        """Return the name of everyone who may be in a payment, by their id.

        That includes people whose only games were deleted after they had paid.
        """
        query = select(PersonRow.id, PersonRow.name).where(PersonRow.table_id == safe_id(table_id))
        with self._database.connect() as connection:
            rows = connection.execute(query.add_columns(col(PersonRow.permanent_id))).all()
        # In an order that every copy shares, so that each calls the same person the second.
        return number_namesakes(
            {row.id: row.name for row in sorted(rows, key=lambda row: row.permanent_id)}
        )

    def put(
        self, table_id: str, payments: Sequence[Payment], agreed: Transfers, *, revision: int
    ) -> bool:
        """Record new or undone payments of one currency, and `agreed`, the bill that they leave.

        Returns False, with nothing written, if the table has changed since `revision`.
        """
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            if table.revision != revision + 1:  # locking has added the one
                session.rollback()
                return False
            _write(session, table, payments)
            table.agreed = {**(table.agreed or {}), payments[0].currency: list(agreed)}
            table.change_count += 1  # a finished game's screen shows the bill
            self._room.require(table.size, finishing=True)
            return True


def record_entry_payments(
    session: Session, table: TableRow, row: GameRow, before: Game, game: Game
) -> None:
    """Record as paid what the game's latest entry has changed in its winnings.

    Taking an entry back strikes out its payments instead, and restoring it pays it anew.
    """
    for payment in payments_of_latest_entry(row.permanent_id, row.people, before, game, now()):
        # The same play is paid again when it is restored, or saved anew on a replaced log. Its id
        # is then taken, so derive the next from it until one is free.
        last = None
        while taken := session.connection().execute(_select_one(table.id, payment.id)).first():
            last = _as_payment(taken)
            payment = replace(payment, id=fingerprint(payment.id))
        if payment.undone:
            if last and not last.undone:
                _update(session, table, last, last.undone_like(payment))
            continue
        if last and last.went_with:
            # It is paid anew, so no import may restore the old payment as well.
            _update(session, table, last, replace(last, went_with=None))
        _write(session, table, [payment])


def reassign_payments(
    session: Session, table: TableRow, row: GameRow, before: Mapping[str, str]
) -> None:
    """Move payments to the right person after a rename has given a seat to someone else.

    `before` is what `row.people` was before the rename.
    """
    for old, new in zip(before.values(), row.people.values(), strict=False):
        if old != new:
            theirs = (col(PaymentRow.payer) == old) | (col(PaymentRow.payee) == old)
            last_game = not session.get_one(PersonRow, old).games
            session.flush()
            found = session.connection().execute(_select_all(table.id).where(theirs)).all()
            for payment in map(_as_payment, found):
                moved = payment.after_seat_change(row.permanent_id, old, new, last_game=last_game)
                if moved != payment:
                    _update(session, table, payment, moved)


def _update(session: Session, table: TableRow, old: Payment, new: Payment) -> None:
    """Store a changed payment, and adjust the table's size."""
    session.merge(PaymentRow(table_id=table.id, **payment_values(new)))
    table.size += sizes.of_payment(new) - sizes.of_payment(old)


def _write(session: Session, table: TableRow, payments: Iterable[Payment]) -> None:
    """Store payments that are new, or newly undone, and add them to the table's size."""
    for payment in payments:
        session.merge(PaymentRow(table_id=table.id, import_number=0, **payment_values(payment)))
        table.size += sizes.UNDOING if payment.undone else sizes.of_payment(payment)


def _select_all(table_id: str) -> Select[*tuple[Any, ...]]:
    return Select(*_COLUMNS).where(*_at_table(table_id))


def _select_one(table_id: str, payment_id: str) -> Select[*tuple[Any, ...]]:
    return _select_all(table_id).where(col(PaymentRow.id) == safe_id(payment_id))


def _at_table(table_id: str) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    """Return the conditions for a table's payments, less those of an unfinished import."""
    imports = select(TableRow.imports).where(TableRow.id == safe_id(table_id)).scalar_subquery()
    return col(PaymentRow.table_id) == safe_id(table_id), col(PaymentRow.import_number) <= imports


def _as_payment(row: Row[*tuple[Any, ...]]) -> Payment:
    """Return a row as a `Payment`, with its times in UTC."""
    payment = Payment(*row)
    if payment.at.tzinfo is UTC:
        return payment
    return replace(
        payment,
        at=payment.at.astimezone(UTC),
        undone=payment.undone and payment.undone.astimezone(UTC),
    )
