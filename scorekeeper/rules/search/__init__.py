"""Finds the rulebook's answer to a question in any language, and a table's own rules about it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import NamedTuple

from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.search.language import (
    NO_ANSWER,
    OTHER_WAY,
    fragments,
    language_of,
    languages,
    letter_runs,
    search_words,
    spaced,
)

LONGEST_QUERY = 200
MOST_RESULTS = 4

# The score, and the margin over the next answer, that make the best one likely, and sure.
_LIKELY, _SURE = (6.5, 2.0), (9.0, 6.5)
# A score worth offering for words of no known meaning, and how far off-topic talk may be ahead.
_NEAR, _OFF_TOPIC_MARGIN = 4.0, 2.0
# A question that scores this far below the best is not worth offering beside it.
_FAR_BEHIND = 14.0
# An answer starts with its yes or no only if the question leads its other way round by this.
_THIS_WAY_MARGIN = 2.0
_NEAREST_WEIGHT, _EXACT_WEIGHT, _OTHER_LANGUAGE_WEIGHT = 8, 8, 0.35


_SENTENCE_END = re.compile(r"\n|(?<=[^\d\s][.!?;])\s")
# These meanings are in talk of almost any rule, so that sharing one says nothing.
_EVERYWHERE = {
    *("card", "game", "hand", "player", "points", "get", "may", "must"),
    *("already", "yet", "before", "hold", "where"),
    *("also", "amount", "him", "me", "not", "only", "we", "when", "who", "why"),
}


@dataclass(frozen=True)
class SearchResult:
    """What the search found for a text, and how sure it is."""

    ids: tuple[str, ...] = ()  # of questions with different answers, the best first
    likely: bool = False  # that the first is the one asked
    sure: bool = False  # the same, with no need to say that it may not be
    other_way: bool = False  # it may be asked so that the first's yes or no would mislead
    notes: tuple[str, ...] = ()  # the sentences of the table's own rules that bear on it
    note_leads: bool = False  # the first of those is the answer


def search(game_type: GameType, rules: HouseRules, text: str) -> SearchResult:
    """Find the rulebook's questions that a text asks, and the table's notes on the same rule."""
    words = search_words(text[:LONGEST_QUERY])
    found = _rank_questions(game_type, rules, words)
    notes, has_every_word = _matching_notes(game_type.key, rules.get("notes"), words)
    if not found.likely:
        return replace(found, notes=notes, note_leads=has_every_word)
    # Words mislead: "No Yaniv in the first round" has those of "who starts the first round", and
    # none of "may I call on my first turn". So a note must be about the same rule to answer.
    worded = {note: search_words(note) for note in _sentences(rules.get("notes"))}
    about = {
        note: _rank_questions(game_type, rules, its) for note, its in worded.items() if len(its) > 2
    }
    same = [note for note, its in about.items() if its.ids[:1] == found.ids[:1]]
    answering = [note for note in same if about[note].sure or (has_every_word and note in notes)]
    shown = (*answering, *notes, *(note for note in same if about[note].likely))
    return replace(found, notes=tuple(dict.fromkeys(shown)), note_leads=bool(answering))


def _rank_questions(game_type: GameType, rules: HouseRules, words: list[str]) -> SearchResult:
    """Rank the rulebook's questions for these words, and judge how sure the first is."""
    language = language_of(game_type.key, words)
    if not language.without_fillers(words):
        return SearchResult()
    # In a live search the last word may be half typed.
    words = [*words[:-1], language.completed(words[-1])]
    scores = dict(_scores(game_type.key, tuple(words)))
    off_topic = scores.pop(NO_ANSWER)

    # A question may have two scores: as it is worded, and asked the other way round. The higher
    # one ranks it.
    other_way = {
        id.removesuffix(OTHER_WAY): scores.pop(id) for id in list(scores) if OTHER_WAY in id
    }
    this_way = dict(scores)
    scores |= {id: max(score, scores[id]) for id, score in other_way.items()}

    # Of the questions that one sentence answers, only the best is kept.
    faqs = game_type.rulebook.faqs(rules)
    ids: list[str] = []
    for id in sorted(scores, key=lambda id: -scores[id]):
        if len(ids) < MOST_RESULTS and all(faqs[id].sentence != faqs[one].sentence for one in ids):
            ids.append(id)
    best = scores[ids[0]]
    if best < off_topic - _OFF_TOPIC_MARGIN or (best < _NEAR and not language.meanings.of(words)):
        return SearchResult()

    margin = best - max(scores[ids[1]], off_topic)
    likely, sure = (best >= score and margin >= least for score, least in (_LIKELY, _SURE))
    is_other_way = other_way.get(ids[0], -inf) > this_way[ids[0]] - _THIS_WAY_MARGIN
    return SearchResult(
        tuple(id for id in ids if scores[id] > best - _FAR_BEHIND), likely, sure, is_other_way
    )


