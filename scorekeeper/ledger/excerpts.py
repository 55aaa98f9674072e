"""One game cut out of its table, with the people and the payments that go with it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from scorekeeper.ledger.ids import base_id
from scorekeeper.ledger.payments import Payment, negated, net_received
from scorekeeper.ledger.table_copy import GameCopy, Sender, TableCopy
from scorekeeper.ledger.times import hand_times

OTHER_PAYMENTS_LISTED = 16


class Excerpt(NamedTuple):
    """`owed` has each player's balance in the game's currency, over the whole of its table.

    `others_owe` is the sum of the debts of those who are not in the game.
    """

    table: TableCopy
    owed: Mapping[str, int]
    others_owe: int

    @property
    def game(self) -> GameCopy:
        return next(iter(self.table.games.values()))

    def differing_balances(
        self, table: TableCopy, ids: Mapping[str, str]
    ) -> dict[str | None, tuple[int, int]]:
        """Return each player whose balance at `table` is another: that one, and then ours.

        `ids` gives that table's id for each of our people. None stands for everyone else's debts.
        """
        there = _balances(table, self.game)
        players = (who for who in self.game.people.values() if ids.get(who) in table.people)
        both: dict[str | None, tuple[int, int]] = {
            ids[who]: (there.get(ids[who], 0), self.owed.get(who, 0)) for who in players
        }
        both[None] = (-_debts_of_others(there, both), -self.others_owe)
        return {who: pair for who, pair in both.items() if pair[0] != pair[1]}


def excerpt_of(table: TableCopy, game_id: str) -> Excerpt:
    """Cut out the game with this permanent id."""
    game, root = table.games[game_id], base_id(game_id)
    payments = {each.id: each for each in _payments_for(game, table)}
    named = [*game.people.values(), *(who for each in payments.values() for who in each.people)]
    held = {table.id, root, *named, *payments}
    part = TableCopy(
        table.id,
        table.name,
        table.players_may_save,
        table.pays_as_it_goes,
        people={who: table.people[who] for who in named},
        games={game_id: game},
        payments=payments,
        merged={former: kept for former, kept in table.merged.items() if kept in held},
        whole=False,
        sender=_sender(game, table, payments),
    )
    balances = _balances(table, game)
    owed = {who: balances[who] for who in game.people.values() if who in balances}
    return Excerpt(part, owed, _debts_of_others(balances, owed))


def _payments_for(game: GameCopy, table: TableCopy) -> Iterator[Payment]:
    """Yield what was paid at once in the game, and each marked payment that may have settled it.

    That is one by a player of the game, in a currency that the game has had, after its first hand
    and before that player had finished another game since. The cash of a deleted game stays behind:
    the game may have been a duplicate, whose cash the reader has under the other one.
    """
    summary, hands, currencies = game.summary, hand_times(game), _currencies(game)
    finished = (each for each in table.games.values() if each.log.summary.over)
    later = sorted(
        (each for each in finished if each.summary.started > summary.started),
        key=lambda each: each.summary.started,
    )

    @cache
    def next_end(player: str, currency: str) -> datetime | None:
        theirs = (
            each for each in later if player in each.summary.names and currency in each.summary.won
        )
        ends = (max(hand_times(each), default=each.summary.started) for each in theirs)
        return next((end for end in ends if end >= hands[-1]), None)

    for payment in table.payments.values():
        player = payment.payer or payment.payee
        if payment.during:
            if payment.during == base_id(game.id):
                yield payment
        elif hands and player in summary.names and payment.currency in currencies:
            end = next_end(player, payment.currency)
            if hands[0] <= payment.at and not (end and end <= payment.at):
                yield payment


def _currencies(game: GameCopy) -> set[str | None]:
    """Return its currency, and those that it had before a change of rules or an undo."""
    played = game.log.game()
    changes = (n for n, entry in enumerate(played.entries) if entry["type"] in ("rules", "undo"))
    return {played.state.currency, *(played.as_of(n).state.currency for n in changes)}


def _sender(game: GameCopy, table: TableCopy, sent: Mapping[str, Payment]) -> Sender:
    since = _unsettled_since(game, table.games.values(), table.payments.values())
    payers = {each.payer for each in sent.values()}
    marked = (p for p in table.payments.values() if not (p.during or p.undone or p.id in sent))
    others = sorted((p for p in marked if p.payer in payers and p.at >= since), key=lambda p: p.at)
    # A table that is never square would fill its links with them, so the oldest are given up.
    if given_up := others[:-OTHER_PAYMENTS_LISTED]:
        since = max(since, min(given_up[-1].at + timedelta(seconds=1), game.summary.started))
    return Sender(since, frozenset(map(Sender.digest, others[-OTHER_PAYMENTS_LISTED:])))


def _balances(table: TableCopy, game: GameCopy) -> Mapping[str, int]:
    currency = game.log.summary.currency
    return table.balances().get(currency, {}) if currency else {}


def _debts_of_others(balances: Mapping[str, int], players: Container[str | None]) -> int:
    return -sum(coins for who, coins in balances.items() if coins < 0 and who not in players)


def _unsettled_since(
    game: GameCopy, games: Iterable[GameCopy], payments: Iterable[Payment]
) -> datetime:
    """Return the start of the first game since everyone was last square, before this one."""
    # Its day may have been changed to a later one.
    currency, since = game.summary.currency or "", min([game.summary.started, *hand_times(game)])
    earlier = [each for each in games if each.started and each.started < since]
    won = [(each.summary.started, each.summary.won.get(currency, {})) for each in earlier]
    paid = [p for p in payments if p.currency == currency and p.at < since and not p.undone]
    owed, opened = Counter[str](), None
    for at, change in sorted([*won, *map(_as_change, paid)], key=itemgetter(0)):
        owed.update(change)
        opened = (opened or at) if any(owed.values()) else None
    return opened or since


def _as_change(payment: Payment) -> tuple[datetime, Mapping[str, int]]:
    """Return its time, and what it does to each person's balance."""
    return payment.at, negated(net_received([payment.transfer]))
