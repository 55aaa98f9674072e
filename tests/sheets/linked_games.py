"""Seeded games as a table holds them after a real evening, to put into links."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone

from scorekeeper.ledger.bills import bill_for
from scorekeeper.ledger.excerpts import excerpt_of
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.pay_as_you_go import payments_of_latest_entry
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.table_copy import GameCopy, Log, PersonCopy, TableCopy
from scorekeeper.rules.game import Game
from scorekeeper.store.tables import default_table_name

ADDRESS = "https://a-rather-long-user-name.github.io/scorekeeper-for-our-card-nights/?open=/link"
HEBREW = ["אביגיל", "יהונתן", "מיכאלה", "סבתא רחל", "בנימין", "אלכסנדרה"]
HUNGARIAN = ["Zsuzsanna", "Győző bácsi", "Erzsébet", "Szabolcs", "Gyöngyvér", "Kristóf"]
STARTED = datetime(2027, 3, 5, 19, 30, 12, 345678, timezone(timedelta(hours=1)))


def table_of(game, rng, *, pays_as_it_goes=False):
    """The game at a table of its own, with ids such as the store makes."""

    def new_id():
        return "".join(rng.choices("23456789bcdfghjkmnpqrstvwxz", k=14))

    people, own = {name: new_id() for name in game.names}, new_id()
    payments = {}
    for record in (record for record in game.records if record.paid):
        at = datetime.fromisoformat(record.at) + timedelta(microseconds=rng.randrange(10**6))
        steps = game.as_of(record.number - 1), game.as_of(record.number)
        payments |= {each.id: each for each in payments_of_latest_entry(own, people, *steps, at)}
    return TableCopy(
        new_id(),
        default_table_name(game.players),
        pays_as_it_goes=pays_as_it_goes,
        people={who: PersonCopy(who, name) for name, who in people.items()},
        games={own: GameCopy(own, Log.of(game), STARTED, people)},
        payments=payments,
    )


def settled(table, rng):
    """With every debt marked as paid, one at a time."""
    payments = dict(table.payments)
    for currency, owed in table.balances().items():
        for transfer in bill_for(currency, owed).transfers:
            at = STARTED.astimezone(UTC) + timedelta(hours=3, seconds=rng.uniform(0, 300))
            own = fingerprint(rng.random())
            payments[own] = Payment(own, at, currency, *transfer)
    return replace(table, payments=payments)


def with_former_ids(table, rng):
    """As after it has met a copy that knew the table and each person by another id."""
    former = {fingerprint(rng.random())[:14]: own for own in (table.id, *table.people)}
    return replace(table, merged=former)


def whole_evening(rng, game_type, names, hands, *, paid=False):
    """Nobody stays out, so that every hand has a figure for each."""
    rules = (
        {"limit": 1000} if game_type == "yaniv" else {"unit": 50, "limit": 400, "last_chance": True}
    )
    game, at = Game.start(game_type, names, rules), STARTED.astimezone(UTC).replace(microsecond=0)
    while game.state.hands < hands:
        offers, lead = game.state.offers(), rng.choice(game.state.players_in)
        at += timedelta(seconds=rng.randint(5, 40) if offers else rng.randint(100, 500))
        stamps = {"at": at.isoformat()} | ({"paid": True} if paid else {})
        totals = {name: rng.randint(2, 45) for name in game.state.players_in}
        if offers:
            entry = dict(offers[0].entry)
        elif game_type == "yaniv":
            entry = {"type": "hand", "caller": lead, "totals": totals | {lead: rng.randint(0, 7)}}
        else:
            way = rng.choices(["knock", "rummy", "suit_flush", "piccolo"], [8, 8, 1, 1])[0]
            totals[lead] = rng.randint(2, 3) if way == "knock" else None
            entry = {"type": "hand", "finisher": lead, "finish": way, "totals": totals}
        game = game.add(entry | stamps)
    return game


def evening_excerpt(seed, game_type, names, hands=30, *, paid=False):
    """The hardest ordinary case: a table that has met another copy, and has settled up."""
    rng = random.Random(seed)
    table = table_of(
        whole_evening(rng, game_type, names, hands, paid=paid), rng, pays_as_it_goes=paid
    )
    table = with_former_ids(settled(table, rng), rng)
    return excerpt_of(table, next(iter(table.games)))
