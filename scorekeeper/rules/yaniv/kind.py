"""Yaniv, as a plug."""

from scorekeeper.rules.cards.card import ACE, JOKER, Card
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.scoring.arrangements import Pin
from scorekeeper.rules.yaniv.hand import YanivHand
from scorekeeper.rules.yaniv.house import PRESETS, YanivRules
from scorekeeper.rules.yaniv.questions import QUESTIONS
from scorekeeper.rules.yaniv.score import MOST_PLAYERS, YanivScore


class YanivPin(Pin):
    QUESTIONS = QUESTIONS


YANIV = Kind(
    key="yaniv",
    label=N_("Yaniv"),
    blurb=N_("Call low, beware the Assaf"),
    emblem=(Card(ACE, "S"), Card(2, "H"), JOKER),
    rules=YanivRules,
    presets=PRESETS,
    headline_rules=("call_limit", "penalty"),
    most_players=MOST_PLAYERS,
    score=YanivScore,
    hand=YanivHand,
    own_moves=(YanivPin,),
    questions=QUESTIONS,
    tallies={
        "call": N_("Calls"),
        "held": N_("Calls that held"),
        "gave_assaf": N_("Assafs given"),
        "assaf": N_("Assafs taken"),
        "reset": N_("Resets"),
    },
)
