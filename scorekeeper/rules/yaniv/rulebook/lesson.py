"""Yaniv in a minute, under one table's rules."""

from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import Lesson, filled
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.rulebook import play, scoring
from scorekeeper.rules.yaniv.rulebook.examples import showdown

DEAL = N_("You get %(size)s cards, and points are bad.")
TURN = N_(
    "Throw one card, two or more of a rank, or a run of three or more in one suit. "
    "Then take a card, from the stock or the last throw."
)
CALL = N_("Holding %(limit)s or less, you may call “Yaniv!” instead.")
SCORE = {
    False: N_("If nobody beats you, you score 0, and the others their hands."),
    True: N_("If nobody beats you, everyone scores their hand."),
}
BEATEN = {
    True: N_("Someone holds the same as you, or less?"),
    False: N_("Someone holds less than you?"),
}
PENALTY = {
    True: N_("You score your hand plus %(penalty)s."),
    False: N_("You score %(penalty)s."),
}


def lesson(rules: YanivRules) -> Lesson:
    ending = [scoring.going_out] if rules.limit else []
    if rules.landing != "none" and (rules.limit or rules.landing != "reset"):
        ending.append(scoring.landing)
    steps = {
        N_("Cards"): [filled(DEAL, size=rules.hand_size), *play.worth(rules)],
        N_("Your turn"): [filled(TURN)],
        N_("Yaniv"): [
            filled(CALL, limit=rules.call_limit),
            filled(SCORE[rules.caller_scores_hand]),
        ],
        N_("Assaf"): [
            filled(BEATEN[rules.tie_is_assaf]),
            filled(PENALTY[rules.penalty_adds_hand], penalty=rules.penalty),
        ],
        N_("The end"): [paragraph.text(rules)[0] for paragraph in ending],
    }
    if rules.ending == "last_standing" and rules.limit:
        steps[N_("The end")].append(filled(N_("The last one in wins.")))
    else:
        steps[N_("The end")].append(scoring.winning.text(rules)[0])
    return Lesson(steps, list(showdown(rules, 9, 22)))
