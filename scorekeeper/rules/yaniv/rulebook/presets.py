"""The ready-made ways to play Yaniv."""

from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import Passages, faq, filled, paragraph
from scorekeeper.rules.rulebook.shared import SILENT
from scorekeeper.rules.yaniv.house import PRESETS, YanivRules


@paragraph("presets", N_("Other ways to play"))
def presets(rules: YanivRules) -> Passages:
    quick = next(preset.changes for preset in PRESETS if preset.key == "quick")
    text = N_(
        "In the “Quick” game you call on %(call)s or less, and as soon as anyone passes %(limit)s "
        "the game ends and the lowest total wins."
    )
    yield faq(
        "quick",
        N_("What is the “Quick” game?"),
        None,
        filled(text, call=quick["call_limit"], limit=quick["limit"]),
    )
    yield faq(
        "halving",
        N_("What is the “Halving” game?"),
        None,
        N_("In the “Halving” game, a total that lands exactly on a multiple of 50 is halved."),
    )
    yield faq(
        "everyone-counts",
        N_("What is the “Everyone counts” game?"),
        None,
        N_(
            "In the “Everyone counts” game nobody scores 0 for winning: the caller and the "
            "challengers score their hands too."
        ),
    )
    yield SILENT
