"""What the commands that read sheets share: opening a file, and the language."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from scorekeeper.cli import BadInput
from scorekeeper.ledger.sizes import ON_A_SERVER
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.reading import CODE_PAGES
from scorekeeper.words import LANGUAGES, Words, words_in

language_option = click.option(
    "--language",
    "words",
    type=click.Choice(list(LANGUAGES), case_sensitive=False),
    default="en",
    show_default=True,
    callback=lambda _context, _option, code: words_in(code),
    help="The language of the sheet, and of what is said about the file.",
)


code_page_option = click.option(
    "--code-page",
    type=click.Choice(CODE_PAGES, case_sensitive=False),
    help="For a CSV that does not say how it is encoded, where its names come out wrong.",
)


@contextmanager
def opened(path: str, words: Words) -> Iterator[tuple[str, bytes]]:
    """What to call the file, and its bytes. A refusal within is bad input in that file."""
    place = "standard input" if path == "-" else click.format_filename(path)
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(ON_A_SERVER.most + 1)
    except OSError as error:
        raise BadInput(f"{place}: {error.strerror}.") from None
    try:
        yield place, data
    except Refusal as refusal:
        raise BadInput(f"{place}: {words.say(refusal.reason)}") from None


def open_sheet(path: str, code_page: str | None, words: Words) -> tuple[Sheet, list[str]]:
    """The file's sheet and its warnings, which also go to standard error."""
    with opened(path, words) as (_, data):
        imported = read_file(data, code_page)
    warnings = [words.say(warning) for warning in imported.warnings]
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    return Sheet.of(imported.game, imported.started, imported.ids), warnings
