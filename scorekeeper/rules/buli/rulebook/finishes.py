"""The six ways to finish a hand of buli."""

from scorekeeper.rules.buli.finishes import FLUSHES
from scorekeeper.rules.buli.house import FINISHES, SPECIAL_HANDS, BuliRules
from scorekeeper.rules.reasons import N_, Label
from scorekeeper.rules.rulebook.paragraphs import (
    NO,
    OurReading,
    Passages,
    example,
    faq,
    filled,
    paragraph,
)

EXAMPLES = {
    "rummy": "3S 4S 5S 6S 8H 8D 8C 10D JD QD",
    "suit_flush": "2C 3C 3C 5C 7C 8C 10C JC KC KC",
    "figure_flush": "JS JH JH QD QC KS KH KH AD AC",
    "piccolo": "AS AH 2S 2D 2D 3H 3C 4S 5D JK",
    "royal_flush": "4H 5H 6H 7H 8H 9H 10H JH QH KH",
}


def _finish(rules: BuliRules, finish: str, what: str, how_much: str, text: str) -> Passages:
    """Yield the passages on one finish.

    `what` and `how_much` are its two questions. `text` has a place for its bonus.
    """
    played, bonus = rules.plays(finish), rules.bonus(finish)
    sentence = filled(text, bonus=bonus) if played else N_("This hand is not played at this table.")
    yield faq(finish, what, None, sentence)
    yield faq(f"{finish}-bonus", how_much, -bonus if played else None, sentence)
    if played:
        yield example("finish", cards=EXAMPLES[finish], claim=finish, in_full=True)
    if played and finish in SPECIAL_HANDS:
        yield OurReading(N_("The original gives this hand points. We take them off your total."))


@paragraph("knock", N_("Knock"))
def knock(rules: BuliRules) -> Passages:
    may = N_(
        "After your throw, you may knock if nine of your cards are melded and the tenth "
        "is a real two or three, which you score."
    )
    yield faq("knock", N_("When may I knock?"), None, may)
    yield faq("knock-card", N_("May I knock with anything but a 2 or a 3?"), NO, may)
    yield N_("Lay them down: the hand is over.")
    yield faq(
        "knock-score",
        N_("What does the knocker score?"),
        None,
        N_("The knocker gets no bonus, and adds the 2 or 3 that was left to their total."),
    )
    yield OurReading(
        N_("The original calls the 2 or 3 “negative”, which is its word for penalty points.")
    )
    yield example("finish", cards="4H 5H 6H 9S 9D 9C JC QC KC 2D", claim="knock", in_full=True)
    yield example("finish", cards="4H 5H 6H 9S 9D 9C JC QC KC AD", claim="knock", in_full=True)


@paragraph("rummy", N_("Rummy"))
def rummy(rules: BuliRules) -> Passages:
    yield from _finish(
        rules,
        "rummy",
        N_("What is a rummy?"),
        N_("What does a rummy score?"),
        N_(
            "If all ten cards are melded after your throw, that is a rummy, and takes "
            "%(bonus)s off your total."
        ),
    )


@paragraph("special-hands", N_("Special hands"))
def special_hands(rules: BuliRules) -> Passages:
    wild = rules.jokers_in_flush or not rules.applies("jokers_in_flush")
    if played := [Label(FINISHES[hand]) for hand in SPECIAL_HANDS if rules.plays(hand)]:
        which = filled(
            N_("These special hands need no melds, and end the hand as a rummy does: %(hands)s."),
            hands=played,
        )
        if rules.special_adds_rummy:
            text = N_(
                "Of several finishes only the greatest bonus counts, and each bonus below "
                "includes the %(bonus)s for a rummy."
            )
        else:
            text = N_(
                "Of several finishes only the greatest bonus counts, with none for a rummy on top."
            )
        greatest = filled(text, bonus=rules.rummy_bonus)
        if wild:
            jokers = filled(N_("Any number of jokers may stand in a flush or a piccolo."))
        else:
            jokers = filled(N_("Jokers may count in a piccolo, but not in a flush."))
        yield OurReading(N_("The original lists these hands, but not how they are played."))
    else:
        which = greatest = jokers = filled(N_("No special hand is played at this table."))
    yield faq("special-hands", N_("Which special hands are there?"), None, which)
    yield faq("special-melds", N_("Does a special hand need melds?"), NO, which)
    yield faq(
        "two-finishes",
        N_("Do the bonuses of two finishes add up?"),
        None if rules.special_adds_rummy and played else NO,
        greatest,
    )
    yield faq(
        "special-jokers",
        N_("May a joker stand in a flush?"),
        wild and any(map(rules.plays, FLUSHES)),
        jokers,
    )


@paragraph("suit_flush", N_("Suit flush"), also=("special_adds_rummy",))
def suit_flush(rules: BuliRules) -> Passages:
    yield from _finish(
        rules,
        "suit_flush",
        N_("What is a suit flush?"),
        N_("What does a suit flush score?"),
        N_(
            "A suit flush is any ten cards of one suit, melded or not, and takes %(bonus)s off "
            "your total."
        ),
    )


@paragraph("figure_flush", N_("Figure flush"), also=("special_adds_rummy",))
def figure_flush(rules: BuliRules) -> Passages:
    yield from _finish(
        rules,
        "figure_flush",
        N_("What is a figure flush?"),
        N_("What does a figure flush score?"),
        N_(
            "A figure flush is ten cards that are all aces, kings, queens or jacks, in any suits, "
            "and takes %(bonus)s off your total."
        ),
    )


@paragraph("piccolo", N_("Piccolo"), also=("special_adds_rummy",))
def piccolo(rules: BuliRules) -> Passages:
    yield from _finish(
        rules,
        "piccolo",
        N_("What is a piccolo?"),
        N_("What does a piccolo score?"),
        N_(
            "A piccolo is ten cards worth 25 or less, with an ace as 1 and a joker as 0, and "
            "takes %(bonus)s off your total."
        ),
    )


@paragraph("royal_flush", N_("Royal flush"), also=("special_adds_rummy",))
def royal_flush(rules: BuliRules) -> Passages:
    if rules.royal == "any_ten":
        text = N_(
            "A royal flush is any run of ten cards in one suit, and takes %(bonus)s off your total."
        )
    elif rules.ace_in_runs == "low":
        text = N_(
            "A royal flush is a run from ace to ten or from four to king, and takes %(bonus)s "
            "off your total."
        )
    else:
        text = N_(
            "A royal flush is a run from ace to ten, four to king or five to ace, and takes "
            "%(bonus)s off your total."
        )
    what, how_much = N_("What is a royal flush?"), N_("What does a royal flush score?")
    yield from _finish(rules, "royal_flush", what, how_much, text)
    yield OurReading(N_("The original says “ace to king”, which would be 13 cards."))
