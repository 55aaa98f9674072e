"""Yaniv's `GameType`: how it plugs into the app."""

from scorekeeper.rules.cards.card import ACE, JOKER, Card
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.scoring.moves import PinnedRuling
from scorekeeper.rules.yaniv.hand import YanivHand
from scorekeeper.rules.yaniv.house import PRESETS, YanivRules
from scorekeeper.rules.yaniv.intent import asked_by_cards, asked_by_sentence
from scorekeeper.rules.yaniv.questions import QUESTIONS, assess
from scorekeeper.rules.yaniv.rulebook import RULEBOOK
from scorekeeper.rules.yaniv.state import MOST_PLAYERS, YanivState


class YanivPinnedRuling(PinnedRuling):
    QUESTIONS = QUESTIONS


YANIV = GameType(
    key="yaniv",
    label=N_("Yaniv"),
    blurb=N_("Call low, beware the Assaf"),
    emblem=(Card(ACE, "S"), Card(2, "H"), JOKER),
    rules=YanivRules,
    presets=PRESETS,
    headline_rules=("penalty",),
    most_players=MOST_PLAYERS,
    state=YanivState,
    hand=YanivHand,
    own_moves=(YanivPinnedRuling,),
    questions=QUESTIONS,
    counting=QUESTIONS["worth"],
    asked_by_cards=asked_by_cards,
    asked_by_sentence=asked_by_sentence,
    assess=assess,
    rulebook=RULEBOOK,
    tallies={
        "call": N_("Calls"),
        "held": N_("Calls won"),
        "gave_assaf": N_("Assafs given"),
        "assaf": N_("Assafs taken"),
        "reset": N_("Exact landings"),
    },
    awards={
        "gave_assaf": N_("Most Assafs given"),
        "reset": N_("Most exact landings"),
        "held": N_("Most Yanivs"),
    },
    assaf_marks=("gave_assaf", "assaf"),
)
