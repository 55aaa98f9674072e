"""The other copy's seasons. Two that start at the same moment are one."""

from dataclasses import replace

from scorekeeper.ledger.combining.questions import BOTH, ONCE, OURS, THEIRS, Ask
from scorekeeper.ledger.combining.union import Union
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.table_copy import (
    LONGEST_SEASON_NAME,
)
from scorekeeper.rules.names import name_key, numbered_name


def add_seasons(union: Union) -> None:
    """Add their seasons to ours, and ask about one that only has the same name."""
    for season in union.theirs.seasons.values():
        matched = set(union.ids.values())
        free = [each for each in union.seasons.values() if each.id not in matched]
        by_id = (union.seasons[own] for own in union.here(season.id) if own in union.seasons)
        by_start = (each for each in free if each.starts == season.starts)
        named = (each for each in free if each.starts and _same_name(each, season))
        if ours := next(by_id, None) or next(by_start, None):
            _update_season(union, ours, season)
        elif own := union.tombstone(season.id):
            union.link(season.id, own)
            if union.comes_back([back := replace(season, id=own)]):
                _put_season(union, back)
        else:
            ours = next(named, None) if season.starts else None
            answer = union.ask(Ask.ALIKE, (ONCE, BOTH), [ours], [season]) if ours else BOTH
            if ours and answer == ONCE:
                _update_season(union, ours, season)
            elif answer == BOTH:
                _put_season(union, replace(season, id=(own := union.here(season.id)[0])))
                union.link(season.id, own)


def _update_season(union: Union, ours: Season, theirs: Season) -> None:
    union.link(theirs.id, ours.id)
    name = ours.name or theirs.name
    differ = ours.name and theirs.name and not _same_name(ours, theirs)
    if differ and union.ask(Ask.DESCRIBED, (OURS, THEIRS), [ours], [theirs]) == THEIRS:
        name = theirs.name
    starts = min(ours.starts, theirs.starts) if ours.starts and theirs.starts else ours.starts
    _put_season(union, Season(ours.id, name, starts))


def _put_season(union: Union, season: Season) -> None:
    """Keep it, with a number after a name that another season has."""
    others = [each for each in union.seasons.values() if each.id != season.id]
    if any(_same_name(each, season) for each in others):
        name = numbered_name(season.name[:LONGEST_SEASON_NAME], [each.name for each in others])
        season = replace(season, name=name)
    union.seasons[season.id] = season


def _same_name(one: Season, other: Season) -> bool:
    return bool(one.name) and name_key(one.name) == name_key(other.name)
