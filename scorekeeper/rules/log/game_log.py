"""Applies one entry to a game: a move at the end, or an amendment of what came before."""

from collections.abc import Callable, Sequence
from typing import Any, Self

from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.log.records import Record, Renamed, read_stamps
from scorekeeper.rules.log.replay import Replay, Slot
from scorekeeper.rules.names import clean_name, numbered_name, same_name
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import MOST_SEATS, PAPER_FIRST, Join, Move, OpeningTotals
from scorekeeper.rules.scoring.state import NOT_PLAYING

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


class GameLog:
    """A game while entries are written into it. `Game` copies it first, and so never changes."""

    def __init__(self, game_type: GameType, rules: HouseRules, players: tuple[str, ...]) -> None:
        self.game_type = game_type
        self.names = players
        self.replay = Replay(game_type.state, rules, players)
        self.entries: list[dict[str, Any]] = []
        self.records: list[Record] = []
        self._renames: dict[str, str] = {}  # not yet made in the moves: one pass serves several

    def copy(self, *, already_accepted: bool) -> Self:
        """Return a copy to write more entries into.

        With `already_accepted` they come from a file or the store, and are not newly typed.
        """
        log = object.__new__(type(self))
        log.game_type, log.names, log.replay = self.game_type, self.names, self.replay.copy()
        log.entries, log.records, log._renames = [*self.entries], [*self.records], {}
        log.replay.already_accepted = already_accepted
        return log

    def resolve_name(self, written: str) -> str:
        """A known player's name as the game spells it, or a new name."""
        if written in self.names:
            return written
        name = clean_name(written)
        return same_name(name, self.names) or name

    def struck_out(self) -> list[str]:
        """Return the players who never played, since each of their joins was struck out."""
        self._apply_renames()
        moves = (slot.move for slot in self.replay.slots if not slot.voided)
        joined = {move.player for move in moves if isinstance(move, Join)}
        return [name for name in self.names[len(self.replay.players) :] if name not in joined]

    def finish(self) -> None:
        """Complete the scoring, after the last `write`."""
        self._apply_renames()
        self.replay.finish()

    def write(self, entry: object) -> None:
        """Check one entry, apply it, and add it to the log."""
        if len(self.entries) >= MOST_ENTRIES:
            raise Illegal(TOO_LONG(most=MOST_ENTRIES))
        fields = FieldReader(entry, self.resolve_name)
        entry_type = fields.choice("type", (*self.game_type.moves, *AMENDMENTS))
        stamps = read_stamps(fields)
        if entry_type != "rename":
            self._apply_renames()
        record = Record(len(self.entries) + 1, entry_type, **stamps)
        # Each amendment has the method of its name, such as `_correct`. Like `_append_move`, it
        # returns the entry's fields as they are stored, and the completed record.
        apply: Callable[[FieldReader, Record], tuple[dict[str, Any], Record]]
        apply = getattr(self, f"_{entry_type}") if entry_type in AMENDMENTS else self._append_move
        written, record = apply(fields, record)
        fields.finish()
        self.entries.append({"type": entry_type, **written, **stamps})
        self.records.append(record)

    def _append_move(self, fields: FieldReader, record: Record) -> tuple[dict[str, Any], Record]:
        """Play a move at the end of the game."""
        # A sheet holds no corrections to replay, so it marks what they left flagged.
        flagged = fields.take("flagged", bool, False)
        slot = Slot(record.number, self._read(fields, record.type))
        self.replay.put(len(self.replay.slots), slot, replacing=False, new=not flagged)
        written = slot.move.to_json() | ({"flagged": True} if flagged else {})
        return written, record._replace(new=slot)

    def _insert(self, fields: FieldReader, record: Record) -> tuple[dict[str, Any], Record]:
        index, later = self._slot_named(fields, "before")
        slot = Slot(record.number, self._read_with(fields))
        later_moves = [each.move for each in self.replay.slots[index:] if not each.voided]
        if isinstance(slot.move, Hand) and any(
            isinstance(move, OpeningTotals) for move in later_moves
        ):
            raise Illegal(PAPER_FIRST())
        self.replay.put(index, slot, replacing=False, new=True)
        written = {"before": later.number, "with": slot.move.to_json()}
        return written, record._replace(new=slot, target=later.number)

    def _correct(self, fields: FieldReader, record: Record) -> tuple[dict[str, Any], Record]:
        index, old = self._slot_named(fields, "entry")
        slot = Slot(old.number, self._read_with(fields))
        old = self.replay.slots[index]  # reading a join may have respelled a name in it
        self.replay.put(index, slot, replacing=True, new=True)
        written = {"entry": old.number, "with": slot.move.to_json()}
        return written, record._replace(old=old, new=slot)

    def _void(self, fields: FieldReader, record: Record) -> tuple[dict[str, Any], Record]:
        index, old = self._slot_named(fields, "entry")
        slot = old._replace(voided=True)
        self.replay.put(index, slot, replacing=True, new=False)
        return {"entry": old.number}, record._replace(old=old, new=slot)

    def _undo(self, fields: FieldReader, record: Record) -> tuple[dict[str, Any], Record]:
        undone = self._record_named(fields, "entry")
        written, record = {"entry": undone.number}, record._replace(target=undone.number)
        if undone.renamed:
            player, old_name, _ = undone.renamed
            if self.names[player] == old_name:
                raise Illegal(UNDONE())
            return written, record._replace(renamed=self._give_name(player, old_name))
        assert undone.new
        index = self.replay.index(undone.new.number)
        assert index is not None
        old = self.replay.slots[index]
        slot = undone.old or old._replace(voided=True)
        if slot == old:
            raise Illegal(UNDONE())
        if undone.old and old != undone.new:
            raise Illegal(SUPERSEDED())
        self.replay.put(index, slot, replacing=True, new=False)
        return written, record._replace(old=old, new=slot)

    def _rename(self, fields: FieldReader, record: Record) -> tuple[dict[str, Any], Record]:
        old = fields.name("player")
        if old not in self.names:
            raise Illegal(NOT_PLAYING(name=old), "player")
        fields.resolve_name = clean_name
        new = fields.name("to")
        if new == old:
            raise Illegal(SAME_NAME(), "to")
        renamed = self._give_name(self.names.index(old), new)
        return {"player": old, "to": new}, record._replace(renamed=renamed)

    def _give_name(self, player: int, new: str) -> Renamed:
        """Rename a player. A struck-out player who has that name gets a number after theirs."""
        old = self.names[player]
        if namesake := self._namesake(new, [name for name in self.names if name != old]):
            if namesake not in self.struck_out():
                raise Illegal(IN_LOG(name=new), "to")
            self._respell(namesake, numbered_name(namesake, self.names))
        self.replay.count_rescoring(0)
        self._respell(old, new)
        return Renamed(player, old, new)

    def _namesake(self, name: str, among: Sequence[str]) -> str | None:
        """Find the player who already has this name.

        Release 1.0 took O'Neil and O’Neil for two people, so a stored game may hold both.
        """
        found = same_name(name, among, any_apostrophe=False)
        if found or self.replay.already_accepted:
            return found
        struck_out = self.struck_out()
        return same_name(name, [other for other in among if other not in struck_out])

    def _respell(self, old: str, new: str) -> None:
        in_moves = next((was for was, now in self._renames.items() if now == old), old)
        self._renames[in_moves] = new
        self.names = tuple(new if name == old else name for name in self.names)
        self.records = [r._replace(by=new) if r.by == old else r for r in self.records]

    def _apply_renames(self) -> None:
        """Give each player their new name in every move, old values included."""
        if not self._renames:
            return
        renames, self._renames = self._renames, {}
        reread: dict[int, Move] = {}  # by identity: a slot and its record hold the same move

        def name(written: str) -> str:
            return renames.get(written, written)

        def slot(was: Slot) -> Slot:
            if id(was.move) not in reread:
                fields = FieldReader(was.move.to_json(), name)
                reread[id(was.move)] = self.game_type.read_move(fields)
            return was._replace(move=reread[id(was.move)])

        self.replay.rename(name, slot)
        self.records = [record.with_slots(slot) for record in self.records]

    def _read(self, fields: FieldReader, entry_type: str | None) -> Move:
        entry_type = entry_type or fields.choice("type", self.game_type.moves)
        if entry_type == Join.TYPE:
            fields.resolve_name = self._joining
        return self.game_type.read_move(fields, entry_type)

    def _joining(self, written: str) -> str:
        """The name that someone joins under. A struck-out spelling gives way to the new one."""
        name = clean_name(written)
        known = self._namesake(name, self.names)
        if known is None:
            if len(self.names) >= MOST_SEATS:
                raise Illegal(TOO_MANY_NAMES(most=MOST_SEATS), "player")
            self.names += (name,)
        elif known == name or known not in self.struck_out():
            return known
        else:
            self._give_name(self.names.index(known), name)
            self._apply_renames()
        return name

    def _read_with(self, fields: FieldReader) -> Move:
        inner = FieldReader(fields.take("with", dict), self.resolve_name)
        read_stamps(inner)  # an entry copied from the log may still carry them
        return self._read(inner, None)

    def _record_named(self, fields: FieldReader, key: str) -> Record:
        """Return the record of the earlier entry whose number is in the field `key`."""
        number = fields.take(key, int)
        if not 1 <= number <= len(self.records):
            raise Illegal(NO_ENTRY(entry=max(-MOST_ENTRIES, min(number, 10**9))), key)
        return self.records[number - 1]

    def _slot_named(self, fields: FieldReader, key: str) -> tuple[int, Slot]:
        """Return the index and the slot of the move whose entry's number is in the field `key`."""
        number = self._record_named(fields, key).number
        index = self.replay.index(number)
        if index is None:
            raise Illegal(NOT_ORIGINAL(entry=number), key)
        return index, self.replay.slots[index]
