"""Two people whom one copy has merged, and who have played together in the other.

They stay two. What only the merging copy has names one person for both, and is shared out here.
"""

from collections.abc import Container, Mapping

from scorekeeper.ledger.combining.merge import Merge, SameKind, WrongMerge
from scorekeeper.ledger.combining.people import names_borne
from scorekeeper.ledger.combining.questions import OURS, THEIRS, QuestionKind
from scorekeeper.rules.text import name_key


def share_out_seats(merge: Merge) -> None:
    """Give each of the two the seats that bear a name of theirs."""
    for pair in _pairs(merge):
        known = _known_apart(merge, pair)
        names = _names_of(merge, pair.gone, known) - _names_of(merge, pair.kept, known)
        merge.games |= _reseated(merge, merge.games, known, pair, names)
        merge.results |= _reseated(merge, merge.results, known, pair, names)


def share_out_payments(merge: Merge) -> None:
    """Ask whose each payment is. One that was made at once has followed its seat."""
    for pair in _pairs(merge):
        known = _known_apart(merge, pair)
        people = [merge.people[pair.kept], merge.people[pair.gone]]
        marked = [each for each in merge.payments.values() if not (each.during or each.undone)]
        for payment in marked:
            if (
                payment.id in known
                or pair.kept not in payment.people
                or pair.gone in payment.people
            ):
                continue
            if merge.ask(QuestionKind.WHOSE, (OURS, THEIRS), [payment], people) == THEIRS:
                merge.payments[payment.id] = payment.with_people({pair.kept: pair.gone})


def _pairs(merge: Merge) -> list[WrongMerge]:
    """The two as they are now, since either may have been merged with a third."""
    now = (
        pair._replace(kept=merge.kept(pair.kept), gone=merge.kept(pair.gone))
        for pair in merge.merged_in_error
    )
    return [pair for pair in dict.fromkeys(now) if pair.kept != pair.gone]


def _names_of(merge: Merge, person: str, known: Container[str]) -> set[str]:
    """Their name, and those that they have borne where the two are told apart."""
    games = (game for game in merge.games.values() if game.id in known)
    borne = (name for game in games for name, who in names_borne(game) if who == person)
    return set(map(name_key, (merge.people[person].name, *borne)))


def _known_apart(merge: Merge, pair: WrongMerge) -> set[str]:
    """The ids of the records that the other copy has, in which the two are told apart."""
    if pair.here:
        return set(merge.ids.values())
    ours = merge.ours
    return {*ours.games, *merge.former_ids, *ours.results, *ours.payments}


def _reseated(
    merge: Merge,
    played: Mapping[str, SameKind],
    known: Container[str],
    pair: WrongMerge,
    names: Container[str],
) -> dict[str, SameKind]:
    return {
        own: merge.seated(each, {pair.kept: pair.gone})
        for own, each in played.items()
        if own not in known
        and any(who == pair.kept and name_key(name) in names for name, who in each.people.items())
    }