@lru_cache(maxsize=256)  # a table's notes are scored for every question
def _scores(game_key: str, typed: tuple[str, ...]) -> Mapping[str, float]:
    """Score the words against every question's phrasings. A higher score is a closer match."""
    words = list(typed)
    language = language_of(game_key, words)
    meanings = language.meanings.of(words)
    features = language.matcher.features(fragments(words), meanings)
    scores = language.matcher.likelihoods(features)
    for id, share in language.matcher.nearest(features, words).items():
        # A phrasing that is all but the same counts double.
        scores[id] += _NEAREST_WEIGHT * (share + share**4)
    if same := language.exactly.get(spaced(words)):
        scores[same] += _EXACT_WEIGHT
    # Meanings are the same in every language, so the others' phrasings have a say too.
    for other in languages(game_key):
        if other is not language:
            for id, log in other.matcher.likelihoods(other.matcher.features((), meanings)).items():
                scores[id] += _OTHER_LANGUAGE_WEIGHT * log
    return scores


class _Word(NamedTuple):
    runs: set[str]
    meanings: set[str]


class _NoteMatches(NamedTuple):
    """The sentences of a table's notes that match a question."""

    sentences: tuple[str, ...] = ()
    answers: bool = False  # the first says all that the question asks about


def _sentences(notes: str) -> list[str]:
    return [sentence for sentence in map(str.strip, _SENTENCE_END.split(notes)) if sentence]


def _matching_notes(game_key: str, notes: str, words: list[str]) -> _NoteMatches:
    """Find the sentences of a table's notes that share the most of the question's words.

    Notes have no phrasings, only their words. Two shared words are enough, or the question's only
    one, or one that is no word of the game.
    """
    if not notes:
        return _NoteMatches()
    asked = _key_words(game_key, words)
    shared = {}
    for sentence in _sentences(notes):
        written = _key_words(game_key, search_words(sentence))
        its = [word for word in asked if any(_alike(word, other) for other in written)]
        if its and (len(its) >= min(2, len(asked)) or not all(map(_is_of_the_game, its))):
            shared[sentence] = its
    most = max(map(len, shared.values()), default=0)
    found = tuple(sentence for sentence, its in shared.items() if len(its) == most)
    if not found:
        return _NoteMatches()
    return _NoteMatches(
        found, most == len(asked) or not all(map(_is_of_the_game, shared[found[0]]))
    )


def _is_of_the_game(word: _Word) -> bool:
    return any(not meaning.startswith(("some-", "other-")) for meaning in word.meanings)


def _key_words(game_key: str, words: list[str]) -> list[_Word]:
    """Return the words that say which rule is meant: no fillers, and none of `_EVERYWHERE`."""
    language = language_of(game_key, words)
    kept = dict.fromkeys(language.without_fillers(words))
    read = (_Word(letter_runs(word), language.meanings.of([word])) for word in kept)
    return [word for word in read if not word.meanings & _EVERYWHERE]


def _alike(word: _Word, other: _Word) -> bool:
    """Are they synonyms, even in two languages, or is most of the shorter in the longer?"""
    # A meaning such as "8-13" or "some-food" is only a kind: 10 is not 12, nor is beer cake.
    synonyms = any(map(str.isalpha, word.meanings & other.meanings))
    return synonyms or len(word.runs & other.runs) > min(len(word.runs), len(other.runs)) / 2
