"""Turns the rows of a sheet into the entries of a game file."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from babel.numbers import is_currency

from scorekeeper.rules.cards.notation import printable
from scorekeeper.rules.house import WANT_CURRENCY, HouseRules
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.money.coins import coin_digits
from scorekeeper.rules.names import clean_name, name_key
from scorekeeper.rules.reasons import Ambiguous, Illegal, Label, Phrase, Unreadable
from scorekeeper.rules.scoring.arrangements import Paid, Paper, Pin, RulesChange, Seats
from scorekeeper.rules.scoring.moves import Adjust, Join, PlayerMove
from scorekeeper.sheets import model
from scorekeeper.sheets.grid import layout
from scorekeeper.sheets.grid.cells import Labels, coins, label_key, whole_number
from scorekeeper.sheets.grid.rows import ReadRow
from scorekeeper.sheets.grid.rules import read_value, split_setting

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

# The rows that are no entries.
ASIDES = (
    *(layout.GAME, layout.DATE, layout.START, layout.RULE),
    *(layout.RESULT, layout.CORRECTION, layout.REMARK),
    *(model.TOTAL, model.PLACE, model.MONEY, model.DUE, Pin.LABEL),
)
_SEAT = re.compile(r"#? ?([0-9]{1,3})(?:[.,]0+)?(?:\s+(.+))?")


def seats(row: ReadRow) -> dict[str, int]:
    """Each player's seat, in order. A seat spells its player's name, which a heading may not."""
    taken: dict[int, str] = {}
    for name, text in row.reported.items():
        with row.blamed(name):
            if not (seat := _SEAT.fullmatch(text)):
                raise Unreadable(NOT_A_SEAT(text=printable(text)))
            if int(seat[1]) in taken:
                raise Ambiguous(SEAT_TWICE(seat=int(seat[1])))
            same = seat[2] and name_key(seat[2]) == name_key(name)
            taken[int(seat[1])] = seat[2] if same else name
    return {taken[seat]: seat for seat in sorted(taken)}


class Entries:
    """`sources` holds the row of each entry made so far."""

    def __init__(self, kind: Kind, rules: HouseRules, players: Iterable[str]) -> None:
        self._kind, self._rules = kind, rules
        self._known = set(map(name_key, players))
        self.sources: list[ReadRow] = []
        self.passed_over: list[ReadRow] = []  # remarks with figures, which may be meant as hands
        # What a row is: an entry type, and for a hand the way that it ended.
        ways = kind.hand.ways(kind.rules())
        meanings: dict[str, tuple[str, str | None]] = {
            **{move.LABEL: (key, None) for key, move in kind.moves.items()},
            **{label: (kind.hand.TYPE, way) for way, label in ways.items()},
            layout.RULE_CHANGE: (RulesChange.TYPE, None),
            **{label: (label, None) for label in (*ASIDES, layout.BALANCES)},
        }
        self._meanings = Labels(meanings, {m[1] or m[0]: m for m in meanings.values()})
        self._absences = Labels({label: key for key, label in kind.hand.ABSENCES.items()})

    def of(self, rows: list[ReadRow]) -> Iterator[Entry]:
        meanings = [self._meaning(row) for row in rows]
        for index, (row, (what, way)) in enumerate(zip(rows, meanings, strict=True)):
            if what == layout.BALANCES and (not index or meanings[index - 1][0] != Paper.TYPE):
                raise Unreadable(row.located(LONE_BALANCES(entry=Label(Paper.LABEL))))
            if what not in self._kind.moves:
                continue
            with row.blamed():
                entry = {"type": what, **self._fields(row, what, way)}
            if what == Paper.TYPE and meanings[index + 1 : index + 2] == [(layout.BALANCES, None)]:
                entry["balances"] = self._money(rows[index + 1])
            if row.flagged:
                entry["flagged"] = True
            for made in chain(self._strangers(row, entry), [entry]):
                self.sources.append(row)
                yield made

    def _meaning(self, row: ReadRow) -> tuple[str, str | None]:
        if meaning := self._meanings.get(row.entry):
            return meaning
        if row.entry:
            raise Unreadable(row.located(UNKNOWN_ENTRY(text=printable(row.entry))))
        if row.details and row.reported:
            return self._kind.hand.TYPE, None
        # A total under the table, or a comment of the user's own.
        if not row.hand.isdigit() and (row.hand or not row.reported):
            if row.reported or row.running:
                self.passed_over.append(row)
            return layout.REMARK, None
        raise Unreadable(row.located(NO_ENTRY(column=Label(layout.ENTRY))))

    def _fields(self, row: ReadRow, what: str, way: str | None) -> Entry:
        move = self._kind.moves[what]
        if move is self._kind.hand:
            return self._hand(row, way)
        if move is Adjust:
            if len(row.reported) != 1:
                raise Ambiguous(ONE_FIGURE())
            [(name, points)] = _figures(row, whole_number).items()
            return {"player": name, "points": points, "reason": row.details}
        if move is Seats:
            return {"order": list(seats(row)), "next": row.details or None}
        if move is Paper:
            return {"totals": _figures(row, whole_number)}
        if move is Paid:
            return {"amounts": self._money(row), "currency": _currency(row)}
        if move is Join and len(row.reported) == 1:
            [(name, seat)] = seats(row).items()
            if name_key(name) == name_key(_player(row)):
                return {"player": row.details, "seat": seat}
        for name in row.reported:
            raise Unreadable(STRAY_FIGURE(), player=name)
        if move is RulesChange:
            rule, text = split_setting(row.details, self._rules)
            return {"from": "next", "rules": {rule.key: read_value(rule, text, self._rules)}}
        return {"player": _player(row)} if issubclass(move, PlayerMove) else {}

    def _hand(self, row: ReadRow, way: str | None) -> Entry:
        hand = self._kind.hand
        entry: Entry = {hand.LEADER: _player(row), "totals": {}}
        if hand.WAY:
            if way is None:
                ways = [Label(label) for label in hand.ways(self._rules).values()]
                raise Illegal(WHICH_WAY(column=Label(layout.ENTRY), choices=ways))
            entry[hand.WAY] = way
        for name, text in row.reported.items():
            if not text.isdigit() and (absence := self._absences.get(text)):
                entry.setdefault(absence, []).append(name)
            else:
                with row.blamed(name):
                    entry["totals"][name] = whole_number(text)
        return entry

    def _money(self, row: ReadRow) -> dict[str, int]:
        digits = coin_digits(_currency(row))
        return _figures(row, lambda text: coins(text, digits))

    def _strangers(self, row: ReadRow, entry: Entry) -> Iterator[Entry]:
        """Someone whose joining was struck out can still be in a flagged row, or have paid."""
        if entry["type"] == Join.TYPE:
            self._known.add(name_key(entry["player"]))
        elif row.flagged or entry["type"] == Paid.TYPE:
            leader = entry.get(self._kind.hand.LEADER) or entry.get("player")
            for name in filter(None, [leader, *row.reported]):
                if name_key(name) not in self._known:
                    self._known.add(name_key(name))
                    yield {"type": Join.TYPE, "player": name, "flagged": True}
                    yield {"type": "void", "entry": len(self.sources)}


def _currency(row: ReadRow) -> str:
    if not is_currency(currency := label_key(row.details).upper()):
        raise Unreadable(row.located(WANT_CURRENCY()))
    return currency


def _player(row: ReadRow) -> str:
    if not row.details:
        raise Unreadable(NO_PLAYER(column=Label(layout.DETAILS)))
    return clean_name(row.details)


def _figures(row: ReadRow, read: Callable[[str], int]) -> dict[str, int]:
    figures = {}
    for name, text in row.reported.items():
        with row.blamed(name):
            figures[name] = read(text)
    return figures
