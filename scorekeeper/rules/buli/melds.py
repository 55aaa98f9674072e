"""Whether cards put down together in buli are a meld."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.cards.card import JOKER, SUITS, Cards
from scorekeeper.rules.cards.melds import (
    Meld,
    illegal_meld,
    is_one_rank,
    judge_run,
    make_set,
    real_cards,
    repeated_card,
    whatever_the_suits,
)
from scorekeeper.rules.reasons import Phrase, plural_phrase

SMALLEST_MELD = 3

IS_SET = Phrase("buli.set", "A set: three or four of a rank, each in a different suit.", "sets")
IS_ANY_SET = Phrase("buli.any_set", "A set: three or more of a rank.", "sets")
JOKERS_ALONE = Phrase("buli.jokers_alone", "Jokers alone make a meld.", "jokers")
TOO_FEW = Phrase("buli.too_few", "A meld needs at least three cards.", "declaring")
SUIT_TWICE = Phrase(
    "buli.suit_twice",
    "Each card of a set is in a different suit, but it has %(cards)s twice.",
    "sets",
)
BIG_SET = Phrase("buli.big_set", "A set has four cards at most, one for each suit.", "sets")
NO_JOKERS = Phrase("buli.no_jokers", "At this table a meld may hold no joker.", "jokers")
MANY_JOKERS = plural_phrase(
    "buli.many_jokers",
    "At this table a meld may hold only %(count)s joker.",
    "At this table a meld may hold only %(count)s jokers.",
    "jokers",
)
NEEDS_REAL = Phrase("buli.needs_real", "At this table a meld needs a real card.", "jokers")


def judge_meld(cards: Cards, rules: BuliRules) -> Meld:
    """Judge cards as a meld: a set, a run, or why they are neither."""
    return whatever_the_suits(cards, lambda suited: _judge(suited, rules))


def _judge(cards: Cards, rules: BuliRules) -> Meld:
    real, most = real_cards(cards), rules.max_jokers
    if len(cards) < SMALLEST_MELD:
        return illegal_meld(cards, TOO_FEW())
    if most is not None and cards.count(JOKER) > most:
        reason = MANY_JOKERS(count=most) if most else NO_JOKERS()
        return illegal_meld(cards, reason, lambda card: card.is_joker)
    if not real:
        return (
            Meld("set", cards, JOKERS_ALONE())
            if most is None
            else illegal_meld(cards, NEEDS_REAL())
        )
    if not is_one_rank(cards):
        return judge_run(cards, rules.ace_in_runs)
    if rules.repeated_suits:
        return make_set(cards, IS_ANY_SET())
    if repeated := repeated_card(cards, SUIT_TWICE):
        return repeated
    if len(cards) <= len(SUITS):
        return make_set(cards, IS_SET())
    if len(real) == 1:
        return judge_run(cards, rules.ace_in_runs)
    jokers = [place for place, card in enumerate(cards) if card.is_joker]
    return Meld(None, cards, BIG_SET(), faults=frozenset(jokers[len(SUITS) - len(real) :]))
