"""Plays a game's moves in order. An amended move is played again with all that follow it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal
from scorekeeper.rules.scoring.arrangements import RulesChange
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Move
from scorekeeper.rules.scoring.score import Score

# Bounds the work that a file full of corrections can ask for.
MOST_RESCORED = 100_000

BREAKS_HAND = Phrase(
    "replay.breaks_hand", "That would make hand %(hand)s illegal. %(why)s", "rule-changes"
)
COUNTS_NOTHING = Phrase("replay.nothing", "This counts for nothing now. %(why)s", "corrections")
TOO_AMENDED = Phrase(
    "replay.too_amended",
    "This game has been corrected too often to score again. Carry its totals into a new one.",
)


class Slot(NamedTuple):
    """A place in the order of play, known by the entry that first held it."""

    number: int
    move: Move
    voided: bool = False

    @property
    def rules_from_start(self) -> bool:
        return isinstance(self.move, RulesChange) and self.move.from_start and not self.voided


class Replay:
    """`lines[0]` is the opening, and `lines[i + 1]` is what came of `slots[i]`."""

    def __init__(self, score: type[Score], rules: HouseRules, players: Sequence[str]) -> None:
        self._score, self._rules, self._players = score, rules, tuple(players)
        self.slots: list[Slot] = []
        self.lines = [self._opening()]
        self._rescored = 0

    def copy(self) -> Self:
        replay = object.__new__(type(self))
        replay.__dict__.update(self.__dict__, slots=[*self.slots], lines=[*self.lines])
        return replay

    def index(self, number: int) -> int | None:
        latest_first = reversed(range(len(self.slots)))
        return next((i for i in latest_first if self.slots[i].number == number), None)

    def insert(self, index: int, slot: Slot, *, new: bool = True) -> None:
        self.slots.insert(index, slot)
        self._rescore(0 if slot.rules_from_start else index + 1, new=slot if new else None)

    def replace(self, index: int, slot: Slot, *, new: bool) -> None:
        """A `new` move must be legal where it stands. One that is put back need not be."""
        from_start = slot.rules_from_start or self.slots[index].rules_from_start
        self.slots[index] = slot
        self._rescore(0 if from_start else index + 1, new=slot if new else None)

    def rename(self, name: Callable[[str], str], slot: Callable[[Slot], Slot]) -> None:
        self._players = tuple(map(name, self._players))
        self.slots = [slot(old) for old in self.slots]
        self._rescore(0, new=None)

    def _rescore(self, first_line: int, new: Slot | None) -> None:
        self._rescored += len(self.lines) - first_line
        if self._rescored > MOST_RESCORED:
            raise Illegal(TOO_AMENDED())
        fitted = {line.number for line in self.lines[first_line:] if not line.flags}
        del self.lines[first_line:]
        if not self.lines:
            self.lines.append(self._opening())
        for slot in self.slots[len(self.lines) - 1 :]:
            play = _play_new if slot is new else _play_again
            self.lines.append(play(slot, self.lines[-1].after))
        if new and isinstance(new.move, RulesChange):
            _need_still_legal(line for line in self.lines[first_line:] if line.number in fitted)

    def _opening(self) -> Line:
        rules = self._rules
        changed_later: list[tuple[int, str]] = []
        overruled: set[tuple[int, str]] = set()
        for slot in self.slots:
            if not isinstance(slot.move, RulesChange):
                continue
            if slot.rules_from_start:
                rules = rules.changed(slot.move.rules)
                overruled.update(pair for pair in changed_later if pair[1] in slot.move.rules)
            else:
                changed_later += [(slot.number, key) for key in slot.move.rules]
        before = self._score(rules, self._players)
        before.overruled = frozenset(overruled)
        line = Line(0, None, before, before.next())
        line.after.open(line)
        return line


def _play_new(slot: Slot, before: Score) -> Line:
    slot.move.check(before)
    for misfit in slot.move.misfits(before):
        raise misfit.refusal
    move = slot.move.reckoned(before.rules)
    line = Line(slot.number, move, before, before.next())
    move.play(line)
    return line


def _play_again(slot: Slot, before: Score) -> Line:
    """It was really played, so it is flagged where it no longer fits, and never dropped."""
    move, fault = slot.move, None
    try:
        move = move.reckoned(before.rules)
    except Refusal as refusal:
        fault = refusal
    try:
        move.check(before)
    except Refusal as refusal:
        fault = refusal
    if slot.voided or fault:
        flags = (COUNTS_NOTHING(why=fault.reason),) if fault and not slot.voided else ()
        return Line(
            slot.number, move, before, before, counted=False, voided=slot.voided, flags=flags
        )
    line = Line(slot.number, move, before, before.next())
    line.flags = tuple(misfit.flag for misfit in move.misfits(before) if misfit.flag)
    move.play(line)
    return line


def _need_still_legal(lines: Iterable[Line]) -> None:
    """New house rules may not outlaw a call or a finish that was legal when it was made."""
    for line in lines:
        if line.flags and line.move:
            try:
                line.move.reckoned(line.before.rules)
            except Refusal as refusal:
                hand = line.before.hands + 1
                raise Illegal(BREAKS_HAND(hand=hand, why=refusal.reason)) from None
