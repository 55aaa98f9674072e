"""What a word can mean in a question about cards, and each language's words for it."""

import re
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files

from scorekeeper.rules.text import word_key

_FOLDER = files(__package__) / "vocabulary"
# In this order, since the first wins where the words fit several equally.
LANGUAGES = sorted(file.name.removesuffix(".txt") for file in _FOLDER.iterdir())
_SHORTEST_MISSPELT = 5


class Meaning(StrEnum):
    """What a word can mean. A line of a vocabulary starts with some of these, in lower case."""

    # Words that hold a sentence together, and change no answer.
    FILLER = auto()
    ARTICLE = auto()
    OBJECT = auto()  # marks the cards as what is thrown or taken
    AND = auto()
    WITH = auto()
    OF = auto()  # may tie ranks to their suit
    TO = auto()  # may make a range
    STOP = auto()  # ends a clause
    UNIT = auto()  # the number before it is a figure: "5 points"

    # Who.
    ME = auto()
    OTHER = auto()
    NAME = auto()

    # What they do.
    HOLD = auto()
    THROW = auto()
    THREW = auto()
    LAY = auto()  # "put down": a throw in one game, and a meld in another
    LAID = auto()
    TAKE = auto()
    DREW = auto()
    CALL = auto()
    CALLED = auto()
    CLAIM = auto()  # "declare", of a call or of a finish
    FINISH = auto()
    FINISHED = auto()
    SLAP = auto()
    ASSAF = auto()

    # What is asked.
    LEGAL = auto()
    ENOUGH = auto()
    TOGETHER = auto()
    HOW_MUCH = auto()
    WORTH = auto()
    WHICH = auto()
    WHO = auto()
    WIN = auto()
    SET = auto()
    RUN = auto()
    MELD = auto()
    MELDS = auto()
    LOOSE = auto()
    KNOCK = auto()
    RUMMY = auto()
    SPECIAL = auto()
    FLUSH = auto()
    SUIT_FLUSH = auto()
    FIGURE_FLUSH = auto()
    ROYAL_FLUSH = auto()
    PICCOLO = auto()

    # Where and when.
    FROM = auto()
    STOCK = auto()
    PILE = auto()
    TOP = auto()
    MIDDLE = auto()
    BOTTOM = auto()
    TURNED_UP = auto()
    FIRST_ROUND = auto()

    # No question accounts for it. It is listed only where it is spelt like words that mean
    # something else, as "have to" is no holding, and בלי (without) not ב and לי.
    CIRCUMSTANCE = auto()


Meanings = frozenset[Meaning]


def meanings(names: str) -> Meanings:
    """Turn names such as "set run" into their meanings."""
    return frozenset(map(Meaning, names.split()))


GRAMMAR = meanings("filler article object and with of to stop unit")
PEOPLE = meanings("me other name")
VERBS = meanings("hold throw threw lay laid take drew call called finished slap assaf")


@dataclass(frozen=True, slots=True)
class VocabularyEntry:
    """A word's meanings. It may also say how many cards follow, or be a form of a card's name."""

    meanings: Meanings = frozenset()
    count: int = 0
    card: str = ""
    plural: bool = False


class Vocabulary:
    """One language's words. `_` is a space, and a hyphen marks a prefix or an ending."""

    def __init__(self, text: str) -> None:
        self._words: dict[str, VocabularyEntry] = {}
        self.prefixes: dict[str, VocabularyEntry] = {}
        self.endings: dict[str, VocabularyEntry] = {}
        for line in text.splitlines():
            if not line or line.startswith("#"):
                continue
            heading, words = line.split(":")
            entry = _entry(heading)
            for word in word_key(words).split():
                kind = self.endings if word[0] == "-" else self._words
                kind = self.prefixes if word[-1] == "-" else kind
                kind[word.strip("-").replace("_", " ")] = entry
        self.longest_phrase = max(word.count(" ") for word in self._words) + 1
        self._misspelt = {_undoubled(word): entry for word, entry in self._words.items()}

    def get(self, folded: str) -> VocabularyEntry | None:
        """Look up a `word_key`. A long word may have a letter doubled or single: "alowed"."""
        if folded in self._words or len(folded) < _SHORTEST_MISSPELT:
            return self._words.get(folded)
        return self._misspelt.get(_undoubled(folded))


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary((_FOLDER / f"{language}.txt").read_text("utf-8"))


def _entry(heading: str) -> VocabularyEntry:
    """Read the heading of a vocabulary's line.

    Among the meanings, `count=2` says how many, `card=K` names a card and `cards=K` several.
    """
    given = dict(term.split("=") for term in heading.split() if "=" in term)
    meant = frozenset(Meaning(term) for term in heading.split() if "=" not in term)
    card = given.get("card") or given.get("cards", "")
    return VocabularyEntry(meant, int(given.get("count", 0)), card, "cards" in given)


def _undoubled(word: str) -> str:
    return re.sub(r"(\D)\1+", r"\1", word)
