"""What the search knows of one language, as it is spoken over one game."""

from collections import Counter
from functools import cache

from scorekeeper.rules.search import samples
from scorekeeper.rules.search.matching import Matcher
from scorekeeper.rules.search.wording import Meanings, fold, letter_runs, spaced, words_of


class Language:
    def __init__(self, game_key: str, code: str) -> None:
        synonyms = samples.synonyms(code)
        self._fillers = set(map(fold, synonyms.pop("fillers")))
        self.meanings = Meanings(synonyms)
        phrasings = {
            id: list(map(words_of, texts))
            for id, texts in samples.phrasings(game_key, code).items()
        }
        self.matcher = Matcher(phrasings, self.meanings)
        self.exactly = {spaced(words): id for id, its in phrasings.items() for words in its}
        self._uses = Counter(word for its in phrasings.values() for words in its for word in words)
        self._spellings = spaced(self._uses)

    def familiarity(self, words: list[str]) -> int:
        runs = (run for word in words if word.isalpha() for run in letter_runs(word))
        return sum(len(run) for run in runs if run in self._spellings)

    def completed(self, word: str) -> str:
        """The commonest word that begins so, if this is only the start of one."""
        if word in self._uses or len(word) < 3 or not word.isalpha():
            return word
        longer = (known for known in self._uses if known.startswith(word))
        return max(longer, key=self._uses.__getitem__, default=word)

    def telling(self, words: list[str]) -> list[str]:
        return [word for word in words if word not in self._fillers]


def language_of(game_key: str, words: list[str]) -> Language:
    """People quarrel in their own language, whatever the phone is set to."""
    return max(languages(game_key), key=lambda language: language.familiarity(words))


@cache
def languages(game_key: str) -> list[Language]:
    return [Language(game_key, code) for code in samples.LANGUAGES]
