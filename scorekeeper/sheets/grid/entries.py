"""Turns the rows of a sheet into the entries and house rules of a game file."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from scorekeeper.rules.amounts import read_coins, read_whole
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import (
    WANT_CHOICE,
    WANT_CURRENCY,
    Choice,
    Coins,
    FreeText,
    HouseRule,
    HouseRules,
    Number,
)
from scorekeeper.rules.money import is_currency
from scorekeeper.rules.names import clean_name
from scorekeeper.rules.reasons import Ambiguous, Illegal, Label, Phrase, Unreadable
from scorekeeper.rules.scoring.moves import (
    Adjust,
    Join,
    MarkedPaid,
    OpeningTotals,
    PlayerMove,
    RulesChange,
    Seats,
)
from scorekeeper.rules.text import printable, spelling_key
from scorekeeper.sheets.grid import layout
from scorekeeper.sheets.grid.labels import LONGEST_LABEL, code_of, label_key
from scorekeeper.sheets.grid.rows import InputRow

Entry = dict[str, Any]

UNKNOWN_ENTRY = Phrase("import.unknown_entry", "“%(text)s” is not an entry of this game.")
NO_ENTRY = Phrase("import.no_entry", "Say in the column “%(column)s” what this row is.")
WHICH_WAY = Phrase(
    "import.which_way",
    "Say in the column “%(column)s” how this hand ended. The choices are %(choices)s.",
)
NO_PLAYER = Phrase("import.no_player", "Name the player in the column “%(column)s”.")
ONE_FIGURE = Phrase("import.one_figure", "An adjustment needs a figure for just one player.")
STRAY_FIGURE = Phrase("import.stray_figure", "This kind of row takes no figure here.")
NOT_A_SEAT = Phrase("import.not_seat", "“%(text)s” is not a seat. Write its number, as in #2.")
SEAT_TWICE = Phrase("import.seat_twice", "Two players have seat %(seat)s.")
LONE_BALANCES = Phrase("import.lone_balances", "This row belongs right under “%(entry)s”.")

_SEAT = re.compile(r"#? ?([0-9]{1,3})(?:[.,]0+)?(?:\s+(.+))?")


NOT_A_RULE = Phrase(
    "import.not_rule",
    "“%(text)s” is not a house rule of this game. Write the rule, a colon and its value.",
)
NOT_ITS_VALUE = Phrase("import.not_value", "“%(rule)s” cannot be “%(text)s”. %(wanted)s")


def seats(row: InputRow) -> dict[str, int]:
    """Each player's seat, in order. A seat spells its player's name, which a heading may not."""
    taken: dict[int, str] = {}
    for name, text in row.figures.items():
        with row.locating_errors(name):
            if not (seat := _SEAT.fullmatch(text)):
                raise Unreadable(NOT_A_SEAT(text=printable(text)))
            if int(seat[1]) in taken:
                raise Ambiguous(SEAT_TWICE(seat=int(seat[1])))
            same = seat[2] and spelling_key(seat[2]) == spelling_key(name)
            taken[int(seat[1])] = seat[2] if same else name
    return {taken[seat]: seat for seat in sorted(taken)}


class EntryBuilder:
    """Makes a game's entries from a sheet's rows. `sources` holds each entry's row."""

    def __init__(self, game_type: GameType, rules: HouseRules, players: Iterable[str]) -> None:
        self._game_type, self._rules = game_type, rules
        self._known = set(map(spelling_key, players))
        self.sources: list[InputRow] = []
        self.skipped: list[InputRow] = []  # remarks with figures, which may be meant as hands

    def of(self, rows: list[InputRow]) -> Iterator[Entry]:
        """Yield the entries that these rows stand for."""
        meanings = [self._meaning(row) for row in rows]
        for index, (row, (what, code)) in enumerate(zip(rows, meanings, strict=True)):
            if what == "money on paper" and (
                not index or meanings[index - 1][0] != OpeningTotals.TYPE
            ):
                raise Unreadable(row.located(LONE_BALANCES(entry=Label(OpeningTotals.LABEL))))
            if what not in self._game_type.moves:
                continue
            with row.locating_errors():
                entry = {"type": what, **self._fields(row, what, code)}
            if what == OpeningTotals.TYPE and meanings[index + 1 : index + 2] == [
                ("money on paper", None)
            ]:
                entry["balances"] = self._money(rows[index + 1])
            if row.flagged:
                entry["flagged"] = True
            for made in chain(self._unknown_players(row, entry), [entry]):
                self.sources.append(row)
                yield made

    def _meaning(self, row: InputRow) -> tuple[str, str | None]:
        """An entry type or another kind of row, and a hand's finish or an adjustment's reason."""
        game = self._game_type.key
        if finish := code_of(f"{game}.finish", row.entry):
            return self._game_type.hand.TYPE, finish
        if reason := code_of("adjustment", row.entry):
            return Adjust.TYPE, reason
        if code_of("row", row.entry) == "money on paper":
            return "money on paper", None
        if code_of("row", row.entry):
            return "remark", None
        if entry_type := code_of(f"{game}.entry", row.entry):
            return entry_type, None
        if row.entry:
            raise Unreadable(row.located(UNKNOWN_ENTRY(text=printable(row.entry))))
        if row.details and row.figures:
            return self._game_type.hand.TYPE, None
        # A total under the table, or a comment of the user's own.
        if not row.hand.isdigit() and (row.hand or not row.figures):
            if row.figures or row.running:
                self.skipped.append(row)
            return "remark", None
        raise Unreadable(row.located(NO_ENTRY(column=Label(layout.ENTRY))))

    def _fields(self, row: InputRow, what: str, code: str | None) -> Entry:
        move = self._game_type.moves[what]
        if move is self._game_type.hand:
            return self._hand(row, code)
        if move is Adjust:
            if len(row.figures) != 1:
                raise Ambiguous(ONE_FIGURE())
            [(name, points)] = _figures(row, read_whole).items()
            return {"player": name, "points": points, "reason": row.details or code}
        if move is Seats:
            return {"order": list(seats(row)), "next": row.details or None}
        if move is OpeningTotals:
            return {"totals": _figures(row, read_whole)}
        if move is MarkedPaid:
            return {"amounts": self._money(row), "currency": _currency(row)}
        if move is Join and len(row.figures) == 1:
            [(name, seat)] = seats(row).items()
            if spelling_key(name) == spelling_key(_player(row)):
                return {"player": row.details, "seat": seat}
        for name in row.figures:
            raise Unreadable(STRAY_FIGURE(), player=name)
        if move is RulesChange:
            rule, text = split_setting(row.details, self._game_type)
            value = read_value(rule, text, self._game_type, self._rules)
            return {"from": "next", "rules": {rule.key: value}}
        return {"player": _player(row)} if issubclass(move, PlayerMove) else {}

    def _hand(self, row: InputRow, finish: str | None) -> Entry:
        hand = self._game_type.hand
        entry: Entry = {hand.ENDED_BY_FIELD: _player(row), "totals": {}}
        if hand.FINISH_FIELD:
            if finish is None:
                finish_choices = [
                    Label(label) for label in hand.finish_choices(self._rules).values()
                ]
                raise Illegal(WHICH_WAY(column=Label(layout.ENTRY), choices=finish_choices))
            entry[hand.FINISH_FIELD] = finish
        for name, text in row.figures.items():
            if not text.isdigit() and (absence := code_of(f"{self._game_type.key}.absence", text)):
                entry.setdefault(absence, []).append(name)
            else:
                with row.locating_errors(name):
                    entry["totals"][name] = read_whole(text)
        return entry

    def _money(self, row: InputRow) -> dict[str, int]:
        currency = _currency(row)
        return _figures(row, lambda text: read_coins(text, currency))

    def _unknown_players(self, row: InputRow, entry: Entry) -> Iterator[Entry]:
        """Yield a struck-out join for each new name in a flagged row or a payment.

        The sheet leaves such a join out, though the game still needs the name.
        """
        if entry["type"] == Join.TYPE:
            self._known.add(spelling_key(entry["player"]))
        elif row.flagged or entry["type"] == MarkedPaid.TYPE:
            ended_by = entry.get(self._game_type.hand.ENDED_BY_FIELD) or entry.get("player")
            for name in filter(None, [ended_by, *row.figures]):
                if spelling_key(name) not in self._known:
                    self._known.add(spelling_key(name))
                    yield {"type": Join.TYPE, "player": name, "flagged": True}
                    yield {"type": "void", "entry": len(self.sources)}


