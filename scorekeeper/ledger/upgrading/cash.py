"""The cash that an old log tells of, read exactly as the releases that wrote it did.

A `paid` entry, or a payment's share in the game, is a *mark*. An entry stamped `paid` moved what it
cost when it was saved, into the kitty too. A correction changes what it should have cost, and
never that.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from scorekeeper.ledger.pay_as_you_go import log_digests, payments_for_entry
from scorekeeper.ledger.payments import Balances, Payment, negated, net_received, sum_amounts
from scorekeeper.ledger.times import entry_time
from scorekeeper.ledger.winnings import ending_line, stakes_in_kitty
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import Record
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import MarkedPaid
from scorekeeper.rules.scoring.outcome import GamePayment, apply_payment
from scorekeeper.rules.scoring.state import GameState


class Cash(NamedTuple):
    """What each player received for the line of this number; negative where they paid."""

    number: int
    currency: str
    amounts: Mapping[str, int]
    closing: bool = False  # for the end of the game, which a buy-back can undo

    def refunded(self) -> "Cash":
        return self._replace(amounts=negated(self.amounts))


def marks_in(game: Game) -> list[Cash]:
    """The log's `paid` entries that stand."""
    return [
        Cash(line.number, line.move.currency, line.move.amounts)
        for line in game.lines
        if line.counted and isinstance(line.move, MarkedPaid)
    ]


def stamped_payments(
    game: Game, game_id: str, started: datetime, people: Mapping[str, str], marks: Sequence[Cash]
) -> list[Payment]:
    """The payments that leave each player owing what they did with the log's stamps and `marks`.

    Cash that was put into the kitty becomes a payment when it is taken out, as it does today.
    """

    def payments(number: int, currency: str, amounts: Mapping[str, int]) -> list[Payment]:
        entry = game.entries[number - 1] if number else {}
        at = entry_time(entry.get("at")) or started.astimezone(UTC)
        by_person = {people[name]: amounts[name] for name in people if name in amounts}
        digest = digests[number - 1] if number else ""
        return payments_for_entry(game_id, digest, at, entry.get("by"), currency, by_person)

    by_entry, found, digests = _cash_by_entry(game, marks), [], log_digests(game.entries)
    in_kitty = defaultdict[str, dict[str, int]](dict)
    for number, cash in by_entry.items():
        settled = defaultdict[str, list[Mapping[str, int]]](list)
        for _, currency, amounts, _ in cash:
            if not sum(amounts.values()):
                settled[currency].append(amounts)
                continue
            in_kitty[currency] = sum_amounts([in_kitty[currency], amounts])
            if not sum(in_kitty[currency].values()):
                settled[currency].append(in_kitty.pop(currency))
        for currency, amounts_settled in settled.items():
            found += payments(number, currency, sum_amounts(amounts_settled))
    state, at_once = game.state, [each for cash in by_entry.values() for each in cash]
    if state.currency and not state.over:
        # Those releases left only the unpaid part of a running kitty off the bill.
        lack = state.kitty - _in_kitty([*at_once, *marks], state.currency)
        unpaid = _owing_kitty(game.lines, at_once, lack)
        staked = stakes_in_kitty(reversed(game.lines), state.kitty)
        in_kitty[state.currency] = sum_amounts([in_kitty[state.currency], staked, negated(unpaid)])
    for currency, left in in_kitty.items():
        found += payments(0, currency, left)
    return found


def stamped_cash(game: Game) -> Balances:
    """What each player received by an old log's stamps, by name; negative where they paid."""
    names = {name: name for name in game.names}
    payments = stamped_payments(game, "", datetime.fromtimestamp(0, UTC), names, marks_in(game))
    cash = {
        currency: net_received(each.transfer for each in payments if each.currency == currency)
        for currency in dict.fromkeys(each.currency for each in payments)
    }
    return {currency: amounts for currency, amounts in cash.items() if amounts}


def _cash_by_entry(game: Game, marks: Sequence[Cash]) -> dict[int, list[Cash]]:
    """What moved as each stamped entry was saved."""
    cash: list[Cash] = []
    own: dict[int, list[Cash]] = {}
    by_entry: dict[int, list[Cash]] = {}
    for record, before, lines, names in _paid_at_once_records(game):
        first = len(cash)
        if record.type == "undo" and record.target in own:
            moved = [undone.refunded() for undone in own[record.target]]
        elif record.amends:
            moved = _under_latest_names(_difference(record, before, lines[-1].after), names)
        else:
            marked = [mark for mark in marks if mark.number <= record.number]
            if not cash and not marked:
                cash += _under_latest_names(_opening(lines[:-1]), names)
            earlier = cash + marked
            moved = _handed_back(lines, cash)
            moved += _under_latest_names(_played(lines, earlier + moved), names)
        own[record.number] = moved
        cash += moved
        by_entry[record.number] = cash[first:]
    return by_entry


