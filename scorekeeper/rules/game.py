"""A game: its house rules and its log. Everything else is derived from those."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from scorekeeper.rules.fields import Fields
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.log.amending import Book
from scorekeeper.rules.log.records import Record, read_stamps
from scorekeeper.rules.log.replay import Slot
from scorekeeper.rules.names import clean_name, distinct_name
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.score import Score

FORMAT = 1

OTHER_FORMAT = Phrase(
    "game.format",
    "This game file has format %(format)s, and this release reads format %(known)s. Upgrade it.",
)
PLAYER_COUNT = Phrase("game.players", "This game needs 2 to %(most)s players.", "deal")
IN_ENTRY = Phrase("game.in_entry", "Entry %(entry)s: %(why)s")
IN_REPORT = Phrase("game.in_report", "Entry %(entry)s, %(name)s: %(why)s")


class Game:
    """Never changes: `add` and `extend` return a new game. Bad input raises `Refusal`.

    Offered: `start`, `from_json`, `to_json`, `add`, `extend`, `summary`. The rest is internal.
    """

    def __init__(self, opening_rules: HouseRules, players: tuple[str, ...], book: Book) -> None:
        self._opening_rules = opening_rules
        self.players = players  # as they were named at the start
        self._book = book

    @classmethod
    def start(
        cls, game: str, players: Sequence[str], rules: Mapping[str, object] | None = None
    ) -> Self:
        """A new game of `yaniv` or `buli`. `players` sit clockwise."""
        return cls.from_json({"format": FORMAT, "game": game, "players": players, "rules": rules})

    @classmethod
    def from_json(cls, data: object) -> Self:
        """The game in a parsed game file. Top-level fields that we do not know are passed over."""
        fields = Fields(data, clean_name)
        if (found := fields.number("format", 1, 10**6)) != FORMAT:
            raise Unreadable(OTHER_FORMAT(format=found, known=FORMAT), "format")
        kind = KINDS[fields.choice("game", KINDS)]
        rules = kind.rules().changed(fields.take("rules", dict, {}))
        players = _players(fields.texts("players"), kind)
        entries = fields.take("entries", list, [])
        fields.refuse_near("entries")
        fields.refuse_near("rules")
        return cls(rules, players, Book(kind, rules, players)).extend(entries)

    def to_json(self) -> dict[str, Any]:
        """The game file, with every house rule written out."""
        return {
            "format": FORMAT,
            "game": self.kind.key,
            "rules": self._opening_rules.to_json(),
            "players": list(self.players),
            "entries": copy.deepcopy(self._book.entries),
        }

    def add(self, entry: Mapping[str, object]) -> Self:
        """This game with one more entry."""
        book = self._book.copy()
        book.write(entry)
        return type(self)(self._opening_rules, self.players, book)

    def extend(self, entries: Iterable[object]) -> Self:
        """This game with more entries. A refusal names the entry at fault."""
        book = self._book.copy()
        for number, entry in enumerate(entries, self.version + 1):
            try:
                book.write(entry)
            except Refusal as refusal:
                place = IN_REPORT if refusal.player else IN_ENTRY
                reason = place(entry=number, name=refusal.player or "", why=refusal.reason)
                raise type(refusal)(reason, refusal.field, refusal.player) from None
        return type(self)(self._opening_rules, self.players, book)

    def summary(self) -> dict[str, Any]:
        """What `scorekeeper score --json` prints."""
        flagged = [line.number for line in self.lines if line.flags]
        return {"game": self.kind.key, **self.score.summary(), "flagged": flagged}

    @property
    def kind(self) -> Kind:
        return self._book.kind

    @property
    def names(self) -> tuple[str, ...]:
        """Everyone who has had a seat. A player's index here outlives a rename."""
        return self._book.names

    @property
    def entries(self) -> Sequence[Mapping[str, Any]]:
        return self._book.entries

    @property
    def version(self) -> int:
        return len(self._book.entries)

    @property
    def records(self) -> Sequence[Record]:
        return self._book.records

    @property
    def lines(self) -> Sequence[Line]:
        return self._book.replay.lines

    @property
    def score(self) -> Score:
        return self.lines[-1].after

    @property
    def rules(self) -> HouseRules:
        """The house rules for the next hand."""
        rules: HouseRules = self.score.rules
        return rules

    def as_of(self, version: int) -> Self:
        """The game as it stood after this many entries."""
        if version >= self.version:
            return self
        return self.from_json(self.to_json() | {"entries": list(self.entries[:version])})

    def place(self, number: int) -> tuple[Slot, Line] | None:
        """What now stands where this entry first stood, and what came of it."""
        replay = self._book.replay
        index = replay.index(number)
        return None if index is None else (replay.slots[index], replay.lines[index + 1])

    def clash(self, entry: Mapping[str, Any], seen: int) -> int | None:
        """The first entry after version `seen` that may report the same thing as this one."""
        later = self.records[max(seen, 0) :]
        if not later:
            return None
        entry_type = entry.get("type")
        if entry_type == "insert":
            rivals = [r for r in later if r.type == "insert" and r.target == entry.get("before")]
            return next((r.number for r in rivals if self._stands(r)), None)
        if entry_type in ("correct", "void", "undo"):
            amended = next((r.new for r in self.records if r.number == entry.get("entry")), None)
            slot = amended.number if amended else None
            return next((r.number for r in reversed(later) if r.old and r.old.number == slot), None)
        # What cannot be read clashes with nothing; `add` will say what is wrong with it.
        with suppress(Refusal):
            fields = Fields(entry, self._book.naming)
            read_stamps(fields)
            move = self.kind.read_move(fields)
            for record in later:
                if record.reported and move.repeats(record.reported.move) and self._stands(record):
                    return record.number
        return None

    def last_hand(self) -> int:
        """The entry that last brought in a hand that stands. An older draft may repeat it."""
        for record in reversed(self.records):
            if record.reported and isinstance(record.reported.move, Hand) and self._stands(record):
                return record.number
        return 0

    def _stands(self, record: Record) -> bool:
        place = record.new and self.place(record.new.number)
        return place is not None and not place[0].voided


def _players(written: Sequence[str], kind: Kind) -> tuple[str, ...]:
    if not 2 <= len(written) <= kind.most_players:
        raise Illegal(PLAYER_COUNT(most=kind.most_players), "players")
    players: list[str] = []
    for text in written:
        players.append(distinct_name(text, players))
    return tuple(players)
