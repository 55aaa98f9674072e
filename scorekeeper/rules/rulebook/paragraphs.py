"""What a rulebook is made of. A paragraph is a function of the table's house rules.

It is made of the answers to short questions, so the referee and the book say the same sentences.
Each game's paragraphs are in its own `rulebook` package; those that both games share are in
`shared` and `mishaps`.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Phrase, Reason, answer

T = TypeVar("T")


class RuleSource(StrEnum):
    """What a rule rests on."""

    ORIGINAL = "original"
    READING = "reading"
    HOUSE = "house"

    @property
    def label(self) -> str:
        return _SOURCE_LABELS[self]


_SOURCE_LABELS = {
    RuleSource.ORIGINAL: N_("Original text"),
    RuleSource.READING: N_("Our reading"),
    RuleSource.HOUSE: N_("House rule"),
}


@dataclass(frozen=True)
class OurReading:
    """Why we had to decide something that the original does not settle."""

    why: str
    aside: bool = False  # a side point: the paragraph's main rule is still the original's


@dataclass(frozen=True)
class Example:
    """A question for the referee. The verdict is never written down, so it is never stale."""

    question: str
    asked: Mapping[str, str]
    in_full: bool  # show every line of the ruling, as for points and money


def example(question: str, *, in_full: bool = False, **asked: str) -> Example:
    """Make an example that puts this question with these answers."""
    return Example(question, asked, in_full)


@dataclass(frozen=True)
class Faq:
    """A short question, and the sentence of the book that settles it.

    `lead` is the yes, the no or the figure. The sentence is true without it, since several
    questions may share one. `penalty` is what the table may give a player for the fault.
    """

    id: str
    question: str
    lead: bool | int | Money | None
    sentence: Reason
    penalty: int = 0

    @property
    def answer(self) -> Reason:
        return answer(self.lead, self.sentence)


YES, NO = True, False


def faq(
    id: str,
    question: str,
    lead: bool | int | Money | None,
    sentence: str | Reason,
    penalty: int = 0,
) -> Faq:
    """Make a question and its answer. Any text in it must be marked with `N_`."""
    said = filled(sentence) if isinstance(sentence, str) else sentence
    return Faq(id, question, lead, said, penalty)


# A plain string is a sentence that answers no question, marked with `N_`.
Passages = Iterator[Faq | str | Reason | OurReading | Example]


def filled(text: str, **facts: object) -> Reason:
    """Make a reason of text marked with `N_`, with the table's figures filled in."""
    return Phrase("rulebook", text)(**facts)


@dataclass(frozen=True, eq=False)
class Paragraph:
    """One rule of the book. `write` yields its passages under a table's house rules."""

    id: str
    title: str
    write: Callable[[Any], Passages]
    # House rules that are declared for another paragraph, and change this one too.
    also: tuple[str, ...] = ()
    # Values that the original itself offers, though they are not our defaults.
    as_written: Mapping[str, tuple[object, ...]] = field(default_factory=dict)

    def text(self, rules: HouseRules) -> list[Reason]:
        """Its sentences, each once."""
        sentences: list[Reason] = []
        for passage in self.write(rules):
            said = passage.sentence if isinstance(passage, Faq) else passage
            said = filled(said) if isinstance(said, str) else said
            if isinstance(said, Reason) and said not in sentences:
                sentences.append(said)
        return sentences

    def faqs(self, rules: HouseRules) -> list[Faq]:
        return self._only(Faq, rules)

    def readings(self, rules: HouseRules) -> list[OurReading]:
        return self._only(OurReading, rules)

    def examples(self, rules: HouseRules) -> list[Example]:
        return self._only(Example, rules)

    def house_rules(self, rules: HouseRules) -> tuple[str, ...]:
        """The keys of the rules that this table has changed, where that changes what is said."""
        usual: dict[str, Any] = {
            key: rule.default
            for key, rule in rules.declared().items()
            if (rule.paragraph == self.id or key in self.also)
            and rules.get(key) not in (rule.default, *self.as_written.get(key, ()))
        }
        text = self.text(rules)
        if text == self.text(dataclasses.replace(rules, **usual)):
            return ()
        decisive = tuple(
            key
            for key, value in usual.items()
            if text != self.text(dataclasses.replace(rules, **{key: value}))
        )
        # Two rules may each be enough for the change, so that neither decides alone.
        return decisive or tuple(usual)

    def source(self, rules: HouseRules) -> RuleSource:
        """Say whether it rests on the original text, on our reading, or on a house rule."""
        if self.house_rules(rules):
            return RuleSource.HOUSE
        if any(not reading.aside for reading in self.readings(rules)):
            return RuleSource.READING
        return RuleSource.ORIGINAL

    def _only(self, sort: type[T], rules: HouseRules) -> list[T]:
        return [passage for passage in self.write(rules) if isinstance(passage, sort)]


def paragraph(id: str, title: str, **more: Any) -> Callable[[Callable[[Any], Passages]], Paragraph]:
    """Make a paragraph of a function that yields its passages under a table's rules."""
    return lambda write: Paragraph(id, title, write, **more)


@dataclass(frozen=True)
class Chapter:
    title: str
    paragraphs: tuple[Paragraph, ...]


class Lesson(NamedTuple):
    """The game in a minute: a few steps, each a title and its sentences, and a hand in pictures."""

    steps: Mapping[str, Sequence[Reason]]
    examples: Sequence[Example]


class Rulebook:
    """One game's chapters and its short lesson. `quarrels` are the commonest questions' ids."""

    def __init__(
        self, *chapters: Chapter, lesson: Callable[[Any], Lesson], quarrels: Sequence[str]
    ) -> None:
        self.chapters, self.lesson, self.quarrels = chapters, lesson, quarrels
        self.paragraphs = {p.id: p for chapter in chapters for p in chapter.paragraphs}

    def faqs(self, rules: HouseRules) -> Mapping[str, Faq]:
        """Every question by its id. The ids are the same under any house rules."""
        # Each sentence is made to rest on its paragraph, as any other reason does.
        return {
            one.id: dataclasses.replace(one, sentence=one.sentence.under(paragraph.id))
            for paragraph in self.paragraphs.values()
            for one in paragraph.faqs(rules)
        }

    def paragraph(self, id: str) -> Paragraph:
        return self.paragraphs[id]

    def readings(self, rules: HouseRules) -> dict[str, list[Paragraph]]:
        """Each reason why we had to decide something, and the paragraphs that it holds for."""
        found: dict[str, list[Paragraph]] = {}
        for paragraph in self.paragraphs.values():
            for reading in paragraph.readings(rules):
                found.setdefault(reading.why, []).append(paragraph)
        return found
