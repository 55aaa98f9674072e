"""Our table while theirs is added to it, and what their ids mean at ours."""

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
    """Two people who have played together. `here` says that it was our copy which merged them."""

    kept: str
    gone: str
    here: bool


class Merge:
    """`ids` gives our id for each of theirs, as far as they are matched."""

    def __init__(
        self, ours: TableCopy, theirs: TableCopy, answers: Answers, now: datetime, by: str | None
    ) -> None:
        self.ours, self.theirs, self._answers, self.now, self.by = ours, theirs, answers, now, by
        self.people, self.games = dict(ours.people), dict(ours.games)
        self.results, self.seasons = dict(ours.results), dict(ours.seasons)
        self.payments, self.imported = dict(ours.payments), dict(ours.imported)
        self.merged, self.deleted = dict(ours.merged), set(ours.deleted)
        self.questions: list[MergeQuestion] = []
        self.answers: dict[str, str] = {}
        self.ids: dict[str, str] = {}
        self.former_ids: dict[str, str] = {}
        self.newcomers: dict[str, PersonCopy] = {}
        # Our games that they have under an id which we did not know.
        self.found_alike: set[str] = set()
        self.merged_in_error: list[WrongMerge] = []
        # Games of theirs that the table had never heard of, and those that it has taken play from.
        self.unheard_of: set[str] = set()
        self.played_on: set[str] = set()
        # Our games by the id that all versions of each share.
        self.versions = defaultdict[str, list[str]](list)
        for own in self.games:
            self.versions[base_id(own)].append(own)

    @property
    def played(self) -> list[GameOrResult]:
        return [*self.games.values(), *self.results.values()]

    @property
    def restored(self) -> set[str]:
        """The people who were merged into others here, and are two again."""
        return {pair.gone for pair in self.merged_in_error if pair.here}

    def put_game(self, game: GameCopy) -> None:
        if game.id not in self.games:
            self.versions[base_id(game.id)].append(game.id)
        self.games[game.id] = game

    def drop_game(self, own: str) -> GameCopy:
        self.versions[base_id(own)].remove(own)
        return self.games.pop(own)

    def kept(self, own: str) -> str:
        while own in self.merged:
            own = self.merged[own]
        return own

    def here(self, their_id: str) -> list[str]:
        """What each id of their record leads to at our table."""
        root = base_id(their_id)
        version = their_id.removeprefix(root)
        return list(dict.fromkeys(self.kept(each) + version for each in self.theirs.ids(root)))

    def in_use(self, own: str) -> bool:
        kinds = self.people, self.newcomers, self.versions, self.results, self.seasons
        return any(own in kind for kind in (*kinds, self.payments, self.deleted, [self.ours.id]))

    def link(self, their_id: str, own: str) -> None:
        """Note that their record is ours, with pointers for the next file in either direction."""
        self.ids[their_id], kept = own, self.kept(base_id(own))
        for each in self.theirs.ids(base_id(their_id)) if self.theirs.id else ():
            if each != kept and each not in self.merged and not self.in_use(each):
                self.merged[each] = kept

    def ask(
        self, ask: QuestionKind, choices: Sequence[str], ours: Sequence[Any], theirs: Sequence[Any]
    ) -> str | None:
        # With each game's version, so that no answer holds for hands that it was not shown.
        versions = [each.log.summary.version for each in ours if isinstance(each, GameCopy)]
        key = fingerprint(ask, self.ours.id, [record.id for record in (*ours, *theirs)], versions)
        return self.put(MergeQuestion(f"{ask}-{key[:12]}", ask, choices, ours, theirs))

    def put(self, question: MergeQuestion) -> str | None:
        self.questions.append(question)
        answer = self._answers(question)
        if answer is None or answer not in question.choices:
            answer = question.suggested
        if answer is not None:
            self.answers[question.key] = answer
        return answer

    def comes_back(self, records: Sequence[Any]) -> bool:
        """Ask about what was deleted here, and is still in their copy."""
        back = (
            bool(records)
            and self.ask(QuestionKind.DELETED_HERE, (OURS, THEIRS), (), records) == THEIRS
        )
        if back:
            self.deleted -= {record.id for record in records}
        return back

    def goes(self, records: Sequence[Any]) -> bool:
        goes = (
            bool(records)
            and self.ask(QuestionKind.DELETED_THERE, (OURS, THEIRS), records, ()) == THEIRS
        )
        if goes:
            self.deleted |= {record.id for record in records}
        return goes

    def tombstone(self, their_id: str) -> str | None:
        return next((own for own in self.here(their_id) if own in self.deleted), None)

    def all_versions(self, their_id: str) -> list[str]:
        """Our versions of their game, the one with its very id first."""
        here = self.here(their_id)
        found = (own for id_ in here for own in self.versions.get(base_id(id_), ()))
        return sorted(dict.fromkeys(found), key=lambda own: own not in here)

    def related(self, their_id: str) -> list[str]:
        """Our games that have their game's id, or are versions of it or it of them."""
        here = self.here(their_id)
        found = self.all_versions(their_id)
        return [own for own in found if any(same_branch(own, id_) for id_ in here)]

    def regained(self, ours: SameKind, theirs: SameKind) -> SameKind:
        """Our record, with any seat that theirs gives to a restored person. Both are by our ids."""
        seats = zip(ours.people.values(), theirs.people.values(), strict=False)
        back = {mine: own for mine, own in seats if own in self.restored}
        return self.seated(ours, back) if back else ours

    def seated(self, played: SameKind, ids: Mapping[str, str]) -> SameKind:
        """With other ids for its people. Where two names would be one person, one is set apart."""
        people = {name: ids.get(who, who) for name, who in played.people.items()}
        if len(set(people.values())) < len(people):
            playing, taken = players_of(played), set()
            for name, who in sorted(
                played.people.items(), key=lambda s: (s[1] not in playing, s[1] != people[s[0]])
            ):
                if people[name] in taken:
                    people[name] = own = self.kept(fingerprint("apart", who))
                    self.newcomers.setdefault(own, PersonCopy(own, name))
                taken.add(people[name])
        return played if people == played.people else replace(played, people=people)
