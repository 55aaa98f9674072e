"""Searches the rules that a table wrote for itself. They have no phrasings, only their words."""

import re
from typing import NamedTuple

from scorekeeper.rules.search.language import language_of
from scorekeeper.rules.search.wording import letter_runs, words_of

_SENTENCE_END = re.compile(r"\n|(?<=[^\d\s][.!?;])\s")
# These meanings are in talk of almost any rule, so that sharing one says nothing.
_EVERYWHERE = {
    *("card", "game", "hand", "player", "points", "get", "may", "must"),
    *("already", "yet", "before", "hold", "where"),
    *("also", "amount", "him", "me", "not", "only", "we", "when", "who", "why"),
}


class _Word(NamedTuple):
    runs: set[str]
    meanings: set[str]


class Matches(NamedTuple):
    sentences: tuple[str, ...] = ()
    answers: bool = False  # the first says all that the question asks about


def sentences(notes: str) -> list[str]:
    return [sentence for sentence in map(str.strip, _SENTENCE_END.split(notes)) if sentence]


def matching_notes(game_key: str, notes: str, words: list[str]) -> Matches:
    """The sentences that share the most of the question's telling words.

    Two are enough, or the only one, or one that is no word of the game.
    """
    if not notes:
        return Matches()
    asked = _telling(game_key, words)
    shared = {}
    for sentence in sentences(notes):
        written = _telling(game_key, words_of(sentence))
        its = [word for word in asked if any(_alike(word, other) for other in written)]
        if its and (len(its) >= min(2, len(asked)) or not all(map(_is_of_the_game, its))):
            shared[sentence] = its
    most = max(map(len, shared.values()), default=0)
    found = tuple(sentence for sentence, its in shared.items() if len(its) == most)
    if not found:
        return Matches()
    return Matches(found, most == len(asked) or not all(map(_is_of_the_game, shared[found[0]])))


def _is_of_the_game(word: _Word) -> bool:
    return any(not meaning.startswith(("some-", "other-")) for meaning in word.meanings)


def _telling(game_key: str, words: list[str]) -> list[_Word]:
    language = language_of(game_key, words)
    telling = dict.fromkeys(language.telling(words))
    read = (_Word(letter_runs(word), language.meanings.of([word])) for word in telling)
    return [word for word in read if not word.meanings & _EVERYWHERE]


def _alike(word: _Word, other: _Word) -> bool:
    """They are synonyms, even in two languages, or most of the shorter is in the longer."""
    # A meaning such as "8-13" or "some-food" is only a kind: 10 is not 12, nor is beer cake.
    synonyms = any(map(str.isalpha, word.meanings & other.meanings))
    return synonyms or len(word.runs & other.runs) > min(len(word.runs), len(other.runs)) / 2
