"""The house rules as form fields, drawn from their declarations."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from flask_babel import gettext as _
from wtforms import Field, StringField, TextAreaField, ValidationError

from scorekeeper.rules.amounts import read_coins
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import (
    YES_NO,
    Choice,
    Coins,
    FreeText,
    HouseRule,
    HouseRules,
    Number,
    Stakes,
)
from scorekeeper.rules.money import Money, is_currency
from scorekeeper.rules.reasons import Phrase, Refusal
from scorekeeper.web.forms.fields import (
    SIGNED,
    UNSIGNED,
    Form,
    MoneyField,
    WholeField,
    as_field_error,
    select,
    whole_given,
)
from scorekeeper.web.language import words

OWN = "own"
STAKES_OFFERED = (*range(50), *range(50, 100, 5), *range(100, 1001, 50))
WIDE: dict[str, Any] = {"class": "wide"}
BETWEEN = Phrase("form.between", "Type a sum from %(low)s to %(high)s.")


class HouseRulesForm(Form):
    """A form that holds the fields made by `rule_fields`."""

    @property
    def currency_code(self) -> str | None:
        """The currency that the form's sums are read in, once a known one is chosen."""
        return _code(self["currency"].data) if self["currency"].validate(self) else None

    def typed_rules(self, rules: type[HouseRules]) -> HouseRules:
        """Return the house rules that a valid form holds."""
        return rules().changed({key: _value(self, rule) for key, rule in rules.declared().items()})

    def by_heading(
        self, game_type: GameType, *, up_front: bool
    ) -> Iterator[tuple[str, list[HouseRule]]]:
        """Group the rules under the rulebook's chapters, in the order of their paragraphs."""
        declared = [r for r in game_type.rules.declared().values() if up_front or not r.up_front]
        for chapter in game_type.rulebook.chapters:
            if rules := [r for p in chapter.paragraphs for r in declared if r.paragraph == p.id]:
                yield chapter.title, rules

    def control(self, rule: HouseRule) -> str:
        """Say how a rule is set: by a `switch`, by `chips`, from a list of `sums`, or `plain`."""
        if rule.values is YES_NO:
            return "switch"
        return "sums" if isinstance(rule.values, Stakes) else "chips" if rule.chips else "plain"

    def chips(self, rule: HouseRule) -> dict[str, str]:
        """Return what each of a rule's chips puts in its field, with the chip's label."""
        named = rule.values.labels if isinstance(rule.values, Choice) else {}
        return {
            _text(value): _(text) if (text := label or named.get(value)) else _text(value)
            for value, label in rule.chips.items()
        }

    def sums(self, rule: HouseRule) -> dict[int, str]:
        """Return the counts of stakes that a rule offers, each as money."""
        chosen = self[rule.key].data
        counts = sorted({*STAKES_OFFERED, *([] if chosen is None else [chosen])})
        return sums_of(counts, self["unit"].data or "", self["currency"].data or "")


def sums_of(counts: Iterable[int], stake: str, currency: str) -> dict[int, str]:
    """Word counts of a stake as typed. Until it can be read, they stay counts."""
    code = _code(currency)
    with suppress(Refusal):
        if is_currency(code):
            coins = read_coins(stake, code)
            return {count: words().isolated(Money(count * coins, code)) for count in counts}
    return {count: f"{count} ×" for count in counts}


class Allowed:
    """A validator: the rule's own declaration says which values it takes."""

    def __init__(self, rule: HouseRule) -> None:
        self.rule = rule

    def __call__(self, form: HouseRulesForm, field: Field) -> None:
        values, wanted = self.rule.values, self.rule.values.wanted()
        if isinstance(values, Coins):
            if not (code := form.currency_code):
                return
            wanted = BETWEEN(low=Money(0, code), high=Money(values.high, code))
        elif isinstance(values, Choice) and values.own:
            wanted = values.own.wanted
        try:
            with as_field_error():
                values.read(_value(form, self.rule))
        except ValidationError:
            raise
        except ValueError:
            raise ValidationError(words().html(wanted)) from None


def rule_fields(rules: type[HouseRules]) -> dict[str, Any]:
    """Make a field for each declared house rule, by the kind of values that it takes."""
    fields: dict[str, Any] = {}
    for key, rule in rules.declared().items():
        label, values, allowed = _(rule.shown_label), rule.values, [Allowed(rule)]
        unless = _unless(rule.unless)
        if isinstance(values, Choice):
            choices = {_text(value): _(text) for value, text in values.labels.items()}
            own = values.own
            fields[key] = select(
                label, choices | ({OWN: _(own.choice)} if own else {}), render_kw=unless
            )
            if own:
                shown = SIGNED | _unless([{key: value} for value in values.labels])
                fields[f"{key}_own"] = StringField(
                    _(own.label), allowed, description=_(own.example), render_kw=shown | WIDE
                )
        elif isinstance(values, FreeText):
            area = {"rows": values.lines, "dir": "auto"}
            field, typing = (TextAreaField, area) if values.lines > 1 else (StringField, SIGNED)
            fields[key] = field(label, allowed, description=_(values.hint), render_kw=typing | WIDE)
        elif isinstance(values, Coins):
            fields[key] = MoneyField(label, allowed, render_kw=UNSIGNED)
        elif isinstance(values, Number):
            hint = _("Blank: %(meaning)s", meaning=_(values.none)) if values.none else ""
            checks = allowed if values.none else [whole_given, *allowed]
            fields[key] = WholeField(label, checks, description=hint, render_kw=UNSIGNED | unless)
        else:
            listed = {"list": "currencies", "dir": "ltr", "autocapitalize": "characters"}
            fields[key] = StringField(label, allowed, render_kw=listed | unless)
    return fields


def _unless(cases: Sequence[Mapping[str, object]]) -> dict[str, str]:
    """Return the attribute that tells house_rules.js which settings hide a field."""
    texts = [{key: "" if v is None else _text(v) for key, v in case.items()} for case in cases]
    return {"data-unless": json.dumps(texts)} if texts else {}


def rule_data(rules: HouseRules) -> dict[str, object]:
    """Return what each field holds for these rules."""
    data: dict[str, object] = {}
    for key, rule in rules.declared().items():
        values, value = rule.values, rules.get(key)
        if isinstance(values, Coins):
            value = str(Money(value, rules.get("currency")).amount)
        elif isinstance(values, Choice) and values.own and value not in values.labels:
            value, data[f"{key}_own"] = OWN, values.own.show(value)
        elif isinstance(values, Choice):
            value = _text(value)
        elif isinstance(values, FreeText):
            value = values.show(value)
        data[key] = value
    return data


def _value(form: Form, rule: HouseRule) -> object:
    """Read a rule's value from its field, or from the field for a value of one's own."""
    field, values = form[rule.key], rule.values
    if isinstance(values, FreeText):
        return values.parse(field.data or "")
    if not isinstance(values, Choice):
        if isinstance(values, Coins):
            return field.coins
        return field.data if isinstance(values, Number) else _code(field.data)
    if values.own:
        own = form[f"{rule.key}_own"]
        typed = (own.data or "").strip()
        # What was just typed is meant, even with the list above it left alone.
        if field.data == OWN or typed not in ("", own.object_data):
            return values.own.parse(typed)
    return next((value for value in values.labels if _text(value) == field.data), rule.default)


def _code(typed: str) -> str:
    return "".join(filter(str.isalnum, typed)).upper()


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
