"""Reads a house rule as a sheet words it, such as `Assaf penalty: 30`."""

import json
import re
from functools import cache

from scorekeeper.rules.cards.notation import printable
from scorekeeper.rules.house import (
    WANT_CHOICE,
    Choice,
    ChoiceOrJumps,
    Coins,
    HouseRule,
    HouseRules,
    Number,
)
from scorekeeper.rules.money.coins import coin_digits
from scorekeeper.rules.reasons import Label, Phrase, Unreadable
from scorekeeper.sheets.grid.cells import LONGEST_LABEL, Labels, coins, whole_number

NOT_A_RULE = Phrase(
    "import.not_rule",
    "“%(text)s” is not a house rule of this game. Write the rule, a colon and its value.",
)
NOT_ITS_VALUE = Phrase("import.not_value", "“%(rule)s” cannot be “%(text)s”. %(wanted)s")

_JUMP = re.compile(r"\s*(-?[0-9]{1,9})\s*=\s*(-?[0-9]{1,9})\s*")


@cache
def _rules(rules: HouseRules) -> Labels[HouseRule]:
    declared = rules.declared()
    return Labels({rule.label: rule for rule in declared.values()}, declared)


def split_setting(text: str, rules: HouseRules) -> tuple[HouseRule, str]:
    """The rule, and its value as written. Either may hold a colon of its own."""
    for colon in re.finditer(":", text[:LONGEST_LABEL]):
        if rule := _rules(type(rules)()).get(text[: colon.start()]):
            return rule, text[colon.end() :].strip()
    raise Unreadable(NOT_A_RULE(text=printable(text, 80)))


def read_value(rule: HouseRule, text: str, rules: HouseRules) -> object:
    """The value as the game file holds it. `rules` give the currency."""
    values = rule.values
    if isinstance(values, Coins):
        return coins(text, coin_digits(rules.get("currency")))
    if isinstance(values, Number):
        return None if values.none and text in Labels({values.none: None}) else whole_number(text)
    if not isinstance(values, Choice):
        return printable(text).upper()
    if isinstance(values, ChoiceOrJumps):
        parts = text.split(",")
        jumps = {jump[1]: int(jump[2]) for part in parts if (jump := _JUMP.fullmatch(part))}
        if len(jumps) == len(parts):
            return jumps
    choices = Labels(
        {label: choice for choice, label in values.labels.items()},
        {json.dumps(choice): choice for choice in values.labels},
    )
    if text not in choices:
        wanted = WANT_CHOICE(choices=[Label(label) for label in values.labels.values()])
        raise Unreadable(NOT_ITS_VALUE(rule=Label(rule.label), text=printable(text), wanted=wanted))
    return choices[text]
