"""Cuts one game out of its table, with its people and payments, to be sent as a game's link."""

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
    """A small `table` that holds one game, with the balances that its sender had.

    `owed` has each player's balance in the game's currency, over the sender's whole table.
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
        """Compare the sender's balances with those at the `table` that receives this excerpt.

        Return the receiver's balance and the sender's, for each player for whom they differ. The
        key None stands for everyone else's debts. `ids` gives the receiver's id for each person.
        """
        at_receiver = _balances(table, self.game)
        players = (who for who in self.game.people.values() if ids.get(who) in table.people)
        pairs: dict[str | None, tuple[int, int]] = {
            ids[who]: (at_receiver.get(ids[who], 0), self.owed.get(who, 0)) for who in players
        }
        pairs[None] = (-_debts_of_others(at_receiver, pairs), -self.others_owe)
        return {who: pair for who, pair in pairs.items() if pair[0] != pair[1]}


def excerpt_of(table: TableCopy, game_id: str) -> Excerpt:
    """Cut out the game with this permanent id."""
    game, base = table.games[game_id], base_id(game_id)
    payments = {each.id: each for each in _payments_for(game, table)}
    people = [*game.people.values(), *(who for each in payments.values() for who in each.people)]
    included_ids = {table.id, base, *people, *payments}
    small_table = TableCopy(
        table.id,
        table.name,
        table.players_may_save,
        table.pays_as_it_goes,
        people={who: table.people[who] for who in people},
        games={game_id: game},
        payments=payments,
        merged={former: kept for former, kept in table.merged.items() if kept in included_ids},
        whole=False,
        sender=_sender(game, table, payments),
    )
    balances = _balances(table, game)
    owed = {who: balances[who] for who in game.people.values() if who in balances}
    return Excerpt(small_table, owed, _debts_of_others(balances, owed))


def _payments_for(game: GameCopy, table: TableCopy) -> Iterator[Payment]:
    """Yield the payments made during the game, and those marked by hand that may have settled it.

    The latter are by a player of the game, in a currency that it has had, after its first hand and
    before that player finished another game. The cash of a deleted game stays behind: that game may
    have been a duplicate, whose cash the receiver has under the other one.
    """
    summary, hands, currencies = game.summary, hand_times(game), _currencies(game)
    finished = (each for each in table.games.values() if each.log.summary.over)
    later = sorted(
        (each for each in finished if each.summary.started > summary.started),
        key=lambda each: each.summary.started,
    )

    @cache
    def next_end(player: str, currency: str) -> datetime | None:
        """Return when this player next finished a game for this currency, if they have."""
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
    """Return the game's currency, and any that it had before a change of rules or an undo."""
    played = game.log.game()
    changes = (n for n, entry in enumerate(played.entries) if entry["type"] in ("rules", "undo"))
    return {played.state.currency, *(played.as_of(n).state.currency for n in changes)}


def _sender(game: GameCopy, table: TableCopy, sent: Mapping[str, Payment]) -> Sender:
    """Describe the payments that the link leaves out, so that no receiver takes them as missing."""
    since = _unsettled_since(game, table.games.values(), table.payments.values())
    payers = {payment.payer for payment in sent.values()}
    left_out = [
        payment
        for payment in table.payments.values()
        if not (payment.during or payment.undone or payment.id in sent)
        and payment.payer in payers
        and payment.at >= since
    ]
    left_out.sort(key=lambda payment: payment.at)
    # A table that is never square would fill its links with them, so only the latest are listed.
    unlisted, listed = left_out[:-OTHER_PAYMENTS_LISTED], left_out[-OTHER_PAYMENTS_LISTED:]
    if unlisted:
        after_unlisted = unlisted[-1].at + timedelta(seconds=1)
        since = max(since, min(after_unlisted, game.summary.started))
    return Sender(since, frozenset(map(Sender.digest, listed)))


def _balances(table: TableCopy, game: GameCopy) -> Mapping[str, int]:
    """Return the table's balances in this game's currency."""
    currency = game.log.summary.currency
    return table.balances().get(currency, {}) if currency else {}


def _debts_of_others(balances: Mapping[str, int], players: Container[str | None]) -> int:
    """Add up the debts of everyone who is not among `players`, as a positive number."""
    return -sum(coins for who, coins in balances.items() if coins < 0 and who not in players)


def _unsettled_since(
    game: GameCopy, games: Iterable[GameCopy], payments: Iterable[Payment]
) -> datetime:
    """Return when the debts that were open at this game's start began to build up.

    If everyone was square, that is the game's own start.
    """
    currency = game.summary.currency or ""
    # The game may have been given a later day than the one on which it was played.
    start = min([game.summary.started, *hand_times(game)])
    earlier = [each.summary for each in games if each.started and each.started < start]
    changes = [(each.started, each.won.get(currency, {})) for each in earlier]
    changes += [
        (payment.at, negated(net_received([payment.transfer])))
        for payment in payments
        if payment.currency == currency and payment.at < start and not payment.undone
    ]
    owed, open_since = Counter[str](), None
    for at, change in sorted(changes, key=itemgetter(0)):
        owed.update(change)
        open_since = (open_since or at) if any(owed.values()) else None
    return open_since or start
