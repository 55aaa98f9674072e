"""Applies one entry to a game: a move at the end, or an amendment of what came before."""

from collections.abc import Callable
from typing import Any, Self

from scorekeeper.rules.fields import Fields
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.log.records import Record, Renamed, read_stamps
from scorekeeper.rules.log.replay import Replay, Slot
from scorekeeper.rules.names import clean_name, name_key
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.arrangements import PAPER_FIRST, Paper
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import MOST_SEATS, Join, Move
from scorekeeper.rules.scoring.score import NOT_PLAYING

MOST_ENTRIES = 2000
AMENDMENTS = ("correct", "void", "insert", "undo", "rename")

TOO_LONG = Phrase(
    "game.too_long", "A game holds %(most)s entries at most. Carry its totals into a new one."
)
TOO_MANY_NAMES = Phrase("game.too_many_names", "A game holds %(most)s names at most.")
NO_ENTRY = Phrase("game.no_entry", "There is no entry %(entry)s before this one.")
NOT_ORIGINAL = Phrase(
    "game.not_original",
    "Entry %(entry)s only amends the game. Undo it, or name the entry that it amends.",
    "corrections",
)
UNDONE = Phrase("game.undone", "That has been undone already.", "corrections")
SUPERSEDED = Phrase(
    "game.superseded", "That was changed again later. Undo the later change first.", "corrections"
)
IN_LOG = Phrase("game.in_log", "This game already has the name %(name)s. Add a letter to it.")
SAME_NAME = Phrase("game.same_name", "That is the player's name already.")


