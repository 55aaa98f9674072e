"""The other copy's games and past results, and what it has deleted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, time

from scorekeeper.ledger.combining.duplicates import day_of, possible_duplicates
from scorekeeper.ledger.combining.logs import join_logs, logs_up_to_difference
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import (
    BOTH,
    ONCE,
    OURS,
    THEIRS,
    QuestionKind,
)
from scorekeeper.ledger.ids import base_id, same_branch, version_id
from scorekeeper.ledger.table_copy import (
    GameCopy,
    GameOrResult,
    Log,
    ResultCopy,
)


def ask_where_copies_disagree(merge: Merge) -> None:
    """Ask again where one copy was told that two records are one, and the other was not."""
    held = {base_id(each.id): each for each in merge.played}
    first: dict[str, str] = {}
    one_here: list[tuple[GameOrResult, GameOrResult]] = []
    one_there: list[tuple[GameOrResult, GameOrResult]] = []
    for theirs in sorted(merge.theirs.played, key=lambda each: base_id(each.id) not in held):
        root = base_id(theirs.id)
        if found := [held[own] for own in merge.here(root) if own in held]:
            if first.setdefault(found[0].id, root) != root:
                one_here.append((found[0], theirs))
            one_there += [(found[0], other) for other in found[1:] if _as_one(found[0], other)]
    for _, theirs in _answered(merge, one_here).get(BOTH, ()):
        for former in merge.theirs.ids(base_id(theirs.id)):
            merge.merged.pop(former, None)
    for kept, gone in _answered(merge, one_there).get(ONCE, ()):
        if isinstance(gone, ResultCopy):
            merge.results.pop(gone.id, None)
        elif gone.id in merge.games and isinstance(whole := _as_one(kept, gone), GameCopy):
            merge.games[kept.id] = whole
            merge.drop_game(gone.id)
        if merge.kept(base_id(kept.id)) != base_id(gone.id):
            merge.merged[base_id(gone.id)] = base_id(kept.id)


def add_games(merge: Merge) -> Iterator[GameCopy]:
    """Deal with their games that we know by id, and yield the others."""
    unjoined, joined_to = [], dict[str, str]()
    # A version with its very id here has the first claim to ours.
    in_order = sorted(merge.theirs.games.values(), key=lambda game: game.id not in merge.games)
    for game in (merge.seated(game, merge.ids) for game in in_order):
        # They may have found that one of our past results is this game.
        for own in merge.here(game.id):
            merge.results.pop(own, None)
        # With three copies, one version may have been given two ids.
        free = (
            own for own in merge.all_versions(game.id) if joined_to.get(own) != base_id(game.id)
        )
        versions = (merge.regained(merge.games[own], game) for own in free)
        joins = (join_logs(ours, game) for ours in versions)
        if whole := next(filter(None, joins), None):
            _update_game(merge, whole, game)
            joined_to[merge.ids[game.id]] = base_id(game.id)
        else:
            unjoined.append(game)
    buried = defaultdict(list)
    for own in sorted(merge.deleted) if unjoined else ():
        buried[base_id(own)].append(own)
    for game in unjoined:
        here, related = merge.here(game.id), merge.related(game.id)
        graves = [own for id_ in here for own in buried[base_id(id_)] if same_branch(own, id_)]
        related = [own for own in related if joined_to.get(own) != base_id(game.id)]
        if related and not merge.tombstone(game.id):
            _part(merge, merge.games[related[0]], game)
        elif graves:
            own = merge.tombstone(game.id) or base_id(graves[0]) + _suffix(game.id)
            merge.link(game.id, own)
            if merge.comes_back([back := replace(game, id=own)]):
                merge.put_game(back)
        else:
            yield game


def add_results(merge: Merge) -> Iterator[ResultCopy]:
    """Deal with their past results that we know by id, and yield the others."""
    deleted = []
    for result in merge.theirs.results.values():
        held = (own for own in merge.here(result.id) if own in merge.results)
        scored = (own for own in merge.here(result.id) if merge.versions.get(own))
        if own := next(held, None) or next(scored, None):
            merge.link(result.id, own)
            if own in merge.results and _is_corrected_since(result, merge.results[own]):
                merge.results[own] = replace(merge.seated(result, merge.ids), id=own)
            elif merge.restored and own in merge.results:
                merge.results[own] = merge.regained(
                    merge.results[own], merge.seated(result, merge.ids)
                )
        elif own := merge.tombstone(result.id):
            merge.link(result.id, own)
            deleted.append(replace(merge.seated(result, merge.ids), id=own))
        else:
            yield merge.seated(result, merge.ids)
    if merge.comes_back(deleted):
        merge.results |= {result.id: result for result in deleted}


def add_unknown(merge: Merge, unknown: Sequence[GameOrResult]) -> None:
    """Add what has no id that we know, after asking about any that looks like ours."""
    matched = set(merge.ids.values())
    alike = possible_duplicates(unknown, (each for each in merge.played if each.id not in matched))
    answered = _answered(merge, [(alike[new.id], new) for new in unknown if new.id in alike])
    answers = {new.id: answer for answer, pairs in answered.items() for _, new in pairs}
    for new in unknown:
        if (answer := answers.get(new.id, BOTH)) == BOTH:
            _add_new(merge, new)
            merge.unheard_of.add(new.id)
        elif answer == ONCE:
            _make_one(merge, alike[new.id], new)


def take_deletions(merge: Merge) -> None:
    """Ask about what we still hold and they have deleted, and keep their other tombstones."""
    matched, results = set(merge.ids.values()), []
    for their_id in sorted(merge.theirs.deleted):
        here = merge.here(their_id)
        games = [own for own in merge.related(their_id) if own not in matched]
        held = [own for own in here if own in merge.results or own in merge.seasons]
        for own in games:
            if merge.goes([merge.games[own]]):
                merge.drop_game(own)
        for own in (own for own in held if own not in matched):
            if own in merge.results:
                results.append(merge.results[own])
            elif merge.seasons[own].starts and merge.goes([merge.seasons[own]]):
                del merge.seasons[own]
        matched.update(games, held)
        own = next(iter(games or held), None) or merge.tombstone(their_id) or here[0]
        if not (games or held or merge.in_use(own)):
            merge.deleted.add(own)
        merge.link(their_id, own)
    if merge.goes(results):
        for result in results:
            del merge.results[result.id]


def _answered(
    merge: Merge, pairs: Sequence[tuple[GameOrResult, GameOrResult]]
) -> dict[str | None, list[tuple[GameOrResult, GameOrResult]]]:
    """Ask whether each of ours is the same as the record beside it. Gives the pairs by answer.

    A game has a question of its own. Past results share two, since the same day makes a copy far
    likelier than no day does.
    """
    groups = defaultdict(list)
    for ours, other in pairs:
        dated = bool(day_of(ours) and day_of(other))
        groups[other.id if isinstance(other, GameCopy) else dated].append((ours, other))
    found = defaultdict[str | None, list[tuple[GameOrResult, GameOrResult]]](list)
    for group in groups.values():
        held, others = zip(*group, strict=True)
        found[merge.ask(QuestionKind.ALIKE, (ONCE, BOTH), held, others)] += group
    return found


def _as_one(kept: GameOrResult, gone: GameOrResult) -> GameOrResult | None:
    """What two of our records would be as one, if they can be."""
    if isinstance(gone, ResultCopy):
        return kept
    return join_logs(kept, gone) if isinstance(kept, GameCopy) else None


def _give_id(merge: Merge, own: str, new: str) -> GameCopy:
    merge.former_ids[new] = merge.former_ids.pop(own, own)
    merge.ids.update({theirs: new for theirs, ours in merge.ids.items() if ours == own})
    merge.put_game(game := replace(merge.drop_game(own), id=new))
    return game


def _update_game(merge: Merge, ours: GameCopy, theirs: GameCopy) -> None:
    """Keep our game with this log, and take what only they have written about it."""
    if ours.log is not (was := merge.games[ours.id].log) and _is_further(ours.log, was):
        merge.played_on.add(theirs.id)
    merge.games[ours.id] = ours
    version = base_id(ours.id) + _suffix(theirs.id)
    # Both sides arrive at one id: the later version's, or of two unrelated ones the first.
    holds = len(version) > len(ours.id) if same_branch(version, ours.id) else version < ours.id
    if holds and version not in merge.games and version not in merge.deleted:
        ours = _give_id(merge, ours.id, version)
    merge.link(theirs.id, ours.id)
    filled, taken = _described(ours, theirs), _described(theirs, ours)
    taken = replace(ours, label=taken.label, note=taken.note, started=taken.started)
    differ = _details(filled) != _details(taken)
    if differ and merge.ask(QuestionKind.DESCRIBED, (OURS, THEIRS), [ours], [theirs]) == THEIRS:
        filled = taken
    merge.games[ours.id] = filled


def _part(merge: Merge, ours: GameCopy, theirs: GameCopy) -> None:
    answer = merge.ask(QuestionKind.PARTED, (OURS, THEIRS, BOTH), [ours], [theirs])
    if answer == THEIRS:
        _update_game(merge, replace(ours, log=theirs.log, people=theirs.people), theirs)
    elif answer == BOTH:
        # Each gets an id of its own, the same whichever side asks.
        mine, other = logs_up_to_difference(ours, theirs)
        own, new = ours.id, base_id(ours.id) + _suffix(theirs.id)
        if f"{new}-".startswith(f"{own}-"):
            _give_id(merge, own, version_id(own, mine))
        if f"{own}-".startswith(f"{new}-"):
            new = version_id(new, other)
        merge.deleted.discard(new)
        merge.put_game(replace(theirs, id=new))
        merge.link(theirs.id, new)
        merge.played_on.add(theirs.id)
    else:
        merge.link(theirs.id, ours.id)


def _add_new(merge: Merge, new: GameOrResult) -> None:
    own = merge.here(new.id)[0]
    if isinstance(new, GameCopy):
        merge.put_game(replace(new, id=own))
    else:
        merge.results[own] = replace(new, id=own)
    merge.link(new.id, own)


def _make_one(merge: Merge, ours: GameOrResult, theirs: GameOrResult) -> None:
    merge.found_alike.add(base_id(ours.id))
    if isinstance(theirs, ResultCopy):
        merge.link(theirs.id, ours.id)
        if isinstance(ours, ResultCopy) and not ours.result.day:
            dated = replace(ours.result, day=theirs.result.day)
            merge.results[ours.id] = replace(ours, result=dated)
    elif isinstance(ours, ResultCopy):
        del merge.results[ours.id]
        _add_new(merge, theirs)
        merge.unheard_of.add(theirs.id)
        merge.merged[ours.id] = base_id(merge.ids[theirs.id])
    elif whole := join_logs(ours, theirs):
        _update_game(merge, whole, theirs)
    else:
        _part(merge, ours, theirs)


def _is_corrected_since(result: ResultCopy, other: ResultCopy) -> bool:
    if result.corrected and other.corrected:
        return result.corrected > other.corrected
    return bool(result.corrected)


def _is_further(log: Log, other: Log) -> bool:
    return (log.summary.hands, log.summary.over) > (other.summary.hands, other.summary.over)


def _suffix(game_id: str) -> str:
    return game_id.removeprefix(base_id(game_id))


def _described(game: GameCopy, other: GameCopy) -> GameCopy:
    """The game with its blanks filled from the other."""
    started = game.started or other.started
    # A sheet gives only the day, which is read as noon in UTC.
    if started and other.started and started.date() == other.started.date():
        started = other.started if started.timetz() == time(12, tzinfo=UTC) else started
    return replace(
        game, label=game.label or other.label, note=game.note or other.note, started=started
    )


def _details(game: GameCopy) -> object:
    return game.label, game.note, game.started and game.started.date()
