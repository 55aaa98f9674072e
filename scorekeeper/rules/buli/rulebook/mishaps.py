"""What to do when a hand of buli goes wrong."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook import mishaps
from scorekeeper.rules.rulebook.mishaps import CUSTOM
from scorekeeper.rules.rulebook.paragraphs import NO, YES, Passages, faq, paragraph


@paragraph("throwing-back", N_("Throwing a card straight back"))
def throwing_back(rules: BuliRules) -> Passages:
    sentence = N_(
        "A card taken from the discards may not be thrown in the same turn, but one from the "
        "stock may go at once."
    )
    yield faq("throw-back", N_("May I throw back the discard that I just took?"), NO, sentence)
    yield faq("throw-drawn", N_("May I throw the card just drawn from the stock?"), YES, sentence)
    yield CUSTOM


@paragraph("thrown-joker", N_("A joker on the table"))
def thrown_joker(rules: BuliRules) -> Passages:
    yield from mishaps.joker_in_play()


@paragraph("false-finish", N_("An early or a false finish"))
def false_finish(rules: BuliRules) -> Passages:
    yield faq(
        "false-finish",
        N_("What if a rummy or a knock proves false?"),
        None,
        N_(
            "A false rummy or knock does not count: the player takes the cards back and play goes "
            "on, unless another hand was shown, and then the hand is dealt again."
        ),
    )
    yield faq(
        "first-turn",
        N_("May I finish on my first turn?"),
        YES,
        N_("A knock or any other finish is allowed on your very first turn."),
    )
    yield CUSTOM


CHAPTER = mishaps.chapter(throwing_back, thrown_joker, false_finish)
