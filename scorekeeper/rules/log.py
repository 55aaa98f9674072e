"""The log: what each entry changed, who made it and when."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from scorekeeper.rules.fields import Fields
from scorekeeper.rules.names import LONGEST_NAME
from scorekeeper.rules.reasons import Phrase, Unreadable
from scorekeeper.rules.replay import Slot

STAMPS = ("at", "by", "paid")

BAD_TIME = Phrase("log.bad_time", "Give the time as in 2026-03-01T19:30:00+00:00.")


class Renamed(NamedTuple):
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

    def with_slots(self, change: Callable[[Slot], Slot]) -> "Record":
        return self._replace(old=self.old and change(self.old), new=self.new and change(self.new))


def read_stamps(fields: Fields) -> dict[str, Any]:
    """The stamps that an entry has, as they are stored."""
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
