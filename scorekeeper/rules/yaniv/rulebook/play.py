"""How a hand of Yaniv is dealt and played.

No example holds more than three cards, which is the smallest hand that a table can choose.
"""

from collections.abc import Iterator
from functools import partial

from scorekeeper.rules.cards.card import ACE, JACK, JOKER, KING, QUEEN, SUITS, Card
from scorekeeper.rules.reasons import N_, Reason
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import (
    NO,
    YES,
    OurReading,
    Passages,
    example,
    faq,
    filled,
    paragraph,
)
from scorekeeper.rules.yaniv.count import card_value, hand_range, hand_value
from scorekeeper.rules.yaniv.house import WORTH, YanivRules
from scorekeeper.rules.yaniv.state import MOST_PLAYERS


def worth(rules: YanivRules) -> Iterator[Reason]:
    """Yield the sentences that say what each card counts."""
    if own := [WORTH(card=card, value=points) for card, points in rules.card_values]:
        yield filled(N_("At this table %(own)s, and the other cards count as usual."), own=own)
        named = (JOKER, *map(Card, (ACE, JACK, QUEEN, KING)))
        plain = rules.changed({"card_values": None})
        left = [card for card in named if card not in dict(rules.card_values)]
        if usual := [WORTH(card=card, value=hand_value((card,), plain)) for card in left]:
            yield filled(N_("Otherwise %(values)s; the rest, their number."), values=usual)
    elif rules.court_values == "ten":
        yield filled(
            N_("A joker counts 0, an ace 1, two to ten their number, and jack, queen and king 10.")
        )
    else:
        yield filled(
            N_(
                "A joker counts 0, an ace 1, two to ten their number, a jack 11, a queen 12 and "
                "a king 13."
            )
        )


def _value_of_rank(rules: YanivRules, card: Card) -> int | None:
    value, *others = {card_value(card._replace(suit=suit), rules) for suit in SUITS}
    return None if others else value


@paragraph("aim", N_("The aim"))
def aim(rules: YanivRules) -> Passages:
    yield faq(
        "aim",
        N_("What is the aim of the game?"),
        None,
        N_(
            "Points are bad: throw cards away until your hand is worth very little, then call "
            "“Yaniv!” and hope that yours is the lowest."
        ),
    )
    yield N_("Each hand’s points go on your total.")


@paragraph("deal", N_("The deal"))
def deal(rules: YanivRules) -> Passages:
    dealt = filled(
        N_("Each player gets %(size)s cards, and one card is turned face up beside the stock."),
        size=rules.hand_size,
    )
    yield faq("hand-size", N_("How many cards do we each get?"), rules.hand_size, dealt)
    yield faq("face-up", N_("Is a card turned up at the start?"), YES, dealt)
    crowd = next((n for n in range(2, MOST_PLAYERS + 1) if rules.decks_for(n) == 2), None)
    if rules.decks == 2:
        text = N_("From 2 to %(most)s can play, with two decks and four jokers.")
    elif crowd:
        text = N_(
            "From 2 to %(most)s can play, with one deck and two jokers, or two decks for "
            "%(players)s players or more."
        )
    else:
        text = N_("From 2 to %(most)s can play, with one deck and two jokers.")
    yield from shared.players_and_decks(filled(text, most=MOST_PLAYERS, players=crowd or 0))
    yield OurReading(N_("The original gives no number of players or decks."), aside=True)


@paragraph("values", N_("What cards are worth"))
def values(rules: YanivRules) -> Passages:
    sentence, *more = worth(rules)
    yield from shared.values(sentence, partial(_value_of_rank, rules))
    yield faq("joker-value", N_("What is a joker worth?"), card_value(JOKER, rules), sentence)
    yield from more
    yield faq(
        "held-melds",
        N_("Does a pair or a run in my hand count less?"),
        NO,
        N_("Every card in your hand counts in full, even in a pair or a run."),
    )
    _least, most = hand_range(rules, players=2)
    yield faq(
        "highest-hand",
        N_("What is the most that a hand can be worth?"),
        most,
        filled(N_("No hand can be worth more than its cards allow, which is %(most)s."), most=most),
    )
    if any(card.suit for card, _ in rules.card_values):
        yield N_("A card’s own value comes before its rank’s.")
    if any(points < 0 for _, points in rules.card_values):
        yield N_("A hand that is worth less than 0 takes points off your total when you score it.")
    yield OurReading(N_("The original gives the ace no value. We count it as 1."), aside=True)
    yield example("worth", cards="AS 4D JK")


