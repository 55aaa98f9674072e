"""Asks a rulebook what people ask in a quarrel."""

from functools import cache

import pytest

from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.rulebook.paragraphs import rulebook_of
from scorekeeper.rules.rulebook.search import Index
from scorekeeper.words import words_in


@cache
def index_of(game, language="en"):
    return Index(rulebook_of(game), KINDS[game].rules(), words_in(language).say, language)


def each_of(quarrels):
    """Runs a test for each question of `{game: {paragraph id: questions}}`."""
    asked = [
        (game, query, id)
        for game, paragraphs in quarrels.items()
        for id, queries in paragraphs.items()
        for query in queries
    ]
    return pytest.mark.parametrize(("game", "query", "id"), asked)
