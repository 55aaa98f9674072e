"""`scorekeeper referee`: rulings on a hand, or on each line of standard input."""

import json
from collections.abc import Mapping
from itertools import chain

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.asking import game_argument, input_lines, read_rules, rule_option, ruling_lines
from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.sentences.totals import refuse_counts
from scorekeeper.words import words_in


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
