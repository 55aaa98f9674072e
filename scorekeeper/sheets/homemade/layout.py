"""Tells where a worksheet has its names: across the top, down the side, or in a column."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from scorekeeper.rules.reasons import Phrase, Reason
from scorekeeper.rules.text import name_key, printable
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.cells import (
    could_be_name,
    count_in,
    is_absent,
    is_date,
    is_number,
    name_in,
)
from scorekeeper.sheets.homemade.choices import Choices

Layout = Literal["across", "down", "column"]
ROWS_LOOKED_AT = 200

WHICH_NAMES = Phrase(
    "import.which_names",
    "It is not clear where the names are: the players could be %(top)s, or %(side)s.",
)
SEVERAL_COLUMNS = Phrase(
    "import.several_columns",
    "It is not clear whose figures these are: there are names under each of %(headings)s.",
)
NO_HEADINGS = Phrase(
    "import.no_headings", "It is not clear which figures are scores: the columns have no headings."
)


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a worksheet that is not empty."""

    index: int  # in the worksheet
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class LayoutGuess(NamedTuple):
    """A guess at where a worksheet has its names.

    `header` is the row of headings, and `side` the column that has names, if there are such.
    """

    layout: Layout
    header: int | None = None
    side: int | None = None
    doubt: Reason | None = None


class _Column(NamedTuple):
    place: int
    heading: str
    texts: list[str]


def guess_layout(rows: Sequence[Row], choices: Choices) -> LayoutGuess:
    """Guess where the names are, by the worksheet's first table. `rows` leave out empty ones."""
    header = _header(rows[:ROWS_LOOKED_AT])
    body = _body(rows, header)
    columns = [
        _Column(place, header.cell(place) if header else "", texts)
        for place in range(max((len(row.cells) for row in body), default=0))
        if (texts := [row.cell(place) for row in body if not is_absent(row.cell(place))])
    ]
    columns = _first_table(columns)
    sides = [column for column in columns if _holds_names(column, len(body), choices)]
    if not sides:
        return LayoutGuess("across", header.index if header else None)
    side = next((each for each in sides if _says_players(each)), sides[0])
    layout, doubt = _judge(columns, sides, side, choices)
    return LayoutGuess(layout, header.index if header else None, side.place, doubt)


def counts_up(texts: Sequence[str], *, strictly: bool) -> bool:
    """Does it go up by one, or start again at 1? Not `strictly`, it may stand still too."""
    numbers = [n for text in texts if (n := count_in(text)) is not None]
    steps = [after - before for before, after in pairwise(numbers) if after != 1 or before == 1]
    allowed = {1} if strictly or numbers[:1] != [1] else {0, 1}
    return 1 in steps and set(steps) <= allowed and (numbers[0] == 1 or len(steps) > 1)


def _judge(
    columns: list[_Column], sides: list[_Column], side: _Column, choices: Choices
) -> tuple[Layout, Reason | None]:
    figures = [each for each in columns if 2 * sum(map(is_number, each.texts)) >= len(each.texts)]
    counters = [each for each in figures if _is_counter(each, side)]
    scores = [each for each in figures if each not in counters]
    top = [each.heading for each in scores if could_be_name(each.heading)]
    top = [] if words.is_series(top) else top
    repeats = len(set(map(name_key, side.texts))) < len(side.texts)
    if not any(each.heading for each in columns):
        unheaded = repeats and figures and figures[0].place < side.place
        return "down", NO_HEADINGS() if unheaded else None
    if sum(choices.knows(name_in(each.heading)) for each in figures) > 1:
        return "across", None
    if _has_rival_columns(sides, scores, top):
        return "column", SEVERAL_COLUMNS(headings=_shown([each.heading for each in sides]))
    known = len({name_key(text) for text in side.texts if choices.knows(text)}) > 1
    if len(top) > 1 and not (_says_players(side) or (known and not _are_among(side, top))):
        if _is_only_a_label(side, top, scores, columns):
            return "across", None
        doubt = WHICH_NAMES(top=_shown(top), side=_shown(side.texts))
        return "column" if repeats else "across", doubt
    numbered = [each for each in scores if not each.heading or any(map(str.isdigit, each.heading))]
    return "down" if len(scores if not repeats else numbered) > 1 else "column", None


