"""The step of a merge that adds their payments.

Payments are matched by id. But two phones may each have marked the same cash, under different
ids, so payments that only one side has are asked about where they could be each other's doubles.
"""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time
from functools import cache
from typing import NamedTuple

from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import BOTH, ONCE, OURS, THEIRS, QuestionKind
from scorekeeper.ledger.combining.wrong_merges import share_out_payments
from scorekeeper.ledger.ids import base_id, marked_in_one_copy
from scorekeeper.ledger.pay_as_you_go import entries_still_paid
from scorekeeper.ledger.payments import Payment, net_received
from scorekeeper.ledger.table_copy import GameCopy, Sender


class _SeatChange(NamedTuple):
    """A seat in a game that this merge has moved from the person `old` to the person `new`."""

    game: str
    old: str
    new: str
    last_game: bool  # `old` is left with no game or result


def add_payments(merge: Merge) -> None:
    """Add the payments that we lack, and ask where they may be cash that we have marked too."""
    new_ids = {old: new for new, old in merge.former_ids.items()}
    our_games = ((game, new_ids.get(game.id, game.id)) for game in merge.ours.games.values())
    if changes := _seat_changes(merge, our_games, {}):
        merge.payments = {each.id: _follow_seats(each, changes) for each in merge.payments.values()}

    # A backup or a link has today's payments. A game file only has cash from an old release's
    # log, which is taken together with the play that it was for, or not at all.
    has_current_payments = merge.theirs.whole or merge.theirs.sender
    brings_play = merge.added_as_new or merge.brought_more_play
    added_ids = _add_their_payments(merge) if has_current_payments or brings_play else []

    _restore_payments_of_kept_entries(merge)
    _resolve_crossed_answers(merge)
    share_out_payments(merge)

    only_theirs = [merge.payments[each] for each in added_ids if _counts(merge.payments[each])]
    # Each answer is shown with the bill that it leads to, so every other question comes first.
    if only_theirs and all(question.key in merge.answers for question in merge.questions):
        only_ours = _payments_they_lack(merge, only_theirs)
        for ours, theirs in _possible_doubles(merge, only_ours, only_theirs):
            _ask_if_same_cash(merge, ours, theirs)


def payments_to_undo(
    answer: str | None, ours: Sequence[Payment], theirs: Sequence[Payment]
) -> Sequence[Payment]:
    """Return the payments that an answer to "Is this the same cash?" undoes as doubles."""
    if answer == ONCE:
        # The later ones go. Were it always theirs, two tables that swap files would lose both.
        return max(ours, theirs, key=lambda side: min((each.at, each.id) for each in side))
    if answer == OURS:
        return theirs
    if answer == THEIRS:
        return ours
    return ()


# Matching by id


def _add_their_payments(merge: Merge) -> list[str]:
    """Add their payments to ours, and return the ids of those that we lacked."""
    their_games = ((game, merge.our_ids.get(game.id)) for game in merge.theirs.games.values())
    changes = _seat_changes(merge, their_games, merge.our_ids)
    added_ids, in_both = [], []
    for payment in merge.theirs.payments.values():
        theirs = _follow_seats(_with_our_ids(merge, payment), changes)
        candidates = merge.candidate_ids(theirs.id)
        if our_id := next((each for each in candidates if each in merge.payments), None):
            ours = _with_unmerged_people(merge, merge.payments[our_id], theirs)
            merge.payments[our_id] = _undone_if_either_is(ours, theirs)
            merge.match(theirs.id, our_id)
            in_both.append((merge.payments[our_id], theirs))
        elif not theirs.is_self_payment:
            our_id = candidates[0]
            merge.payments[our_id] = replace(theirs, id=our_id)
            merge.match(theirs.id, our_id)
            added_ids.append(our_id)
    _ask_who_paid_whom(merge, in_both)
    return added_ids


def _with_our_ids(merge: Merge, theirs: Payment) -> Payment:
    """Return their payment with our ids for its people and its game."""
    if theirs.during:
        game = base_id(merge.our_ids.get(theirs.during, merge.current_id(theirs.during)))
        if game != theirs.during:
            theirs = replace(theirs, during=game)
    return theirs.with_people(merge.our_ids)


def _with_unmerged_people(merge: Merge, ours: Payment, theirs: Payment) -> Payment:
    """Give our payment back to a person whom we had wrongly merged, if their copy names them."""
    parties = ((ours.payer, theirs.payer), (ours.payee, theirs.payee))
    unmerged = merge.unmerged_people
    return ours.with_people({here: there for here, there in parties if here and there in unmerged})


