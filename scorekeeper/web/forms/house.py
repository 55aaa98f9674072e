"""The house rules as form fields, drawn from their declarations."""

import json
import re
from typing import Any

from flask_babel import gettext as _
from wtforms import SelectField, StringField

from scorekeeper.rules.house import Choice, ChoiceOrJumps, Coins, HouseRule, HouseRules, Number
from scorekeeper.rules.money.coins import Money
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.web.forms.fields import Form, chosen, coins, figure_field, options, typed, whole

OWN = "own"
BETWEEN = Phrase("form.between", "Type a sum from %(low)s to %(high)s.")
JUMPS = Phrase("form.jumps", "Type each total and the lower one that it goes to, as in 200=150.")

_JUMP = re.compile(r"(-?[0-9]{1,6}) ?(?:=|:|->|>|→) ?(-?[0-9]{1,6})[,; ]*")


def rule_fields(rules: type[HouseRules]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, rule in rules.declared().items():
        label, values = _(rule.label), rule.values
        if isinstance(values, Choice):
            choices = {_text(value): _(text) for value, text in values.labels.items()}
            if isinstance(values, ChoiceOrJumps):
                choices[OWN] = _("Our own totals, typed below")
            fields[key] = SelectField(label, choices=options(choices))
            if isinstance(values, ChoiceOrJumps):
                example = _("For example: 200=150, 100=50")
                fields[f"{key}_own"] = figure_field(
                    _("Our own totals"), signed=True, description=example
                )
        elif isinstance(values, Coins):
            fields[key] = figure_field(label, description=_("0 plays without money."))
        elif isinstance(values, Number):
            blank = _("Blank: %(meaning)s", meaning=_(values.none)) if values.none else ""
            fields[key] = figure_field(label, description=blank)
        else:
            listed = {"list": "currencies", "dir": "ltr", "autocapitalize": "characters"}
            fields[key] = StringField(label, render_kw=listed)
    return fields


def rule_texts(rules: HouseRules) -> dict[str, str]:
    """What each field shows for these rules."""
    texts = {}
    for key, rule in rules.declared().items():
        value = rules.get(key)
        if isinstance(rule.values, Coins):
            texts[key] = str(Money(value, rules.get("currency")).amount)
        elif isinstance(value, tuple):
            texts[key] = OWN
            texts[f"{key}_own"] = ", ".join(f"{total}={to}" for total, to in value)
        else:
            texts[key] = "" if value is None else _text(value)
    return texts


def read_rules(form: Form, rules: type[HouseRules]) -> HouseRules:
    read = rules()
    # A sum of money is read in the currency chosen beside it.
    for rule in sorted(rules.declared().values(), key=lambda r: isinstance(r.values, Coins)):
        value = _value(form, rule, read)
        try:
            read = read.changed({rule.key: value})
        except Refusal:
            if isinstance(rule.values, ChoiceOrJumps):
                raise Unreadable(JUMPS(), f"{rule.key}_own") from None
            wanted = rule.values.wanted()
            if isinstance(rule.values, Coins):
                low, high = (rule.values.describe(n, read) for n in (0, rule.values.high))
                wanted = BETWEEN(low=low, high=high)
            raise Unreadable(wanted, rule.key) from None
    return read


def _value(form: Form, rule: HouseRule, read: HouseRules) -> object:
    field, values = form[rule.key], rule.values
    if isinstance(values, Choice):
        if chosen(field) != OWN:
            return next(value for value in values.labels if _text(value) == field.data)
        text = typed(form[f"{rule.key}_own"])
        if not text or _JUMP.sub("", text):
            raise Unreadable(JUMPS(), f"{rule.key}_own")
        return {total: int(to) for total, to in _JUMP.findall(text)}
    if isinstance(values, Coins):
        return coins(field, read.get("currency"))
    if isinstance(values, Number):
        return None if values.none and not typed(field) else whole(field)
    return typed(field).upper()


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
