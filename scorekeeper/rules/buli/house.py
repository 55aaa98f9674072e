"""Buli's house rules and presets."""

from dataclasses import dataclass

from scorekeeper.rules.house import (
    ACE_IN_RUNS,
    OUT_WHEN,
    YES_NO,
    Choice,
    Coins,
    Currency,
    HouseRules,
    Number,
    Preset,
    Stakes,
    house_rule,
    own_rules,
)
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_

MOST_PLAYERS = 6

# In the order that breaks a tie between equal bonuses.
FINISHES = {
    "knock": N_("Knock"),
    "rummy": N_("Rummy"),
    "suit_flush": N_("Suit flush"),
    "figure_flush": N_("Figure flush"),
    "piccolo": N_("Piccolo"),
    "royal_flush": N_("Royal flush"),
}
SPECIAL_HANDS = ("suit_flush", "figure_flush", "piccolo", "royal_flush")

BONUS = Number(0, 1000)
PRIZE_FROM = Choice({"shared": N_("The others share it"), "each": N_("Each pays all of it")})
KIS_BULI = Choice(
    {"off": N_("Not played"), "side": N_("Inside the buli"), "short": N_("As the whole game")}
)
ACE_VALUES = Choice({10: N_("10 points"), 1: N_("1 point"), 11: N_("11 points")})
ROYALS = Choice(
    {"any_ten": N_("Any ten-card run"), "ace_or_king": N_("A run from the ace or up to the king")}
)

# Settings that leave other rules without effect.
NO_MONEY, NO_KIS_BULI, SHORT_GAME = {"unit": 0}, {"kis_buli": "off"}, {"kis_buli": "short"}
NO_FLUSHES = {"suit_flush_bonus": 0, "figure_flush_bonus": 0, "royal_flush_bonus": 0}
NO_SPECIAL_HANDS = NO_FLUSHES | {"piccolo_bonus": 0}


def stakes(sum_label: str) -> Stakes:
    """Return the type of a rule that is a number of stakes."""
    return Stakes(0, 1000, sum_label=sum_label)


