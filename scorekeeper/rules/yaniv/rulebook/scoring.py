"""How a hand of Yaniv ends and is scored, and how the game is won."""

from scorekeeper.rules.reasons import N_, Reason, plural_phrase
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import (
    NO,
    YES,
    OurReading,
    Passages,
    faq,
    filled,
    paragraph,
)
from scorekeeper.rules.rulebook.shared import SILENT
from scorekeeper.rules.yaniv.house import JUMP, YanivRules
from scorekeeper.rules.yaniv.rulebook.examples import call_on, showdown, usual_call
from scorekeeper.rules.yaniv.state import landing as lands_on

SET_LENGTH = plural_phrase(
    "rulebook.set_length",
    "The game ends after %(count)s hand, or sooner with one player left, and the lowest total "
    "among those in wins.",
    "The game ends after %(count)s hands, or sooner with one player left, and the lowest total "
    "among those in wins.",
)


@paragraph("call", N_("Calling Yaniv"))
def call(rules: YanivRules) -> Passages:
    may = filled(
        N_(
            "If your hand is worth %(limit)s or less, you may call “Yaniv!” instead of taking "
            "your turn, though you never have to."
        ),
        limit=rules.call_limit,
    )
    yield faq("call", N_("When may I call?"), None, may)
    yield faq("call-limit", N_("What is the highest hand that may call?"), rules.call_limit, may)
    yield faq("must-call", N_("Must I call when I can?"), NO, may)
    yield OurReading(
        N_("The original says that a low hand calls. We read that as a choice."), aside=True
    )
    yield from call_on(rules.call_limit, rules)
    yield from call_on(rules.call_limit + 1, rules)


@paragraph("call-holds", N_("When the call holds"), as_written={"caller_scores_hand": (True,)})
def call_holds(rules: YanivRules) -> Passages:
    if rules.caller_scores_hand:
        scores = N_(
            "With no Assaf the caller wins, but everyone scores their hand, the caller too."
        )
    else:
        scores = N_("With no Assaf the caller wins and scores 0, and the others score their hands.")
        yield OurReading(
            N_(
                "The original has everyone count, and does not say what winning earns. Every "
                "other description that we found gives the caller 0."
            )
        )
    yield faq(
        "caller-score",
        N_("What do I score if my call holds?"),
        None if rules.caller_scores_hand else 0,
        scores,
    )
    yield faq("others-score", N_("What do the others score when a call holds?"), None, scores)
    yield from showdown(rules, 9, 22)


@paragraph("assaf", N_("Assaf"))
def assaf(rules: YanivRules) -> Passages:
    if rules.tie_is_assaf:
        beats = N_(
            "Anyone who holds the same as the caller, or less, beats the call: a tie is an "
            "Assaf, and the caller loses."
        )
    else:
        beats = N_("Only a hand lower than the caller’s is an Assaf: on a tie the caller wins.")
    yield faq("assaf", N_("What is an Assaf?"), None, beats)
    yield faq("tie", N_("Is a tie with the caller an Assaf?"), rules.tie_is_assaf, beats)
    yield N_("Whoever beats the call is a challenger.")
    yield from showdown(rules, usual_call(rules))


@paragraph("penalty", N_("The Assaf penalty"))
def penalty(rules: YanivRules) -> Passages:
    if rules.penalty_adds_hand:
        text = N_(
            "In an Assaf the caller scores their hand plus %(penalty)s, once, however many "
            "beat the call."
        )
    else:
        text = N_(
            "In an Assaf the caller scores %(penalty)s and nothing for their hand, once, "
            "however many beat the call."
        )
    scores = filled(text, penalty=rules.penalty)
    yield faq("penalty", N_("How big is the Assaf penalty?"), rules.penalty, scores)
    yield faq("penalty-and-hand", N_("What does the caller score in an Assaf?"), None, scores)
    yield faq("penalty-twice", N_("Do two challengers double the penalty?"), NO, scores)


@paragraph("challenger", N_("Who wins an Assaf"), as_written={"assaf_zero": ("nobody",)})
def challenger(rules: YanivRules) -> Passages:
    wins = {
        "lowest": N_(
            "In an Assaf the lowest challenger wins and scores 0, as do all who tie for lowest, "
            "and the other players score their hands."
        ),
        "challengers": N_(
            "In an Assaf every challenger scores 0, and whoever of them is lowest wins the hand."
        ),
        "nobody": N_(
            "In an Assaf the lowest challenger wins, as do all who tie for lowest, but they score "
            "their hands like the other players."
        ),
        "all_others": N_(
            "In an Assaf everyone but the caller scores 0, and whoever is lowest wins the hand."
        ),
    }[rules.assaf_zero]
    yield faq("challenger", N_("Who wins an Assaf, and what do the others score?"), None, wins)
    yield faq("tied-challengers", N_("Do challengers who tie all win?"), YES, wins)
    if rules.assaf_zero == "lowest":
        yield OurReading(N_("The original says that a challenger wins, but not what that earns."))
    held = usual_call(rules)
    yield from showdown(rules, max(0, held - 2), max(1, held - 1), 19)


@paragraph("streak", N_("A streak of calls"))
def streak(rules: YanivRules) -> Passages:
    if rules.streak_bonus:
        text = N_(
            "When your calls hold in consecutive hands, call number %(length)s and each after "
            "it takes %(bonus)s off your points."
        )
        bonus = filled(text, length=rules.streak_length, bonus=rules.streak_bonus)
    else:
        bonus = filled(N_("There is no bonus for winning several hands in a row."))
    yield faq("streak", N_("Is there a bonus for calls in a row?"), bool(rules.streak_bonus), bonus)
    if rules.streak_bonus:
        yield N_("Totals may go below 0.")


