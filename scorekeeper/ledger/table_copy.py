"""A table as plain values, under permanent ids: what a file holds, and what `combine` works on."""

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
    """JSON as a table's file spells it."""
    text = json.dumps(
        value, ensure_ascii=False, separators=(",", ":"), default=lambda when: when.isoformat()
    )
    return text.encode()


class Log:
    """A game file, kept as JSON: thousands of replayed games would not fit in memory.

    `size` is explained in `sizes`. `cached` gives the summary, where one is known without a replay.
    """

    def __init__(self, text: bytes, size: int, cached: Callable[[], GameSummary | None]) -> None:
        self.text, self.size, self._cached = text, size, cached

    @classmethod
    def of(cls, game: Game) -> Self:
        text, summary = compact_json(game.to_json()), _by_name(game)
        return cls(text, log_size(len(text), game), lambda: summary)

    @cached_property
    def summary(self) -> GameSummary:
        """By name."""
        return self._cached() or _by_name(self.game())

    def file(self) -> dict[str, Any]:
        return dict(json.loads(self.text))

    def game(self) -> Game:
        return Game.from_json(self.file())


def _by_name(game: Game) -> GameSummary:
    return summarize(game, "", _UNDATED, {name: name for name in game.names})


def log_size(length: int, game: Game) -> int:
    """The bytes of a game's file, or more where it is slow to score for its length."""
    return max(length, 16 * game.work)


class PersonCopy(NamedTuple):
    """`other_names` are those of the people who were merged into this one.

    Someone who is `listed` was put on the table's list by name, and stays there with no game.
    """

    id: str
    name: str
    other_names: tuple[str, ...] = ()
    renamed: datetime | None = None
    listed: bool = False


@dataclass(frozen=True, slots=True)
class GameCopy:
    """`people` gives the person behind each of its names, in order. A file may give no start.

    `round_number` counts the rounds of a club night, and is 0 for any other game.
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
        """By person."""
        return self.log.summary.with_ids(self.id, self.started or _UNDATED, self.people)

    @property
    def result(self) -> Result | None:
        """By person. None while the game is in play."""
        result = self.summary.result
        return result if self.started or not result else replace(result, day=None, started=None)


@dataclass(frozen=True, slots=True)
class ResultCopy:
    """The result is by the names that it was written with. The later correction holds."""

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
    """The people in a game or a result, less those whose joining was undone."""
    struck_out = played.log.summary.struck_out if isinstance(played, GameCopy) else ()
    return {person for name, person in played.people.items() if name not in struck_out}


class Sender(NamedTuple):
    """What a link says of the table that it was cut from.

    Its payments are for no game that began before `since`. `other_payments` has a short digest of
    each one that its payers made from then on, which the sender counts and the link leaves out.
    """

    since: datetime
    other_payments: frozenset[str]

    @staticmethod
    def digest(payment: Payment) -> str:
        return fingerprint(payment.id)[:5]

    def may_lack(self, payment: Payment) -> bool:
        return payment.at >= self.since and self.digest(payment) not in self.other_payments


@dataclass(frozen=True)
class TableCopy:
    """Each kind of record is by id.

    `merged` leads from an id that is no longer used to the record that was kept, and `deleted`
    has the tombstones. A game file or a sheet is a table that is not `whole`, and one that carries
    no ids has no `id`. Nor is a game's link whole. It alone has a `sender`.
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
    def played(self) -> list[GameOrResult]:
        return [*self.games.values(), *self.results.values()]

    def ids(self, own: str) -> list[str]:
        """Every id of one record, its own first."""
        return [own, *self._former_ids.get(own, ())]

    def as_import(self, own: str, name: str, at: datetime, reading: Mapping[str, str]) -> Self:
        """Return the same table, with all that it holds marked as one import of a named file."""
        file = ImportedFile(own, name, at, (*self.results, *self.games), reading)
        return replace(self, imported={own: file})

    def balances(self) -> Balances:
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
    """Past results by name, and perhaps a game that goes on from paper, with ids from `salt`."""
    people: dict[str, PersonCopy] = {}

    # The same few people play most of a sheet's games.
    @cache
    def cleaned(written: tuple[str, ...]) -> dict[str, str]:
        names: dict[str, str] = {}
        for name in written:
            names[name] = distinct_name(name, list(names.values()))
        return names

    @cache
    def seated(names: tuple[str, ...]) -> dict[str, str]:
        seats = {name: fingerprint(salt, name_key(name)) for name in names}
        for name, person in seats.items():
            people.setdefault(person, PersonCopy(person, name))
        return seats

    copies, games = {}, {}
    for number, written in enumerate(results):
        result = written.renamed(cleaned(tuple(written.totals)))
        own = fingerprint(salt, number, repr(result))
        copies[own] = ResultCopy(own, result, seated(tuple(result.totals)))
    if unfinished:
        own = fingerprint(salt, unfinished.to_json())
        games[own] = GameCopy(own, Log.of(unfinished), None, seated(tuple(unfinished.names)))
    return TableCopy("", people=people, games=games, results=copies, whole=False)


class GameIds(NamedTuple):
    """What an exported game carries beside its log. `people` is by the game's names."""

    game: str
    table: str
    people: Mapping[str, PersonCopy]
    merged: Mapping[str, str]

    def former(self, own: str) -> list[str]:
        """The ids that lead to the game, the table or a person."""
        return sorted(former for former, kept in self.merged.items() if kept == own)
