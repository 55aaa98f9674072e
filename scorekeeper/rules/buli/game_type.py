"""Buli's `GameType`: how it plugs into the app."""

from scorekeeper.rules.buli.hand import BuliHand
from scorekeeper.rules.buli.house import MOST_PLAYERS, PRESETS, BuliRules
from scorekeeper.rules.buli.intent import asked_by_cards, asked_by_sentence
from scorekeeper.rules.buli.questions import QUESTIONS, assess
from scorekeeper.rules.buli.rulebook import RULEBOOK
from scorekeeper.rules.buli.state import BuliState, BuyBack
from scorekeeper.rules.cards.card import JACK, KING, QUEEN, Card
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.scoring.moves import PinnedRuling


class BuliPinnedRuling(PinnedRuling):
    QUESTIONS = QUESTIONS


BULI = GameType(
    key="buli",
    label=N_("Buli"),
    blurb=N_("Hungarian knock rummy"),
    emblem=(Card(JACK, "D"), Card(QUEEN, "D"), Card(KING, "D")),
    rules=BuliRules,
    presets=PRESETS,
    headline_rules=("limit", "buy_back_units", "prize_units"),
    most_players=MOST_PLAYERS,
    state=BuliState,
    hand=BuliHand,
    own_moves=(BuyBack, BuliPinnedRuling),
    questions=QUESTIONS,
    counting=QUESTIONS["deadwood"],
    asked_by_cards=asked_by_cards,
    asked_by_sentence=asked_by_sentence,
    assess=assess,
    rulebook=RULEBOOK,
    tallies={
        "knock": N_("Knocks"),
        "rummy": N_("Rummies"),
        "special": N_("Special hands"),
        "buy_back": N_("Buy-backs"),
    },
    awards={
        "special": N_("Most special hands"),
        "rummy": N_("Most rummies"),
        "buy_back": N_("Most buy-backs"),
        "knock": N_("Most knocks"),
    },
)
