"""Reads the cash in an old release's log, exactly as that release did.

Old logs tell of cash in two ways. A *mark* is a `paid` entry, or an old payment's share in the
game. A *stamp* is `paid` on another entry, and says that what the entry cost was handed over when
it was saved, into the kitty too. A later correction changes what the entry should have cost, but
never what was handed over.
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
    """What each player received for the line of this number. What they paid is negative."""

    number: int
    currency: str
    amounts: Mapping[str, int]
    closing: bool = False  # for the end of the game, which a buy-back can undo

    def refunded(self) -> "Cash":
        """Return the same cash going the other way."""
        return self._replace(amounts=negated(self.amounts))


def marks_in(game: Game) -> list[Cash]:
    """Return the cash of the log's `paid` entries that are not voided."""
    return [
        Cash(line.number, line.move.currency, line.move.amounts)
        for line in game.lines
        if line.counted and isinstance(line.move, MarkedPaid)
    ]


def stamped_payments(
    game: Game, game_id: str, started: datetime, people: Mapping[str, str], marks: Sequence[Cash]
) -> list[Payment]:
    """Turn the cash of a log's stamps into payments, which leave everyone owing what they did.

    `marks` do not become payments here, but tell what was in the kitty. Cash that was put into the
    kitty becomes a payment when it is taken out, as it does today.
    """

    def payments(number: int, currency: str, amounts: Mapping[str, int]) -> list[Payment]:
        """Return the payments for the entry of this number. 0 is for cash left in the kitty."""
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
        missing = state.kitty - _in_kitty([*at_once, *marks], state.currency)
        unpaid = _unpaid_kitty_fees(game.lines, at_once, missing)
        staked = stakes_in_kitty(reversed(game.lines), state.kitty)
        in_kitty[state.currency] = sum_amounts([in_kitty[state.currency], staked, negated(unpaid)])
    for currency, left in in_kitty.items():
        found += payments(0, currency, left)
    return found


def stamped_cash(game: Game) -> Balances:
    """Return what each player received by an old log's stamps, by currency and name."""
    names = {name: name for name in game.names}
    payments = stamped_payments(game, "", datetime.fromtimestamp(0, UTC), names, marks_in(game))
    cash = {
        currency: net_received(each.transfer for each in payments if each.currency == currency)
        for currency in dict.fromkeys(each.currency for each in payments)
    }
    return {currency: amounts for currency, amounts in cash.items() if amounts}


def _cash_by_entry(game: Game, marks: Sequence[Cash]) -> dict[int, list[Cash]]:
    """Map the number of each stamped entry to the cash that changed hands when it was saved."""
    cash: list[Cash] = []
    moved_by: dict[int, list[Cash]] = {}
    by_entry: dict[int, list[Cash]] = {}
    for record, before, lines, names in _stamped_records(game):
        first = len(cash)
        if record.type == "undo" and record.target in moved_by:
            moved = [undone.refunded() for undone in moved_by[record.target]]
        elif record.amends:
            moved = _under_latest_names(_cash_of_amendment(record, before, lines[-1].after), names)
        else:
            marked = [mark for mark in marks if mark.number <= record.number]
            if not cash and not marked:
                cash += _under_latest_names(_opening_cash(lines[:-1]), names)
            earlier = cash + marked
            moved = _prize_handed_back(lines, cash)
            moved += _under_latest_names(_cash_of_last_line(lines, earlier + moved), names)
        moved_by[record.number] = moved
        cash += moved
        by_entry[record.number] = cash[first:]
    return by_entry


def _net(payments: Iterable[GamePayment]) -> dict[str, int]:
    """Return what each player gets from a line's payments, less what they pay."""
    amounts: dict[str, int] = {}
    for payment in payments:
        apply_payment(amounts, payment)
    return amounts


def _in_kitty(cash: Iterable[Cash], currency: str) -> int:
    """Count the coins that really lie in the middle of the table, after all this cash has moved."""
    return -sum(sum(moved.amounts.values()) for moved in cash if moved.currency == currency)


def _unpaid_kitty_fees(lines: Sequence[Line], cash: Iterable[Cash], coins: int) -> Counter[str]:
    """Return who owes the `coins` that are missing from the kitty: the latest unpaid fees first."""
    paid = {moved.number for moved in cash}
    latest_first = lines[::-1]
    return stakes_in_kitty(sorted(latest_first, key=lambda line: line.number in paid), coins)


def _stamped_records(
    game: Game,
) -> Iterator[tuple[Record, GameState, Sequence[Line], dict[str, str]]]:
    """Yield each stamped entry's record, the state before it, and the lines just after it.

    The fourth item maps each player's name at that time to their name now, and may be empty.
    """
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
    """Return the cash under the names that the players have now, without any that is empty."""
    return [
        moved._replace(amounts={names.get(name, name): c for name, c in moved.amounts.items()})
        for moved in cash
        if moved.amounts
    ]


def _opening_cash(lines: Sequence[Line]) -> list[Cash]:
    """Return the antes and the balances from paper, if the table has paid from its first hand."""
    moves = [line.move for line in lines if line.move and line.counted]
    if any(move.IS_PLAY or isinstance(move, MarkedPaid) for move in moves):
        return []
    return [Cash(line.number, line.after.currency or "", _net(line.payments)) for line in lines]


def _prize_handed_back(lines: Sequence[Line], cash: Sequence[Cash]) -> list[Cash]:
    """Return the refund of the prize, if the last line reopens a game where it was handed over."""
    if not lines[-1].before.over or lines[-1].after.over:
        return []
    last = ending_line(lines).number
    return [moved.refunded() for moved in cash if moved.closing and moved.number == last]


def _cash_of_last_line(lines: Sequence[Line], earlier: Sequence[Cash]) -> list[Cash]:
    """Return the cash for the last line, and for the game's end if that line ended it.

    The kitty hands out no coin that was never put into it.
    """
    line, moved = lines[-1], list[Cash]()
    closing = [] if line.before.over else line.after.closing_payments()
    for payments, is_closing in ((line.payments, False), (closing, True)):
        if not payments:
            continue
        currency, amounts = payments[0].money.currency, _net(payments)
        taken = _net(payment for payment in payments if payment.payer is None)
        missing = sum(amounts.values()) - _in_kitty([*earlier, *moved], currency) if taken else 0
        if missing > 0:
            # In a refund, those who never paid in are the ones to go without.
            for name, most in [
                *_unpaid_kitty_fees(lines, earlier, missing).items(),
                *taken.items(),
            ]:
                if short := min(missing, most, taken.get(name, 0)):
                    amounts[name] -= short
                    taken[name] -= short
                    missing -= short
        moved.append(Cash(line.number, currency, amounts, is_closing))
    return moved


def _cash_of_amendment(record: Record, before: GameState, after: GameState) -> list[Cash]:
    """Return the cash for a stamped amendment: the old balances refunded, and the new ones paid."""
    if record.new is None:
        return []
    was = Cash(record.new.number, before.currency or "", before.money()).refunded()
    now = Cash(record.new.number, after.currency or "", after.money())
    return [moved for moved in (was, now) if moved.currency]
