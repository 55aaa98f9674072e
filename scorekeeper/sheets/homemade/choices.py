"""The reader's say in how a home-made sheet is read."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from scorekeeper.rules.names import name_key

YES, NO = "yes", "no"

Option = TypeVar("Option", bound=str)


class Choices:
    """Every guess about a sheet passes through here, under a key by which it can be changed.

    `changes` has what the reader has changed. `game` is for a worksheet that names none. `known`
    are people who are known to play, and with `only_known` nobody else counts. `left_out` has
    headings, labels of rows and names of worksheets.
    """

    def __init__(
        self,
        changes: Mapping[str, str],
        game: str,
        *,
        known: Iterable[str] = (),
        only_known: bool = False,
        left_out: Iterable[str] = (),
    ) -> None:
        self.changes, self.game, self.only_known = changes, game, only_known
        self._known, self._left_out = set(map(name_key, known)), set(map(name_key, left_out))
        self.guesses: dict[str, str] = {}
        self.taken: dict[str, str] = {}

    def pick(self, key: str, guess: Option, options: Collection[Option]) -> Option:
        """Return the reader's choice, or else the guess."""
        taken = next((each for each in options if each == self.changes.get(key)), guess)
        self.guesses[key], self.taken[key] = guess, taken
        return taken

    def holds(self, key: str, *, guess: bool) -> bool:
        return self.pick(key, YES if guess else NO, (YES, NO)) == YES

    def is_changed(self, key: str) -> bool:
        return self.guesses.get(key) != self.taken.get(key)

    def knows(self, name: str) -> bool:
        return bool(self._known) and name_key(name) in self._known

    def leaves_out(self, label: str) -> bool:
        return bool(self._left_out) and name_key(label) in self._left_out