@dataclass(frozen=True)
class BuliRules(HouseRules):
    unit: int = house_rule(
        1,
        Coins(0, 1_000_000),
        N_("Stake"),
        "stakes",
        up_front=True,
        chips={0: N_("None"), 1: None, 10: None},
        any_preset=True,
    )
    currency: str = house_rule(
        "HUF",
        Currency(),
        N_("Currency"),
        "stakes",
        start_only=True,
        up_front=True,
        chips=dict.fromkeys(("HUF", "ILS", "EUR")),
        any_preset=True,
        unless=[NO_MONEY],
    )
    limit: int = house_rule(100, Number(20, 1000), N_("Limit"), "going-out", unless=[SHORT_GAME])
    out_when: str = house_rule(
        "reached", OUT_WHEN, N_("A player is out"), "going-out", unless=[SHORT_GAME]
    )
    knock_units: int = house_rule(
        1,
        stakes(N_("Paid for a knock")),
        N_("Stakes paid for a knock"),
        "payments",
        unless=[NO_MONEY],
    )
    rummy_units: int = house_rule(
        2,
        stakes(N_("Paid for a rummy")),
        N_("Stakes paid for a rummy"),
        "payments",
        unless=[NO_MONEY],
    )
    rummy_bonus: int = house_rule(10, BONUS, N_("Bonus for a rummy"), "rummy")
    suit_flush_bonus: int = house_rule(25, BONUS, N_("Bonus for a suit flush"), "suit_flush")
    figure_flush_bonus: int = house_rule(25, BONUS, N_("Bonus for a figure flush"), "figure_flush")
    piccolo_bonus: int = house_rule(25, BONUS, N_("Bonus for a piccolo"), "piccolo")
    royal_flush_bonus: int = house_rule(50, BONUS, N_("Bonus for a royal flush"), "royal_flush")
    special_adds_rummy: bool = house_rule(
        False,
        YES_NO,
        N_("A special hand also earns the rummy bonus"),
        "special-hands",
        unless=[NO_SPECIAL_HANDS],
    )
    below_zero: bool = house_rule(True, YES_NO, N_("Totals may go below 0"), "below-zero")
    buy_back_units: int = house_rule(
        3, stakes(N_("Buy-back")), N_("Stakes paid for a buy-back"), "buy-back", unless=[NO_MONEY]
    )
    max_buy_backs: int | None = house_rule(
        None, Number(0, 20, none=N_("No limit")), N_("Buy-backs for each player"), "buy-back"
    )
    last_chance: bool = house_rule(
        False,
        YES_NO,
        N_("Anyone may buy back against the last player"),
        "reopening",
        unless=[{"max_buy_backs": 0}],
    )
    prize_units: int = house_rule(
        10, stakes(N_("Prize")), N_("Stakes in the prize"), "prize", unless=[NO_MONEY, SHORT_GAME]
    )
    prize_from: str = house_rule(
        "shared",
        PRIZE_FROM,
        N_("Who pays the prize"),
        "prize",
        unless=[NO_MONEY, SHORT_GAME, {"prize_units": 0}],
    )
    kis_buli: str = house_rule(
        "off",
        KIS_BULI,
        N_("Kis buli"),
        "kis-buli",
        start_only=True,
        up_front=True,
        chips=dict.fromkeys(KIS_BULI.labels),
    )
    kis_buli_limit: int = house_rule(
        50, Number(1, 1000), N_("Kis buli limit"), "kis-buli", unless=[NO_KIS_BULI]
    )
    ante_units: int = house_rule(
        1,
        stakes(N_("Kis buli ante")),
        N_("Stakes in the kis buli ante"),
        "kis-buli",
        unless=[NO_MONEY, NO_KIS_BULI],
    )
    ace_value: int = house_rule(10, ACE_VALUES, N_("A loose ace counts"), "values")
    joker_value: int = house_rule(20, Number(0, 50), N_("A loose joker counts"), "loose-joker")
    ace_in_runs: str = house_rule("low", ACE_IN_RUNS, N_("The ace in a run"), "ace-in-runs")
    repeated_suits: bool = house_rule(False, YES_NO, N_("A set may repeat a suit"), "sets")
    max_jokers: int | None = house_rule(
        None, Number(0, 3, none=N_("No limit")), N_("Jokers in one meld"), "jokers"
    )
    jokers_in_flush: bool = house_rule(
        True, YES_NO, N_("Jokers may stand in a flush"), "special-hands", unless=[NO_FLUSHES]
    )
    royal: str = house_rule(
        "any_ten", ROYALS, N_("A royal flush is"), "royal_flush", unless=[{"royal_flush_bonus": 0}]
    )
    notes: str = own_rules()

    def money(self, units: int) -> Money:
        """Return what this many stakes come to."""
        return Money(units * self.unit, self.currency)

    def plays(self, finish: str) -> bool:
        """Does this table play this finish? A special hand whose bonus is 0 is not played."""
        return finish not in SPECIAL_HANDS or self.get(f"{finish}_bonus") > 0

    def bonus(self, finish: str) -> int:
        """What a finish takes off the finisher's total."""
        if finish not in SPECIAL_HANDS:
            return self.rummy_bonus if finish == "rummy" else 0
        special: int = self.get(f"{finish}_bonus")
        return special + (self.rummy_bonus if self.special_adds_rummy else 0)


PRESETS = (
    Preset("buli", N_("Buli"), N_("Out at 100, with buy-backs"), {}),
    Preset(
        "with_kis_buli",
        N_("Buli with kis buli"),
        N_("The last within 50 takes the kitty"),
        {"kis_buli": "side"},
    ),
    Preset("kis_buli", N_("Kis buli"), N_("A short game: out over 50"), {"kis_buli": "short"}),
)
