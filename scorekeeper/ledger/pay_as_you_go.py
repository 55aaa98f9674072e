"""The payments that are recorded with each entry, at a table that pays as it goes."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from scorekeeper.ledger.ids import base_id, fingerprint
from scorekeeper.ledger.payments import Payment, negated, sum_amounts, transfers_for
from scorekeeper.ledger.winnings import winnings
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.scoring.moves import MarkedPaid

Entries = Sequence[Mapping[str, Any]]


def payments_of_latest_entry(
    game_id: str, people: Mapping[str, str], before: Game, game: Game, at: datetime
) -> Iterator[Payment]:
    """Yield the payments for the entry that turned `before` into `game`.

    If that entry is an undo, these are the payments of the entry that it takes back, marked as
    undone, or of the entry that it restores. `people` gives the person behind each name.
    """
    number, taken_back = _entry_behind_undos(game.entries, game.version)
    without_entry, with_entry = (game, before) if taken_back else (before, game)
    won_before, won_after = winnings(without_entry), winnings(with_entry)
    digest, by = log_digests(game.entries)[number - 1], game.records[-1].by
    for currency in dict.fromkeys([*won_after, *won_before]):
        change = sum_amounts([won_after.get(currency, {}), negated(won_before.get(currency, {}))])
        amounts = {person: change[name] for name, person in people.items() if name in change}
        for payment in payments_for_entry(game_id, digest, at, by, currency, amounts):
            if taken_back:
                payment = replace(payment, undone=at, undone_by=by, went_with=fingerprint(digest))
            yield payment


def entries_still_paid(entries: Entries) -> set[str]:
    """Return the entries whose payments stand, named as in `Payment.went_with`.

    An entry's payments are taken back only by an undo that comes straight after it.
    """
    # The `paid` stamp cannot tell, since a copy that does not pay as it goes lacks it.
    immediate_undos = (
        number
        for number, entry in enumerate(entries, 1)
        if entry["type"] == "undo" and entry["entry"] == number - 1
    )
    taken_back = dict(_entry_behind_undos(entries, number) for number in immediate_undos)
    digests = enumerate(log_digests(entries), 1)
    return {fingerprint(digest) for number, digest in digests if not taken_back.get(number)}


def _entry_behind_undos(entries: Entries, number: int) -> tuple[int, bool]:
    """Follow a chain of undos to the entry that began it.

    Return that entry's number, and whether the chain leaves it undone. An entry that is not an undo
    gives its own number and False.
    """
    undos = 0
    while entries[number - 1]["type"] == "undo":
        undos, number = undos + 1, entries[number - 1]["entry"]
    return number, undos % 2 == 1


def log_digests(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    """Return a digest of the log up to each entry, leaving out who saved the entries and when."""
    digests, running = [], hashlib.sha256()
    for entry in entries:
        if entry["type"] != MarkedPaid.TYPE:
            running.update(json.dumps(unstamped(entry), sort_keys=True).encode())
        digests.append(running.hexdigest())
    return digests


def payments_for_entry(
    game_id: str,
    digest: str,
    at: datetime,
    by: str | None,
    currency: str,
    amounts: Mapping[str, int],
) -> list[Payment]:
    """Return the payments that settle an entry's `amounts`, which are by person.

    Their ids are made from `digest`, the entry's item of `log_digests`. So the same hand, saved in
    two copies of a table, is paid only once when they are merged.
    """
    game = base_id(game_id)
    return [
        Payment(
            payment_id(game, digest, currency, index, each.coins), at, currency, *each, by, game
        )
        for index, each in enumerate(transfers_for(amounts).transfers)
    ]


def payment_id(game: str, digest: str, currency: str, index: int, coins: int) -> str:
    """Return the id of one of an entry's payments. Links rely on it, so it must never change."""
    return fingerprint(game, digest, currency, index, coins)
