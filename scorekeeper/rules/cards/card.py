"""A playing card."""

from typing import NamedTuple

ACE, JACK, QUEEN, KING = 1, 11, 12, 13
SUITS = "SHDC"
SUIT_SIGNS = dict(zip(SUITS, "♠♥♦♣", strict=True))
RANK_CODES = ("JK", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


class Card(NamedTuple):
    """Rank 1 to 13, or 0 for a joker. The suit is empty for a joker, or where it was left out."""

    rank: int
    suit: str = ""

    @property
    def is_joker(self) -> bool:
        return self.rank == 0

    def could_be(self, other: "Card") -> bool:
        """They are the same card, unless a suit that was left out says otherwise."""
        return self.rank == other.rank and (
            self.suit == other.suit or "" in (self.suit, other.suit)
        )

    def __str__(self) -> str:
        return RANK_CODES[self.rank] + self.suit


JOKER = Card(0)
Cards = tuple[Card, ...]
