"""Why a number or a ruling is what it is: a code, the facts, and the rule it rests on.

Nothing here is a sentence yet. `scorekeeper.words` says a reason in the reader's language.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


def N_(text: str) -> str:
    """Mark text for translation where it is declared. It is translated where it is shown."""
    return text


@dataclass(frozen=True, slots=True)
class Label:
    """A fact that is one of our own words (marked with `N_`), and so gets translated."""

    text: str


@dataclass(frozen=True, slots=True)
class Sum:
    """A fact such as `5 + 30 = 35`, which keeps its order in any script."""

    terms: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    """One thing the app can say. Calling it with the facts gives a `Reason`.

    `text` has `%(name)s` placeholders. `rule` is the id of a paragraph of the game's rulebook.
    """

    code: str
    text: str
    rule: str | None = None
    plural: str | None = None

    def __call__(self, **facts: object) -> "Reason":
        return Reason(self, facts)


def plural_phrase(code: str, text: str, plural: str, rule: str | None = None) -> Phrase:
    """A phrase whose form follows its `count` fact."""
    return Phrase(code, text, rule, plural)


@dataclass(frozen=True, slots=True)
class Reason:
    """A phrase with its facts.

    A fact is an int, a str (users' text: a name, a typed word), a `Label`, `Sum`, `Money`,
    `Card`, `Continued` or `Reason`, or a list or tuple of one of those.
    """

    phrase: Phrase
    facts: Mapping[str, object] = field(default_factory=dict, hash=False)

    @property
    def code(self) -> str:
        return self.phrase.code

    @property
    def rule(self) -> str | None:
        return self.phrase.rule

    def under(self, rule: str | None) -> "Reason":
        """Return the same reason, resting on this paragraph of the rulebook."""
        return replace(self, phrase=replace(self.phrase, rule=rule))


@dataclass(frozen=True, slots=True)
class Continued:
    """A fact that is a sentence going on after a colon, and so loses its capital."""

    sentence: Reason


_YES = Phrase("answer.yes", "Yes: %(why)s")
_NO = Phrase("answer.no", "No: %(why)s")
_FIGURE = Phrase("answer.figure", "%(figure)s: %(why)s")


def answer(lead: object, why: Reason) -> Reason:
    """Start a sentence with yes (True), no (False) or a figure. With None it stands alone."""
    if lead is None:
        return why
    if isinstance(lead, bool):
        return (_YES if lead else _NO)(why=Continued(why)).under(why.rule)
    return _FIGURE(figure=lead, why=Continued(why)).under(why.rule)


class Refusal(Exception):
    """Input that cannot be accepted, with the reason and, where known, the field at fault.

    `player` is set when the fault is in one player's report.
    """

    def __init__(self, reason: Reason, field: str | None = None, player: str | None = None) -> None:
        super().__init__(reason.code)
        self.reason = reason
        self.field = field
        self.player = player


class Unreadable(Refusal):
    """The input has no meaning that we know."""


class Ambiguous(Refusal):
    """The input could mean two things."""


class Illegal(Refusal):
    """The input is clear, and the rules or the pack do not allow it."""
