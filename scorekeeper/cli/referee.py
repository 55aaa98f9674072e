"""`scorekeeper referee`: rulings on a hand, or on each line of standard input."""

import codecs
import io
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from scorekeeper.cli import BadInput
from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import LONGEST_TEXT, printable
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.referee import Report
from scorekeeper.rules.rulebook.paragraphs import rulebook_of
from scorekeeper.words import words_in

# A line that is cut here is still refused as too long.
LONGEST_LINE = LONGEST_TEXT + 2


@click.command()
@click.argument("game", type=click.Choice(list(KINDS), case_sensitive=False), metavar="GAME")
@click.argument("cards", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each hand.")
@click.option("--rule", "settings", multiple=True, metavar="KEY=VALUE", help="Change a house rule.")
def referee(game: str, cards: tuple[str, ...], as_json: bool, settings: tuple[str, ...]) -> None:
    """Rule on CARDS, or on each line of standard input. GAME is yaniv or buli.

    \b
    scorekeeper referee yaniv "6c 7c jk 9c"
    scorekeeper referee buli --rule max_jokers=1 "7h 8h 9h / 5s 5s 5d"
    """
    rules = KINDS[game].rules().changed(dict(map(_setting, settings)))
    # A game's folder is named by its key.
    report: Callable[[str, Any], Report] = import_module(f"scorekeeper.rules.{game}.report").report
    refused = False
    for number, text in enumerate([" ".join(cards)] if cards else _lines(), 1):
        try:
            found = report(text, rules)
        except Refusal as refusal:
            refused, message = True, words_in().say(refusal.reason)
            click.echo(f"Error: {'CARDS' if cards else f'line {number}'}: {message}", err=True)
            if as_json:
                click.echo(json.dumps({"error": message}, ensure_ascii=False))
            continue
        if as_json:
            click.echo(json.dumps(_plain(found.facts), ensure_ascii=False))
        else:
            click.echo("\n" * (number > 1) + "\n".join(_told(found, game, rules)))
    if refused:
        raise click.exceptions.Exit(BadInput.exit_code)


def _setting(setting: str) -> tuple[str, object]:
    """A value is JSON, or else a bare word such as `low_or_high`."""
    key, equals, value = (part.strip() for part in setting.partition("="))
    if not equals:
        raise BadInput(f"--rule {printable(setting)}: write KEY=VALUE, such as limit=100.")
    try:
        return key, json.loads(value)
    except (ValueError, RecursionError):
        return key, value


def _lines() -> Iterator[str]:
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


def _plain(fact: object) -> object:
    match fact:
        case Card():
            return str(fact)
        case Reason():
            return words_in().say(fact)
        case Mapping():
            return {key: _plain(value) for key, value in fact.items()}
        case [*items]:
            return [_plain(item) for item in items]
    return fact


def _told(report: Report, game: str, rules: HouseRules) -> Iterator[str]:
    """Each verdict with its reasons, and each rule named where it first comes in."""
    for ruling in report.rulings:
        cited = set()
        for reason in (ruling.verdict, *ruling.reasons):
            line = ("" if reason is ruling.verdict else "  ") + words_in().say(reason)
            if reason.rule and reason.rule not in cited:
                cited.add(reason.rule)
                paragraph = rulebook_of(game).paragraph(reason.rule)
                line += f" [{paragraph.title}: {paragraph.source(rules).label.lower()}]"
            yield line
