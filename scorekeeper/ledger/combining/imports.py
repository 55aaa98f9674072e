"""The steps of a merge that concern imported files.

A table remembers which games and results each import brought. So a later version of a home-made
sheet can replace the earlier one, instead of adding everything a second time.
"""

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
    """If theirs is a later version of a home-made sheet, update what the earlier one brought.

    A changed result keeps its id, and one that the sheet no longer has is deleted. Return those of
    `unknown` that are still to be added: none while it is open which sheet this is.
    """
    sheet = next((file for file in merge.theirs.imported.values() if file.reading), None)
    if merge.theirs.whole or sheet is None:
        return unknown
    earlier_id = sheet.id if sheet.id in merge.imported else _ask_which_sheet(merge, sheet, unknown)
    if earlier_id is None:
        return []
    if earlier_id == ANOTHER_SHEET:
        return unknown

    matched = set(merge.our_ids.values())
    merge.our_ids[sheet.id] = earlier_id
    earlier = merge.imported[earlier_id]
    old_records = [each for each in _records_of(merge, earlier) if each.id not in matched]
    pairs = _pair_up(old_records, unknown)
    for old, new in pairs:
        merge.match(new.id, old.id)
        if isinstance(old, ResultCopy) and isinstance(new, ResultCopy) and _differ(old, new):
            merge.results[old.id] = replace(new, id=old.id, corrected=merge.now)

    paired = {each.id for pair in pairs for each in pair}
    # A game that has been played on here is no longer the sheet's to take away.
    dropped = {
        each.id
        for each in old_records
        if each.id not in paired and (isinstance(each, ResultCopy) or not each.summary.hands)
    }
    still_brought = tuple(each for each in earlier.brought if each not in dropped)
    merge.imported[earlier_id] = replace(earlier, brought=still_brought)
    # What another sheet has brought too stays.
    for record_id in dropped - _all_imported_ids(merge):
        if not merge.results.pop(record_id, None):
            merge.remove_game(record_id)
        merge.deleted.add(record_id)
    return [each for each in unknown if each.id not in paired]


def add_imports(merge: Merge) -> None:
    """Add their list of imports to ours, and drop any import of which nothing is left."""
    # Undoing an import deletes what it brought, so it must not claim what the table had without it.
    had_before = {*merge.ours.games, *merge.ours.results, *merge.former_ids}
    imported_results = _all_imported_ids(merge) & merge.results.keys()
    not_claimable = had_before - imported_results
    for theirs in merge.theirs.imported.values():
        our_id = merge.our_ids.get(theirs.id, theirs.id)
        ours = merge.imported.get(our_id, replace(theirs, brought=()))
        under_our_ids = (merge.our_ids.get(each) for each in theirs.brought)
        added = (each for each in under_our_ids if each and each not in not_claimable)
        brought = tuple(dict.fromkeys([*ours.brought, *added]))
        later = theirs if theirs.at > ours.at or not merge.theirs.whole else ours
        merge.imported[our_id] = replace(later, id=our_id, brought=brought)
    for file in list(merge.imported.values()):
        if still_held := tuple(each.id for each in _records_of(merge, file)):
            merge.imported[file.id] = replace(file, brought=still_held)
        else:
            del merge.imported[file.id]


def _all_imported_ids(merge: Merge) -> set[str]:
    return {record_id for file in merge.imported.values() for record_id in file.brought}


def _records_of(merge: Merge, file: ImportedFile) -> list[GameOrResult]:
    """Return the games and results that an import brought and the table still has."""
    records = (merge.results.get(each) or merge.games.get(each) for each in file.brought)
    return [record for record in records if record]


def _ask_which_sheet(
    merge: Merge, sheet: ImportedFile, unknown: Sequence[GameOrResult]
) -> str | None:
    """Ask which earlier import this sheet is a version of.

    Return that import's id, `ANOTHER_SHEET`, or None while the question is open. An import is
    suggested if more than half of what it brought is in this sheet.
    """
    brought = {
        file.id: _records_of(merge, file) for file in merge.imported.values() if file.reading
    }
    overlap = {
        file_id: len(possible_duplicates(unknown, records)) / len(records)
        for file_id, records in brought.items()
        if records
    }
    if not (overlap and unknown):
        return ANOTHER_SHEET
    offered = sorted(
        (merge.imported[file_id] for file_id in overlap),
        key=lambda file: (overlap[file.id], file.name == sheet.name, file.at),
        reverse=True,
    )[:SHEETS_OFFERED]
    likeliest = offered[0]
    records = brought[likeliest.id]
    # Under another name it may be someone else's sheet, which must not cost this one a game.
    is_safe = likeliest.name == sheet.name or len(_pair_up(records, unknown)) == len(records)
    suggested = likeliest.id if overlap[likeliest.id] > 1 / 2 and is_safe else None
    key = f"{QuestionKind.VERSION}-{fingerprint(merge.ours.id, sheet.id)[:12]}"
    choices = [*(file.id for file in offered), ANOTHER_SHEET]
    return merge.ask_question(
        MergeQuestion(key, QuestionKind.VERSION, choices, offered, [sheet], suggested)
    )


def _pair_up(
    old_records: Sequence[GameOrResult], new_records: Sequence[GameOrResult]
) -> list[tuple[GameOrResult, GameOrResult]]:
    """Pair the records of a sheet's earlier version with those of its later one.

    Unchanged results pair first, then those with the same totals, then those of the same day.
    """
    clues: tuple[Callable[[Result], Hashable], ...] = (
        _content,
        lambda result: frozenset(result.totals.items()),
        lambda result: result.day,
    )
    pairs: list[tuple[GameOrResult, GameOrResult]] = []
    for clue in clues:
        paired = {each.id for pair in pairs for each in pair}
        waiting = defaultdict[Hashable, deque[GameOrResult]](deque)
        for old in old_records:
            if old.id not in paired:
                waiting[_pairing_key(old, clue)].append(old)
        for new in new_records:
            if new.id not in paired and (matches := waiting[_pairing_key(new, clue)]):
                pairs.append((matches.popleft(), new))
    return pairs


def _pairing_key(record: GameOrResult, clue: Callable[[Result], Hashable]) -> Hashable:
    """Apply a clue to a result, by person. A game only ever pairs with an identical one."""
    if isinstance(record, GameCopy):
        return record.log.text, tuple(record.people.values())
    return clue(record.result.renamed(record.people))


def _content(result: Result) -> Hashable:
    """Return all that a sheet says of a result, as one value that can be compared."""
    figures = frozenset((who, total, result.places[who]) for who, total in result.totals.items())
    return result.game_type, result.day, figures


def _differ(one: ResultCopy, other: ResultCopy) -> bool:
    return _pairing_key(one, _content) != _pairing_key(other, _content)
