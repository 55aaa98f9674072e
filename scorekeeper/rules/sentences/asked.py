"""A question to the referee that a sentence may be putting."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scorekeeper.rules.cards.notation import codes
from scorekeeper.rules.sentences.meanings import Meaning, Meanings, meanings
from scorekeeper.rules.sentences.sentence import Sentence

_COUNTING = meanings("hold worth how_much loose together")


class Asked(NamedTuple):
    """A question's key, with the answers that the sentence gives it.

    It is what was asked only if the sentence means nothing but what it `accounts_for`. `faq` is a
    rule to show beside the ruling. With `in_words` it needs no cards on the table: a rank or some
    totals will do.
    """

    question: str
    answers: Mapping[str, str]
    accounts_for: Meanings = frozenset()
    faq: str = ""
    in_words: bool = False


def kind_asked(sentence: Sentence) -> str | None:
    """Which kind of meld the cards are said to be: "set", "run", "" for any, or None for both."""
    kinds = sentence.meanings & meanings("set run")
    return None if len(kinds) > 1 else "".join(kinds)


def count_asked(sentence: Sentence, question: str) -> Iterator[Asked]:
    """ "How much is…?", or "is it worth 10?", for the game's question that counts cards."""
    if not sentence.says("worth how_much"):
        return
    if only := sentence.one_mention:
        yield Asked(question, {"cards": only.written}, _COUNTING | meanings("which"))
    elif len(sentence.mentions) == 2 and not sentence.says("how_much"):
        figure, shown = sorted(sentence.mentions, key=lambda mention: mention.figure is None)
        # A figure that someone holds is their total, and no guess at the cards.
        if figure.figure is not None and shown.has_suit and Meaning.HOLD not in figure.verbs:
            given = {"cards": codes(shown.cards), "claimed": str(figure.figure)}
            yield Asked(question, given, _COUNTING)
