"""Finds games and results that may be the same one under two ids, by comparing their content.

This is the only such comparison. It only ever raises a question, and never merges anything.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from itertools import islice

from scorekeeper.ledger.ids import base_id, came_without_id
from scorekeeper.ledger.table_copy import GameCopy, GameOrResult, ResultCopy
from scorekeeper.ledger.times import PlayingTimes
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import OpeningTotals

# More than one, since a copy may have been made before or after a correction.
HANDS_COMPARED = 3
# How many records with one signature are tried. A table may have thousands of 0 to 1.
MOST_COMPARED = 200


def possible_duplicates(
    incoming: Sequence[GameOrResult], held: Iterable[GameOrResult]
) -> dict[str, GameOrResult]:
    """Map the id of each incoming game or result to a held one that it may be a duplicate of.

    The two have the same people with the same totals or the same early hand, and their dates do
    not rule it out. No held record is given twice.
    """
    incoming_people = {person for each in incoming for person in each.people.values()}
    # The held records that are not paired yet, under each signature with and without their day.
    index = defaultdict[Hashable, dict[str, GameOrResult]](dict)
    for old in held:
        if not incoming_people.isdisjoint(old.people.values()):
            for signature in _signatures(old):
                index[signature][old.id] = old
                index[signature, day_of(old)][old.id] = old
    if not index:
        return {}

    duplicates: dict[str, GameOrResult] = {}
    times = PlayingTimes()
    # Those of the same day pair off first.
    for same_day in (True, False):
        for new in (each for each in incoming if each.id not in duplicates):
            keys = [(each, day_of(new)) if same_day else each for each in _signatures(new)]
            similar = (old for key in keys for old in islice(index[key].values(), MOST_COMPARED))
            if match := next((old for old in similar if _may_be_the_same(new, old, times)), None):
                duplicates[new.id] = match
                for signature in _signatures(match):
                    del index[signature][match.id]
                    del index[signature, day_of(match)][match.id]
    return duplicates


def day_of(record: GameOrResult) -> date | None:
    """Return the day on which a game or a past result was played, if that is known."""
    if isinstance(record, ResultCopy):
        return record.result.day
    return record.started.date() if record.started else None


def _signatures(record: GameOrResult) -> list[Hashable]:
    """List what a duplicate would share with this record: its totals, or an early hand."""
    if isinstance(record, ResultCopy):
        return [_by_person(record.result.totals, record.people)]
    summary = record.log.summary
    totals = [_by_person(summary.totals, record.people)] if any(summary.totals.values()) else []
    return list(dict.fromkeys([*totals, *_early_signatures(record)]))


def _early_signatures(game: GameCopy) -> Iterator[Hashable]:
    """Yield the figures of each of a game's first hands, and any opening totals from paper."""
    file = game.log.file()
    people = dict(zip(file["players"], game.people.values(), strict=False))
    hands = (entry for entry in file["entries"] if entry["type"] == Hand.TYPE)
    for number, entry in enumerate(islice(hands, HANDS_COMPARED)):
        yield number, _by_person(entry["totals"], people)
    for entry in file["entries"][:1]:
        if entry["type"] == OpeningTotals.TYPE:
            yield _by_person(entry["totals"], people)


def _by_person(totals: Mapping[str, int], people: Mapping[str, str]) -> Hashable:
    """Return figures that are by name as a set of each person's id with their figure."""
    return frozenset((people.get(name, name), total) for name, total in totals.items())


def _may_be_the_same(new: GameOrResult, old: GameOrResult, times: PlayingTimes) -> bool:
    """Do the dates and times allow two records with a common signature to be one game?"""
    days_agree = len({day_of(new), day_of(old)} - {None}) < 2
    if isinstance(new, ResultCopy) or isinstance(old, ResultCopy):
        return days_agree
    are_versions = base_id(new.id) == base_id(old.id)
    if not (are_versions or came_without_id(new.id) or came_without_id(old.id)):
        # Each was started on its own. The same people cannot play two games at once, but two of
        # them can keep the score of one.
        return times.overlap(new, old)
    new_time, old_time = _first_entry_time(new), _first_entry_time(old)
    if new_time and old_time:
        return new_time == old_time
    # A game can be given another date, but chance does not repeat the totals of several hands.
    return days_agree or (new.summary.hands > 1 and new.summary.totals == old.summary.totals)


def _first_entry_time(game: GameCopy) -> str | None:
    return next((entry.get("at") for entry in game.log.file()["entries"]), None)
