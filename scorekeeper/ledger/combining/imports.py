"""What each import brought, and a later version of a sheet in place of the earlier one."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from scorekeeper.ledger.combining.duplicates import possible_duplicates
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.questions import ANOTHER_SHEET, MergeQuestion, QuestionKind
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import GameCopy, GameOrResult, ImportedFile, ResultCopy

SHEETS_OFFERED = 8


def replace_earlier_version(
    merge: Merge, unknown: Sequence[GameOrResult]
) -> Sequence[GameOrResult]:
    """Put a sheet in the place of its earlier version. Return what is new in it."""
    sheet = next((file for file in merge.theirs.imported.values() if file.reading), None)
    if merge.theirs.whole or sheet is None:
        return unknown
    earlier = sheet.id if sheet.id in merge.imported else _ask_which(merge, sheet, unknown)
    if earlier is None:
        return []
    if earlier == ANOTHER_SHEET:
        return unknown
    merge.ids[sheet.id], known = earlier, set(merge.ids.values())
    old = [each for each in _held(merge, merge.imported[earlier]) if each.id not in known]
    pairs = _paired(old, unknown)
    for was, now in pairs:
        merge.link(now.id, was.id)
        if isinstance(was, ResultCopy) and isinstance(now, ResultCopy) and _differ(was, now):
            merge.results[was.id] = replace(now, id=was.id, corrected=merge.now)
    paired = {each.id for pair in pairs for each in pair}
    # A game that has been played on here is no longer the sheet's to take away.
    dropped = {
        each.id
        for each in old
        if each.id not in paired and (isinstance(each, ResultCopy) or not each.summary.hands)
    }
    file = merge.imported[earlier]
    merge.imported[earlier] = replace(
        file, brought=tuple(o for o in file.brought if o not in dropped)
    )
    for own in dropped - _brought(merge):
        merge.deleted.add((merge.results.pop(own, None) or merge.drop_game(own)).id)
    return [each for each in unknown if each.id not in paired]


def add_imports(merge: Merge) -> None:
    """List their imports with what each has added, and drop any that has nothing left."""
    # What was typed or scored at the table never becomes an import's to take back.
    had = {*merge.ours.games, *merge.ours.results, *merge.former_ids} - (
        _brought(merge) & merge.results.keys()
    )
    for theirs in merge.theirs.imported.values():
        own = merge.ids.get(theirs.id, theirs.id)
        ours = merge.imported.get(own, replace(theirs, brought=()))
        added = (new for each in theirs.brought if (new := merge.ids.get(each)) and new not in had)
        brought = tuple(dict.fromkeys([*ours.brought, *added]))
        later = theirs if theirs.at > ours.at or not merge.theirs.whole else ours
        merge.imported[own] = replace(later, id=own, brought=brought)
    for file in list(merge.imported.values()):
        if held := tuple(each.id for each in _held(merge, file)):
            merge.imported[file.id] = replace(file, brought=held)
        else:
            del merge.imported[file.id]


def _brought(merge: Merge) -> set[str]:
    return {own for file in merge.imported.values() for own in file.brought}


def _held(merge: Merge, file: ImportedFile) -> list[GameOrResult]:
    found = (merge.results.get(own) or merge.games.get(own) for own in file.brought)
    return [each for each in found if each]


def _ask_which(merge: Merge, sheet: ImportedFile, arriving: Sequence[GameOrResult]) -> str | None:
    """Ask which of the table's sheets this is, if any. One that is mostly in it is suggested."""
    held = {own: _held(merge, file) for own, file in merge.imported.items() if file.reading}
    share = {
        own: len(possible_duplicates(arriving, its)) / len(its) for own, its in held.items() if its
    }
    if not (share and arriving):
        return ANOTHER_SHEET
    offered = sorted(
        (merge.imported[own] for own in share),
        key=lambda file: (share[file.id], file.name == sheet.name, file.at),
        reverse=True,
    )[:SHEETS_OFFERED]
    key = f"{QuestionKind.VERSION}-{fingerprint(merge.ours.id, sheet.id)[:12]}"
    choices = [*(file.id for file in offered), ANOTHER_SHEET]
    likeliest, its = offered[0], held[offered[0].id]
    # Under another name it may be someone else's sheet, which must not cost this one a game.
    is_safe = likeliest.name == sheet.name or len(_paired(its, arriving)) == len(its)
    suggested = likeliest.id if share[likeliest.id] > 1 / 2 and is_safe else None
    return merge.put(MergeQuestion(key, QuestionKind.VERSION, choices, offered, [sheet], suggested))


def _paired(
    old: Sequence[GameOrResult], new: Sequence[GameOrResult]
) -> list[tuple[GameOrResult, GameOrResult]]:
    """Line two versions of one sheet up: what is unchanged, then redated, then otherwise mended."""
    clues: tuple[Callable[[Result], Hashable], ...] = (
        _content,
        lambda result: frozenset(result.totals.items()),
        lambda result: result.day,
    )
    pairs: list[tuple[GameOrResult, GameOrResult]] = []
    for clue in clues:
        taken = {each.id for pair in pairs for each in pair}
        waiting = defaultdict[Hashable, deque[GameOrResult]](deque)
        for was in (each for each in old if each.id not in taken):
            waiting[_by(clue, was)].append(was)
        for now in (each for each in new if each.id not in taken):
            if alike := waiting[_by(clue, now)]:
                pairs.append((alike.popleft(), now))
    return pairs


def _by(clue: Callable[[Result], Hashable], played: GameOrResult) -> Hashable:
    if isinstance(played, GameCopy):
        return played.log.text, tuple(played.people.values())
    return clue(played.result.renamed(played.people))


def _content(result: Result) -> Hashable:
    figures = frozenset((who, total, result.places[who]) for who, total in result.totals.items())
    return result.game_type, result.day, figures


def _differ(one: ResultCopy, other: ResultCopy) -> bool:
    return _by(_content, one) != _by(_content, other)
