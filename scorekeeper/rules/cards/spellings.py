"""The words and signs for ranks and suits, in English, Hungarian and Hebrew."""

import re
import unicodedata
from typing import NamedTuple

from scorekeeper.rules.cards.card import ACE, JACK, KING, QUEEN

_RANKS = {
    0: "jk * ★ 🃏 joker dzsóker ג'וקר",
    ACE: "a 1 ace ász אס",
    2: "2 two deuce kettes",
    3: "3 three hármas",
    4: "4 four négyes",
    5: "5 five ötös",
    6: "6 six hatos",
    7: "7 seven hetes",
    8: "8 eight nyolcas",
    9: "9 nine kilences",
    10: "10 t ten tízes",
    JACK: "j b jack bubi נסיך",
    QUEEN: "q d queen dáma מלכה מלכת",
    KING: "k king király מלך",
}
_SUITS = {
    "S": "s ♠ ♤ spade spades pikk עלה",
    "H": "h ♥ ♡ ❤ heart hearts kőr לב",
    "D": "d ♦ ♢ diamond diamonds káró יהלום מעוין מעויין",
    "C": "c ♣ ♧ club clubs treff תלתן",
}
_APOSTROPHES = dict.fromkeys(map(ord, "'`´‘’‚‛′‵ʹʻʼʽˈ׳＇"))


class Word(NamedTuple):
    """What a word can mean. `D` is both a rank (dáma) and a suit; `of` is neither."""

    rank: int | None
    suit: str


def fold(text: str) -> str:
    """Drop what makes no difference: case, accents, vowel points, apostrophes, invisible marks."""
    letters = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


_RANK_OF = {fold(word): rank for rank, words in _RANKS.items() for word in words.split()}
_SUIT_OF = {fold(word): suit for suit, words in _SUITS.items() for word in words.split()}
_WORDS = {w: Word(_RANK_OF.get(w), _SUIT_OF.get(w, "")) for w in (*_RANK_OF, *_SUIT_OF, "of")}
# A number is taken whole, so that 12 is never an ace and a two. Otherwise the longest word wins.
_WORD = re.compile("|".join([r"\d+", *map(re.escape, sorted(_WORDS, key=len, reverse=True)), "."]))
# "two kings" must not become a two and the king of spades.
_PLURAL = re.compile("(ace|two|deuce|three|four|five|seven|eight|nine|ten|jack|queen|king)s$")


def words_of(chunk: str) -> list[Word] | None:
    """The words in text that has no spaces, such as `7h8h9h`. None if any part is unknown."""
    folded = fold(chunk)
    found = _WORD.findall(folded)
    if _PLURAL.match(folded) or not all(word in _WORDS for word in found):
        return None
    return [_WORDS[word] for word in found if word != "of"]
