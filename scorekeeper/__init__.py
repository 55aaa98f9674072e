"""A scorekeeper and rules referee for Yaniv and buli rummy.

The names in `__all__` are offered, and keep working in later releases. Every submodule is
internal.
"""

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Ambiguous, Illegal, Refusal, Unreadable
from scorekeeper.words import words_in as _words_in

__all__ = ["Ambiguous", "Game", "Illegal", "Refusal", "Unreadable", "explain"]


def explain(refusal: Refusal, language: str = "en") -> str:
    """Why the input was refused, as a sentence in `en`, `he` or `hu`."""
    return _words_in(language).say(refusal.reason)
