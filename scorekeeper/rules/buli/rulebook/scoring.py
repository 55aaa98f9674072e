"""How the other hands are counted in buli, and how the game is won."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import Passages, Reading, example, filled, paragraph
from scorekeeper.rules.rulebook.shared import SILENT


@paragraph(
    "deadwood",
    N_("Deadwood"),
    N_("loose cards, leftover, lay off, add to a run, add to a set, undercut, scoring"),
)
def deadwood(rules: BuliRules) -> Passages:
    yield N_(
        "When someone finishes, the others lay down their melds. Your cards in no meld are your "
        "deadwood, and their value goes on your total."
    )
    yield N_(
        "You cannot lay cards off on another player’s melds. Holding less than the knocker earns "
        "nothing."
    )
    yield Reading(
        N_(
            "The original counts deadwood after a rummy; we count it after a knock too. It "
            "mentions no laying off and no undercut."
        )
    )
    yield example("deadwood", cards="3H 4H 5H 7S 7D 7C 2C 9D KS AD")


@paragraph(
    "values",
    N_("What cards are worth"),
    N_("value, points, count, ace worth, king worth, face cards, picture cards"),
)
def values(rules: BuliRules) -> Passages:
    yield filled(
        N_("Two to ten count their number. Jack, queen and king count 10. An ace counts %(ace)s."),
        ace=rules.ace_value,
    )


@paragraph("loose-joker", N_("A loose joker"), N_("joker worth, joker left in hand, joker points"))
def loose_joker(rules: BuliRules) -> Passages:
    yield filled(N_("A joker in no meld counts %(value)s."), value=rules.joker_value)
    yield Reading(N_("The original gives a loose joker no value."))


@paragraph(
    "declaring", N_("Laying your cards"), N_("rearrange, change my melds, laid wrong, declare")
)
def declaring(rules: BuliRules) -> Passages:
    yield N_(
        "If you just show your cards, you score the least deadwood that they allow. If you "
        "declare your melds, you score them as you laid them."
    )
    yield SILENT
    yield example("deadwood", cards="3H 4H 5H 6H / 9D 10D JD QD / 6S 6C")


@paragraph("throwing-in", N_("Throwing in"), N_("throw in, fold, give up, drop the hand"))
def throwing_in(rules: BuliRules) -> Passages:
    yield N_(
        "When someone finishes, you may throw in your hand instead of counting it. You add no "
        "points, but you are out unless you buy back."
    )
    if rules.unit:
        yield N_("You still pay the finisher.")
    yield Reading(N_("The original lets you throw in and sign up again, so we count you as out."))


@paragraph("below-zero", N_("Totals below 0"), N_("negative, minus, below zero, under zero"))
def below_zero(rules: BuliRules) -> Passages:
    if rules.below_zero:
        yield N_("A bonus may take your total below 0.")
        yield SILENT
    else:
        yield N_("A bonus takes your total down to 0 and no further. It never raises a total.")


@paragraph(
    "going-out",
    N_("Going out"),
    N_("exactly 100, over the limit, eliminated, lose, bust"),
    also=("kis_buli_limit",),
)
def going_out(rules: BuliRules) -> Passages:
    over = N_("You are out when your total goes over %(limit)s.")
    if rules.kis_buli == "short":
        yield filled(over, limit=rules.kis_buli_limit)
        yield Reading(N_("This is the limit of the kis buli, played here as the whole game."))
    elif rules.out_when == "over":
        yield filled(over, limit=rules.limit)
    else:
        yield filled(N_("You are out when your total reaches %(limit)s."), limit=rules.limit)


@paragraph("winning", N_("Winning the game"), N_("who wins, game over, end, last player"))
def winning(rules: BuliRules) -> Passages:
    yield N_("When a player goes out, the others play on. The last one in wins.")


@paragraph("leaving", N_("Leaving"), N_("leave, quit, go home"))
def leaving(rules: BuliRules) -> Passages:
    yield N_("A player who leaves is out. The only way back in is a buy-back.")
    yield SILENT
