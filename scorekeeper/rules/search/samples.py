"""Reads the search's data: sample phrasings for each question, and each language's words."""

from collections import defaultdict
from importlib.resources import files

_SHARED = files("scorekeeper.rules.rulebook")
LANGUAGES = sorted(file.name.removesuffix(".txt") for file in (_SHARED / "phrasings").iterdir())
# The heading of the questions that the rulebook does not answer.
NO_ANSWER = "none"
# Ends the heading of those that an answer settles, though its yes or no would be the wrong reply.
OTHER_WAY = ", the other way"


def phrasings(game_key: str, language: str) -> dict[str, list[str]]:
    """Those that all games share, and the game's own, by their question's id."""
    found: dict[str, list[str]] = defaultdict(list)
    for package in (_SHARED, files(f"scorekeeper.rules.{game_key}.rulebook")):
        text = (package / "phrasings" / f"{language}.txt").read_text("utf-8")
        for section in text.split("[")[1:]:
            id, _, lines = section.partition("]")
            found[id] += filter(None, lines.splitlines())
    return dict(found)


def synonyms(language: str) -> dict[str, list[str]]:
    """The words for each meaning. A meaning has the same name in every language."""
    lines = (files(__package__) / "synonyms" / f"{language}.txt").read_text("utf-8").splitlines()
    return {meaning: words.split() for meaning, words in (line.split(":") for line in lines)}
