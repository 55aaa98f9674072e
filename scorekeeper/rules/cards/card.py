"""A playing card, and how many of each a pack holds."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scorekeeper.rules.reasons import Illegal, Phrase

ACE, JACK, QUEEN, KING = 1, 11, 12, 13
SUITS = "SHDC"
SUIT_SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))
RANK_CODES = ("JK", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


JOKERS_IN_A_DECK = 2

TOO_MANY_COPIES = Phrase(
    "pack.copies", "%(card)s is here %(times)s times, and the pack holds only %(most)s.", "deal"
)


class Card(NamedTuple):
    """A rank from 1 to 13, or 0 for a joker, and a suit, which is empty if it was left out."""

    rank: int
    suit: str = ""

    @property
    def is_joker(self) -> bool:
        return self.rank == 0

    def could_be(self, other: "Card") -> bool:
        """Could they be the same card? A suit that was left out matches any."""
        return self.rank == other.rank and (
            self.suit == other.suit or "" in (self.suit, other.suit)
        )

    def __str__(self) -> str:
        return RANK_CODES[self.rank] + self.suit


JOKER = Card(0)
Cards = tuple[Card, ...]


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
