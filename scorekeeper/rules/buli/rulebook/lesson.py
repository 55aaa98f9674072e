"""Buli in a minute, under one table's rules."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.rulebook import finishes, scoring
from scorekeeper.rules.reasons import N_
from scorekeeper.rules.rulebook.paragraphs import Lesson, filled

TURN = N_("You hold ten cards, and points are bad. Draw one, then throw one.")
MELDS = {
    False: N_(
        "Collect three or four of a rank in different suits, or three or more in a row in one suit."
    ),
    True: N_("Collect three or more of a rank, or three or more in a row in one suit."),
}
FINISH = N_(
    "Meld all ten for a rummy: %(bonus)s off your total. Or knock with nine melded "
    "and a 2 or 3, which you score."
)
PAY = N_("They each pay you %(rummy)s for a rummy, and %(knock)s for a knock.")
COUNT = N_("The others score their loose cards: pictures 10, an ace %(ace)s, a joker %(joker)s.")


def lesson(rules: BuliRules) -> Lesson:
    melds = [filled(MELDS[rules.repeated_suits])]
    if rules.max_jokers != 0:
        melds.append(filled(N_("Jokers may stand in.")))
    count = [filled(COUNT, ace=rules.ace_value, joker=rules.joker_value)]
    if rules.unit:
        knock, rummy = rules.money(rules.knock_units), rules.money(rules.rummy_units)
        count.append(filled(PAY, knock=knock, rummy=rummy))
    ending = [scoring.going_out.text(rules)[0]]
    if rules.max_buy_backs != 0:
        ending.append(filled(N_("A buy-back brings you in again.")))
    steps = {
        N_("Your turn"): [filled(TURN)],
        N_("Melds"): melds,
        N_("Finish"): [filled(FINISH, bonus=rules.rummy_bonus)],
        N_("Points"): count,
        N_("The end"): [*ending, filled(N_("The last one in wins."))],
    }
    return Lesson(steps, finishes.knock.examples(rules)[:1])
