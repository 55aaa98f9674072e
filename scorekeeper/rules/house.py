"""How a house rule is declared, once, for the form, the file, the scoring and the rulebook."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self, TypeVar

from babel.numbers import is_currency

from scorekeeper.rules.money.coins import Money
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason, Unreadable

T = TypeVar("T")

UNKNOWN_RULE = Phrase("house.unknown", "There is no house rule called %(key)s.")
BAD_VALUE = Phrase("house.bad_value", "The house rule %(key)s cannot be %(value)s. %(wanted)s")
WANT_NUMBER = Phrase("house.number", "Give a whole number from %(low)s to %(high)s.")
WANT_CHOICE = Phrase("house.choice", "The choices are %(choices)s.")
WANT_CURRENCY = Phrase("house.currency", "Give a three-letter currency code, such as HUF or EUR.")
WANT_JUMPS = Phrase(
    "house.jumps",
    "The choices are %(choices)s, or pairs of a total and the lower total that it goes back to.",
)
JUMP = Phrase("house.jump", "%(total)s goes back to %(to)s")


class Values:
    """The values that a house rule may take. `read` raises ValueError for any other."""

    widget: str

    def read(self, value: object) -> object:
        raise NotImplementedError

    def wanted(self) -> Reason:
        raise NotImplementedError

    def write(self, value: Any) -> object:
        return value

    def describe(self, value: Any, rules: "HouseRules") -> object:
        """The value as a fact for a `Reason`."""
        return value


@dataclass(frozen=True)
class Number(Values):
    low: int
    high: int
    none: str | None = None  # what null means, where it is allowed
    widget = "number"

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

    widget = "money"

    def describe(self, value: Any, rules: "HouseRules") -> object:
        return Money(value, rules.get("currency"))


@dataclass(frozen=True)
class Choice(Values):
    labels: Mapping[Any, str]
    widget = "choice"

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


class ChoiceOrJumps(Choice):
    """A named choice, or a map from totals to lower totals (held as sorted pairs)."""

    widget = "jumps"
    MOST_JUMPS = 50
    HIGHEST = 10_000

    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            return super().read(value)
        jumps = {int(str(total)): to for total, to in value.items()}
        if len(jumps) != len(value) or len(jumps) > self.MOST_JUMPS:
            raise ValueError
        for total, to in jumps.items():
            if type(to) is not int or not -self.HIGHEST <= to < total <= self.HIGHEST:
                raise ValueError
        return tuple(sorted(jumps.items())) or "none"

    def wanted(self) -> Reason:
        return WANT_JUMPS(choices=list(self.labels))

    def write(self, value: Any) -> object:
        return value if isinstance(value, str) else {str(total): to for total, to in value}

    def describe(self, value: Any, rules: "HouseRules") -> object:
        if isinstance(value, str):
            return super().describe(value, rules)
        return [JUMP(total=total, to=to) for total, to in value]


class Currency(Values):
    widget = "currency"

    def read(self, value: object) -> object:
        if not isinstance(value, str) or not is_currency(value):
            raise ValueError
        return value

    def wanted(self) -> Reason:
        return WANT_CURRENCY()


@dataclass(frozen=True)
class HouseRule:
    key: str
    default: object
    values: Values
    label: str
    paragraph: str  # the rulebook paragraph that it changes
    start_only: bool  # may change only from the start of a game
    up_front: bool  # asked on the new-game screen, not folded away


def house_rule(
    default: T,
    values: Values,
    label: str,
    paragraph: str,
    *,
    start_only: bool = False,
    up_front: bool = False,
) -> T:
    """Declare a field of a `HouseRules` dataclass."""
    declared = (values, label, paragraph, start_only, up_front)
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
        rules: Any = cls
        return _declared(rules)

    def get(self, key: str) -> Any:
        return getattr(self, key)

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

    def differences(self, other: "HouseRules") -> dict[str, object]:
        """The JSON values of the rules in which these differ from `other`."""
        return {key: v for key, v in self.to_json().items() if self.get(key) != other.get(key)}

    def describe(self, key: str) -> Reason:
        """One rule and its value here, such as "Assaf penalty: 30"."""
        rule = self.declared()[key]
        phrase = dataclasses.replace(SETTING, rule=rule.paragraph)
        return phrase(rule=Label(rule.label), value=rule.values.describe(self.get(key), self))


SETTING = Phrase("house.setting", "%(rule)s: %(value)s")


@dataclass(frozen=True)
class Preset:
    key: str
    label: str
    summary: str
    changes: Mapping[str, object]


# Choices that both games offer.
OUT_WHEN = Choice({"over": N_("Over the limit"), "reached": N_("On reaching the limit")})
ACE_IN_RUNS = Choice({"low": N_("Low only"), "low_or_high": N_("Low or high")})
