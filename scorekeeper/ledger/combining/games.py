"""The steps of a merge that add their games and past results, and apply their deletions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, time

from scorekeeper.ledger.combining.duplicates import day_of, possible_duplicates
from scorekeeper.ledger.combining.logs import join_logs, logs_up_to_difference
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import BOTH, ONCE, OURS, THEIRS, QuestionKind
from scorekeeper.ledger.ids import base_id, descends_from, same_branch, version_id
from scorekeeper.ledger.table_copy import GameCopy, GameOrResult, Log, ResultCopy

# One of our records, and another record that may be the same game.
_Pair = tuple[GameOrResult, GameOrResult]


def reconcile_duplicates(merge: Merge) -> None:
    """Ask again about two records that one copy has counted as one, and the other keeps as two."""
    held = {base_id(each.id): each for each in merge.games_and_results}
    first_match: dict[str, str] = {}
    merged_only_by_us: list[_Pair] = []
    merged_only_by_them: list[_Pair] = []
    exact_matches_first = sorted(
        merge.theirs.games_and_results, key=lambda each: base_id(each.id) not in held
    )
    for theirs in exact_matches_first:
        their_id = base_id(theirs.id)
        matches = [held[each] for each in merge.candidate_ids(their_id) if each in held]
        if not matches:
            continue
        ours, *others = matches
        if first_match.setdefault(ours.id, their_id) != their_id:
            # A second record of theirs leads to the same one of ours.
            merged_only_by_us.append((ours, theirs))
        # One record of theirs leads to several of ours.
        merged_only_by_them += [(ours, other) for other in others if _as_one(ours, other)]

    for _, theirs in _ask_if_same(merge, merged_only_by_us).get(BOTH, ()):
        # Without our pointers, the later steps take their second record for a new one.
        for each in merge.theirs.all_ids(base_id(theirs.id)):
            merge.merged.pop(each, None)
    for kept, gone in _ask_if_same(merge, merged_only_by_them).get(ONCE, ()):
        if isinstance(gone, ResultCopy):
            merge.results.pop(gone.id, None)
        elif gone.id in merge.games and isinstance(joined := _as_one(kept, gone), GameCopy):
            merge.games[kept.id] = joined
            merge.remove_game(gone.id)
        if merge.current_id(base_id(kept.id)) != base_id(gone.id):
            merge.merged[base_id(gone.id)] = base_id(kept.id)


def match_games(merge: Merge) -> list[GameCopy]:
    """Merge in each of their games whose id we know, and return the unknown ones.

    A known game is joined with ours if the two logs agree. If they do not, or if we have deleted
    the game, that is asked about.
    """
    # For each of our games that was joined with one of theirs, the base id of theirs.
    joined_with: dict[str, str] = {}

    def still_free(our_ids: Sequence[str], theirs: GameCopy) -> list[str]:
        """Leave out those of our games that another version of their game has claimed."""
        return [each for each in our_ids if joined_with.get(each) != base_id(theirs.id)]

    not_joined = []
    exact_matches_first = sorted(
        merge.theirs.games.values(), key=lambda game: game.id not in merge.games
    )
    for theirs in map(merge.with_our_people, exact_matches_first):
        # They may have found that one of our past results is this game.
        for our_id in merge.candidate_ids(theirs.id):
            merge.results.pop(our_id, None)
        # Every version is tried, since with three copies one version may have got two ids.
        for our_id in still_free(merge.versions_of(theirs.id), theirs):
            ours = merge.with_unmerged_people(merge.games[our_id], theirs)
            if joined := join_logs(ours, theirs):
                _update_game(merge, joined, theirs)
                joined_with[merge.our_ids[theirs.id]] = base_id(theirs.id)
                break
        else:
            not_joined.append(theirs)
    if not not_joined:
        return []

    tombstones = defaultdict(list)
    for deleted_id in sorted(merge.deleted):
        tombstones[base_id(deleted_id)].append(deleted_id)
    unknown = []
    for theirs in not_joined:
        held_versions = still_free(merge.versions_on_branch(theirs.id), theirs)
        deleted_versions = [
            deleted_id
            for candidate in merge.candidate_ids(theirs.id)
            for deleted_id in tombstones[base_id(candidate)]
            if same_branch(deleted_id, candidate)
        ]
        tombstone = merge.tombstone_for(theirs.id)
        if held_versions and not tombstone:
            _ask_which_log(merge, merge.games[held_versions[0]], theirs)
        elif deleted_versions:
            our_id = tombstone or base_id(deleted_versions[0]) + _version_suffix(theirs.id)
            merge.match(theirs.id, our_id)
            restored = replace(theirs, id=our_id)
            if merge.ask_to_restore([restored]):
                merge.put_game(restored)
        else:
            unknown.append(theirs)
    return unknown


def match_results(merge: Merge) -> list[ResultCopy]:
    """Merge in each of their past results whose id we know, and return the unknown ones.

    Those that we have deleted are asked about together, in one question.
    """
    unknown, deleted_here = [], []
    for theirs in merge.theirs.results.values():
        candidates = merge.candidate_ids(theirs.id)
        if our_id := next((each for each in candidates if each in merge.results), None):
            merge.match(theirs.id, our_id)
            _update_result(merge, merge.results[our_id], theirs)
        elif game_id := next((each for each in candidates if merge.versions.get(each)), None):
            # We have the whole game of which they have only the result.
            merge.match(theirs.id, game_id)
        elif tombstone := merge.tombstone_for(theirs.id):
            merge.match(theirs.id, tombstone)
            deleted_here.append(replace(merge.with_our_people(theirs), id=tombstone))
        else:
            unknown.append(merge.with_our_people(theirs))
    if merge.ask_to_restore(deleted_here):
        merge.results |= {result.id: result for result in deleted_here}
    return unknown


def add_unknown(merge: Merge, unknown: Sequence[GameOrResult]) -> None:
    """Add the games and results whose ids we do not know.

    One that looks like a duplicate of ours is asked about first, and left out until the answer.
    """
    matched = set(merge.our_ids.values())
    unmatched = (each for each in merge.games_and_results if each.id not in matched)
    duplicates = possible_duplicates(unknown, unmatched)
    suspects = [(duplicates[theirs.id], theirs) for theirs in unknown if theirs.id in duplicates]
    answers = {
        theirs.id: answer
        for answer, pairs in _ask_if_same(merge, suspects).items()
        for _, theirs in pairs
    }
    for theirs in unknown:
        answer = answers.get(theirs.id, BOTH)
        if answer == BOTH:
            _add_as_new(merge, theirs)
        elif answer == ONCE:
            _count_once(merge, duplicates[theirs.id], theirs)


def apply_deletions(merge: Merge) -> None:
    """Ask about each game, result or season that they have deleted and we still hold.

    A tombstone for something that we never had is copied, so that it reaches further copies.
    """
    matched = set(merge.our_ids.values())
    results_to_ask_about = []
    for their_id in sorted(merge.theirs.deleted):
        candidates = merge.candidate_ids(their_id)
        games = [each for each in merge.versions_on_branch(their_id) if each not in matched]
        others = [each for each in candidates if each in merge.results or each in merge.seasons]
        for our_id in games:
            if merge.ask_to_delete([merge.games[our_id]]):
                merge.remove_game(our_id)
        for our_id in others:
            if our_id in matched:
                continue
            if our_id in merge.results:
                results_to_ask_about.append(merge.results[our_id])
            # The first season, which has no start, is never deleted.
            elif merge.seasons[our_id].starts and merge.ask_to_delete([merge.seasons[our_id]]):
                del merge.seasons[our_id]
        matched.update(games, others)
        if held := games or others:
            our_id = held[0]
        else:
            our_id = merge.tombstone_for(their_id) or candidates[0]
            if not merge.is_id_taken(our_id):
                merge.deleted.add(our_id)
        merge.match(their_id, our_id)
    if merge.ask_to_delete(results_to_ask_about):
        for result in results_to_ask_about:
            del merge.results[result.id]


def _ask_if_same(merge: Merge, pairs: Sequence[_Pair]) -> dict[str | None, list[_Pair]]:
    """Ask whether the two records of each pair are one game. Return the pairs by their answer.

    Each game gets a question of its own. All past results share two questions, one for the pairs
    in which both have a day and one for the rest, as the same day makes a duplicate far likelier.
    """
    groups = defaultdict(list)
    for ours, other in pairs:
        both_dated = bool(day_of(ours) and day_of(other))
        groups[other.id if isinstance(other, GameCopy) else both_dated].append((ours, other))
    by_answer = defaultdict[str | None, list[_Pair]](list)
    for group in groups.values():
        our_records, other_records = zip(*group, strict=True)
        answer = merge.ask(QuestionKind.ALIKE, (ONCE, BOTH), our_records, other_records)
        by_answer[answer] += group
    return by_answer


def _as_one(kept: GameOrResult, gone: GameOrResult) -> GameOrResult | None:
    """Return `kept` with `gone` folded into it, or None if that would lose any play."""
    if isinstance(gone, ResultCopy):
        return kept
    return join_logs(kept, gone) if isinstance(kept, GameCopy) else None


def _add_as_new(merge: Merge, theirs: GameOrResult) -> None:
    """Add their game or result as one that we did not have."""
    our_id = merge.candidate_ids(theirs.id)[0]
    if isinstance(theirs, GameCopy):
        merge.put_game(replace(theirs, id=our_id))
    else:
        merge.results[our_id] = replace(theirs, id=our_id)
    merge.match(theirs.id, our_id)
    merge.added_as_new.add(theirs.id)


def _count_once(merge: Merge, ours: GameOrResult, theirs: GameOrResult) -> None:
    """Make one record of two that are the same game. A scored game replaces a past result."""
    merge.confirmed_duplicates.add(base_id(ours.id))
    if isinstance(theirs, ResultCopy):
        merge.match(theirs.id, ours.id)
        if isinstance(ours, ResultCopy) and not ours.result.day:
            dated = replace(ours.result, day=theirs.result.day)
            merge.results[ours.id] = replace(ours, result=dated)
    elif isinstance(ours, ResultCopy):
        del merge.results[ours.id]
        _add_as_new(merge, theirs)
        merge.merged[ours.id] = base_id(merge.our_ids[theirs.id])
    elif joined := join_logs(ours, theirs):
        _update_game(merge, joined, theirs)
    else:
        _ask_which_log(merge, ours, theirs)


def _update_result(merge: Merge, ours: ResultCopy, theirs: ResultCopy) -> None:
    """Take their copy of a past result if it was corrected later than ours."""
    if theirs.corrected and (not ours.corrected or theirs.corrected > ours.corrected):
        merge.results[ours.id] = replace(merge.with_our_people(theirs), id=ours.id)
    elif merge.unmerged_people:
        merge.results[ours.id] = merge.with_unmerged_people(ours, merge.with_our_people(theirs))


def _update_game(merge: Merge, updated: GameCopy, theirs: GameCopy) -> None:
    """Replace our game with `updated`, which has the log to keep, and match theirs to it.

    Then settle which id, label, note and start it has.
    """
    old_log = merge.games[updated.id].log
    if updated.log is not old_log and _has_more_play(updated.log, old_log):
        merge.brought_more_play.add(theirs.id)
    merge.games[updated.id] = updated

    # Both copies must arrive at one id: that of the later split, or else the first in the alphabet.
    their_version = base_id(updated.id) + _version_suffix(theirs.id)
    if same_branch(their_version, updated.id):
        take_their_id = len(their_version) > len(updated.id)
    else:
        take_their_id = their_version < updated.id
    if take_their_id and their_version not in merge.games and their_version not in merge.deleted:
        updated = _change_game_id(merge, updated.id, their_version)
    merge.match(theirs.id, updated.id)
    merge.games[updated.id] = _combine_details(merge, updated, theirs)


def _ask_which_log(merge: Merge, ours: GameCopy, theirs: GameCopy) -> None:
    """Ask whether to keep our log, theirs or both, for a game that went on differently in each."""
    answer = merge.ask(QuestionKind.PARTED, (OURS, THEIRS, BOTH), [ours], [theirs])
    if answer == THEIRS:
        _update_game(merge, replace(ours, log=theirs.log, people=theirs.people), theirs)
    elif answer == BOTH:
        _keep_both_versions(merge, ours, theirs)
    else:
        merge.match(theirs.id, ours.id)


def _keep_both_versions(merge: Merge, ours: GameCopy, theirs: GameCopy) -> None:
    """Keep two logs of one game as two games.

    Each gets an id made from its own log, so the other copy arrives at the same two ids. One whose
    id already has a suffix that the other's lacks keeps that id.
    """
    our_start, their_start = logs_up_to_difference(ours, theirs)
    new_id = base_id(ours.id) + _version_suffix(theirs.id)
    if descends_from(new_id, ours.id):
        _change_game_id(merge, ours.id, version_id(ours.id, our_start))
    if descends_from(ours.id, new_id):
        new_id = version_id(new_id, their_start)
    merge.deleted.discard(new_id)
    merge.put_game(replace(theirs, id=new_id))
    merge.match(theirs.id, new_id)
    merge.brought_more_play.add(theirs.id)


def _change_game_id(merge: Merge, old_id: str, new_id: str) -> GameCopy:
    """Give one of our games another id, and return the game."""
    merge.former_ids[new_id] = merge.former_ids.pop(old_id, old_id)
    merge.our_ids |= {theirs: new_id for theirs, ours in merge.our_ids.items() if ours == old_id}
    game = replace(merge.remove_game(old_id), id=new_id)
    merge.put_game(game)
    return game


def _combine_details(merge: Merge, ours: GameCopy, theirs: GameCopy) -> GameCopy:
    """Return our game with the label, note and start of both copies. Ask if those conflict."""
    ours_first = _with_blanks_filled(ours, theirs)
    theirs_first = _with_blanks_filled(theirs, ours)
    if _details(ours_first) == _details(theirs_first):
        return ours_first
    if merge.ask(QuestionKind.DESCRIBED, (OURS, THEIRS), [ours], [theirs]) != THEIRS:
        return ours_first
    return replace(
        ours, label=theirs_first.label, note=theirs_first.note, started=theirs_first.started
    )


def _with_blanks_filled(game: GameCopy, other: GameCopy) -> GameCopy:
    """Return the game with any label, note or start that it lacks taken from the other."""
    started = game.started or other.started
    # A sheet gives only the day, which is read as noon in UTC.
    if started and other.started and started.date() == other.started.date():
        started = other.started if started.timetz() == time(12, tzinfo=UTC) else started
    return replace(
        game, label=game.label or other.label, note=game.note or other.note, started=started
    )


def _details(game: GameCopy) -> object:
    """Return the label, note and day, which are what a conflict is asked about."""
    return game.label, game.note, game.started and game.started.date()


def _has_more_play(log: Log, other: Log) -> bool:
    """Has `log` more hands than `other`, or as many and the end of the game?"""
    return (log.summary.hands, log.summary.over) > (other.summary.hands, other.summary.over)


def _version_suffix(game_id: str) -> str:
    return game_id.removeprefix(base_id(game_id))
