"""Moves: the entries that take a place in the game. Here, those between hands in any game."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.names import TAKEN
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, Refusal
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.state import GameState

MOST_POINTS = 10_000
LONGEST_REASON = 200
MOST_SEATS = 40  # with those who have left
# The reasons for an adjustment that are stored as codes, to be worded in each reader's language.
REASON_LABELS = {"false_call": N_("False call")}

JOINS = Phrase("join.describe", "%(name)s joins.", "joining")
JOINS_ON = Phrase("join.total", "%(name)s joins on %(total)s.", "joining")
TABLE_FULL = Phrase("join.full", "The game is full, with %(most)s players.", "joining")
LEAVES = Phrase("leave.describe", "%(name)s leaves.", "leaving")
ADJUSTED = Phrase("adjust.describe", "%(name)s gets %(points)s: %(reason)s", "adjusting")
NO_REASON = Phrase("adjust.no_reason", "Say what the points are for.", "adjusting")
STOPS = Phrase("end.describe", "The game ends here.", "ending-early")
FIGURE = Phrase("figure", "%(name)s %(figure)s")


def figures(by_name: Mapping[str, object]) -> list[Reason]:
    return [FIGURE(name=name, figure=figure) for name, figure in by_name.items()]


class Mismatch(NamedTuple):
    """A fault that refuses a new move, and only flags one that was played before a correction."""

    refusal: Refusal
    flag: Reason | None


@dataclass(frozen=True)
class Move:
    """The fields of a subclass are those of its entry in the game file."""

    TYPE: ClassVar[str]
    LABEL: ClassVar[str]
    IS_PLAY: ClassVar[bool] = True  # False where it only arranges the game
    BRINGS_IN: ClassVar[bool] = False  # its player is in from here on, and was not before
    # House rules that `with_cards_counted` never reads, so that changing them needs no new check.
    POINTS_ONLY_RULES: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        return cls()

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"type": self.TYPE}
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if value or field.default is field.default_factory:  # both missing: it is required
                entry[field.name] = list(value) if isinstance(value, tuple) else value
        return entry

    def describe(self) -> Reason:
        """What was reported, without what came of it."""
        raise NotImplementedError

    def describe_under(self, rules: HouseRules) -> Reason:
        """As `describe`, with its cards counted where these rules allow."""
        try:
            return self.with_cards_counted(rules).describe()
        except Refusal:
            return self.describe()

    def check(self, state: GameState) -> None:
        """Refuse the move where it cannot count at all."""
        state.require_running()

    def mismatches(self, state: GameState) -> list[Mismatch]:
        return []

    def with_cards_counted(self, rules: HouseRules) -> Self:
        """The move with its cards counted. Refuses figures that these rules do not allow."""
        return self

    def was_miscounted(self, rules: Any) -> bool:
        """Did release 1.0 count its cards otherwise? What was played after it may then not fit."""
        return False

    def play(self, line: Line) -> None:
        """Change `line.after`, and say why in the line."""
        raise NotImplementedError

    def repeats(self, other: "Move") -> bool:
        """Might two phones have reported the same thing?"""
        return other.TYPE == self.TYPE


@dataclass(frozen=True)
class PlayerMove(Move):
    player: str

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        return cls(fields.name("player"))

    def repeats(self, other: Move) -> bool:
        return isinstance(other, type(self)) and other.player == self.player


@dataclass(frozen=True)
class Join(PlayerMove):
    TYPE = "join"
    LABEL = N_("Joins")
    BRINGS_IN = True

    seat: int | None = None  # counted from 1

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        seat = fields.number("seat", 1, MOST_SEATS) if "seat" in fields else None
        return cls(fields.name("player"), seat)

    def describe(self) -> Reason:
        return JOINS(name=self.player)

    def check(self, state: GameState) -> None:
        state.require_running()
        if state.is_in(self.player):
            raise Illegal(TAKEN(name=self.player), "player")
        state.require_seat_for(self.player)

    def play(self, line: Line) -> None:
        state, name = line.after, self.player
        total = max(state.worst_total, state.totals.get(name, state.worst_total))
        if self.seat or name not in state.totals:
            seats = [other for other in state.seats if other != name]
            seats.insert(self.seat - 1 if self.seat else len(seats), name)
            state.seats = tuple(seats)
        state.bring_in(name, total)
        line.announce("join", self.LABEL, name, JOINS_ON(name=name, total=total))
        state.joined(line, name)


@dataclass(frozen=True)
class Leave(PlayerMove):
    TYPE = "leave"
    LABEL = N_("Leaves")

    def describe(self) -> Reason:
        return LEAVES(name=self.player)

    def check(self, state: GameState) -> None:
        state.require_running()
        state.require_in(self.player)

    def play(self, line: Line) -> None:
        line.after.put_out(self.player, "leave")
        line.announce("leave", self.LABEL, self.player, self.describe())
        line.after.check_game_over(line, passed_limit=False)


@dataclass(frozen=True)
class Adjust(PlayerMove):
    TYPE = "adjust"
    LABEL = N_("Adjustment")

    points: int
    reason: str

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        name, points = fields.name("player"), fields.number("points", -MOST_POINTS, MOST_POINTS)
        reason = fields.text("reason", LONGEST_REASON, "")
        if not reason:
            raise Illegal(NO_REASON(), "reason")
        return cls(name, points, reason)

    @property
    def shown_reason(self) -> Label | str:
        return Label(REASON_LABELS[self.reason]) if self.reason in REASON_LABELS else self.reason

    def describe(self) -> Reason:
        return ADJUSTED(name=self.player, points=self.points, reason=self.shown_reason)

    def check(self, state: GameState) -> None:
        state.require_running()
        state.require_in(self.player)

    def play(self, line: Line) -> None:
        state = line.after
        line.tell(self.describe())
        state.add(line, self.player, self.points, self.describe())
        # Taking points off must not put out a player whom a hand has spared over the limit.
        state.check_game_over(
            line, passed_limit=self.points > 0 and state.apply_limit(line, [self.player])
        )


@dataclass(frozen=True)
class End(Move):
    TYPE = "end"
    LABEL = N_("End")

    def describe(self) -> Reason:
        return STOPS()

    def play(self, line: Line) -> None:
        line.after.over = line.after.stopped = True
        line.tell(self.describe())
