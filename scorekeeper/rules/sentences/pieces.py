"""Cuts a text into the words of one language and the parts of cards."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from scorekeeper.rules.cards.spellings import CardWord, card_words, without_affixes
from scorekeeper.rules.sentences.meanings import (
    LANGUAGES,
    Meaning,
    Meanings,
    Vocabulary,
    VocabularyEntry,
    meanings,
    vocabulary,
)
from scorekeeper.rules.text import word_key

_TOKEN = re.compile(r"(?<!\w)w/|[,+/;\n]|[?!.:()“”„\"…=]+|[^\s,+/;?!.:()“”„\"…=]+")
_DASH = "[-‐‑–—־]"
_FIGURE = re.compile("[-−]?[0-9]{1,4}")
BETWEEN_CARDS = re.compile(f"[,+/;\n]|{_DASH}")
_MOST_PREFIXES = 3


@dataclass(frozen=True, slots=True)
class Piece:
    """A word, a mark or a part of a card. A prefix or an ending is a piece of its own.

    `span` is where all that was typed with it lies in the text. `card` is what `read_shown` would
    read. A piece with `meanings` too could be either, and one with neither is unknown.
    """

    typed: str
    span: tuple[int, int]
    meanings: Meanings = frozenset()
    card: str = ""
    count: int = 0
    plural: bool = False
    name: str = ""

    @property
    def parts(self) -> list[CardWord]:
        """Its ranks and suits."""
        return _card_words(self.card) or []

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.card))

    @property
    def is_rank(self) -> bool:
        """A rank, or the joker, with no suit attached."""
        return len(self.parts) == 1 and self.parts[0].rank is not None

    @property
    def is_number(self) -> bool:
        return self.is_rank and self.parts[0].is_number

    @property
    def is_suit(self) -> bool:
        return len(self.parts) == 1 and self.parts[0].rank is None

    @property
    def is_unknown(self) -> bool:
        return not (self.meanings or self.card or self.count)

    def as_word(self) -> "Piece":
        return replace(self, card="")

    def as_card(self, card: str = "") -> "Piece":
        return replace(self, card=card or self.card, meanings=frozenset(), count=0)


def cut_into_pieces(text: str, names: Collection[str] = ()) -> list[Piece]:
    """Cut a text into pieces, in the language that knows most of them. `names` are the players'."""
    return min((cut_in_language(language, text, names) for language in LANGUAGES), key=_strangeness)


def cut_in_language(language: str, text: str, names: Collection[str] = ()) -> list[Piece]:
    """Cut a text into pieces, in this language."""
    return list(_Cutter(vocabulary(language), names).pieces(text))


def _strangeness(pieces: list[Piece]) -> tuple[int, int]:
    """Score how badly a language fits: its unknown words, and then its lack of whole words.

    The second part keeps Hungarian `6-ot` from being read as an English range.
    """
    with_affix = {piece.span for piece in pieces if piece.card and not piece.meanings}
    whole_words = {piece.span for piece in pieces if piece.meanings} - with_affix
    return sum(piece.is_unknown for piece in pieces), -len(whole_words)


def _card_words(folded: str) -> list[CardWord] | None:
    found = [
        card_words(part) for part in re.split(_DASH, without_affixes(word_key(folded))) if part
    ]
    return None if None in found else [word for words in found for word in words or ()]


