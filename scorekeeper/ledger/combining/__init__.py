"""Combines two copies of a table: the union by id, and questions where the ids cannot tell.

docs/development.md explains the model.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from scorekeeper.ledger.combining.games import (
    add_games,
    add_results,
    add_unknown,
    ask_where_copies_disagree,
    take_deletions,
)
from scorekeeper.ledger.combining.imports import add_imports, replace_earlier_version
from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.combining.merge import Merge
from scorekeeper.ledger.combining.payments import add_payments
from scorekeeper.ledger.combining.people import add_people, seat_newcomers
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
    """`changed` pairs each record as it was with what it becomes."""

    added: list[Record]
    changed: list[tuple[Record, Record]]
    removed: list[Record]


@dataclass(frozen=True)
class Combined:
    """`table` is what `before` becomes. A question that is open has changed nothing in it.

    `ids` gives the table's id for each of the other copy's, and `former_ids` the old id of each
    game that is now one of two versions.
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
        before = {new_ids.get(own, own): game for own, game in self.before.games.items()}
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
        """Would the table look any different?"""
        people = self.people
        renamed = any(old.name != new.name for old, new in people.changed)
        games = self.games.added or self.games.removed or self.played_on or self.with_new_details
        kinds = self.results, self.seasons, self.payments
        return bool(renamed or people.added or people.removed or games) or any(map(any, kinds))

    @property
    def played_on(self) -> list[tuple[GameCopy, GameCopy]]:
        """The changed games whose log is another."""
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
        logs = ((old.log, new.log) for old, new in self.played_on)
        rewritten = (
            common_entry_count(old.file(), new.file()) < old.summary.version for old, new in logs
        )
        deleted = (each.id in self.table.deleted for each in self.results.removed)
        gone = self.people.removed or self.games.removed
        return bool(gone or self.corrected) or any(deleted) or any(rewritten)


def combine(
    ours: TableCopy, theirs: TableCopy, answers: Answers, now: datetime, by: str | None = None
) -> Combined:
    """Work out what `ours` becomes with `theirs` added. `by` is who answers, at the time `now`.

    Raises `Refusal` where the answers make two players of one game the same person, and where
    their ids would give two records of the table the same one.
    """
    merge = Merge(ours, theirs, answers, now, by)
    if theirs.id and (theirs.whole or theirs.sender):
        merge.link(theirs.id, ours.id)
    add_people(merge)
    ask_where_copies_disagree(merge)
    unknown: list[GameOrResult] = [*add_games(merge), *add_results(merge)]
    add_unknown(merge, replace_earlier_version(merge, unknown))
    take_deletions(merge)
    add_imports(merge)
    share_out_seats(merge)
    add_seasons(merge)
    add_payments(merge)
    seat_newcomers(merge)
    kinds = merge.people, merge.games, merge.results, merge.seasons, merge.payments
    require_distinct([ours.id, *(own for kind in kinds for own in kind)])
    table = replace(
        ours,
        people=merge.people,
        games=merge.games,
        results=merge.results,
        seasons=merge.seasons,
        payments=merge.payments,
        imported=merge.imported,
        merged={former: merge.kept(former) for former in merge.merged},
        deleted=merge.deleted,
    )
    return Combined(
        ours, table, merge.questions, merge.answers, merge.ids, merge.former_ids, merge.now
    )


def _changes(before: Mapping[str, Record], after: Mapping[str, Record]) -> RecordChanges[Record]:
    kept = ((before[own], new) for own, new in after.items() if own in before)
    return RecordChanges(
        [new for own, new in after.items() if own not in before],
        [(old, new) for old, new in kept if old is not new and old != new],
        [old for own, old in before.items() if own not in after],
    )
