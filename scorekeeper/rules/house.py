"""How a house rule is declared, once, for the form, the file, the scoring and the rulebook."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from scorekeeper.rules.money import Money, is_currency
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, Unreadable
from scorekeeper.rules.text import clean_text

T = TypeVar("T")

UNKNOWN_RULE = Phrase("house.unknown", "There is no house rule called %(key)s.")
BAD_VALUE = Phrase("house.bad_value", "The house rule %(key)s cannot be %(value)s. %(wanted)s")
WANT_NUMBER = Phrase("house.number", "Give a whole number from %(low)s to %(high)s.")
WANT_CHOICE = Phrase("house.choice", "The choices are %(choices)s.")
WANT_CURRENCY = Phrase("house.currency", "Give a three-letter currency code, such as HUF or EUR.")
WANT_TEXT = Phrase("house.text", "Write at most %(most)s characters.")


class RuleType:
    """The values that a house rule may take. `read` raises ValueError for any other."""

    def read(self, value: object) -> object:
        """Check a JSON value, and return it as the rules hold it."""
        raise NotImplementedError

    def wanted(self) -> Reason:
        """Say which values are allowed, for a refusal."""
        raise NotImplementedError

    def write(self, value: Any) -> object:
        """Return the JSON value that `read` reads back."""
        return value

    def describe(self, value: Any, rules: "HouseRules") -> object:
        """The value as a fact for a `Reason`."""
        return value


@dataclass(frozen=True)
class Number(RuleType):
    """A whole number from `low` to `high`."""

    low: int
    high: int
    none: str | None = None  # what null means, where it is allowed

    def read(self, value: object) -> object:
        if value is None and self.none:
            return None
        if type(value) is not int or not self.low <= value <= self.high:
            raise ValueError
        return value

    def wanted(self) -> Reason:
        return WANT_NUMBER(low=self.low, high=self.high)

    def describe(self, value: Any, rules: "HouseRules") -> object:
        return Label(self.none) if value is None and self.none else value


class Coins(Number):
    """A sum in the smallest coin of the game's currency."""

    def describe(self, value: Any, rules: "HouseRules") -> object:
        return Money(value, rules.get("currency"))


@dataclass(frozen=True, kw_only=True)
class Stakes(Number):
    """A count of stakes. People see the sum that it comes to, under the label `sum_label`."""

    sum_label: str

    def describe(self, value: Any, rules: "HouseRules") -> object:
        return Money(value * rules.get("unit"), rules.get("currency"))


class OwnValue(NamedTuple):
    """A value that a table types in place of a named choice, in a form or on a sheet."""

    choice: str  # its label in the list of choices
    label: str
    example: str
    wanted: Reason
    parse: Callable[[str], object]  # gives the JSON value, or refuses
    show: Callable[[Any], str]  # gives text that `parse` reads back


@dataclass(frozen=True)
class Choice(RuleType):
    """One of a few values, each with its label."""

    labels: Mapping[Any, str]
    own: ClassVar[OwnValue | None] = None

    def read(self, value: object) -> object:
        # True equals 1 in Python, so the type has to match too.
        if not any(type(value) is type(choice) and value == choice for choice in self.labels):
            raise ValueError
        return value

    def wanted(self) -> Reason:
        return WANT_CHOICE(choices=[json.dumps(choice) for choice in self.labels])

    def describe(self, value: Any, rules: "HouseRules") -> object:
        return Label(self.labels[value])


YES_NO = Choice({True: N_("Yes"), False: N_("No")})


class Currency(RuleType):
    def read(self, value: object) -> object:
        if not isinstance(value, str) or not is_currency(value):
            raise ValueError
        return value

    def wanted(self) -> Reason:
        return WANT_CURRENCY()


class FreeText(RuleType):
    """Text that a table may type. While it is blank, the rule is listed nowhere."""

    hint: ClassVar[str]
    lines: ClassVar[int] = 1
    longest: ClassVar[int] = 1000

    def parse(self, text: str) -> object:
        """Turn what was typed in a form or a sheet into the JSON value, or refuse it."""
        return text

    def show(self, value: Any) -> str:
        """Text that `parse` reads back."""
        return str(value)

    def describe(self, value: Any, rules: "HouseRules") -> object:
        return " ".join(self.show(value).split()) or Label(N_("None"))


class Notes(FreeText):
    """The rules that a table writes for itself, which change no score."""

    hint = N_("Anything else that you agree on. It shows with the rules, and changes no score.")
    lines = 3

    def read(self, value: object) -> object:
        if not isinstance(value, str):
            raise ValueError
        text = "\n".join(clean_text(line, 3 * len(line)) for line in value.splitlines()).strip()
        if len(text) > self.longest:
            raise ValueError
        return text

    def wanted(self) -> Reason:
        return WANT_TEXT(most=self.longest)


