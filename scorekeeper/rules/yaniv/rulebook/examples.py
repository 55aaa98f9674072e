"""Hands for the rulebook's pictures, dealt to be worth a given total under any table's values."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from scorekeeper.rules.cards.card import Card, Cards
from scorekeeper.rules.cards.notation import codes
from scorekeeper.rules.rulebook.paragraphs import Example, example
from scorekeeper.rules.yaniv.count import DECK, card_value
from scorekeeper.rules.yaniv.house import YanivRules


def usual_call(rules: YanivRules) -> int:
    """Return the total that the examples call on."""
    return min(5, rules.call_limit)


def call_on(total: int, rules: YanivRules) -> Iterator[Example]:
    """Yield an example of a call on this total, if the table's values allow such a hand."""
    if hands := _deal((total,), rules):
        yield example("call", cards=hands[0])


def showdown(rules: YanivRules, *others: int) -> Iterator[Example]:
    """Yield an example of the usual call against hands of these totals, if they can be dealt."""
    if hands := _deal((usual_call(rules), *others), rules):
        yield example("showdown", caller=hands[0], others=" / ".join(hands[1:]), in_full=True)


@lru_cache(maxsize=256)  # a total that no hand makes tries them all
def _deal(totals: tuple[int, ...], rules: YanivRules) -> tuple[str, ...]:
    """Deal a hand for each total from one deck, or none if any cannot be made."""
    # In this order, neighbours differ in suit.
    left = sorted(DECK, key=lambda card: ("SHCD".find(card.suit) + card.rank) % 4)
    hands = []
    for total in totals:
        if not (hand := _worth(total, left, rules)):
            return ()
        for card in hand:
            left.remove(card)
        hands.append(codes(hand))
    return tuple(hands)


def _worth(total: int, left: list[Card], rules: YanivRules) -> Cards:
    """Find up to three cards worth this total, by preference two or three with no joker.

    Three is the smallest hand that a table can choose.
    """
    values = {card: card_value(card, rules) for card in left}
    real = [card for card in left if not card.is_joker]
    for cards, size in ((real, 2), (real, 3), (left, 1), (left, 2), (left, 3)):
        for hand in combinations(cards, size):
            if sum(map(values.__getitem__, hand)) == total:
                return tuple(sorted(hand))
    return ()