@paragraph("who-starts", N_("Who starts"))
def who_starts(rules: YanivRules) -> Passages:
    yield faq(
        "who-starts",
        N_("Who starts?"),
        None,
        N_(
            "The winner of a hand, caller or challenger, starts the next, and the table agrees who "
            "starts the first."
        ),
    )
    yield faq(
        "starts-after-tie",
        N_("Who starts if challengers tie, or the winner is out?"),
        None,
        N_(
            "Of tied challengers the first clockwise from the caller starts, and if whoever should "
            "start is out, the next one in does."
        ),
    )
    yield SILENT


@paragraph("landing", N_("Landing on an exact total"))
def landing(rules: YanivRules) -> Passages:
    lands = rules.landing != "none" and (rules.landing != "reset" or rules.limit is not None)
    nothing = filled(N_("Nothing happens when you land on an exact total."))
    if not lands and rules.limit and rules.out_when == "reached":
        text = N_("No exact total drops, so on exactly %(limit)s you are out.")
        nothing = filled(text, limit=rules.limit)
    where = _where_one_lands(rules) if lands else nothing
    yield faq("landing", N_("What if I land exactly on the limit?"), None, where)
    yield faq("round-totals", N_("What if I land on 50, 100 or 150?"), None, where)
    yield faq("landing-together", N_("Can two players land in the same hand?"), lands, where)
    yield faq(
        "landing-penalty",
        N_("Does a landing count after an Assaf penalty?"),
        lands,
        N_("A landing counts after an Assaf penalty too.") if lands else nothing,
    )
    yield faq(
        "landing-unearned",
        N_("Does a landing count without points from a hand?"),
        NO,
        N_(
            "A landing happens once in a hand, never above the limit, and only if the hand added "
            "to your total: a hand of 0, joining or an adjustment does not set it off."
        )
        if lands
        else nothing,
    )
    if lands:
        yield OurReading(
            N_("The original does not say whether a hand of 0 lands you again. We say no."),
            aside=True,
        )


def _where_one_lands(rules: YanivRules) -> Reason:
    if rules.landing == "reset":
        return filled(
            N_("Everyone who lands exactly on %(limit)s goes back to 0, and no other total drops."),
            limit=rules.limit,
        )
    if isinstance(rules.landing, tuple):
        jumps = [JUMP(total=total, to=to) for total, to in rules.landing]
        return filled(
            N_("Land exactly on one of these totals, and it drops: %(jumps)s."), jumps=jumps
        )
    if rules.landing.startswith("halve"):
        return filled(
            N_("Land exactly on a positive multiple of %(step)s, and your total is halved."),
            step={"halve_100s": 100, "halve_50s": 50}[rules.landing],
        )
    return filled(
        N_("Land exactly on a positive multiple of 50, and %(points)s comes off your total."),
        points={"minus_50": 50, "minus_25": 25}[rules.landing],
    )


@paragraph("going-out", N_("Going out"))
def going_out(rules: YanivRules) -> Passages:
    if rules.limit is None:
        out = filled(N_("There is no limit, so no total puts you out."))
    elif rules.out_when == "over":
        out = filled(N_("You are out when your total goes over %(limit)s."), limit=rules.limit)
    elif (to := lands_on(rules.limit, rules)) is None:
        out = filled(N_("You are out when your total reaches %(limit)s."), limit=rules.limit)
    else:
        out = filled(
            N_(
                "You are out when your total reaches %(limit)s, unless a hand lands you exactly "
                "on it and takes you back to %(to)s."
            ),
            limit=rules.limit,
            to=to,
        )
    yield shared.going_out(out)


@paragraph("winning", N_("Winning the game"))
def winning(rules: YanivRules) -> Passages:
    if rules.ending == "hands":
        yield from shared.winning(SET_LENGTH(count=rules.hand_count), YES)
    elif rules.limit is None:
        yield from shared.winning(
            N_(
                "With no limit, the game goes on until the table stops or only one is left, and "
                "the lowest total among those in wins."
            ),
            YES,
        )
    elif rules.ending == "first_out":
        yield from shared.winning(
            N_(
                "The game ends as soon as a hand or an adjustment puts anyone out, and the lowest "
                "total among those in wins."
            ),
            NO,
        )
    else:
        yield from shared.winning(shared.LAST_ONE_WINS, YES)
        yield OurReading(N_("The original says who loses, but not whether the others go on."))
        return
    yield N_("A tie is shared.")
    if rules.ending == "last_standing":
        yield SILENT


@paragraph("joining", N_("Joining late"))
def joining(rules: YanivRules) -> Passages:
    yield from shared.joining(shared.JOINS)
    yield SILENT


@paragraph("leaving", N_("Leaving"))
def leaving(rules: YanivRules) -> Passages:
    yield faq(
        "leaving",
        N_("What if someone leaves, or wants to return?"),
        None,
        N_(
            "Whoever leaves is out while the others play on, and may join again on their own total "
            "or the highest among those in, whichever is higher."
        ),
    )
    yield faq(
        "buy-back",
        N_("I am out. Can I come back?"),
        NO,
        N_(
            "A player who went out on points cannot come back, though one who left the game may "
            "join again."
        ),
    )
    yield SILENT


@paragraph("ending-early", N_("Stopping early"))
def ending_early(rules: YanivRules) -> Passages:
    yield shared.ending_early()
    yield SILENT
