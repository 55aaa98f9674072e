"""Moves: the entries that take a place in the order of play, and what each does to the game.

Those that every game has are here, except the hand, which is in `hand`.
"""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

from scorekeeper.rules.fields import FieldReader, within
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.money import Money, coin_digits
from scorekeeper.rules.names import TAKEN
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, Refusal
from scorekeeper.rules.referee import RefereeQuestion
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.scoring.state import GAME_OVER, NOT_PLAYING, GameState
from scorekeeper.rules.text import clean_text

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


SEATED = Phrase("seats.describe", "Seats, clockwise: %(names)s.", "seats")
SEATED_NEXT = Phrase("seats.next", "Seats, clockwise: %(names)s. %(name)s is next.", "seats")
SEAT_EVERYONE = Phrase("seats.everyone", "Give each of %(names)s one seat.", "seats")
SEATS_DIFFER = Phrase(
    "seats.differ", "The players have changed since; anyone not named here sits last.", "seats"
)


FROM_PAPER = Phrase("paper.describe", "Carried over from paper: %(figures)s.", "paper")
PAPER_TOTAL = Phrase("paper.total", "Carried over from paper: %(total)s.", "paper")
PAPER_FIRST = Phrase("paper.first", "Totals from paper go in before the first hand.", "paper")
PAPER_BLANK = Phrase("paper.blank", "Give a figure for %(name)s, even if it is 0.", "paper")
PAPER_ALL_OUT = Phrase(
    "paper.all_out", "These totals leave fewer than two players within the limit.", "paper"
)
PAPER_NO_MONEY = Phrase("paper.no_money", "This game is played without money.", "paper")
PAPER_NOT_WHOLE = Phrase(
    "paper.not_whole",
    "The balance of %(money)s from paper is no whole sum in %(currency)s. Correct it first.",
    "paper",
)
PAPER_SURPLUS = Phrase(
    "paper.surplus", "The balances add up to %(money)s more than was paid. Check them.", "paper"
)


FROM_NEXT = Phrase("rules.next", "House rules from the next hand: %(changes)s.", "rule-changes")
FROM_START = Phrase("rules.start", "House rules from the start: %(changes)s.", "rule-changes")
NO_CHANGE = Phrase("rules.no_change", "You have not changed any rule.", "rule-changes")
START_ONLY = Phrase(
    "rules.start_only", "“%(rule)s” can only change from the start of the game.", "rule-changes"
)


PAID = Phrase("paid.describe", "Marked as paid: %(figures)s.")


LONGEST_ANSWER = 600

PINNED = Phrase("ruling.describe", "Ruling: %(question)s")
PINNED_ON = Phrase("ruling.describe_cards", "Ruling: %(question)s %(cards)s.")


def figures(by_name: Mapping[str, object]) -> list[Reason]:
    """Return "Anna 5" and so on, for a sentence that lists each player's figure."""
    return [FIGURE(name=name, figure=figure) for name, figure in by_name.items()]


class Mismatch(NamedTuple):
    """A fault that refuses a new move, and only flags one that was played before a correction."""

    refusal: Refusal
    flag: Reason | None


@dataclass(frozen=True)
class Move:
    """Something that happens in a game. Each type of entry has a subclass.

    The replay calls `check`, `mismatches`, `with_cards_counted` and then `play`. The fields of a
    subclass are those of its entry in the game file.
    """

    TYPE: ClassVar[str]
    LABEL: ClassVar[str]
    IS_PLAY: ClassVar[bool] = True  # False where it only arranges the game
    BRINGS_IN: ClassVar[bool] = False  # its player is in from here on, and was not before
    # House rules that `with_cards_counted` never reads, so that changing them needs no new check.
    POINTS_ONLY_RULES: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        """Make the move from the fields of its entry."""
        return cls()

    def to_json(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"type": self.TYPE}
        for each in dataclasses.fields(self):
            value = getattr(self, each.name)
            if value or each.default is each.default_factory:  # both missing: it is required
                entry[each.name] = list(value) if isinstance(value, tuple) else value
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
        """Return what does not fit the game as it stands, such as an out player's total."""
        return []

    def with_cards_counted(self, rules: HouseRules) -> Self:
        """Return the move as these house rules read it, such as a hand with its cards counted.

        Refuses what the rules do not allow.
        """
        return self

    def was_miscounted(self, rules: Any) -> bool:
        """Did release 1.0 count its cards otherwise? What was played after it may then not fit."""
        return False

    def play(self, state: GameState, outcome: Outcome) -> None:
        """Change `state` as this move does, and say why in `outcome`."""
        raise NotImplementedError

    def repeats(self, other: "Move") -> bool:
        """Might two phones have reported the same thing?"""
        return other.TYPE == self.TYPE


