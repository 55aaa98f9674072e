"""How a hand of buli is dealt and played."""

from scorekeeper.rules.buli.finishes import HAND_SIZE
from scorekeeper.rules.buli.house import MOST_PLAYERS, BuliRules
from scorekeeper.rules.buli.questions import MOST_KEPT
from scorekeeper.rules.reasons import N_, plural_phrase
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import (
    NO,
    OurReading,
    Passages,
    example,
    faq,
    filled,
    paragraph,
)

MOST_JOKERS = plural_phrase(
    "rulebook.most_jokers",
    "A joker stands for any card in a meld of three or more, with at most %(count)s joker in it.",
    "A joker stands for any card in a meld of three or more, with at most %(count)s jokers in it.",
)
AS_IN_GIN = OurReading(N_("The original only points to gin rummy, so we follow that game."))


@paragraph("aim", N_("The aim"))
def aim(rules: BuliRules) -> Passages:
    yield faq(
        "aim",
        N_("What is the aim of the game?"),
        None,
        N_(
            "Points are bad: draw and throw until your ten cards form melds, which are sets and "
            "runs."
        ),
    )
    yield faq(
        "melds",
        N_("What is a meld?"),
        None,
        N_(
            "A meld is three or more cards that are a set, all of one rank, or a run, in "
            "sequence in one suit."
        ),
    )
    yield faq(
        "finishes",
        N_("How does a hand end?"),
        None,
        N_(
            "A hand ends when someone has a rummy, with all ten cards melded, a knock, with nine "
            "melded and a two or a three, or a special hand."
        ),
    )
    yield N_(
        "The others then score the cards that they could not meld. A whole game is called a buli."
    )
    yield OurReading(
        N_(
            "The original speaks of gaining points, yet puts players out for them. We read the "
            "gains as bonuses that come off your total."
        )
    )


@paragraph("deal", N_("The deal"))
def deal(rules: BuliRules) -> Passages:
    text = N_("From 2 to %(most)s can play, with two decks and four jokers.")
    yield from shared.players_and_decks(filled(text, most=MOST_PLAYERS))
    dealt = N_(
        "Each player gets ten cards, but the dealer takes eleven, turns up the top card of the "
        "stock, and then throws one to start the discards."
    )
    yield faq("hand-size", N_("How many cards do we each get?"), HAND_SIZE, dealt)
    yield faq("dealer", N_("What does the dealer do?"), None, dealt)


@paragraph("new-deal", N_("Asking for a new deal"))
def new_deal(rules: BuliRules) -> Passages:
    may = N_(
        "Only straight after a hand’s first deal may you ask for new cards, keeping three "
        "at most, and anyone may veto it."
    )
    yield faq("new-deal", N_("When may I ask for a new deal?"), None, may)
    yield faq("new-deal-kept", N_("How many cards may I keep in a new deal?"), MOST_KEPT, may)
    yield faq(
        "veto",
        N_("What if someone objects to a new deal?"),
        None,
        N_("Any one player may veto a new deal, and after a veto nobody may ask."),
    )
    yield OurReading(
        N_("The original says “the first deal”. We read that as the first of each hand."),
        aside=True,
    )


@paragraph("who-starts", N_("Who deals"))
def who_starts(rules: BuliRules) -> Passages:
    passes = N_(
        "The table agrees who deals first, the deal then passes clockwise to the next player who "
        "is in, and the player after the dealer starts."
    )
    yield faq("who-deals", N_("Who deals next?"), None, passes)
    yield faq("who-starts", N_("Who starts?"), None, passes)
    yield shared.SILENT


@paragraph("turn", N_("Your turn"))
def turn(rules: BuliRules) -> Passages:
    yield from shared.turn(
        N_(
            "In your turn you draw one card, from the stock or the top of the discards, and "
            "then throw one."
        )
    )
    yield faq(
        "lay-down",
        N_("May I lay melds down during play?"),
        NO,
        N_("You keep your melds in your hand until someone finishes."),
    )
    yield OurReading(
        N_("The original names two piles. We read them as the stock and the discards.")
    )


@paragraph("sets", N_("Sets"))
def sets(rules: BuliRules) -> Passages:
    if rules.repeated_suits:
        a_set = N_("A set is three or more cards of one rank, and a suit may repeat.")
    else:
        a_set = N_("A set is three or four cards of one rank, each in a different suit.")
        yield AS_IN_GIN
    yield faq("sets", N_("What is a set?"), None, a_set)
    yield faq("pair", N_("Is a pair enough for a set?"), NO, a_set)
    yield faq("set-suits", N_("May a set hold the same suit twice?"), rules.repeated_suits, a_set)
    yield faq("big-set", N_("May a set have five cards?"), rules.repeated_suits, a_set)
    yield example("melds", cards="8S 8H 8C")
    yield example("melds", cards="5S 5S 5D")


@paragraph("runs", N_("Runs"))
def runs(rules: BuliRules) -> Passages:
    yield from shared.runs()
    yield faq(
        "two-melds", N_("May one card be in two melds?"), NO, N_("A card belongs to one meld only.")
    )
    yield example("melds", cards="9D 10D JD QD")
    yield example("melds", cards="5H 6D 7H")


@paragraph("ace-in-runs", N_("The ace in a run"))
def ace_in_runs(rules: BuliRules) -> Passages:
    yield from shared.ace_in_runs(rules)
    yield example("melds", cards="AD 2D 3D")
    yield example("melds", cards="QS KS AS")
    yield example("melds", cards="KH AH 2H")


@paragraph("jokers", N_("Jokers"))
def jokers(rules: BuliRules) -> Passages:
    most = rules.max_jokers
    if most == 0:
        wild = filled(N_("A joker may not be used in a meld."))
    elif most:
        wild = MOST_JOKERS(count=most)
    else:
        wild = filled(
            N_(
                "A joker stands for any card in a meld of three or more, which may hold any "
                "number of jokers, or jokers alone."
            )
        )
    yield faq("joker-in-run", N_("May a joker stand in a run?"), most != 0, wild)
    yield faq("joker-in-set", N_("May a joker stand in a set?"), most != 0, wild)
    yield faq(
        "many-jokers", N_("May a meld hold more than one joker?"), most is None or most > 1, wild
    )
    yield faq("jokers-alone", N_("Do jokers alone make a meld?"), most is None, wild)
    yield example("melds", cards="QH QC JK")
    yield example("melds", cards="4S JK JK 7S")


@paragraph("turned-up", N_("The turned-up card"))
def turned_up(rules: BuliRules) -> Passages:
    use = N_(
        "The turned-up card may not be used in the first round and is never drawn: it may only "
        "complete one of the three flushes as you finish, in place of a card that you hold."
    )
    yield faq("turned-up", N_("What is the turned-up card for?"), None, use)
    yield faq("turned-up-early", N_("May the turned-up card be used in the first round?"), NO, use)
    yield faq(
        "turned-up-other", N_("May I use the turned-up card for anything but a flush?"), NO, use
    )
    yield OurReading(N_("The original lets it complete a flush. We allow it nothing else."))
    yield example("turned_up", cards="2H 3H 5H 5H 7H 9H JH QH KH 8C", turned_up="10H")
