"""The six ways to finish a hand of buli."""

from scorekeeper.rules.buli.house import SPECIAL_HANDS, BuliRules
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import Passages, Reading, example, filled, paragraph

FLUSH_RULES = ("special_adds_rummy", "jokers_in_flush")
EXAMPLES = {
    "rummy": "3S 4S 5S 6S 8H 8D 8C 10D JD QD",
    "suit_flush": "2C 3C 3C 5C 7C 8C 10C JC KC KC",
    "figure_flush": "JS JH JH QD QC KS KH KH AD AC",
    "piccolo": "AS AH 2S 2D 2D 3H 3C 4S 5D JK",
    "royal_flush": "4H 5H 6H 7H 8H 9H 10H JH QH KH",
}


def _bonus(rules: BuliRules, finish: str) -> Passages:
    if not rules.plays(finish):
        yield N_("This hand is not played at this table.")
        return
    yield filled(N_("It takes %(bonus)s off your total."), bonus=rules.bonus(finish))
    yield example("finish", cards=EXAMPLES[finish], claim=finish, in_full=True)
    if finish in SPECIAL_HANDS:
        yield Reading(N_("The original gives this hand points. We take them off your total."))


def _flush(rules: BuliRules, finish: str) -> Passages:
    if rules.plays(finish):
        yield N_("Jokers may stand in.") if rules.jokers_in_flush else N_("It takes no jokers.")
    yield from _bonus(rules, finish)


@paragraph(
    "knock", N_("Knock"), N_("when can I knock, tenth card, knock with an ace, knock with a joker")
)
def knock(rules: BuliRules) -> Passages:
    yield N_(
        "After your throw, you may knock if nine of your cards are melded and the tenth is a real "
        "two or three. Lay them down: the hand is over. That last card adds 2 or 3 to your total."
    )
    yield Reading(
        N_("The original calls the 2 or 3 “negative”, which is its word for penalty points.")
    )
    yield example("finish", cards="4H 5H 6H 9S 9D 9C JC QC KC 2D", claim="knock", in_full=True)
    yield example("finish", cards="4H 5H 6H 9S 9D 9C JC QC KC AD", claim="knock", in_full=True)


@paragraph("rummy", N_("Rummy"), N_("gin, all melded, finish, minus 10, rummy bonus"))
def rummy(rules: BuliRules) -> Passages:
    yield N_("If all ten cards are melded after your throw, call rummy and lay them down.")
    yield from _bonus(rules, "rummy")


@paragraph(
    "special-hands", N_("Special hands"), N_("flush, joker in a flush, two bonuses, which counts")
)
def special_hands(rules: BuliRules) -> Passages:
    if not any(map(rules.plays, SPECIAL_HANDS)):
        yield N_("No special hand is played at this table.")
        return
    yield N_(
        "A special hand ends the hand as a rummy does, and needs no melds. If your cards make "
        "several finishes, only the one with the greatest bonus counts."
    )
    if rules.jokers_in_flush:
        yield N_("Any number of jokers may stand in a special hand.")
    else:
        yield N_("Jokers may count in a piccolo, but not in a flush.")
    if rules.special_adds_rummy:
        yield filled(
            N_("The bonuses below include the %(bonus)s for a rummy."), bonus=rules.rummy_bonus
        )
    yield Reading(N_("The original lists these hands, but not how they are played."))


@paragraph("suit_flush", N_("Suit flush"), N_("all one suit, ten hearts"), also=FLUSH_RULES)
def suit_flush(rules: BuliRules) -> Passages:
    yield N_("A suit flush is ten cards of one suit.")
    yield from _flush(rules, "suit_flush")


@paragraph("figure_flush", N_("Figure flush"), N_("all pictures, all faces"), also=FLUSH_RULES)
def figure_flush(rules: BuliRules) -> Passages:
    yield N_("A figure flush is ten cards that are all aces, kings, queens or jacks.")
    yield from _flush(rules, "figure_flush")


@paragraph(
    "piccolo",
    N_("Piccolo"),
    N_("pikkolo, small cards, low cards, under 25"),
    also=("special_adds_rummy",),
)
def piccolo(rules: BuliRules) -> Passages:
    yield N_("A piccolo is ten cards worth 25 or less. Here an ace counts 1 and a joker 0.")
    yield from _bonus(rules, "piccolo")


@paragraph("royal_flush", N_("Royal flush"), N_("ten in a row, ace to king"), also=FLUSH_RULES)
def royal_flush(rules: BuliRules) -> Passages:
    if rules.royal == "any_ten":
        yield N_("A royal flush is any run of ten cards.")
    elif rules.ace_in_runs == "low":
        yield N_("A royal flush is a run from ace to ten, or from four to king.")
    else:
        yield N_("A royal flush is a run from ace to ten, four to king, or five to ace.")
    yield from _flush(rules, "royal_flush")
    yield Reading(N_("The original says “ace to king”, which would be 13 cards."))
