"""A game: its house rules and its log. Everything else is derived from those."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self

from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.log.game_log import GameLog
from scorekeeper.rules.log.records import STAMPS, Record, read_stamps
from scorekeeper.rules.log.replay import Slot
from scorekeeper.rules.log.stakes import require_stakes_kept
from scorekeeper.rules.names import clean_name, distinct_name
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal, Unreadable
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Move, OpeningTotals
from scorekeeper.rules.scoring.state import GameState

FORMAT = 1

OTHER_FORMAT = Phrase(
    "game.format",
    "This game file has format %(format)s, and this release reads format %(known)s. Upgrade it.",
)
PLAYER_COUNT = Phrase("game.players", "This game needs 2 to %(most)s players.", "deal")
IN_ENTRY = Phrase("game.in_entry", "Entry %(entry)s: %(why)s")
IN_FIGURE = Phrase("game.in_report", "Entry %(entry)s, %(name)s: %(why)s")


class Game:
    """One game of Yaniv or buli, scored from its log.

    It never changes: `add` and `extend` return a new game. Bad input raises `Refusal`. The public
    methods are `start`, `from_json`, `to_json`, `add`, `extend` and `summary`.
    """

    def __init__(self, opening_rules: HouseRules, players: tuple[str, ...], log: GameLog) -> None:
        self._opening_rules = opening_rules
        self.players = players  # as they were named at the start
        self._log = log

    @classmethod
    def start(
        cls, game: str, players: Sequence[str], rules: Mapping[str, object] | None = None
    ) -> Self:
        """A new game of `yaniv` or `buli`. `players` sit clockwise."""
        new = cls.from_json({"format": FORMAT, "game": game, "players": players, "rules": rules})
        for seat, name in enumerate(new.players):
            distinct_name(name, new.players[:seat])
        return new

    @classmethod
    def from_json(cls, data: object) -> Self:
        """The game in a parsed game file. Top-level fields that we do not know are passed over."""
        fields = FieldReader(data, clean_name)
        if (found := fields.number("format", 1, 10**6)) != FORMAT:
            raise Unreadable(OTHER_FORMAT(format=found, known=FORMAT), "format")
        game_type = GAME_TYPES[fields.choice("game", GAME_TYPES)]
        rules = game_type.rules().changed(fields.take("rules", dict, {}))
        players = _players(fields.texts("players"), game_type)
        entries = fields.take("entries", list, [])
        fields.refuse_misspelling_of("entries")
        fields.refuse_misspelling_of("rules")
        return cls(rules, players, GameLog(game_type, rules, players)).extend(entries)

    def to_json(self) -> dict[str, Any]:
        """The game file, with every house rule written out."""
        return {
            "format": FORMAT,
            "game": self.game_type.key,
            "rules": self._opening_rules.to_json(),
            "players": list(self.players),
            "entries": copy.deepcopy(self._log.entries),
        }

    def add(self, entry: Mapping[str, object]) -> Self:
        """This game with one more entry."""
        log = self._log.copy(already_accepted=False)
        log.write(self._paper_totals_as_correction(entry))
        log.finish()
        # Not in `extend`: a stored log that lost its stakes has to score as it always has.
        require_stakes_kept(self.lines, log.replay.lines)
        return type(self)(self._opening_rules, self.players, log)

    def extend(self, entries: Iterable[object]) -> Self:
        """This game with more entries, read as a game file's. A refusal names the entry."""
        log, number = self._log.copy(already_accepted=True), self.version
        for entry in entries:
            number += 1
            with _in_entry(number):
                log.write(entry)
        with _in_entry(number):
            log.finish()
        return type(self)(self._opening_rules, self.players, log)

    def summary(self) -> dict[str, Any]:
        """What `scorekeeper score --json` prints."""
        flagged = [line.number for line in self.lines if line.flags]
        return {"game": self.game_type.key, **self.state.summary(), "flagged": flagged}

    @property
    def game_type(self) -> GameType:
        return self._log.game_type

    @property
    def names(self) -> tuple[str, ...]:
        """Everyone who has had a seat. A player's index here outlives a rename."""
        return self._log.names

    @property
    def struck_out(self) -> list[str]:
        """The names whose joining was undone, and who so never played."""
        return self._log.struck_out()

    @property
    def from_paper(self) -> Line | None:
        """The totals that the game opened with, if it was begun on paper."""
        counted = (line for line in reversed(self.lines) if line.counted)
        return next((line for line in counted if isinstance(line.move, OpeningTotals)), None)

    @property
    def entries(self) -> Sequence[Mapping[str, Any]]:
        return self._log.entries

    @property
    def version(self) -> int:
        """The number of entries in the log."""
        return len(self._log.entries)

    @property
    def work(self) -> int:
        """An upper bound on the cost of scoring it: entries scored or rescored, times players."""
        return (self.version + self._log.replay.rescored) * len(self.names)

    @property
    def records(self) -> Sequence[Record]:
        """What each entry changed, in the order that they were made."""
        return self._log.records

    @property
    def lines(self) -> Sequence[Line]:
        """The opening, and then what came of each move, in the order of play."""
        return self._log.replay.lines

    @property
    def state(self) -> GameState:
        return self.lines[-1].after

    @property
    def rules(self) -> HouseRules:
        """The house rules for the next hand."""
        rules: HouseRules = self.state.rules
        return rules

    def as_of(self, version: int) -> Self:
        """The game as it stood after this many entries."""
        if version >= self.version:
            return self
        return self.from_json(self.to_json() | {"entries": list(self.entries[:version])})

    def locate(self, number: int) -> tuple[Slot, Line] | None:
        """Find the slot that this entry first filled, as it is now, and its line."""
        replay = self._log.replay
        index = replay.index(number)
        return None if index is None else (replay.slots[index], replay.lines[index + 1])

    def read_move(self, entry: Mapping[str, Any]) -> Move:
        """Read an entry without playing it. Each player's name is as the game spells it."""
        fields = FieldReader(entry, self._log.resolve_name)
        read_stamps(fields)
        return self.game_type.read_move(fields)

    def find_conflict(self, entry: Mapping[str, Any], seen: int) -> int | None:
        """Return the number of an entry after version `seen` that this one conflicts with, if any.

        An insertion conflicts with another at the same place, and any other amendment of a move
        with the latest amendment of that move. A move conflicts with one that it may repeat.
        """
        later = self.records[max(seen, 0) :]
        if not later:
            return None
        entry_type = entry.get("type")
        if entry_type == "insert":
            rivals = [r for r in later if r.type == "insert" and r.target == entry.get("before")]
            return next((r.number for r in rivals if self._still_counts(r)), None)
        if entry_type in ("correct", "void", "undo"):
            amended = next((r.new for r in self.records if r.number == entry.get("entry")), None)
            slot = amended.number if amended else None
            return next((r.number for r in reversed(later) if r.old and r.old.number == slot), None)
        # What cannot be read conflicts with nothing; `add` will say what is wrong with it.
        with suppress(Refusal):
            move = self.read_move(entry)
            for record in later:
                if record.added and move.repeats(record.added.move) and self._still_counts(record):
                    return record.number
        return None

    def _paper_totals_as_correction(self, entry: Mapping[str, object]) -> Mapping[str, object]:
        """Turn a second set of totals from paper into a correction of the first.

        The first may have put someone out, which a new entry could not undo.
        """
        is_paper = isinstance(entry, Mapping) and entry.get("type") == OpeningTotals.TYPE
        first = self.from_paper if is_paper and not self.state.hands else None
        if first is None or set(first.before.seats) != set(self.state.seats):
            return entry
        stamps = {key: entry[key] for key in STAMPS if key in entry}
        return {"type": "correct", "entry": first.number, "with": entry, **stamps}

    def _still_counts(self, record: Record) -> bool:
        """Return whether the move that this entry wrote has not been struck out or undone."""
        place = record.new and self.locate(record.new.number)
        return place is not None and not place[0].voided


@contextmanager
def _in_entry(number: int) -> Iterator[None]:
    """Add the entry's number to any refusal that is raised inside."""
    try:
        yield
    except Refusal as refusal:
        place = IN_FIGURE if refusal.player else IN_ENTRY
        reason = place(entry=number, name=refusal.player or "", why=refusal.reason)
        raise type(refusal)(reason, refusal.field, refusal.player) from None


def _players(written: Sequence[str], game_type: GameType) -> tuple[str, ...]:
    if not 2 <= len(written) <= game_type.most_players:
        raise Illegal(PLAYER_COUNT(most=game_type.most_players), "players")
    players: list[str] = []
    for text in written:
        players.append(distinct_name(text, players, any_apostrophe=False))
    return tuple(players)
