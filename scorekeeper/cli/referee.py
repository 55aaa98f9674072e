"""`scorekeeper referee` and `ask`: rulings on a hand, and answers from the referee's box."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import click

from scorekeeper.cli import BadInput
from scorekeeper.rules import box
from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.cards.notation import LONGEST_TEXT
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.referee import Ruling
from scorekeeper.rules.rulebook.shared import OWN_RULES
from scorekeeper.rules.sentences.totals import refuse_counts
from scorekeeper.rules.text import printable
from scorekeeper.words import LANGUAGES, Words, words_in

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
    """Read KEY=VALUE. The value is JSON, or else a bare word such as `low_or_high`."""
    key, equals, value = (part.strip() for part in setting.partition("="))
    if not equals:
        raise BadInput(f"--rule {printable(setting)}: write KEY=VALUE, such as limit=100.")
    try:
        return key, json.loads(value)
    except (ValueError, RecursionError):
        return key, value


def input_lines() -> Iterator[str]:
    """Yield each line of standard input as it arrives. One that is too long is cut short."""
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
    """Yield the question with its answer, and then the reasons. Each rule is cited once."""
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


@click.command()
@game_argument
@click.argument("cards", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each hand.")
@rule_option
def referee(game: str, cards: tuple[str, ...], as_json: bool, settings: tuple[str, ...]) -> None:
    """Rule on CARDS, or on each line of standard input. GAME is yaniv or buli.

    \b
    scorekeeper referee yaniv "6c 7c jk 9c"
    scorekeeper referee buli --rule max_jokers=1 "7h 8h 9h / 5s 5s 5d"
    """
    game_type = GAME_TYPES[game]
    rules = read_rules(game_type, settings)
    refused = False
    for number, text in enumerate([" ".join(cards)] if cards else input_lines(), 1):
        try:
            refuse_counts(text)
            found = game_type.assess(text, rules)
        except Refusal as refusal:
            refused, message = True, words_in().say(refusal.reason)
            click.echo(f"Error: {'CARDS' if cards else f'line {number}'}: {message}", err=True)
            if as_json:
                click.echo(json.dumps({"error": message}, ensure_ascii=False))
            continue
        if as_json:
            click.echo(json.dumps(_plain(found.facts), ensure_ascii=False))
        else:
            said = (ruling_lines(ruling, game_type, rules, words_in()) for ruling in found.rulings)
            click.echo("\n" * (number > 1) + "\n".join(chain(*said)))
    if refused:
        raise click.exceptions.Exit(BadInput.exit_code)


def _plain(fact: object) -> object:
    """Turn a ruling's facts into values that JSON can hold."""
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


@click.command()
@game_argument
@click.argument("text", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each question.")
@click.option(
    "--language",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    help="The language of the answers. Any is understood.",
)
@rule_option
def ask(
    game: str, text: tuple[str, ...], as_json: bool, language: str, settings: tuple[str, ...]
) -> None:
    """Answer TEXT, or each line of standard input: cards, words or both. GAME is yaniv or buli.

    \b
    scorekeeper ask yaniv "is 5h 6h joker ok"
    scorekeeper ask buli --language hu "kiestem, visszajöhetek?"
    """
    game_type, words = GAME_TYPES[game], words_in(language)
    rules = read_rules(game_type, settings)
    refused = False
    for number, line in enumerate([" ".join(text)] if text else input_lines(), 1):
        answer = box.ask(game_type, rules, line)
        facts = _facts(answer, words)
        if answer.refusal:
            refused, facts["error"] = True, words.say(answer.refusal)
            click.echo(f"Error: {'TEXT' if text else f'line {number}'}: {facts['error']}", err=True)
        if as_json:
            click.echo(json.dumps(facts, ensure_ascii=False))
        elif "error" not in facts:
            click.echo("\n" * (number > 1) + "\n".join(_lines(answer, game_type, rules, words)))
    if refused:
        raise click.exceptions.Exit(BadInput.exit_code)


def _facts(answer: box.Answer, words: Words) -> dict[str, object]:
    """Return an answer as `ask --json` prints it."""
    rules = [faq.sentence.rule for faq in (answer.faq, *answer.nearest) if faq]
    grounds = [reason.rule for ruled in answer.rulings[:1] for reason in ruled.ruling.grounds]
    return {
        "question": answer.question and words.say(answer.question),
        "answer": " ".join(map(words.say, answer.lead)),
        "verdict": answer.ruling and answer.ruling.ok,
        "sure": answer.sure,
        "doubt": answer.doubt and words.say(answer.doubt),
        "paragraphs": list(dict.fromkeys(grounds + rules if answer.ruling else rules + grounds)),
        "rulings": [
            {
                "question": ruled.question.key,
                "asked": ruled.answers,
                "ok": ruled.ruling.ok,
                "verdict": words.say(ruled.ruling.verdict),
                "reasons": [words.say(reason) for reason in ruled.ruling.reasons],
            }
            for ruled in answer.rulings
        ],
        "notes": answer.notes,
    }


def _lines(
    answer: box.Answer, game_type: GameType, rules: HouseRules, words: Words
) -> Iterator[str]:
    """Yield an answer as `ask` prints it, with what matters most first."""

    def cited(text: str, rule: str | None) -> str:
        return f"{text} {citation(game_type, rule, rules, words)}" if rule else text

    notes = [cited(note, OWN_RULES) for note in answer.notes]
    rulings = [
        line
        for ruled in answer.rulings
        for line in ruling_lines(ruled.ruling, game_type, rules, words)
    ]
    in_words = []
    if answer.faq and not answer.note_leads:
        said = f"{words.gettext(answer.faq.question)} {words.say(answer.faq.answer)}"
        in_words = [cited(said, answer.faq.sentence.rule)]
    if answer.note_leads:
        yield from notes
    elif not (rulings or in_words):
        yield from map(words.say, answer.lead)
    yield from rulings + in_words if answer.ruling else in_words + rulings
    if answer.doubt and (rulings or in_words):
        yield words.say(answer.doubt)
    if not answer.sure:
        yield from (
            f"  {words.gettext(near.question)} {words.say(near.answer)}" for near in answer.nearest
        )
    if not answer.note_leads:
        yield from notes
