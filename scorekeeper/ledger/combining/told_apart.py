"""Two people whom one copy has merged, and who have played together in the other.

They stay two. What only the merging copy has names one person for both, and is shared out here.
"""

from collections.abc import Container

from scorekeeper.ledger.combining.questions import OURS, THEIRS, Ask
from scorekeeper.ledger.combining.union import GameOrResult, MergedInError, Union
from scorekeeper.rules.names import name_key


def share_out_seats(union: Union) -> None:
    """Give each of the two the seats that bear their name."""
    for pair in union.merged_in_error:
        kept, gone = (name_key(union.people[own].name) for own in (pair.kept, pair.gone))
        if kept != gone:
            known = _known_apart(union, pair)
            union.games |= _reseated(union, union.games, known, pair)
            union.results |= _reseated(union, union.results, known, pair)


def share_out_payments(union: Union) -> None:
    """Ask whose each payment is. One that was made at once has followed its seat."""
    for pair in union.merged_in_error:
        known = _known_apart(union, pair)
        people = [union.people[pair.kept], union.people[pair.gone]]
        marked = [each for each in union.payments.values() if not (each.during or each.undone)]
        for payment in marked:
            if (
                payment.id in known
                or pair.kept not in payment.people
                or pair.gone in payment.people
            ):
                continue
            if union.ask(Ask.WHOSE, (OURS, THEIRS), [payment], people) == THEIRS:
                union.payments[payment.id] = payment.between({pair.kept: pair.gone})


def _known_apart(union: Union, pair: MergedInError) -> set[str]:
    """The ids of the records that the other copy has, in which the two are told apart."""
    if pair.here:
        return set(union.ids.values())
    ours = union.ours
    return {*ours.games, *union.former_ids, *ours.results, *ours.payments}


def _reseated(
    union: Union, played: dict[str, GameOrResult], known: Container[str], pair: MergedInError
) -> dict[str, GameOrResult]:
    name = name_key(union.people[pair.gone].name)
    return {
        own: union.seated(each, {pair.kept: pair.gone})
        for own, each in played.items()
        if own not in known
        and (name, pair.kept) in ((name_key(n), p) for n, p in each.people.items())
    }
