"""The other copy's payments, and cash that both copies may have marked."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time
from functools import cache
from typing import NamedTuple

from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import (
    BOTH,
    ONCE,
    OURS,
    THEIRS,
    QuestionKind,
)
from scorekeeper.ledger.combining.wrong_merges import share_out_payments
from scorekeeper.ledger.ids import base_id, marked_in_one_copy
from scorekeeper.ledger.pay_as_you_go import entries_still_paid
from scorekeeper.ledger.payments import Payment, net_received
from scorekeeper.ledger.table_copy import GameCopy, Sender


class _Seat(NamedTuple):
    game: str
    old: str
    new: str
    last_game: bool


def add_payments(merge: Merge) -> None:
    """Add the payments that we lack, and ask where they may be cash that we have marked too."""
    new_ids = {old: new for new, old in merge.former_ids.items()}
    games = ((game, new_ids.get(own, own)) for own, game in merge.ours.games.items())
    if seats := _changed_seats(merge, games, {}):
        merge.payments = {own: _follow(each, seats) for own, each in merge.payments.items()}
    # A game file's own cash is old. It comes with the play that it was for, or not at all.
    current = merge.theirs.whole or merge.theirs.sender
    new = _add_theirs(merge) if current or merge.unheard_of or merge.played_on else []
    _restore_with_entries(merge)
    _resolve_crossed_answers(merge)
    share_out_payments(merge)
    standing = [merge.payments[own] for own in new if _is_cash(merge.payments[own])]
    # The bill under each answer is only right once it is known which games count.
    if standing and all(question.key in merge.answers for question in merge.questions):
        for ours, others in _rivals(merge, _only_ours(merge, standing), standing):
            _ask_about_cash(merge, ours, others)


def _add_theirs(merge: Merge) -> list[str]:
    """Add their payments to ours. Returns the ids of those that we lacked."""
    games = ((game, merge.ids.get(own)) for own, game in merge.theirs.games.items())
    seats, new, in_both = _changed_seats(merge, games, merge.ids), [], []
    for payment in merge.theirs.payments.values():
        payment = _follow(_under_our_ids(merge, payment), seats)
        here = merge.here(payment.id)
        if own := next((own for own in here if own in merge.payments), None):
            held = _with_restored_people(merge, merge.payments[own], payment)
            merge.payments[own] = _as_both_have_it(held, payment)
            merge.link(payment.id, own)
            in_both.append((merge.payments[own], payment))
        elif not payment.is_self_payment:
            new.append(here[0])
            merge.payments[here[0]] = replace(payment, id=here[0])
            merge.link(payment.id, here[0])
    _ask_about_parties(merge, in_both)
    return new


def payments_to_undo(
    answer: str | None, ours: Sequence[Payment], theirs: Sequence[Payment]
) -> Sequence[Payment]:
    """The payments that an answer about the same cash strikes out."""
    if answer == ONCE:
        # Never by the side, or two tables that swap files would each undo the other's.
        return max(ours, theirs, key=lambda side: min((p.at, p.id) for p in side))
    return {OURS: theirs, THEIRS: ours}.get(answer or BOTH, ())


def _under_our_ids(merge: Merge, payment: Payment) -> Payment:
    """Their payment, with our ids for its people and its game."""
    game = payment.during and base_id(merge.ids.get(payment.during, merge.kept(payment.during)))
    return (payment if game == payment.during else replace(payment, during=game)).with_people(
        merge.ids
    )


def _changed_seats(
    merge: Merge, games: Iterable[tuple[GameCopy, str | None]], ids: Mapping[str, str]
) -> list[_Seat]:
    """The seats that are now another person's. Each game comes with the id that it has now."""
    found = []
    for was, own in games:
        if not (now := merge.games.get(own or "")):
            continue
        before = [merge.kept(ids.get(person, person)) for person in was.people.values()]
        after = list(now.people.values())
        for seat, (old, new) in enumerate(zip(before, after, strict=False)):
            if old not in after and new not in before and seat < _seats_in_common(was, now):
                last_game = not any(old in each.people.values() for each in merge.played)
                found.append(_Seat(now.id, old, new, last_game))
    return found


def _seats_in_common(one: GameCopy, other: GameCopy) -> int:
    """How many had a seat before the two logs parted. Later ones may be anyone's."""
    common = common_entry_count(one.log.file(), other.log.file())
    return len(one.log.game().as_of(max(common, 0)).names)


def _follow(payment: Payment, seats: Sequence[_Seat]) -> Payment:
    for game, old, new, last_game in seats:
        payment = payment.after_seat_change(game, old, new, last_game=last_game)
    return payment


def _is_cash(payment: Payment) -> bool:
    return not (payment.undone or payment.renamed)


def _only_ours(merge: Merge, theirs: Sequence[Payment]) -> list[Payment]:
    """Our payments that they lack, and that could be the cash that they have recorded."""
    matched = set(merge.ids.values())
    own = [p for p in merge.payments.values() if p.id not in matched and _is_cash(p)]
    if merge.theirs.whole:
        return own
    if merge.theirs.sender:
        return list(_beside_a_link(merge, own, theirs, merge.theirs.sender))
    # A game that seems new may be one that was deleted here, and paid for.
    games = merge.played_on | (merge.unheard_of if merge.ours.deleted else set())
    games &= merge.theirs.games.keys()
    starts = [merge.games[merge.ids[game]].started or merge.now for game in games]
    days = [datetime.combine(start.date(), time(), start.tzinfo) for start in starts]
    return [payment for payment in own if days and payment.at >= min(days)]


