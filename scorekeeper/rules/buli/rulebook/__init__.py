"""Buli's rulebook, in the order in which a newcomer learns the game."""

from scorekeeper.rules.buli.rulebook import finishes, kis_buli, mishaps, money, play, scoring
from scorekeeper.rules.buli.rulebook.lesson import lesson
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import Chapter, Rulebook

RULEBOOK = Rulebook(
    Chapter(N_("The basics"), (play.aim, play.deal, play.new_deal, play.who_starts)),
    Chapter(
        N_("Playing a hand"),
        (play.turn, play.sets, play.runs, play.ace_in_runs, play.jokers, play.turned_up),
    ),
    Chapter(
        N_("Ending a hand"),
        (
            finishes.knock,
            finishes.rummy,
            finishes.special_hands,
            finishes.suit_flush,
            finishes.figure_flush,
            finishes.piccolo,
            finishes.royal_flush,
        ),
    ),
    Chapter(
        N_("Counting a hand"),
        (
            scoring.deadwood,
            scoring.values,
            scoring.loose_joker,
            scoring.declaring,
            scoring.throwing_in,
        ),
    ),
    Chapter(
        N_("Totals and winning"),
        (
            scoring.below_zero,
            scoring.going_out,
            shared.never_all_out,
            money.buy_back,
            money.reopening,
            scoring.winning,
            kis_buli.kis_buli,
            shared.places,
            shared.standings,
        ),
    ),
    Chapter(N_("Money"), (money.stakes, money.payments, money.prize, money.kitty, money.settling)),
    mishaps.CHAPTER,
    Chapter(
        N_("Between hands"),
        (
            shared.in_out,
            shared.sitting_out,
            money.joining,
            scoring.leaving,
            shared.seats,
            shared.adjusting,
            money.ending_early,
            shared.paper,
            shared.own_rules,
            shared.rule_changes,
            shared.corrections,
        ),
    ),
    lesson=lesson,
    quarrels=(
        "knock",
        "buy-back",
        "joker-value",
        "ace-high",
        "set-suits",
        "lay-off",
        "turned-up",
        "new-deal",
    ),
)