def _net(payments: Iterable[GamePayment]) -> dict[str, int]:
    amounts: dict[str, int] = {}
    for payment in payments:
        apply_payment(amounts, payment)
    return amounts


def _in_kitty(cash: Iterable[Cash], currency: str) -> int:
    """The coins that really lie in the middle of the table."""
    return -sum(sum(moved.amounts.values()) for moved in cash if moved.currency == currency)


def _owing_kitty(lines: Sequence[Line], cash: Iterable[Cash], coins: int) -> Counter[str]:
    """Whose fees the kitty lacks, where it lacks this many coins: the latest unpaid ones."""
    paid = {moved.number for moved in cash}
    latest_first = lines[::-1]
    return stakes_in_kitty(sorted(latest_first, key=lambda line: line.number in paid), coins)


def _paid_at_once_records(
    game: Game,
) -> Iterator[tuple[Record, GameState, Sequence[Line], dict[str, str]]]:
    """Each stamped entry, the score before it, and the lines and names just after it."""
    stamped = [record for record in game.records if record.paid]
    if not stamped:
        return
    if not any(r.amends or (r.new and r.new.rules_from_start) for r in game.records):
        for record in stamped:
            yield record, game.lines[record.number].before, game.lines[: record.number + 1], {}
        return
    then = game.as_of(0)
    for record in stamped:
        before = then.extend(game.entries[then.version : record.number - 1])
        then = before.extend([game.entries[record.number - 1]])
        yield record, before.state, then.lines, dict(zip(then.names, game.names, strict=False))


def _under_latest_names(cash: Iterable[Cash], names: Mapping[str, str]) -> list[Cash]:
    """Under the names that the players bear now."""
    return [
        moved._replace(amounts={names.get(name, name): c for name, c in moved.amounts.items()})
        for moved in cash
        if moved.amounts
    ]


def _opening(lines: Sequence[Line]) -> list[Cash]:
    """A table that pays from the first hand has paid the antes, and the balances on paper."""
    moves = [line.move for line in lines if line.move and line.counted]
    if any(move.IS_PLAY or isinstance(move, MarkedPaid) for move in moves):
        return []
    return [Cash(line.number, line.after.currency or "", _net(line.payments)) for line in lines]


def _handed_back(lines: Sequence[Line], cash: Sequence[Cash]) -> list[Cash]:
    """Reopening the game takes back the prize, but only one that was paid at once."""
    if not lines[-1].before.over or lines[-1].after.over:
        return []
    last = ending_line(lines).number
    return [moved.refunded() for moved in cash if moved.closing and moved.number == last]


def _played(lines: Sequence[Line], earlier: Sequence[Cash]) -> list[Cash]:
    """The last line's payments. The kitty hands out no coin that was never put into it."""
    line, moved = lines[-1], list[Cash]()
    closing = [] if line.before.over else line.after.closing_payments()
    for payments, is_closing in ((line.payments, False), (closing, True)):
        if not payments:
            continue
        currency, amounts = payments[0].money.currency, _net(payments)
        taken = _net(payment for payment in payments if payment.payer is None)
        lack = sum(amounts.values()) - _in_kitty([*earlier, *moved], currency) if taken else 0
        if lack > 0:
            # In a refund, those who never paid in are the ones to go without.
            for name, most in [*_owing_kitty(lines, earlier, lack).items(), *taken.items()]:
                if short := min(lack, most, taken.get(name, 0)):
                    amounts[name] -= short
                    taken[name] -= short
                    lack -= short
        moved.append(Cash(line.number, currency, amounts, is_closing))
    return moved


def _difference(record: Record, before: GameState, after: GameState) -> list[Cash]:
    """An amendment stamped `paid`, as a game file may hold, was put right on the spot."""
    if record.new is None:
        return []
    was = Cash(record.new.number, before.currency or "", before.money()).refunded()
    now = Cash(record.new.number, after.currency or "", after.money())
    return [moved for moved in (was, now) if moved.currency]
