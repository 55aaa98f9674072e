"""Reads one worksheet of a home-made workbook, and keeps how it read each row and column."""

from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import get_args

from scorekeeper.ledger.results import Result
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import Ambiguous, Phrase, Reason, Refusal
from scorekeeper.rules.text import printable
from scorekeeper.sheets.grid.rows import IN_CELL, IN_ROW, Worksheet
from scorekeeper.sheets.homemade import games, words
from scorekeeper.sheets.homemade.blocks import (
    Block,
    block_with_a_column,
    blocks_across,
    blocks_down,
)
from scorekeeper.sheets.homemade.cells import figure_in, is_number
from scorekeeper.sheets.homemade.choices import Choices, Option
from scorekeeper.sheets.homemade.counting import count_lines
from scorekeeper.sheets.homemade.dates import DateOrder
from scorekeeper.sheets.homemade.fields import give_roles
from scorekeeper.sheets.homemade.layout import Layout, Row, guess_layout
from scorekeeper.sheets.homemade.lines import LineReader, Note, RowKind, Scores, dated_titles
from scorekeeper.sheets.limits import MOST_HEADERS, too_many_names

LAYOUTS: tuple[Layout, ...] = get_args(Layout)
ROW_KINDS: tuple[RowKind, ...] = get_args(RowKind)

IN_COLUMN = Phrase("import.in_column", "Column %(column)s: %(why)s")
IN_COLUMN_CELL = Phrase("import.in_column_cell", "Column %(column)s, %(name)s: %(why)s")
NO_NAMES = Phrase(
    "import.no_names", "It is not clear who played: the figures stand under %(headings)s."
)
WHICH_SCORES = Phrase(
    "import.which_scores", "It is not clear which column has the scores: %(headings)s."
)
ALONE = Phrase("import.alone", "Passed over, since only one player has a figure.")
ALL_ZERO = Phrase("import.all_zero", "Passed over, since every total is 0.")
REPEATED = Phrase("import.repeated", "Passed over, since an earlier worksheet has this game.")


def result_key(result: Result) -> Hashable:
    """Return what makes two results the same: the game, the day and the totals."""
    return result.game_type, result.day, frozenset(result.totals.items())


def page_key(number: int) -> str:
    """Return the key of a worksheet, counted from 0. The keys of its parts begin with it."""
    return f"s{number + 1}"


def column_letter(index: int) -> str:
    """Name a column as a spreadsheet does: A, B and on to AA."""
    above, letter = divmod(index, 26)
    return (column_letter(above - 1) if above else "") + chr(ord("A") + letter)


