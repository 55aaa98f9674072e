"""Two people whom one copy has merged, and who have played together in the other.

They stay two. What only the merging copy has names one person for both, and is shared out here.
"""

from collections.abc import Container, Mapping

from scorekeeper.ledger.combining.people import names_borne
from scorekeeper.ledger.combining.questions import OURS, THEIRS, Ask
from scorekeeper.ledger.combining.union import GameOrResult, MergedInError, Union
from scorekeeper.rules.names import name_key


def share_out_seats(union: Union) -> None:
    """Give each of the two the seats that bear a name of theirs."""
    for pair in _pairs(union):
        known = _known_apart(union, pair)
        names = _names_of(union, pair.gone, known) - _names_of(union, pair.kept, known)
        union.games |= _reseated(union, union.games, known, pair, names)
        union.results |= _reseated(union, union.results, known, pair, names)


def share_out_payments(union: Union) -> None:
    """Ask whose each payment is. One that was made at once has followed its seat."""
    for pair in _pairs(union):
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


def _pairs(union: Union) -> list[MergedInError]:
    """The two as they are now, since either may have been merged with a third."""
    now = (
        pair._replace(kept=union.kept(pair.kept), gone=union.kept(pair.gone))
        for pair in union.merged_in_error
    )
    return [pair for pair in dict.fromkeys(now) if pair.kept != pair.gone]


def _names_of(union: Union, person: str, known: Container[str]) -> set[str]:
    """Their name, and those that they have borne where the two are told apart."""
    games = (game for game in union.games.values() if game.id in known)
    borne = (name for game in games for name, who in names_borne(game) if who == person)
    return set(map(name_key, (union.people[person].name, *borne)))


def _known_apart(union: Union, pair: MergedInError) -> set[str]:
    """The ids of the records that the other copy has, in which the two are told apart."""
    if pair.here:
        return set(union.ids.values())
    ours = union.ours
    return {*ours.games, *union.former_ids, *ours.results, *ours.payments}


def _reseated(
    union: Union,
    played: Mapping[str, GameOrResult],
    known: Container[str],
    pair: MergedInError,
    names: Container[str],
) -> dict[str, GameOrResult]:
    return {
        own: union.seated(each, {pair.kept: pair.gone})
        for own, each in played.items()
        if own not in known
        and any(who == pair.kept and name_key(name) in names for name, who in each.people.items())
    }
