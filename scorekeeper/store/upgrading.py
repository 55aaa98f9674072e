"""Finishes the upgrade from schema 0004, with the code that reads a table's file of that release.

A migration imports nothing of the app, so 0005 only sets the old payments aside. Turning the cash
of a game into payments takes scoring it, which is done here, in the same transaction.
"""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, delete, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.table_copy import TableCopy, compact_json
from scorekeeper.ledger.times import in_utc
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.ledger.upgrading import OldPayment, Share, upgrade_table
from scorekeeper.store.bulk import insert_rows, update_rows
from scorekeeper.store.ids import alias_targets
from scorekeeper.store.models import (
    AliasRow,
    GameRow,
    PastResultRow,
    PaymentRow,
    PersonRow,
    SeasonRow,
    TableRow,
)
from scorekeeper.store.payments import payment_values
from scorekeeper.store.table_copies import Snapshot, read_snapshot

_TIME = sa.DateTime(timezone=True)
_OLD_PAYMENT = sa.table(
    "old_payment",
    *map(sa.column, ("id", "table_id", "marked_by", "currency", "source")),
    *(sa.column(name, sa.JSON) for name in ("transfers", "shares", "rest")),
    *(sa.column(name, _TIME) for name in ("at", "undone")),
)


def finish_upgrade(connection: sa.Connection) -> None:
    """Upgrade every table, and drop the old payments that migration 0005 set aside."""
    for table_id in connection.scalars(select(TableRow.id)).all():
        with Session(connection, join_transaction_mode="rollback_only") as session:
            _upgrade_table(session, session.get_one(TableRow, table_id))
            session.commit()
    connection.exec_driver_sql("DROP TABLE old_payment")


def _upgrade_table(session: Session, row: TableRow) -> None:
    """Give one table its permanent ids, and turn its old payments and cash into new payments."""
    connection = session.connection()
    old = read_snapshot(session, row)
    query = sa.select(_OLD_PAYMENT).where(_OLD_PAYMENT.c.table_id == row.id)
    old_payments = connection.execute(query.order_by(_OLD_PAYMENT.c.at, _OLD_PAYMENT.c.id)).all()
    for game in old.copy.games.values():
        game.log.size = len(compact_json(game.log.file()))
    table = upgrade_table(old.copy, list(map(_old_payment, old_payments)), alias_targets(old.copy))

    # Until now each row's permanent id was its own id, so `merged` leads from a row to its new id.
    person_rows = {table.merged.get(row_id, row_id): row_id for row_id in old.people}
    _set_permanent_ids(connection, old, table, person_rows)
    for row_id in old.results:
        if table.merged[row_id] not in table.results:
            result = session.get_one(PastResultRow, row_id)
            for person in result.people.values():
                session.get_one(PersonRow, person).games -= 1
            session.delete(result)

    here = {"table_id": row.id}
    payments = (payment.with_people(person_rows) for payment in table.payments.values())
    insert_rows(connection, PaymentRow, [payment_values(payment) | here for payment in payments])
    connection.execute(delete(AliasRow).where(col(AliasRow.table_id) == row.id))
    aliases = [{"alias": alias, "target": to} | here for alias, to in alias_targets(table).items()]
    insert_rows(connection, AliasRow, aliases)
    row.permanent_id = table.id
    row.size = sizes.of_table(table)
    row.agreed = {each.currency: each.rest for each in old_payments if not each.undone}


def _set_permanent_ids(
    connection: sa.Connection, old: Snapshot, table: TableCopy, person_rows: Mapping[str, str]
) -> None:
    """Write the upgraded table's ids into the rows of its games, people, seasons and results."""
    # An upgraded game holds the very `Log` object that the old one did.
    by_log = {id(game.log): game for game in table.games.values()}
    games = [
        {"id": row_id, "permanent_id": by_log[id(game.log)].id, "size": game.log.size}
        for row_id, game in old.copy.games.items()
    ]
    update_rows(connection, GameRow, games)
    people = [
        {"id": row_id, "permanent_id": person, "renamed": table.people[person].renamed}
        for person, row_id in person_rows.items()
    ]
    update_rows(connection, PersonRow, people)
    for model, row_ids in ((SeasonRow, old.seasons), (PastResultRow, old.results)):
        rows = [{"id": row_id, "permanent_id": table.merged[row_id]} for row_id in row_ids]
        update_rows(connection, model, rows)


def _old_payment(row: Any) -> OldPayment:
    return OldPayment(
        row.id,
        in_utc(row.at),
        row.currency,
        tuple(Transfer(*each) for each in row.transfers),
        [Share(*each) for each in row.shares],
        row.marked_by,
        row.source,
        row.undone and in_utc(row.undone),
    )