@paragraph("turn", N_("Your turn"))
def turn(rules: YanivRules) -> Passages:
    yield from shared.turn(
        N_(
            "In your turn you throw first, and then take exactly one card, from the stock or "
            "from the previous throw."
        )
    )


@paragraph("throws", N_("What you may throw"))
def throws(rules: YanivRules) -> Passages:
    one = N_(
        "In a turn you throw just one of these: a single card, a pair or larger set, or a run."
    )
    yield faq("throws", N_("What may I throw?"), None, one)
    yield faq("two-throws", N_("May I throw two sets or runs at once?"), NO, one)
    yield example("throw", cards="KS")
    yield example("throw", cards="9H 9C 4D")


@paragraph("sets", N_("Sets"))
def sets(rules: YanivRules) -> Passages:
    a_set = N_("A set is two or more cards of one rank, in any suits.")
    yield faq("sets", N_("What is a set?"), None, a_set)
    yield faq("pair", N_("Is a pair enough for a set?"), YES, a_set)
    yield faq("set-suits", N_("Do suits matter in a set?"), NO, a_set)
    yield OurReading(N_("The original asks for one suit, but its own example mixes suits."))
    yield example("throw", cards="JD JH")


@paragraph("runs", N_("Runs"))
def runs(rules: YanivRules) -> Passages:
    yield from shared.runs()
    yield example("throw", cards="5C 6C 7C")
    yield example("throw", cards="5H 6D 7H")


@paragraph("ace-in-runs", N_("The ace in a run"))
def ace_in_runs(rules: YanivRules) -> Passages:
    yield from shared.ace_in_runs(rules)
    yield example("throw", cards="AD 2D 3D")
    yield example("throw", cards="QS KS AS")
    yield example("throw", cards="KH AH 2H")


@paragraph("jokers", N_("Jokers"))
def jokers(rules: YanivRules) -> Passages:
    if rules.jokers_in_sets:
        wild = N_("A joker is wild in a run and in a set, so it makes a pair with any card.")
    else:
        wild = N_("A joker is wild in a run, but makes a pair or a set only with other jokers.")
    yield faq("joker-in-run", N_("May a joker stand in a run?"), YES, wild)
    yield faq(
        "joker-in-set", N_("May a joker stand in a pair or a set?"), rules.jokers_in_sets, wild
    )
    several = N_(
        "A run may hold several jokers but needs one real card, and jokers alone make a set."
    )
    yield faq("many-jokers", N_("May a run hold more than one joker?"), YES, several)
    yield faq("jokers-alone", N_("May jokers be thrown together, by themselves?"), YES, several)
    yield OurReading(N_("The original says only that a joker counts 0."))
    yield example("throw", cards="7H JK 9H")
    yield example("throw", cards="8S JK")


@paragraph("taking", N_("Taking from a throw"))
def taking(rules: YanivRules) -> Passages:
    free = {
        "top": N_(
            "You may take either end of a run, but from a pair or a set only the top card: "
            "the one laid last."
        ),
        "ends": N_(
            "You may take the first or the last card of a run, a pair or a set, but none from "
            "the middle."
        ),
        "any": N_("You may take any card of a pair or a set, but from a run only either end."),
    }[rules.take_from_set]
    yield faq("taking", N_("Which card may I take from a throw?"), None, free)
    yield faq("take-middle", N_("May I take from the middle of a run?"), NO, free)
    yield faq(
        "take-from-set", N_("May I take any card of a set?"), rules.take_from_set == "any", free
    )
    yield faq(
        "take-older",
        N_("May I take from an older throw?"),
        NO,
        N_("You take one card, and only from the throw just before yours."),
    )
    yield example("take", cards="4S 5S 6S")
    yield example("take", cards="9C 9H 9D")


@paragraph("slapdown", N_("Slap-down"))
def slapdown(rules: YanivRules) -> Passages:
    if rules.slapdown:
        played = how = N_(
            "If you draw from the stock the rank that you have just thrown, you may put it "
            "down at once, but never on a run."
        )
        yield example("slapdown", cards="8H 8S", drawn="8D")
    else:
        played = N_("This table has no slap-down: a card that you draw stays until your next turn.")
        how = N_(
            "Only where a table plays the slap-down may a card just drawn from the stock, of the "
            "rank just thrown, go down at once, and never on a run."
        )
        yield OurReading(N_("The original does not mention it."))
    yield faq("slapdown", N_("May I slap down a card that I just drew?"), rules.slapdown, played)
    yield faq("slapdown-how", N_("How does a slap-down work?"), None, how)
