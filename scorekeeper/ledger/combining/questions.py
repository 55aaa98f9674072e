"""What only the table can decide, where ids cannot tell."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

OURS, THEIRS, BOTH, ONCE = "ours", "theirs", "both", "once"
SOMEONE_NEW, ANOTHER_SHEET = "new", "another"


class QuestionKind(StrEnum):
    PERSON = "person"  # which of ours is this person, if any?
    VERSION = "version"  # which earlier import is this sheet a later version of, if any?
    PARTED = "parted"  # a game went on in both places
    ALIKE = "alike"  # are these games, results or seasons the same as ours?
    DELETED_HERE = "deleted_here"
    DELETED_THERE = "deleted_there"
    DESCRIBED = "described"  # a game's label, note or date differs, or a season's name
    WHOSE = "whose"  # is this payment the first person's of two, or the second's?
    PARTIES = "parties"  # the same payments are between other people in each copy
    PAID = "paid"  # is this the same cash?


class MergeQuestion(NamedTuple):
    """`ours` and `theirs` are the records in question, under the table's ids.

    Only a person or a sheet's version has a `suggested` answer. It is `sure` where the person has
    borne that very name.
    """

    key: str
    kind: QuestionKind
    choices: Sequence[str]
    ours: Sequence[Any]
    theirs: Sequence[Any]
    suggested: str | None = None
    sure: bool = False

    @property
    def default_person(self) -> str | None:
        """Who a person is taken for where nobody is asked: a sure match, or else someone new."""
        return self.suggested if self.sure else SOMEONE_NEW


# Gives one of a question's choices, or None while it is open.
Answers = Callable[[MergeQuestion], str | None]
