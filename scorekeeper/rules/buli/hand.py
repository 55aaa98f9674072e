"""One hand of buli: the finish, the deadwood, throwing in, and who pays whom."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Self

from scorekeeper.rules.buli.count import count_deadwood, count_finish
from scorekeeper.rules.buli.house import FINISHES, SPECIAL_HANDS, BuliRules
from scorekeeper.rules.buli.score import BuliScore
from scorekeeper.rules.fields import Fields
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, counted
from scorekeeper.rules.scoring.hand import Hand, blamed
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.score import OUT, SPARED

KNOCK_CARDS = (2, 3)

FINISHES_WITH = Phrase("buli.hand.describe", "%(finish)s by %(name)s: %(figures)s.", "going-out")
NOT_PLAYED = Phrase(
    "buli.hand.not_played", "This table does not play “%(finish)s”.", "special-hands"
)
KNOCK_CARD = Phrase("buli.hand.knock_card", "A knock leaves a 2 or a 3. Type which.", "knock")
NO_DEADWOOD = Phrase(
    "buli.hand.no_deadwood", "“%(finish)s” leaves no deadwood. Clear this figure.", "rummy"
)
IMPOSSIBLE = Phrase(
    "buli.hand.impossible", "No ten cards leave %(total)s. Count the deadwood again.", "deadwood"
)
KNOCKS = Phrase("buli.hand.knocks", "%(name)s knocks and scores %(points)s.", "knock")
BONUS = {
    finish: Phrase("buli.hand.bonus", N_("%(finish)s! %(name)s scores %(points)s."), finish)
    for finish in FINISHES
}
FLOOR = Phrase("buli.hand.floor", "At this table a bonus stops at 0.", "below-zero")
DEADWOOD = Phrase("buli.hand.deadwood", "Scores the deadwood: %(total)s.", "deadwood")
THROWS_IN = Phrase("buli.hand.throws_in", "%(name)s throws in, and is out.", "throwing-in")
FOR_FINISH = Phrase("buli.pay.finish", "%(finish)s by %(name)s.", "payments")
PAY = counted(
    "buli.hand.pay",
    "%(names)s pays %(name)s %(money)s.",
    "%(names)s each pay %(name)s %(money)s.",
    "payments",
)
ALL_PAY = Phrase("buli.hand.all_pay", "Each of the others pays %(name)s %(money)s.", "payments")


@cache
def possible_deadwood(ace: int, joker: int) -> frozenset[int]:
    """Every total that ten cards from the pack can leave loose."""
    pack = [ace] * 8 + [joker] * 4 + [10] * 10 + [pips for pips in range(2, 10) for _ in range(8)]
    by_count: list[set[int]] = [{0}, *(set() for _ in range(10))]
    for value in pack:
        for count in range(10, 0, -1):
            by_count[count] |= {total + value for total in by_count[count - 1]}
    # Eight or nine loose cards would leave too few for a meld.
    return frozenset().union(*by_count[:8], by_count[10])


@dataclass(frozen=True, kw_only=True)
class BuliHand(Hand):
    LEADER = "finisher"
    LEADER_LABEL = N_("Finished")
    ASK_LEADER = N_("Tap who finished the hand")
    WAY = "finish"
    ABSENCES: ClassVar[Mapping[str, str]] = {"thrown_in": N_("Throws in"), **Hand.ABSENCES}

    finisher: str
    finish: str
    thrown_in: tuple[str, ...] = ()

    @classmethod
    def read(cls, fields: Fields) -> Self:
        finisher, finish = fields.name("finisher"), fields.choice("finish", FINISHES)
        return cls(finisher=finisher, finish=finish, **cls.read_reports(fields))

    @classmethod
    def ways(cls, rules: BuliRules) -> Mapping[str, str]:
        return {finish: label for finish, label in FINISHES.items() if rules.plays(finish)}

    @classmethod
    def highest(cls, rules: BuliRules, players: int) -> int:
        return max(possible_deadwood(rules.ace_value, rules.joker_value))

    @classmethod
    def highest_for_leader(cls, rules: BuliRules, way: str | None) -> int | None:
        return max(KNOCK_CARDS) if way == "knock" else None

    @property
    def dealt_in(self) -> list[str]:
        return list(dict.fromkeys([*super().dealt_in, *self.thrown_in]))

    def describe(self) -> Reason:
        finish = Label(FINISHES[self.finish])
        return FINISHES_WITH(finish=finish, name=self.finisher, figures=self.reports())

    def reckoned(self, rules: Any) -> Self:
        if not rules.plays(self.finish):
            raise Illegal(NOT_PLAYED(finish=Label(FINISHES[self.finish])), "finish")
        self.need_pack(2)
        finish, counts = self.finish, {}
        for name, shown in self.shown().items():
            with blamed(name):
                if name == self.finisher:
                    finished = count_finish(shown, finish, rules)
                    finish, counts[name] = finished.finish, finished.total
                else:
                    counts[name] = count_deadwood(shown, rules).total
        self.need_agreement(counts)
        totals = {**self.totals, **counts}
        own = totals.pop(self.finisher, 0)
        possible = possible_deadwood(rules.ace_value, rules.joker_value)
        for name, total in totals.items():
            if total not in possible:
                raise Illegal(IMPOSSIBLE(total=total), "totals", name)
        if finish == "knock":
            if own not in KNOCK_CARDS:
                raise Illegal(KNOCK_CARD(), "totals", self.finisher)
            totals = {self.finisher: own, **totals}
        elif own:
            raise Illegal(NO_DEADWOOD(finish=Label(FINISHES[finish])), "totals", self.finisher)
        return replace(self, finish=finish, totals=totals)

    def play(self, line: Line) -> None:
        score = line.after
        assert isinstance(score, BuliScore)
        rules, dealer = score.rules, score.lead
        counts = {
            name: count_finish(shown, self.finish, rules).reason
            if name == self.finisher
            else count_deadwood(shown, rules).reason
            for name, shown in self.shown().items()
        }
        self.begin(line, counts)
        line.cell(self.finisher).explain(None, "finish", self.finish)
        if self.finish in SPECIAL_HANDS:
            line.cell(self.finisher).explain(None, "special")
        if score.is_in(self.finisher):
            self._finish(line, score)
        for name, total in self.totals.items():
            if name != self.finisher and score.is_in(name):
                score.add(line, name, total, DEADWOOD(total=total))
        self._throw_in(line, score)
        score.judge(line, passed=score.test_limit(line, score.players_in))
        seats = score.clockwise(dealer)
        score.lead_seat = score.first_in(seats[1:] + seats[:1])

    def _finish(self, line: Line, score: BuliScore) -> None:
        rules, name, finish = score.rules, self.finisher, Label(FINISHES[self.finish])
        if self.finish == "knock":
            points, units = self.totals[name], rules.knock_units
            why = KNOCKS(name=name, points=points)
        else:
            points, units = -rules.bonus(self.finish), rules.rummy_units
            if not rules.below_zero and points < (floor := -max(score.totals[name], 0)):
                points = floor
                line.cell(name).explain(FLOOR())
            why = BONUS[self.finish](finish=finish, name=name, points=points)
        line.tell(why)
        score.add(line, name, points, why)

        money, dealt_in = rules.money(units), self.dealt_in
        payers = [other for other in score.players_in if other != name and other in dealt_in]
        for payer in payers:
            line.pay(payer, name, money, FOR_FINISH(finish=finish, name=name))
        if payers and money.coins:
            everyone = len(payers) == len(score.seats) - 1 > 2
            line.tell(
                (ALL_PAY if everyone else PAY)(
                    names=payers, count=len(payers), name=name, money=money
                )
            )

    def _throw_in(self, line: Line, score: BuliScore) -> None:
        throwers = [name for name in score.players_in if name in self.thrown_in]
        # Only after a correction can the finisher be out, and all the rest have thrown in.
        spared = score.lowest(throwers) if throwers == score.players_in else []
        for name in throwers:
            line.cell(name).explain(None, "thrown_in")
            if name in spared:
                line.tell(SPARED(name=name, total=score.totals[name]))
            else:
                score.put_out(name, "thrown_in")
                line.announce("out", OUT, name, THROWS_IN(name=name))
        score.threw_in = tuple(throwers)
