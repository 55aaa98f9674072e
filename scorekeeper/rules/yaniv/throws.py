"""What may be thrown in Yaniv, and what may be taken from a throw."""

from scorekeeper.rules.cards.card import Cards
from scorekeeper.rules.cards.melds import (
    Meld,
    illegal_meld,
    is_one_rank,
    judge_run,
    make_set,
    real_cards,
    whatever_the_suits,
)
from scorekeeper.rules.reasons import Phrase, Reason
from scorekeeper.rules.yaniv.house import YanivRules

IS_SINGLE = Phrase("yaniv.single", "Any one card may be thrown.", "throws")
IS_SET = Phrase("yaniv.set", "A set: two or more of a rank, in any suits.", "sets")
JOKERS_ALONE = Phrase("yaniv.jokers_alone", "Jokers alone make a set.", "jokers")
NOT_WILD = Phrase(
    "yaniv.not_wild", "A joker is not wild in a set, only in a run of three or more.", "jokers"
)
TAKE_SINGLE = Phrase("yaniv.take.single", "A card thrown alone may be taken.", "taking")
TAKE_FROM_RUN = Phrase("yaniv.take.run", "From a run, either end may be taken.", "taking")
TAKE_FROM_SET = {
    "top": Phrase(
        "yaniv.take.top", "From a set, only the top card may be taken: the last laid.", "taking"
    ),
    "ends": Phrase("yaniv.take.ends", "From a set, either end may be taken.", "taking"),
    "any": Phrase("yaniv.take.any", "From a set, any card may be taken.", "taking"),
}


def judge_throw(cards: Cards, rules: YanivRules) -> Meld:
    """Judge thrown cards: a single, a set, a run, or why they are none of these."""
    return whatever_the_suits(cards, lambda suited: _judge(suited, rules))


def _judge(cards: Cards, rules: YanivRules) -> Meld:
    real = real_cards(cards)
    if len(cards) == 1:
        return Meld("single", cards, IS_SINGLE())
    if not real:
        return Meld("set", cards, JOKERS_ALONE())
    if is_one_rank(cards):
        if len(real) == len(cards) or rules.jokers_in_sets:
            return make_set(cards, IS_SET())
        if len(real) > 1 or len(cards) == 2:
            return illegal_meld(cards, NOT_WILD(), lambda card: card.is_joker)
    return judge_run(cards, rules.ace_in_runs)


def takeable(throw: Meld, rules: YanivRules) -> tuple[frozenset[int], Reason]:
    """The places in a legal throw from which the next player may take, and the rule for it."""
    last = len(throw.cards) - 1
    if throw.kind != "set":
        return frozenset({0, last}), (TAKE_FROM_RUN if last else TAKE_SINGLE)()
    places = {"top": [last], "ends": [0, last], "any": list(range(last + 1))}
    return frozenset(places[rules.take_from_set]), TAKE_FROM_SET[rules.take_from_set]()
