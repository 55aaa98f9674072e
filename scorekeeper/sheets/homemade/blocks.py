"""Cuts a worksheet into blocks, and turns each so that its names run across.

A *line* holds a hand or a game, and a *field* runs the other way. With the names across the top or
in a column, a line is a row of the worksheet. With the names down the side, it is a column.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import accumulate, count, groupby
from typing import Literal

from scorekeeper.rules.text import name_key
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.cells import (
    could_be_name,
    count_in,
    is_absent,
    is_call,
    is_date,
    is_number,
    name_in,
    names_a_game,
)
from scorekeeper.sheets.homemade.choices import NO, Choices
from scorekeeper.sheets.homemade.layout import Row
from scorekeeper.sheets.limits import MOST_COLUMNS, MOST_HEADERS, MOST_HEADINGS, too_many_names

Role = Literal["player", "names", "scores", "date", "game", "hand", "kind"]


@dataclass(eq=False)
class BlockLine:
    """A row or column that holds a hand, a game or the names.

    `index` is its place in the worksheet. The rest is filled in as it is read.
    """

    key: str
    index: int
    cells: list[str]
    is_header: bool = False
    counts: bool = False
    is_sum: bool = False
    # It says at which table each player sat.
    is_seating: bool = False
    # By field, what a cell was read as. None is for one that could not be.
    read: dict[int, int | date | None] = field(default_factory=dict)
    # The number of the game that it belongs to, once that counts.
    game: int | None = None
    starts: bool = False

    def cell(self, place: int | None) -> str:
        return self.cells[place] if place is not None and place < len(self.cells) else ""

    @property
    def caption(self) -> str:
        """A few words alone in their line, such as "Game 2" or a date."""
        texts = {text for text in self.cells if text}
        text = texts.pop() if len(texts) == 1 else ""
        return text if len(text.split()) <= 5 and not is_number(text) else ""


@dataclass(eq=False)
class BlockField:
    """A column or row that crosses the lines, such as one player's scores or the dates.

    `place` is where a line has its cell, and `index` is its own place in the worksheet.
    """

    key: str
    place: int
    index: int
    heading: str
    role: Role = "player"
    counts: bool = False
    is_title: bool = False
    # Whose figures it holds, where its heading does not just name them.
    player: str = ""

    @property
    def name(self) -> str:
        return self.player or name_in(self.heading)


@dataclass(eq=False)
class Block:
    """A header and its lines. A worksheet has several where each game has names of its own."""

    header: BlockLine
    fields: list[BlockField]
    # The rows above it, which may hold a date or name the game.
    titles: list[Row]
    lines: list[BlockLine] = field(default_factory=list)
    # How many of its lines come before the names, as a column of ranks does.
    preamble: int = 0

    def texts(self, of: BlockField) -> list[str]:
        """Return what a field holds in the lines that have figures."""
        return [text for line in self.scored if not is_absent(text := line.cell(of.place))]

    @cached_property
    def scored(self) -> list[BlockLine]:
        """The lines that have a figure."""
        return [line for line in self.lines if any(map(is_number, line.cells))]

    def gap_after(self, place: int) -> int:
        """Return where this table ends: at the first empty field past this place."""
        filled = {
            at for line in (self.header, *self.scored) for at, text in enumerate(line.cells) if text
        }
        return next(at for at in count(place) if at not in filled)

    def having(self, role: Role) -> list[BlockField]:
        """Return the fields that count, and have this role."""
        return [each for each in self.fields if each.counts and each.role == role]


def row_key(prefix: str, index: int) -> str:
    """Return the key under which a row's choices are kept."""
    return f"{prefix}.r{index + 1}"


def blocks_across(rows: Sequence[Row], prefix: str, choices: Choices) -> list[Block]:
    """Cut a worksheet with its names across the top into a block for each row of names."""
    guessed = set(_rows_of_names(rows, prefix, choices))
    return _cut_at(rows, guessed, prefix, choices)


def block_with_a_column(
    rows: Sequence[Row], header: int | None, prefix: str, choices: Choices
) -> list[Block]:
    """Make a block of the rows under these headings, which may be repeated on each page."""
    headings = next((row.cells for row in rows if row.index == header), None)
    return _cut_at(rows, {row.index for row in rows if row.cells == headings}, prefix, choices)


