"""The payments that go with an entry, at a table that pays as it goes."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from scorekeeper.ledger.accounts import winnings
from scorekeeper.ledger.ids import fingerprint, original
from scorekeeper.ledger.payments import Payment, added, negated, transfers_for
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import unstamped
from scorekeeper.rules.scoring.paid import Paid


def latest_payments(
    game_id: str, people: Mapping[str, str], before: Game, game: Game, at: datetime
) -> Iterator[Payment]:
    """The payments for the game's latest entry, or for the one before it that it takes back."""
    *_, earlier, latest = "", *log_digests(game.entries)
    back = takes_back(game, game.version)
    was, won = map(winnings, (game, before) if back else (before, game))
    digest, by = earlier if back else latest, game.records[-1].by
    for currency in dict.fromkeys([*won, *was]):
        change = added([won.get(currency, {}), negated(was.get(currency, {}))])
        amounts = {person: change[name] for name, person in people.items() if name in change}
        yield from paid_at_once(game_id, digest, at, by, currency, amounts)


def takes_back(game: Game, number: int) -> bool:
    """Is this entry an undo, and not one that only restores what another took back?"""
    undos = 0
    while (record := game.records[number - 1]).type == "undo" and record.target:
        undos, number = undos + 1, record.target
    return undos % 2 == 1


def log_digests(entries: Iterable[Mapping[str, Any]]) -> list[str]:
    """For each entry, a digest of all that was played up to it, whoever saved that and when."""
    digests, running = [], hashlib.sha256()
    for entry in entries:
        if entry["type"] != Paid.TYPE:
            running.update(json.dumps(unstamped(entry), sort_keys=True).encode())
        digests.append(running.hexdigest())
    return digests


def paid_at_once(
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
    game = original(game_id)
    return [
        Payment(
            fingerprint(game, digest, currency, index, each.coins), at, currency, *each, by, game
        )
        for index, each in enumerate(transfers_for(amounts).transfers)
    ]
