"""What one or two decks can hold."""

from collections import Counter
from collections.abc import Iterable

from scorekeeper.rules.cards.card import SUITS, Card
from scorekeeper.rules.reasons import Illegal, Phrase

JOKERS_IN_A_DECK = 2

TOO_MANY_COPIES = Phrase(
    "pack.copies", "%(card)s is here %(times)s times, and the pack holds only %(most)s.", "deal"
)


def check_pack(cards: Iterable[Card], decks: int) -> None:
    """Refuse more copies of a card than the pack holds. A card with no suit counts to its rank."""
    copies = Counter(cards)
    ranks = Counter(card.rank for card in copies.elements())
    for card, times in copies.items():
        if card.is_joker:
            most = JOKERS_IN_A_DECK * decks
        elif card.suit:
            most = decks
        else:
            times, most = ranks[card.rank], len(SUITS) * decks
        if times > most:
            raise Illegal(TOO_MANY_COPIES(card=card, times=times, most=most))
