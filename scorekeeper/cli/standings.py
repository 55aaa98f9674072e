"""`scorekeeper standings`: who leads, over any number of files."""

import json
from datetime import date, datetime
from typing import get_args

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.result_files import SheetOptions, results_in
from scorekeeper.cli.sheet_options import code_page_option, language_option
from scorekeeper.ledger import standings as ledger
from scorekeeper.ledger.payments import Balances
from scorekeeper.ledger.results import Result
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.sheets.homemade.dates import DateOrder
from scorekeeper.sheets.homemade.layout import Layout
from scorekeeper.sheets.homemade.lines import RowKind
from scorekeeper.sheets.standings import standings_table
from scorekeeper.sheets.text import aligned
from scorekeeper.words import Words

_DATE = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "--game",
    type=click.Choice(list(GAME_TYPES), case_sensitive=False),
    help="Count only this game. It is also the game of a home-made sheet.",
)
@click.option(
    "--rows",
    type=click.Choice(get_args(RowKind), case_sensitive=False),
    help="What a row of a home-made sheet is: a game's final totals, a hand's points, "
    "or the running totals after a hand. With the names down the side or in a column, it says "
    "the same of each figure.",
)
@click.option(
    "--layout",
    type=click.Choice(get_args(Layout), case_sensitive=False),
    help="Where a home-made sheet has its names: across the top, down the side, or in a column.",
)
@click.option("--players", metavar="A,B", help="The players in a home-made sheet.")
@click.option(
    "--leave-out", metavar="A,B", help="Its headings, labelled rows or worksheets to skip."
)
@click.option("--highest-wins", is_flag=True, help="Its figures are money won, and not points.")
@click.option("--dates", type=click.Choice(get_args(DateOrder)), help="How to read 2/5/24.")
@click.option("--from", "first", type=_DATE, metavar="DATE", help="As in 2026-03-01, inclusive.")
@click.option("--to", "last", type=_DATE, metavar="DATE", help="As in 2026-03-31, inclusive.")
@click.option("--by-average", is_flag=True, help="Rank by points a game.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
@code_page_option
@language_option
def standings(
    files: tuple[str, ...],
    game: str | None,
    rows: RowKind | None,
    layout: Layout | None,
    players: str | None,
    leave_out: str | None,
    highest_wins: bool,
    dates: DateOrder | None,
    first: datetime | None,
    last: datetime | None,
    by_average: bool,
    as_json: bool,
    code_page: str | None,
    words: Words,
) -> None:
    """Print the standings over game files, tables' files, exported sheets and home-made ones.

    A FILE of - reads standard input.
    """
    if first and last and first > last:
        raise BadInput("--from is later than --to.")
    options = SheetOptions(
        game=game,
        rows=rows,
        layout=layout,
        players=_listed(players) if players else None,
        left_out=_listed(leave_out or ""),
        dates=dates,
        highest_wins=highest_wins,
        code_page=code_page,
        needs_dates=bool(first or last),
    )
    results, owed = results_in(files, options, words)
    results = [result for result in results if game in (None, result.game_type)]
    if first or last:
        results = _between(results, first.date() if first else None, last.date() if last else None)
    by_game = ledger.by_game_type(results)
    if as_json:
        if len(by_game) > 1:
            raise BadInput(f"The files hold {' and '.join(by_game)}. Choose one with --game.")
        game = next(iter(by_game), game)
        for_money = not game or "currency" in GAME_TYPES[game].rules.declared()
        ranked = ledger.standings(results, by_average=by_average)
        rows_found = [_as_json(row) | (_owed(row, owed) if for_money else {}) for row in ranked]
        found = {"game": game, "games": len(results), "standings": rows_found}
        click.echo(json.dumps(found | ({"owed": owed} if for_money else {}), ensure_ascii=False))
    else:
        tables = [_as_text(played, words, by_average) for played in by_game.values()]
        click.echo("\n\n".join(tables) or words.gettext("No finished games here yet."))


def _listed(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _between(results: list[Result], first: date | None, last: date | None) -> list[Result]:
    if undated := sum(result.day is None for result in results):
        click.echo(f"Warning: Games left out for want of a date: {undated}.", err=True)
    return [r for r in results if r.day and (first or r.day) <= r.day <= (last or r.day)]


def _as_json(row: ledger.Standing) -> dict[str, object]:
    return {
        "name": row.player,
        "rank": row.rank,
        "games": row.games,
        "wins": row.wins,
        "points": row.points if row.points % 1 else int(row.points),
        "money": row.tally.money,
    }


def _owed(row: ledger.Standing, owed: Balances) -> dict[str, object]:
    """In each currency that they have played for, or have a balance in."""
    own = {currency: each[row.player] for currency, each in owed.items() if row.player in each}
    return {"owed": dict.fromkeys(row.tally.money, 0) | own}


def _as_text(results: list[Result], words: Words, by_average: bool) -> str:
    ranked = ledger.standings(results, by_average=by_average)
    table = standings_table(ranked, {row.player: row.player for row in ranked}, words)
    lines = aligned([[*("" if cell is None else str(cell) for cell in row), ""] for row in table])
    games = words.ngettext("%(num)s game", "%(num)s games", len(results)) % {"num": len(results)}
    return "\n".join([f"{words.gettext(GAME_TYPES[results[0].game_type].label)}, {games}", *lines])
