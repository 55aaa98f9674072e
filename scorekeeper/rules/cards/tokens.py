"""Cuts typed cards into ranks, suits and the marks between them."""

import re
from itertools import pairwise
from typing import NamedTuple

from scorekeeper.rules.cards.card import JOKER, Card
from scorekeeper.rules.cards.spellings import CardWord, card_words, without_affixes
from scorekeeper.rules.reasons import Ambiguous, Phrase, Unreadable
from scorekeeper.rules.text import printable, word_key

UNKNOWN_WORD = Phrase(
    "cards.unknown", "“%(word)s” is not a card. Type a rank and a suit, such as 10h or QS."
)
COUNT_OR_CARDS = Phrase(
    "cards.count",
    "“%(text)s” could be so many of one card, or %(cards)s. Type each card, or the total.",
)

DASH = "-"
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−־", DASH))
_CHUNK = re.compile(r"[,+]|[^\s,+]+")
_HUNGARIAN_COUNTS = ("egy", "harom", "negy")  # three kings are "három király"


class Token(NamedTuple):
    """A rank, a suit, or a `mark`: a comma, a plus or a dash."""

    rank: int | None
    suit: str
    chunk: int  # tokens of one chunk were typed with nothing between them
    typed: str
    mark: str = ""
    is_letter: bool = False


def tokens_of(text: str) -> list[Token]:
    """Cut typed cards into tokens. Refuses a word that is no card."""
    tokens: list[Token] = []
    words: list[tuple[CardWord, str]] = []
    for typed in _CHUNK.findall(text):
        plain = without_affixes(word_key(typed).translate(_DASHES))
        for piece in filter(None, re.split("(-)", plain)):
            if piece in (",", "+", DASH):
                tokens.append(Token(None, "", len(tokens), typed, piece))
                continue
            found, chunk = card_words(piece), len(tokens)
            if found is None:
                raise Unreadable(UNKNOWN_WORD(word=printable(typed)))
            _refuse_product(found, typed)
            tokens += [Token(w.rank, w.suit, chunk, typed, is_letter=w.is_letter) for w in found]
            words += [(word, typed) for word in found]
    _refuse_counting(words)
    return tokens


def _refuse_product(words: list[CardWord], typed: str) -> None:
    """Refuse `3*10` and `2*K`, where the star may be a joker or a times sign."""
    if any(word.suit and not word.rank for word in words):
        return
    for one, star, other in zip(words, words[1:], words[2:], strict=False):
        if star.text == "*" and one.rank and other.rank and (one.is_number or other.is_number):
            cards = (Card(one.rank), JOKER, Card(other.rank))
            raise Ambiguous(COUNT_OR_CARDS(text=printable(typed), cards=cards))


def _refuse_counting(words: list[tuple[CardWord, str]]) -> None:
    """Refuse `három király`, which may be three kings, or a three and a king."""
    after_suit = False
    for (count, one), (card, other) in pairwise(words):
        counted = card.rank is not None and len(card.text) > 2 and not card.is_number
        if count.text in _HUNGARIAN_COUNTS and counted and not after_suit:
            cards = (Card(count.rank or 0), Card(card.rank or 0))
            raise Ambiguous(COUNT_OR_CARDS(text=printable(f"{one} {other}"), cards=cards))
        after_suit = after_suit or count.rank is None
