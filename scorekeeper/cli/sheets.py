"""`scorekeeper score` and `export`: a game's sheet, read from a game file, a CSV or an XLSX."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from scorekeeper.cli import BadInput
from scorekeeper.ledger.sizes import ON_A_SERVER
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets.files import MEDIA_TYPES, read_file, write_blank, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.reading import CODE_PAGES
from scorekeeper.sheets.text import in_full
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
    """Yield what to call a file, and its bytes. A refusal within becomes bad input in that file."""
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
    """Return a file's sheet and its warnings, which also go to standard error."""
    with opened(path, words) as (_, data):
        imported = read_file(data, code_page)
    warnings = [words.say(warning) for warning in imported.warnings]
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    return Sheet.of(imported.game, imported.started, imported.ids), warnings


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@code_page_option
@language_option
def score(file: str, as_json: bool, code_page: str | None, words: Words) -> None:
    """Print the sheet of the game in FILE: a game file, or an exported CSV or XLSX.

    A FILE of - reads standard input.
    """
    sheet, warnings = open_sheet(file, code_page, words)
    if as_json:
        day = sheet.day and sheet.day.isoformat()
        result = sheet.game.summary() | {"date": day, "warnings": warnings}
        click.echo(json.dumps(result, ensure_ascii=False))
    else:
        click.echo(in_full(sheet, words))


@click.command()
@click.argument("file")
@click.option(
    "--to",
    required=True,
    type=click.Choice(list(MEDIA_TYPES), case_sensitive=False),
    help="The format to write.",
)
@click.option("-o", "--output", default="-", metavar="OUT", help="Default: standard output.")
@click.option("--blank", is_flag=True, help="A PDF with the players and house rules, to fill in.")
@code_page_option
@language_option
def export(
    file: str, to: str, output: str, blank: bool, code_page: str | None, words: Words
) -> None:
    """Write the sheet of the game in FILE: a game file, or an exported CSV or XLSX.

    A FILE of - reads standard input.
    """
    if blank and to != "pdf":
        raise BadInput("--blank needs --to pdf.")
    if output == "-" and to in ("pdf", "xlsx") and sys.stdout.isatty():
        raise BadInput(f"A terminal cannot show this format. Name a file, as in -o sheet.{to}.")
    sheet, _ = open_sheet(file, code_page, words)
    data = write_blank(sheet, words) if blank else write_file(sheet, to, words)
    try:
        with click.open_file(output, "wb") as out:
            out.write(data)
            out.flush()
    except BrokenPipeError:
        raise  # click ends quietly, as a command before `| head` should
    except OSError as error:
        raise BadInput(f"{click.format_filename(output)}: {error.strerror}.") from None
