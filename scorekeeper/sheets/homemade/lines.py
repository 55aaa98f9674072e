"""Reads each line of a worksheet's blocks: its figures, its date, and whether it counts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from scorekeeper.rules.cards.notation import printable
from scorekeeper.rules.fields import NAMED_TWICE
from scorekeeper.rules.names import name_key
from scorekeeper.rules.reasons import Ambiguous, Phrase, Reason, Refusal
from scorekeeper.sheets.grid.labels import code_of
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.blocks import Block, Field, Line, Role
from scorekeeper.sheets.homemade.cells import (
    could_be_name,
    count_in,
    is_absent,
    is_call,
    is_date,
    is_number,
    name_in,
    names_a_game,
    read_score,
)
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.dates import DateOrder, read_day, year_in
from scorekeeper.sheets.homemade.fields import holds_names

RowKind = Literal["games", "hands", "totals"]

NOT_SCORES = Phrase("import.not_scores", "Passed over, since “%(text)s” is no game or hand.")
NO_DATE = Phrase("import.no_date", "“%(text)s” is not a full date, so this game has none.")
NO_NAME = Phrase("import.no_name", "Passed over, since no name stands beside the figure.")


class Note(NamedTuple):
    """Something to say about a line, and perhaps about one player's figure in it."""

    line: Line
    why: Reason
    name: str = ""


@dataclass
class Scores:
    """A line that has figures. `called` are the players who have a mark in place of theirs."""

    line: Line
    figures: dict[str, int]
    called: set[str]
    day: date | None
    written_day: str
    captioned: date | None  # the date that heads its group of lines
    hand: int | None
    game: str  # what the field of games says
    kind: str | None
    follows_caption: bool
    follows_header: bool
    is_sum: bool = False
    is_subtotal: bool = False


@dataclass
class LineReader:
    """Reads the blocks of one worksheet in turn, since a caption holds for all that follows it.

    With `by_captions`, a title such as "Buli" says which game the lines under it are.
    """

    choices: Choices
    order: DateOrder
    title: str
    by_captions: bool
    notes: list[Note] = field(default_factory=list)
    faults: list[tuple[Note, type[Refusal]]] = field(default_factory=list)
    # The titles and captions that gave a date, or began a game.
    captions: set[str] = field(default_factory=set)
    _captioned: date | None = None
    _kind: str | None = None
    _after_caption: bool = False
    _after_header: bool = False

    def read(self, block: Block) -> list[Scores]:
        self._block, self._name, self._after_header = block, "", True
        self._places = {role: _place_of(block, role) for role in ("date", "game", "hand", "kind")}
        titles = [text for row in block.titles[-20:] for text in row.cells if text]
        self._year = year_in([*titles, self.title])
        for title in (self.title, *(text for text in titles if text in dated_titles(block))):
            self._take_date(title)
        if self._places["date"] is not None:
            self._captioned = None
        for title in titles:
            self._take_kind(title)
        self._players = block.having("player")
        self._names, self._figures = block.having("names"), block.having("scores")
        self._labels = [each.place for each in block.fields if self._is_label(each)]
        self._first_score = min((each.place for each in self._players + self._figures), default=0)
        self._require_distinct_names()
        found = [scores for line in block.lines if (scores := self._scores(line))]
        self._judge(found)
        for scores in found:
            self._check(scores)
        return [each for each in found if each.line.counts or each.is_sum]

    def _require_distinct_names(self) -> None:
        names = Counter(name_key(each.name) for each in self._players)
        for each in self._players:
            if names.pop(name_key(each.name), 0) > 1:
                self.faults.append(
                    (Note(self._block.header, NAMED_TWICE(name=each.name)), Ambiguous)
                )

    def _is_label(self, each: Field) -> bool:
        has_scores = each.counts and each.role in ("player", "scores", "names")
        return not has_scores and not holds_names(self._block, each)

    def _take_date(self, text: str) -> bool:
        day = None if is_number(text) else read_day(text, self.order, self._year)
        self._after_caption |= bool(day and day != self._captioned)
        self._captioned = day or self._captioned
        self.captions.update([text] if day else ())
        return bool(day)

    def _take_kind(self, text: str) -> bool:
        named = words.games_named([text]) if self.by_captions else set()
        self._kind = next(iter(named)) if len(named) == 1 else self._kind
        self.captions.update([text] if len(named) == 1 else ())
        return len(named) == 1

    def _cells(self, line: Line) -> Iterator[tuple[int, str]]:
        """Yield the place of each score in a line, and whose it is."""
        for each in self._players:
            yield each.place, each.name or str(each.index + 1)
        for names, scores in zip(self._names, self._figures, strict=False):
            written = name_in(line.cell(names.place))
            # A name may be written once, beside the first of that player's hands.
            again = self._places["hand"] is not None and len(self._names) == 1
            self._name = written or (self._name if again else "")
            yield scores.place, self._name

    def _scores(self, line: Line) -> Scores | None:
        caption = line.caption
        if line.is_header:
            self._after_header = True
            return None
        if caption and (
            self._take_date(caption) | self._take_kind(caption) | names_a_game(caption)
        ):
            self._after_caption |= not is_date(caption)
            self.captions.add(caption)
            return None
        cells = [(at, name) for at, name in self._cells(line) if not is_absent(line.cell(at))]
        texts = [line.cell(at) for at, _ in cells]
        if not any(is_number(text) or text[0].isdigit() or is_call(text) for text in texts):
            return None  # a remark
        written = line.cell(self._places["date"])
        day = read_day(written, self.order, self._year) if written else None
        self._captioned = None if day else self._captioned
        self._kind = code_of("game", line.cell(self._places["kind"])) or self._kind
        scores = Scores(
            line,
            {},
            set(),
            day,
            written,
            self._captioned,
            count_in(line.cell(self._places["hand"])),
            line.cell(self._places["game"]),
            self._kind,
            self._after_caption,
            self._after_header,
        )
        self._after_caption = self._after_header = False
        for at, name in cells:
            self._read_cell(scores, at, name)
        return scores

    def _read_cell(self, scores: Scores, at: int, name: str) -> None:
        line, text = scores.line, scores.line.cell(at)
        try:
            line.read[at] = scores.figures[name] = 0 if is_call(text) else read_score(text, name)
        except Refusal:
            line.read[at] = None
        if is_call(text):
            scores.called.add(name)

    def _judge(self, found: Sequence[Scores]) -> None:
        """Decide which lines count. One that adds up two or more above it is a sum."""
        sums, numbered = _Sums(), [n for n, each in enumerate(found) if _is_numbered(each)]
        # Under a list of dated or numbered lines, a line with words there is about the list.
        last = numbered[-1] if 2 * len(numbered) >= len(found) > 0 else len(found)
        for place, scores in enumerate(found):
            line, labels = scores.line, self._labels_of(scores.line)
            is_sum = any(words.mentions(text, words.SUMS) for text in labels)
            if is_sum:
                scores.day = scores.hand = None
            is_sum |= not self._names and sums.adds_up(scores)
            why = None if is_sum else self._why_not(scores, labels, is_trailing=place > last)
            guess = not (is_sum or why or self._is_unwanted(scores, labels))
            line.counts = self.choices.holds(line.key, guess=guess)
            scores.is_sum = line.is_sum = is_sum and not line.counts
            if why and not line.counts:
                self.notes.append(Note(line, why))
            sums.follow(scores)

    def _labels_of(self, line: Line) -> list[str]:
        """Return what stands before the figures, and single words after them."""
        texts = ((at, text) for at in self._labels if (text := line.cell(at)))
        return [text for at, text in texts if at < self._first_score or len(text.split()) == 1]

    def _why_not(self, scores: Scores, labels: list[str], *, is_trailing: bool) -> Reason | None:
        if self._names and "" in scores.figures:
            return NO_NAME()
        names = scores.figures if self._names else ()
        odd = [name for name in names if not (could_be_name(name) or self.choices.knows(name))]
        if not scores.day:
            odd += [text for text in labels if words.mentions(text, words.STATISTICS)]
            odd += [text for text in labels[:1] if words.only_says(text, words.EXTREMES)]
        if is_trailing:
            texts = (scores.line.cell(self._places[role]) for role in ("date", "hand"))
            odd += [
                text for text in texts if words.words_of(text) and not any(map(str.isdigit, text))
            ]
        return NOT_SCORES(text=printable(odd[0])) if odd else None

    def _is_unwanted(self, scores: Scores, labels: list[str]) -> bool:
        if self._names and self.choices.only_known:
            scores.figures = {k: n for k, n in scores.figures.items() if self.choices.knows(k)}
            if not scores.figures and None not in scores.line.read.values():
                return True
        before_names = scores.line.index < self._block.header.index
        return before_names or any(map(self.choices.leaves_out, labels))

    def _check(self, scores: Scores) -> None:
        """Note what cannot be read in a line that counts."""
        line = scores.line
        if not line.counts:
            line.read.clear()
            return
        for at, name in self._cells(line) if None in line.read.values() else ():
            if at in line.read and line.read[at] is None:
                try:
                    read_score(line.cell(at), name)
                except Refusal as refusal:
                    self.faults.append((Note(line, refusal.reason, name), type(refusal)))
        if scores.day and (at_date := self._places["date"]) is not None:
            line.read[at_date] = scores.day
        elif any(map(str.isdigit, scores.written_day)):
            self.notes.append(Note(line, NO_DATE(text=printable(scores.written_day))))


