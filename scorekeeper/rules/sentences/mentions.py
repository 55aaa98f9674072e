"""Gathers the pieces of cards that a text names together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf

from scorekeeper.rules.cards.card import Cards
from scorekeeper.rules.cards.notation import declares_melds, read_shown, suitless
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.sentences.meanings import Meaning, Meanings, meanings
from scorekeeper.rules.sentences.pieces import BETWEEN_CARDS, Piece

_LINKS = meanings("and with of")
_WITHIN_CARDS = _LINKS | meanings("article object")
# With no other card near, these are words, though they spell a card: "as", "ah", "d".
_LOOKS_LIKE_A_WORD = re.compile("[a-z]|[abdt][shdc]|[shdc][abdt]")

_Stretch = Sequence[Piece]  # pieces in a row that are all cards, or all words


@dataclass(frozen=True, slots=True)
class Mention:
    """Cards that are named together, or a figure.

    `parts` are its stretches between commas and links. `whose` is `ME`, `SOMEONE`, a name, or
    empty where nobody is named. `verbs` are what its clause says is done.
    """

    text: str
    span: tuple[int, int]
    parts: tuple[str, ...] = ()
    counted: bool = False
    whose: str = ""
    verbs: Meanings = frozenset()

    @property
    def cards(self) -> Cards:
        """Its cards, or none where they cannot be read. A ruling on `text` then says why."""
        return _cards_in(self.text)

    @property
    def written(self) -> str:
        """The cards' codes, grouped as they were, or the text where it cannot be read."""
        if not self.cards:
            return self.text
        written = str(read_shown(self.text))
        return written if declares_melds(self.text) else written.replace(" /", ",")

    @property
    def figure(self) -> int | None:
        number = self.text.replace("−", "-")
        return int(number) if re.fullmatch("-?[0-9]+", number) else None

    @property
    def has_suit(self) -> bool:
        return any(card.suit for card in self.cards)


def gather_mentions(pieces: Sequence[Piece]) -> Iterator[Mention | Piece]:
    """Join each row of cards into one mention, and pass the words through."""
    stretches = [list(group) for _, group in groupby(_figures_apart(pieces), _is_card)]
    gathered: list[_Stretch] = []  # cards, and the words between them, in turn
    for at, stretch in enumerate(stretches):
        is_between = gathered and stretches[at + 1 :] and not _is_card(stretch[0])
        if _is_card(stretch[0]) or (is_between and _joins(*stretches[at - 1 : at + 3])):
            gathered.append(stretch)
        else:
            yield from _mention(gathered, pieces)
            gathered = []
            for piece in stretch:
                yield Mention(piece.card, piece.span) if piece.card else piece
    yield from _mention(gathered, pieces)


def _cards_in(text: str) -> Cards:
    try:
        return read_shown(text).cards
    except Refusal:
        return ()


def _lacking_suits(text: str) -> float:
    return len(suitless(cards)) if (cards := _cards_in(text)) else inf


def _is_card(piece: Piece) -> bool:
    return bool(piece.card) and not piece.meanings


def _meant(words: _Stretch) -> Meanings:
    return frozenset().union(*(piece.meanings for piece in words))


