"""What to do when a hand of Yaniv goes wrong."""

from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook import mishaps
from scorekeeper.rules.rulebook.mishaps import CUSTOM
from scorekeeper.rules.rulebook.paragraphs import NO, YES, Passages, faq, filled, paragraph
from scorekeeper.rules.yaniv.house import YanivRules

FALSE_CALL = "false-call"


@paragraph("slips", N_("Slips in a turn"))
def slips(rules: YanivRules) -> Passages:
    throw_first = N_(
        "The throw comes before the draw, so whoever drew first throws now, from the cards that "
        "they held before."
    )
    yield faq("throw-after-draw", N_("May I throw after drawing?"), NO, throw_first)
    yield faq("drew-first", N_("What if someone drew before throwing?"), None, throw_first)
    yield faq(
        "take-back",
        N_("May I take back my own throw?"),
        NO,
        N_("Only the previous player’s throw is on offer, never your own."),
    )
    yield faq(
        "slap-on-others",
        N_("May I slap down on someone else’s throw?"),
        NO,
        N_("Nobody may slap down on someone else’s throw, even where the slap-down is played."),
    )
    yield CUSTOM


@paragraph("thrown-joker", N_("A joker on the table"))
def thrown_joker(rules: YanivRules) -> Passages:
    yield from mishaps.joker_in_play()
    yield faq(
        "take-joker",
        N_("May I take a joker that was thrown?"),
        None,
        N_(
            "A thrown joker is taken like any card: from where a card may be taken, and so "
            "never from the middle of a run."
        ),
    )


@paragraph("when-to-call", N_("A call at the wrong time"))
def when_to_call(rules: YanivRules) -> Passages:
    yield faq(
        "late-call",
        N_("May I call after throwing or drawing, or out of turn?"),
        NO,
        N_(
            "A call is made instead of a turn, so after throwing or drawing, or out of turn, it "
            "waits for your next turn."
        ),
    )
    yield faq(
        "first-turn",
        N_("May I call on my first turn?"),
        YES,
        N_("A call is allowed on your very first turn."),
    )
    yield faq(
        "after-call",
        N_("Is there one more round after a call?"),
        NO,
        N_("After a call play stops at once, and everyone shows their cards."),
    )
    yield faq(
        "keep-quiet",
        N_("May I keep quiet about a hand that beats the call?"),
        NO,
        N_("A hand that beats the call must be shown too, and is an Assaf, wanted or not."),
    )
    yield CUSTOM


@paragraph(FALSE_CALL, N_("A false call"), also=("penalty", "call_limit"))
def false_call(rules: YanivRules) -> Passages:
    text = N_(
        "A call on more than %(limit)s does not count: the table may give the caller a penalty "
        "of %(penalty)s, and the hand is dealt again."
    )
    yield faq(
        FALSE_CALL,
        N_("What if someone called with too high a hand?"),
        None,
        filled(text, limit=rules.call_limit, penalty=rules.penalty),
        penalty=rules.penalty,
    )
    yield CUSTOM


CHAPTER = mishaps.chapter(slips, thrown_joker, when_to_call, false_call)