def _undone_if_either_is(ours: Payment, theirs: Payment) -> Payment:
    """Return our payment, undone if either copy has undone it.

    If both have, an undo by hand is kept over one that went with an entry, and then the earlier.
    """
    undone = [each for each in (ours, theirs) if each.undone]
    first = min(undone, key=lambda each: (bool(each.went_with), each.undone), default=ours)
    return ours if first is ours else ours.undone_like(first)


def _ask_who_paid_whom(merge: Merge, in_both: Sequence[tuple[Payment, Payment]]) -> None:
    """Ask which copy is right, about all the payments that name other people in each copy."""
    # A difference that only comes from a wrong merge of two people is no disagreement.
    as_merged = {pair.gone: pair.kept for pair in merge.wrong_merges}
    differing = [
        (ours, theirs)
        for ours, theirs in in_both
        if ours.with_people(as_merged).people != theirs.with_people(as_merged).people
        and not (ours.undone or theirs.is_self_payment)
    ]
    if not differing:
        return
    our_side, their_side = zip(*differing, strict=True)
    if merge.ask(QuestionKind.PARTIES, (OURS, THEIRS), our_side, their_side) == THEIRS:
        for ours, theirs in differing:
            merge.payments[ours.id] = replace(theirs, id=ours.id).undone_like(ours)


# Following seats that have changed hands


def _seat_changes(
    merge: Merge, games: Iterable[tuple[GameCopy, str | None]], people_ids: Mapping[str, str]
) -> list[_SeatChange]:
    """Find the seats that belong to another person now, as after a rename in the other copy.

    `games` has one side's games as they were, each with the id that it has now. `people_ids`
    turns that side's ids for people into ours.
    """
    changes = []
    for old_game, game_id in games:
        if not (game := merge.games.get(game_id or "")):
            continue
        before = [merge.current_id(people_ids.get(who, who)) for who in old_game.people.values()]
        after = list(game.people.values())
        for seat, (old, new) in enumerate(zip(before, after, strict=False)):
            if old not in after and new not in before and seat < _common_seats(old_game, game):
                last_game = not any(old in each.people.values() for each in merge.games_and_results)
                changes.append(_SeatChange(game.id, old, new, last_game))
    return changes


def _common_seats(one: GameCopy, other: GameCopy) -> int:
    """Count the seats that a game had before its two logs differ. Later ones may be anyone's."""
    common = common_entry_count(one.log.file(), other.log.file())
    return len(one.log.game().as_of(max(common, 0)).names)


def _follow_seats(payment: Payment, changes: Sequence[_SeatChange]) -> Payment:
    """Return the payment with its parties changed as these seats have changed hands."""
    for game, old, new, last_game in changes:
        payment = payment.after_seat_change(game, old, new, last_game=last_game)
    return payment


# Restoring what should not stay undone


def _restore_payments_of_kept_entries(merge: Merge) -> None:
    """Restore each payment that was undone with an entry, if the merged game has that entry."""

    @cache
    def kept_entries(game_id: str) -> set[str]:
        logs = (merge.games[each].log for each in merge.versions.get(merge.current_id(game_id), ()))
        return {entry for log in logs for entry in entries_still_paid(log.file()["entries"])}

    merge.payments |= {
        each.id: each.restored()
        for each in merge.payments.values()
        if each.went_with and each.during and each.went_with in kept_entries(each.during)
    }


def _resolve_crossed_answers(merge: Merge) -> None:
    """Restore one side where the copies have undone each other's payments as doubles.

    If one copy undid A as a double of B, and another undid B as a double of A, the cash would not
    count at all. The payments that the earliest such answer undid are restored.
    """
    doubles = {each.id: each for each in merge.payments.values() if each.undone and each.double_of}

    def began_a_circle(first: Payment) -> bool:
        """Does `double_of` lead through later answers back to the answer that undid `first`?"""
        undone_later: set[str] = set()
        payment = first
        while kept := doubles.get(merge.current_id(payment.double_of or "")):
            assert first.undone and kept.undone
            if kept.undone <= first.undone or kept.id in undone_later:
                return bool(undone_later) and kept.undone == first.undone
            undone_later.add(kept.id)
            payment = kept
        return False

    merge.payments |= {
        each.id: each.restored() for each in doubles.values() if began_a_circle(each)
    }


# Cash that both copies may have marked


def _counts(payment: Payment) -> bool:
    """Does this payment change any balance?"""
    return not (payment.undone or payment.renamed)


