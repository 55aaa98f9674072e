"""The working state of one merge, which every step of `combine` reads and changes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from scorekeeper.ledger.combining.questions import (
    OURS,
    THEIRS,
    Answers,
    MergeQuestion,
    QuestionKind,
)
from scorekeeper.ledger.ids import base_id, fingerprint, same_branch
from scorekeeper.ledger.table_copy import (
    GameCopy,
    GameOrResult,
    PersonCopy,
    ResultCopy,
    TableCopy,
    players_of,
)

SameKind = TypeVar("SameKind", GameCopy, ResultCopy)


class WrongMerge(NamedTuple):
    """One copy merged `gone` into `kept`, but in the other copy the two have played together."""

    kept: str
    gone: str
    made_by_us: bool


class Merge:
    """Our table while theirs is being added to it.

    `ours` and `theirs` are the two inputs, and never change. The steps change the working
    records, which begin as a copy of ours and become the resulting table.
    """

    def __init__(
        self, ours: TableCopy, theirs: TableCopy, answers: Answers, now: datetime, by: str | None
    ) -> None:
        self.ours, self.theirs = ours, theirs
        self.now, self.by = now, by

        # The working records, each by its id. `TableCopy` explains them.
        self.people = dict(ours.people)
        self.games = dict(ours.games)
        self.results = dict(ours.results)
        self.seasons = dict(ours.seasons)
        self.payments = dict(ours.payments)
        self.imported = dict(ours.imported)
        self.merged = dict(ours.merged)
        self.deleted = set(ours.deleted)
        # The ids in `games`, grouped by the base id that all versions of one game share.
        self.versions = defaultdict[str, list[str]](list)
        for game_id in self.games:
            self.versions[base_id(game_id)].append(game_id)

        # The questions asked so far, and the answer to each one that has one, by its key.
        self.questions: list[MergeQuestion] = []
        self.answers: dict[str, str] = {}
        self._answer_to = answers

        # Our id for each of their records that has been matched or added so far.
        self.our_ids: dict[str, str] = {}
        # The old id of each game of ours that has been given a version's id, by that new id.
        self.former_ids: dict[str, str] = {}
        # People who are new to us. They join `people` at the end, if anything still needs them.
        self.newcomers: dict[str, PersonCopy] = {}
        self.wrong_merges: list[WrongMerge] = []

        # The rest tells the step for payments what became of the games.
        # Base ids of our games and results that an answer said they have under another id.
        self.confirmed_duplicates: set[str] = set()
        # Their ids for the games and results that we had no trace of, and have added.
        self.added_as_new: set[str] = set()
        # Their ids for the games that we had, and from which we have taken further play.
        self.brought_more_play: set[str] = set()

    @property
    def games_and_results(self) -> list[GameOrResult]:
        return [*self.games.values(), *self.results.values()]

    @property
    def unmerged_people(self) -> set[str]:
        """The people whom we had wrongly merged into others, and who are now back."""
        return {pair.gone for pair in self.wrong_merges if pair.made_by_us}

    # Finding their records among ours

    def current_id(self, record_id: str) -> str:
        """Follow the pointers in `merged` from an id to the record that was kept."""
        while record_id in self.merged:
            record_id = self.merged[record_id]
        return record_id

    def candidate_ids(self, their_id: str) -> list[str]:
        """Return the ids under which we may hold, or may have deleted, one of their records.

        These are its id and its former ids in their copy, each followed through our own pointers.
        The first is the one to use if the record is added.
        """
        base = base_id(their_id)
        version_suffix = their_id.removeprefix(base)
        ids = (self.current_id(each) + version_suffix for each in self.theirs.all_ids(base))
        return list(dict.fromkeys(ids))

    def tombstone_for(self, their_id: str) -> str | None:
        """Return the id under which we deleted their record, or None if we never did."""
        return next((each for each in self.candidate_ids(their_id) if each in self.deleted), None)

    def versions_of(self, their_id: str) -> list[str]:
        """Return the ids of all our versions of their game, an exact match first."""
        candidates = self.candidate_ids(their_id)
        versions = (
            our_id for each in candidates for our_id in self.versions.get(base_id(each), ())
        )
        return sorted(dict.fromkeys(versions), key=lambda our_id: our_id not in candidates)

    def versions_on_branch(self, their_id: str) -> list[str]:
        """Like `versions_of`, but without the versions that were already split off from theirs."""
        candidates = self.candidate_ids(their_id)
        return [
            our_id
            for our_id in self.versions_of(their_id)
            if any(same_branch(our_id, each) for each in candidates)
        ]

    def is_id_taken(self, record_id: str) -> bool:
        """Does the table, one of its records or a tombstone have this id?"""
        kinds = self.people, self.newcomers, self.versions, self.results, self.seasons
        return (
            any(record_id in kind for kind in kinds)
            or record_id in self.payments
            or record_id in self.deleted
            or record_id == self.ours.id
        )

    def match(self, their_id: str, our_id: str) -> None:
        """Record that one of their records is this one of ours.

        Its other ids become pointers to ours, so that the next file from either side is matched
        without a question. A file that carries no ids leaves no pointers.
        """
        self.our_ids[their_id] = our_id
        if not self.theirs.id:
            return
        kept = self.current_id(base_id(our_id))
        for each in self.theirs.all_ids(base_id(their_id)):
            if each != kept and each not in self.merged and not self.is_id_taken(each):
                self.merged[each] = kept

    # Asking

    def ask(
        self, kind: QuestionKind, choices: Sequence[str], ours: Sequence[Any], theirs: Sequence[Any]
    ) -> str | None:
        """Ask a question about these records. Return the answer, or None while it is open.

        It never waits. The player sees the question when the merge has ended, and answering runs
        the whole merge again, in which this call finds the answer under the same key.
        """
        # The key has each log's length, so an answer lapses once another hand has been saved.
        lengths = [each.log.summary.version for each in ours if isinstance(each, GameCopy)]
        key = fingerprint(kind, self.ours.id, [record.id for record in (*ours, *theirs)], lengths)
        return self.ask_question(MergeQuestion(f"{kind}-{key[:12]}", kind, choices, ours, theirs))

    def ask_question(self, question: MergeQuestion) -> str | None:
        """Note a question, and return its answer, or else its suggestion, or else None.

        A step calls this in place of `ask` to give its question a suggestion or a key of its own.
        """
        self.questions.append(question)
        answer = self._answer_to(question)
        if answer is None or answer not in question.choices:
            answer = question.suggested
        if answer is not None:
            self.answers[question.key] = answer
        return answer

    def ask_to_restore(self, records: Sequence[Any]) -> bool:
        """Ask whether to bring back records that we deleted and they still have.

        On a yes their tombstones are removed, and the caller adds the records.
        """
        if not records:
            return False
        if self.ask(QuestionKind.DELETED_HERE, (OURS, THEIRS), (), records) != THEIRS:
            return False
        self.deleted -= {record.id for record in records}
        return True

    def ask_to_delete(self, records: Sequence[Any]) -> bool:
        """Ask whether to delete records of ours that they have deleted.

        On a yes their tombstones are added, and the caller removes the records.
        """
        if not records:
            return False
        if self.ask(QuestionKind.DELETED_THERE, (OURS, THEIRS), records, ()) != THEIRS:
            return False
        self.deleted |= {record.id for record in records}
        return True

    # Changing games and their seats

    def put_game(self, game: GameCopy) -> None:
        """Add or replace a game, and keep `versions` in step."""
        if game.id not in self.games:
            self.versions[base_id(game.id)].append(game.id)
        self.games[game.id] = game

    def remove_game(self, game_id: str) -> GameCopy:
        """Remove and return a game, and keep `versions` in step. It leaves no tombstone."""
        self.versions[base_id(game_id)].remove(game_id)
        return self.games.pop(game_id)

    def with_our_people(self, theirs: SameKind) -> SameKind:
        """Return their game or result with our ids for its people."""
        return self.with_people(theirs, self.our_ids)

    def with_unmerged_people(self, ours: SameKind, theirs: SameKind) -> SameKind:
        """Return our game or result with its seats given back to the `unmerged_people`.

        Their copy of it, which must have our ids for its people, tells which seats those are.
        """
        seats = zip(ours.people.values(), theirs.people.values(), strict=False)
        given_back = {here: there for here, there in seats if there in self.unmerged_people}
        return self.with_people(ours, given_back) if given_back else ours

    def with_people(self, record: SameKind, new_ids: Mapping[str, str]) -> SameKind:
        """Return a game or a result with its people's ids replaced as `new_ids` says.

        One person cannot hold two seats, so where that would happen one seat goes to a newcomer.
        """
        people = {name: new_ids.get(person, person) for name, person in record.people.items()}
        if len(set(people.values())) < len(people):
            playing = players_of(record)

            def weakest_claim_last(seat: tuple[str, str]) -> tuple[bool, bool]:
                name, person = seat
                return person not in playing, person != people[name]

            taken = set()
            for name, person in sorted(record.people.items(), key=weakest_claim_last):
                if people[name] in taken:
                    newcomer = self.current_id(fingerprint("apart", person))
                    self.newcomers.setdefault(newcomer, PersonCopy(newcomer, name))
                    people[name] = newcomer
                taken.add(people[name])
        return record if people == record.people else replace(record, people=people)
