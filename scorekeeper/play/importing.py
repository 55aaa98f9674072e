"""Adds to a table. A file, a typed result and a merge are each made a table and combined with it.

`ledger.combining` works out the result, and `store/combining.py` writes it.
"""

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
from scorekeeper.ledger.table_copy import (
    LONGEST_TABLE_NAME,
    ImportedFile,
    Log,
    PersonCopy,
    TableCopy,
)
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.text import name_key
from scorekeeper.store import Missing, Role, Store
from scorekeeper.store.combining import TableChanged
from scorekeeper.store.table_copies import Snapshot
from scorekeeper.store.tables import default_table_name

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


def answer_by_name(question: MergeQuestion) -> str | None:
    """Answer who is who by name: a name that the table lacks is someone new.

    Every other kind of question is left open.
    """
    return question.default_person if question.kind == QuestionKind.PERSON else None


class Import:
    """An import or a merge, worked out under the answers so far. Nothing is stored until `save`.

    `theirs` is a file's table, or the id of a table to merge. `combined` is the result, with its
    questions. With no `visit` the table is a new one, whose address comes from `device` and `key`.
    A game with no date starts `now`.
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
        self._store, self._visit, self._device = store, visit, device
        self._given, self._answers = theirs, answers
        self._now = now or datetime.now(UTC)
        self.table_id = visit.table.id if visit else new_table_id(device, key)
        self._combine()

    @property
    def makes_a_table(self) -> bool:
        """Whether saving this would make a new table."""
        return self._ours.revision is None

    def save(self) -> bool:
        """Store the result. Returns False, with nothing stored, while a question is open.

        If the table changes meanwhile, the result is worked out again, up to `TRIES` times. Raises
        `Illegal` after that, or if the new result would replace something else, or where `check`
        does.
        """
        digest_shown = self.replaced_digest
        for _ in range(TRIES):
            if self.combined.open_questions:
                return False
            if self.combined.overwrites and self.replaced_digest != digest_shown:
                break  # it would now replace something that the player was not shown
            self.check()
            try:
                self._store.combining.write(
                    self._ours, self.combined, self._device, self._other_table
                )
            except TableChanged:
                self._combine()
            else:
                self._record_copies()
                return True
        raise Illegal(TOO_BUSY())

    def check(self) -> None:
        """Raise `Illegal` if the table would grow too large, or this phone may not overwrite it."""
        self._store.combining.size_after(self._ours, self.combined)
        if self._visit and self._visit.role < Role.KEEPER and self.combined.overwrites:
            raise Illegal(KEEPER_ONLY())

    @property
    def earlier_version(self) -> ImportedFile | None:
        """The import of this sheet's earlier version, which this one would replace."""
        file_id = "" if self.theirs.whole else next(iter(self.theirs.imported), "")
        return self.combined.before.imported.get(self.combined.ids.get(file_id, ""))

    @property
    def replaced_digest(self) -> str:
        """A digest of the earlier version, and of what this one changes or deletes of it."""
        if not (earlier := self.earlier_version):
            return ""
        combined = self.combined
        results = [*combined.results.removed, *(old for old, _ in combined.corrected)]
        states = [(each.id, str(each.corrected)) for each in results]
        return fingerprint(earlier.id, states, [game.id for game in combined.games.removed])

    def game_id(self) -> str | None:
        """Return the address that their first game has at our table, if it is there."""
        their_id = next(iter(self.theirs.games), "")
        our_id = self.combined.ids.get(their_id, "")
        return self._store.table_copies.game_address(self.table_id, our_id)

    def _record_copies(self) -> None:
        """Record that what came in a file or a link exists elsewhere too.

        Only the pocket edition tracks this, to tell what would be lost with the phone.
        """
        theirs = self.theirs
        is_typed = not (theirs.whole or theirs.imported or theirs.games)
        if self._store.copy_tracker and not (is_typed or self._other_table):
            self._store.copy_tracker.record(self.table_id, _ids_held_by(theirs, self.combined))

    def _combine(self) -> None:
        """Take fresh snapshots, and work out `combined` from them.

        `theirs` becomes the copy to add. `_other_table` is its snapshot if it is a table of this
        database, which the merge will close, and None for a file.
        """
        copies = self._store.table_copies
        self._other_table = None
        if isinstance(self._given, str):
            self._other_table = other = copies.snapshot(self._given)
            # A pointer from its address to its permanent id lets that address lead to our table.
            self.theirs = replace(other.copy, merged={**other.copy.merged, other.id: other.copy.id})
        else:
            self.theirs = self._given
        if self._visit or self._store.links.access(self._device, self.table_id):
            self._ours = copies.snapshot(self.table_id)
        else:
            self._ours = Snapshot(self.table_id, self._empty_table())
        by = self._visit.seat if self._visit else None
        self.combined = combine(self._ours.copy, self.theirs, self._answers, self._now, by)

    def _empty_table(self) -> TableCopy:
        """Return a new table with nothing in it, named and set up like theirs."""
        theirs = self.theirs
        name = theirs.name or default_table_name(
            [person.name for person in theirs.people.values()][:LONGEST_TABLE_NAME]  # no more fit
        )
        permanent_id = theirs.id or fingerprint(self.table_id)
        return TableCopy(permanent_id, name, theirs.players_may_save, theirs.pays_as_it_goes)


