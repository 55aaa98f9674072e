"""One hand of buli: the finish, the deadwood, throwing in, and who pays whom."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Self

from scorekeeper.rules.buli.count import (
    count_deadwood,
    count_finish,
    counted_loose_before,
    lay_out,
    why_unsettled,
)
from scorekeeper.rules.buli.finishes import DECKS, HAND_SIZE
from scorekeeper.rules.buli.house import FINISHES, SPECIAL_HANDS, BuliRules
from scorekeeper.rules.buli.solver import card_value
from scorekeeper.rules.buli.state import BuliState
from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import ShownCards
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, plural_phrase
from scorekeeper.rules.scoring.hand import Hand, LaidOut, attributed_to
from scorekeeper.rules.scoring.moves import Mismatch
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.scoring.state import OUT, SPARED, GameState

KNOCK_CARDS = (2, 3)

FINISHES_WITH = Phrase("buli.hand.describe", "%(finish)s by %(name)s: %(figures)s.", "going-out")
NOT_PLAYED = Phrase(
    "buli.hand.not_played", "This table does not play “%(finish)s”.", "special-hands"
)
KNOCK_CARD = Phrase("buli.hand.knock_card", "A knock leaves a 2 or a 3. Type which.", "knock")
NO_DEADWOOD = Phrase(
    "buli.hand.no_deadwood", "“%(finish)s” leaves no points. Clear this number.", "rummy"
)
IMPOSSIBLE = Phrase(
    "buli.hand.impossible", "No ten cards leave %(total)s. Count again.", "deadwood"
)
KNOCKS = Phrase("buli.hand.knocks", "%(name)s knocks and scores %(points)s.", "knock")
BONUS = {
    finish: Phrase("buli.hand.bonus", N_("%(finish)s! %(name)s scores %(points)s."), finish)
    for finish in FINISHES
}
FLOOR = Phrase("buli.hand.floor", "At this table a bonus stops at 0.", "below-zero")
DEADWOOD = Phrase("buli.hand.deadwood", "Points left: %(total)s.", "deadwood")
THROWS_IN = Phrase("buli.hand.throws_in", "%(name)s throws in, and is out.", "throwing-in")
THREW_IN = Phrase("buli.hand.threw_in", "%(name)s (threw in)")
FOR_FINISH = Phrase("buli.pay.finish", "%(finish)s by %(name)s.", "payments")
PAY = plural_phrase(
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
    ENDED_BY_FIELD = "finisher"
    ENDED_BY_LABEL = N_("Finished")
    ASK_WHO_ENDED = N_("Tap who finished the hand")
    FINISH_FIELD = "finish"
    HAS_MELDS = True
    ABSENCES: ClassVar[Mapping[str, str]] = {"thrown_in": N_("Throws in"), **Hand.ABSENCES}
    ABSENT: ClassVar[Mapping[str, Phrase]] = {"thrown_in": THREW_IN, **Hand.ABSENT}
    POINTS_ONLY_RULES = frozenset(
        {"limit", "out_when", "below_zero", "max_buy_backs", "last_chance", "notes"}
        | {"unit", "currency", "knock_units", "rummy_units", "buy_back_units", "ante_units"}
        | {"prize_units", "prize_from", "kis_buli", "kis_buli_limit"}
    )

    finisher: str
    finish: str
    thrown_in: tuple[str, ...] = ()

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        finisher, finish = fields.name("finisher"), fields.choice("finish", FINISHES)
        return cls(finisher=finisher, finish=finish, **cls.read_figures(fields))

    @classmethod
    def finish_choices(cls, rules: BuliRules) -> Mapping[str, str]:
        return {finish: label for finish, label in FINISHES.items() if rules.plays(finish)}

    @classmethod
    def highest(cls, rules: BuliRules, players: int) -> int:
        return max(possible_deadwood(rules.ace_value, rules.joker_value))

    @classmethod
    def most_cards(cls, rules: BuliRules) -> int:
        return HAND_SIZE

    @classmethod
    def decks(cls, rules: BuliRules, players: int) -> int:
        return DECKS

    @classmethod
    def card_value(cls, card: Card, rules: BuliRules) -> int:
        return card_value(card, rules)

    @classmethod
    def count(cls, shown: ShownCards, rules: BuliRules, finish: str | None) -> int:
        if finish:
            return count_finish(shown, finish, rules).total
        if why := why_unsettled(shown, rules):
            raise Illegal(why)
        return count_deadwood(shown, rules).total

    @classmethod
    def lay_out(cls, shown: ShownCards, rules: BuliRules) -> LaidOut:
        return lay_out(shown, rules)

    @classmethod
    def ending_totals(cls, finish: str) -> tuple[int, ...]:
        return KNOCK_CARDS if finish == "knock" else ()

    @classmethod
    def highest_ending_total(cls, rules: BuliRules, finish: str | None) -> int | None:
        return max(KNOCK_CARDS) if finish == "knock" else None

    @property
    def dealt_in(self) -> list[str]:
        return list(dict.fromkeys([*super().dealt_in, *self.thrown_in]))

    def describe(self) -> Reason:
        finish = Label(FINISHES[self.finish])
        return FINISHES_WITH(finish=finish, name=self.finisher, figures=self.described_figures())

    def mismatches(self, state: GameState) -> list[Mismatch]:
        return super().mismatches(state) + [
            Mismatch(Illegal(why, "totals", name), why)
            for name, shown in self.shown().items()
            if (why := why_unsettled(shown, state.rules))
        ]

    def was_miscounted(self, rules: BuliRules) -> bool:
        return any(counted_loose_before(shown, rules) for shown in self.shown().values())

    def with_cards_counted(self, rules: Any) -> Self:
        if not rules.plays(self.finish):
            raise Illegal(NOT_PLAYED(finish=Label(FINISHES[self.finish])), "finish")
        self.require_pack(rules)
        finish, counts = self.finish, {}
        for name, shown in self.shown().items():
            with attributed_to(name):
                if name == self.finisher:
                    finished = count_finish(shown, finish, rules)
                    finish, counts[name] = finished.finish, finished.total
                else:
                    counts[name] = count_deadwood(shown, rules).total
        self.require_agreement(counts)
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

    def play(self, state: GameState, outcome: Outcome) -> None:
        assert isinstance(state, BuliState)
        rules, dealer = state.rules, state.next_up
        counts = {
            name: count_finish(shown, self.finish, rules).reason
            if name == self.finisher
            else count_deadwood(shown, rules).reason
            for name, shown in self.shown().items()
        }
        self.record_reports(state, outcome, counts)
        outcome.cell(self.finisher).explain(None, "finish", self.finish)
        if self.finish in SPECIAL_HANDS:
            outcome.cell(self.finisher).explain(None, "special")
        if state.is_in(self.finisher):
            self._finish(outcome, state)
        for name, total in self.totals.items():
            if name != self.finisher and state.is_in(name):
                state.add(outcome, name, total, DEADWOOD(total=total))
        self._throw_in(outcome, state)
        state.check_game_over(outcome, passed_limit=state.apply_limit(outcome, state.players_in))
        seats = state.clockwise(dealer)
        state.next_up_seat = state.first_in(seats[1:] + seats[:1])

    def _finish(self, outcome: Outcome, state: BuliState) -> None:
        rules, name, finish = state.rules, self.finisher, Label(FINISHES[self.finish])
        if self.finish == "knock":
            points, units = self.totals[name], rules.knock_units
            why = KNOCKS(name=name, points=points)
        else:
            points, units = -rules.bonus(self.finish), rules.rummy_units
            if not rules.below_zero and points < (floor := -max(state.totals[name], 0)):
                points = floor
                outcome.cell(name).explain(FLOOR())
            why = BONUS[self.finish](finish=finish, name=name, points=points)
        outcome.tell(why)
        state.add(outcome, name, points, why)

        money, dealt_in = rules.money(units), self.dealt_in
        payers = [other for other in state.players_in if other != name and other in dealt_in]
        for payer in payers:
            state.pay(outcome, payer, name, money, FOR_FINISH(finish=finish, name=name))
        if payers and money.coins:
            everyone = len(payers) == len(state.seats) - 1 > 2
            outcome.tell(
                (ALL_PAY if everyone else PAY)(
                    names=payers, count=len(payers), name=name, money=money
                )
            )

    def _throw_in(self, outcome: Outcome, state: BuliState) -> None:
        throwers = [name for name in state.players_in if name in self.thrown_in]
        # Only after a correction can the finisher be out, and all the rest have thrown in.
        spared = state.lowest(throwers) if throwers == state.players_in else []
        for name in throwers:
            outcome.cell(name).explain(None, "thrown_in")
            if name in spared:
                outcome.tell(SPARED(name=name, total=state.totals[name]))
            else:
                state.put_out(name, "thrown_in")
                outcome.announce("out", OUT, name, THROWS_IN(name=name), "out")
        state.threw_in = tuple(throwers)
