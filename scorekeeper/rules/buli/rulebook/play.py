"""How a hand of buli is dealt and played."""

from scorekeeper.rules.buli.house import MOST_PLAYERS, BuliRules
from scorekeeper.rules.reasons import N_, counted
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import Passages, Reading, example, filled, paragraph

MOST_JOKERS = counted(
    "rulebook.most_jokers",
    "A meld may hold at most %(count)s joker.",
    "A meld may hold at most %(count)s jokers.",
)
AS_IN_GIN = Reading(N_("The original only points to gin rummy, so we follow that game."))


@paragraph("aim", N_("The aim"), N_("goal, object, how to play, high or low"))
def aim(rules: BuliRules) -> Passages:
    yield N_(
        "Draw and throw until your ten cards form melds: sets and runs. The first to finish ends "
        "the hand, and the others score the cards that they could not meld. Points are bad. A "
        "whole game is called a buli."
    )
    yield Reading(
        N_(
            "The original speaks of gaining points, yet puts players out for them. We read the "
            "gains as bonuses that come off your total."
        )
    )


@paragraph(
    "deal",
    N_("The deal"),
    N_("how many cards, how many players, two decks, how many jokers, pack, shuffle, setup"),
)
def deal(rules: BuliRules) -> Passages:
    yield N_("Use two decks, with four jokers in all.")
    yield filled(
        N_(
            "From 2 to %(most)s can play. Deal ten cards each. The dealer takes eleven. The "
            "rest lie face down, as the stock. The dealer turns up its top card, and then throws "
            "one card to start the discards."
        ),
        most=MOST_PLAYERS,
    )


@paragraph(
    "new-deal", N_("Asking for a new deal"), N_("redeal, new cards, bad hand, keep three, veto")
)
def new_deal(rules: BuliRules) -> Passages:
    yield N_(
        "Straight after a hand’s first deal, and only then, you may ask for new cards and keep "
        "three at most. Anyone may veto it. After a veto nobody may ask."
    )
    yield Reading(
        N_("The original says “the first deal”. We read that as the first of each hand."),
        aside=True,
    )


@paragraph(
    "who-starts", N_("Who deals"), N_("who goes first, who deals, next hand, begins, leads, dealer")
)
def who_starts(rules: BuliRules) -> Passages:
    yield N_("Agree who deals first. Then the deal passes clockwise, to the next player who is in.")
    yield shared.SILENT


@paragraph(
    "turn",
    N_("Your turn"),
    N_("draw first, throw first, pick up, discard pile, pass, deck ran out, no cards left, empty"),
)
def turn(rules: BuliRules) -> Passages:
    yield N_(
        "The player after the dealer goes first. Draw one card, from the stock or the top of the "
        "discards. Then throw one. Keep your melds in your hand until someone finishes."
    )
    yield N_("No rule covers an empty stock, so agree on it: you could shuffle the old throws.")
    yield Reading(N_("The original names two piles. We read them as the stock and the discards."))


@paragraph(
    "sets",
    N_("Sets"),
    N_("meld, pair, three of a kind, five of a kind, same rank, same suit twice, identical cards"),
)
def sets(rules: BuliRules) -> Passages:
    if rules.repeated_suits:
        yield N_("A set is three or more cards of one rank. A suit may repeat.")
    else:
        yield N_("A set is three or four cards of one rank, each in a different suit.")
        yield AS_IN_GIN
    yield example("melds", cards="8S 8H 8C")
    yield example("melds", cards="5S 5S 5D")


@paragraph(
    "runs",
    N_("Runs"),
    N_("sequence, straight, series, in a row, mixed suits, same colour, run of two"),
)
def runs(rules: BuliRules) -> Passages:
    yield N_("A run is three or more cards in sequence, all in one suit.")
    yield N_("A card belongs to one meld only.")
    yield example("melds", cards="9D 10D JD QD")
    yield example("melds", cards="5H 6D 7H")


@paragraph(
    "ace-in-runs",
    N_("The ace in a run"),
    N_("ace high, ace low, ace after king, queen king ace, Q K A, QKA, K A 2, KA2, wrap around"),
)
def ace_in_runs(rules: BuliRules) -> Passages:
    yield from shared.ace_in_runs(rules)
    yield example("melds", cards="AD 2D 3D")
    yield example("melds", cards="QS KS AS")
    yield example("melds", cards="KH AH 2H")


@paragraph(
    "jokers",
    N_("Jokers"),
    N_("wild, joker in a pair, joker in a set, joker in a run, two jokers, substitute"),
)
def jokers(rules: BuliRules) -> Passages:
    if rules.max_jokers == 0:
        yield N_("A joker may not be used in a meld.")
    else:
        yield N_("A joker stands for any card in a set or a run. A meld still needs three cards.")
    if rules.max_jokers is None:
        yield N_("A meld may hold any number of jokers, or jokers alone.")
    elif rules.max_jokers:
        yield MOST_JOKERS(count=rules.max_jokers)
    yield example("melds", cards="QH QC JK")
    yield example("melds", cards="4S JK JK 7S")


@paragraph(
    "turned-up", N_("The turned-up card"), N_("face-up card, top card, open card, first round")
)
def turned_up(rules: BuliRules) -> Passages:
    yield N_(
        "The card that the dealer turned up is never drawn. It has one use: as you finish, it may "
        "complete any flush that this table plays, in place of a card that you hold. You cannot "
        "use it in the first round."
    )
    yield Reading(N_("The original lets it complete a flush. We allow it nothing else."))
    yield example("turned_up", cards="2H 3H 5H 5H 7H 9H JH QH KH 8C", turned_up="10H")
