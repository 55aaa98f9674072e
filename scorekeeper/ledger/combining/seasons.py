"""The other copy's seasons. Two that start at the same moment are one."""

import re
from dataclasses import replace

from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import BOTH, ONCE, OURS, THEIRS, QuestionKind
from scorekeeper.ledger.seasons import Season
from scorekeeper.rules.names import numbered_name
from scorekeeper.rules.text import name_key

_NUMBER = re.compile(r" \([0-9]+\)$")


def add_seasons(merge: Merge) -> None:
    """Add their seasons to ours, and ask about one that only has the same name."""
    known = {own for season in merge.theirs.seasons for own in merge.here(season)}
    for season in merge.theirs.seasons.values():
        matched = {*known, *merge.ids.values()}
        free = [each for each in merge.seasons.values() if each.id not in matched]
        by_id = (merge.seasons[own] for own in merge.here(season.id) if own in merge.seasons)
        by_start = (each for each in free if each.starts == season.starts)
        named = (each for each in free if each.starts and _same_name(each, season))
        if ours := next(by_id, None) or next(by_start, None):
            _update_season(merge, ours, season)
        elif own := merge.tombstone(season.id):
            merge.link(season.id, own)
            if merge.comes_back([back := replace(season, id=own)]):
                merge.seasons[own] = back
        else:
            ours = next(named, None) if season.starts else None
            answer = merge.ask(QuestionKind.ALIKE, (ONCE, BOTH), [ours], [season]) if ours else BOTH
            if ours and answer == ONCE:
                _update_season(merge, ours, season)
            elif answer == BOTH:
                own = merge.here(season.id)[0]
                merge.seasons[own] = replace(season, id=own)
                merge.link(season.id, own)
    _number_namesakes(merge)


def _update_season(merge: Merge, ours: Season, theirs: Season) -> None:
    merge.link(theirs.id, ours.id)
    # A number may have been added to tell it from another season.
    same = name_key(_NUMBER.sub("", ours.name)) == name_key(_NUMBER.sub("", theirs.name))
    name = max(ours.name, theirs.name, key=len) if same else ours.name or theirs.name
    differ = ours.name and theirs.name and not same
    if differ and merge.ask(QuestionKind.DESCRIBED, (OURS, THEIRS), [ours], [theirs]) == THEIRS:
        name = theirs.name
    starts = min(ours.starts, theirs.starts) if ours.starts and theirs.starts else ours.starts
    merge.seasons[ours.id] = Season(ours.id, name, starts)


def _number_namesakes(merge: Merge) -> None:
    """Of two seasons with one name, put a number after the later one's."""
    seasons = sorted(merge.seasons.values(), key=lambda each: (bool(each.starts), each.starts))
    taken = set()
    for season in (each for each in seasons if each.name):
        if name_key(season.name) in taken:
            name = numbered_name(season.name, [each.name for each in merge.seasons.values()])
            merge.seasons[season.id] = replace(season, name=name)
        taken.add(name_key(season.name))


def _same_name(one: Season, other: Season) -> bool:
    return bool(one.name) and name_key(one.name) == name_key(other.name)
