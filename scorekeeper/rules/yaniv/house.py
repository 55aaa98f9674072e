"""Yaniv's house rules and presets."""

from dataclasses import dataclass

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.house import (
    ACE_IN_RUNS,
    OUT_WHEN,
    YES_NO,
    Choice,
    HouseRules,
    Number,
    Preset,
    house_rule,
    own_rules,
)
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.yaniv.card_values import CardValues
from scorekeeper.rules.yaniv.jumps import Landings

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
        """A second deck comes in where one would leave no stock."""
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