class Book:
    """A game while entries are written into it. `Game` copies it first, and so never changes."""

    def __init__(self, kind: Kind, rules: HouseRules, players: tuple[str, ...]) -> None:
        self.kind = kind
        self.names = players
        self.replay = Replay(kind.score, rules, players)
        self.entries: list[dict[str, Any]] = []
        self.records: list[Record] = []

    def copy(self) -> Self:
        book = object.__new__(type(self))
        book.kind, book.names, book.replay = self.kind, self.names, self.replay.copy()
        book.entries, book.records = [*self.entries], [*self.records]
        return book

    def naming(self, written: str) -> str:
        """A known player's name as the game spells it, or a new name."""
        if written in self.names:
            return written
        name = clean_name(written)
        return next((known for known in self.names if name_key(known) == name_key(name)), name)

    def write(self, entry: object) -> None:
        if len(self.entries) >= MOST_ENTRIES:
            raise Illegal(TOO_LONG(most=MOST_ENTRIES))
        fields = Fields(entry, self.naming)
        entry_type = fields.choice("type", (*self.kind.moves, *AMENDMENTS))
        stamps = read_stamps(fields)
        record = Record(len(self.entries) + 1, entry_type, **stamps)
        apply: Callable[[Fields, Record], tuple[dict[str, Any], Record]]
        apply = getattr(self, f"_{entry_type}") if entry_type in AMENDMENTS else self._move
        written, record = apply(fields, record)
        fields.finish()
        self.entries.append({"type": entry_type, **written, **stamps})
        self.records.append(record)

    def _move(self, fields: Fields, record: Record) -> tuple[dict[str, Any], Record]:
        # A sheet holds no corrections to replay, so it marks what they left flagged.
        flagged = fields.take("flagged", bool, False)
        slot = Slot(record.number, self._read(fields, record.type))
        self.replay.insert(len(self.replay.slots), slot, new=not flagged)
        written = slot.move.to_json() | ({"flagged": True} if flagged else {})
        return written, record._replace(new=slot)

    def _insert(self, fields: Fields, record: Record) -> tuple[dict[str, Any], Record]:
        index, later = self._original(fields, "before")
        slot = Slot(record.number, self._read_with(fields))
        later_moves = [each.move for each in self.replay.slots[index:] if not each.voided]
        if isinstance(slot.move, Hand) and any(isinstance(move, Paper) for move in later_moves):
            raise Illegal(PAPER_FIRST())
        self.replay.insert(index, slot)
        written = {"before": later.number, "with": slot.move.to_json()}
        return written, record._replace(new=slot, target=later.number)

    def _correct(self, fields: Fields, record: Record) -> tuple[dict[str, Any], Record]:
        index, old = self._original(fields, "entry")
        slot = Slot(old.number, self._read_with(fields))
        self.replay.replace(index, slot, new=True)
        written = {"entry": old.number, "with": slot.move.to_json()}
        return written, record._replace(old=old, new=slot)

    def _void(self, fields: Fields, record: Record) -> tuple[dict[str, Any], Record]:
        index, old = self._original(fields, "entry")
        slot = old._replace(voided=True)
        self.replay.replace(index, slot, new=False)
        return {"entry": old.number}, record._replace(old=old, new=slot)

    def _undo(self, fields: Fields, record: Record) -> tuple[dict[str, Any], Record]:
        undone = self._earlier(fields, "entry")
        written, record = {"entry": undone.number}, record._replace(target=undone.number)
        if undone.renamed:
            player, old_name, _ = undone.renamed
            if self.names[player] == old_name:
                raise Illegal(UNDONE())
            return written, record._replace(renamed=self._call(player, old_name))
        assert undone.new
        index = self.replay.index(undone.new.number)
        assert index is not None
        old = self.replay.slots[index]
        slot = undone.old or old._replace(voided=True)
        if slot == old:
            raise Illegal(UNDONE())
        if undone.old and old != undone.new:
            raise Illegal(SUPERSEDED())
        self.replay.replace(index, slot, new=False)
        return written, record._replace(old=old, new=slot)

    def _rename(self, fields: Fields, record: Record) -> tuple[dict[str, Any], Record]:
        old = fields.name("player")
        if old not in self.names:
            raise Illegal(NOT_PLAYING(name=old), "player")
        fields.naming = clean_name
        new = fields.name("to")
        if new == old:
            raise Illegal(SAME_NAME(), "to")
        renamed = self._call(self.names.index(old), new)
        return {"player": old, "to": new}, record._replace(renamed=renamed)

    def _call(self, player: int, new: str) -> Renamed:
        """Give a player a new name in every move, old values included."""
        old = self.names[player]
        if any(name != old and name_key(name) == name_key(new) for name in self.names):
            raise Illegal(IN_LOG(name=new), "to")

        def name(written: str) -> str:
            return new if written == old else written

        def slot(was: Slot) -> Slot:
            return was._replace(move=self.kind.read_move(Fields(was.move.to_json(), name)))

        self.names = tuple(map(name, self.names))
        self.replay.rename(name, slot)
        self.records = [
            record.with_slots(slot)._replace(by=record.by and name(record.by))
            for record in self.records
        ]
        return Renamed(player, old, new)

    def _read(self, fields: Fields, entry_type: str | None) -> Move:
        move = self.kind.read_move(fields, entry_type)
        if isinstance(move, Join) and move.player not in self.names:
            if len(self.names) >= MOST_SEATS:
                raise Illegal(TOO_MANY_NAMES(most=MOST_SEATS), "player")
            self.names += (move.player,)
        return move

    def _read_with(self, fields: Fields) -> Move:
        inner = Fields(fields.take("with", dict), self.naming)
        read_stamps(inner)  # an entry copied from the log may still carry them
        return self._read(inner, None)

    def _earlier(self, fields: Fields, key: str) -> Record:
        number = fields.take(key, int)
        if not 1 <= number <= len(self.records):
            raise Illegal(NO_ENTRY(entry=max(-MOST_ENTRIES, min(number, 10**9))), key)
        return self.records[number - 1]

    def _original(self, fields: Fields, key: str) -> tuple[int, Slot]:
        number = self._earlier(fields, key).number
        index = self.replay.index(number)
        if index is None:
            raise Illegal(NOT_ORIGINAL(entry=number), key)
        return index, self.replay.slots[index]
