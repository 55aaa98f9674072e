"""Merges two copies of a table. Every import goes through here, and `combine` is the way in.

Records are matched by their permanent ids. Whatever the ids cannot decide becomes a question, and
stays as it is until that is answered. The steps share one `Merge`, and each module of this package
holds the steps for one kind of record.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from scorekeeper.ledger.combining.games import (
    add_unknown,
    apply_deletions,
    match_games,
    match_results,
    reconcile_duplicates,
)
from scorekeeper.ledger.combining.imports import add_imports, replace_earlier_version
from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.payments import add_payments
from scorekeeper.ledger.combining.people import add_newcomers, match_people
from scorekeeper.ledger.combining.questions import Answers, MergeQuestion
from scorekeeper.ledger.combining.seasons import add_seasons
from scorekeeper.ledger.combining.wrong_merges import share_out_seats
from scorekeeper.ledger.ids import require_distinct
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.table_copy import (
    GameCopy,
    GameOrResult,
    ImportedFile,
    PersonCopy,
    ResultCopy,
    TableCopy,
)

Record = TypeVar("Record")


class RecordChanges(NamedTuple, Generic[Record]):
    """What a merge does to one kind of record. `changed` has pairs of the old and the new."""

    added: list[Record]
    changed: list[tuple[Record, Record]]
    removed: list[Record]


@dataclass(frozen=True)
class Combined:
    """The outcome of `combine`: `table` is what `before` becomes.

    `answers` has the answer to each of the `questions` that has one, by its key. An open question
    has changed nothing in `table`. `ids` gives our id for each of the other copy's. `former_ids`
    gives the old id of each game whose id has changed, by its new one.
    """

    before: TableCopy
    table: TableCopy
    questions: Sequence[MergeQuestion]
    answers: Mapping[str, str]
    ids: Mapping[str, str]
    former_ids: Mapping[str, str]
    now: datetime

    @property
    def open_questions(self) -> list[MergeQuestion]:
        return [question for question in self.questions if question.key not in self.answers]

    @cached_property
    def people(self) -> RecordChanges[PersonCopy]:
        return _changes(self.before.people, self.table.people)

    @cached_property
    def games(self) -> RecordChanges[GameCopy]:
        new_ids = {old: new for new, old in self.former_ids.items()}
        before = {
            new_ids.get(record_id, record_id): game for record_id, game in self.before.games.items()
        }
        return _changes(before, self.table.games)

    @cached_property
    def results(self) -> RecordChanges[ResultCopy]:
        return _changes(self.before.results, self.table.results)

    @cached_property
    def seasons(self) -> RecordChanges[Season]:
        return _changes(self.before.seasons, self.table.seasons)

    @cached_property
    def payments(self) -> RecordChanges[Payment]:
        return _changes(self.before.payments, self.table.payments)

    @cached_property
    def imported(self) -> RecordChanges[ImportedFile]:
        return _changes(self.before.imported, self.table.imported)

    @property
    def corrected(self) -> list[tuple[ResultCopy, ResultCopy]]:
        """The changed results that the other copy has corrected."""
        return [(old, new) for old, new in self.results.changed if old.corrected != new.corrected]

    @property
    def has_changes(self) -> bool:
        """Would the table look any different to its players?"""
        renamed = [new for old, new in self.people.changed if old.name != new.name]
        people = [self.people.added, self.people.removed, renamed]
        games = [self.games.added, self.games.removed, self.played_on, self.with_new_details]
        others = [*self.results, *self.seasons, *self.payments]
        return any([*people, *games, *others])

    @property
    def played_on(self) -> list[tuple[GameCopy, GameCopy]]:
        """The games whose log is replaced or made longer, as pairs of the old and the new."""
        return [(old, new) for old, new in self.games.changed if old.log is not new.log]

    @property
    def with_new_details(self) -> list[GameCopy]:
        """The games that get another label, note or start, and keep their log."""
        return [
            new
            for old, new in self.games.changed
            if old.log is new.log
            and (old.label, old.note, old.started) != (new.label, new.note, new.started)
        ]

    @property
    def overwrites(self) -> bool:
        """Does it merge people, or delete or rewrite a game or a result?"""
        if self.people.removed or self.games.removed or self.corrected:
            return True
        # A past result that gave way to its scored game is removed, but nothing is lost.
        if any(result.id in self.table.deleted for result in self.results.removed):
            return True
        return any(
            common_entry_count(old.log.file(), new.log.file()) < old.log.summary.version
            for old, new in self.played_on
        )


def combine(
    ours: TableCopy, theirs: TableCopy, answers: Answers, now: datetime, by: str | None = None
) -> Combined:
    """Work out what `ours` becomes with `theirs` added. Neither of them is changed.

    `answers` is called with each question as it comes up. `by` is who answers, at the time `now`.

    Raises `Refusal` where the answers make two players of one game the same person, and where
    their ids would give two records of the table the same one.
    """
    merge = Merge(ours, theirs, answers, now, by)
    if theirs.id and (theirs.whole or theirs.sender):
        # Their table's id becomes one of ours, so that its next backup or link finds this table.
        merge.match(theirs.id, ours.id)

    # People come first, since every other record names them.
    match_people(merge)

    # Games and past results are matched by id, then as a later version of a sheet, then by content.
    reconcile_duplicates(merge)
    unknown: Sequence[GameOrResult] = [*match_games(merge), *match_results(merge)]
    unknown = replace_earlier_version(merge, unknown)
    add_unknown(merge, unknown)
    apply_deletions(merge)
    add_imports(merge)  # the list of imported files, which names those games and results
    share_out_seats(merge)  # between two people whom one copy had wrongly merged

    add_seasons(merge)
    # Payments follow the games, since they depend on which games count and who has each seat.
    add_payments(merge)
    add_newcomers(merge)

    kinds = merge.people, merge.games, merge.results, merge.seasons, merge.payments
    require_distinct([ours.id, *(record_id for kind in kinds for record_id in kind)])
    table = replace(
        ours,
        people=merge.people,
        games=merge.games,
        results=merge.results,
        seasons=merge.seasons,
        payments=merge.payments,
        imported=merge.imported,
        merged={former: merge.current_id(former) for former in merge.merged},
        deleted=merge.deleted,
    )
    return Combined(
        ours, table, merge.questions, merge.answers, merge.our_ids, merge.former_ids, merge.now
    )


def _changes(before: Mapping[str, Record], after: Mapping[str, Record]) -> RecordChanges[Record]:
    """Compare one kind of record, by id, before and after a merge."""
    kept = ((before[record_id], new) for record_id, new in after.items() if record_id in before)
    return RecordChanges(
        [new for record_id, new in after.items() if record_id not in before],
        [(old, new) for old, new in kept if old is not new and old != new],
        [old for record_id, old in before.items() if record_id not in after],
    )