@dataclass(frozen=True)
class PlayerMove(Move):
    """A move about one player."""

    player: str

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        return cls(fields.name("player"))

    def repeats(self, other: Move) -> bool:
        return isinstance(other, type(self)) and other.player == self.player


@dataclass(frozen=True)
class Join(PlayerMove):
    """A player comes into a running game, on the highest total of those who are in."""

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

    def play(self, state: GameState, outcome: Outcome) -> None:
        name = self.player
        total = max(state.worst_total, state.totals.get(name, state.worst_total))
        if self.seat or name not in state.totals:
            seats = [other for other in state.seats if other != name]
            seats.insert(self.seat - 1 if self.seat else len(seats), name)
            state.seats = tuple(seats)
        state.bring_in(name, total)
        outcome.announce("join", self.LABEL, name, JOINS_ON(name=name, total=total))
        state.charge_joining_fee(outcome, name)


@dataclass(frozen=True)
class Leave(PlayerMove):
    """A player stops playing, and counts as out."""

    TYPE = "leave"
    LABEL = N_("Leaves")

    def describe(self) -> Reason:
        return LEAVES(name=self.player)

    def check(self, state: GameState) -> None:
        state.require_running()
        state.require_in(self.player)

    def play(self, state: GameState, outcome: Outcome) -> None:
        state.put_out(self.player, "leave")
        outcome.announce("leave", self.LABEL, self.player, self.describe())
        state.check_game_over(outcome, passed_limit=False)


@dataclass(frozen=True)
class Adjust(PlayerMove):
    """Points given or taken outside a hand, such as a penalty, with the reason."""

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

    def play(self, state: GameState, outcome: Outcome) -> None:
        outcome.tell(self.describe())
        state.add(outcome, self.player, self.points, self.describe())
        # Taking points off must not put out a player whom a hand has spared over the limit.
        state.check_game_over(
            outcome, passed_limit=self.points > 0 and state.apply_limit(outcome, [self.player])
        )


@dataclass(frozen=True)
class End(Move):
    """The table stops the game early."""

    TYPE = "end"
    LABEL = N_("End")

    def describe(self) -> Reason:
        return STOPS()

    def play(self, state: GameState, outcome: Outcome) -> None:
        state.over = state.stopped = True
        outcome.tell(self.describe())


@dataclass(frozen=True)
class Seats(Move):
    """A change of seating, or of who is next."""

    TYPE = "seats"
    LABEL = N_("Seats")
    IS_PLAY = False

    order: tuple[str, ...]
    next: str | None = None

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        return cls(fields.names("order"), fields.name("next") if "next" in fields else None)

    def describe(self) -> Reason:
        if self.next:
            return SEATED_NEXT(names=self.order, name=self.next)
        return SEATED(names=self.order)

    def mismatches(self, state: GameState) -> list[Mismatch]:
        if set(self.order) != set(state.seats):
            refusal = Illegal(SEAT_EVERYONE(names=state.seats), "order")
            return [Mismatch(refusal, SEATS_DIFFER())]
        try:
            state.require_in(self.next or state.next_up)
        except Illegal as refusal:
            return [Mismatch(refusal, refusal.reason)]
        return []

    def play(self, state: GameState, outcome: Outcome) -> None:
        named = tuple(name for name in self.order if name in state.totals)
        state.seats = named + tuple(name for name in state.seats if name not in named)
        if self.next and self.next in state.totals:
            state.next_up_seat = self.next
        outcome.tell(self.describe())


