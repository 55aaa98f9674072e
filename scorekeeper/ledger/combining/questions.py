"""The questions that a merge asks where ids cannot decide, and their possible answers."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

OURS = "ours"  # keep what our table has
THEIRS = "theirs"  # take what the other copy has
BOTH = "both"  # the records are two different ones, so keep both
ONCE = "once"  # the records are one, so count it once
SOMEONE_NEW = "new"  # this person is none of ours
ANOTHER_SHEET = "another"  # this sheet is no version of an earlier import


class QuestionKind(StrEnum):
    """What a question is about. `templates/importing/questions.html` words each one."""

    PERSON = "person"  # Which of our people is this, if any?
    VERSION = "version"  # Which earlier import is this sheet a later version of, if any?
    PARTED = "parted"  # A game went on differently in each copy. Which log is kept?
    ALIKE = "alike"  # Are these games, results, seasons or people the same as ours?
    DELETED_HERE = "deleted_here"  # We deleted this and they still have it. Bring it back?
    DELETED_THERE = "deleted_there"  # They deleted this and we still have it. Delete it too?
    DESCRIBED = "described"  # A game's label, note or date differs, or a season's name. Whose?
    WHOSE = "whose"  # Two people were wrongly merged. Which of them does this payment name?
    PARTIES = "parties"  # The same payments are between other people in each copy. Which is right?
    PAID = "paid"  # Each copy has payments that the other lacks. Are they the same cash?


class MergeQuestion(NamedTuple):
    """One question for whoever is importing or merging.

    `key` names the question, and is the same each time that the same merge is worked out, so a
    form can post answers under it. `ours` and `theirs` are the records to show from each side.

    Only a question about a person or a sheet's version has a `suggested` answer, which is used
    until another is given. It is `sure` where our person has, or once had, that very name.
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
        """The answer about a person where nobody can be asked: a sure match, or someone new."""
        return self.suggested if self.sure else SOMEONE_NEW


# Returns one of a question's choices, or None to leave the question open.
Answers = Callable[[MergeQuestion], str | None]