def _figures_apart(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """Keep the number of "5 points" or "2 cards" out of the cards. "Kőr 5 6 7 lappal" has none."""
    for at, piece in enumerate(pieces):
        before, unit = pieces[max(at - 1, 0) : at], _meant(pieces[at + 1 : at + 2])
        if (
            not (piece.is_number or piece.is_figure)
            or not unit & meanings("unit melds")
            or any(other.is_suit for other in before)
        ):
            yield piece
        elif Meaning.WORTH in unit:
            figure = piece.card if piece.is_figure else str(piece.parts[0].rank)
            yield replace(piece, card=figure, meanings=meanings("unit"))
        else:
            # How many cards there are is more than any question asks.
            yield (
                piece if any(other.is_rank for other in before) else Piece(piece.typed, piece.span)
            )


def _joins(left: _Stretch, between: _Stretch, right: _Stretch, after: _Stretch = ()) -> bool:
    """Do the words `between` tie the cards on either side into one mention?"""
    if any(piece.card or not piece.meanings for piece in between):
        return False
    if Meaning.TOP in _meant(after[:1]):
        return False  # "8d 8s with the 8s on top"
    meant = _meant(between)
    if Meaning.TO in meant:
        return len(between) == 1 and left[-1].is_rank and right[0].is_rank
    if any(piece.is_figure and not piece.parts for piece in (left[-1], right[0])):
        # A total stands among cards only as a hand of a showdown.
        return between[0].typed in ("/", ";", "\n")
    return meant <= _WITHIN_CARDS and bool(meant & _LINKS)


def _mention(gathered: Sequence[_Stretch], every: Sequence[Piece]) -> Iterator[Mention | Piece]:
    """Yield the mention that these stretches make, or their words if they are no cards."""
    if not gathered:
        return
    cards = [piece for stretch in gathered[::2] for piece in stretch]
    if _only_look_like_cards(cards, every):
        yield from (piece.as_word() for stretch in gathered for piece in stretch)
        return
    gathered = _without_repeated_count(gathered)
    text = _text(gathered)
    if _opens_with_a_total(cards[0], _cards_in(text), every):
        yield Mention(cards[0].card, cards[0].span)
        rest = [gathered[0][1:], *gathered[1:]] if gathered[0][1:] else gathered[2:]
        yield from _mention(rest, every)
        return
    # One part may have its suit first and the next last: "hearts 2 3 4, 6 spades".
    text = min(text, text.replace(",", ", +"), key=_lacking_suits)
    parts = tuple(_text([stretch]) for stretch in gathered[::2])
    span = (cards[0].span[0], cards[-1].span[1])
    yield Mention(text, span, parts, any(piece.count for piece in cards))


def _text(gathered: Sequence[_Stretch]) -> str:
    return " ".join(
        _mark(gathered[at - 1], stretch) if at % 2 else " ".join(piece.card for piece in stretch)
        for at, stretch in enumerate(gathered)
    )


def _mark(before: _Stretch, between: _Stretch) -> str:
    """What stands for the words between two stretches of cards, for `read_shown`."""
    meant = _meant(between)
    marks = [piece.typed for piece in between if BETWEEN_CARDS.fullmatch(piece.typed)]
    if Meaning.TO in meant:
        return "-"
    # In "5 6 of hearts and a king" the king has no part in the suit.
    has_suit = any(part.suit for piece in before for part in piece.parts)
    apart = Meaning.WITH in meant or (Meaning.ARTICLE in meant and has_suit)
    return " ".join([*marks[:1], *["+"] * apart])


def _opens_with_a_total(first: Piece, cards: Cards, every: Sequence[Piece]) -> bool:
    """A bare number between a word and cards with suits, as in "I have 7, ah 2s 4d"."""
    before = every[: every.index(first)][-1:]
    if not (first.is_number and first.card.isdigit() and before and any(c.suit for c in cards)):
        return False
    return Meaning.ARTICLE not in _meant(before) and suitless(cards) == cards[:1]


def _without_repeated_count(gathered: Sequence[_Stretch]) -> Sequence[_Stretch]:
    """Drop a count that the cards after it spell out, as in "two fives, 5h and 5d"."""
    first, *more = gathered[0]
    is_comma = gathered[1:] and gathered[1][0].typed == ","
    rest = [more, *gathered[1:]] if more else gathered[2:] if is_comma else []
    if not (first.count and rest):
        return gathered
    rank = _cards_in(first.card)[0].rank
    named = [card for card in _cards_in(_text(rest)) if card.rank == rank and card.suit]
    return rest if len(named) == first.count else gathered


def _only_look_like_cards(cards: _Stretch, every: Sequence[Piece]) -> bool:
    """Are these just words: suits with no rank, "four clubs", or an "as" with no other card?"""
    if all(piece.is_suit for piece in cards):
        return True
    if len(cards) == len(every) or len(cards) > 2:
        return False
    if any(part.suit for piece in every if piece not in cards for part in piece.parts):
        return False
    if len(cards) == 1:
        return bool(_LOOKS_LIKE_A_WORD.fullmatch(cards[0].typed))
    number, suit = cards
    if not (number.is_number and suit.is_suit and every[every.index(number) + 1] == suit):
        return False
    # Hungarian counts with the singular, but then spells the number out.
    is_plural = len(suit.card) > 1 and suit.card.endswith(("s", "ים", "ות"))
    return is_plural or (number.card.isalpha() and number.card.isascii())
