"""Reads cards as people type them: `10h`, `kőr 10`, `queen of hearts`, `7h8h9h / K 5 A`."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from scorekeeper.rules.cards.card import Card, Cards
from scorekeeper.rules.cards.grammar import read_parts
from scorekeeper.rules.reasons import Phrase, Unreadable
from scorekeeper.rules.text import word_key

LONGEST_TEXT = 600
MOST_CARDS = 84  # twelve Yaniv hands of seven

NO_CARDS = Phrase("cards.none", "No cards are given. Type them like this: 7h 8h 9h.")
TOO_LONG = Phrase("cards.too_long", "That is too long for cards: at most %(most)s characters.")
TOO_MANY = Phrase("cards.too_many", "That is too many cards: at most %(most)s.")
NO_SUIT = Phrase("cards.no_suit", "The suit matters here. Add it to %(cards)s.")


_BETWEEN_MELDS = re.compile(r"[/;\n\r\u2028\u2029]")
TERM = r"-?[0-9]{1,6}(?:[*x×][0-9]{1,3}){0,2}"  # a number, or a product such as 3*10


@dataclass(frozen=True, slots=True)
class ShownCards:
    """Cards in the order typed. `groups` are the declared melds, and empty where none are."""

    cards: Cards
    groups: tuple[Cards, ...] = ()

    def __str__(self) -> str:
        """Return text that reads back as the same cards."""
        if len(self.groups) == 1:
            return f"{codes(self.cards)} /"
        return " / ".join(map(codes, self.groups or [self.cards]))


def codes(cards: Iterable[Card]) -> str:
    """Write cards as their codes, such as `7H 8H JK`."""
    return " ".join(map(str, cards))


@lru_cache(maxsize=4096)
def read_shown(text: str, *, suits: bool = False) -> ShownCards:
    """Read typed cards. Their suits may be left out, unless `suits` asks for them."""
    groups = tuple(group for part in _split_groups(text) for group in _read_groups(part, suits))
    cards = tuple(card for group in groups for card in group)
    if not cards:
        raise Unreadable(NO_CARDS())
    if len(cards) > MOST_CARDS:
        raise Unreadable(TOO_MANY(most=MOST_CARDS))
    if suits:
        require_suits(cards)
    # A stray new line declares nothing, but a lone "/" does.
    declared = len(groups) > 1 or "/" in text or ";" in text
    return ShownCards(cards, groups if declared else ())


def declares_melds(text: str) -> bool:
    """Does the text part its melds with a slash, a semicolon or a new line?"""
    return any(mark in text.strip() for mark in "/;\n")


def read_hands(text: str) -> list[Cards | int]:
    """Read several players' hands. A hand that is just a number is its total."""
    hands: list[Cards | int] = []
    for part in _split_groups(text):
        term = tidy_arithmetic(word_key(part))
        hands.append(product_of(term) if re.fullmatch(TERM, term) else read_shown(part).cards)
    if not hands:
        raise Unreadable(NO_CARDS())
    return hands


def tidy_arithmetic(arithmetic: str) -> str:
    """Remove the spaces round plus and times signs, and use the plain minus."""
    return re.sub(" ?([+*x×]) ?", r"\1", arithmetic.strip().replace("−", "-"))


def product_of(term: str) -> int:
    """Work out a number or a product such as `3*10`."""
    return math.prod(map(int, re.split("[*x×]", term)))


def _read_groups(text: str, suits: bool) -> list[Cards]:
    """Read cards in the groups that commas make, or as one if a group is too small for a meld."""
    parts = read_parts(text, suits)
    return parts if all(len(part) >= 3 for part in parts) else [sum(parts, ())]


def _split_groups(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT:
        raise Unreadable(TOO_LONG(most=LONGEST_TEXT))
    return [part.strip() for part in _BETWEEN_MELDS.split(text) if word_key(part).strip()]


def suitless(cards: Iterable[Card]) -> Cards:
    """Return the cards whose suit was left out. Jokers need none."""
    return tuple(card for card in cards if not card.suit and not card.is_joker)


def require_suits(cards: Iterable[Card]) -> None:
    """Refuse cards whose suit was left out."""
    if bare := suitless(cards):
        raise Unreadable(NO_SUIT(cards=bare))
