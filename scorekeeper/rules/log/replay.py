"""Plays a game's moves in order. An amended move is played again with all that follow it.

Scoring is put off until a check or `finish` needs it, so that many amendments share one replay.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import Illegal, Phrase, Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Move, PinnedRuling, RulesChange
from scorekeeper.rules.scoring.state import GameState

BREAKS_HAND = Phrase(
    "replay.breaks_hand", "That would make hand %(hand)s illegal. %(why)s", "rule-changes"
)
COUNTS_NOTHING = Phrase("replay.nothing", "This counts for nothing now. %(why)s", "corrections")


# Bounds the work that a log full of amendments can ask for.
# Each amendment counts the entries from its place to the end, whether they are scored again or not.
MOST_RESCORED = 100_000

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
    def rule_keys(self) -> set[str]:
        return set(self.move.rules) if isinstance(self.move, RulesChange) else set()

    @property
    def rules_from_start(self) -> bool:
        return isinstance(self.move, RulesChange) and self.move.from_start and not self.voided


class Replay:
    """A game's moves in their order of play, and the lines that they score to.

    Once finished, `lines[0]` is the opening, and `lines[i + 1]` is what came of `slots[i]`.
    """

    def __init__(self, state: type[GameState], rules: HouseRules, players: Sequence[str]) -> None:
        self._state_type, self._rules, self.players = state, rules, tuple(players)
        self.slots: list[Slot] = []
        self.lines: list[Line] = []
        self.already_accepted = False  # the moves being written come from a file or the store
        self.rescored = 0
        self._recounted = False  # some cards count otherwise than in an earlier release
        self._stale_from: int | None = None  # these lines have the right players, but old totals
        self._start_again()

    def copy(self) -> Self:
        replay = object.__new__(type(self))
        replay.__dict__.update(self.__dict__, slots=[*self.slots], lines=[*self.lines])
        return replay

    def index(self, number: int) -> int | None:
        """Return where in `slots` this entry's place is, or None if it made no place."""
        latest_first = reversed(range(len(self.slots)))
        return next((i for i in latest_first if self.slots[i].number == number), None)

    def put(self, index: int, slot: Slot, *, replacing: bool, new: bool) -> None:
        """Insert a slot at `index`, or replace the one there, and drop the lines that it affects.

        A `new` move is played at once, and refused unless it is legal where it stands. One that is
        put back need not be legal. The moves after it are scored again by `finish`.
        """
        old = self.slots[index] if replacing else None
        from_start = slot.rules_from_start or bool(old and old.rules_from_start)
        first_later = index + 1 if replacing else index
        reaches_others = from_start or first_later < len(self.slots)
        # New house rules may outlaw a move that was made. Telling that needs the game as it was.
        changes_rules = new and reaches_others and isinstance(slot.move, RulesChange)
        earlier = self.copy() if changes_rules else None
        self.count_rescoring(0 if from_start else index + 1)
        self.slots[index:first_later] = [slot]

        # Drop the lines that are now out of date. Those that are wrong only in their totals stay
        # for now, since a hand can be checked against them.
        if from_start:
            self._start_again()
        elif old and self._only_totals_change(index, new):
            self._stale_from = min(index + 1, self._stale_from or index + 1)
            return
        elif reaches_others or not isinstance(slot.move, Hand):
            self._drop_stale()
        del self.lines[index + 1 :]

        # Play the move now if it has to be checked, or if it simply goes at the end.
        if new and slot.rules_from_start:
            _play_new(slot, self._state_type(self._rules, self.players))  # needs no totals
        elif new or not (reaches_others or replacing):
            self.lines.append(self._play(slot, self._state_before(index), new))

        if earlier and self._rules_refuse_a_move(
            slot.rule_keys | (old.rule_keys if old else set())
        ):
            _require_still_legal(earlier.finish(), self.finish())

    def rename(self, name: Callable[[str], str], slot: Callable[[Slot], Slot]) -> None:
        """Apply a change of names to the starting players and to every slot."""
        self.players = tuple(map(name, self.players))
        self.slots = [slot(old) for old in self.slots]
        self._start_again()

    def count_rescoring(self, first_line: int) -> None:
        """Count the lines from here to the end as rescored, and refuse a game with too many."""
        self.rescored += len(self.slots) + 1 - first_line
        if self.rescored > MOST_RESCORED:
            raise Illegal(TOO_AMENDED())

    def finish(self) -> list[Line]:
        """Score whatever is not scored yet, and return all the lines."""
        self._drop_stale()
        self._state_before(len(self.slots))
        return self.lines

    def _state_before(self, index: int) -> GameState:
        """Score up to this slot, and return the state before it."""
        if not self.lines:
            before = self._state_type(self._opening_rules, self.players)
            before.overruled = self._overruled
            self.lines.append(opening := Line(0, move=None, before=before, after=before.next()))
            opening.after.start_game(opening)
        for slot in self.slots[len(self.lines) - 1 : index]:
            self.lines.append(_play_again(slot, self.lines[-1].after))
        return self.lines[index].after

    def _play(self, slot: Slot, before: GameState, new: bool) -> Line:
        """Play one slot. A `new` move that does not fit is refused, and any other is flagged.

        So is a stored move whose cards this release reads differently, so that its game still
        opens.
        """
        self._recounted = self._recounted or slot.move.was_miscounted(before.rules)
        if new:
            try:
                return _play_new(slot, before)
            except Refusal:
                reread = self._recounted or isinstance(slot.move, PinnedRuling)
                if not (self.already_accepted and reread):
                    raise
        return _play_again(slot, before)

    def _only_totals_change(self, index: int, new: bool) -> bool:
        """Does this corrected hand change nothing but totals, so that rescoring can wait?

        With no limit, totals put nobody out, so no check needs the later ones to be right.
        """
        slot = self.slots[index]
        if len(self.lines) <= len(self.slots) or not isinstance(slot.move, Hand):
            return False
        was = self.lines[index + 1]
        if not isinstance(was.move, Hand) or any(
            line.after.limit is not None for line in self.lines[index:]
        ):
            return False
        then, now = was.after, self._play(slot, was.before, new).after
        return (now.out, now.hands, now.over) == (then.out, then.hands, then.over)

    def _drop_stale(self) -> None:
        if self._stale_from is not None:
            del self.lines[self._stale_from :]
            self._stale_from = None

    def _start_again(self) -> None:
        """Work out the opening rules, which every change from the start is part of."""
        changes: dict[str, object] = {}
        changed_later: dict[str, list[int]] = {}
        overruled: set[tuple[int, str]] = set()
        for slot in self.slots:
            if not isinstance(slot.move, RulesChange):
                continue
            for key, value in slot.move.rules.items():
                if slot.rules_from_start:
                    changes[key] = value
                    overruled.update((number, key) for number in changed_later.pop(key, ()))
                else:
                    changed_later.setdefault(key, []).append(slot.number)
        self._opening_rules, self._overruled = self._rules.changed(changes), frozenset(overruled)
        self.lines, self._stale_from = [], None

    def _rules_refuse_a_move(self, changed: set[str]) -> bool:
        """Do the changed house rules refuse any move's figures?

        This takes no scoring, and so spares most changes a replay of the game before and after.
        """
        rules = self._opening_rules
        try:
            for number, move, voided in self.slots:
                if voided or changed <= move.POINTS_ONLY_RULES:
                    continue
                if not isinstance(move, RulesChange):
                    move.with_cards_counted(rules)
                elif not move.from_start:
                    rules = rules.changed(move.still_changed(number, self._overruled))
        except Refusal:
            return True
        return False


