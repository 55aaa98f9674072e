"""How a hand of Yaniv is dealt and played.

No example holds more than three cards, which is the smallest hand that a table can choose.
"""

from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import Passages, Reading, example, filled, paragraph
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.score import MOST_PLAYERS


@paragraph("aim", N_("The aim"), N_("goal, object, how to play, high or low"))
def aim(rules: YanivRules) -> Passages:
    yield N_(
        "Points are bad. Throw cards away until your hand is worth very little, then call "
        "“Yaniv!” and hope that yours is the lowest. Each hand’s points go on your total."
    )


@paragraph(
    "deal",
    N_("The deal"),
    N_("how many cards, how many players, two decks, how many jokers, pack, shuffle, setup"),
)
def deal(rules: YanivRules) -> Passages:
    yield filled(
        N_(
            "From 2 to %(most)s can play. Deal %(size)s cards each. Turn one card face up. "
            "The rest lie face down beside it, as the stock."
        ),
        size=rules.hand_size,
        most=MOST_PLAYERS,
    )
    if rules.decks == 2:
        yield N_("Use two decks, with four jokers in all.")
    else:
        yield N_("Use one deck, with its two jokers.")
        if crowds := [n for n in range(2, MOST_PLAYERS + 1) if rules.decks_for(n) == 2]:
            yield filled(N_("With %(players)s players or more, use two."), players=crowds[0])
    yield Reading(N_("The original gives no number of players or decks."), aside=True)


@paragraph(
    "values",
    N_("What cards are worth"),
    N_("value, points, count, ace worth, king worth, joker worth, face cards, picture cards"),
)
def values(rules: YanivRules) -> Passages:
    yield N_("A joker counts 0, an ace 1, and two to ten their number.")
    if rules.court_values == "ten":
        yield N_("Jack, queen and king count 10 each.")
    else:
        yield N_("A jack counts 11, a queen 12 and a king 13.")
    yield Reading(N_("The original gives the ace no value. We count it as 1."), aside=True)
    yield example("call", cards="AS 4D JK")


@paragraph(
    "turn",
    N_("Your turn"),
    N_("draw first, throw first, direction, pass, must draw, deck ran out, no cards left, empty"),
)
def turn(rules: YanivRules) -> Passages:
    yield N_(
        "Play goes clockwise. First throw, face up. Then take exactly one card, from the stock or "
        "from the previous player’s throw. You cannot pass."
    )
    yield N_("No rule covers an empty stock, so agree on it: you could shuffle the old throws.")


@paragraph("throws", N_("What you may throw"), N_("discard, put down, single card, two pairs"))
def throws(rules: YanivRules) -> Passages:
    yield N_("Throw one card, one set or one run. You cannot throw two of these in one turn.")
    yield example("throw", cards="KS")
    yield example("throw", cards="9H 9C 4D")


@paragraph(
    "sets",
    N_("Sets"),
    N_("pair, three of a kind, four of a kind, triple, same number, same rank, different suits"),
)
def sets(rules: YanivRules) -> Passages:
    yield N_("A set is two or more cards of one rank, in any suits.")
    yield Reading(N_("The original asks for one suit, but its own example mixes suits."))
    yield example("throw", cards="JD JH")


@paragraph(
    "runs",
    N_("Runs"),
    N_("sequence, straight, series, in a row, mixed suits, same colour, run of two"),
)
def runs(rules: YanivRules) -> Passages:
    yield N_("A run is three or more cards in sequence, all in one suit.")
    yield example("throw", cards="5C 6C 7C")
    yield example("throw", cards="5H 6D 7H")


@paragraph(
    "ace-in-runs",
    N_("The ace in a run"),
    N_("ace high, ace low, ace after king, queen king ace, Q K A, QKA, K A 2, KA2, wrap around"),
)
def ace_in_runs(rules: YanivRules) -> Passages:
    yield from shared.ace_in_runs(rules)
    yield example("throw", cards="AD 2D 3D")
    yield example("throw", cards="QS KS AS")
    yield example("throw", cards="KH AH 2H")


@paragraph(
    "jokers",
    N_("Jokers"),
    N_("wild, joker in a pair, joker in a set, joker in a run, two jokers, substitute"),
)
def jokers(rules: YanivRules) -> Passages:
    yield N_("In a run a joker stands for any card, but the run needs one real card.")
    if rules.jokers_in_sets:
        yield N_("A joker is wild in a set too, so it makes a pair with any card.")
    else:
        yield N_("A joker is not wild in a set, so it makes no pair with another card.")
    yield N_("Jokers alone make a set.")
    yield Reading(N_("The original says only that a joker counts 0."))
    yield example("throw", cards="7H JK 9H")
    yield example("throw", cards="8S JK")


@paragraph(
    "taking",
    N_("Taking from a throw"),
    N_("pick up, middle card, take the joker, steal or swap the joker, top card, discard pile"),
)
def taking(rules: YanivRules) -> Passages:
    yield N_("You may take only from the throw just before yours. From a run, take either end.")
    yield {
        "top": N_("From a set, take only the top card: the one laid last."),
        "ends": N_("From a set, take the first or the last card laid."),
        "any": N_("From a set, take any card."),
    }[rules.take_from_set]
    yield example("take", cards="4S 5S 6S")
    yield example("take", cards="9C 9H 9D")


@paragraph("slapdown", N_("Slap-down"), N_("slap, slapdown, drew the same card, quick throw"))
def slapdown(rules: YanivRules) -> Passages:
    if rules.slapdown:
        yield N_(
            "If you draw from the stock the rank that you have just thrown, you may put it down "
            "at once. You cannot do so on a run."
        )
        yield example("slapdown", cards="8H 8S", drawn="8D")
    else:
        yield N_("There is no slap-down: a card that you draw stays until your next turn.")
        yield Reading(N_("The original does not mention it."))
