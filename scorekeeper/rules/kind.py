"""What a card game plugs in. A third game is one more of these, in a folder of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.fields import Fields
from scorekeeper.rules.house import HouseRules, Preset
from scorekeeper.rules.referee import Question
from scorekeeper.rules.scoring.arrangements import Paid, Paper, RulesChange, Seats
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import Adjust, End, Join, Leave, Move
from scorekeeper.rules.scoring.score import Score

COMMON_MOVES: tuple[type[Move], ...] = (Join, Leave, Adjust, End, Seats, Paper, RulesChange, Paid)


@dataclass(frozen=True)
class Kind:
    key: str
    label: str
    blurb: str
    emblem: tuple[Card, ...]
    rules: type[HouseRules]
    presets: tuple[Preset, ...]
    headline_rules: tuple[str, ...]  # the house rules that sum a table's game up
    most_players: int
    score: type[Score]
    hand: type[Hand]
    own_moves: tuple[type[Move], ...]
    questions: Mapping[str, Question]
    tallies: Mapping[str, str]  # the marks on cells that a table's history counts, with labels

    @cached_property
    def moves(self) -> Mapping[str, type[Move]]:
        return {move.TYPE: move for move in (self.hand, *self.own_moves, *COMMON_MOVES)}

    def read_move(self, fields: Fields, entry_type: str | None = None) -> Move:
        move = self.moves[entry_type or fields.choice("type", self.moves)].read(fields)
        fields.finish()
        return move

    def preset_of(self, rules: HouseRules) -> tuple[Preset, dict[str, Any]]:
        """The nearest preset, and the rules that differ from it."""
        nearest = [(p, rules.differences(self.rules().changed(p.changes))) for p in self.presets]
        return min(nearest, key=lambda pair: len(pair[1]))
