"""A change of house rules, from the next hand or from the start."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import N_, Illegal, Label, Phrase, Reason
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Move
from scorekeeper.rules.scoring.state import GAME_OVER, GameState

FROM_NEXT = Phrase("rules.next", "House rules from the next hand: %(changes)s.", "rule-changes")
FROM_START = Phrase("rules.start", "House rules from the start: %(changes)s.", "rule-changes")
NO_CHANGE = Phrase("rules.no_change", "You have not changed any rule.", "rule-changes")
START_ONLY = Phrase(
    "rules.start_only", "“%(rule)s” can only change from the start of the game.", "rule-changes"
)


@dataclass(frozen=True)
class RulesChange(Move):
    """From the start, the replay opens the game with it; where it stands it is only a note."""

    TYPE = "rules"
    LABEL = N_("House rules")
    IS_PLAY = False

    rules: Mapping[str, Any]
    from_start: bool = False
    # The rules with these changes made, so that each can be described with its own label.
    _shown: HouseRules | None = field(default=None, compare=False)

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        rules = fields.take("rules", dict)
        return cls(dict(rules), fields.choice("from", ("next", "start")) == "start")

    def to_json(self) -> dict[str, Any]:
        since = "start" if self.from_start else "next"
        return {"type": self.TYPE, "rules": self.rules, "from": since}

    def describe(self) -> Reason:
        shown = self._shown
        changes = [shown.describe(key) if shown else key for key in self.rules]
        return (FROM_START if self.from_start else FROM_NEXT)(changes=changes)

    def check(self, state: GameState) -> None:
        if not self.rules:
            raise Illegal(NO_CHANGE())
        if state.over and not self.from_start:
            raise Illegal(GAME_OVER(), "from")

    def with_cards_counted(self, rules: HouseRules) -> Self:
        changed = rules.changed(self.rules)
        for key in self.rules:
            rule = rules.declared()[key]
            if rule.start_only and not self.from_start:
                raise Illegal(START_ONLY(rule=Label(rule.label)), key)
        return type(self)(self.rules, self.from_start, changed)

    def still_changed(self, number: int, overruled: frozenset[tuple[int, str]]) -> dict[str, Any]:
        """Its changes, as entry `number`, less those that one from the start has replaced."""
        return {key: value for key, value in self.rules.items() if (number, key) not in overruled}

    def play(self, line: Line) -> None:
        state = line.after
        if not self.from_start:
            state.rules = state.rules.changed(self.still_changed(line.number, state.overruled))
        line.tell(self.describe())
