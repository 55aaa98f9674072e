"""The payments that go with an entry, at a table that pays as it goes."""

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
    """The payments of the latest entry, or of the one that it restores or takes back.

    Those of an entry that is taken back are given as undone.
    """
    number, back = _subject_of(game.entries, game.version)
    was, won = map(winnings, (game, before) if back else (before, game))
    digest, by = log_digests(game.entries)[number - 1], game.records[-1].by
    for currency in dict.fromkeys([*won, *was]):
        change = sum_amounts([won.get(currency, {}), negated(was.get(currency, {}))])
        amounts = {person: change[name] for name, person in people.items() if name in change}
        for paid in payments_for_entry(game_id, digest, at, by, currency, amounts):
            if back:
                paid = replace(paid, undone=at, undone_by=by, went_with=fingerprint(digest))
            yield paid


def entries_still_paid(entries: Entries) -> set[str]:
    """The entries whose payments have not been taken back, as `Payment.went_with` names them."""
    # Not by the `paid` stamp, which a copy that does not pay as it goes lacks.
    undos = (n for n, e in enumerate(entries, 1) if e["type"] == "undo" and e["entry"] == n - 1)
    taken_back = dict(_subject_of(entries, number) for number in undos)
    digests = enumerate(log_digests(entries), 1)
    return {fingerprint(digest) for number, digest in digests if not taken_back.get(number)}


def _subject_of(entries: Entries, number: int) -> tuple[int, bool]:
    """The entry that this one is about, through undos of undos, and whether it is taken back."""
    undos = 0
    while entries[number - 1]["type"] == "undo":
        undos, number = undos + 1, entries[number - 1]["entry"]
    return number, undos % 2 == 1


def log_digests(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    """For each entry, a digest of all that was played up to it, whoever saved that and when."""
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
    """The payments that hand these amounts over, by person, with the entry that has this digest.

    Their ids come from the play, so the same hand saved at two copies of a table is paid once.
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
