"""`scorekeeper standings`: who leads, over any number of files that are combined into one table."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple, get_args

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.sheets import code_page_option, language_option, opened
from scorekeeper.ledger import standings as ledger
from scorekeeper.ledger.combining import combine
from scorekeeper.ledger.combining.duplicates import day_of
from scorekeeper.ledger.combining.logs import join_logs
from scorekeeper.ledger.combining.questions import (
    BOTH,
    ONCE,
    OURS,
    THEIRS,
    MergeQuestion,
    QuestionKind,
)
from scorekeeper.ledger.payments import Balances
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import (
    GameCopy,
    GameOrResult,
    TableCopy,
    results_as_table,
)
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.names import number_namesakes
from scorekeeper.rules.reasons import Reason
from scorekeeper.rules.text import name_key, unaccented_name_key
from scorekeeper.sheets.homemade.choices import YES, Choices
from scorekeeper.sheets.homemade.dates import DateOrder
from scorekeeper.sheets.homemade.layout import Layout
from scorekeeper.sheets.homemade.lines import RowKind
from scorekeeper.sheets.homemade.page import page_key
from scorekeeper.sheets.homemade.reading import (
    DATES,
    HIGHEST_WINS,
    WorkbookReading,
    require_scores,
)
from scorekeeper.sheets.reading import HomeMade, read_any
from scorekeeper.sheets.standings import standings_table
from scorekeeper.sheets.text import aligned
from scorekeeper.words import Words

_DATE = click.DateTime(["%Y-%m-%d"])


class SheetOptions(NamedTuple):
    """The flags that say how to read a home-made sheet."""

    game: str | None
    rows: RowKind | None
    layout: Layout | None
    players: list[str] | None
    left_out: list[str]
    dates: DateOrder | None
    highest_wins: bool
    code_page: str | None
    needs_dates: bool


def results_in(
    paths: Iterable[str], options: SheetOptions, words: Words
) -> tuple[list[Result], Balances]:
    """Combine the files, and return their results and what is still owed, both by name."""
    table, now, columns = TableCopy("files"), datetime.now(UTC), set[str]()
    for path in {Path(path).resolve(): path for path in paths}.values():
        with opened(path, words) as (place, data):
            file = _File(place, options, words, columns)
            table = combine(table, file.table(data, now), file.answer, now).table
    if columns and (unknown := [n for n in options.players or () if name_key(n) not in columns]):
        raise BadInput(f"--players: no sheet has figures for {unknown[0]}.")
    names = number_namesakes({own: person.name for own, person in table.people.items()})
    past = [copy.result.renamed(copy.people) for copy in table.results.values()]
    played = [result for game in table.games.values() if (result := game.result)]
    owed = {c: {names[who]: n for who, n in each.items()} for c, each in table.balances().items()}
    return [result.renamed(names) for result in past + played], owed


class _File(NamedTuple):
    """One file that is being read. `columns` gathers the players of every home-made sheet."""

    place: str
    options: SheetOptions
    words: Words
    columns: set[str]

    def table(self, data: bytes, now: datetime) -> TableCopy:
        """Read the file as a table to combine with the others."""
        found = read_any(data, self.options.code_page)
        if isinstance(found, TableCopy):
            return replace(found, seasons={})
        self._warn(found.warnings)
        if isinstance(found, HomeMade):
            return results_as_table(self._home_made(found), self.place)
        if not found.game.state.over:
            self._note("This game is not finished, and does not count.")
        return found.as_table(self.place, now)

    def answer(self, question: MergeQuestion) -> str | None:
        """Answer a question of `combine`, with a warning where the answer could be wrong."""
        match question.kind:
            case QuestionKind.PERSON if known := _with_other_accents(question):
                self._note(f"{question.theirs[0].name} is taken for {known}.")
                return question.suggested
            case QuestionKind.PERSON:
                return question.default_person
            case QuestionKind.ALIKE if _part_ways(question.ours[0], question.theirs[0]):
                return BOTH
            case QuestionKind.ALIKE if all(map(day_of, (*question.ours, *question.theirs))):
                count = len(question.theirs)
                self._note(f"Games that an earlier file holds too, and that count once: {count}.")
                return ONCE
            case QuestionKind.ALIKE:
                self._note("With no date, games that look like an earlier file's count again.")
                return BOTH
            case QuestionKind.PARTED:
                self._note("A game went on differently in an earlier file, whose version counts.")
            case QuestionKind.DELETED_HERE | QuestionKind.DELETED_THERE:
                self._note("What one file holds and another has deleted does not count.")
                return OURS if question.kind == QuestionKind.DELETED_HERE else THEIRS
            case QuestionKind.WHOSE:
                kept, gone = (person.name for person in question.theirs)
                self._note(f"One file has merged {gone} into {kept}. A payment counts as {kept}'s.")
            case QuestionKind.PARTIES:
                self._note("An earlier file has a payment between other people, and that counts.")
            case QuestionKind.PAID:
                self._note(
                    f"It has {len(question.theirs)} payments, and an earlier file has "
                    f"{len(question.ours)} others, that may be the same cash. All of them count."
                )
                return BOTH
        return OURS

    def _home_made(self, sheet: HomeMade) -> list[Result]:
        options = self.options
        require_scores(sheet.worksheets)
        if not options.game or not options.rows:
            raise BadInput(
                f"{self.place}: This is a home-made sheet. Name its game with --game, "
                "and say what a row is with --rows games, hands or totals."
            )
        reading = WorkbookReading(
            sheet.worksheets, _choices(options, options.game, len(sheet.worksheets))
        )
        self._require_sure(reading)
        self.columns.update(map(name_key, [*reading.names, *(n.other for n in reading.namesakes)]))
        if options.players is None:
            click.echo(f"{self.place}: Taken for players: {', '.join(reading.names)}.", err=True)
            if left_out := ", ".join(reading.left_out):
                click.echo(f"{self.place}: Left out: {left_out}.", err=True)
        self._warn(reading.warnings)
        for each in reading.namesakes:
            self._note(f"{each.other} is taken for {each.kept}.")
        if reading.is_money and not options.highest_wins:
            self._note("The figures are money. The lowest wins, unless you say --highest-wins.")
        if others := sum(result.game_type != options.game for result in reading.results):
            self._note(f"Games that the sheet says are not {options.game}: {others}.")
        return reading.results

    def _require_sure(self, reading: WorkbookReading) -> None:
        """Refuse a reading that is in doubt, and name the flag that would settle it."""
        for fault in reading.faults:
            said = f"{self.place}: {self.words.say(fault.reason)}"
            if fault.field == "layout":
                said += " Say how it is laid out with --layout across, down or column."
            elif fault.field == "players":
                said += (
                    " Check --players."
                    if self.options.players
                    else " Name the players with --players, if they are there."
                )
            raise BadInput(said)
        if reading.unsure_date and self.options.needs_dates and not self.options.dates:
            raise BadInput(
                f"{self.place}: “{reading.unsure_date}” could be two dates. "
                "Say which with --dates day-first or --dates month-first."
            )

    def _warn(self, warnings: Iterable[Reason]) -> None:
        for warning in warnings:
            self._note(self.words.say(warning))

    def _note(self, text: str) -> None:
        click.echo(f"Warning: {self.place}: {text}", err=True)


def _choices(options: SheetOptions, game: str, worksheets: int) -> Choices:
    """Turn the flags into choices. Of several worksheets, one that names its game keeps it."""
    each = {"rows": options.rows, "layout": options.layout, "game": worksheets == 1 and game}
    changes = {
        f"{page_key(n)}.{key}": value for n in range(worksheets) for key, value in each.items()
    }
    changes |= {DATES: options.dates, HIGHEST_WINS: options.highest_wins and YES}
    return Choices(
        {key: str(value) for key, value in changes.items() if value},
        game,
        known=options.players or (),
        only_known=options.players is not None,
        left_out=options.left_out,
    )


def _with_other_accents(question: MergeQuestion) -> str | None:
    """Return the suggested person's name, where it differs only in its accents."""
    asked = unaccented_name_key(question.theirs[0].name)
    alike = (p.name for p in question.ours if p.id == question.suggested and not question.sure)
    return next((name for name in alike if unaccented_name_key(name) == asked), None)


def _part_ways(one: GameOrResult, other: GameOrResult) -> bool:
    """Are these games that begin alike, and then go on to different totals?"""
    if not (isinstance(one, GameCopy) and isinstance(other, GameCopy)):
        return False
    return one.summary.totals != other.summary.totals and not join_logs(one, other)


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
    """Print the standings over game files, backups, exported sheets and home-made ones.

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
    """Return a player's balance in each currency that they have played for, or owe or are owed."""
    own = {currency: each[row.player] for currency, each in owed.items() if row.player in each}
    return {"owed": dict.fromkeys(row.tally.money, 0) | own}


def _as_text(results: list[Result], words: Words, by_average: bool) -> str:
    ranked = ledger.standings(results, by_average=by_average)
    table = standings_table(ranked, {row.player: row.player for row in ranked}, words)
    lines = aligned([[*("" if cell is None else str(cell) for cell in row), ""] for row in table])
    games = words.ngettext("%(num)s game", "%(num)s games", len(results)) % {"num": len(results)}
    return "\n".join([f"{words.gettext(GAME_TYPES[results[0].game_type].label)}, {games}", *lines])
