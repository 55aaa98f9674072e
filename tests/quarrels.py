"""Asks a rulebook what people ask in a quarrel."""

import pytest

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.search import search


def ask(game, text, **rules):
    return search(GAME_TYPES[game], GAME_TYPES[game].rules(**rules), text)


def paragraphs(game, text):
    """The ids of the paragraphs whose questions are found, the best first."""
    faqs = GAME_TYPES[game].rulebook.faqs(GAME_TYPES[game].rules())
    return [faqs[id].sentence.rule for id in ask(game, text).ids]


def first(game, text):
    return next(iter(paragraphs(game, text)), None)


def each_of(quarrels):
    """Runs a test for each question of `{game: {paragraph id: questions}}`."""
    asked = [
        (game, query, id)
        for game, paragraphs in quarrels.items()
        for id, queries in paragraphs.items()
        for query in queries
    ]
    return pytest.mark.parametrize(("game", "query", "id"), asked)
