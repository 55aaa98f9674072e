"""The steps of a merge that separate two people whom one copy has wrongly merged.

If the other copy has a game in which both played, they are two people. The copy that merged them
has written one id for both since, so its own seats and payments have to be shared out.
"""

from collections.abc import Container, Mapping

from scorekeeper.ledger.combining.merge import Merge, SameKind, WrongMerge
from scorekeeper.ledger.combining.people import all_names_in
from scorekeeper.ledger.combining.questions import OURS, THEIRS, QuestionKind
from scorekeeper.rules.text import name_key


def share_out_seats(merge: Merge) -> None:
    """Give the person who was merged away each seat that has a name which only they have used."""
    for pair in _wrong_merges(merge):
        reliable = _reliable_records(merge, pair)
        names = _names_of(merge, pair.gone, reliable) - _names_of(merge, pair.kept, reliable)
        merge.games |= _reseated(merge, merge.games, reliable, pair, names)
        merge.results |= _reseated(merge, merge.results, reliable, pair, names)


def share_out_payments(merge: Merge) -> None:
    """Ask which of the two people each doubtful payment belongs to.

    Only payments marked by hand are asked about. One made during a game has followed its seat.
    """
    for pair in _wrong_merges(merge):
        reliable = _reliable_records(merge, pair)
        people = [merge.people[pair.kept], merge.people[pair.gone]]
        doubtful = [
            payment
            for payment in merge.payments.values()
            if not (payment.during or payment.undone or payment.id in reliable)
            and pair.kept in payment.people
            and pair.gone not in payment.people
        ]
        for payment in doubtful:
            # Here OURS stands for the first of `people`, and THEIRS for the second.
            if merge.ask(QuestionKind.WHOSE, (OURS, THEIRS), [payment], people) == THEIRS:
                merge.payments[payment.id] = payment.with_people({pair.kept: pair.gone})


def _wrong_merges(merge: Merge) -> list[WrongMerge]:
    """Return each pair under its current ids, since either may have been merged with a third."""
    pairs = (
        pair._replace(kept=merge.current_id(pair.kept), gone=merge.current_id(pair.gone))
        for pair in merge.wrong_merges
    )
    return [pair for pair in dict.fromkeys(pairs) if pair.kept != pair.gone]


def _reliable_records(merge: Merge, pair: WrongMerge) -> set[str]:
    """Return the ids of the records that are also in the copy which kept the two people apart."""
    if pair.made_by_us:
        return set(merge.our_ids.values())
    ours = merge.ours
    return {*ours.games, *merge.former_ids, *ours.results, *ours.payments}


def _names_of(merge: Merge, person: str, reliable: Container[str]) -> set[str]:
    """Return the keys of a person's name, and of the names that they had in the reliable games."""
    games = (game for game in merge.games.values() if game.id in reliable)
    names = (name for game in games for name, who in all_names_in(game) if who == person)
    return set(map(name_key, (merge.people[person].name, *names)))


def _reseated(
    merge: Merge,
    records: Mapping[str, SameKind],
    reliable: Container[str],
    pair: WrongMerge,
    names: Container[str],
) -> dict[str, SameKind]:
    """Return the doubtful records where `pair.kept` has one of `names`, with `pair.gone` seated."""
    return {
        record_id: merge.with_people(record, {pair.kept: pair.gone})
        for record_id, record in records.items()
        if record_id not in reliable
        and any(who == pair.kept and name_key(name) in names for name, who in record.people.items())
    }
