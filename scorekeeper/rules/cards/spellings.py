"""The words and signs for ranks and suits, in English, Hungarian and Hebrew."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

from scorekeeper.rules.cards.card import ACE, JACK, KING, QUEEN
from scorekeeper.rules.text import word_key

T = TypeVar("T")

_RANKS = {
    0: "jk * ★ 🃏 joker dzsóker ג'וקר",
    ACE: "a ace ász egyes אס",
    2: "deuce kettes",
    3: "hármas",
    4: "négyes",
    5: "ötös",
    6: "hatos",
    7: "hetes",
    8: "nyolcas",
    9: "kilences",
    10: "t tízes",
    JACK: "j b jack bubi נסיך",
    QUEEN: "q d queen dáma מלכה מלכת",
    KING: "k king király מלך",
}
_NUMBERS = {
    ACE: "1 one egy אחת אחד",
    2: "2 two kettő שתיים שתים שניים",
    3: "3 three három שלוש שלושה",
    4: "4 four négy ארבע ארבעה",
    5: "5 five öt חמש חמישה",
    6: "6 six hat שש שישה",
    7: "7 seven hét שבע שבעה",
    8: "8 eight nyolc שמונה",
    9: "9 nine kilenc תשע תשעה",
    10: "10 ten tíz עשר עשרה",
}
_SUITS = {
    "S": "s ♠ ♤ spade spades pikk pikkek עלה עלים העלים",
    "H": "h ♥ ♡ ❤ heart hearts kőr kőrök לב לבבות הלבבות",
    "D": "d ♦ ♢ diamond diamonds káró יהלום יהלומים היהלומים מעוין מעויין מעוינים מעויינים",
    "C": "c ♣ ♧ club clubs treff treffek תלתן תלתנים התלתנים",
}


class CardWord(NamedTuple):
    """What a word can mean. `D` is both a rank (dáma) and a suit."""

    rank: int | None
    suit: str
    text: str  # folded

    @property
    def is_letter(self) -> bool:
        return len(self.text) == 1 and "a" <= self.text <= "z"

    @property
    def is_spelled_out(self) -> bool:
        return len(self.text) > 1 and self.text.isalpha() and self.rank != 0

    @property
    def is_number(self) -> bool:
        return self.text in _NUMBER_OF


def _by_word(table: Mapping[T, str]) -> dict[str, T]:
    return {word_key(word): meaning for meaning, words in table.items() for word in words.split()}


LINKS = frozenset(
    map(word_key, ("of", "של", "and", "&", "és", "meg", "ו"))
)  # mean nothing themselves
_NUMBER_OF, _SUIT_OF = _by_word(_NUMBERS), _by_word(_SUITS)
_RANK_OF = _by_word(_RANKS) | _NUMBER_OF
_WORDS = {w: CardWord(_RANK_OF.get(w), _SUIT_OF.get(w, ""), w) for w in (*_RANK_OF, *_SUIT_OF)}
# A number is taken whole, so that 12 is never an ace and a two. Otherwise the longest word wins.
_WORD = re.compile(
    "|".join([r"\d+", *map(re.escape, sorted([*_WORDS, "of"], key=len, reverse=True)), "."])
)
_HUNGARIAN_ENDING = re.compile(
    r"(?<=\d)(?:-[aeo]|[eo])s\b"
)  # 7-es; 8as could hold the ace of spades
_HEBREW_AND = re.compile("^ו-?(?=.)")
# Ranks alone can spell a word: Kata, bat, Abba. Nobody says KKA or QKA.
_SAYABLE = re.compile("[bdjkt]a[bdjkt]|a[bt]|[bt]a|a[jk]a")
# A rank and a suit by chance. "two kings" must not become a two and the king of spades.
_NO_CARD = re.compile(
    "(ace|two|deuce|three|four|five|six|seven|eight|nine|ten|jack|queen|king)s"
    "|tend|aced|eighth|[shdc](one|hat|ot|egy)|(one|hat|ot|egy)[shdc]"
)


def card_words(chunk: str) -> list[CardWord] | None:
    """The words in folded text that has no spaces, such as `7h8h9h`. None if it is no cards."""
    if chunk in LINKS:
        return []
    found = [word for word in _WORD.findall(chunk) if word != "of" or chunk.startswith("of")]
    if not all(word in _WORDS for word in found):
        return None
    words = [_WORDS[word] for word in found]
    return None if _is_another_word([word for word in words if word.rank != 0]) else words


def without_affixes(chunk: str) -> str:
    """Folded text without the ending of `7-es`, or the "and" of `ושמונה`."""
    return _HUNGARIAN_ENDING.sub("", _HEBREW_AND.sub("", chunk))


def _is_another_word(words: Sequence[CardWord]) -> bool:
    """Is it only by chance that it is spelled in cards, as `had`, `kings` and `tenth` are?"""
    pairs = list(zip(words[::2], words[1::2], strict=False)) if len(words) % 2 == 0 else []
    rank_first = bool(pairs) and all(one.rank and other.suit for one, other in pairs)
    suit_first = bool(pairs) and all(one.suit and other.rank for one, other in pairs)
    if len(words) > 1 and any(word.is_spelled_out for word in words):
        glued = (one.text + other.text for one, other in pairs)
        return not (rank_first or suit_first) or any(map(_NO_CARD.fullmatch, glued))
    letters = "".join(word.text if word.is_letter else " " for word in words)
    if rank_first or not any("a" in run and len(run) > 1 for run in letters.split()):
        return False
    if suit_first:
        return bool(re.fullmatch("(.a){2,}|(had|has|sad) ", letters))
    return not all(word.rank for word in words) or bool(_SAYABLE.search(letters))
