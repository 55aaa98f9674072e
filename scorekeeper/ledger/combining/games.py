"""The other copy's games and past results, and what it has deleted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, time

from scorekeeper.ledger.combining.questions import (
    BOTH,
    ONCE,
    OURS,
    THEIRS,
    Ask,
)
from scorekeeper.ledger.combining.union import Union
from scorekeeper.ledger.ids import descends, original, version_id
from scorekeeper.ledger.likeness import day_of, lookalikes
from scorekeeper.ledger.logs import joined, partings
from scorekeeper.ledger.table_copy import (
    GameCopy,
    Log,
    Played,
    ResultCopy,
)


def ask_where_copies_disagree(union: Union) -> None:
    """Ask again where one copy was told that two records are one, and the other was not."""
    held = {original(each.id): each for each in union.played}
    first: dict[str, str] = {}
    one_here: list[tuple[Played, Played]] = []
    one_there: list[tuple[Played, Played]] = []
    for theirs in sorted(union.theirs.played, key=lambda each: original(each.id) not in held):
        root = original(theirs.id)
        if found := [held[own] for own in union.here(root) if own in held]:
            if first.setdefault(found[0].id, root) != root:
                one_here.append((found[0], theirs))
            one_there += [(found[0], other) for other in found[1:] if _as_one(found[0], other)]
    for _, theirs in _answered(union, one_here).get(BOTH, ()):
        for former in union.theirs.ids(original(theirs.id)):
            union.merged.pop(former, None)
    for kept, gone in _answered(union, one_there).get(ONCE, ()):
        if isinstance(gone, ResultCopy):
            union.results.pop(gone.id, None)
        elif gone.id in union.games and isinstance(whole := _as_one(kept, gone), GameCopy):
            union.games[kept.id] = whole
            union.drop_game(gone.id)
        if union.kept(original(kept.id)) != original(gone.id):
            union.merged[original(gone.id)] = original(kept.id)


def add_games(union: Union) -> Iterator[GameCopy]:
    """Deal with their games that we know by id, and yield the others."""
    unjoined, joined_to = [], dict[str, str]()
    # A version with its very id here has the first claim to ours.
    in_order = sorted(union.theirs.games.values(), key=lambda game: game.id not in union.games)
    for game in (union.seated(game, union.ids) for game in in_order):
        # They may have found that one of our past results is this game.
        for own in union.here(game.id):
            union.results.pop(own, None)
        # With three copies, one version may have been given two ids.
        free = (
            own for own in union.all_versions(game.id) if joined_to.get(own) != original(game.id)
        )
        versions = (union.regained(union.games[own], game) for own in free)
        joins = (joined(ours, game) for ours in versions)
        if whole := next(filter(None, joins), None):
            _update_game(union, whole, game)
            joined_to[union.ids[game.id]] = original(game.id)
        else:
            unjoined.append(game)
    buried = defaultdict(list)
    for own in sorted(union.deleted) if unjoined else ():
        buried[original(own)].append(own)
    for game in unjoined:
        here, related = union.here(game.id), union.related(game.id)
        graves = [own for id_ in here for own in buried[original(id_)] if descends(own, id_)]
        related = [own for own in related if joined_to.get(own) != original(game.id)]
        if related and not union.tombstone(game.id):
            _part(union, union.games[related[0]], game)
        elif graves:
            own = union.tombstone(game.id) or original(graves[0]) + _suffix(game.id)
            union.link(game.id, own)
            if union.comes_back([back := replace(game, id=own)]):
                union.put_game(back)
        else:
            yield game


def add_results(union: Union) -> Iterator[ResultCopy]:
    """Deal with their past results that we know by id, and yield the others."""
    deleted = []
    for result in union.theirs.results.values():
        held = (own for own in union.here(result.id) if own in union.results)
        scored = (own for own in union.here(result.id) if union.versions.get(own))
        if own := next(held, None) or next(scored, None):
            union.link(result.id, own)
            if own in union.results and _is_corrected_since(result, union.results[own]):
                union.results[own] = replace(union.seated(result, union.ids), id=own)
            elif union.restored and own in union.results:
                union.results[own] = union.regained(
                    union.results[own], union.seated(result, union.ids)
                )
        elif own := union.tombstone(result.id):
            union.link(result.id, own)
            deleted.append(replace(union.seated(result, union.ids), id=own))
        else:
            yield union.seated(result, union.ids)
    if union.comes_back(deleted):
        union.results |= {result.id: result for result in deleted}


def add_unknown(union: Union, unknown: Sequence[Played]) -> None:
    """Add what has no id that we know, after asking about any that looks like ours."""
    matched = set(union.ids.values())
    alike = lookalikes(unknown, (each for each in union.played if each.id not in matched))
    answered = _answered(union, [(alike[new.id], new) for new in unknown if new.id in alike])
    answers = {new.id: answer for answer, pairs in answered.items() for _, new in pairs}
    for new in unknown:
        if (answer := answers.get(new.id, BOTH)) == BOTH:
            _add_new(union, new)
            union.unheard_of.add(new.id)
        elif answer == ONCE:
            _make_one(union, alike[new.id], new)


def take_deletions(union: Union) -> None:
    """Ask about what we still hold and they have deleted, and keep their other tombstones."""
    matched, results = set(union.ids.values()), []
    for their_id in sorted(union.theirs.deleted):
        here = union.here(their_id)
        games = [own for own in union.related(their_id) if own not in matched]
        held = [own for own in here if own in union.results or own in union.seasons]
        for own in games:
            if union.goes([union.games[own]]):
                union.drop_game(own)
        for own in (own for own in held if own not in matched):
            if own in union.results:
                results.append(union.results[own])
            elif union.seasons[own].starts and union.goes([union.seasons[own]]):
                del union.seasons[own]
        matched.update(games, held)
        own = next(iter(games or held), None) or union.tombstone(their_id) or here[0]
        if not (games or held or union.in_use(own)):
            union.deleted.add(own)
        union.link(their_id, own)
    if union.goes(results):
        for result in results:
            del union.results[result.id]


def _answered(
    union: Union, pairs: Sequence[tuple[Played, Played]]
) -> dict[str | None, list[tuple[Played, Played]]]:
    """Ask whether each of ours is the same as the record beside it. Gives the pairs by answer.

    A game has a question of its own. Past results share two, since the same day makes a copy far
    likelier than no day does.
    """
    groups = defaultdict(list)
    for ours, other in pairs:
        dated = bool(day_of(ours) and day_of(other))
        groups[other.id if isinstance(other, GameCopy) else dated].append((ours, other))
    found = defaultdict[str | None, list[tuple[Played, Played]]](list)
    for group in groups.values():
        held, others = zip(*group, strict=True)
        found[union.ask(Ask.ALIKE, (ONCE, BOTH), held, others)] += group
    return found


def _as_one(kept: Played, gone: Played) -> Played | None:
    """What two of our records would be as one, if they can be."""
    if isinstance(gone, ResultCopy):
        return kept
    return joined(kept, gone) if isinstance(kept, GameCopy) else None


def _give_id(union: Union, own: str, new: str) -> GameCopy:
    union.former_ids[new] = union.former_ids.pop(own, own)
    union.ids.update({theirs: new for theirs, ours in union.ids.items() if ours == own})
    union.put_game(game := replace(union.drop_game(own), id=new))
    return game


def _update_game(union: Union, ours: GameCopy, theirs: GameCopy) -> None:
    """Keep our game with this log, and take what only they have written about it."""
    if ours.log is not (was := union.games[ours.id].log) and _is_further(ours.log, was):
        union.played_on.add(theirs.id)
    union.games[ours.id] = ours
    version = original(ours.id) + _suffix(theirs.id)
    # Both sides arrive at one id: the later version's, or of two unrelated ones the first.
    holds = len(version) > len(ours.id) if descends(version, ours.id) else version < ours.id
    if holds and version not in union.games and version not in union.deleted:
        ours = _give_id(union, ours.id, version)
    union.link(theirs.id, ours.id)
    filled, taken = _described(ours, theirs), _described(theirs, ours)
    taken = replace(ours, label=taken.label, note=taken.note, started=taken.started)
    differ = _details(filled) != _details(taken)
    if differ and union.ask(Ask.DESCRIBED, (OURS, THEIRS), [ours], [theirs]) == THEIRS:
        filled = taken
    union.games[ours.id] = filled


def _part(union: Union, ours: GameCopy, theirs: GameCopy) -> None:
    answer = union.ask(Ask.PARTED, (OURS, THEIRS, BOTH), [ours], [theirs])
    if answer == THEIRS:
        _update_game(union, replace(ours, log=theirs.log, people=theirs.people), theirs)
    elif answer == BOTH:
        # Each gets an id of its own, the same whichever side asks.
        mine, other = partings(ours, theirs)
        own, new = ours.id, original(ours.id) + _suffix(theirs.id)
        if f"{new}-".startswith(f"{own}-"):
            _give_id(union, own, version_id(own, mine))
        if f"{own}-".startswith(f"{new}-"):
            new = version_id(new, other)
        union.deleted.discard(new)
        union.put_game(replace(theirs, id=new))
        union.link(theirs.id, new)
        union.played_on.add(theirs.id)
    else:
        union.link(theirs.id, ours.id)


def _add_new(union: Union, new: Played) -> None:
    own = union.here(new.id)[0]
    if isinstance(new, GameCopy):
        union.put_game(replace(new, id=own))
    else:
        union.results[own] = replace(new, id=own)
    union.link(new.id, own)


def _make_one(union: Union, ours: Played, theirs: Played) -> None:
    union.found_alike.add(original(ours.id))
    if isinstance(theirs, ResultCopy):
        union.link(theirs.id, ours.id)
        if isinstance(ours, ResultCopy) and not ours.result.day:
            dated = replace(ours.result, day=theirs.result.day)
            union.results[ours.id] = replace(ours, result=dated)
    elif isinstance(ours, ResultCopy):
        del union.results[ours.id]
        _add_new(union, theirs)
        union.unheard_of.add(theirs.id)
        union.merged[ours.id] = original(union.ids[theirs.id])
    elif whole := joined(ours, theirs):
        _update_game(union, whole, theirs)
    else:
        _part(union, ours, theirs)


def _is_corrected_since(result: ResultCopy, other: ResultCopy) -> bool:
    if result.corrected and other.corrected:
        return result.corrected > other.corrected
    return bool(result.corrected)


def _is_further(log: Log, other: Log) -> bool:
    return (log.summary.hands, log.summary.over) > (other.summary.hands, other.summary.over)


def _suffix(game_id: str) -> str:
    return game_id.removeprefix(original(game_id))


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
