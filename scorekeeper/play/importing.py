"""Adding to a table. Every file, past result and merge is a table that is combined with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from scorekeeper.ledger.bills import Bill, balances, bill_for
from scorekeeper.ledger.combining import Combined, combine
from scorekeeper.ledger.combining.logs import common_entry_count
from scorekeeper.ledger.combining.payments import payments_to_undo
from scorekeeper.ledger.combining.people import PLAYED_TOGETHER
from scorekeeper.ledger.combining.questions import (
    BOTH,
    ONCE,
    OURS,
    Answers,
    MergeQuestion,
    QuestionKind,
)
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.table_copy import ImportedFile, Log, PersonCopy, TableCopy
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.text import name_key
from scorekeeper.store import Missing, Role, Store
from scorekeeper.store.combining import TableChanged
from scorekeeper.store.table_copies import Snapshot
from scorekeeper.store.tables import name_after

TRIES = 5

KEEPER_ONLY = Phrase(
    "import.keeper_only",
    "This would replace what the table has, which only its scorekeeper can do.",
)
TOO_BUSY = Phrase(
    "import.too_busy",
    "The table kept changing meanwhile, so nothing was added. Try again between two games.",
)


def new_table_id(device: str, key: str) -> str:
    """Return the address of the table that a form makes, so that its second try finds it."""
    return fingerprint(device, key)[:14]


def by_name_alone(question: MergeQuestion) -> str | None:
    """Answer who is who for names that were typed: any that the table lacks is someone new."""
    return question.default_person if question.kind == QuestionKind.PERSON else None


class Import:
    """What adding `theirs` to a table would do, under the answers so far. Only `keep` stores.

    `theirs` is a file's table, or the id of a table to merge. With no `visit` the table is a new
    one, which `key` names. A game with no date starts `now`.
    """

    def __init__(
        self,
        store: Store,
        visit: TableVisit | None,
        theirs: TableCopy | str,
        answers: Answers,
        *,
        device: str,
        key: str = "",
        now: datetime | None = None,
    ) -> None:
        self._store, self._visit, self._source = store, visit, theirs
        self._answers, self._device, self._now = answers, device, now or datetime.now(UTC)
        self.table_id = visit.table.id if visit else new_table_id(device, key)
        self._work_out()

    @property
    def makes_a_table(self) -> bool:
        return self._ours.revision is None

    def keep(self) -> bool:
        """Store all of it. False, with nothing stored, while a question is open."""
        shown = self.replaced
        for _ in range(TRIES):
            if self.combined.open_questions:
                return False
            if self.combined.overwrites and self.replaced != shown:
                break
            self.check()
            try:
                self._store.combining.write(self._ours, self.combined, self._device, self._other)
            except TableChanged:
                self._work_out()
            else:
                self._record_copies()
                return True
        raise Illegal(TOO_BUSY())

    def check(self) -> None:
        """Raise `Illegal` where this could not be kept."""
        self._store.combining.size_after(self._ours, self.combined)
        if self._visit and self._visit.role < Role.KEEPER and self.combined.overwrites:
            raise Illegal(KEEPER_ONLY())

    @property
    def replaces(self) -> ImportedFile | None:
        """The earlier version of this sheet, as it was."""
        own = next(iter(self.theirs.imported), "") if not self.theirs.whole else ""
        return self.combined.before.imported.get(self.combined.ids.get(own, ""))

    @property
    def replaced(self) -> str:
        """A digest of the earlier version, and of what this one changes or deletes of it."""
        if not (earlier := self.replaces):
            return ""
        combined = self.combined
        results = [*combined.results.removed, *(old for old, _ in combined.corrected)]
        states = [(each.id, str(each.corrected)) for each in results]
        return fingerprint(earlier.id, states, [game.id for game in combined.games.removed])

    def game_id(self) -> str | None:
        """The address of their first game at the table, if it is there."""
        own = self.combined.ids.get(next(iter(self.theirs.games), ""), "")
        return self._store.table_copies.game_row(self.table_id, own)

    def _record_copies(self) -> None:
        """Record that what came in a file or a link exists elsewhere too, where that is tracked."""
        theirs = self.theirs
        is_typed = not (theirs.whole or theirs.imported or theirs.games)
        if self._store.copied and not (is_typed or self._other):
            self._store.copied.record(self.table_id, _held_by(theirs, self.combined))

    def _work_out(self) -> None:
        copies, self._other = self._store.table_copies, None
        if isinstance(self._source, str):
            self._other = other = copies.snapshot(self._source)
            # So that its old address leads to the table that is kept.
            self.theirs = replace(other.copy, merged={**other.copy.merged, other.id: other.copy.id})
        else:
            self.theirs = self._source
        if self._visit or self._store.links.access(self._device, self.table_id):
            self._ours = copies.snapshot(self.table_id)
        else:
            self._ours = Snapshot(self.table_id, self._empty_table())
        by = self._visit.seat if self._visit else None
        self.combined = combine(self._ours.copy, self.theirs, self._answers, self._now, by)

    def _empty_table(self) -> TableCopy:
        theirs = self.theirs
        name = theirs.name or name_after([person.name for person in theirs.people.values()][:60])
        own = theirs.id or fingerprint(self.table_id)
        return TableCopy(own, name, theirs.players_may_save, theirs.pays_as_it_goes)


def _held_by(theirs: TableCopy, combined: Combined) -> Iterator[str]:
    """Yield the ids of the table's games, results and payments that `theirs` holds in full."""
    table, ids = combined.table, combined.ids
    for own, game in theirs.games.items():
        if (kept := table.games.get(ids.get(own, own))) and _is_within(kept.log, game.log):
            yield kept.id
    for own, result in theirs.results.items():
        if (same := table.results.get(ids.get(own, own))) and same.corrected == result.corrected:
            yield same.id
    for own, payment in theirs.payments.items():
        paid = table.payments.get(ids.get(own, own))
        if paid and bool(paid.undone) == bool(payment.undone):
            yield paid.id


