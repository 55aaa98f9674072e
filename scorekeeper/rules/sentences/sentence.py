"""Reads a text once, into its cards, whose they are, and what each other word means.

Each game's `intent` module then finds the questions that the text may be putting.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from scorekeeper.rules.cards.card import Cards
from scorekeeper.rules.cards.notation import LONGEST_TEXT, codes
from scorekeeper.rules.sentences.meanings import GRAMMAR, PEOPLE, VERBS, Meaning, Meanings, meanings
from scorekeeper.rules.sentences.mentions import Mention, gather_mentions
from scorekeeper.rules.sentences.pieces import BETWEEN_CARDS, Piece, cut_into_pieces
from scorekeeper.rules.sentences.readings import readings
from scorekeeper.rules.text import word_key

ME, SOMEONE = "me", "someone"

_DONE = meanings("threw laid drew called finished")
_CARD_NOUNS = meanings("unit set run meld melds")


_COUNTING = meanings("hold worth how_much loose together")


@dataclass
class Clause:
    """A part of a sentence, with who does what to which cards.

    `subject` is the person that it names itself, and `who` that or else the last one named.
    """

    subject: str = ""
    who: str = ""
    verbs: set[Meaning] = field(default_factory=set)
    mentions: list[Mention] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Sentence:
    """A text, read into its cards, its other words and its clauses."""

    text: str
    mentions: tuple[Mention, ...]
    words: tuple[Piece, ...]  # all that is not in a mention
    clauses: tuple[Clause, ...]

    @property
    def meanings(self) -> Meanings:
        return frozenset().union(*(word.meanings for word in self.words))

    def says(self, names: str) -> bool:
        """Has it a word with any of these meanings?"""
        return bool(self.meanings & meanings(names))

    def left_over(self, accounted_for: Meanings) -> list[str]:
        """The words that are unknown, or that mean something more than this."""
        known = GRAMMAR | PEOPLE | accounted_for
        left = (word.typed for word in self.words if not word.meanings or word.meanings - known)
        return list(dict.fromkeys(left))

    @property
    def unknown(self) -> list[str]:
        """The words that have no meaning in the vocabulary."""
        return self.left_over(frozenset(Meaning))

    @property
    def cards(self) -> Cards:
        return tuple(card for mention in self.mentions for card in mention.cards)

    def named(self, players: Iterable[str]) -> list[str]:
        """Return the players whom it names."""
        return [name for name in players if any(word.name == word_key(name) for word in self.words)]

    @property
    def is_just_cards(self) -> bool:
        """Has it no words but those of grammar and of people?"""
        return not self.left_over(frozenset())

    @property
    def holds_cards(self) -> bool:
        """Does it give cards to rule on? A rank in "a joker in a pair" is only talked about."""
        is_alone = all(word.meanings & meanings("article and stop") for word in self.words)
        if is_alone and len(self.mentions) == 1:
            # With nothing else in the text, "K" is a card, "king" a topic, and "50" a figure.
            (only,) = self.mentions
            is_a_word = len(only.text) > len("JK") and only.text.isalpha() and not only.has_suit
            return not is_a_word and (only.figure is None or bool(only.cards))
        return any(map(_is_to_rule_on, self.mentions))

    @property
    def one_mention(self) -> Mention | None:
        """Its only mention, if everyone and everything that it speaks of goes with those cards."""
        if len(self.mentions) != 1:
            return None
        (only,) = self.mentions
        people = list(filter(None, map(_person, self.words)))
        if not all(may_be_one(one, other) for one, other in pairwise(people)):
            return None
        has_owner = any(clause.subject for clause in self.clauses if clause.mentions)
        for clause in self.clauses:
            acts = has_owner or clause.verbs - {Meaning.HOLD}
            is_another = clause.subject not in ("", ME) and not acts
            if not clause.mentions and (is_another or clause.verbs & _DONE):
                return None  # "Dan called, may I call with…", "…to Dan"
        # "Three of a kind" is not said of two cards, nor "both" of one.
        counting = meanings("set" if only.cards[1:] else "set together")
        sizes = {word.count for word in self.words if word.count and word.meanings & counting}
        return only if sizes <= {len(only.cards)} else None

    def has_in_a_row(self, first: str, second: str) -> bool:
        """Is a word with one of the first meanings followed by one with one of the second?"""
        return any(
            one.meanings & meanings(first) and other.meanings & meanings(second)
            for one, other in pairwise(self.words)
        )

    def doing(self, verbs: str) -> list[Clause]:
        """Return the clauses that have any of these verbs."""
        return [clause for clause in self.clauses if clause.verbs & meanings(verbs)]

    @property
    def topic(self) -> str:
        """The text without its suited cards, which say nothing of the rule that is meant."""
        return self._text_with((each.span, "") for each in self.mentions if each.has_suit)

    @property
    def written_out(self) -> str:
        """The text with each card as its code, which can be read in only this way."""
        plain = [each for each in self.mentions if each.cards and "/" not in each.text]
        cards = [(each.span, "+".join(map(str, each.cards))) for each in plain]
        starts = {each.span[0] for each in plain}
        articles = [
            (word.span, "")
            for word in self.words
            if Meaning.ARTICLE in word.meanings and word.span[1] + 1 in starts
        ]
        return self._text_with(cards + articles)

    def _text_with(self, replaced: Iterable[tuple[tuple[int, int], str]]) -> str:
        """Return the text with each of these spans replaced by its new text."""
        text = self.text
        for (start, end), new in sorted(replaced, reverse=True):
            text = f"{text[:start]} {new} {text[end:]}"
        return " ".join(text.split())


def _is_to_rule_on(mention: Mention) -> bool:
    """Does a mention among words give cards to rule on, and not only talk about a rank?"""
    if mention.has_suit:
        return True
    if mention.cards:
        # Jokers that are given by a count, as in "two jokers in a run", are only talked about.
        return len([card for card in mention.cards if card.rank or not mention.counted]) > 1
    # A row that cannot be read was still meant as cards, and its ruling will say what is wrong.
    return mention.figure is None and len(mention.text.split()) > 2


def read_sentence(text: str, names: Collection[str] = ()) -> list[Sentence]:
    """Read a text. There are two readings where a word could also be a card.

    `names` are the players'.
    """
    text = text[: LONGEST_TEXT + 1]
    return [sentence_of(text, pieces) for pieces in readings(cut_into_pieces(text, names))]


def sentence_of(text: str, pieces: Sequence[Piece]) -> Sentence:
    """Build a sentence from one reading of a text's pieces."""
    items = list(_further_cards(gather_mentions(pieces)))
    clauses = _clauses(items)
    mentions = [
        replace(mention, whose=clause.who, verbs=frozenset(clause.verbs))
        for clause in clauses
        for mention in clause.mentions
    ]
    words = [item for item in items if isinstance(item, Piece)]
    return Sentence(text, tuple(mentions), tuple(words), tuple(clauses))


