"""What a question to the referee is, and what a ruling is, in any game."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from scorekeeper.rules.cards.card import Card, Cards
from scorekeeper.rules.cards.melds import Meld
from scorekeeper.rules.cards.notation import ShownCards, read_hands, read_shown
from scorekeeper.rules.house import WANT_NUMBER
from scorekeeper.rules.reasons import (
    N_,
    Label,
    Phrase,
    Reason,
    Refusal,
    Unreadable,
    answer,
    plural_phrase,
)
from scorekeeper.rules.text import printable

YES_NO = {"no": N_("No"), "yes": N_("Yes")}

WANT_CHOICE = Phrase("ask.choice", "“%(value)s” is not one of the choices.")
WANT_ONE_CARD = Phrase("ask.one_card", "Give just one card here.")
STANDS_FOR = plural_phrase(
    "meld.stands_for",
    "The joker stands for %(cards)s.",
    "The jokers stand for %(cards)s.",
    "jokers",
)
COME_TO = Phrase("ruling.come_to", "Do these cards come to %(total)s?")
IS_KIND = {
    "set": Phrase("ruling.is_set", "Are these cards a set?"),
    "run": Phrase("ruling.is_run", "Are these cards a run?"),
}
TITLED = Phrase("ruling.titled", "%(title)s: %(cards)s")


class CardCount(NamedTuple):
    """What some cards are worth, and how that comes about."""

    total: int
    reason: Reason


@dataclass(frozen=True, slots=True)
class CardRow:
    """Cards that a ruling lays on the table, and what it says of them.

    `faults` and `chosen` are places in `cards`.
    """

    title: Label | Reason
    cards: Cards
    reason: Reason | None = None
    stands_for: Cards = ()
    faults: frozenset[int] = frozenset()
    chosen: frozenset[int] = frozenset()

    @classmethod
    def of(cls, title: Label | Reason, meld: Meld, *, with_reason: bool = True) -> Self:
        reason = meld.reason if with_reason else None
        return cls(title, meld.cards, reason, meld.stands_for, meld.faults)

    @property
    def jokers(self) -> Reason | None:
        """The sentence that says what its jokers stand for, if any is wild."""
        wild = self.stands_for
        return STANDS_FOR(cards=wild, count=len(wild)) if wild else None

    @property
    def wild(self) -> dict[int, Card]:
        """What stands in the place of each wild joker."""
        places = (place for place, card in enumerate(self.cards) if card.is_joker)
        return dict(zip(places, self.stands_for, strict=False))

    @property
    def reasons(self) -> list[Reason]:
        shown = TITLED(title=self.title, cards=self.cards) if self.cards else None
        title = shown or (self.title if isinstance(self.title, Reason) else None)
        return [reason for reason in (title, self.reason, self.jokers) if reason]


class BetterLayout(NamedTuple):
    """A better way to lay the same cards."""

    why: Reason
    rows: tuple[CardRow, ...]
    notes: tuple[Reason, ...] = ()


@dataclass(frozen=True, slots=True)
class Ruling:
    """A question, its answer, the cards as they were read, and notes.

    `lead` starts the answer: True for yes, False for no, a figure, or None where it is none of
    those. `why` goes on from there, and `more` is the rest of the answer.
    """

    question: Reason
    lead: bool | int | None
    why: Reason
    rows: tuple[CardRow, ...] = ()
    notes: tuple[Reason, ...] = ()
    better: BetterLayout | None = None
    more: tuple[Reason, ...] = ()

    @property
    def ok(self) -> bool | None:
        """The tick or the cross, which only a yes or a no has."""
        return self.lead if isinstance(self.lead, bool) else None

    @property
    def verdict(self) -> Reason:
        """The answer as one sentence, starting with its yes, no or figure."""
        return answer(self.lead, self.why)

    @property
    def rows_after_answer(self) -> tuple[CardRow, ...]:
        """The rows, without a reason that the answer has just given."""
        told = (self.why, *self.more)
        return tuple(replace(row, reason=None) if row.reason in told else row for row in self.rows)

    @property
    def cards(self) -> Cards:
        """The cards at fault."""
        return tuple(row.cards[place] for row in self.rows for place in sorted(row.faults))

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """Everything after the verdict, a line each, for where cards cannot be laid out."""
        reasons = (*self.more, *_lines(self.rows_after_answer), *self.notes)
        if not self.better:
            return reasons
        return (*reasons, self.better.why, *_lines(self.better.rows), *self.better.notes)

    @property
    def grounds(self) -> list[Reason]:
        """One reason for each rule that this rests on, the answer's own first."""
        reasons = (self.why, *self.more, *self.notes, *_lines(self.rows))
        return list({reason.rule: reason for reason in reasons if reason.rule}.values())

    def as_claimed(self, figure: int | None) -> "Ruling":
        """Turn a count into a yes or a no: do the cards come to this figure?"""
        if figure is None or self.lead is None:
            return self
        return replace(self, question=COME_TO(total=figure), lead=self.lead == figure)


