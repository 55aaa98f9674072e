"""Finds the paragraph for what people ask in a quarrel, in whatever form they type it."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from difflib import get_close_matches

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import N_, Label
from scorekeeper.rules.rulebook.paragraphs import Paragraph, Rulebook

LONGEST_QUERY = 100
MOST_RESULTS = 4

# Translators: the words that the rulebook's search ignores. List your own language's fillers.
FILLERS = N_(
    "a, an, the, is, are, am, be, do, does, can, may, I, we, you, my, me, it, if, of, to, in, on, "
    "at, for, with, and, or, that, this, there, what, how, much, happens, allowed, legal, have, has"
)

# What may be stuck to the front and the end of a word, written as `fold` leaves it.
_PREFIXES = {"he": re.compile("ו?(כש|ש)?(מה|[בלכמה])?")}
_SUFFIXES = {
    "en": re.compile(r"e|e?s|e?d|ing|ly|(?<=(.))\1(ed|ing)"),
    "he": re.compile("ימ|ות|יימ|[התיו]|תי|נו|תמ"),
    "hu": re.compile(
        # A verb's or a noun's ending, then the plural or the possessive, then the case.
        r"(h[ae]t|[ae]s)?(ni|[aeou]?(k|m|d|nk)|j?[ae]i?[mdk]?|j?uk)?"
        r"([aeo]?(t|tt|n)|b[ae]n?|[brt]ol|r[ae]|n[ae][kl]|h[eo]z|v[ae]l|ig|ert|kent|[eo]s"
        # Where -val and -vel copy the last consonant: dzsókerrel, ásszal.
        r"|(?<=(.))\6[ae]l|(?<=sz)[ae]l)?"
    ),
}
_FOLDS = str.maketrans("ךםןףץ", "כמנפצ", "'’‘`ʼ׳״\"")

# How much a word counts in each part of a paragraph, and for each way of matching.
_IN_HEADING, _IN_TEXT, _WHOLE_HEADING = 3.0, 1.0, 3.0
_SAME, _INFLECTED, _SAME_STEM, _NEARLY = 1.0, 0.9, 0.7, 0.5


def fold(text: str) -> list[str]:
    """The words of a text, without case, accents, vowel points or direction marks."""
    letters = unicodedata.normalize("NFKD", text.translate(_FOLDS)).casefold()
    bare = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    # Hungarian writes a doubled sz as ssz.
    return re.findall(r"\d+|[^\W\d_]+", bare.replace("ssz", "sz"))


def stems(word: str, language: str) -> set[str]:
    """The word, and all that it could be without a prefix or a suffix."""
    found = {word}
    if prefix := _PREFIXES.get(language):
        found |= {word[n:] for n in range(1, len(word) - 1) if prefix.fullmatch(word, 0, n)}
    if suffix := _SUFFIXES.get(language):
        found |= {w[:n] for w in found for n in range(3, len(w)) if suffix.fullmatch(w, n)}
    return found


class Index:
    """One rulebook, as `say` words it in one language under one table's rules."""

    def __init__(
        self, rulebook: Rulebook, rules: HouseRules, say: Callable[[object], str], language: str
    ) -> None:
        self._language = language
        self._fillers = set(fold(say(Label(FILLERS))))
        # The title and each keyword is a heading: a few words that are asked together.
        self._headings: dict[Paragraph, list[list[str]]] = {}
        self._weights: dict[str, dict[Paragraph, float]] = defaultdict(dict)
        for paragraph in rulebook.paragraphs.values():
            asked = [say(Label(paragraph.title)), *say(Label(paragraph.keywords)).split(",")]
            headings = self._headings[paragraph] = list(filter(None, map(self._words, asked)))
            in_headings = {word for heading in headings for word in heading}
            in_text = {word for line in paragraph.text(rules) for word in self._words(say(line))}
            for word in in_headings | in_text:
                weight = _IN_HEADING * (word in in_headings) + _IN_TEXT * (word in in_text)
                self._weights[word][paragraph] = weight
        self._stems = {word: stems(word, language) for word in self._weights}

    def search(self, query: str) -> list[Paragraph]:
        """The paragraphs that answer it, the best first; among equals, in the book's order."""
        scores = dict.fromkeys(self._headings, 0.0)
        matched: dict[str, float] = defaultdict(float)
        for asked in dict.fromkeys(self._words(query[:LONGEST_QUERY])):
            likes = self._like(asked)
            best: dict[Paragraph, float] = defaultdict(float)
            for word, likeness in likes.items():
                for paragraph, weight in self._weights[word].items():
                    best[paragraph] = max(best[paragraph], weight * likeness)
            # A word that few paragraphs use says the most.
            rarity = math.log(1 + len(scores) / (len(best) or 1))
            for paragraph, weight in best.items():
                scores[paragraph] += weight * rarity
            for word, likeness in likes.items():
                matched[word] = max(matched[word], likeness * rarity)

        for paragraph, headings in self._headings.items():
            whole = (h for h in headings if all(word in matched for word in h))
            scores[paragraph] += _WHOLE_HEADING * max(
                (sum(matched[word] for word in heading) for heading in whole), default=0
            )
        top = max(scores.values())
        found = [paragraph for paragraph, score in scores.items() if score > top * 0.45]
        return sorted(found, key=lambda paragraph: -scores[paragraph])[:MOST_RESULTS]

    def knows(self, query: str) -> int:
        """How many of its words are in this language's rulebook, in one form or another."""
        words = self._words(query[:LONGEST_QUERY])
        return sum(max(self._like(word).values(), default=0) > _NEARLY for word in words)

    def _words(self, text: str) -> list[str]:
        return [word for word in fold(text) if word not in self._fillers]

    def _like(self, asked: str) -> dict[str, float]:
        """The rulebook's words that the asked one may mean, and how surely."""
        asked_stems = stems(asked, self._language)
        likes = {}
        for word, word_stems in self._stems.items():
            if word == asked:
                likes[word] = _SAME
            elif word in asked_stems or asked in word_stems:
                likes[word] = _INFLECTED
            elif any(len(stem) > 2 for stem in asked_stems & word_stems):
                likes[word] = _SAME_STEM
        if likes or len(asked) < 3 or asked.isdigit():
            return likes
        # Half typed, or mistyped.
        near = [word for word in self._stems if word.startswith(asked)]
        return dict.fromkeys(near or get_close_matches(asked, self._stems, cutoff=0.8), _NEARLY)
