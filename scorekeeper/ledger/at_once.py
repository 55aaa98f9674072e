"""The payments that go with an entry, at a table that pays as it goes."""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator, Mapping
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


def still_paid(game: Game) -> set[str]:
    """The digests of the entries that were not taken back together with their payments."""
    gone = {number - 1 for number in _takings_back(game)}
    return {digest for n, digest in enumerate(log_digests(game.entries), 1) if n not in gone}


def struck_payments(
    game_id: str, people: Mapping[str, str], game: Game, digests: Container[str], at: datetime
) -> Iterator[Payment]:
    """The payments that were struck out by taking back an entry with one of these digests."""
    own = log_digests(game.entries)
    for number in _takings_back(game):
        slot = game.records[number - 1].new
        # A hand that was restored has been paid anew.
        if (
            own[number - 2] in digests
            and slot
            and (now := game.locate(slot.number))
            and now[0].voided
        ):
            yield from latest_payments(
                game_id, people, game.as_of(number - 1), game.as_of(number), at
            )


def _takings_back(game: Game) -> list[int]:
    return [each.number for each in game.records if each.paid and takes_back(game, each.number)]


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
