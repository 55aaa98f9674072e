"""The kis buli. A table that does not play it is still told how it goes."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.rulebook.money import for_money
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import (
    OurReading,
    Passages,
    faq,
    filled,
    paragraph,
)


@paragraph("kis-buli", N_("Kis buli"), as_written={"kis_buli": ("side", "short")})
def kis_buli(rules: BuliRules) -> Passages:
    played = {
        "off": N_(
            "The kis buli, or small buli, is an optional contest that this table does not play."
        ),
        "side": N_("This table plays the kis buli, or small buli, as a contest inside the buli."),
        "short": N_("At this table the whole game is a kis buli, or small buli."),
    }[rules.kis_buli]
    yield faq("kis-buli-played", N_("Do we play the kis buli?"), rules.kis_buli != "off", played)
    # Where it is off its figures cannot be set, so the usual ones are told.
    figures = BuliRules() if rules.kis_buli == "off" else rules
    limit, ante = figures.kis_buli_limit, rules.money(figures.ante_units)
    if rules.unit:
        text = N_(
            "Where the kis buli is the whole game, you are out over %(limit)s, and its winner "
            "takes the kitty but no prize."
        )
    else:
        text = N_("Where the kis buli is the whole game, you are out over %(limit)s.")
    short = filled(text, limit=limit)
    if rules.kis_buli == "short":
        won = dropped = together = short
    else:
        won = filled(
            N_(
                "The kis buli is won by the last starting player who is still in the buli and has "
                "never gone over %(limit)s."
            ),
            limit=limit,
        )
        dropped = filled(
            N_(
                "Only the starting players contend for the kis buli, in which exactly %(limit)s "
                "is still safe, and whoever goes over it or is out of the buli drops out for "
                "good."
            ),
            limit=limit,
        )
        together = filled(
            N_(
                "If all who are left would drop out of the kis buli together, the lowest of them "
                "still in the buli remain, and if none is, it has no winner."
            )
        )
    yield faq("kis-buli", N_("What is the kis buli, and who wins it?"), None, won)
    yield faq("kis-buli-out", N_("Who is in the kis buli, and who drops out?"), None, dropped)
    yield faq(
        "kis-buli-together", N_("What if all drop out of the kis buli at once?"), None, together
    )
    text = N_(
        "For the kis buli each starting player puts %(ante)s in the kitty, and its winner takes "
        "the kitty as it stands then, while later fees go to the winner of the buli."
    )
    staked = filled(text, ante=ante)
    yield for_money(rules, "kis-buli-ante", N_("What do we put in for the kis buli?"), ante, staked)
    yield for_money(
        rules, "kis-buli-prize", N_("What does the winner of the kis buli get?"), None, staked
    )
    yield faq("kis-buli-short", N_("What if we play only a kis buli?"), None, short)
    yield OurReading(N_("The original says only that the last player within 50 takes the kitty."))
