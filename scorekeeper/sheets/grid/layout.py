"""A sheet as rows and columns, for CSV and XLSX. `reader` reads it back.

It is one table from top to bottom. The Entry column says what each row is, Details holds its one
text, and each player has three columns, of which only the first is ever read as input.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from scorekeeper.ledger.ids import base_id
from scorekeeper.ledger.table_copy import GameIds
from scorekeeper.ledger.upgrading.cash import stamped_cash
from scorekeeper.rules.house import Choice, FreeText, HouseRules, Stakes
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Label, Phrase
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import (
    REASON_LABELS,
    Adjust,
    Join,
    MarkedPaid,
    OpeningTotals,
    PlayerMove,
    RulesChange,
    Seats,
)
from scorekeeper.sheets.model import HAND, MONEY, NOTES, PLACE, TOTAL, Sheet, SheetRow
from scorekeeper.sheets.text import sentences, with_marks
from scorekeeper.words import Words

Value = str | int | Decimal | date | None

ENTRY = N_("Entry")
DETAILS = N_("Details")
# Translators: a column of the spreadsheet, after a name and a colon: "Anna: reported".
REPORTED = N_("reported")
# Translators: a column of the spreadsheet, after a name and a colon: "Anna: points".
POINTS = N_("points")
# Translators: a column of the spreadsheet, after a name and a colon: "Anna: total".
RUNNING = N_("total")
PARTS = (REPORTED, POINTS, RUNNING)

GAME = N_("Game")
DATE = N_("Date")
START = N_("Start")
RULE = N_("House rule")
RULE_CHANGE = N_("Rule change")
BALANCES = N_("Money on paper")
RESULT = N_("Result")
CORRECTION = N_("Correction")
GAME_ID = N_("Game id")
TABLE_ID = N_("Table id")
# Rows that only tell the reader something.
REMARK = N_("Remark")

FLAG = "(!)"  # after the name of an entry that a correction has left not fitting

PLAYED_ON = Phrase("sheet.played_on", "Played on %(date)s.")
KEEP_IDS = Phrase(
    "sheet.keep_ids",
    "These ids tell a table that it has this game. To use the sheet for another, delete them.",
)
HOW_TO_EDIT = Phrase(
    "sheet.how_to_edit",
    "Change a reported figure and import this file, and the rest is worked out again.",
)


@dataclass
class GridRow:
    """One row to write.

    `style` is "play", "between", "result" or "note". `events` are for colour alone.
    """

    entry: str
    style: str
    details: Value = None
    notes: str = ""
    hand: int | None = None
    cells: dict[tuple[str, str], Value] = field(default_factory=dict)  # by name and part
    events: dict[str, tuple[str, ...]] = field(default_factory=dict)


class Grid(NamedTuple):
    """A sheet's header and rows, ready to write. None stands for an empty row."""

    columns: list[tuple[str, str]]
    header: list[str]
    rows: list[GridRow | None]

    def values(self, row: GridRow | None) -> list[Value]:
        """Return a row's cells, in the order of the header."""
        if row is None:
            return [None] * len(self.header)
        figures = [row.cells.get(column) for column in self.columns]
        return [row.hand, row.entry, row.details, *figures, row.notes]


def grid_of(sheet: Sheet, words: Words) -> Grid:
    """Lay a sheet out as rows and columns, in one language."""
    rows = list(_Writer(sheet, words).rows())
    # Cash or a seat can be in the name of someone whom a correction took out of the game.
    named = (name for row in rows if row for name, _ in row.cells)
    columns = [(name, part) for name in dict.fromkeys([*sheet.names, *named]) for part in PARTS]
    say = words.gettext
    figures = [f"{name}: {say(part)}" for name, part in columns]
    return Grid(columns, [say(HAND), say(ENTRY), say(DETAILS), *figures, say(NOTES)], rows)


