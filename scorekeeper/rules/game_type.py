"""What a card game plugs in. A third game is one more of these, in a folder of its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scorekeeper.rules.cards.card import Card
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.house import HouseRules, Preset
from scorekeeper.rules.referee import Assessment, RefereeQuestion
from scorekeeper.rules.rulebook.paragraphs import Rulebook
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import (
    Adjust,
    End,
    Join,
    Leave,
    MarkedPaid,
    Move,
    OpeningTotals,
    RulesChange,
    Seats,
)
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.rules.sentences.sentence import AskedQuestion, Sentence

COMMON_MOVES: tuple[type[Move], ...] = (
    Join,
    Leave,
    Adjust,
    End,
    Seats,
    OpeningTotals,
    RulesChange,
    MarkedPaid,
)


@dataclass(frozen=True)
class GameType:
    """Everything that the rest of the app needs to know about one card game."""

    key: str
    label: str
    blurb: str
    emblem: tuple[Card, ...]
    rules: type[HouseRules]
    presets: tuple[Preset, ...]
    headline_rules: tuple[str, ...]  # the house rules that sum a table's game up
    most_players: int
    state: type[GameState]
    hand: type[Hand]
    own_moves: tuple[type[Move], ...]
    questions: Mapping[str, RefereeQuestion]
    counting: RefereeQuestion  # the one that gives the plain facts about any cards
    # Under some house rules: what cards alone most likely ask, and what a sentence may be asking.
    asked_by_cards: Callable[[str, Any], Sequence[AskedQuestion]]
    asked_by_sentence: Callable[[Sentence, Any], Iterable[AskedQuestion]]
    assess: Callable[[str, Any], Assessment]  # what some typed cards are, under some house rules
    rulebook: Rulebook
    tallies: Mapping[str, str]  # the marks on cells that a table's standings count, with labels
    awards: Mapping[str, str]  # some of those, the rarest first, with the title for having most
    # Two of the tallied marks: that of whoever calls Assaf, and that of the caller whom it hits.
    assaf_marks: tuple[str, str] | None = None

    @cached_property
    def moves(self) -> Mapping[str, type[Move]]:
        """The class of each move in this game, by its type in the game file."""
        return {move.TYPE: move for move in (self.hand, *self.own_moves, *COMMON_MOVES)}

    def read_move(self, fields: FieldReader, entry_type: str | None = None) -> Move:
        move = self.moves[entry_type or fields.choice("type", self.moves)].read(fields)
        fields.finish()
        return move

    def preset_of(self, rules: HouseRules) -> tuple[Preset, dict[str, Any]]:
        """The nearest preset, and the rules that differ from it."""
        nearest = [(p, rules.differences(self.rules().changed(p.changes))) for p in self.presets]
        return min(nearest, key=lambda pair: len(pair[1]))
