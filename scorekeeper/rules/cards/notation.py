"""Reads cards as people type them: `10h`, `kőr 10`, `queen of hearts`, `7h8h9h / K 5 A`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.spellings import fold, words_of
from scorekeeper.rules.reasons import Ambiguous, Phrase, Unreadable

LONGEST_TEXT = 600
MOST_CARDS = 84  # twelve Yaniv hands of seven

NO_CARDS = Phrase("cards.none", "No cards are given. Type them like this: 7h 8h 9h.")
TOO_LONG = Phrase("cards.too_long", "That is too long for cards: at most %(most)s characters.")
TOO_MANY = Phrase("cards.too_many", "That is too many cards: at most %(most)s.")
UNKNOWN_WORD = Phrase(
    "cards.unknown", "“%(word)s” is not a card. Type a rank and a suit, such as 10h or QS."
)
NO_RANK = Phrase("cards.no_rank", "“%(word)s” has a suit with no rank. Add the rank, as in 10h.")
NO_SUIT = Phrase("cards.no_suit", "The suit matters here. Add it to %(cards)s.")
TWO_READINGS = Phrase(
    "cards.ambiguous",
    "“%(text)s” could be %(one)s or %(other)s. "
    "Write each rank and its suit together, with commas between the cards.",
)

Cards = tuple[Card, ...]

_BETWEEN_MELDS = re.compile(r"[/;\n\r\u2028\u2029]")
_TOTAL = re.compile("[0-9]{1,4}")
_CHUNK = re.compile(r"[,+]|[^\s,+]+")


@dataclass(frozen=True, slots=True)
class Shown:
    """Cards in the order typed. `groups` are the declared melds, and empty where none are."""

    cards: Cards
    groups: tuple[Cards, ...] = ()

    def __str__(self) -> str:
        """The text that reads back as the same cards."""
        if len(self.groups) == 1:
            return f"{codes(self.cards)} /"
        return " / ".join(map(codes, self.groups or [self.cards]))


def codes(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


@lru_cache(maxsize=4096)
def read_shown(text: str, *, suits: bool = False) -> Shown:
    """The cards in `text`. Their suits may be left out, unless `suits` asks for them."""
    groups = tuple(cards for part in _split_groups(text) if (cards := _read_group(part, suits)))
    cards = tuple(card for group in groups for card in group)
    if not cards:
        raise Unreadable(NO_CARDS())
    if len(cards) > MOST_CARDS:
        raise Unreadable(TOO_MANY(most=MOST_CARDS))
    if suits:
        need_suits(cards)
    # A stray new line declares nothing, but a lone "/" does.
    declared = len(groups) > 1 or "/" in text or ";" in text
    return Shown(cards, groups if declared else ())


def read_hands(text: str) -> list[Cards | int]:
    """Several players' hands. A hand that is just a number is its total."""
    hands = [
        int(total) if _TOTAL.fullmatch(total := fold(part).strip()) else read_shown(part).cards
        for part in _split_groups(text)
    ]
    if not hands:
        raise Unreadable(NO_CARDS())
    return hands


def _split_groups(text: str) -> list[str]:
    if len(text) > LONGEST_TEXT:
        raise Unreadable(TOO_LONG(most=LONGEST_TEXT))
    return [part.strip() for part in _BETWEEN_MELDS.split(text) if fold(part).strip()]


def suitless(cards: Iterable[Card]) -> Cards:
    return tuple(card for card in cards if not card.suit and not card.is_joker)


def need_suits(cards: Iterable[Card]) -> None:
    if bare := suitless(cards):
        raise Unreadable(NO_SUIT(cards=bare))


def printable(text: str, longest: int = 40) -> str:
    """Typed text, fit to quote in a message."""
    visible = (c for c in text[:longest] if unicodedata.category(c) != "Cf")
    return "".join(c if c.isprintable() else "\ufffd" for c in visible)


class _Token(NamedTuple):
    rank: int | None
    suit: str
    chunk: int  # tokens of one chunk were typed with nothing between them
    typed: str


def _read_group(text: str, suits: bool) -> Cards:
    """Cut the text wherever it is plain that a card ends, and read what lies between the cuts."""
    cards: list[Card] = []
    pending: list[_Token] = []

    def cut(*plain: Card) -> None:
        cards.extend((*_read_tokens(pending, suits), *plain))
        pending.clear()

    for number, chunk in enumerate(_CHUNK.findall(text)):
        if chunk in ",+":
            cut()
            continue
        words = words_of(chunk)
        if words is None:
            raise Unreadable(UNKNOWN_WORD(word=printable(chunk)))
        tokens = [_Token(*word, number, chunk) for word in words]
        if len(tokens) == 2 and (card := _pair(*tokens)):
            cut(card)
            continue
        for token in tokens:
            if token.rank == 0:
                cut(Card(0))
            else:
                pending.append(token)
    cut()
    return tuple(cards)


def _pair(first: _Token, second: _Token) -> Card | None:
    """Rank then suit where that can be, or else suit then rank."""
    if first.rank and second.suit:
        return Card(first.rank, second.suit)
    if first.suit and second.rank:
        return Card(second.rank, first.suit)
    return None


def _read_tokens(tokens: Sequence[_Token], suits: bool) -> Cards:
    """People give every suit or none, so those two readings come before any mixed one."""
    if not tokens:
        return ()
    pairs = [_pair(*tokens[i : i + 2]) for i in range(0, len(tokens) - 1, 2)]
    suited = tuple(filter(None, pairs))
    ranks = tuple(Card(token.rank) for token in tokens if token.rank)
    # Only a D that stands alone is a queen with no suit: KD is the king of diamonds.
    chunks = [token.chunk for token in tokens]
    all_ranks = len(ranks) == len(tokens) and all(
        chunks.count(token.chunk) == 1 for token in tokens if token.suit
    )
    if 2 * len(suited) == len(tokens):
        # "K D" may be a king and a queen, but nobody means three queens by "7 D 8 D 9 D".
        readings = [suited, ranks] if all_ranks and not suits and len(suited) < 3 else [suited]
    else:
        readings = [ranks] if all_ranks else _mixed_readings(tokens)
    if len(readings) > 1:
        typed = " ".join({token.chunk: token.typed for token in tokens}.values())
        raise Ambiguous(TWO_READINGS(text=printable(typed), one=readings[0], other=readings[1]))
    return readings[0]


def _mixed_readings(tokens: Sequence[_Token]) -> list[Cards]:
    """One or two ways to read tokens of which only some ranks have a suit."""
    # upto[n] holds readings of the first n tokens. Two are enough to show a doubt.
    upto: list[list[Cards]] = [[()]]
    for n, token in enumerate(tokens):
        found = []
        if n and (card := _pair(tokens[n - 1], token)):
            found += [(*cards, card) for cards in upto[n - 1]]
        if token.rank:
            found += [(*cards, Card(token.rank)) for cards in upto[n]]
        if not found and not upto[n]:
            raise Unreadable(NO_RANK(word=printable(tokens[n - 1].typed)))
        upto.append(list(dict.fromkeys(found))[:2])
    if not upto[-1]:
        raise Unreadable(NO_RANK(word=printable(tokens[-1].typed)))
    return upto[-1]