def blocks_down(rows: Sequence[Row], side: int, prefix: str, choices: Choices) -> list[Block]:
    """Cut wherever the list of names begins again, and turn each part on its side."""
    blocks: list[Block] = []
    for titles, band in _bands(rows, side, choices):
        key = row_key(prefix, band[-1].index)
        crossed = [*(titles := titles[-MOST_HEADINGS:]), *band]
        if len(band) > MOST_COLUMNS or len(blocks) == MOST_HEADERS:
            raise too_many_names()
        lines = [
            BlockLine(f"{key}.c{column + 1}", column, [row.cell(column) for row in crossed])
            for column in range(max(len(row.cells) for row in crossed))
        ]
        for line in lines:
            line.cells[: len(titles)] = [""] * len(titles)  # a title is no part of any hand
            choices.describe(line.key, "column", *filter(None, line.cells))
        header = lines[_names_column(lines, side, choices)]
        fields = [
            BlockField(row_key(prefix, row.index), place, row.index, row.cell(header.index))
            for place, row in enumerate(crossed)
        ]
        for each in fields:
            choices.describe(each.key, "heading", each.heading)
        for title in fields[: len(titles)]:
            title.is_title = True
        header.is_header = header.counts = True
        before, after = lines[: header.index], lines[header.index + 1 :]
        # With the names at the far end, the hands run towards the start.
        if any(is_number(text) for line in after for text in line.cells):
            blocks.append(Block(header, fields, titles, before + after, preamble=len(before)))
        else:
            blocks.append(Block(header, fields, titles, before[::-1] + after))
    return blocks


def _cut_at(rows: Sequence[Row], guessed: set[int], prefix: str, choices: Choices) -> list[Block]:
    blocks: list[Block] = []
    waiting: list[Row] = []  # since the last row with a figure
    for row in rows:
        line = BlockLine(row_key(prefix, row.index), row.index, row.cells)
        choices.describe(line.key, "row", *row.cells)
        has_figures = bool(blocks) and any(map(is_number, row.cells))
        # A row of words that is made to count is a row of names.
        if row.index in guessed or not has_figures:
            line.is_header = line.counts = choices.holds(line.key, guess=row.index in guessed)
        if line.is_header and not (blocks and blocks[-1].header.cells == row.cells):
            if blocks and waiting:
                del blocks[-1].lines[-len(waiting) :]
            blocks.append(Block(line, [], waiting))
        elif blocks:
            blocks[-1].lines.append(line)
        if line.is_header or has_figures:
            waiting = []
        else:
            waiting.append(row)
    for block in blocks:
        width = max(len(line.cells) for line in (block.header, *block.lines))
        block.fields = [
            BlockField(f"{block.header.key}.c{place + 1}", place, place, _heading(block, place))
            for place in range(width)
        ]
        for each in block.fields:
            choices.describe(each.key, "heading", each.heading)
    return blocks


def _heading(block: Block, place: int) -> str:
    """Return a column's heading. A name may span two, with Hand and Total in the row below."""
    own = block.header.cell(place)
    below = block.lines[0].cell(place) if block.lines else ""
    if own or not (place and words.mentions(below, words.SUMS | words.RUNNING)):
        return own
    return f"{block.header.cell(place - 1)} {below}".strip()


def _rows_of_names(rows: Sequence[Row], prefix: str, choices: Choices) -> Iterator[int]:
    """Yield the row with the most names above each run of figures, where one has two or more."""
    figures = [_figures(row) for row in rows]
    between: list[Row] = []  # since the last row of figures
    last: Row | None = None
    for place, row in enumerate(rows):
        # Of two players, the one who won the hand often has no figure.
        alone = len(figures[place]) == 1 and sum(not is_absent(text) for text in row.cells) == 1
        header = None
        if len(figures[place]) > 1 or alone:
            near = between[-2 if alone else -20 :]
            header = _most_names(near, set().union(*figures[place : place + 5]), last)
        if header:
            yield header.index
            last = header
            # The reader has struck it out, so the next best is wanted.
            if choices.changes.get(row_key(prefix, header.index)) == NO:
                others = [each for each in near if each is not header]
                if other := _most_names(others, set().union(*figures[place : place + 5]), None):
                    yield other.index
        if len(figures[place]) > 1 or header:
            between = []
        else:
            between.append(row)


def _figures(row: Row) -> set[int]:
    numbers = {place for place, text in enumerate(row.cells) if is_number(text)}
    calls = {place for place, text in enumerate(row.cells) if numbers and is_call(text)}
    # A player called Yaniv stands among other names.
    names = any(could_be_name(text) and not is_call(text) for text in row.cells)
    return numbers if names else numbers | calls


