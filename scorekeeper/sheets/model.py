"""What every export holds, in no language and no format yet."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Self

from scorekeeper.ledger.colours import INKS
from scorekeeper.ledger.table_copy import GameIds
from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.game import Game
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.log.records import Record
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Label, Phrase, Reason, plural_phrase
from scorekeeper.rules.referee import TITLED
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.lines import Line, why_out
from scorekeeper.rules.scoring.moves import REASON_LABELS, Adjust

HAND = N_("Hand")
PLAYER = N_("Player")
PLACE = N_("Place")
TOTAL = N_("Total")
MONEY = N_("Money")
NOTES = N_("What happened")
HOUSE_RULES = N_("House rules")
RULINGS = N_("Rulings")
CORRECTIONS = N_("Corrections")

IN_PLAY = plural_phrase(
    "sheet.in_play", "In play, after %(count)s hand.", "In play, after %(count)s hands."
)
PLAYED = plural_phrase("sheet.played", "%(count)s hand was played.", "%(count)s hands were played.")
KITTY = Phrase("sheet.kitty", "The kitty holds %(money)s.")
AT_HAND = Phrase("sheet.at_hand", "Hand %(hand)s")
AFTER_HAND = Phrase("sheet.after_hand", "After hand %(hand)s")
BEFORE_PLAY = Phrase("sheet.before_play", "Before the first hand")
PLACED = Phrase("sheet.placed", "%(place)s. %(what)s")
WAS = Phrase("sheet.was", "%(what)s It was: %(old)s")
SIGNED = Phrase("sheet.signed", "%(what)s (Entered by %(name)s.)")


class Figures(NamedTuple):
    """One player's part in a row. A `Label` says why they reported nothing."""

    figure: int | Label | None
    points: int | None
    total: int | None
    events: tuple[str, ...]


class SheetRow(NamedTuple):
    """An entry that stands, or the opening. `label` names it in a word or two."""

    line: Line
    label: str
    ended_by: str | None  # who called or finished
    figures: dict[str, Figures]

    @property
    def cards(self) -> list[Reason]:
        """The cards that each player showed."""
        shown = self.line.move.cards if isinstance(self.line.move, Hand) else {}
        return [TITLED(title=name, cards=read_shown(text).cards) for name, text in shown.items()]

    @property
    def story(self) -> list[Reason]:
        """What happened in this row, with any cards and flags."""
        line = self.line
        reasons = line.story or ([line.move.describe()] if line.move else [])
        return [*reasons, *self.cards, *line.flags]


class Placing(NamedTuple):
    """A player's place in one game, with their total and money."""

    place: int
    name: str
    total: int
    out: Reason | None  # when they went out
    money: Money | None


@dataclass(frozen=True)
class Sheet:
    """A game's score sheet, from which every export is written."""

    game: Game
    started: datetime | None
    names: tuple[str, ...]  # the columns
    rules: HouseRules  # as they stand for the first hand
    rows: tuple[SheetRow, ...]
    standings: tuple[Placing, ...]  # the best first
    ids: GameIds | None = None  # where the game is a table's
    colours: Mapping[str, int] | None = None  # likewise

    @classmethod
    def of(
        cls,
        game: Game,
        started: datetime | None = None,
        ids: GameIds | None = None,
        colours: Mapping[str, int] | None = None,
    ) -> Self:
        """Make the sheet of a game, with a row for each line that is not struck out."""
        rows = tuple(_row(line) for line in game.lines if not line.voided)
        state, currency = game.state, game.state.currency
        named = dict.fromkeys([*state.totals, *(name for row in rows for name in row.figures)])
        names = dict.fromkeys([*(name for name in game.names if name in named), *named])
        money = {name: Money(coins, currency) for name, coins in state.money().items() if currency}
        standings = [
            Placing(
                place, name, state.totals[name], why_out(name, state, game.lines), money.get(name)
            )
            for name, place in state.places().items()
        ]
        standings.sort(key=lambda standing: standing.place)
        rules = game.lines[0].after.rules
        return cls(game, started, tuple(names), rules, rows, tuple(standings), ids, colours)

    def colour(self, name: str) -> int:
        """Return a player's colour. Away from a table, the colours go by seat."""
        return self.colours[name] if self.colours else self.names.index(name) % len(INKS)

    @property
    def day(self) -> date | None:
        return self.started.date() if self.started else None

    def outcome(self) -> list[Reason]:
        """Who won, or how far the game has come."""
        state = self.game.state
        reasons = [*state.titles_won(), (PLAYED if state.over else IN_PLAY)(count=state.hands)]
        if state.currency and state.kitty:
            reasons.append(KITTY(money=Money(state.kitty, state.currency)))
        return reasons

    def house_rules(self) -> list[Reason]:
        return [self.rules.describe(key) for key in self.rules.in_force()]

    def rulings(self) -> list[tuple[Reason, ...]]:
        """Each pinned ruling: the question, the verdict and its reasons."""
        return [
            (PLACED(place=_place(line), what=line.story[0]), *line.story[1:], *line.ruling.reasons)
            for line in self.game.lines
            if line.ruling
        ]

    def corrections(self) -> list[Reason]:
        """Each amendment in the order it was made, with the old value."""
        lines = {line.number: line for line in self.game.lines}
        return [
            _amendment(record, lines[record.new.number if record.new else 0])
            for record in self.game.records
            if record.amends
        ]


def _amendment(record: Record, line: Line) -> Reason:
    what = record.describe(line.before.rules)
    if old := record.old_value(line.before.rules):
        what = WAS(what=what, old=old)
    if record.new:
        what = PLACED(place=_place(line), what=what)
    return SIGNED(what=what, name=record.by) if record.by else what


def _place(line: Line) -> Reason:
    if line.hand:
        return AT_HAND(hand=line.hand)
    return AFTER_HAND(hand=line.before.hands) if line.before.hands else BEFORE_PLAY()


def _row(line: Line) -> SheetRow:
    move = line.move
    given: dict[str, int | Label | None] = {n: cell.figure for n, cell in line.cells.items()}
    label, ended_by = move.LABEL if move else N_("Start"), None
    if isinstance(move, Hand):
        ended_by = move.ended_by
        if move.FINISH_FIELD:
            label = move.finish_choices(line.before.rules)[getattr(move, move.FINISH_FIELD)]
        given |= {ended_by: None, **move.totals}
        for key, absence in move.ABSENCES.items():
            # Someone whose joining was struck out has no hand to sit out.
            there = [n for n in getattr(move, key) if n in move.dealt_in or n in line.before.totals]
            given |= dict.fromkeys(there, Label(absence))
    elif isinstance(move, Adjust):
        given[move.player] = move.points
        label = REASON_LABELS.get(move.reason, label)
    figures = {}
    for name, figure in given.items():
        cell = line.cells.get(name)
        scored = cell and (line.before.is_in(name) or line.after.is_in(name))
        figures[name] = Figures(
            figure,
            cell.points if cell else None,
            line.after.totals[name] if scored else None,
            tuple(event.kind for event in line.events if event.player == name),
        )
    return SheetRow(line, label, ended_by, figures)
