"""A ruling that the table keeps with its game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.names import clean_text
from scorekeeper.rules.reasons import N_, Label, Phrase, Reason
from scorekeeper.rules.referee import Question
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Move
from scorekeeper.rules.scoring.state import GameState

LONGEST_ANSWER = 600

PINNED = Phrase("ruling.describe", "Ruling: %(question)s")
PINNED_ON = Phrase("ruling.describe_cards", "Ruling: %(question)s %(cards)s.")


@dataclass(frozen=True)
class PinnedRuling(Move):
    """A question put to the referee. The ruling is derived, as every other result is."""

    TYPE = "ruling"
    LABEL = N_("Ruling")
    IS_PLAY = False
    QUESTIONS: ClassVar[Mapping[str, Question]]  # set by each game's subclass

    question: str
    asked: Mapping[str, str]

    @classmethod
    def read(cls, fields: FieldReader) -> Self:
        question = fields.choice("question", cls.QUESTIONS)
        answers = FieldReader(fields.take("asked", dict), str)
        keys = [asked.key for asked in cls.QUESTIONS[question].fields if asked.key in answers]
        # A new line separates melds, and cleaning would join them.
        asked = {
            key: "\n".join(
                clean_text(part, LONGEST_ANSWER) for part in answers.take(key, str).splitlines()
            )
            for key in keys
        }
        answers.finish()
        return cls(question, asked)

    def describe(self) -> Reason:
        """Name the cards. The question is left to the ruling, since one key may put several."""
        question = self.QUESTIONS[self.question]
        return PINNED(question=question.cards_in(self.asked) or Label(question.label))

    def check(self, state: GameState) -> None:
        self.QUESTIONS[self.question].ask(self.asked, state.rules)

    def play(self, line: Line) -> None:
        question = self.QUESTIONS[self.question]
        line.ruling = ruling = question.ask(self.asked, line.after.rules)
        hands = question.cards_in(self.asked)
        line.tell((PINNED_ON if hands else PINNED)(question=ruling.question, cards=hands))
        line.tell(ruling.verdict)

    def repeats(self, other: Move) -> bool:
        return False
