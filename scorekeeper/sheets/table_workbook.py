"""A table as one Excel workbook: its standings, a list of its games, and each game's sheet.

Any watcher may ask for it, so at a large table only the latest games are written, and it says so.
"""

import io
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import accumulate
from typing import Any, NamedTuple

from xlsxwriter import Workbook

from scorekeeper.ledger.results import Result
from scorekeeper.ledger.standings import Standing
from scorekeeper.ledger.summary import GameSummary
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import N_, Phrase, Reason
from scorekeeper.sheets.grid.layout import DATE, GAME, Value
from scorekeeper.sheets.limits import MOST_ROWS
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.standings import STANDINGS, standings_table
from scorekeeper.sheets.xlsx_writer import HEADER, CellFormat, CellWriter, write_worksheet
from scorekeeper.words import Words

GAMES = N_("Games")
WINNER = N_("Winner")
SHEET = N_("Sheet")
IN_PLAY = N_("In play")
SOME_SHEETS = Phrase(
    "workbook.some_sheets", "Only the latest games have a worksheet: %(count)s of %(total)s."
)
SOME_LISTED = Phrase(
    "workbook.some_listed", "Only the latest games are listed: %(count)s of %(total)s."
)
THE_REST = Phrase(
    "workbook.the_rest",
    "The standings still count them all. Each game has its own files, and the table’s backup "
    "holds everything.",
)

# About 100 games of fifteen hands for four, which take over a second and 20 MB.
MOST_SHEET_CELLS = 42_000
# A workbook that is cut short must never import as if it were whole. These limits lie where an
# import refuses it: at two games' sheets, and beyond its rows and its columns.
FEWEST_SHEETS = 2
MOST_LISTED = MOST_ROWS
MOST_PEOPLE = 16_000  # Excel has 16,384 columns
MOST_LIST_CELLS = 4_000_000  # rows times people: XlsxWriter visits the blank cells too

TITLE: CellFormat = {"bold": True, "font_size": 14, "font_color": "#0F3D2E"}
LINK: CellFormat = {"font_color": "#125C3D", "underline": 1}


class _Listed(NamedTuple):
    result: Result
    label: str = ""
    worksheet: str = ""


def write(
    standings: Mapping[str, Sequence[Standing]],
    names: Mapping[str, str],
    games: Sequence[GameSummary],
    labels: Mapping[str, str],
    sheets: Mapping[str, Sheet],
    past: Iterable[Result],
    words: Words,
) -> bytes:
    """Write the workbook. `standings` are by title, and `games` come oldest first.

    Players are people's ids. `labels` and `sheets` go by a game's id. See `games_with_sheet`.
    """
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as book:
        cells = CellWriter(book, words)
        ranking, listing = (cells.add_worksheet(words.gettext(t)) for t in (STANDINGS, GAMES))
        listed = [_Listed(result) for result in past]
        for number, game in enumerate(games, 1):
            title = ""
            if sheet := sheets.get(game.id):
                title = f"{number} {words.gettext(sheet.game.game_type.label)}"
                write_worksheet(cells, title, sheet)
            places = game.places if game.over else {}
            result = Result(game.game_type, game.totals, places, game.started.date())
            listed.append(_Listed(result, labels.get(game.id, ""), title))
        listed.sort(key=lambda each: each.result.day or date.min)
        latest, left_out = _latest_that_fit(listed), []
        if len(sheets) < len(games):
            left_out.append(SOME_SHEETS(count=len(sheets), total=len(games)))
        if len(latest) < len(listed):
            left_out.append(SOME_LISTED(count=len(latest), total=len(listed)))
        notes = [*left_out, THE_REST()] if left_out else []
        _write_standings(cells, ranking, standings, names, notes)
        _write_games(cells, listing, latest, names)
    return out.getvalue()


def games_with_sheet(games: Sequence[GameSummary]) -> list[str]:
    """The ids of the latest games, as many as get a worksheet. `games` come oldest first."""
    # A row for each entry and some for the result; three columns for each player, and four more.
    sizes = ((game.version + 10) * (3 * len(game.names) + 4) for game in reversed(games))
    fitting = sum(total <= MOST_SHEET_CELLS for total in accumulate(sizes))
    return [game.id for game in games[-max(fitting, FEWEST_SHEETS) :]]


def _latest_that_fit(listed: Sequence[_Listed]) -> Sequence[_Listed]:
    people = set[str]()
    for count, each in enumerate(reversed(listed)):
        people.update(each.result.totals)
        too_wide = len(people) > MOST_PEOPLE or count * len(people) > MOST_LIST_CELLS
        if too_wide or count == MOST_LISTED:
            return listed[len(listed) - count :]
    return listed


def _write_standings(
    cells: CellWriter,
    worksheet: Any,
    standings: Mapping[str, Sequence[Standing]],
    names: Mapping[str, str],
    notes: Sequence[Reason],
) -> None:
    worksheet.set_column(0, 12, 13)
    worksheet.set_column(1, 1, 24)
    for row_number, note in enumerate(notes):
        cells.write(worksheet, row_number, 0, cells.words.say(note), {"bold": True})
    top = len(notes) + 1 if notes else 0
    for title, ranked in standings.items():
        cells.write(worksheet, top, 0, title, TITLE)
        table = standings_table(ranked, names, cells.words)
        for index, row in enumerate(table):
            for column, value in enumerate(row):
                style = ({} if index else HEADER) | ({} if column == 1 else {"align": "center"})
                cells.write(worksheet, top + 1 + index, column, value, style)
        top += len(table) + 2


def _write_games(
    cells: CellWriter, worksheet: Any, listed: Sequence[_Listed], names: Mapping[str, str]
) -> None:
    """A row for each game, and a column of totals for each person."""
    say = cells.words.gettext
    people = dict.fromkeys(person for each in listed for person in each.result.totals)
    columns = {person: column for column, person in enumerate(people, 4)}
    header = [say(DATE), say(GAME), say(SHEET), say(WINNER), *(names.get(p, p) for p in people)]
    worksheet.set_column(0, len(header), 13)
    worksheet.set_column(1, 3, 18)
    worksheet.freeze_panes(1, 1)
    worksheet.autofilter(0, 0, len(listed), len(header) - 1)
    for column, heading in enumerate(header):
        cells.write(worksheet, 0, column, heading, HEADER)
    for index, (result, label, title) in enumerate(listed, 1):
        game = " · ".join(filter(None, [say(GAME_TYPES[result.game_type].label), label]))
        winners = ", ".join(names.get(p, p) for p in result.winners) or say(IN_PLAY)
        row: dict[int, Value] = {0: result.day, 1: game, 2: title, 3: winners}
        row |= {columns[person]: total for person, total in result.totals.items()}
        if title:
            worksheet.write_url(index, 2, f"internal:'{title}'!A1")
        for column, value in row.items():
            if value not in (None, ""):
                cells.write(worksheet, index, column, value, LINK if column == 2 else {})
