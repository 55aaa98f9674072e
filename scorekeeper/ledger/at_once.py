"""The payments that go with an entry, at a table that pays as it goes."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from scorekeeper.ledger.accounts import winnings
from scorekeeper.ledger.payments import Payment, added, log_digests, negated, paid_at_once
from scorekeeper.rules.game import Game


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