def _first_table(columns: list[_Column]) -> list[_Column]:
    """Return the columns up to an empty one, where a summary may stand beside the players."""
    players = 0
    for count, (column, following) in enumerate(pairwise(columns), 1):
        players += could_be_name(column.heading) and any(map(is_number, column.texts))
        if players > 1 and following.place > column.place + 1:
            return columns[:count]
    return columns


def _header(rows: Sequence[Row]) -> Row | None:
    """Return the row with the most headings, of those that stand just above figures."""
    above = (
        row
        for place, row in enumerate(rows)
        if _headings(row) > 1 and any(map(_has_numbers, rows[place + 1 : place + 4]))
    )
    return max(above, key=_headings, default=None)


def _headings(row: Row) -> int:
    """Count a row's different texts, unless it has a number other than in its corner."""
    texts = [text for text in row.cells if text]
    if any(map(is_number, texts[1:])):
        return 0
    return len({text for text in texts if not (is_absent(text) or is_number(text))})


def _has_numbers(row: Row) -> bool:
    return any(map(is_number, row.cells))


def _body(rows: Sequence[Row], header: Row | None) -> list[Row]:
    below = [row for row in rows if not header or row.index > header.index][:ROWS_LOOKED_AT]
    first = next((place for place, row in enumerate(below) if _has_numbers(row)), 0)
    width = _headings(header) if header else 2
    table = takewhile(
        lambda row: _headings(row) < max(2, width - 1) or _has_numbers(row), below[first:]
    )
    return [row for row in table if _has_numbers(row) and not _sums_up(row)]


def _sums_up(row: Row) -> bool:
    return words.mentions(next(filter(None, row.cells)), words.SUMS | words.STATISTICS)


def _holds_names(column: _Column, rows: int, choices: Choices) -> bool:
    names = [text for text in column.texts if could_be_name(text) or choices.knows(text)]
    # With the names down the side, rows such as Game and Hand may stand above them.
    labels = sum(words.only_says(text, words.HEADINGS) for text in set(column.texts))
    different = set(map(name_key, names))
    if (
        len(different) < (1 if _says_players(column) else 2)
        or len(names) <= (len(column.texts) - labels) / 2
        or words.is_series(names)
    ):
        return False
    if _says_players(column):
        return True
    initials = all(len(name) == 1 for name in different)
    return len(names) > (rows - labels) / 2 and not initials


def _says_players(column: _Column) -> bool:
    heading = column.heading
    return words.mentions(heading, words.PLAYERS) and not words.mentions(heading, words.GAMES)


def _is_counter(column: _Column, side: _Column) -> bool:
    heading = column.heading
    if words.only_says(heading, words.HEADINGS - words.SCORES - words.SUMS - words.RUNNING):
        # "Round 1" heads a hand's scores, and so may "Buli" a game's.
        is_one_game = words.games_named([heading]) and column.place > side.place
        return not (is_one_game or any(map(str.isdigit, heading)))
    return column.place < side.place and counts_up(column.texts, strictly=False)


def _has_rival_columns(
    sides: Sequence[_Column], scores: Sequence[_Column], top: Sequence[str]
) -> bool:
    """Could several columns name the players, as in "Player 1, Score 1, Player 2, Score 2"?"""
    headed = sum(map(_says_players, sides))
    if len(sides) < 2 or headed == 1 or _are_among(sides[0], top):
        return False
    called_scores = any(words.mentions(each.heading, words.SCORES) for each in scores)
    return headed > 1 or (len(scores) <= len(sides) and (len(top) < 2 or called_scores))


def _are_among(side: _Column, top: Sequence[str]) -> bool:
    names = {name_key(name_in(heading)) for heading in top}
    return 2 * sum(name_key(text) in names for text in side.texts) > len(side.texts)


def _is_only_a_label(
    side: _Column, top: Sequence[str], scores: Sequence[_Column], columns: Sequence[_Column]
) -> bool:
    """Is this column a note beside the scores, such as who dealt or where they played?"""
    if side.place > scores[0].place or _are_among(side, top):
        return True
    if words.mentions(side.heading, words.HEADINGS - words.SCORES) and not words.games_named(
        [side.heading]
    ):
        return True
    # A row with a date or a number to itself is no player's.
    return any(
        len(set(each.texts)) > len(side.texts) / 2
        and (all(map(is_date, each.texts[:3])) or counts_up(each.texts, strictly=True))
        for each in columns
        if each.place < scores[0].place
    )


def _shown(texts: Sequence[str]) -> list[str]:
    return [printable(text) for text in dict.fromkeys(texts)][:3]
