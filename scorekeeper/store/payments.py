"""A table's payments. One is never deleted: undoing it only says who did that, and when."""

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
_STANDS = col(PaymentRow.undone).is_(None)


class Paid(NamedTuple):
    """What a bill needs of a table's payments, as they were at `revision`.

    `sums` has all that stand, by currency, payer and payee. `marked` has the ids of those that
    somebody marked, by currency and payer. `agreed` is the bill that people were last shown.
    """

    revision: int
    sums: list[tuple[str, Transfer[Party]]]
    marked: dict[tuple[str, Party], list[str]]
    agreed: dict[str, Transfers]


def read_payments(connection: Connection, table_id: str) -> list[Payment]:
    """The oldest first, undone ones too."""
    query = _of_table(table_id).order_by(col(PaymentRow.at), col(PaymentRow.id))
    return list(map(_payment, connection.execute(query)))


def payment_values(payment: Payment) -> dict[str, Any]:
    """The payment as its row's columns, less the table."""
    values = {name: getattr(payment, name) for name in _FIELDS}
    return values | {
        name: values[name].astimezone(UTC) for name in ("at", "undone") if values[name]
    }


class Payments:
    def __init__(self, database: Database, room: sizes.Room) -> None:
        self._database, self._room = database, room

    def of_table(self, table_id: str, limit: int | None = None) -> list[Payment]:
        """The latest first, undone ones too, less those whose parties have become one person."""
        query = _of_table(table_id).where(col(PaymentRow.renamed).is_(None))
        query = query.order_by(col(PaymentRow.at).desc(), col(PaymentRow.id))
        with self._database.connect() as connection:
            return list(map(_payment, connection.execute(query.limit(limit))))

    def get(self, table_id: str, payment_id: str) -> Payment | None:
        with self._database.connect() as connection:
            return next(map(_payment, connection.execute(_one(table_id, payment_id)).all()), None)

    def paid(self, table_id: str) -> Paid:
        standing = *_at_table(table_id), _STANDS
        parties = col(PaymentRow.currency), col(PaymentRow.payer), col(PaymentRow.payee)
        sums = select(*parties, func.sum(PaymentRow.coins)).where(*standing).group_by(*parties)
        marks = select(PaymentRow.currency, PaymentRow.payer, PaymentRow.id).where(*standing)
        marked: dict[tuple[str, Party], list[str]] = {}
        with self._database.reading() as session:
            if (table := session.get(TableRow, safe_id(table_id))) is None:
                raise Missing(table_id)
            for currency, payer, own in session.exec(marks.where(col(PaymentRow.during).is_(None))):
                marked.setdefault((currency, payer), []).append(own)
            return Paid(
                table.revision,
                [(c, Transfer(payer, payee, int(n))) for c, payer, payee, n in session.exec(sums)],
                marked,
                {c: tuple(Transfer(*t) for t in bill) for c, bill in (table.agreed or {}).items()},
            )

    def names(self, table_id: str) -> dict[str, str]:
        """By person, with those whose only games were deleted after they had paid."""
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
        """Record new or undone payments of one currency, and the bill that they leave.

        False, with nothing written, if the table has changed since `revision`.
        """
        with self._database.writing() as session:
            table = lock_table(session, table_id)
            if table.revision != revision + 1:
                session.rollback()
                return False
            _put(session, table, payments)
            table.agreed = {**(table.agreed or {}), payments[0].currency: list(agreed)}
            table.change_count += 1  # a finished game's screen shows the bill
            self._room.require(table.size, finishing=True)
            return True


def pay_at_once(session: Session, table: TableRow, row: GameRow, before: Game, game: Game) -> None:
    """Record as paid what the game's latest entry has changed in its winnings.

    Taking an entry back strikes out its payments instead, and restoring it pays it anew.
    """
    for payment in payments_of_latest_entry(row.permanent_id, row.people, before, game, now()):
        # The same play is paid again when it is restored, or saved anew on a replaced log.
        last = None
        while taken := session.connection().execute(_one(table.id, payment.id)).first():
            last, payment = _payment(taken), replace(payment, id=fingerprint(payment.id))
        if payment.undone:
            if last and not last.undone:
                _change(session, table, last, last.undone_like(payment))
            continue
        if last and last.went_with:
            # It is paid anew, so no import may restore the old payment as well.
            _change(session, table, last, replace(last, went_with=None))
        _put(session, table, [payment])


def follow_seats(
    session: Session, table: TableRow, row: GameRow, before: Mapping[str, str]
) -> None:
    """Put payments under the right name where a rename shows that a seat was another person's."""
    for old, new in zip(before.values(), row.people.values(), strict=False):
        if old != new:
            theirs = (col(PaymentRow.payer) == old) | (col(PaymentRow.payee) == old)
            last_game = not session.get_one(PersonRow, old).games
            session.flush()
            found = session.connection().execute(_of_table(table.id).where(theirs)).all()
            for payment in map(_payment, found):
                moved = payment.after_seat_change(row.permanent_id, old, new, last_game=last_game)
                if moved != payment:
                    _change(session, table, payment, moved)


def _change(session: Session, table: TableRow, old: Payment, new: Payment) -> None:
    session.merge(PaymentRow(table_id=table.id, **payment_values(new)))
    table.size += sizes.of_payment(new) - sizes.of_payment(old)


def _put(session: Session, table: TableRow, payments: Iterable[Payment]) -> None:
    for payment in payments:
        session.merge(PaymentRow(table_id=table.id, import_number=0, **payment_values(payment)))
        table.size += sizes.UNDOING if payment.undone else sizes.of_payment(payment)


def _of_table(table_id: str) -> Select[*tuple[Any, ...]]:
    return Select(*_COLUMNS).where(*_at_table(table_id))


def _one(table_id: str, payment_id: str) -> Select[*tuple[Any, ...]]:
    return _of_table(table_id).where(col(PaymentRow.id) == safe_id(payment_id))


def _at_table(table_id: str) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    """The table's payments, less those of an import that is still being written."""
    imports = select(TableRow.imports).where(TableRow.id == safe_id(table_id)).scalar_subquery()
    return col(PaymentRow.table_id) == safe_id(table_id), col(PaymentRow.import_number) <= imports


def _payment(row: Row[*tuple[Any, ...]]) -> Payment:
    payment = Payment(*row)
    if payment.at.tzinfo is UTC:
        return payment
    return replace(
        payment,
        at=payment.at.astimezone(UTC),
        undone=payment.undone and payment.undone.astimezone(UTC),
    )
