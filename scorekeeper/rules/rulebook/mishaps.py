"""What to do when play goes wrong, as far as every game agrees. Each game adds its own."""

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import (
    NO,
    YES,
    Chapter,
    OurReading,
    Paragraph,
    Passages,
    faq,
    paragraph,
)

CUSTOM = OurReading(
    N_("The original says nothing of mishaps. This is a common custom, which a table may overrule.")
)


@paragraph("customs", N_("Customs, not rules"))
def customs(rules: HouseRules) -> Passages:
    yield faq(
        "overrule",
        N_("Must we settle mishaps this way?"),
        NO,
        N_("The answers on mishaps are only common customs, which your table may overrule."),
    )
    yield faq(
        "mishap-score",
        N_("How is a mishap scored?"),
        None,
        N_("A cancelled hand is simply not entered, and a penalty is entered as an adjustment."),
    )
    yield CUSTOM


@paragraph("misdeal", N_("A misdeal"))
def misdeal(rules: HouseRules) -> Passages:
    yield faq(
        "misdeal",
        N_("What if the deal was wrong, or someone holds too many cards?"),
        None,
        N_(
            "After a misdeal, or if someone holds too many cards, the hand is cancelled with no "
            "score and dealt again, with the same dealer or starter."
        ),
    )
    yield faq(
        "seen-card",
        N_("What if a card is seen by accident?"),
        None,
        N_(
            "If a card is seen during the deal, its owner may have the hand dealt again, and if "
            "it is seen later, play goes on."
        ),
    )
    yield CUSTOM


@paragraph("old-throws", N_("The stock and the old throws"))
def old_throws(rules: HouseRules) -> Passages:
    yield faq(
        "empty-stock",
        N_("What if the stock runs out?"),
        None,
        N_(
            "When the stock runs out, leave the last throw where it is, and shuffle the other "
            "old throws into a new stock."
        ),
    )
    yield faq(
        "look-through",
        N_("May I look through the old throws?"),
        NO,
        N_("Only the last throw may be looked at."),
    )
    yield CUSTOM


@paragraph("wrong-play", N_("Out of turn, and other wrong plays"))
def wrong_play(rules: HouseRules) -> Passages:
    put_right = N_(
        "A play out of turn, or a throw or a take that is not allowed, is put right if the next "
        "player has not yet played, and otherwise it stands."
    )
    yield faq("play-early", N_("May I play out of turn?"), NO, put_right)
    yield faq("out-of-turn", N_("What if someone played out of turn?"), None, put_right)
    yield faq("wrong-play", N_("What if someone threw or took the wrong cards?"), None, put_right)
    yield CUSTOM


def joker_in_play() -> Passages:
    """Yield the questions about throwing, swapping and playing a joker."""
    yield faq(
        "throw-joker", N_("May I throw a joker?"), YES, N_("A joker is thrown like any card.")
    )
    yield faq(
        "swap-joker",
        N_("May I swap a card for someone’s joker?"),
        NO,
        N_("Nobody may swap a card for someone else’s joker."),
    )
    yield CUSTOM


def chapter(*own: Paragraph) -> Chapter:
    """Make the chapter on mishaps, from the shared paragraphs and a game's own."""
    return Chapter(N_("Mishaps"), (customs, misdeal, old_throws, wrong_play, *own))
