"""A table as plain values under permanent ids: what a backup holds, and what `combine` merges."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

from scorekeeper.ledger.bills import balances
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.payments import Balances, Payment
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.seasons import Season
from scorekeeper.ledger.summary import GameSummary, summarize
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import distinct_name
from scorekeeper.rules.text import name_key

LONGEST_TABLE_NAME, LONGEST_SEASON_NAME, LONGEST_LABEL, LONGEST_NOTE = 60, 40, 30, 500
LONGEST_FILE_NAME = 80

_UNDATED = datetime.min.replace(tzinfo=UTC)


def compact_json(value: object) -> bytes:
    """Return a value as JSON in UTF-8 with no spaces, as a table's file has it."""
    text = json.dumps(
        value, ensure_ascii=False, separators=(",", ":"), default=lambda when: when.isoformat()
    )
    return text.encode()


class Log:
    """A game's rules and entries as JSON text, since thousands of replayed games would fill memory.

    `size` is what it counts for against a table's limit (see `sizes.py`). `known_summary` returns
    the summary where one is at hand without a replay, and otherwise None.
    """

    def __init__(
        self, text: bytes, size: int, known_summary: Callable[[], GameSummary | None]
    ) -> None:
        self.text, self.size, self._known_summary = text, size, known_summary

    @classmethod
    def of(cls, game: Game) -> Self:
        text, summary = compact_json(game.to_json()), _summary_by_name(game)
        return cls(text, log_size(len(text), game), lambda: summary)

    @cached_property
    def summary(self) -> GameSummary:
        """The game's summary, with names in place of people's ids, and no id or start."""
        return self._known_summary() or _summary_by_name(self.game())

    def file(self) -> dict[str, Any]:
        """Parse the text into a game file. Each call parses it again."""
        return dict(json.loads(self.text))

    def game(self) -> Game:
        """Replay the game. Each call replays it again."""
        return Game.from_json(self.file())


def _summary_by_name(game: Game) -> GameSummary:
    return summarize(game, "", _UNDATED, {name: name for name in game.names})


def log_size(length: int, game: Game) -> int:
    """Return what a log counts for: its `length` in bytes, or more if it is slow to score."""
    return max(length, 16 * game.work)


class PersonCopy(NamedTuple):
    """A person in a `TableCopy`.

    `other_names` are those of the people who were merged into this one. `renamed` is when the name
    was last chosen. Someone `listed` was put on the table's list by name, and stays with no game.
    """

    id: str
    name: str
    other_names: tuple[str, ...] = ()
    renamed: datetime | None = None
    listed: bool = False


@dataclass(frozen=True, slots=True)
class GameCopy:
    """A game in a `TableCopy`: its log, with what the table knows about it.

    `people` gives the person behind each of its names, in order. `started` is None where a file did
    not say. `round_number` counts the rounds of a club night, and is 0 for any other game.
    """

    id: str
    log: Log
    started: datetime | None
    people: Mapping[str, str]
    label: str = ""
    note: str = ""
    round_number: int = 0
    is_final: bool = False

    @property
    def summary(self) -> GameSummary:
        """The game's summary, by people's ids."""
        return self.log.summary.with_ids(self.id, self.started or _UNDATED, self.people)

    @property
    def result(self) -> Result | None:
        """The game's result, by people's ids. None while it is in play."""
        result = self.summary.result
        return result if self.started or not result else replace(result, day=None, started=None)


@dataclass(frozen=True, slots=True)
class ResultCopy:
    """A past result in a `TableCopy`.

    `result` has the names that it was written with, and `people` the person behind each.
    `corrected` is when it was last changed: in a merge, the later correction is kept.
    """

    id: str
    result: Result
    people: Mapping[str, str]
    corrected: datetime | None = None


@dataclass(frozen=True, slots=True)
class ImportedFile:
    """One import of a sheet or a game's file. `brought` has the games and results that it added.

    Two overlapping sheets may both have brought one result. Only a home-made sheet has a `reading`:
    the choices that it was read with, for its next version.
    """

    id: str
    name: str
    at: datetime
    brought: tuple[str, ...]
    reading: Mapping[str, str] = field(default_factory=dict)


GameOrResult = GameCopy | ResultCopy


def players_of(played: GameOrResult) -> set[str]:
    """Return the people in a game or a result, less those whose joining was undone."""
    struck_out = played.log.summary.struck_out if isinstance(played, GameCopy) else ()
    return {person for name, person in played.people.items() if name not in struck_out}


