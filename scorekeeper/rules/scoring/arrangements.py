"""Moves that arrange the game and do not play it: seats, paper, house rules, rulings, cash."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from scorekeeper.rules.fields import Fields, within
from scorekeeper.rules.house import WANT_CURRENCY, Currency, HouseRules
from scorekeeper.rules.money.coins import Money
from scorekeeper.rules.names import clean_text
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, Unreadable
from scorekeeper.rules.referee import Question
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import MOST_POINTS, Misfit, Move
from scorekeeper.rules.scoring.score import GAME_OVER, NOT_PLAYING, Score

MOST_COINS = 10**14
LONGEST_ANSWER = 600

SEATED = Phrase("seats.describe", "Seats, clockwise: %(names)s.", "seats")
SEATED_NEXT = Phrase("seats.next", "Seats, clockwise: %(names)s. %(name)s is next.", "seats")
SEAT_EVERYONE = Phrase("seats.everyone", "Give each of %(names)s one seat.", "seats")
SEATS_DIFFER = Phrase(
    "seats.differ", "The players have changed since; anyone not named here sits last.", "seats"
)
FIGURE = Phrase("figure", "%(name)s %(figure)s")
FROM_PAPER = Phrase("paper.describe", "Carried over from paper: %(figures)s.", "paper")
PAPER_TOTAL = Phrase("paper.total", "Carried over from paper: %(total)s.", "paper")
PAPER_FIRST = Phrase("paper.first", "Totals from paper go in before the first hand.", "paper")
PAPER_BLANK = Phrase("paper.blank", "Give a figure for %(name)s, even if it is 0.", "paper")
PAPER_ALL_OUT = Phrase(
    "paper.all_out", "These totals leave fewer than two players within the limit.", "paper"
)
PAPER_NO_MONEY = Phrase("paper.no_money", "This game is played without money.", "paper")
PAPER_SURPLUS = Phrase(
    "paper.surplus", "The balances add up to %(money)s more than was paid. Check them.", "paper"
)
FROM_NEXT = Phrase("rules.next", "House rules from the next hand: %(changes)s.", "rule-changes")
FROM_START = Phrase("rules.start", "House rules from the start: %(changes)s.", "rule-changes")
NO_CHANGE = Phrase("rules.no_change", "No house rule is changed.", "rule-changes")
START_ONLY = Phrase(
    "rules.start_only", "“%(rule)s” can only change from the start of the game.", "rule-changes"
)
PINNED = Phrase("ruling.describe", "Ruling: %(question)s")
PAID = Phrase("paid.describe", "Marked as paid: %(figures)s.")


def figures(by_name: Mapping[str, object]) -> list[Reason]:
    return [FIGURE(name=name, figure=figure) for name, figure in by_name.items()]


def _coins(fields: Fields, key: str) -> dict[str, int]:
    given = fields.by_name(key, int)
    return {name: within(n, -MOST_COINS, MOST_COINS, key, name) for name, n in given.items()}


@dataclass(frozen=True)
class Seats(Move):
    TYPE = "seats"
    LABEL = N_("Seats")
    PLAY = False

    order: tuple[str, ...]
    next: str | None = None

    @classmethod
    def read(cls, fields: Fields) -> Self:
        return cls(fields.names("order"), fields.name("next") if "next" in fields else None)

    def describe(self) -> Reason:
        if self.next:
            return SEATED_NEXT(names=self.order, name=self.next)
        return SEATED(names=self.order)

    def misfits(self, score: Score) -> list[Misfit]:
        if set(self.order) != set(score.seats):
            refusal = Illegal(SEAT_EVERYONE(names=score.seats), "order")
            return [Misfit(refusal, SEATS_DIFFER())]
        try:
            score.need_in(self.next or score.lead)
        except Illegal as refusal:
            return [Misfit(refusal, refusal.reason)]
        return []

    def play(self, line: Line) -> None:
        score = line.after
        named = tuple(name for name in self.order if name in score.totals)
        score.seats = named + tuple(name for name in score.seats if name not in named)
        if self.next and self.next in score.totals:
            score.lead_seat = self.next
        line.tell(self.describe())


@dataclass(frozen=True)
class Paper(Move):
    TYPE = "paper"
    LABEL = N_("From paper")
    PLAY = False

    totals: Mapping[str, int]
    balances: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def read(cls, fields: Fields) -> Self:
        totals = fields.by_name("totals", int)
        for name, total in totals.items():
            within(total, -MOST_POINTS, MOST_POINTS, "totals", name)
        return cls(totals, _coins(fields, "balances"))

    def describe(self) -> Reason:
        return FROM_PAPER(figures=figures(self.totals))

    def check(self, score: Score) -> None:
        score.need_running()
        if score.hands:
            raise Illegal(PAPER_FIRST())

    def misfits(self, score: Score) -> list[Misfit]:
        faults = [
            Illegal(NOT_PLAYING(name=name), "totals")
            for name in {**self.totals, **self.balances}
            if name not in score.totals
        ]
        for name in score.seats:
            if name not in self.totals:
                faults.append(Illegal(PAPER_BLANK(name=name), "totals", name))
            elif self.balances and name not in self.balances:
                faults.append(Illegal(PAPER_BLANK(name=name), "balances", name))
        totals, highest = {**score.totals, **self.totals}, score.highest_in
        if sum(highest is None or totals[name] <= highest for name in score.players_in) < 2:
            faults.append(Illegal(PAPER_ALL_OUT()))
        if reason := self._bar_to_balances(score):
            faults.append(Illegal(reason, "balances"))
        return [Misfit(fault, fault.reason) for fault in faults]

    def play(self, line: Line) -> None:
        score = line.after
        line.tell(self.describe())
        for name in score.seats:
            if name in self.totals:
                score.totals[name] = line.cell(name).reported = self.totals[name]
                line.cell(name).explain(PAPER_TOTAL(total=self.totals[name]))
        score.test_limit(line, score.players_in)
        score.opened_from_paper(line, {} if self._bar_to_balances(score) else self._seated(score))

    def _seated(self, score: Score) -> dict[str, int]:
        return {name: coins for name, coins in self.balances.items() if name in score.totals}

    def _bar_to_balances(self, score: Score) -> Reason | None:
        if not self.balances:
            return None
        if score.currency is None:
            return PAPER_NO_MONEY()
        surplus = sum({**score.balances, **self._seated(score)}.values())
        return PAPER_SURPLUS(money=Money(surplus, score.currency)) if surplus > 0 else None


@dataclass(frozen=True)
class RulesChange(Move):
    """From the start, the replay opens the game with it; where it stands it is only a note."""

    TYPE = "rules"
    LABEL = N_("House rules")
    PLAY = False

    rules: Mapping[str, Any]
    from_start: bool = False
    # The rules with these changes made, so that each can be described with its own label.
    _shown: HouseRules | None = field(default=None, compare=False)

    @classmethod
    def read(cls, fields: Fields) -> Self:
        rules = fields.take("rules", dict)
        return cls(dict(rules), fields.choice("from", ("next", "start")) == "start")

    def to_json(self) -> dict[str, Any]:
        since = "start" if self.from_start else "next"
        return {"type": self.TYPE, "rules": self.rules, "from": since}

    def describe(self) -> Reason:
        shown = self._shown
        changes = [shown.describe(key) if shown else key for key in self.rules]
        return (FROM_START if self.from_start else FROM_NEXT)(changes=changes)

    def check(self, score: Score) -> None:
        if not self.rules:
            raise Illegal(NO_CHANGE())
        if score.over and not self.from_start:
            raise Illegal(GAME_OVER(), "from")

    def reckoned(self, rules: HouseRules) -> Self:
        changed = rules.changed(self.rules)
        for key in self.rules:
            rule = rules.declared()[key]
            if rule.start_only and not self.from_start:
                raise Illegal(START_ONLY(rule=Label(rule.label)), key)
        return type(self)(self.rules, self.from_start, changed)

    def play(self, line: Line) -> None:
        score = line.after
        if not self.from_start:
            kept = {k: v for k, v in self.rules.items() if (line.number, k) not in score.overruled}
            score.rules = score.rules.changed(kept)
        line.tell(self.describe())


@dataclass(frozen=True)
class Pin(Move):
    """A question put to the referee. The ruling is derived, as every other result is."""

    TYPE = "ruling"
    LABEL = N_("Ruling")
    PLAY = False
    QUESTIONS: ClassVar[Mapping[str, Question]]  # set by each game's subclass

    question: str
    asked: Mapping[str, str]

    @classmethod
    def read(cls, fields: Fields) -> Self:
        question = fields.choice("question", cls.QUESTIONS)
        answers = Fields(fields.take("asked", dict), str)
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
        return PINNED(question=Label(self.QUESTIONS[self.question].label))

    def check(self, score: Score) -> None:
        self.QUESTIONS[self.question].ask(self.asked, score.rules)

    def play(self, line: Line) -> None:
        line.ruling = self.QUESTIONS[self.question].ask(self.asked, line.after.rules)
        line.tell(self.describe())
        line.tell(line.ruling.verdict)

    def repeats(self, other: Move) -> bool:
        return False


@dataclass(frozen=True)
class Paid(Move):
    """Cash that changed hands: what each player received, or paid if negative."""

    TYPE = "paid"
    LABEL = N_("Paid")
    PLAY = False

    amounts: Mapping[str, int]
    currency: str

    @classmethod
    def read(cls, fields: Fields) -> Self:
        currency = fields.take("currency", str)
        try:
            Currency().read(currency)
        except ValueError:
            raise Unreadable(WANT_CURRENCY(), "currency") from None
        return cls(_coins(fields, "amounts"), currency)

    def describe(self) -> Reason:
        amounts = {name: Money(coins, self.currency) for name, coins in self.amounts.items()}
        return PAID(figures=figures(amounts))

    def check(self, score: Score) -> None:
        """Cash was paid whatever the game did after."""

    def play(self, line: Line) -> None:
        line.tell(self.describe())