def _ids_held_by(theirs: TableCopy, combined: Combined) -> Iterator[str]:
    """Yield the ids of the table's games, results and payments that `theirs` holds in full."""
    table = combined.table

    def our_id(their_id: str) -> str:
        return combined.ids.get(their_id, their_id)

    for their_id, game in theirs.games.items():
        our_game = table.games.get(our_id(their_id))
        if our_game and _is_start_of(our_game.log, game.log):
            yield our_game.id
    for their_id, result in theirs.results.items():
        our_result = table.results.get(our_id(their_id))
        if our_result and our_result.corrected == result.corrected:
            yield our_result.id
    for their_id, payment in theirs.payments.items():
        our_payment = table.payments.get(our_id(their_id))
        if our_payment and bool(our_payment.undone) == bool(payment.undone):
            yield our_payment.id


def _is_start_of(log: Log, other: Log) -> bool:
    """Return whether `other` begins with all of `log`."""
    return log is other or common_entry_count(log.file(), other.file()) == log.summary.version


def merge_people(store: Store, visit: TableVisit, kept: str, gone: str, device: str) -> None:
    """Make two people one: `kept` takes over the other's games, results, payments and seat.

    `kept` and `gone` are the ids of their rows, not their permanent ids.
    """
    table = store.table_copies.snapshot(visit.table.id)
    people = {row: table.copy.people[person] for person, row in table.people.items()}
    if kept == gone or not {kept, gone} <= people.keys():
        raise Missing(gone)
    # The name was chosen just now, so it holds in other copies too.
    stays = people[kept]._replace(renamed=datetime.now(UTC))
    other = people[gone]
    change = TableCopy(table.copy.id, people={stays.id: stays}, merged={other.id: stays.id})
    merge = Import(store, visit, replace(change, whole=False), lambda _: None, device=device)
    if other.id in merge.combined.table.people:
        raise Illegal(PLAYED_TOGETHER(names=[stays.name, other.name]))
    merge.save()


def add_people(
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
    adding = Import(store, visit, theirs, answer_by_name, device=device, key=key)
    adding.save()
    return adding.table_id


def bills_by_answer(combined: Combined) -> dict[tuple[str, str], Bill]:
    """Return the bill that each answer about payments leads to, by question key and answer.

    The other questions about payments are taken to be answered the same way.
    """
    questions = [question for question in combined.questions if question.kind == QuestionKind.PAID]
    if not questions:
        return {}
    # Start from the balances with every payment counted, whatever has been answered so far.
    undone_so_far = [
        (payment.currency, payment.transfer)
        for question in questions
        for payment in payments_to_undo(
            combined.answers.get(question.key), question.ours, question.theirs
        )
    ]
    all_counted = balances([combined.table.balances()], undone_so_far)

    @cache
    def bill(currency: str, answer: str) -> Bill:
        paid_back = (
            (payment.currency, Transfer(payment.payee, payment.payer, payment.coins))
            for question in questions
            for payment in _undone_if(question, answer)
        )
        return bill_for(currency, balances([all_counted], paid_back).get(currency, {}))

    return {
        (question.key, answer): bill(question.ours[0].currency, answer)
        for question in questions
        for answer in question.choices
    }


def _undone_if(question: MergeQuestion, answer: str) -> Sequence[Payment]:
    """Return the payments that this answer undoes, or the nearest that the question offers."""
    if answer not in question.choices and answer != BOTH:
        answer = ONCE if ONCE in question.choices else OURS
    return payments_to_undo(answer, question.ours, question.theirs)
