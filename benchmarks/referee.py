"""python -m benchmarks.referee [FOLDER]: how often the referee answers the question that was asked.

FOLDER holds two tab-separated files, each with the columns game, language and text.
- `sentences.tsv` has cards in every text. `kind` is plain or twist, and `expected` is yes, no, a
  figure, or other.
- `questions.tsv` is in words. `answers` are the ids of the rulebook's questions whose answer
  settles it, with spaces between.
"""

import csv
import statistics
import sys
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.measuring import aim, milliseconds
from scorekeeper.rules import box
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.search.language import languages

FOLDER = Path(__file__).parent
# In percent.
WITH_A_VERDICT, SETTLED, BESIDE_THE_POINT = 85, 90, 2
VERDICTS = {"yes": True, "no": False}


@dataclass(frozen=True)
class Case:
    game: str
    language: str
    text: str
    kind: str = ""
    expected: str = ""
    answers: str = ""

    def ask(self) -> box.Answer:
        return box.ask(GAME_TYPES[self.game], GAME_TYPES[self.game].rules(), self.text)

    @cached_property
    def answer(self) -> box.Answer:
        return self.ask()

    def has_wrong_verdict(self) -> bool:
        """A wrong figure with no doubt beside it, or a mark that is wrong or was not asked for."""
        lead = self.answer.ruling and self.answer.ruling.lead
        if isinstance(lead, bool):
            return lead is not VERDICTS.get(self.expected)
        is_counted = lead is not None and self.answer.sure and self.expected.lstrip("-").isdigit()
        return is_counted and str(lead) != self.expected

    def has_right_verdict(self) -> bool:
        """The right tick or cross, or the right figure with no doubt beside it."""
        if not self.answer.ruling or not self.answer.sure:
            return False
        lead = self.answer.ruling.lead
        return (
            lead is VERDICTS[self.expected]
            if self.expected in VERDICTS
            else str(lead) == self.expected
        )

    def is_settled(self) -> bool:
        """A ruling on ranks in the question settles it where it rests on the same paragraph."""
        right = self.answers.split()
        if ruling := self.answer.ruling:
            game_type = GAME_TYPES[self.game]
            faqs = game_type.rulebook.faqs(game_type.rules())
            return ruling.why.rule in {faqs[id].sentence.rule for id in right}
        return bool(self.answer.faq and self.answer.faq.id in right)

    def is_beside_the_point(self) -> bool:
        return self.answer.sure and not self.is_settled()


def read(file: Path) -> list[Case]:
    with file.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return [Case(**row) for row in rows]


def share(cases: Sequence[Case], test: Callable[[Case], bool]) -> tuple[float, str]:
    count = sum(map(test, cases))
    percent = 100 * count / (len(cases) or 1)
    return percent, f"{count} of {len(cases)} ({percent:.1f}%)"


def report(language: str, sentences: Sequence[Case], questions: Sequence[Case]) -> bool:
    wrong, said = share(sentences, Case.has_wrong_verdict)
    met = aim(f"{language}: a wrong tick, cross or figure for {said}; the aim is none", not wrong)
    plain = [case for case in sentences if case.kind == "plain" and case.expected != "other"]
    given, said = share(plain, Case.has_right_verdict)
    text = f"{language}: the right verdict for {said} plain ones; the aim is {WITH_A_VERDICT}%"
    met &= aim(text, given >= WITH_A_VERDICT)
    settled, said = share(questions, Case.is_settled)
    met &= aim(f"{language}: settled {said}; the aim is {SETTLED}%", settled >= SETTLED)
    beside, said = share(questions, Case.is_beside_the_point)
    text = f"{language}: sure and beside the point for {said}; the aim is under {BESIDE_THE_POINT}%"
    met &= aim(text, beside < BESIDE_THE_POINT)
    print(f"        sure of {share(questions, lambda case: case.answer.sure)[1]}")
    return met


def report_cost(questions: Sequence[Case]) -> None:
    def ask_afresh() -> None:
        languages.cache_clear()
        max(questions, key=lambda question: len(question.text)).ask()

    first = min(milliseconds(ask_afresh) for _ in range(3))
    tracemalloc.start()
    ask_afresh()
    held, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    later = statistics.median(milliseconds(question.ask) for question in questions)
    print(f"A first question takes {first:.0f} ms and keeps {held / 1e6:.1f} MB", end="; ")
    print(f"a later one {later:.1f} ms")


def run(folder: Path = FOLDER) -> bool:
    sentences, questions = read(folder / "sentences.tsv"), read(folder / "questions.tsv")
    met = [
        report(
            code,
            *([case for case in its if case.language == code] for its in (sentences, questions)),
        )
        for code in sorted({case.language for case in sentences})
    ]
    report_cost(questions)
    return all(met)


if __name__ == "__main__":
    sys.exit(not run(*map(Path, sys.argv[1:])))
