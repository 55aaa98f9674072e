"""What the search knows of each language, and how it scores a text against the sample phrasings.

A text is cut into runs of letters and into meanings. Naive Bayes weighs those against all of a
question's phrasings together, and the nearest single phrasing adds to that. Nothing is trained or
indexed beforehand: a text has only about a hundred features, and looking those up in the
phrasings is quicker than indexing them all.

A *meaning* here is the name of a line in `synonyms/`. It is not a `Meaning` of `sentences/`.
"""

import math
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

from scorekeeper.rules.text import search_key

# A minus sign before a number is a word too.
_WORD = re.compile(r"\d+|[^\W\d_]+|(?<!\S)-(?=\d)")
# Numbers of one size are asked about alike: a call, a high card, a hand, a total, past a limit.
_SIZES, _SIZE_NAMES = (8, 14, 50, 100), ("1-7", "8-13", "14-49", "51-99", "101+")
_NUMBERS = range(1, 301)


# Chosen by measuring, though the results are not sensitive to them.
_MEANING_WEIGHT = 2.5
_SMOOTHING = 0.01
_SIZE_SMOOTHING = 150


_SHARED = files("scorekeeper.rules.rulebook")
LANGUAGES = sorted(file.name.removesuffix(".txt") for file in (_SHARED / "phrasings").iterdir())
# The heading of the questions that the rulebook does not answer.
NO_ANSWER = "none"
# Ends the heading of those that an answer settles, though its yes or no would be the wrong reply.
OTHER_WAY = ", the other way"


def search_words(text: str) -> list[str]:
    """Split a text into words and numbers, each as its `search_key`."""
    return _WORD.findall(search_key(text))


def spaced(words: Iterable[str]) -> str:
    """Join the words with a space at either end of each, so that a match can mark a word's edge."""
    return f" {' '.join(words)} "


def letter_runs(word: str) -> set[str]:
    """The word, and each three and four letters of it, with a space to mark either end.

    Words share these whatever their prefixes, suffixes and typos, so no stemmer is needed.
    """
    word = spaced([word])
    return {word, *(word[i : i + n] for n in (3, 4) for i in range(len(word) - n + 1))}


def fragments(words: Sequence[str]) -> set[str]:
    """The words' runs of letters, and the letters on both sides of each gap."""
    gaps = {f"{f' {first}'[-4:]} {f'{second} '[:4]}" for first, second in pairwise(words)}
    return gaps.union(*map(letter_runs, words))


class Synonyms:
    """One language's synonyms. `*` at either end stands for any letters, and `_` for a space."""

    def __init__(self, synonyms: Mapping[str, Iterable[str]]) -> None:
        self.spellings = {meaning: list(map(_spelling, its)) for meaning, its in synonyms.items()}
        for number in _NUMBERS:
            size = "50s" if number % 50 == 0 else _SIZE_NAMES[bisect(_SIZES, number)]
            self.spellings.setdefault(size, []).append(f" {number} ")

    def of(self, words: Iterable[str]) -> set[str]:
        """Return the meanings that these words have."""
        held = spaced(words).__contains__
        return {meaning for meaning, its in self.spellings.items() if any(map(held, its))}


def _spelling(synonym: str) -> str:
    return spaced(search_key(synonym).split("_")).replace(" *", "").replace("* ", "")


class Feature(NamedTuple):
    """A run of letters or a meaning that a text has, and the phrasings that share it."""

    holders: set[int]  # the numbers of the phrasings that have it
    weight: float


