"""What `referee` and `ask` share: house rules from flags, lines of input, and rulings as text."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from scorekeeper.cli import BadInput
from scorekeeper.rules.cards.notation import LONGEST_TEXT, printable
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.referee import Ruling
from scorekeeper.words import Words

# A line that is cut here is still refused as too long.
LONGEST_LINE = LONGEST_TEXT + 2

game_argument = click.argument(
    "game", type=click.Choice(list(GAME_TYPES), case_sensitive=False), metavar="GAME"
)
rule_option = click.option(
    "--rule", "settings", multiple=True, metavar="KEY=VALUE", help="Change a house rule."
)


def read_rules(game_type: GameType, settings: Iterable[str]) -> HouseRules:
    return game_type.rules().changed(dict(map(_setting, settings)))


def _setting(setting: str) -> tuple[str, object]:
    """A value is JSON, or else a bare word such as `low_or_high`."""
    key, equals, value = (part.strip() for part in setting.partition("="))
    if not equals:
        raise BadInput(f"--rule {printable(setting)}: write KEY=VALUE, such as limit=100.")
    try:
        return key, json.loads(value)
    except (ValueError, RecursionError):
        return key, value


def input_lines() -> Iterator[str]:
    raw: Any = sys.stdin.buffer
    # Reading ahead of a pipe would stall a program that waits for each line's ruling.
    raw = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
    # Windows' own tools write UTF-16, and mark it so.
    wide = raw.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    stream = io.TextIOWrapper(raw, "utf-16" if wide else "utf-8", "replace")
    while line := stream.readline(LONGEST_LINE):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(LONGEST_LINE)
        yield line.rstrip("\n")


def ruling_lines(
    ruling: Ruling, game_type: GameType, rules: HouseRules, words: Words
) -> Iterator[str]:
    """The question and its answer, then the reasons. Each rule is named where it first comes in."""
    cited = set()
    for number, reason in enumerate((ruling.verdict, *ruling.reasons)):
        line = f"{' ' if number else words.say(ruling.question)} {words.say(reason)}"
        if reason.rule and reason.rule not in cited:
            cited.add(reason.rule)
            line += " " + citation(game_type, reason.rule, rules, words)
        yield line


def citation(game_type: GameType, paragraph_id: str, rules: HouseRules, words: Words) -> str:
    paragraph = game_type.rulebook.paragraph(paragraph_id)
    source = words.gettext(paragraph.source(rules).label).lower()
    return f"[{words.gettext(paragraph.title)}: {source}]"
