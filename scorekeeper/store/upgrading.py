"""Finishes the upgrade from schema 0004, with the code that reads a table's file of that release.

A migration imports nothing of the app, so 0005 only sets the old payments aside. Turning the cash
of a game into payments takes scoring it, which is done here, in the same transaction.
"""

from typing import Any

import sqlalchemy as sa
from sqlmodel import Session, col, delete, select

from scorekeeper.ledger import sizes
from scorekeeper.ledger.table_copy import compact_json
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
from scorekeeper.store.table_copies import read_snapshot

_TIME = sa.DateTime(timezone=True)
_OLD_PAYMENT = sa.table(
    "old_payment",
    *map(sa.column, ("id", "table_id", "marked_by", "currency", "source")),
    *(sa.column(name, sa.JSON) for name in ("transfers", "shares", "rest")),
    *(sa.column(name, _TIME) for name in ("at", "undone")),
)


def finish_upgrade(connection: sa.Connection) -> None:
    for table_id in connection.scalars(select(TableRow.id)).all():
        with Session(connection, join_transaction_mode="rollback_only") as session:
            _upgrade_table(session, session.get_one(TableRow, table_id))
            session.commit()
    connection.exec_driver_sql("DROP TABLE old_payment")


def _upgrade_table(session: Session, row: TableRow) -> None:
    run, old = session.connection(), read_snapshot(session, row)
    query = sa.select(_OLD_PAYMENT).where(_OLD_PAYMENT.c.table_id == row.id)
    payments = run.execute(query.order_by(_OLD_PAYMENT.c.at, _OLD_PAYMENT.c.id)).all()
    for game in old.copy.games.values():
        game.log.size = len(compact_json(game.log.file()))
    table = upgrade_table(old.copy, list(map(_payment, payments)), alias_targets(old.copy))

    # Until now each row's permanent id was its own id.
    new_id = table.merged
    people = {new_id.get(own, own): own for own in old.people}
    games = {id(game.log): game for game in table.games.values()}
    pairs = ((own, games[id(game.log)]) for own, game in old.copy.games.items())
    update_rows(
        run, GameRow, [{"id": own, "permanent_id": g.id, "size": g.log.size} for own, g in pairs]
    )
    update_rows(
        run,
        PersonRow,
        [
            {"id": own, "permanent_id": person, "renamed": table.people[person].renamed}
            for person, own in people.items()
        ],
    )
    for model, rows in ((SeasonRow, old.seasons), (PastResultRow, old.results)):
        update_rows(run, model, [{"id": own, "permanent_id": new_id[own]} for own in rows])
    for own in (own for own in old.results if new_id[own] not in table.results):
        result = session.get_one(PastResultRow, own)
        for person in result.people.values():
            session.get_one(PersonRow, person).games -= 1
        session.delete(result)

    here = {"table_id": row.id}
    paid = (payment.with_people(people) for payment in table.payments.values())
    insert_rows(run, PaymentRow, [payment_values(payment) | here for payment in paid])
    run.execute(delete(AliasRow).where(col(AliasRow.table_id) == row.id))
    pointers = alias_targets(table)
    insert_rows(run, AliasRow, [{"alias": a, "target": t} | here for a, t in pointers.items()])
    row.permanent_id, row.size = table.id, sizes.of_table(table)
    row.agreed = {each.currency: each.rest for each in payments if not each.undone}


def _payment(row: Any) -> OldPayment:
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
