"""How the other hands are counted in buli, and how the game is won."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.solver import card_value
from scorekeeper.rules.reasons import N_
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
from scorekeeper.rules.rulebook.shared import LAST_ONE_WINS, SILENT


@paragraph("deadwood", N_("Points left (deadwood)"))
def deadwood(rules: BuliRules) -> Passages:
    yield faq(
        "deadwood",
        N_("What do I score when someone else finishes?"),
        None,
        N_(
            "When someone finishes, by a knock too, everyone else scores their deadwood: the cards "
            "that are in no meld, while melded cards count nothing."
        ),
    )
    yield faq(
        "possible-totals",
        N_("Can the deadwood be any figure?"),
        NO,
        N_("A figure that no ten cards can leave is refused."),
    )
    yield faq(
        "lay-off",
        N_("May I lay off on another’s melds?"),
        NO,
        N_("Nobody may add cards to another player’s melds."),
    )
    yield faq(
        "undercut",
        N_("Is there an undercut if I hold less than the knocker?"),
        NO,
        N_(
            "There is no undercut: the knock stands, and you score your deadwood however low it is."
        ),
    )
    yield OurReading(
        N_(
            "The original counts deadwood after a rummy; we count it after a knock too. It "
            "mentions no laying off and no undercut."
        )
    )
    yield example("deadwood", cards="3H 4H 5H 7S 7D 7C 2C 9D KS AD")


@paragraph("values", N_("What cards are worth"))
def values(rules: BuliRules) -> Passages:
    text = N_(
        "Two to ten count their number, jack, queen and king 10, an ace %(ace)s, and a "
        "loose joker %(joker)s."
    )
    sentence = filled(text, ace=rules.ace_value, joker=rules.joker_value)
    yield from shared.values(sentence, lambda card: card_value(card, rules))


@paragraph("loose-joker", N_("A loose joker"))
def loose_joker(rules: BuliRules) -> Passages:
    value = rules.joker_value
    yield faq(
        "joker-value",
        N_("What is a loose joker worth?"),
        value,
        filled(N_("A joker in no meld counts %(value)s, and one in a meld nothing."), value=value),
    )
    yield OurReading(N_("The original gives a loose joker no value."))


@paragraph("declaring", N_("Laying your cards"))
def declaring(rules: BuliRules) -> Passages:
    yield faq(
        "declaring",
        N_("What if my cards could be laid for less?"),
        None,
        N_(
            "Melds that you declare score as you laid them, but if you just show your cards "
            "you score the least deadwood that they allow."
        ),
    )
    yield SILENT
    yield example("deadwood", cards="3H 4H 5H 6H / 9D 10D JD QD / 6S 6C")


@paragraph("throwing-in", N_("Throwing in"))
def throwing_in(rules: BuliRules) -> Passages:
    if rules.unit:
        may = N_(
            "When someone finishes you may throw in your hand: you add no points, but you still "
            "pay the finisher, and you are out."
        )
    else:
        may = N_(
            "When someone finishes you may throw in your hand: you add no points, but you are out."
        )
    yield faq("throw-in", N_("What happens if I throw in my hand?"), None, may)
    yield faq("throw-in-pays", N_("Do I pay if I throw in?"), bool(rules.unit), may)
    if rules.max_buy_backs != 0:
        yield N_("A buy-back brings you in again.")
    yield OurReading(
        N_("The original lets you throw in and sign up again, so we count you as out.")
    )


@paragraph("below-zero", N_("Totals below 0"))
def below_zero(rules: BuliRules) -> Passages:
    if rules.below_zero:
        floor = N_("A bonus may take your total below 0.")
        yield SILENT
    else:
        floor = N_("A bonus takes your total down to 0 and no further, and never raises it.")
    yield faq("below-zero", N_("Can a total go below 0?"), rules.below_zero, floor)


@paragraph("going-out", N_("Going out"), also=("kis_buli_limit",))
def going_out(rules: BuliRules) -> Passages:
    over = N_("You are out when your total goes over %(limit)s.")
    if rules.kis_buli == "short":
        out = filled(over, limit=rules.kis_buli_limit)
        yield OurReading(N_("This is the limit of the kis buli, played here as the whole game."))
    elif rules.out_when == "over":
        out = filled(over, limit=rules.limit)
    else:
        out = filled(N_("You are out when your total reaches %(limit)s."), limit=rules.limit)
    yield shared.going_out(out)


@paragraph("winning", N_("Winning the game"))
def winning(rules: BuliRules) -> Passages:
    yield from shared.winning(LAST_ONE_WINS, YES)


@paragraph("leaving", N_("Leaving"))
def leaving(rules: BuliRules) -> Passages:
    yield faq(
        "leaving",
        N_("What if someone leaves, or wants to return?"),
        None,
        N_("A player who leaves is out, and the only way back in is a buy-back."),
    )
    yield SILENT
