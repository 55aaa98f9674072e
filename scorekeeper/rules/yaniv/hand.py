"""One hand of Yaniv: the call, the Assaf, the streak and the landing."""

from dataclasses import dataclass, replace
from typing import Any, Self

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import ShownCards
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.reasons import N_, Illegal, Phrase, Reason, Refusal, Sum, plural_phrase
from scorekeeper.rules.scoring.hand import Hand, attributed_to
from scorekeeper.rules.scoring.moves import Adjust
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.rules.yaniv.count import card_value, count_hand, hand_range
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.state import YanivState, landing, landing_words

CALLS = Phrase("yaniv.hand.describe", "%(name)s calls: %(figures)s.", "call")
NO_CALL = Phrase("yaniv.hand.no_call", "Type the total that %(name)s called with.", "call")
FALSE_CALL = Phrase(
    "yaniv.hand.false_call",
    "A call needs %(limit)s or less, not %(total)s. Check the number, and who called.",
    "call",
)
IMPOSSIBLE = Phrase(
    "yaniv.hand.impossible",
    "No hand holds %(total)s. Type a total from %(least)s to %(most)s.",
    "values",
)
HOLDS = Phrase("yaniv.hand.holds", "Yaniv! %(name)s called on %(total)s.", "call-holds")
CALL_ZERO = Phrase("yaniv.hand.call_zero", "The winner scores 0.", "call-holds")
CALL_COUNTS = Phrase(
    "yaniv.hand.call_counts", "The winner scores their hand too: %(total)s.", "call-holds"
)
ASSAF = plural_phrase(
    "yaniv.hand.assaf",
    "Assaf! %(names)s held %(total)s.",
    "Assaf! %(names)s each held %(total)s.",
    "assaf",
)
PENALTY = Phrase("yaniv.hand.penalty", "%(name)s scores %(points)s.", "penalty")
WITH_HAND = Phrase("yaniv.hand.with_hand", "The hand and the Assaf penalty: %(sum)s.", "penalty")
ALONE = Phrase("yaniv.hand.alone", "The Assaf penalty alone: %(points)s.", "penalty")
CHALLENGED = Phrase(
    "yaniv.hand.challenged", "Held %(total)s against a call of %(call)s: scores 0.", "challenger"
)
ALL_ZERO = Phrase(
    "yaniv.hand.all_zero", "In an Assaf everyone but the caller scores 0.", "challenger"
)
HELD = Phrase("yaniv.hand.held", "Points in hand: %(total)s.", "values")
STREAK = Phrase(
    "yaniv.hand.streak", "%(name)s has %(calls)s calls in a row: %(bonus)s off.", "streak"
)
LANDS = Phrase(
    "yaniv.hand.lands", "%(name)s lands exactly on %(total)s and goes back to %(to)s.", "landing"
)


