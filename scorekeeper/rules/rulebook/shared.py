"""The paragraphs that are the same in every game's rulebook."""

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import N_, Label
from scorekeeper.rules.rulebook.paragraphs import Passages, Reading, filled, paragraph

SILENT = Reading(N_("The original does not cover this."))


def ace_in_runs(rules: HouseRules) -> Passages:
    if rules.get("ace_in_runs") == "low":
        yield N_("The ace is low. It comes before the two, and never after the king.")
        yield Reading(N_("The original does not say where the ace stands."))
    else:
        yield N_("The ace is low or high. It comes before the two, or after the king.")
    yield N_("A run never turns the corner: king, ace, two is not a run.")


@paragraph("in-out", N_("In and out"), N_("still in, already out, frozen total, keep playing"))
def in_out(rules: HouseRules) -> Passages:
    yield N_("A player is either in or out. Once you are out, your total stays as it was.")
    yield SILENT


@paragraph(
    "sitting-out",
    N_("Sitting out a hand"),
    N_("sit out, skip a hand, miss a hand, away, break, toilet, blank"),
)
def sitting_out(rules: HouseRules) -> Passages:
    yield N_(
        "Everyone who is in reports each hand, or sits it out and neither gains nor loses by it. "
        "A blank is never a zero. A hand needs two players."
    )
    yield SILENT


@paragraph(
    "never-all-out",
    N_("A hand never puts everyone out"),
    N_("everyone out, all out, both out, out together, nobody left, last two"),
)
def never_all_out(rules: HouseRules) -> Passages:
    yield N_(
        "If a hand would leave nobody in, the lowest total among those it put past the limit "
        "stays in. One such player wins. Several play on, and face the limit again after each hand."
    )
    yield Reading(N_("The original does not cover this, and a game needs a winner."))


@paragraph(
    "places", N_("Places"), N_("second place, ranking, order, who came last, same total, tie")
)
def places(rules: HouseRules) -> Passages:
    yield N_(
        "Those still in come first, lowest total first. Then come those who are out: the later, "
        "the better, and by total if they went out together. Equals share a place."
    )
    yield SILENT


@paragraph("seats", N_("Changing seats"), N_("swap seats, seating, move, change the dealer"))
def seats(rules: HouseRules) -> Passages:
    yield N_("Between hands the table may change the seating, and who deals or starts next.")
    yield SILENT


@paragraph(
    "adjusting",
    N_("Penalties and adjustments"),
    N_("misdeal, dealt too many, forgot to draw, false call, cheating, out of turn, fine"),
)
def adjusting(rules: HouseRules) -> Passages:
    yield N_(
        "For a misdeal, a false call or the like, the table may add or take off points, with a "
        "reason. The player must be in, and it can put them out."
    )
    yield SILENT


@paragraph("paper", N_("A game begun on paper"), N_("paper, continue, carry over, opening totals"))
def paper(rules: HouseRules) -> Passages:
    yield N_("A game begun on paper may open with each player’s standing so far.")
    yield SILENT


@paragraph(
    "rule-changes", N_("Changing the house rules"), N_("change the rules, change the limit, midway")
)
def rule_changes(rules: HouseRules) -> Passages:
    yield N_(
        "A change holds from the next hand, or from the start. It cannot hold from the start if "
        "it would make an earlier hand illegal."
    )
    if fixed := [Label(rule.label) for rule in rules.declared().values() if rule.start_only]:
        yield filled(N_("These change only from the start: %(rules)s."), rules=fixed)
    yield SILENT


@paragraph(
    "corrections",
    N_("Correcting a mistake"),
    N_("mistake, wrong score, miscounted, undo, fix, edit, delete, void, forgot a hand"),
)
def corrections(rules: HouseRules) -> Passages:
    yield N_(
        "Any entry can be replaced or voided, and the whole game is scored again. Later entries "
        "are never deleted. One that no longer fits is flagged until you mend it."
    )
    yield N_(
        "Meanwhile, a player who is missing from a hand sat it out. The cards of a player who "
        "should have been out still decide the hand, but that player neither gains nor loses. "
        "Anything else that no longer fits counts as nothing."
    )
    yield SILENT
