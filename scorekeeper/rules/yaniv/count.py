"""What a Yaniv hand is worth."""

from collections.abc import Iterable
from functools import lru_cache

from scorekeeper.rules.cards.card import JOKER, JOKERS_IN_A_DECK, KING, SUITS, Card, Cards
from scorekeeper.rules.cards.notation import ShownCards, require_suits
from scorekeeper.rules.reasons import Illegal, Phrase, Reason, Sum
from scorekeeper.rules.referee import CardCount
from scorekeeper.rules.yaniv.house import YanivRules

DECK = (
    *(Card(rank, suit) for rank in range(1, KING + 1) for suit in SUITS),
    *[JOKER] * JOKERS_IN_A_DECK,
)

COUNTS = Phrase("yaniv.counts", "The cards %(cards)s count %(sum)s.", "values")
ADDS_UP = Phrase("yaniv.adds_up", "The cards count %(sum)s.", "values")
TOO_MANY = Phrase(
    "yaniv.too_many", "That is %(given)s cards, and a hand holds %(most)s at most.", "deal"
)


def card_value(card: Card, rules: YanivRules) -> int:
    """Return what a card counts. Refuses one with no suit, where the table's suits differ."""
    usual = card.rank if rules.court_values == "rank" else min(card.rank, 10)
    if not rules.card_values:
        return usual
    own = dict(rules.card_values)
    of_rank = own.get(Card(card.rank), usual)
    value, *others = {own.get(Card(card.rank, suit), of_rank) for suit in card.suit or SUITS}
    if others:
        require_suits([card])
    return value


@lru_cache(maxsize=256)
def hand_range(rules: YanivRules, players: int) -> tuple[int, int]:
    """The least and the most that a hand can be worth. It may be shorter than it was dealt."""
    values = sorted(card_value(card, rules) for card in DECK * rules.decks_for(players))
    least = sum(min(0, value) for value in values[: rules.hand_size])
    return least, sum(max(0, value) for value in values[-rules.hand_size :])


def hand_value(cards: Iterable[Card], rules: YanivRules) -> int:
    return sum(card_value(card, rules) for card in cards)


def sum_of_values(cards: Cards, rules: YanivRules) -> Sum | int:
    """Return the cards' values as a sum to show, such as 1 + 4 = 5."""
    values = tuple(card_value(card, rules) for card in cards)
    return Sum(values) if len(values) > 1 else values[0]


def why_too_many(cards: Cards, rules: YanivRules) -> Reason | None:
    """Why nobody can hold these cards, if they are too many."""
    if len(cards) > rules.hand_size:
        return TOO_MANY(given=len(cards), most=rules.hand_size)
    return None


def count_hand(shown: ShownCards, rules: YanivRules) -> CardCount:
    """Count a hand, and refuse one with too many cards.

    The pack is not checked here, since its size depends on how many play.
    """
    cards = shown.cards
    if reason := why_too_many(cards, rules):
        raise Illegal(reason)
    return CardCount(hand_value(cards, rules), COUNTS(cards=cards, sum=sum_of_values(cards, rules)))