def _payments_they_lack(merge: Merge, only_theirs: Sequence[Payment]) -> list[Payment]:
    """Return our payments that they lack, and that could be the same cash as `only_theirs`."""
    matched = set(merge.our_ids.values())
    only_ours = [
        each for each in merge.payments.values() if each.id not in matched and _counts(each)
    ]
    if merge.theirs.whole:
        return only_ours
    if merge.theirs.sender:
        return list(_unknown_to_sender(merge, only_ours, only_theirs, merge.theirs.sender))
    # Theirs is a game file, so only what we marked from that game's day on can be its cash.
    games = set(merge.brought_more_play)
    if merge.ours.deleted:
        # A game that seems new may be one that was deleted here, and paid for.
        games |= merge.added_as_new
    games &= merge.theirs.games.keys()
    if not games:
        return []
    starts = (merge.games[merge.our_ids[game]].started or merge.now for game in games)
    first_day = min(datetime.combine(start.date(), time(), start.tzinfo) for start in starts)
    return [payment for payment in only_ours if payment.at >= first_day]


def _unknown_to_sender(
    merge: Merge, only_ours: Sequence[Payment], only_theirs: Sequence[Payment], sender: Sender
) -> Iterator[Payment]:
    """Yield our payments that the sender of a game's link did not have.

    A link carries only some of its table's payments, so being absent from it is not enough.
    """
    games = {base_id(merge.our_ids.get(game, game)) for game in merge.theirs.games}
    for payment in only_ours:
        if payment.during in games:
            yield payment
        elif not payment.during and sender.may_lack(payment):
            # An old link lacks what its own phone marked later, which was never the same cash.
            same_payer = (each for each in only_theirs if each.payer == payment.payer)
            if not all(marked_in_one_copy(payment.id, each.id) for each in same_payer):
                yield payment


def _possible_doubles(
    merge: Merge, ours: Sequence[Payment], theirs: Sequence[Payment]
) -> list[tuple[list[Payment], list[Payment]]]:
    """Return groups of our payments and theirs that may be the same cash, one for each question.

    A payment is in doubt if it shares a trait (see `_traits`) with one of the other side. Payments
    linked by such traits form one group, since each side may have split the cash differently.
    """
    # An old sheet has only its game's part of a settling-up, which others may have paid in the end.
    people_in_sheets = {
        person
        for payment in (*ours, *theirs)
        if payment.during in merge.confirmed_duplicates
        for person in payment.people
    }
    our_traits = {trait for each in ours for trait in _traits(each, people_in_sheets)}
    their_traits = {trait for each in theirs for trait in _traits(each, people_in_sheets)}
    on_both_sides = our_traits & their_traits

    def shared_traits(payment: Payment) -> list[Hashable]:
        return [trait for trait in _traits(payment, people_in_sheets) if trait in on_both_sides]

    # A union-find over the traits: those of one payment get the same root.
    parents: dict[Hashable, Hashable] = {}

    def root(trait: Hashable) -> Hashable:
        while trait in parents:
            trait = parents[trait]
        return trait

    for payment in (*ours, *theirs):
        traits = shared_traits(payment)
        for trait in traits[1:]:
            if (one := root(traits[0])) != (other := root(trait)):
                parents[other] = one

    groups = defaultdict[Hashable, tuple[list[Payment], list[Payment]]](lambda: ([], []))
    for side, payments in enumerate((ours, theirs)):
        for payment in sorted(payments, key=lambda each: (each.at, each.id)):
            if traits := shared_traits(payment):
                groups[root(traits[0])][side].append(payment)
    return list(groups.values())


def _traits(payment: Payment, people_in_sheets: Container[str]) -> list[Hashable]:
    """List what a double of this payment might share with it, in the same currency.

    That is its payer, its time, its game, or a party who is among `people_in_sheets`.
    """
    traits: list[tuple[str, object]] = [("payer", payment.payer), ("at", payment.at)]
    if payment.during:
        traits.append(("game", payment.during))
    traits += [("person", person) for person in payment.people if person in people_in_sheets]
    return [(payment.currency, *trait) for trait in traits]


def _ask_if_same_cash(merge: Merge, ours: Sequence[Payment], theirs: Sequence[Payment]) -> None:
    """Ask whether two groups of payments are the same cash, and if so undo one of them."""
    our_effect = net_received(each.transfer for each in ours)
    their_effect = net_received(each.transfer for each in theirs)
    choices = (ONCE, BOTH) if our_effect == their_effect else (OURS, THEIRS, BOTH)
    answer = merge.ask(QuestionKind.PAID, choices, ours, theirs)
    doubles = payments_to_undo(answer, ours, theirs)
    kept = theirs if doubles is ours else ours
    for payment in doubles:
        merge.payments[payment.id] = replace(
            payment, undone=merge.now, undone_by=merge.by, double_of=kept[0].id
        )