def _currency(row: InputRow) -> str:
    if not is_currency(currency := label_key(row.details).upper()):
        raise Unreadable(row.located(WANT_CURRENCY()))
    return currency


def _player(row: InputRow) -> str:
    if not row.details:
        raise Unreadable(NO_PLAYER(column=Label(layout.DETAILS)))
    return clean_name(row.details)


def _figures(row: InputRow, read: Callable[[str], int]) -> dict[str, int]:
    figures = {}
    for name, text in row.figures.items():
        with row.locating_errors(name):
            figures[name] = read(text)
    return figures


def split_setting(text: str, game_type: GameType) -> tuple[HouseRule, str]:
    """Split `Assaf penalty: 30` into the rule and its value. Either may hold a colon too."""
    for colon in re.finditer(":", text[:LONGEST_LABEL]):
        if key := code_of(f"{game_type.key}.rule", text[: colon.start()]):
            return game_type.rules.declared()[key], text[colon.end() :].strip()
    raise Unreadable(NOT_A_RULE(text=printable(text, 80)))


def read_value(rule: HouseRule, text: str, game_type: GameType, rules: HouseRules) -> object:
    """Read a house rule's value as the game file holds it. `rules` give the currency."""
    values, code = rule.values, code_of(f"{game_type.key}.rule.{rule.key}", text)
    if isinstance(values, Coins):
        return read_coins(text, rules.get("currency"))
    if isinstance(values, FreeText):
        return values.parse(text)
    if isinstance(values, Number):
        return None if code else read_whole(text)
    if not isinstance(values, Choice):
        return printable(text).upper()
    if values.own:
        with suppress(Unreadable):
            return values.own.parse(text)
    if code is None:
        wanted = WANT_CHOICE(choices=[Label(label) for label in values.labels.values()])
        raise Unreadable(NOT_ITS_VALUE(rule=Label(rule.label), text=printable(text), wanted=wanted))
    return json.loads(code)
