"""What a Yaniv hand is worth."""

from collections.abc import Iterable
from functools import lru_cache

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import Cards, Shown
from scorekeeper.rules.reasons import Illegal, Phrase, Reason, Sum
from scorekeeper.rules.referee import Counted
from scorekeeper.rules.yaniv.house import YanivRules

COUNTS = Phrase("yaniv.counts", "The cards %(cards)s count %(sum)s.", "values")
ADDS_UP = Phrase("yaniv.adds_up", "The cards count %(sum)s.", "values")
TOO_MANY = Phrase(
    "yaniv.too_many", "That is %(given)s cards, and a hand holds %(most)s at most.", "deal"
)


def card_value(card: Card, rules: YanivRules) -> int:
    return card.rank if rules.court_values == "rank" else min(card.rank, 10)


def hand_value(cards: Iterable[Card], rules: YanivRules) -> int:
    return sum(card_value(card, rules) for card in cards)


def addition(cards: Cards, rules: YanivRules) -> Sum | int:
    values = tuple(card_value(card, rules) for card in cards)
    return Sum(values) if len(values) > 1 else values[0]


def oversize(cards: Cards, rules: YanivRules) -> Reason | None:
    """Why nobody can hold these cards, if they are too many."""
    if len(cards) > rules.hand_size:
        return TOO_MANY(given=len(cards), most=rules.hand_size)
    return None


@lru_cache(maxsize=4096)
def count_hand(shown: Shown, rules: YanivRules) -> Counted:
    """The pack is not checked here, since its size depends on how many play."""
    cards = shown.cards
    if reason := oversize(cards, rules):
        raise Illegal(reason)
    return Counted(hand_value(cards, rules), COUNTS(cards=cards, sum=addition(cards, rules)))
