"""The reader's say in how a home-made sheet is read."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.rules.text import name_key

YES, NO = "yes", "no"

Option = TypeVar("Option", bound=str)


class Choices:
    """Records every guess about a sheet, under a key by which the reader can change it.

    `changes` has what the reader has changed, and `earlier` what was `to_remember` of the sheet's
    earlier version. `game` is for a worksheet that names none. `known` are people who are known to
    play, and with `only_known` nobody else counts. `left_out` has headings, labels of rows and
    names of worksheets.
    """

    def __init__(
        self,
        changes: Mapping[str, str],
        game: str,
        *,
        earlier: Mapping[str, str] | None = None,
        known: Iterable[str] = (),
        only_known: bool = False,
        left_out: Iterable[str] = (),
    ) -> None:
        self.changes, self.game, self.only_known = changes, game, only_known
        self._known, self._left_out = set(map(name_key, known)), set(map(name_key, left_out))
        self.guesses: dict[str, str] = {}
        self.taken: dict[str, str] = {}
        self._earlier, self._notable = earlier or {}, set[str]()
        self._contents: dict[str, tuple[str, int]] = {}
        self._seen = Counter[str]()

    def describe(self, key: str, *content: str) -> None:
        """Say what stands at a key. A later version is known by that, since its rows may move."""
        if key not in self._contents:
            self._seen[text := "\n".join(content)] += 1
            self._contents[key] = text, self._seen[text]

    def pick(
        self, key: str, guess: Option, options: Collection[Option], *, remember: bool = False
    ) -> Option:
        """Return the reader's choice, or else the earlier version's, or else the guess."""
        first = next((each for each in options if each == self.recalled(key)), guess)
        taken = next((each for each in options if each == self.changes.get(key)), first)
        self.guesses[key], self.taken[key] = first, taken
        if remember or taken != guess:
            self._notable.add(key)
        return taken

    def holds(self, key: str, *, guess: bool) -> bool:
        """Pick between yes and no."""
        return self.pick(key, YES if guess else NO, (YES, NO)) == YES

    def is_changed(self, key: str) -> bool:
        return self.guesses.get(key) != self.taken.get(key)

    def recalled(self, key: str) -> str | None:
        """Return what was chosen for the same content in the sheet's earlier version."""
        return self._earlier.get(self._mark(key)) if self._earlier else None

    def to_remember(self) -> dict[str, str]:
        """Return the choices to store with the import, for the sheet's next version."""
        return {self._mark(key): self.taken[key] for key in sorted(self._notable)}

    def knows(self, name: str) -> bool:
        """Is it the name of someone who is known to play?"""
        return bool(self._known) and name_key(name) in self._known

    def leaves_out(self, label: str) -> bool:
        return bool(self._left_out) and name_key(label) in self._left_out

    def _mark(self, key: str) -> str:
        """Return a digest of what a key is about. It is stored, so it must never change."""
        owner, _, aspect = (key, "", "") if key in self._contents else key.rpartition(".")
        return fingerprint(self._contents.get(owner, owner), aspect)[:12]