@dataclass(frozen=True)
class OpeningTotals(Move):
    """The totals and balances that a game opens with, when it was begun on paper."""

    TYPE = "paper"
    LABEL = N_("From paper")
    IS_PLAY = False

    totals: Mapping[str, int]
    balances: Mapping[str, int] = field(default_factory=dict)
    currency: str | None = None  # of the balances, which then keep their figures in any other

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        totals = fields.by_name("totals", int)
        for name, total in totals.items():
            within(total, -MOST_POINTS, MOST_POINTS, "totals", name)
        return cls(
            totals,
            fields.coins("balances"),
            fields.currency("currency") if "currency" in fields else None,
        )

    def describe(self) -> Reason:
        return FROM_PAPER(figures=figures(self.totals))

    def check(self, state: GameState) -> None:
        state.require_running()
        if state.hands:
            raise Illegal(PAPER_FIRST())

    def mismatches(self, state: GameState) -> list[Mismatch]:
        faults = [
            Illegal(NOT_PLAYING(name=name), "totals")
            for name in {**self.totals, **self.balances}
            if name not in state.totals
        ]
        for name in state.seats:
            if name not in self.totals:
                faults.append(Illegal(PAPER_BLANK(name=name), "totals", name))
            elif self.balances and name not in self.balances:
                faults.append(Illegal(PAPER_BLANK(name=name), "balances", name))
        totals, highest = {**state.totals, **self.totals}, state.highest_total_in
        if sum(highest is None or totals[name] <= highest for name in state.players_in) < 2:
            faults.append(Illegal(PAPER_ALL_OUT()))
        if reason := self._why_no_balances(state):
            faults.append(Illegal(reason, "balances"))
        return [Mismatch(fault, fault.reason) for fault in faults]

    def with_cards_counted(self, rules: HouseRules) -> Self:
        now = getattr(rules, "currency", None)
        if not self.currency or not now or now == self.currency:
            return self
        balances = {}
        for name, coins in self.balances.items():
            money = Money(coins, self.currency)
            scaled = money.amount.scaleb(coin_digits(now))
            balances[name] = int(scaled)
            if scaled % 1:
                raise Illegal(PAPER_NOT_WHOLE(money=money, currency=now), "balances", name)
        return replace(self, balances=balances, currency=now)

    def play(self, state: GameState, outcome: Outcome) -> None:
        outcome.tell(self.describe())
        for name in state.seats:
            if name in self.totals:
                state.totals[name] = outcome.cell(name).figure = self.totals[name]
                outcome.cell(name).explain(PAPER_TOTAL(total=self.totals[name]))
        state.apply_limit(outcome, state.players_in)
        state.opened_from_paper(
            outcome, {} if self._why_no_balances(state) else self._seated(state)
        )

    def _seated(self, state: GameState) -> dict[str, int]:
        return {name: coins for name, coins in self.balances.items() if name in state.totals}

    def _why_no_balances(self, state: GameState) -> Reason | None:
        if not self.balances:
            return None
        if state.currency is None:
            return PAPER_NO_MONEY()
        surplus = sum({**state.balances, **self._seated(state)}.values())
        return PAPER_SURPLUS(money=Money(surplus, state.currency)) if surplus > 0 else None