class _Writer:
    def __init__(self, sheet: Sheet, words: Words) -> None:
        self.sheet, self.words = sheet, words

    def rows(self) -> Iterator[GridRow | None]:
        sheet, say = self.sheet, self.words.say
        yield self._row(GAME, "between", say(Label(sheet.game.game_type.label)), [HOW_TO_EDIT()])
        if sheet.day:
            # In words too, which settles 01/03/2026 once a spreadsheet has respelled the date.
            yield self._row(
                DATE, "between", sheet.day, [PLAYED_ON(date=self.words.date(sheet.day))]
            )
        for row in sheet.rows:
            yield from self._played(row)
        # A game from no table has only its log to say what was paid, and rows have no stamps.
        for currency, amounts in ({} if sheet.ids else stamped_cash(sheet.game)).items():
            yield _with(
                self._row(MarkedPaid.LABEL, "between", currency),
                REPORTED,
                _amounts(amounts, currency),
            )
        yield None
        yield from self._results()
        yield None
        for key in sheet.rules.declared():
            if not sheet.rules.is_blank(key):
                yield self._row(RULE, "note", self._setting(sheet.rules, key))
        if corrections := sheet.corrections():
            yield None
            yield from (
                self._row(CORRECTION, "note", self._describe([reason])) for reason in corrections
            )
        if sheet.ids:
            yield None
            yield from self._ids(sheet.ids)

    def _ids(self, ids: GameIds) -> Iterator[GridRow]:
        """Yield the rows of permanent ids, as `reader` reads them."""

        def cell(own: str) -> str:
            return "#" + "/".join([own, *ids.former_ids(base_id(own))])

        seated = {name: ids.people[name] for name in self.sheet.names if name in ids.people}
        people = {name: f"{cell(person.id)} {name}" for name, person in seated.items()}
        yield _with(self._row(GAME_ID, "note", cell(ids.game), [KEEP_IDS()]), REPORTED, people)
        yield self._row(TABLE_ID, "note", cell(ids.table))

    def _played(self, row: SheetRow) -> Iterator[GridRow]:
        line, move = row.line, row.line.move
        story = [*row.story, *(line.ruling.reasons if line.ruling else ())]
        made = self._row(row.label, "play" if row.ended_by else "between", row.ended_by, story)
        made.hand = line.hand
        for name, (figure, points, total, events) in row.figures.items():
            said = self.words.say(figure) if isinstance(figure, Label) else figure
            made.cells |= {(name, REPORTED): said, (name, POINTS): points, (name, RUNNING): total}
            made.events[name] = events
        rows = [made]
        match move:
            case None:
                _with(made, REPORTED, _seated(line.after.seats))
            case Seats(order, lead):
                _with(made, REPORTED, _seated(order)).details = lead
            case Adjust():
                made.details = None if move.reason in REASON_LABELS else move.reason
            case Join(player, int(seat)):
                _with(made, REPORTED, {player: f"#{seat} {player}"}).details = player
            case PlayerMove(player):
                made.details = player
            case MarkedPaid(amounts, currency):
                _with(made, REPORTED, _amounts(amounts, currency)).details = currency
            case OpeningTotals(totals, balances):
                _with(made, REPORTED, totals)
                if balances and (currency_now := line.before.currency):
                    money = self._row(BALANCES, "between", currency_now)
                    rows.append(_with(money, REPORTED, _amounts(balances, currency_now)))
            case RulesChange():
                rows = self._rule_changes(row, story)
        if line.flags or (isinstance(move, Hand) and move.as_played):
            for flagged in rows:
                flagged.entry += f" {FLAG}"
        yield from rows

    def _rule_changes(self, row: SheetRow, story: Iterable[object]) -> list[GridRow]:
        """Return a row for each rule that changed.

        A change from the start is in the house rules already, and gets only a remark.
        """
        now = row.line.after.rules
        changed = now.differences(row.line.before.rules)
        if not changed:
            return [self._row(REMARK, "note", self._describe(story))]
        return [
            self._row(RULE_CHANGE, "between", self._setting(now, key), () if index else story)
            for index, key in enumerate(changed)
        ]

    def _results(self) -> Iterator[GridRow]:
        standings, currency = self.sheet.standings, self.sheet.game.state.currency
        yield _with(self._row(TOTAL, "result"), RUNNING, {s.name: s.total for s in standings})
        yield _with(self._row(PLACE, "result"), RUNNING, {s.name: s.place for s in standings})
        if currency:
            money = {s.name: s.money.amount for s in standings if s.money}
            yield _with(self._row(MONEY, "result", currency), RUNNING, money)
        yield self._row(RESULT, "result", self._describe(self.sheet.outcome()))

    def _setting(self, rules: HouseRules, key: str) -> str:
        """Write a house rule and its value. No translation joins them, since it is read back."""
        rule, value = rules.declared()[key], rules.get(key)
        described = rule.values.describe(value, rules)
        if isinstance(rule.values, Choice) and rule.values.own and value not in rule.values.labels:
            shown = rule.values.own.show(value)
        elif isinstance(rule.values, FreeText):
            shown = rule.values.show(value)
        elif isinstance(rule.values, Stakes):
            shown = str(value)  # so that it follows a stake that is edited in the sheet
        elif isinstance(described, Money):
            shown = f"{described.amount:f} {described.currency}"  # 1,000 could be read as 1
        else:
            shown = self.words.say(described)
        return f"{self.words.gettext(rule.label)}: {shown}"

    def _row(
        self, label: str, style: str, details: Value = None, story: Iterable[object] = ()
    ) -> GridRow:
        return GridRow(self.words.gettext(label), style, details, self._describe(story))

    def _describe(self, story: Iterable[object]) -> str:
        return with_marks(sentences(map(self.words.isolated, story)), rtl=self.words.rtl)


def _with(row: GridRow, part: str, values: Mapping[str, Value]) -> GridRow:
    row.cells |= {(name, part): value for name, value in values.items()}
    return row


def _seated(order: Iterable[str]) -> dict[str, Value]:
    return {name: f"#{seat} {name}" for seat, name in enumerate(order, 1)}


def _amounts(coins: Mapping[str, int], currency: str) -> dict[str, Value]:
    return {name: Money(amount, currency).amount for name, amount in coins.items()}
