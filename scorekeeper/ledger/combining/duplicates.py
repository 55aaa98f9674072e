"""The one comparison of content, for what the ids do not settle. It only ever raises a question."""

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
# Of those with the same figures. A table may have thousands of results such as 0 to 1.
MOST_COMPARED = 200


def possible_duplicates(
    arriving: Sequence[GameOrResult], held: Iterable[GameOrResult]
) -> dict[str, GameOrResult]:
    """By the id of each arriving game or result, the one held that it may be a copy of.

    They have the same people with the same totals or the same early hand, and no dates that
    disagree. Each one held answers for one only.
    """
    groups = {frozenset(each.people.values()) for each in arriving}
    players = {person for group in groups for person in group}
    free = defaultdict[Hashable, dict[str, GameOrResult]](dict)
    for each in held:
        if not players.isdisjoint(each.people.values()):
            for figures in _figures(each):
                free[figures][each.id] = free[figures, day_of(each)][each.id] = each
    found: dict[str, GameOrResult] = {}
    playing = PlayingTimes()
    # Those of the same day pair off first.
    for same_day in (True, False) if free else ():
        for new in (each for each in arriving if each.id not in found):
            keys = [(figures, day_of(new)) if same_day else figures for figures in _figures(new)]
            near = (old for key in keys for old in islice(free[key].values(), MOST_COMPARED))
            if old := next((old for old in near if _may_be_one(new, old, playing)), None):
                found[new.id] = old
                for figures in _figures(old):
                    del free[figures][old.id], free[figures, day_of(old)][old.id]
    return found


def day_of(played: GameOrResult) -> date | None:
    if isinstance(played, ResultCopy):
        return played.result.day
    return played.started.date() if played.started else None


def _figures(played: GameOrResult) -> list[Hashable]:
    if isinstance(played, ResultCopy):
        return [_by_person(played.result.totals, played.people)]
    summary = played.log.summary
    totals = [_by_person(summary.totals, played.people)] if any(summary.totals.values()) else []
    return list(dict.fromkeys([*totals, *_early_figures(played)]))


def _early_figures(game: GameCopy) -> Iterator[Hashable]:
    file = game.log.file()
    people = dict(zip(file["players"], game.people.values(), strict=False))
    hands = (entry for entry in file["entries"] if entry["type"] == Hand.TYPE)
    for number, entry in enumerate(islice(hands, HANDS_COMPARED)):
        yield number, _by_person(entry["totals"], people)
    for entry in file["entries"][:1]:
        if entry["type"] == OpeningTotals.TYPE:
            yield _by_person(entry["totals"], people)


def _by_person(totals: Mapping[str, int], people: Mapping[str, str]) -> Hashable:
    return frozenset((people.get(name, name), total) for name, total in totals.items())


def _may_be_one(new: GameOrResult, old: GameOrResult, playing: PlayingTimes) -> bool:
    days = {day_of(new), day_of(old)} - {None}
    if isinstance(new, ResultCopy) or isinstance(old, ResultCopy):
        return len(days) < 2
    versions = base_id(new.id) == base_id(old.id)
    if not (versions or came_without_id(new.id) or came_without_id(old.id)):
        # The same people cannot play two games at once, but two of them can keep the score.
        return playing.overlap(new, old)
    if all(times := [_first_saved(new), _first_saved(old)]):
        return times[0] == times[1]
    # A game can be given another date, but chance does not repeat a long one.
    one, other = new.summary, old.summary
    return len(days) < 2 or (one.hands > 1 and one.totals == other.totals)


def _first_saved(game: GameCopy) -> str | None:
    return next((entry.get("at") for entry in game.log.file()["entries"]), None)