def _most_names(rows: Sequence[Row], columns: set[int], last: Row | None) -> Row | None:
    def names(row: Row) -> set[str]:
        texts = (text for place, text in enumerate(row.cells) if place in columns)
        return {name_key(t) for t in texts if not (is_number(t) or is_absent(t) or is_date(t))}

    def likeliness(row: Row) -> tuple[int, int]:
        return sum(map(could_be_name, names(row))), len(names(row))

    best = max(reversed(rows), key=likeliness, default=None)
    if best is None or len(names(best)) < 2:
        return None
    # Figures that were mistyped are a fault in a row, and no new header.
    if last and best.cells != last.cells and any(text[:1].isdigit() for text in best.cells):
        return None
    return best


def _names_column(lines: Sequence[BlockLine], side: int, choices: Choices) -> int:
    """Return the column of names: the one guessed, or one with no figures that is made to count."""
    worded = [line for line in lines if line.index == side or not any(map(is_number, line.cells))]
    counted = [line for line in worded if choices.holds(line.key, guess=line.index == side)]
    picked = (line.index for line in counted if line.index != side)
    return next(picked, side)


def _bands(
    rows: Sequence[Row], side: int, choices: Choices
) -> Iterator[tuple[list[Row], list[Row]]]:
    """Yield each list of players under its headings, with the titles above it."""
    titles: list[Row] = []
    headings: list[Row] = []
    band: list[Row] = []
    waiting: list[Row] = []  # since the last player
    names: set[str] = set()
    players = [row for row in rows if _is_a_player(row, side, choices)]
    grouping = [at for at in range(side) if _stands_in_runs([row.cell(at) for row in players])]
    for row in rows:
        if not _is_a_player(row, side, choices):
            waiting.append(row)
            continue
        opening = next((n for n, each in enumerate(waiting) if _opens_a_band(each, side)), None)
        # A name straight after itself is a namesake's, and no new list.
        is_again = len(names) > 1 and name_key(row.cell(side)) in names
        is_another = is_again or _at_another_table(row, band, headings, grouping)
        if not band or opening is not None or is_another:
            cut = 0 if not band else len(waiting) if opening is None else opening
            before, above = band + waiting[:cut], waiting[cut:]
            if len(names) > 1:
                yield titles, [*headings, *before]
                titles = []
            else:  # such as "Our league, 2024"
                titles, headings = [*titles, *headings, *before], []
            own = [each for each in above if _is_heading(each, side)]
            titles += [each for each in above if each not in own]
            headings, band, waiting, names = own or headings, [], [], set()
        band += [*waiting, row]
        waiting = []
        names.add(name_key(row.cell(side)))
    if band:
        yield titles, [*headings, *band, *waiting]


def _stands_in_runs(labels: Sequence[str]) -> bool:
    """Do most labels hold for the next row too, where they are repeated or left blank?"""
    filled: Iterator[str] = accumulate(labels, lambda above, label: label or above)
    runs = [len(list(run)) for _, run in groupby(filled)]
    return 4 * runs.count(1) <= len(runs)


def _at_another_table(
    row: Row, band: Sequence[Row], headings: Sequence[Row], columns: Sequence[int]
) -> bool:
    """Does one of these columns put this player in another game than the band's first?"""
    return any(
        words.mentions(heading.cell(at), words.GAMES | words.TABLES)
        and row.cell(at) not in ("", first.cell(at))
        for heading in headings
        for first in band[:1]
        for at in columns
    )


def _is_a_player(row: Row, side: int, choices: Choices) -> bool:
    name, others = row.cell(side), [*row.cells[:side], *row.cells[side + 1 :]]
    has_scores = any(is_number(text) or is_call(text) for text in others)
    return has_scores and (could_be_name(name) or choices.knows(name))


def _is_heading(row: Row, side: int) -> bool:
    texts = [text for text in row.cells[side + 1 :] or row.cells if not is_absent(text)]
    stamped = any(words.mentions(text, words.STAMPS) for text in row.cells)
    alone = sum(map(bool, row.cells)) == 1 and bool(row.cell(side))
    return bool(texts) and not (alone or stamped)


def _opens_a_band(row: Row, side: int) -> bool:
    texts = [text for text in row.cells if not is_absent(text)]
    if len(texts) == 1:
        named = words.only_says(texts[0], words.GAMES | words.CALLED)
        numbered = not row.cell(side) and count_in(texts[0]) is not None
        return is_date(texts[0]) or names_a_game(texts[0]) or named or numbered
    label = row.cell(side)
    if could_be_name(label) and len(set(texts)) < 3:
        return False  # a player who was away
    return _is_heading(row, side) and not words.mentions(label, words.SUMS | words.STATISTICS)
