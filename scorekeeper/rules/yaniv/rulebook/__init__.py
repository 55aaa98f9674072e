"""Yaniv's rulebook, in the order in which a newcomer learns the game."""

from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import Chapter, Rulebook
from scorekeeper.rules.yaniv.rulebook import mishaps, play, presets, scoring
from scorekeeper.rules.yaniv.rulebook.lesson import lesson

RULEBOOK = Rulebook(
    Chapter(N_("The basics"), (play.aim, play.deal, play.values)),
    Chapter(
        N_("Playing a hand"),
        (
            play.turn,
            play.throws,
            play.sets,
            play.runs,
            play.ace_in_runs,
            play.jokers,
            play.taking,
            play.slapdown,
        ),
    ),
    Chapter(
        N_("Ending a hand"),
        (
            scoring.call,
            scoring.call_holds,
            scoring.assaf,
            scoring.penalty,
            scoring.challenger,
            scoring.streak,
            scoring.who_starts,
        ),
    ),
    Chapter(
        N_("Totals and winning"),
        (
            scoring.landing,
            scoring.going_out,
            shared.never_all_out,
            scoring.winning,
            shared.places,
            shared.standings,
        ),
    ),
    mishaps.CHAPTER,
    Chapter(
        N_("Between hands"),
        (
            shared.in_out,
            shared.sitting_out,
            scoring.joining,
            scoring.leaving,
            shared.seats,
            shared.adjusting,
            scoring.ending_early,
            shared.paper,
            presets.presets,
            shared.own_rules,
            shared.rule_changes,
            shared.corrections,
        ),
    ),
    lesson=lesson,
    quarrels=(
        "tie",
        "joker-in-set",
        "taking",
        "ace-high",
        "call",
        "penalty",
        "landing",
        "empty-stock",
    ),
)
