"""The log: what each entry changed, who made it and when."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.log.replay import Slot
from scorekeeper.rules.names import LONGEST_NAME
from scorekeeper.rules.reasons import Phrase, Reason, Unreadable
from scorekeeper.rules.scoring.hand import Hand

STAMPS = ("at", "by", "paid")

BAD_TIME = Phrase("log.bad_time", "Give the time as in 2026-03-01T19:30:00+00:00.")
RENAMED = Phrase("log.renamed", "%(old)s is now called %(new)s.")
VOIDED = Phrase("log.voided", "Struck out: %(what)s", "corrections")
INSERTED = Phrase("log.inserted", "Inserted: %(what)s", "corrections")
RESTORED = Phrase("log.restored", "Restored: %(what)s", "corrections")
CORRECTED = Phrase("log.corrected", "Corrected to: %(what)s", "corrections")
KEPT = Phrase("log.kept", "Kept as it was played: %(what)s", "corrections")
NOT_KEPT = Phrase("log.not_kept", "No longer kept as it was played: %(what)s", "corrections")


class Renamed(NamedTuple):
    """A player's change of name."""

    player: int  # the index in `Game.names`
    old: str
    new: str


class Record(NamedTuple):
    """What one entry did. `old` and `new` are its slot before and after; a rename has neither."""

    number: int
    type: str
    at: str | None = None
    by: str | None = None
    paid: bool = False
    old: Slot | None = None
    new: Slot | None = None
    renamed: Renamed | None = None
    target: int | None = None  # the entry that it undoes, or is inserted before

    @property
    def amends(self) -> bool:
        """Is it anything but a move made at the end of the game?"""
        return self.new is None or self.type != self.new.move.TYPE

    @property
    def added(self) -> Slot | None:
        """The move that it brought into the game: a new one at the end, or one restored."""
        restores = self.old and self.old.voided and self.new and not self.new.voided
        return self.new if restores or not self.amends else None

    def describe(self, rules: HouseRules) -> Reason:
        """Say what the entry did, for the game's history."""
        if self.renamed:
            return RENAMED(old=self.renamed.old, new=self.renamed.new)
        assert self.new
        what = self.new.move.describe_under(rules)
        phrase = self._amendment()
        return phrase(what=what) if phrase else what

    def old_value(self, rules: HouseRules) -> Reason | None:
        """What it replaced, where `describe` does not say so."""
        if not (self.old and self.new) or self._amendment() in (KEPT, NOT_KEPT):
            return None
        old = self.old.move.describe_under(rules)
        return None if old == self.new.move.describe_under(rules) else old

    def _amendment(self) -> Phrase | None:
        """The words for what it did to its slot. None for a move made at the end of the game."""
        assert self.new
        if self.new.voided:
            return VOIDED
        if not self.old:
            return INSERTED if self.amends else None
        if self.old.voided:
            return RESTORED
        was, now = self.old.move, self.new.move
        if not (isinstance(was, Hand) and isinstance(now, Hand) and _same_play(was, now)):
            return CORRECTED
        excuses_more = {*now.sat_out, *now.as_played} - {*was.sat_out, *was.as_played}
        return NOT_KEPT if self.type == "undo" and not excuses_more else KEPT

    def with_slots(self, change: Callable[[Slot], Slot]) -> "Record":
        """Return the record with `change` applied to its old and new slots."""
        return self._replace(old=self.old and change(self.old), new=self.new and change(self.new))


def _same_play(was: Hand, now: Hand) -> bool:
    """Do they differ at most in the lists that clear a hand's flags, and that score nothing?"""
    return replace(was, sat_out=now.sat_out, as_played=now.as_played) == now


def unstamped(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Return an entry without its stamps: who saved it, when, and whether it was paid."""
    return {field: value for field, value in entry.items() if field not in STAMPS}


def read_stamps(fields: FieldReader) -> dict[str, Any]:
    """Read the stamps that an entry has, as they are stored."""
    stamps = {
        "at": fields.text("at", 40, ""),
        "by": fields.text("by", LONGEST_NAME, ""),
        "paid": fields.take("paid", bool, False),
    }
    if stamps["at"]:
        try:
            datetime.fromisoformat(str(stamps["at"]))
        except ValueError:
            raise Unreadable(BAD_TIME(), "at") from None
    return {key: value for key, value in stamps.items() if value}