class Page:
    """One worksheet as it is read. `doubt` says why its layout must be asked about."""

    def __init__(
        self, key: str, sheet: Worksheet, choices: Choices, earlier: Sequence["Page"]
    ) -> None:
        self.key, self.sheet, self._choices, self._earlier = key, sheet, choices, earlier
        self.filled = [Row(index, cells) for index, cells in enumerate(sheet.cells) if any(cells)]
        choices.describe(key, "worksheet", sheet.title)
        guess = guess_layout(self.filled, choices)
        inherited = self._chosen("layout", LAYOUTS, own=False) if guess.doubt else None
        self.layout = choices.pick(
            f"{key}.layout", inherited or guess.layout, LAYOUTS, remember=True
        )
        self.prefix = prefix = f"{key}.{self.layout}"
        if self.layout == "across":
            self.blocks = blocks_across(self.filled, prefix, choices)
        elif self.layout == "down":
            self.blocks = blocks_down(self.filled, guess.side or 0, prefix, choices)
        else:
            self.blocks = block_with_a_column(self.filled, guess.header, prefix, choices)
        if len(self.blocks) > MOST_HEADERS:
            raise too_many_names()
        rows = self._chosen("rows", ROW_KINDS)
        rivals = [f for b in self.blocks for f in give_roles(b, self.layout, choices, rows=rows)]
        headings = [printable(each.heading) for each in rivals]
        doubt = guess.doubt or (WHICH_SCORES(headings=headings) if rivals else None)
        self.doubt = None if self._chosen("layout", LAYOUTS) else doubt
        self.counts = True
        self.notes: list[Note] = []
        self.faults: list[Refusal] = []
        self.results: list[Result] = []
        self._games: list[games.SheetGame] = []

    @property
    def written_dates(self) -> Iterator[str]:
        """Every text that may be a date."""
        for block in self.blocks:
            for each in block.having("date")[:1]:
                yield from block.texts(each)
            yield from dated_titles(block)
            yield from (line.caption for line in block.lines if line.caption)

    @cached_property
    def is_money(self) -> bool:
        """Have its figures a currency, or does the loss equal the gain in most lines?"""
        played = [each.figures.values() for each in self.lines if each.line.counts]
        even = sum(any(figures) and not sum(figures) for figures in played)
        if even > max(1, len(played) / 2):
            return True
        fields = ((b, f) for b in self.blocks for f in (*b.having("player"), *b.having("scores")))
        figures = [figure_in(text) for block, each in fields for text in block.texts(each)[:5]]
        return 2 * sum(bool(each and each.is_money) for each in figures) > len(figures)

    def read_lines(self, order: DateOrder) -> None:
        """Read its lines, once it is known how the workbook writes its dates."""
        choices = self._choices
        naming = [text for text in self._captions() if words.games_named([text])]
        named = words.games_named(naming)
        reader = LineReader(
            choices,
            order,
            self.sheet.title,
            by_captions=len(named) > 1,
            is_down=self.layout == "down",
        )
        self.lines = [scores for block in self.blocks for scores in reader.read(block)]
        self.captions = {*reader.captions, *naming}
        self.faults = [kind(self.located(note)) for note, kind in reader.faults]
        named = words.games_named([self.sheet.title]) or named
        self.names_a_game = len(named) == 1
        game = named.pop() if len(named) == 1 else self._chosen("game", list(GAME_TYPES), own=False)
        self.game = choices.pick(
            f"{self.key}.game", game or choices.game, GAME_TYPES, remember=True
        )
        self.names_its_games = bool(self.lines) and all(each.kind for each in self.lines)

    def read_games(self, spelled: Mapping[str, str]) -> None:
        """Turn its lines into results, once it is known how the workbook spells each player."""
        choices, lines, in_a_column = self._choices, self.lines, self.layout == "column"
        for line in lines:
            line.figures = {spelled.get(name, name): n for name, n in line.figures.items()}
            line.called = {spelled.get(name, name) for name in line.called}
            line.tables = {spelled.get(name, name): table for name, table in line.tables.items()}
        rows = self._chosen("rows", ROW_KINDS, own=False)
        rows = rows or games.guess_row_kind(self.blocks, lines, in_a_column=in_a_column)
        self.rows = choices.pick(f"{self.key}.rows", rows, ROW_KINDS, remember=True)
        self.notes = count_lines(lines, self.rows, choices, may_have_sums=not in_a_column)
        faults = (fault for each in lines if each.line.counts for fault in each.faults)
        self.faults += [kind(self.located(note)) for note, kind in faults]
        lines = [each for each in lines if each.line.counts or each.is_sum]
        split = games.games_by_label if in_a_column else games.games_in_turn
        found = split(lines, self.rows, choices)
        for game, day in zip(found, games.days_of(found), strict=True):
            for each in games.at_each_table(game):
                totals = games.totals_of(each, self.rows)
                self._add(each, Result(each[0].kind or self.game, totals, {}, day))
        for block in self.blocks if self.layout == "down" else ():
            self.notes += games.gaps_between_names(block)
        self.is_one_list = self._is_one_list(lines)
        if not self.results and (headings := self._nameless_headings()):
            self.faults.append(Ambiguous(NO_NAMES(headings=headings), "players"))

    def number_games(self, earlier: Container[Hashable]) -> None:
        """Number its games, less those whose `result_key` an earlier worksheet has."""
        found, self.results = zip(self._games, self.results, strict=True), []
        for game, result in found:
            if result_key(result) in earlier:
                self.notes.append(Note(game[0].line, REPEATED()))
                continue
            self.results.append(result)
            for each in game:
                each.line.game = each.line.game or len(self.results)
        self.notes.sort(key=lambda note: note.line.index)

    def located(self, note: Note) -> Reason:
        """Put a note's row or column, and its player, before its reason."""
        line, why, name = note
        if self.layout != "down":
            row = line.index + 1
            return IN_CELL(row=row, name=name, why=why) if name else IN_ROW(row=row, why=why)
        column = column_letter(line.index)
        if name:
            return IN_COLUMN_CELL(column=column, name=name, why=why)
        return IN_COLUMN(column=column, why=why)

    def _chosen(self, what: str, options: Sequence[Option], *, own: bool = True) -> Option | None:
        """Return the reader's latest choice. One holds for the worksheets after its own too."""
        pages = [*self._earlier, *([self] if own else [])]
        keys = (f"{page.key}.{what}" for page in reversed(pages))
        given = (self._choices.changes.get(key) or self._choices.recalled(key) for key in keys)
        return next((option for each in given for option in options if option == each), None)

    def _captions(self) -> Iterator[str]:
        for block in self.blocks:
            yield from (text for row in block.titles for text in row.cells)
            # Alone among the scores, Yaniv may be a call.
            alone = (line for line in block.lines if line.caption)
            yield from (line.caption for line in alone if _stands_apart(line.cells, block))

    def _add(self, game: games.SheetGame, result: Result) -> None:
        totals, first = result.totals, game[0].line
        first.starts = True
        if len(totals) < 2 or not any(totals.values()):
            self.notes.append(Note(first, ALONE() if len(totals) < 2 else ALL_ZERO()))
            return
        if self.rows == "hands" and self.layout != "column":
            self.notes += games.other_sums(game, dict(totals))
        if (self.layout, self.rows) in (("across", "hands"), ("column", "games")):
            self.notes += games.unexplained_gaps(game)
        self._games.append(game)
        self.results.append(result)

    def _is_one_list(self, lines: Sequence[Scores]) -> bool:
        """Has it just one figure for each name, and no date or number? So has any summary."""
        numbered = any(each.is_numbered or each.game or each.captioned for each in lines)
        figures = sum(len(each.figures) for each in lines if not each.is_sum)
        return len(self.results) == 1 and figures == len(self.results[0].totals) and not numbered

    def _nameless_headings(self) -> list[str]:
        """Return the headings of its figures, where two or more have some and no player does."""
        for block in self.blocks:
            if (
                self.layout == "across"
                and not block.having("player")
                and not self._choices.only_known
            ):
                free = (each for each in block.fields if each.heading and not each.counts)
                found = [f.heading for f in free if any(map(is_number, block.texts(f)))]
                if len(found) > 1:
                    return list(map(printable, found[:3]))
        return []


def _stands_apart(cells: Sequence[str], block: Block) -> bool:
    players = {each.place for each in block.having("player")}
    place = next(place for place, text in enumerate(cells) if text)
    return place not in players or place == min(players)