class Sender(NamedTuple):
    """What a game's link says about the payments of its sender's table that it does not carry.

    A merge uses it to tell which of our payments the sender has never seen. Those before `since` do
    not matter, as the link's payments settle no earlier game. `other_payments` has a digest of each
    later one, by the link's payers, that the sender has and the link leaves out.
    """

    since: datetime
    other_payments: frozenset[str]

    @staticmethod
    def digest(payment: Payment) -> str:
        """Return a payment's id, shortened to fit in a link."""
        return fingerprint(payment.id)[:5]

    def may_lack(self, payment: Payment) -> bool:
        """Is this payment recent enough to matter, and not one that the sender is known to have?"""
        return payment.at >= self.since and self.digest(payment) not in self.other_payments


@dataclass(frozen=True)
class TableCopy:
    """All of a table's records, or some of them. Each kind is a mapping by permanent id.

    `merged` has the *pointers*: each leads from an id that is no longer used to the record that was
    kept. `deleted` has the *tombstones*: the ids of deleted records.

    A backup is a `whole` table. A game file, a sheet or a game's link is a small one that is not
    whole. Only a link has a `sender`. A file that carries no ids has an empty `id`.
    """

    id: str
    name: str = ""
    players_may_save: bool = True
    pays_as_it_goes: bool = False
    people: Mapping[str, PersonCopy] = field(default_factory=dict)
    games: Mapping[str, GameCopy] = field(default_factory=dict)
    results: Mapping[str, ResultCopy] = field(default_factory=dict)
    seasons: Mapping[str, Season] = field(default_factory=dict)
    payments: Mapping[str, Payment] = field(default_factory=dict)
    imported: Mapping[str, ImportedFile] = field(default_factory=dict)
    merged: Mapping[str, str] = field(default_factory=dict)
    deleted: Set[str] = frozenset()
    whole: bool = True
    sender: Sender | None = None

    @property
    def games_and_results(self) -> list[GameOrResult]:
        return [*self.games.values(), *self.results.values()]

    def all_ids(self, record_id: str) -> list[str]:
        """Return a record's id, and then the former ids that point to it."""
        return [record_id, *self._former_ids.get(record_id, ())]

    def as_import(
        self, import_id: str, name: str, at: datetime, reading: Mapping[str, str]
    ) -> Self:
        """Return the same table, with all that it holds marked as one import of a named file."""
        file = ImportedFile(import_id, name, at, (*self.results, *self.games), reading)
        return replace(self, imported={import_id: file})

    def balances(self) -> Balances:
        """Return what each person is still to receive, by currency. A debt is negative."""
        newest_first = sorted(
            (game.summary for game in self.games.values() if game.log.summary.won),
            key=lambda game: game.started,
            reverse=True,
        )
        standing = (payment for payment in self.payments.values() if not payment.undone)
        return balances(
            (game.won for game in newest_first), ((p.currency, p.transfer) for p in standing)
        )

    @cached_property
    def _former_ids(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for former, kept in self.merged.items():
            found[kept].append(former)
        return found


def results_as_table(
    results: Sequence[Result], salt: str, unfinished: Game | None = None
) -> TableCopy:
    """Make a small table of past results, and perhaps of a game that goes on from paper.

    The results are by name. Every id is made from `salt`, so the same salt gives the same ids.
    """
    people: dict[str, PersonCopy] = {}

    # The same few people play most of a sheet's games.
    @cache
    def distinct_names(written: tuple[str, ...]) -> dict[str, str]:
        """Map the names of one result, as written, to clean names that differ from each other."""
        names: dict[str, str] = {}
        for name in written:
            names[name] = distinct_name(name, list(names.values()))
        return names

    @cache
    def people_for(names: tuple[str, ...]) -> dict[str, str]:
        """Map each name to its person's id, and add whoever is new to `people`."""
        seats = {name: fingerprint(salt, name_key(name)) for name in names}
        for name, person in seats.items():
            people.setdefault(person, PersonCopy(person, name))
        return seats

    copies, games = {}, {}
    for number, written in enumerate(results):
        result = written.renamed(distinct_names(tuple(written.totals)))
        record_id = fingerprint(salt, number, repr(result))
        copies[record_id] = ResultCopy(record_id, result, people_for(tuple(result.totals)))
    if unfinished:
        record_id = fingerprint(salt, unfinished.to_json())
        games[record_id] = GameCopy(
            record_id, Log.of(unfinished), None, people_for(tuple(unfinished.names))
        )
    return TableCopy("", people=people, games=games, results=copies, whole=False)


class GameIds(NamedTuple):
    """The permanent ids that an exported game carries beside its log.

    `people` is by the game's names, and `merged` has pointers as in `TableCopy`.
    """

    game: str
    table: str
    people: Mapping[str, PersonCopy]
    merged: Mapping[str, str]

    def former_ids(self, record_id: str) -> list[str]:
        """Return the former ids that point to the game, the table or a person."""
        return sorted(former for former, kept in self.merged.items() if kept == record_id)