def _play_new(slot: Slot, before: GameState) -> Line:
    """Play a new move, and refuse it if anything about it does not fit."""
    slot.move.check(before)
    for mismatch in slot.move.mismatches(before):
        raise mismatch.refusal
    move = slot.move.with_cards_counted(before.rules)
    line = Line(slot.number, move=move, before=before, after=before.next())
    move.play(line.after, line)
    return line


def _play_again(slot: Slot, before: GameState) -> Line:
    """Replay a move that was accepted once. Where it no longer fits, it is flagged and kept."""
    move, fault = slot.move, None
    try:
        move = move.with_cards_counted(before.rules)
    except Refusal as refusal:
        fault = refusal
    try:
        move.check(before)
    except Refusal as refusal:
        fault = refusal
    if slot.voided or fault:
        flags = (COUNTS_NOTHING(why=fault.reason),) if fault and not slot.voided else ()
        return Line(
            slot.number,
            move=move,
            before=before,
            after=before,
            counted=False,
            voided=slot.voided,
            flags=flags,
        )
    line = Line(slot.number, move=move, before=before, after=before.next())
    line.flags = tuple(mismatch.flag for mismatch in move.mismatches(before) if mismatch.flag)
    move.play(line.after, line)
    return line


def _require_still_legal(was: Iterable[Line], now: Iterable[Line]) -> None:
    """Refuse new house rules that would outlaw a call or a finish already made."""
    fitted = {line.number for line in was if not line.flags}
    for line in now:
        if line.flags and line.move and line.number in fitted:
            try:
                line.move.with_cards_counted(line.before.rules)
            except Refusal as refusal:
                why, hand = refusal.reason, line.before.hands + 1
                is_hand = isinstance(line.move, Hand)
                raise Illegal(BREAKS_HAND(hand=hand, why=why) if is_hand else why) from None
