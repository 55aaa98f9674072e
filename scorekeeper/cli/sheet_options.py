"""What `score` and `export` share: the file to read, and the language."""

import click

from scorekeeper.cli import BadInput
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.limits import LARGEST_FILE
from scorekeeper.sheets.model import Sheet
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


def open_sheet(path: str, words: Words) -> tuple[Sheet, list[str]]:
    """The file's sheet and its warnings, which also go to standard error."""
    place = "standard input" if path == "-" else click.format_filename(path)
    try:
        with click.open_file(path, "rb") as file:
            imported = read_file(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise BadInput(f"{place}: {error.strerror}.") from None
    except Refusal as refusal:
        raise BadInput(f"{place}: {words.say(refusal.reason)}") from None
    warnings = [words.say(warning) for warning in imported.warnings]
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    return Sheet.of(imported.game, imported.started), warnings