def _beside_a_link(
    merge: Merge, own: Sequence[Payment], theirs: Sequence[Payment], sender: Sender
) -> Iterator[Payment]:
    """Yield those of our payments that could be a link's cash, since its sender lacked them."""
    games = {base_id(merge.ids.get(game, game)) for game in merge.theirs.games}
    for payment in own:
        if payment.during in games:
            yield payment
        elif not payment.during and sender.may_lack(payment):
            # An old link lacks what its own phone marked later, which was never the same cash.
            by_payer = (each for each in theirs if each.payer == payment.payer)
            if not all(marked_in_one_copy(payment.id, each.id) for each in by_payer):
                yield payment


def _ask_about_cash(merge: Merge, ours: Sequence[Payment], theirs: Sequence[Payment]) -> None:
    same_sums = net_received(p.transfer for p in ours) == net_received(p.transfer for p in theirs)
    choices = (ONCE, BOTH) if same_sums else (OURS, THEIRS, BOTH)
    answer = merge.ask(QuestionKind.PAID, choices, ours, theirs)
    doubles = payments_to_undo(answer, ours, theirs)
    kept = (theirs if doubles is ours else ours)[0].id
    for payment in doubles:
        merge.payments[payment.id] = replace(
            payment, undone=merge.now, undone_by=merge.by, double_of=kept
        )


def _resolve_crossed_answers(merge: Merge) -> None:
    """Where copies have struck out each other's payments in a circle, the earliest answer goes."""
    doubles = {own: each for own, each in merge.payments.items() if each.undone and each.double_of}

    def began_a_circle(first: Payment) -> bool:
        """Do later answers lead from the payment kept in its place back to its own answer?"""
        later, payment = set[str](), first
        while kept := doubles.get(merge.kept(payment.double_of or "")):
            assert first.undone and kept.undone
            if kept.undone <= first.undone or kept.id in later:
                return bool(later) and kept.undone == first.undone
            later.add(kept.id)
            payment = kept
        return False

    merge.payments |= {
        own: each.restored() for own, each in doubles.items() if began_a_circle(each)
    }


def _with_restored_people(merge: Merge, ours: Payment, theirs: Payment) -> Payment:
    """Give a payment back to someone whose merging has been taken back."""
    parties = zip(ours.transfer[:2], theirs.transfer[:2], strict=True)
    return ours.with_people({mine: own for mine, own in parties if mine and own in merge.restored})


def _rivals(
    merge: Merge, ours: Sequence[Payment], theirs: Sequence[Payment]
) -> Iterator[tuple[list[Payment], list[Payment]]]:
    """Group the payments that only one side has by payer, where both sides have some.

    Cash of one game or one moment is one group, since each side may have split it differently.
    """
    # An old sheet has only its game's part of a settling-up, which others may have paid in the end.
    in_sheets = {who for p in (*ours, *theirs) if p.during in merge.found_alike for who in p.people}
    sides = [
        [(payment, _occasions(payment, in_sheets)) for payment in side] for side in (ours, theirs)
    ]
    shared = set.intersection(*({key for _, keys in side for key in keys} for side in sides))
    leaders: dict[Hashable, Hashable] = {}

    def leader(key: Hashable) -> Hashable:
        while key in leaders:
            key = leaders[key]
        return key

    contested = [[(p, [key for key in keys if key in shared]) for p, keys in s] for s in sides]
    for _, keys in (pair for side in contested for pair in side):
        for key in keys[1:]:
            if (one := leader(keys[0])) != (other := leader(key)):
                leaders[other] = one
    groups = defaultdict[Hashable, tuple[list[Payment], list[Payment]]](lambda: ([], []))
    for index, side in enumerate(contested):
        for payment, keys in sorted(side, key=lambda pair: (pair[0].at, pair[0].id)):
            if keys:
                groups[leader(keys[0])][index].append(payment)
    return iter(groups.values())


def _occasions(payment: Payment, in_sheets: Container[str]) -> list[Hashable]:
    found: list[tuple[str, object]] = [("payer", payment.payer), ("at", payment.at)]
    if payment.during:
        found.append(("game", payment.during))
    found += [("person", person) for person in payment.people if person in in_sheets]
    return [(payment.currency, *each) for each in found]


def _restore_with_entries(merge: Merge) -> None:
    """Restore what was struck out with an entry, where the table's game still has that entry."""

    @cache
    def standing(game: str) -> set[str]:
        logs = (merge.games[own].log for own in merge.versions.get(merge.kept(game), ()))
        return {entry for log in logs for entry in entries_still_paid(log.file()["entries"])}

    merge.payments |= {
        own: each.restored()
        for own, each in merge.payments.items()
        if each.went_with and each.during and each.went_with in standing(each.during)
    }


def _ask_about_parties(merge: Merge, in_both: Sequence[tuple[Payment, Payment]]) -> None:
    """Ask which copy is right, where one payment is between other people in each."""
    one = {pair.gone: pair.kept for pair in merge.merged_in_error}
    differing = [
        (ours, theirs)
        for ours, theirs in in_both
        if ours.with_people(one).people != theirs.with_people(one).people
        and not (ours.undone or theirs.is_self_payment)
    ]
    if not differing:
        return
    if merge.ask(QuestionKind.PARTIES, (OURS, THEIRS), *zip(*differing, strict=True)) == THEIRS:
        for ours, theirs in differing:
            merge.payments[ours.id] = replace(theirs, id=ours.id).undone_like(ours)


def _as_both_have_it(ours: Payment, theirs: Payment) -> Payment:
    """One that either side has undone stays so. An undo by hand holds over one with an entry."""
    undone = [each for each in (ours, theirs) if each.undone]
    first = min(undone, key=lambda each: (bool(each.went_with), each.undone), default=ours)
    return ours if first is ours else ours.undone_like(first)