class _Cutter:
    """Cuts texts into pieces with one language's vocabulary, and the players' names."""

    def __init__(self, words: Vocabulary, names: Collection[str]) -> None:
        self._words, self._names = words, set(map(word_key, names))

    def pieces(self, text: str) -> Iterator[Piece]:
        tokens = [
            token for token in _TOKEN.finditer(text) if token[0] == "\n" or word_key(token[0])
        ]
        at = 0
        while at < len(tokens):
            # The longest phrase that the language knows, or else one token.
            for size in range(min(self._words.longest_phrase, len(tokens) - at), 0, -1):
                if size > 1 and self._takes_a_card(tokens, at, at + size):
                    continue
                span = (tokens[at].start(), tokens[at + size - 1].end())
                folded = " ".join(word_key(token[0]) for token in tokens[at : at + size])
                whole = Piece(text[slice(*span)], span)
                if found := self._with_prefixes(whole, folded, _MOST_PREFIXES):
                    break
            yield from found or [whole]
            at += size

    def _takes_a_card(self, tokens: Sequence[re.Match[str]], start: int, end: int) -> bool:
        """Would this phrase take a card from its row, as in "Ad As a" or "all four five six"?"""
        first, last = tokens[start][0], tokens[end - 1][0]
        parts = _card_words(first) or []
        in_a_row = start and _card_words(tokens[start - 1][0]) and len(first) > 2
        if (in_a_row and len(parts) == 1) or (start and first[0].isupper() and parts[1:]):
            return True
        following = word_key(tokens[end][0]) if tokens[end:] else ""
        goes_on = following == "of" or (following != "a" and len(_card_words(following) or ()) == 1)
        return goes_on and any(word.is_number for word in _card_words(last) or ())

    def _with_prefixes(self, whole: Piece, folded: str, most: int) -> list[Piece]:
        """Read a word as its pieces, with up to `most` prefixes. Return none if it is unknown."""
        if found := self._known(whole, folded):
            return [found]
        # An ending is looked for first, since `jokert` would also read as a joker and a ten.
        if ended := self._with_ending(whole, folded):
            return ended
        if card := self._card(whole, folded):
            return [card]
        for prefix, entry in self._words.prefixes.items() if most else ():
            rest = re.sub(f"^{_DASH}", "", folded.removeprefix(prefix))
            more = 0 if Meaning.ARTICLE in entry.meanings else most - 1  # "the" comes last
            if folded.startswith(prefix) and (after := self._with_prefixes(whole, rest, more)):
                return [_meaning(whole, entry), *after]
        return []

    def _with_ending(self, whole: Piece, folded: str) -> list[Piece]:
        """Read a word as a stem and an ending, or return no pieces."""
        for ending, entry in self._words.endings.items():
            if not folded.endswith(ending):
                continue
            stem = folded.removesuffix(ending)
            hyphened, stem = stem.endswith("-"), stem.removesuffix("-")
            # Without a hyphen, the letters of `8h9ht` or `kat` are no card and its ending.
            is_word = len(stem) > 2 and not re.search(r"\d[shdc]", stem)
            found = self._known(whole, stem) if is_word else None
            card = self._card(whole, stem)
            if card and (hyphened or stem.isdigit() or (is_word and len(card.parts) == 1)):
                found = found if found and found.card else card
            if found:
                return [found, _meaning(whole, entry)]
        return []

    def _known(self, whole: Piece, folded: str) -> Piece | None:
        """Return the piece for a mark, a player's name or a word of the vocabulary, or None."""
        if BETWEEN_CARDS.fullmatch(folded):
            return replace(whole, meanings=meanings("and"))
        if re.fullmatch(r"[?!.:()“”„\"…=]+", folded):
            return replace(whole, meanings=meanings("stop"))
        card = self._card(whole, folded)
        # A player may be called Jack, and a card is still a card.
        entry = VocabularyEntry(meanings("name")) if folded in self._names and not card else None
        if not (entry := entry or self._words.get(folded)):
            return None
        name = folded if Meaning.NAME in entry.meanings else ""
        piece = replace(_meaning(whole, entry), name=name)
        return replace(piece, card=entry.card or (card.card if card else ""), plural=entry.plural)

    def _card(self, whole: Piece, folded: str) -> Piece | None:
        # Notation lets Hebrew's "and" cling to a card, but here it is a piece of its own.
        is_one = " " not in folded and not folded.startswith("ו")
        is_card = is_one and (_FIGURE.fullmatch(folded) or _card_words(folded))
        return replace(whole, card=folded) if is_card else None


def _meaning(whole: Piece, entry: VocabularyEntry) -> Piece:
    return replace(whole, meanings=entry.meanings, count=entry.count)
