"""The step of a merge that adds their seasons."""

import re
from dataclasses import replace

from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import BOTH, ONCE, OURS, THEIRS, QuestionKind
from scorekeeper.ledger.seasons import Season
from scorekeeper.rules.names import numbered_name
from scorekeeper.rules.text import name_key

_TRAILING_NUMBER = re.compile(r" \([0-9]+\)$")


def add_seasons(merge: Merge) -> None:
    """Add their seasons to ours. Two with the same id or the same start are one season."""
    their_ids = {each for season in merge.theirs.seasons for each in merge.candidate_ids(season)}
    for theirs in merge.theirs.seasons.values():
        matched = {*their_ids, *merge.our_ids.values()}
        unmatched = [each for each in merge.seasons.values() if each.id not in matched]
        candidates = merge.candidate_ids(theirs.id)
        by_id = (merge.seasons[each] for each in candidates if each in merge.seasons)
        by_start = (each for each in unmatched if each.starts == theirs.starts)
        if ours := next(by_id, None) or next(by_start, None):
            _update_season(merge, ours, theirs)
        elif tombstone := merge.tombstone_for(theirs.id):
            merge.match(theirs.id, tombstone)
            restored = replace(theirs, id=tombstone)
            if merge.ask_to_restore([restored]):
                merge.seasons[tombstone] = restored
        else:
            _add_unknown_season(merge, theirs, unmatched)
    _number_repeated_names(merge)


def _add_unknown_season(merge: Merge, theirs: Season, unmatched: list[Season]) -> None:
    """Add a season, but ask first if one of our unmatched seasons has its name."""
    namesakes = (each for each in unmatched if each.starts and _same_name(each, theirs))
    ours = next(namesakes, None) if theirs.starts else None
    answer = merge.ask(QuestionKind.ALIKE, (ONCE, BOTH), [ours], [theirs]) if ours else BOTH
    if ours and answer == ONCE:
        _update_season(merge, ours, theirs)
    elif answer == BOTH:
        our_id = merge.candidate_ids(theirs.id)[0]
        merge.seasons[our_id] = replace(theirs, id=our_id)
        merge.match(theirs.id, our_id)


def _update_season(merge: Merge, ours: Season, theirs: Season) -> None:
    """Make one season of two, with the earlier start. Ask if they have different names."""
    merge.match(theirs.id, ours.id)
    name = ours.name or theirs.name
    if _unnumbered(ours.name) == _unnumbered(theirs.name):
        name = max(ours.name, theirs.name, key=len)
    elif ours.name and theirs.name:
        answer = merge.ask(QuestionKind.DESCRIBED, (OURS, THEIRS), [ours], [theirs])
        name = theirs.name if answer == THEIRS else ours.name
    starts = min(ours.starts, theirs.starts) if ours.starts and theirs.starts else ours.starts
    merge.seasons[ours.id] = Season(ours.id, name, starts)


def _number_repeated_names(merge: Merge) -> None:
    """Where two seasons have one name, put a number after the later one's."""
    seasons = sorted(merge.seasons.values(), key=lambda each: (bool(each.starts), each.starts))
    taken = set()
    for season in (each for each in seasons if each.name):
        if name_key(season.name) in taken:
            name = numbered_name(season.name, [each.name for each in merge.seasons.values()])
            merge.seasons[season.id] = replace(season, name=name)
        taken.add(name_key(season.name))


def _unnumbered(name: str) -> str:
    """Return a name for comparing, without a number that `_number_repeated_names` put after it."""
    return name_key(_TRAILING_NUMBER.sub("", name))


def _same_name(one: Season, other: Season) -> bool:
    return bool(one.name) and name_key(one.name) == name_key(other.name)
