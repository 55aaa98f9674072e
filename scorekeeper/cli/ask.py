"""`scorekeeper ask`: what the referee's box answers, for a text or each line of standard input."""

import json
from collections.abc import Iterator

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.asking import (
    citation,
    game_argument,
    input_lines,
    read_rules,
    rule_option,
    ruling_lines,
)
from scorekeeper.rules import box
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.rulebook.shared import OWN_RULES
from scorekeeper.words import LANGUAGES, Words, words_in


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