def _further_cards(items: Iterable[Mention | Piece]) -> Iterator[Mention | Piece]:
    """Make unknown a noun that adds cards which are not named: "5h 5s and a run", "with a card"."""
    after_cards = is_added = False
    for item in items:
        if isinstance(item, Mention):
            after_cards, is_added = True, False
        elif is_added and item.meanings & _CARD_NOUNS:
            item = Piece(item.typed, item.span)
        elif after_cards and item.meanings & meanings("and with"):
            is_added = not BETWEEN_CARDS.fullmatch(item.typed)
        elif not item.meanings & meanings("article object hold"):
            is_added = False
        yield item


def _clauses(items: Sequence[Mention | Piece]) -> list[Clause]:
    """Divide a text into clauses.

    A new one begins at an "and" or a stop, at another person, or at a verb after a clause that has
    both its verb and its cards.
    """
    clauses = [Clause()]
    for item in items:
        clause = clauses[-1]
        if isinstance(item, Mention):
            clause.mentions.append(item)
            continue
        person, verbs = _person(item), item.meanings & VERBS
        is_begun = bool(clause.verbs or clause.mentions)
        is_whole = clause.verbs and clause.mentions
        another_person = person and (
            not may_be_one(person, clause.subject) if clause.subject else is_whole
        )
        another_verb = verbs and is_whole
        ends = item.meanings & meanings("and stop")
        if is_begun and (ends or another_person or another_verb):
            clauses.append(clause := Clause(who=clause.who))
        if person and (person != SOMEONE or clause.subject in ("", ME)):
            clause.subject = clause.who = person
        clause.verbs |= verbs
    return clauses


def _person(word: Piece) -> str:
    if Meaning.ME in word.meanings:
        return ME
    return word.name or (SOMEONE if Meaning.OTHER in word.meanings else "")


def may_be_one(one: str, other: str) -> bool:
    """Could these two be the same person? "Someone" may be anyone but me."""
    return one == other or (SOMEONE in (one, other) and ME not in (one, other))


class AskedQuestion(NamedTuple):
    """A question that a text may be putting: its key, and the answers that the text gives.

    It is what was asked only if the sentence means nothing but what it `accounts_for`. `faq` is a
    rule to show beside the ruling. With `needs_no_cards`, a rank or some totals will do.
    """

    question: str
    answers: Mapping[str, str]
    accounts_for: Meanings = frozenset()
    faq: str = ""
    needs_no_cards: bool = False


def kind_asked(sentence: Sentence) -> str | None:
    """Which kind of meld the cards are said to be: "set", "run", "" for any, or None for both."""
    kinds = sentence.meanings & meanings("set run")
    return None if len(kinds) > 1 else "".join(kinds)


def count_asked(sentence: Sentence, question: str) -> Iterator[AskedQuestion]:
    """Yield the game's question that counts cards, if the sentence asks what they are worth."""
    if not sentence.says("worth how_much"):
        return
    if only := sentence.one_mention:
        yield AskedQuestion(question, {"cards": only.written}, _COUNTING | meanings("which"))
    elif len(sentence.mentions) == 2 and not sentence.says("how_much"):
        figure, shown = sorted(sentence.mentions, key=lambda mention: mention.figure is None)
        # A figure that someone holds is their total, and no guess at the cards.
        if figure.figure is not None and shown.has_suit and Meaning.HOLD not in figure.verbs:
            given = {"cards": codes(shown.cards), "claimed": str(figure.figure)}
            yield AskedQuestion(question, given, _COUNTING)
