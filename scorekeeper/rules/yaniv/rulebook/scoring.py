"""How a hand of Yaniv ends and is scored, and how the game is won."""

from scorekeeper.rules.house import JUMP
from scorekeeper.rules.reasons import N_, counted
from scorekeeper.rules.rulebook.paragraphs import (
    Example,
    Passages,
    Reading,
    example,
    filled,
    paragraph,
)
from scorekeeper.rules.rulebook.shared import SILENT
from scorekeeper.rules.yaniv.house import YanivRules

SET_LENGTH = counted(
    "rulebook.set_length",
    "The game ends after %(count)s hand, or sooner if only one player is left in.",
    "The game ends after %(count)s hands, or sooner if only one player is left in.",
)


def _worth(total: int, suits: str = "SH") -> str:
    """A small hand of that value, so that an example fits any table's call limit."""
    if total > 20:
        return f"{_worth(total - 10, suits)} 10C"
    low = max(total // 3, total - 10)
    cards = (f"{rank}{suit}" for rank, suit in zip((low, total - low), suits, strict=True) if rank)
    return " ".join(cards) or "JK"


def _showdown(call: int, *others: str) -> Example:
    return example("showdown", caller=_worth(call), others=" / ".join(others), in_full=True)


def _usual_call(rules: YanivRules) -> int:
    return min(5, rules.call_limit)


@paragraph(
    "call",
    N_("Calling Yaniv"),
    N_("when can I call, must I call, call after throwing, declare, say Yaniv, call limit"),
)
def call(rules: YanivRules) -> Passages:
    yield filled(
        N_(
            "If your hand is worth %(limit)s or less, you may call “Yaniv!” instead of taking "
            "your turn. Play stops at once, and everyone shows their cards."
        ),
        limit=rules.call_limit,
    )
    yield N_("You never have to call. A call on a higher hand does not count.")
    yield Reading(
        N_("The original says that a low hand calls. We read that as a choice."), aside=True
    )
    yield example("call", cards=_worth(rules.call_limit))
    yield example("call", cards=_worth(rules.call_limit + 1, "DS"))


@paragraph(
    "call-holds",
    N_("When the call holds"),
    N_("successful call, caller scores, winner scores zero, winner gets 0, scoring"),
    as_written={"caller_scores_hand": (True,)},
)
def call_holds(rules: YanivRules) -> Passages:
    if rules.caller_scores_hand:
        yield N_("With no Assaf, the caller wins the hand. All score their hands, the caller too.")
    else:
        yield N_("With no Assaf, the caller wins and scores 0. The others score their hands.")
        yield Reading(
            N_(
                "The original has everyone count, and does not say what winning earns. Every "
                "other description that we found gives the caller 0."
            )
        )
    yield _showdown(_usual_call(rules), "2D 7C", "3C 9D KS")


@paragraph(
    "assaf",
    N_("Assaf"),
    N_("tie, draw, equal, same as the caller, same points, lower hand, less than me, asaf"),
)
def assaf(rules: YanivRules) -> Passages:
    if rules.tie_is_assaf:
        yield N_(
            "Anyone who holds the same as the caller, or less, is a challenger. With a "
            "challenger, the call fails: that is an Assaf. So a tie goes against the caller."
        )
    else:
        yield N_(
            "Anyone who holds less than the caller is a challenger. With a challenger, the call "
            "fails: that is an Assaf. A tie goes to the caller."
        )
    held = _usual_call(rules)
    yield _showdown(held, _worth(held, "DC"))


@paragraph("penalty", N_("The Assaf penalty"), N_("penalty, plus 30, failed call, caught, twice"))
def penalty(rules: YanivRules) -> Passages:
    if rules.penalty_adds_hand:
        text = N_("In an Assaf the caller scores their hand plus %(penalty)s.")
    else:
        text = N_("In an Assaf the caller scores %(penalty)s, and nothing for their hand.")
    yield filled(text, penalty=rules.penalty)
    yield N_("The penalty counts once, however many challenge.")


@paragraph(
    "challenger",
    N_("Who wins an Assaf"),
    N_("two challengers, two people Assaf, both lower, double Assaf, who gets zero"),
    as_written={"assaf_zero": ("nobody",)},
)
def challenger(rules: YanivRules) -> Passages:
    yield N_("The lowest challenger wins the hand. If several tie for lowest, they all win it.")
    yield {
        "lowest": N_("Whoever wins it scores 0. The others score their hands."),
        "challengers": N_("Every challenger scores 0. The others score their hands."),
        "nobody": N_("Winning it earns nothing: challengers score their hands like the others."),
        "all_others": N_("Everyone but the caller scores 0."),
    }[rules.assaf_zero]
    if rules.assaf_zero == "lowest":
        yield Reading(N_("The original says that a challenger wins, but not what that earns."))
    held = _usual_call(rules)
    lowest, low = _worth(max(0, held - 2), "DC"), _worth(max(1, held - 1), "HS")
    yield _showdown(held, lowest, low, "9D KS")


@paragraph("streak", N_("A streak of calls"), N_("streak, three wins in a row, bonus, negative"))
def streak(rules: YanivRules) -> Passages:
    if not rules.streak_bonus:
        yield N_("There is no bonus for winning several hands in a row.")
        return
    yield filled(
        N_(
            "Count your successful calls in consecutive hands. From call number %(length)s on, "
            "each takes %(bonus)s off your points. Totals may go below 0."
        ),
        length=rules.streak_length,
        bonus=rules.streak_bonus,
    )


@paragraph(
    "who-starts",
    N_("Who starts"),
    N_("who goes first, who deals, next hand, begins, leads, dealer"),
)
def who_starts(rules: YanivRules) -> Passages:
    yield N_(
        "Agree who starts the first hand. After that, the winner of a hand starts the next. Among "
        "tied challengers, it is the first clockwise from the caller. If that player is out, it "
        "is the next one in."
    )
    yield SILENT


@paragraph(
    "landing",
    N_("Landing on an exact total"),
    N_("exactly 200, exactly 100, exactly 50, on the limit, reset, back to zero, halve, half"),
)
def landing(rules: YanivRules) -> Passages:
    if rules.landing == "none" or (rules.landing == "reset" and rules.limit is None):
        yield N_("Nothing happens when you land on an exact total.")
        return
    if rules.landing == "reset":
        yield filled(N_("Land exactly on %(limit)s, and you go back to 0."), limit=rules.limit)
    elif isinstance(rules.landing, tuple):
        jumps = [JUMP(total=total, to=to) for total, to in rules.landing]
        yield filled(
            N_("Land exactly on one of these totals, and it drops: %(jumps)s."), jumps=jumps
        )
    elif rules.landing.startswith("halve"):
        yield filled(
            N_("Land exactly on a positive multiple of %(step)s, and your total is halved."),
            step={"halve_100s": 100, "halve_50s": 50}[rules.landing],
        )
    else:
        yield filled(
            N_("Land exactly on a positive multiple of 50, and %(points)s comes off your total."),
            points={"minus_50": 50, "minus_25": 25}[rules.landing],
        )
    yield N_(
        "That holds after an Assaf penalty too. It happens once in a hand, only if the hand added "
        "to your total, and never above the limit. Joining or an adjustment does not set it off."
    )
    yield Reading(
        N_("The original does not say whether a hand of 0 lands you again. We say no."), aside=True
    )


@paragraph(
    "going-out", N_("Going out"), N_("over the limit, over 200, 201, eliminated, lose, bust")
)
def going_out(rules: YanivRules) -> Passages:
    if rules.limit is None:
        yield N_("There is no limit, so no total puts you out.")
    elif rules.out_when == "over":
        yield filled(N_("You are out when your total goes over %(limit)s."), limit=rules.limit)
    else:
        yield filled(N_("You are out when your total reaches %(limit)s."), limit=rules.limit)
        if rules.landing != "none":
            yield N_("A landing comes first, and may save you.")


@paragraph("winning", N_("Winning the game"), N_("who wins, game over, end, how many hands"))
def winning(rules: YanivRules) -> Passages:
    if rules.ending == "hands":
        yield SET_LENGTH(count=rules.hand_count)
    elif rules.limit is None:
        yield N_("With no limit, the game goes on until the table stops, or only one is left.")
    elif rules.ending == "first_out":
        yield N_("The game ends as soon as a hand or an adjustment puts anyone out.")
    else:
        yield N_("When a player goes out, the others play on. The last one in wins.")
        yield Reading(N_("The original says who loses, but not whether the others go on."))
        return
    yield N_("The lowest total among those in wins. A tie is shared.")
    if rules.ending == "last_standing":
        yield SILENT


@paragraph("joining", N_("Joining late"), N_("new player, newcomer, arrive late, add a player"))
def joining(rules: YanivRules) -> Passages:
    yield N_(
        "A newcomer joins between hands, on the highest total among those in. They take the last "
        "seat unless they name another."
    )
    yield SILENT


@paragraph("leaving", N_("Leaving"), N_("leave, quit, go home, come back, rejoin, buy back"))
def leaving(rules: YanivRules) -> Passages:
    yield N_(
        "A player who leaves is out. They may join again, on their own total or the highest "
        "among those in, whichever is higher."
    )
    yield N_("A player who went out on points cannot come back.")
    yield SILENT


@paragraph("ending-early", N_("Stopping early"), N_("stop, end early, no time, abandon"))
def ending_early(rules: YanivRules) -> Passages:
    yield N_("The table may stop after any hand.")
    yield N_("The lowest total among those in wins. A tie is shared.")
    yield SILENT
