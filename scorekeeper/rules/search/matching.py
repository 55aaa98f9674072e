"""Tells which of the rulebook's questions a text is most like.

Naive Bayes weighs the text against all of a question's sample phrasings together, and the nearest
single phrasing adds to that. Nothing is trained or indexed beforehand: a text has only about
a hundred features, and looking those up in the phrasings is quicker than indexing them all.
"""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from itertools import accumulate, combinations
from typing import NamedTuple

from scorekeeper.rules.search.wording import Meanings, spaced

# Chosen by measuring, though the results are not sensitive to them.
_MEANING_WEIGHT = 2.5
_SMOOTHING = 0.01
_SIZE_SMOOTHING = 150


class Feature(NamedTuple):
    holders: set[int]  # the numbers of the phrasings that have it
    weight: float


class Matcher:
    def __init__(self, phrasings: Mapping[str, Sequence[list[str]]], meanings: Meanings) -> None:
        self._ids = [id for id, texts in phrasings.items() for _words in texts]
        lines = [spaced(words) for texts in phrasings.values() for words in texts]
        self._text = "\n".join(lines)
        self._ends = list(accumulate(len(line) + 1 for line in lines))
        self._lengths = [math.sqrt(len(line)) for line in lines]
        self._sizes = dict.fromkeys(phrasings, float(_SIZE_SMOOTHING))
        for id, length in zip(self._ids, self._lengths, strict=True):
            self._sizes[id] += length
        # A live search asks for the same pieces again with each letter typed.
        self._piece = lru_cache(maxsize=256)(lambda piece: self._holders([piece]))
        self._meaning = cache(lambda meaning: self._holders(meanings.spellings[meaning]))

    def features(self, pieces: Iterable[str], meanings: Iterable[str]) -> list[Feature]:
        """The pieces, the meanings and each two meanings, the rarer the weightier."""
        # Sorted, so that the sums round the same way in every process.
        meant = list(map(self._meaning, sorted(meanings)))
        found = [
            *((self._piece(piece), 1.0) for piece in sorted(pieces)),
            *((holders, _MEANING_WEIGHT) for holders in meant),
            *((first & second, 1.0) for first, second in combinations(meant, 2)),
        ]
        weights = [w * (1 + math.log(len(self._ids) / (len(its) + 1))) for its, w in found]
        length = math.hypot(*weights)
        return [Feature(its, w / length) for (its, _), w in zip(found, weights, strict=True)]

    def likelihoods(self, features: Iterable[Feature]) -> dict[str, float]:
        """How much likelier each question makes them than all do together, as a logarithm.

        Features that no phrasing holds pull every figure towards 0.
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