def _is_within(log: Log, other: Log) -> bool:
    return log is other or common_entry_count(log.file(), other.file()) == log.summary.version


def merge_people(store: Store, visit: TableVisit, kept: str, gone: str, device: str) -> None:
    """Make two people one: `kept` takes over the other's games, results, payments and seat."""
    table = store.table_copies.snapshot(visit.table.id)
    people = {row: table.copy.people[own] for own, row in table.people.items()}
    if kept == gone or not {kept, gone} <= people.keys():
        raise Missing(gone)
    # The name was chosen just now, so it holds in other copies too.
    heir, other = people[kept]._replace(renamed=datetime.now(UTC)), people[gone]
    pointer = TableCopy(table.copy.id, people={heir.id: heir}, merged={other.id: heir.id})
    merge = Import(store, visit, replace(pointer, whole=False), lambda _: None, device=device)
    if other.id in merge.combined.table.people:
        raise Illegal(PLAYED_TOGETHER(names=[heir.name, other.name]))
    merge.keep()


def list_people(
    store: Store,
    visit: TableVisit | None,
    names: Sequence[str],
    *,
    device: str,
    key: str,
    called: str = "",
) -> str:
    """Put people on a table's list, or start a table of this name with them. Return its address."""
    people = (PersonCopy(fingerprint(key, name_key(name)), name, listed=True) for name in names)
    theirs = TableCopy("", called, people={person.id: person for person in people}, whole=False)
    adding = Import(store, visit, theirs, by_name_alone, device=device, key=key)
    adding.keep()
    return adding.table_id


def bills_by_answer(combined: Combined) -> dict[tuple[str, str], Bill]:
    """By each question about cash and each of its answers, the bill that it leads to.

    The other such questions are taken to be answered the same way.
    """
    questions = [question for question in combined.questions if question.kind == QuestionKind.PAID]
    if not questions:
        return {}
    given = [
        p
        for q in questions
        for p in payments_to_undo(combined.answers.get(q.key), q.ours, q.theirs)
    ]
    all_counted = balances([combined.table.balances()], ((p.currency, p.transfer) for p in given))

    @cache
    def bill(currency: str, answer: str) -> Bill:
        undone = [p for q in questions for p in _undone_if(q, answer)]
        back = ((p.currency, Transfer(p.payee, p.payer, p.coins)) for p in undone)
        return bill_for(currency, balances([all_counted], back).get(currency, {}))

    return {(q.key, each): bill(q.ours[0].currency, each) for q in questions for each in q.choices}


def _undone_if(question: MergeQuestion, answer: str) -> Sequence[Payment]:
    if answer not in question.choices and answer != BOTH:
        answer = ONCE if ONCE in question.choices else OURS
    return payments_to_undo(answer, question.ours, question.theirs)
