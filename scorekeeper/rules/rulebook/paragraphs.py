"""What a rulebook is made of. A paragraph is a function of the table's house rules.

Each game's paragraphs are in its own `rulebook` package; those that both games share are in
`shared`.
"""

import dataclasses
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from importlib import import_module
from typing import Any, TypeVar

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import N_, Phrase, Reason

T = TypeVar("T")


class Source(StrEnum):
    """What a rule rests on."""

    ORIGINAL = "original"
    READING = "reading"
    HOUSE = "house"

    @property
    def label(self) -> str:
        return _SOURCE_LABELS[self]


_SOURCE_LABELS = {
    Source.ORIGINAL: N_("Original text"),
    Source.READING: N_("Our reading"),
    Source.HOUSE: N_("House rule"),
}


@dataclass(frozen=True)
class Reading:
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
    return Example(question, asked, in_full)


# A plain string is text marked with `N_`.
Passages = Iterator[str | Reason | Reading | Example]


def filled(text: str, **facts: object) -> Reason:
    """Text marked with `N_`, with the table's figures filled in."""
    return Phrase("rulebook", text)(**facts)


@dataclass(frozen=True, eq=False)
class Paragraph:
    id: str
    title: str
    keywords: str  # what people ask, separated by commas
    write: Callable[[Any], Passages]
    # House rules that are declared for another paragraph, and change this one too.
    also: tuple[str, ...] = ()
    # Values that the original itself offers, though they are not our defaults.
    as_written: Mapping[str, tuple[object, ...]] = field(default_factory=dict)

    def text(self, rules: HouseRules) -> list[Reason]:
        passages = (filled(p) if isinstance(p, str) else p for p in self.write(rules))
        return [passage for passage in passages if isinstance(passage, Reason)]

    def readings(self, rules: HouseRules) -> list[Reading]:
        return self._only(Reading, rules)

    def examples(self, rules: HouseRules) -> list[Example]:
        return self._only(Example, rules)

    def house_rules(self, rules: HouseRules) -> tuple[str, ...]:
        """The keys of the rules that this table has changed, where that changes what is said."""
        return _house_rules(self, rules)

    def source(self, rules: HouseRules) -> Source:
        if self.house_rules(rules):
            return Source.HOUSE
        if any(not reading.aside for reading in self.readings(rules)):
            return Source.READING
        return Source.ORIGINAL

    def _only(self, sort: type[T], rules: HouseRules) -> list[T]:
        return [passage for passage in self.write(rules) if isinstance(passage, sort)]


@lru_cache(maxsize=2048)
def _house_rules(paragraph: Paragraph, rules: HouseRules) -> tuple[str, ...]:
    usual: dict[str, Any] = {
        key: rule.default
        for key, rule in rules.declared().items()
        if (rule.paragraph == paragraph.id or key in paragraph.also)
        and rules.get(key) not in (rule.default, *paragraph.as_written.get(key, ()))
    }
    text = paragraph.text(rules)
    if text == paragraph.text(dataclasses.replace(rules, **usual)):
        return ()
    telling = tuple(
        key
        for key, value in usual.items()
        if text != paragraph.text(dataclasses.replace(rules, **{key: value}))
    )
    # Two rules may each be enough for the change, so that neither tells alone.
    return telling or tuple(usual)


def paragraph(
    id: str, title: str, keywords: str, **more: Any
) -> Callable[[Callable[[Any], Passages]], Paragraph]:
    """Make a paragraph of a function that yields its passages under a table's rules."""
    return lambda write: Paragraph(id, title, keywords, write, **more)


@dataclass(frozen=True)
class Chapter:
    title: str
    paragraphs: tuple[Paragraph, ...]


class Rulebook:
    def __init__(self, *chapters: Chapter) -> None:
        self.chapters = chapters
        self.paragraphs = {p.id: p for chapter in chapters for p in chapter.paragraphs}

    def paragraph(self, id: str) -> Paragraph:
        return self.paragraphs[id]


def rulebook_of(kind_key: str) -> Rulebook:
    """The rulebook in a game's folder, which is named by the game's key."""
    rulebook: Rulebook = import_module(f"scorekeeper.rules.{kind_key}.rulebook").RULEBOOK
    return rulebook
