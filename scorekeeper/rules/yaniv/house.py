"""Yaniv's house rules and presets, and how a table's own landings and card values are read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.house import (
    ACE_IN_RUNS,
    OUT_WHEN,
    YES_NO,
    Choice,
    FreeText,
    HouseRules,
    Number,
    OwnValue,
    Preset,
    house_rule,
    own_rules,
)
from scorekeeper.rules.reasons import N_, Phrase, Reason, Refusal, Unreadable

WANT_JUMPS = Phrase(
    "house.jumps",
    "The choices are %(choices)s, or pairs of a total and the lower total that it goes back to.",
)
JUMP = Phrase("house.jump", "%(total)s goes back to %(to)s")
TYPE_JUMPS = Phrase(
    "form.jumps", "Type each total and the lower one that it goes to, as in 200=150."
)

_JUMP = re.compile(r"\s*(-?[0-9]{1,6})\s*(?:=|:|->|>|→)\s*(-?[0-9]{1,6})[,;\s]*")


LOWEST_VALUE, HIGHEST_VALUE = -10, 25  # of a card

WANT_VALUES = Phrase(
    "house.card_values",
    "Give each rank or card once, with a value from %(low)s to %(high)s, as in JK=-5, KH=0.",
)
WORTH = Phrase("house.card_value", "%(card)s counts %(value)s")

_PAIR = re.compile(r"([^=:,;]+)[=:]\s*([-−–+]?)\s*([0-9]{1,3})(?![0-9.])[,;\s]*")


ENDINGS = Choice(
    {
        "last_standing": N_("When one player is left"),
        "first_out": N_("When the first player goes out"),
        "hands": N_("After a set number of hands"),
    }
)
ASSAF_ZERO = Choice(
    {
        "lowest": N_("Whoever has the lowest hand"),
        "challengers": N_("Everyone who beat the call"),
        "nobody": N_("Nobody"),
        "all_others": N_("Everyone but the caller"),
    }
)


def _parse_jumps(text: str) -> dict[str, int]:
    if not text or _JUMP.sub("", text):
        raise Unreadable(TYPE_JUMPS())
    return {total: int(to) for total, to in _JUMP.findall(text)}


class Landings(Choice):
    """A named choice, or a map from totals to lower totals (held as sorted pairs)."""

    own = OwnValue(
        N_("Our own totals, typed below"),
        N_("Our own totals"),
        N_("For example: 200=150, 100=50"),
        TYPE_JUMPS(),
        _parse_jumps,
        lambda jumps: ", ".join(f"{total}={to}" for total, to in jumps),
    )
    MOST_JUMPS = 50
    HIGHEST = 10_000

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            return super().read(value)
        jumps = {int(str(total)): to for total, to in value.items()}
        if len(jumps) != len(value) or len(jumps) > self.MOST_JUMPS:
            raise ValueError
        for total, to in jumps.items():
            if type(to) is not int or not -self.HIGHEST <= to < total <= self.HIGHEST:
                raise ValueError
        return tuple(sorted(jumps.items())) or "none"

    def wanted(self) -> Reason:
        return WANT_JUMPS(choices=list(self.labels))

    def write(self, value: Any) -> object:
        return value if isinstance(value, str) else {str(total): to for total, to in value}

    def describe(self, value: Any, rules: HouseRules) -> object:
        if isinstance(value, str):
            return super().describe(value, rules)
        return [JUMP(total=total, to=to) for total, to in value]


class CardValues(FreeText):
    """A map from cards to points, held as sorted pairs. A card with no suit is its whole rank."""

    hint = N_("A rank, one card or the joker. For example: JK=-5, KH=0")

    def read(self, value: object) -> object:
        if value is None or value == "none":
            return ()
        if not isinstance(value, dict):
            raise ValueError
        return _card_value_pairs(value.items())

    def wanted(self) -> Reason:
        return WANT_VALUES(low=LOWEST_VALUE, high=HIGHEST_VALUE)

    def write(self, value: Any) -> object:
        return {str(card): points for card, points in value}

    def parse(self, text: str) -> object:
        if len(text) > self.longest or _PAIR.sub("", text).strip():
            raise Unreadable(self.wanted())
        typed = [
            (card, int(points) * (1 if sign in "+" else -1))
            for card, sign, points in _PAIR.findall(text)
        ]
        try:
            return self.write(_card_value_pairs(typed))
        except ValueError:
            raise Unreadable(self.wanted()) from None

    def show(self, value: Any) -> str:
        return ", ".join(f"{card}={points}" for card, points in value)

    def describe(self, value: Any, rules: HouseRules) -> object:
        said = [WORTH(card=card, value=points) for card, points in value]
        return said or super().describe(value, rules)


def _card_value_pairs(given: Iterable[tuple[object, object]]) -> tuple[tuple[Card, int], ...]:
    values: dict[Card, int] = {}
    for name, points in given:
        try:
            (card,) = read_shown(str(name)).cards
        except Refusal:
            raise ValueError from None
        if card in values or type(points) is not int or not LOWEST_VALUE <= points <= HIGHEST_VALUE:
            raise ValueError
        values[card] = points
    return tuple(sorted(values.items()))


LANDINGS = Landings(
    {
        "reset": N_("Exactly on the limit goes back to 0"),
        "none": N_("Nothing happens"),
        "halve_100s": N_("Halved at 100, 200 and so on"),
        "halve_50s": N_("Halved at 50, 100, 150 and so on"),
        "minus_50": N_("50 off at 50, 100, 150 and so on"),
        "minus_25": N_("25 off at 50, 100, 150 and so on"),
    }
)
USUAL_LANDINGS = {
    "reset": N_("Back to 0"),
    "halve_100s": N_("Halve at 100, 200"),
    "halve_50s": N_("Halve every 50"),
}
DECKS = Choice({1: N_("One deck"), 2: N_("Two decks")})
COURTS = Choice({"ten": N_("10 each"), "rank": N_("11, 12 and 13")})
TAKES = Choice({"top": N_("The top card"), "ends": N_("Either end"), "any": N_("Any card")})


@dataclass(frozen=True)
class YanivRules(HouseRules):
    call_limit: int = house_rule(
        7, Number(0, 20), N_("Call at"), "call", up_front=True, chips=dict.fromkeys((5, 7, 10))
    )
    limit: int | None = house_rule(
        200,
        Number(20, 1000, none=N_("No limit")),
        N_("Limit"),
        "going-out",
        up_front=True,
        chips=dict.fromkeys((100, 150, 200)),
    )
    out_when: str = house_rule(
        "over", OUT_WHEN, N_("A player is out"), "going-out", unless=[{"limit": None}]
    )
    ending: str = house_rule("last_standing", ENDINGS, N_("The game ends"), "winning")
    hand_count: int = house_rule(
        10,
        Number(1, 1000),
        N_("Set number of hands"),
        "winning",
        unless=[{"ending": "last_standing"}, {"ending": "first_out"}],
    )
    penalty: int = house_rule(30, Number(0, 100), N_("Assaf penalty"), "penalty")
    penalty_adds_hand: bool = house_rule(
        True, YES_NO, N_("The penalty comes on top of the hand"), "penalty"
    )
    tie_is_assaf: bool = house_rule(True, YES_NO, N_("A tie is an Assaf"), "assaf")
    caller_scores_hand: bool = house_rule(
        False, YES_NO, N_("The winner scores their hand too"), "call-holds"
    )
    assaf_zero: str = house_rule("lowest", ASSAF_ZERO, N_("Who scores 0 in an Assaf"), "challenger")
    landing: str | tuple[tuple[int, int], ...] = house_rule(
        "reset",
        LANDINGS,
        N_("Landing on an exact total"),
        "landing",
        up_front=True,
        chips=USUAL_LANDINGS,
    )
    streak_bonus: int = house_rule(0, Number(0, 100), N_("Bonus for a streak of calls"), "streak")
    streak_length: int = house_rule(
        3, Number(1, 100), N_("Calls that make a streak"), "streak", unless=[{"streak_bonus": 0}]
    )
    hand_size: int = house_rule(5, Number(3, 7), N_("Cards in a hand"), "deal")
    decks: int = house_rule(1, DECKS, N_("Decks"), "deal")
    court_values: str = house_rule("ten", COURTS, N_("Jack, queen and king count"), "values")
    card_values: tuple[tuple[Card, int], ...] = house_rule(
        (), CardValues(), N_("Our own card values"), "values"
    )
    ace_in_runs: str = house_rule("low", ACE_IN_RUNS, N_("The ace in a run"), "ace-in-runs")
    jokers_in_sets: bool = house_rule(False, YES_NO, N_("Jokers are wild in sets"), "jokers")
    take_from_set: str = house_rule("top", TAKES, N_("From a set you may take"), "taking")
    slapdown: bool = house_rule(False, YES_NO, N_("Slap-down"), "slapdown", up_front=True)
    notes: str = own_rules()

    def decks_for(self, players: int) -> int:
        """Return how many decks this many play with: two where one would leave no stock."""
        dealt = players * self.hand_size + 1
        return 2 if dealt >= 54 else self.decks


PRESETS = (
    Preset("classic", N_("Classic"), N_("The winner scores 0"), {}),
    Preset(
        "everyone_counts",
        N_("Everyone counts"),
        N_("Winners score their hand too"),
        {"caller_scores_hand": True, "assaf_zero": "nobody"},
    ),
    Preset(
        "halving", N_("Halving"), N_("Halved at 50, 100, 150 and so on"), {"landing": "halve_50s"}
    ),
    Preset(
        "quick",
        N_("Quick"),
        N_("Call at 5; ends when someone passes 100"),
        {"call_limit": 5, "limit": 100, "ending": "first_out"},
    ),
)