def dated_titles(block: Block) -> list[str]:
    """Return the dates above a block, less any that says when the file was made."""
    stamped = words.STAMPS
    rows = (
        r.cells for r in block.titles[-20:] if not any(words.mentions(t, stamped) for t in r.cells)
    )
    return [text for cells in rows for text in cells if is_date(text)]


def _place_of(block: Block, role: Role) -> int | None:
    return next((each.place for each in block.having(role)), None)


def _is_numbered(scores: Scores) -> bool:
    return bool(scores.day) or scores.hand is not None


class _Sums:
    """Adds the lines up as they come. A sum that a later one carries on from is a subtotal."""

    def __init__(self) -> None:
        self._all, self._game, self._latest = (Counter[str]() for _ in range(3))
        self._lines = self._latest_lines = 0
        self._open: list[Scores] = []

    def adds_up(self, scores: Scores) -> bool:
        if scores.hand == 1 or scores.follows_caption:
            self._game, self._latest, self._latest_lines, self._open = Counter(), Counter(), 0, []
        figures = Counter(scores.figures)
        sums_latest = self._latest_lines > 1 and figures == self._latest
        sums_more = self._lines > 1 and figures in (self._all, self._game)
        return not _is_numbered(scores) and any(figures.values()) and (sums_latest or sums_more)

    def follow(self, scores: Scores) -> None:
        if scores.line.counts:
            for sum_ in (self._all, self._game, self._latest):
                sum_.update(scores.figures)
            self._lines, self._latest_lines = self._lines + 1, self._latest_lines + 1
        elif scores.is_sum and self._latest_lines:
            if self._open and Counter(scores.figures) == self._game:
                for earlier in self._open:
                    earlier.is_subtotal = True
                self._open = []
            elif self._open:
                self._game, self._open = self._latest, []
            self._open.append(scores)
            self._latest, self._latest_lines = Counter(), 0
