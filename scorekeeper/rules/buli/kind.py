"""Buli, as a plug."""

from scorekeeper.rules.buli.hand import BuliHand
from scorekeeper.rules.buli.house import MOST_PLAYERS, PRESETS, BuliRules
from scorekeeper.rules.buli.questions import QUESTIONS
from scorekeeper.rules.buli.score import BuliScore, BuyBack
from scorekeeper.rules.cards.card import JACK, KING, QUEEN, Card
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.scoring.arrangements import Pin


class BuliPin(Pin):
    QUESTIONS = QUESTIONS


BULI = Kind(
    key="buli",
    label=N_("Buli"),
    blurb=N_("Hungarian knock rummy"),
    emblem=(Card(JACK, "D"), Card(QUEEN, "D"), Card(KING, "D")),
    rules=BuliRules,
    presets=PRESETS,
    headline_rules=("limit", "buy_back_units", "prize_units"),
    most_players=MOST_PLAYERS,
    score=BuliScore,
    hand=BuliHand,
    own_moves=(BuyBack, BuliPin),
    questions=QUESTIONS,
    tallies={
        "knock": N_("Knocks"),
        "rummy": N_("Rummies"),
        "special": N_("Special hands"),
        "buy_back": N_("Buy-backs"),
    },
)