def _lines(rows: tuple[CardRow, ...]) -> list[Reason]:
    return [reason for row in rows for reason in row.reasons]


class Assessment(NamedTuple):
    """All that can be said of some cards with no question put: as rulings, and as plain facts."""

    rulings: tuple[Ruling, ...]
    facts: Mapping[str, object]


@dataclass(frozen=True)
class Field:
    """Something that a question needs to know.

    The widgets for cards are `card`, `cards`, `groups` (melds), `hand` (cards or a total) and
    `hands`. The others are `number`, `choice` and `hidden`, which only a game fills in.
    """

    key: str
    label: str
    widget: str = "cards"
    example: str = ""
    hint: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # the first is the default
    low: int = 0
    high: int = 0
    optional: bool = False

    @property
    def takes_totals(self) -> bool:
        return self.widget in ("hand", "hands")

    @property
    def takes_cards(self) -> bool:
        return self.takes_totals or self.widget in ("card", "cards", "groups")

    def read(self, text: str) -> list[Cards | int]:
        """Read the typed text into groups of cards, or totals where the field takes those."""
        if self.takes_totals:
            return read_hands(text)
        shown = read_shown(text)
        return [*(shown.groups or [shown.cards])]


# What a player says that the cards come to, or are, where they do.
CLAIMED = Field("claimed", N_("Total"), "hidden", low=-9999, high=9999, optional=True)
KIND = Field("kind", N_("Set"), "hidden", optional=True)


class AnswerReader:
    """Reads what was typed into a question's fields. A refusal names its field."""

    def __init__(self, fields: tuple[Field, ...], asked: Mapping[str, str]) -> None:
        self._fields = {field.key: field for field in fields}
        self._asked = asked
        self.last_read = fields[0].key  # a refusal names this field

    def text(self, key: str) -> str:
        self.last_read = key
        return self._asked.get(key, "").strip()

    def shown(self, key: str, *, suits: bool = False) -> ShownCards:
        return read_shown(self.text(key), suits=suits)

    def card(self, key: str, *, suits: bool = False) -> Card:
        card, *more = self.shown(key, suits=suits).cards
        if more:
            raise Unreadable(WANT_ONE_CARD())
        return card

    def number(self, key: str) -> int:
        text, wanted = self.text(key).replace("−", "-"), self._fields[key]
        if not text and wanted.optional:
            return wanted.low
        try:
            if wanted.low <= (number := int(text)) <= wanted.high:
                return number
        except ValueError:
            pass
        raise Unreadable(WANT_NUMBER(low=wanted.low, high=wanted.high))

    def figure(self, key: str) -> int | None:
        """A number that may be left out."""
        return self.number(key) if self.text(key) else None

    def choice(self, key: str) -> str:
        choices = self._fields[key].choices
        value = self.text(key) or next(iter(choices))
        if value not in choices:
            raise Unreadable(WANT_CHOICE(value=printable(value)))
        return value

    def yes(self, key: str) -> bool:
        return self.choice(key) == "yes"


@dataclass(frozen=True)
class RefereeQuestion:
    """A question that the referee can rule on, such as "May these be thrown together?".

    Its *answers* are its input: the text in each of its `fields`, by key. `judge` makes the
    `Ruling` from those and the house rules.

    `paragraphs` are those of the rulebook beside which it is offered. `known` gives the answers
    that a game's score holds already, by the name of the player they are about, or under "" where
    they hold for anyone.
    """

    key: str
    label: str
    paragraphs: tuple[str, ...]
    fields: tuple[Field, ...]
    judge: Callable[[AnswerReader, Any], Ruling]
    known: Callable[[Any], Mapping[str, Mapping[str, str]]] = lambda state: {}
    is_played: Callable[[Any], bool] = lambda rules: True  # false where a house rule is off

    @property
    def example(self) -> dict[str, str]:
        return {field.key: field.example for field in self.fields if field.example}

    def is_complete(self, asked: Mapping[str, str]) -> bool:
        """Does every required field have an answer?"""
        return all(f.key in asked or f.optional or f.choices for f in self.fields)

    def cards_in(self, asked: Mapping[str, str]) -> list[Cards | int]:
        """Each group of cards that was asked about, or a hand's total where that was given."""
        groups: list[Cards | int] = []
        for wanted in self.fields:
            with suppress(Refusal):
                if wanted.takes_cards:
                    groups += wanted.read(asked.get(wanted.key, ""))
        return groups

    def ask(self, asked: Mapping[str, str], rules: Any) -> Ruling:
        """Rule on these answers. A refusal names the field at fault."""
        answers = AnswerReader(self.fields, asked)
        try:
            return self.judge(answers, rules)
        except Refusal as refusal:
            refusal.field = answers.last_read
            raise