@dataclass(frozen=True)
class HouseRule:
    """One house rule's declaration: its default, the values allowed, and how it is shown."""

    key: str
    default: object
    values: RuleType
    label: str
    paragraph: str  # the rulebook paragraph that it changes
    start_only: bool  # may change only from the start of a game
    up_front: bool  # asked on the new-game screen, not folded away
    chips: Mapping[Any, str | None]  # the usual values, a tap each, with any short label
    any_preset: bool  # the table's own affair, such as its stake: it goes with any preset
    unless: Sequence[Mapping[str, object]]  # it has no effect while any of these settings holds

    @property
    def shown_label(self) -> str:
        return self.values.sum_label if isinstance(self.values, Stakes) else self.label


def house_rule(
    default: T,
    values: RuleType,
    label: str,
    paragraph: str,
    *,
    start_only: bool = False,
    up_front: bool = False,
    chips: Mapping[Any, str | None] | None = None,
    any_preset: bool = False,
    unless: Sequence[Mapping[str, object]] = (),
) -> T:
    """Declare a field of a `HouseRules` dataclass."""
    declared = (values, label, paragraph, start_only, up_front, chips or {}, any_preset, unless)
    return dataclasses.field(default=default, metadata={"declared": declared})


@cache
def _declared(rules: Any) -> dict[str, HouseRule]:
    return {
        field.name: HouseRule(field.name, field.default, *field.metadata["declared"])
        for field in dataclasses.fields(rules)
    }


@dataclass(frozen=True)
class HouseRules:
    """One table's value for every house rule of a game. Immutable and hashable."""

    @classmethod
    def declared(cls) -> Mapping[str, HouseRule]:
        """Return each house rule's declaration, by its key."""
        rules: Any = cls
        return _declared(rules)

    def get(self, key: str) -> Any:
        return getattr(self, key)

    def applies(self, key: str) -> bool:
        """Does this rule have any effect, given the others?"""
        return not any(
            all(self.get(other) == value for other, value in settings.items())
            for settings in self.declared()[key].unless
        )

    def is_blank(self, key: str) -> bool:
        """Is it a free-text rule with nothing typed?"""
        return isinstance(self.declared()[key].values, FreeText) and not self.get(key)

    def in_force(self) -> list[str]:
        """The keys of the rules that are worth listing to a reader."""
        return [key for key in self.declared() if self.applies(key) and not self.is_blank(key)]

    def changed(self, changes: Mapping[str, object]) -> Self:
        """These rules with some keys set to JSON values. Refuses unknown keys and bad values."""
        read: dict[str, Any] = {}
        for key, value in changes.items():
            rule = self.declared().get(key)
            if rule is None:
                raise Unreadable(UNKNOWN_RULE(key=key[:40]), field="rules")
            try:
                read[key] = rule.values.read(value)
            except ValueError:
                shown = json.dumps(value, ensure_ascii=False)[:40]
                reason = BAD_VALUE(key=key, value=shown, wanted=rule.values.wanted())
                raise Illegal(reason, field=key) from None
        return dataclasses.replace(self, **read)

    def to_json(self) -> dict[str, object]:
        return {key: rule.values.write(self.get(key)) for key, rule in self.declared().items()}

    def way_of_playing(self) -> dict[str, object]:
        """The JSON values of the rules that a preset decides."""
        declared = self.declared()
        return {key: v for key, v in self.to_json().items() if not declared[key].any_preset}

    def differences(self, other: "HouseRules") -> dict[str, object]:
        """The JSON values of the rules in which these differ from `other`."""
        return {key: v for key, v in self.to_json().items() if self.get(key) != other.get(key)}

    def describe(self, key: str) -> Reason:
        """One rule and its value here, such as "Assaf penalty: 30"."""
        rule = self.declared()[key]
        phrase = dataclasses.replace(SETTING, rule=rule.paragraph)
        value = rule.values.describe(self.get(key), self)
        return phrase(rule=Label(rule.shown_label), value=value)


SETTING = Phrase("house.setting", "%(rule)s: %(value)s")


@dataclass(frozen=True)
class Preset:
    """A named way to play: some changes to the default house rules."""

    key: str
    label: str
    summary: str
    changes: Mapping[str, object]


def own_rules() -> str:
    """Declare the `notes` rule, which every game has."""
    return house_rule("", Notes(), N_("Our own rules"), "own-rules", any_preset=True)


# Choices that both games offer.
OUT_WHEN = Choice({"over": N_("Over the limit"), "reached": N_("On reaching the limit")})
ACE_IN_RUNS = Choice({"low": N_("Low only"), "low_or_high": N_("Low or high")})