@dataclass(frozen=True)
class RulesChange(Move):
    """A change of house rules, from the next hand or from the start.

    One from the start is applied by the replay, before the first move. Playing it only adds a note.
    """

    TYPE = "rules"
    LABEL = N_("House rules")
    IS_PLAY = False

    rules: Mapping[str, Any]
    from_start: bool = False
    # The rules with these changes made, so that each can be described with its own label.
    _shown: HouseRules | None = field(default=None, compare=False)

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        rules = fields.take("rules", dict)
        return cls(dict(rules), fields.choice("from", ("next", "start")) == "start")

    def to_json(self) -> dict[str, Any]:
        since = "start" if self.from_start else "next"
        return {"type": self.TYPE, "rules": self.rules, "from": since}

    def describe(self) -> Reason:
        shown = self._shown
        changes = [shown.describe(key) if shown else key for key in self.rules]
        return (FROM_START if self.from_start else FROM_NEXT)(changes=changes)

    def check(self, state: GameState) -> None:
        if not self.rules:
            raise Illegal(NO_CHANGE())
        if state.over and not self.from_start:
            raise Illegal(GAME_OVER(), "from")

    def with_cards_counted(self, rules: HouseRules) -> Self:
        changed = rules.changed(self.rules)
        for key in self.rules:
            rule = rules.declared()[key]
            if rule.start_only and not self.from_start:
                raise Illegal(START_ONLY(rule=Label(rule.label)), key)
        return type(self)(self.rules, self.from_start, changed)

    def still_changed(self, number: int, overruled: frozenset[tuple[int, str]]) -> dict[str, Any]:
        """Return its changes, less those that a later change from the start has replaced."""
        return {key: value for key, value in self.rules.items() if (number, key) not in overruled}

    def play(self, state: GameState, outcome: Outcome) -> None:
        if not self.from_start:
            state.rules = state.rules.changed(self.still_changed(outcome.number, state.overruled))
        outcome.tell(self.describe())


@dataclass(frozen=True)
class MarkedPaid(Move):
    """Cash that the game's own log records: what each player received, or paid if negative."""

    TYPE = "paid"
    LABEL = N_("Paid")
    IS_PLAY = False

    amounts: Mapping[str, int]
    currency: str

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        return cls(fields.coins("amounts"), fields.currency("currency"))

    def describe(self) -> Reason:
        amounts = {name: Money(coins, self.currency) for name, coins in self.amounts.items()}
        return PAID(figures=figures(amounts))

    def check(self, state: GameState) -> None:
        """Allow it at any time, even after the game is over."""

    def play(self, state: GameState, outcome: Outcome) -> None:
        outcome.tell(self.describe())


@dataclass(frozen=True)
class PinnedRuling(Move):
    """A question to the referee that the table keeps with its game.

    Only the question is stored. The ruling is worked out again, as every other result is.
    """

    TYPE = "ruling"
    LABEL = N_("Ruling")
    IS_PLAY = False
    QUESTIONS: ClassVar[Mapping[str, RefereeQuestion]]  # set by each game's subclass

    question: str
    asked: Mapping[str, str]

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        question = fields.choice("question", cls.QUESTIONS)
        answers = FieldReader(fields.take("asked", dict), str)
        keys = [asked.key for asked in cls.QUESTIONS[question].fields if asked.key in answers]
        # A new line separates melds, and cleaning would join them.
        asked = {
            key: "\n".join(
                clean_text(part, LONGEST_ANSWER) for part in answers.take(key, str).splitlines()
            )
            for key in keys
        }
        answers.finish()
        return cls(question, asked)

    def describe(self) -> Reason:
        """Name the cards that were asked about, or the question where there are none."""
        question = self.QUESTIONS[self.question]
        return PINNED(question=question.cards_in(self.asked) or Label(question.label))

    def check(self, state: GameState) -> None:
        self.QUESTIONS[self.question].ask(self.asked, state.rules)

    def play(self, state: GameState, outcome: Outcome) -> None:
        question = self.QUESTIONS[self.question]
        outcome.ruling = ruling = question.ask(self.asked, state.rules)
        hands = question.cards_in(self.asked)
        outcome.tell((PINNED_ON if hands else PINNED)(question=ruling.question, cards=hands))
        outcome.tell(ruling.verdict)

    def repeats(self, other: Move) -> bool:
        return False