@dataclass(frozen=True, kw_only=True)
class YanivHand(Hand):
    ENDED_BY_FIELD = "caller"
    ENDED_BY_LABEL = N_("Called")
    ASK_WHO_ENDED = N_("Tap who called Yaniv")
    POINTS_ONLY_RULES = frozenset(
        {"limit", "out_when", "ending", "hand_count", "landing", "notes"}
        | {"penalty", "penalty_adds_hand", "tie_is_assaf", "caller_scores_hand", "assaf_zero"}
        | {"streak_bonus", "streak_length"}
    )

    caller: str

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        return cls(caller=fields.name("caller"), **cls.read_figures(fields))

    @classmethod
    def highest(cls, rules: YanivRules, players: int) -> int:
        return hand_range(rules, players)[1]

    @classmethod
    def lowest(cls, rules: YanivRules, players: int) -> int:
        return hand_range(rules, players)[0]

    @classmethod
    def most_cards(cls, rules: YanivRules) -> int:
        return rules.hand_size

    @classmethod
    def decks(cls, rules: YanivRules, players: int) -> int:
        return rules.decks_for(players)

    @classmethod
    def card_value(cls, card: Card, rules: YanivRules) -> int:
        return card_value(card, rules)

    @classmethod
    def count(cls, shown: ShownCards, rules: YanivRules, finish: str | None) -> int:
        return count_hand(shown, rules).total

    @classmethod
    def highest_ending_total(cls, rules: YanivRules, finish: str | None) -> int:
        return rules.call_limit

    @classmethod
    def penalty_for(cls, refusal: Refusal, rules: YanivRules) -> int | None:
        return rules.penalty if refusal.reason.phrase is FALSE_CALL else None

    @classmethod
    def false_call(cls, name: str, points: int) -> dict[str, Any]:
        return Adjust(name, points, "false_call").to_json()

    def describe(self) -> Reason:
        return CALLS(name=self.caller, figures=self.described_figures())

    def with_cards_counted(self, rules: Any) -> Self:
        players, counts = len(self.dealt_in), {}
        self.require_pack(rules)
        for name, shown in self.shown().items():
            with attributed_to(name):
                counts[name] = count_hand(shown, rules).total
        self.require_agreement(counts)
        totals, (least, most) = {**self.totals, **counts}, hand_range(rules, players)
        if self.caller not in totals:
            raise Illegal(NO_CALL(name=self.caller), "totals", self.caller)
        for name, total in totals.items():
            if not least <= total <= most:
                raise Illegal(IMPOSSIBLE(total=total, least=least, most=most), "totals", name)
        if totals[self.caller] > rules.call_limit:
            reason = FALSE_CALL(limit=rules.call_limit, total=totals[self.caller])
            raise Illegal(reason, "totals", self.caller)
        return replace(self, totals=totals) if counts else self

    def play(self, state: GameState, outcome: Outcome) -> None:
        assert isinstance(state, YanivState)
        rules, call = state.rules, self.totals[self.caller]
        self.record_reports(
            state,
            outcome,
            {n: count_hand(shown, rules).reason for n, shown in self.shown().items()},
        )
        outcome.cell(self.caller).explain(None, "call")

        others = {name: held for name, held in self.totals.items() if name != self.caller}
        challengers = [name for name, held in others.items() if held < call + rules.tie_is_assaf]
        points = {name: (held, HELD(total=held)) for name, held in others.items()}
        if challengers:
            points |= self._assaf(outcome, state, challengers)
        else:
            points[self.caller] = self._call_holds(outcome, state)

        for name in state.players_in:
            if name in points:
                state.add(outcome, name, *points[name])
                total = state.totals[name]
                if points[name][0] > 0 and (to := landing(total, rules)) is not None:
                    state.totals[name] = to
                    lands = LANDS(name=name, total=total, to=to)
                    label, _hint = landing_words(total, to)
                    outcome.announce("reset", label, name, lands, "drop")
        state.check_game_over(outcome, passed_limit=state.apply_limit(outcome, state.players_in))

    def _call_holds(self, outcome: Outcome, state: YanivState) -> tuple[int, Reason]:
        """Announce a call that nobody beat, and return the caller's points."""
        rules, name, call = state.rules, self.caller, self.totals[self.caller]
        outcome.tell(HOLDS(name=name, total=call))
        outcome.cell(name).explain(None, "held")
        state.next_up_seat = name
        calls = state.streak[1] + 1 if state.streak[0] == name else 1
        state.streak = (name, calls)
        bonus = rules.streak_bonus if calls >= rules.streak_length and state.is_in(name) else 0
        if bonus:
            outcome.announce(
                "streak", N_("Streak"), name, STREAK(name=name, calls=calls, bonus=bonus)
            )
        if rules.caller_scores_hand:
            return call - bonus, CALL_COUNTS(total=call)
        return -bonus, CALL_ZERO()

    def _assaf(
        self, outcome: Outcome, state: YanivState, challengers: list[str]
    ) -> dict[str, tuple[int, Reason]]:
        """Announce an Assaf, and return the points of the caller and of whoever scores 0."""
        rules, call = state.rules, self.totals[self.caller]
        least = min(self.totals[name] for name in challengers)
        winners = [name for name in challengers if self.totals[name] == least]
        state.next_up_seat = next(
            (name for name in state.clockwise(self.caller) if name in winners), self.caller
        )
        state.streak = ("", 0)
        assaf = ASSAF(names=winners, count=len(winners), total=least)
        outcome.announce("assaf", N_("Assaf"), self.caller, assaf, "penalty")
        for name in winners:
            outcome.cell(name).explain(None, "gave_assaf")

        points: dict[str, tuple[int, Reason]] = {}
        if rules.assaf_zero == "all_others":
            points = dict.fromkeys(self.totals, (0, ALL_ZERO()))
        elif rules.assaf_zero != "nobody":
            for name in winners if rules.assaf_zero == "lowest" else challengers:
                points[name] = 0, CHALLENGED(total=self.totals[name], call=call)
        both = Sum((call, rules.penalty))
        if rules.penalty_adds_hand:
            points[self.caller] = call + rules.penalty, WITH_HAND(sum=both)
        else:
            points[self.caller] = rules.penalty, ALONE(points=rules.penalty)
        if state.is_in(self.caller):
            shown = both if rules.penalty_adds_hand else rules.penalty
            outcome.tell(PENALTY(name=self.caller, points=shown))
        return points