class Matcher:
    """Scores a text against the sample phrasings of each question, in one language."""

    def __init__(self, phrasings: Mapping[str, Sequence[list[str]]], meanings: Synonyms) -> None:
        self._ids = [id for id, texts in phrasings.items() for _words in texts]
        lines = [spaced(words) for texts in phrasings.values() for words in texts]
        self._text = "\n".join(lines)
        self._ends = list(accumulate(len(line) + 1 for line in lines))
        self._lengths = [math.sqrt(len(line)) for line in lines]
        self._sizes = dict.fromkeys(phrasings, float(_SIZE_SMOOTHING))
        for id, length in zip(self._ids, self._lengths, strict=True):
            self._sizes[id] += length
        # A live search asks for the same fragments again with each letter typed.
        self._fragment = lru_cache(maxsize=256)(lambda fragment: self._holders([fragment]))
        self._meaning = cache(lambda meaning: self._holders(meanings.spellings[meaning]))

    def features(self, fragments: Iterable[str], meanings: Iterable[str]) -> list[Feature]:
        """Weigh a text's fragments, meanings and pairs of meanings. Rarer ones weigh more."""
        # Sorted, so that the sums round the same way in every process.
        meant = list(map(self._meaning, sorted(meanings)))
        found = [
            *((self._fragment(fragment), 1.0) for fragment in sorted(fragments)),
            *((holders, _MEANING_WEIGHT) for holders in meant),
            *((first & second, 1.0) for first, second in combinations(meant, 2)),
        ]
        weights = [w * (1 + math.log(len(self._ids) / (len(its) + 1))) for its, w in found]
        length = math.hypot(*weights)
        return [Feature(its, w / length) for (its, _), w in zip(found, weights, strict=True)]

    def likelihoods(self, features: Iterable[Feature]) -> dict[str, float]:
        """Score each question by naive Bayes: how much likelier it makes these features.

        The scores are logarithms. Features that no phrasing holds pull them all towards 0.
        """
        logs = dict.fromkeys(self._sizes, 0.0)
        whole, weights, common = sum(self._sizes.values()), 0.0, 0.0
        for holders, weight in features:
            if not holders:
                continue
            counts: dict[str, float] = defaultdict(float)
            for number in holders:
                counts[self._ids[number]] += 1 / self._lengths[number]
            overall = (sum(counts.values()) + _SMOOTHING * len(logs)) / whole
            # Most questions never have the feature, and get the same, which is added at the end.
            weights, common = weights + weight, common + weight * math.log(_SMOOTHING / overall)
            for id, count in counts.items():
                logs[id] += weight * math.log1p(count / _SMOOTHING)
        return {id: log + common - weights * math.log(self._sizes[id]) for id, log in logs.items()}

    def nearest(self, features: Iterable[Feature], words: list[str]) -> dict[str, float]:
        """For each question, how much of the text one phrasing holds, from 0 to 1."""
        shares: dict[int, float] = defaultdict(float)
        for holders, weight in features:
            for number in holders:
                shares[number] += weight * weight
        length = math.sqrt(len(spaced(words)))
        best = dict.fromkeys(self._sizes, 0.0)
        for number, share in shares.items():
            # A longer phrasing says other things besides.
            id, longer = self._ids[number], max(1, self._lengths[number] / length)
            best[id] = max(best[id], share / longer)
        return best

    def _holders(self, spellings: Iterable[str]) -> set[int]:
        numbers = set()
        for spelling in spellings:
            at = -1
            while (at := self._text.find(spelling, at + 1)) >= 0:
                numbers.add(bisect(self._ends, at))
        return numbers


def read_phrasings(game_key: str, language: str) -> dict[str, list[str]]:
    """Read a game's sample phrasings and the shared ones, by their question's id."""
    found: dict[str, list[str]] = defaultdict(list)
    for package in (_SHARED, files(f"scorekeeper.rules.{game_key}.rulebook")):
        text = (package / "phrasings" / f"{language}.txt").read_text("utf-8")
        for section in text.split("[")[1:]:
            id, _, lines = section.partition("]")
            found[id] += filter(None, lines.splitlines())
    return dict(found)


def read_synonyms(language: str) -> dict[str, list[str]]:
    """The words for each meaning. A meaning has the same name in every language."""
    lines = (files(__package__) / "synonyms" / f"{language}.txt").read_text("utf-8").splitlines()
    return {meaning: words.split() for meaning, words in (line.split(":") for line in lines)}


class Language:
    """One language's synonyms and phrasings for one game."""

    def __init__(self, game_key: str, code: str) -> None:
        synonyms = read_synonyms(code)
        self._fillers = set(map(search_key, synonyms.pop("fillers")))
        self.meanings = Synonyms(synonyms)
        phrasings = {
            id: list(map(search_words, texts))
            for id, texts in read_phrasings(game_key, code).items()
        }
        self.matcher = Matcher(phrasings, self.meanings)
        self.exactly = {spaced(words): id for id, its in phrasings.items() for words in its}
        self._uses = Counter(word for its in phrasings.values() for words in its for word in words)
        self._spellings = spaced(self._uses)

    def familiarity(self, words: list[str]) -> int:
        """Score how much the words look like this language."""
        runs = (run for word in words if word.isalpha() for run in letter_runs(word))
        return sum(len(run) for run in runs if run in self._spellings)

    def completed(self, word: str) -> str:
        """The commonest word that begins so, if this is only the start of one."""
        if word in self._uses or len(word) < 3 or not word.isalpha():
            return word
        longer = (known for known in self._uses if known.startswith(word))
        return max(longer, key=self._uses.__getitem__, default=word)

    def without_fillers(self, words: list[str]) -> list[str]:
        """Return the words that are not fillers."""
        return [word for word in words if word not in self._fillers]


def language_of(game_key: str, words: list[str]) -> Language:
    """Tell the words' language, since people quarrel in their own, whatever the phone is set to."""
    return max(languages(game_key), key=lambda language: language.familiarity(words))


@cache
def languages(game_key: str) -> list[Language]:
    """Load every language for a game, once."""
    return [Language(game_key, code) for code in LANGUAGES]
