"""Reads each line of a worksheet's blocks: its figures, its date, and what its labels say."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from scorekeeper.rules.fields import NAMED_TWICE
from scorekeeper.rules.reasons import Ambiguous, Phrase, Reason, Refusal
from scorekeeper.rules.text import name_key, printable
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.blocks import Block, BlockField, BlockLine, Role
from scorekeeper.sheets.homemade.cells import (
    could_be_name,
    count_in,
    is_absent,
    is_call,
    is_date,
    is_number,
    is_partial_date,
    is_place,
    name_in,
    names_a_game,
    read_score,
)
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.dates import (
    DateOrder,
    read_day,
    turn_of_the_year,
    year_alone,
    year_in,
)
from scorekeeper.sheets.homemade.fields import holds_names

RowKind = Literal["games", "hands", "totals"]

NOT_SCORES = Phrase("import.not_scores", "Passed over, since “%(text)s” is no game or hand.")
NO_DATE = Phrase("import.no_date", "“%(text)s” is not a full date, so this game has none.")
WHICH_YEAR = Phrase(
    "import.which_year",
    "“%(text)s” is taken to be in %(year)s. If a new year starts here, write it in a row above.",
)
OTHER_GAME = Phrase("import.other_game", "Passed over, since “%(text)s” is no game that we score.")
NO_NAME = Phrase("import.no_name", "Passed over, since no name stands beside the figure.")


class Note(NamedTuple):
    """Something to say about a line, and perhaps about one player's figure in it."""

    line: BlockLine
    why: Reason
    name: str = ""


@dataclass
class Scores:
    """A line that has figures. `called` are the players who have a mark in place of theirs."""

    line: BlockLine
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
    follows_gap: bool
    # With the names down the side: at which table each player sat, if the sheet says.
    tables: dict[str, str] = field(default_factory=dict)
    is_sum: bool = False
    # Of a sum: whether a later one carries on from it. None where no later one tells.
    is_subtotal: bool | None = None
    # What its labels say: that it is no play, and why, or that the reader does not want it.
    why_not: Reason | None = None
    is_unwanted: bool = False
    # What to say about it if it counts.
    notes: list[Note] = field(default_factory=list)
    faults: list[tuple[Note, type[Refusal]]] = field(default_factory=list)

    @property
    def is_numbered(self) -> bool:
        return bool(self.day) or self.hand is not None

    @property
    def looks_played(self) -> bool:
        return not (self.is_sum or self.why_not or self.is_unwanted)


@dataclass
class LineReader:
    """Reads the blocks of one worksheet in turn, since a caption holds for all that follows it.

    With `by_captions`, a title such as "Buli" says which game the lines under it are.
    """

    choices: Choices
    order: DateOrder
    title: str
    by_captions: bool
    is_down: bool
    faults: list[tuple[Note, type[Refusal]]] = field(default_factory=list)
    # The titles and captions that gave a date, or began a game.
    captions: set[str] = field(default_factory=set)
    _year: str = ""
    _captioned: date | None = None
    _kind: str | None = None
    _after_caption: bool = False
    _after_header: bool = False

    def read(self, block: Block) -> list[Scores]:
        """Return the scores of each line of the block that has figures."""
        self._block, self._name, self._after_header = block, "", True
        self._places = {role: _place_of(block, role) for role in ("date", "hand", "kind")}
        self._games = {each.place: "" for each in block.having("game")}
        titles = [text for row in block.titles[-20:] for text in row.cells if text]
        if (year := year_in(titles if self._year else [*titles, self.title])) is not None:
            self._year = year
        for title in (self.title, *(text for text in titles if text in dated_titles(block))):
            self._take_date(title)
        if self._places["date"] is not None:
            self._captioned = None
        for title in titles:
            self._take_kind(title)
        self._players = block.having("player")
        self._names, self._figures = block.having("names"), block.having("scores")
        scored = [each.place for each in self._players + self._figures] or [0]
        self._first_score, fields = scored[0], block.fields[: block.gap_after(scored[-1])]
        self._labels = [each.place for each in fields if self._is_label(each)]
        self._before = block.header.index
        # A hand's number is worded as the others are, and so "Left to 200" has none.
        counted = (words.words_of(line.cell(self._places["hand"])) for line in block.scored)
        self._hand_words = next(iter(Counter(counted).most_common(1)), ((), 0))[0]
        self._require_distinct_names()
        found = [scores for line in block.lines if (scores := self._scores(line))]
        self._read_labels(found)
        self._pass_over_places(found)
        self._seat(found)
        _doubt_the_year(found)
        return found

    def _require_distinct_names(self) -> None:
        names = Counter(name_key(each.name) for each in self._players)
        for each in self._players:
            if names.pop(name_key(each.name), 0) > 1:
                self.faults.append(
                    (Note(self._block.header, NAMED_TWICE(name=each.name)), Ambiguous)
                )

    def _is_label(self, each: BlockField) -> bool:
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

    def _cells(self, line: BlockLine) -> Iterator[tuple[int, str]]:
        """Yield the place of each score in a line, and whose it is."""
        for each in self._players:
            yield each.place, each.name or str(each.index + 1)
        for names, scores in zip(self._names, self._figures, strict=False):
            written = name_in(line.cell(names.place))
            # A name may be written once, beside the first of that player's hands.
            again = self._places["hand"] is not None and len(self._names) == 1
            self._name = written or (self._name if again else "")
            yield scores.place, self._name

    def _scores(self, line: BlockLine) -> Scores | None:
        caption, follows_gap = line.caption, line.index > self._before + 1
        self._before = line.index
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
        if not texts and (year := year_alone(line.cells)):
            self._year = year
            self.captions.update(filter(None, line.cells))
        if self._is_seating(line, texts):
            line.is_seating = line.counts = self.choices.holds(line.key, guess=True)
            return None
        if words.mentions(caption, words.HANDS):
            return None
        if not any(is_number(text) or text[0].isdigit() or is_call(text) for text in texts):
            return None  # a remark
        written = line.cell(self._places["date"])
        day = read_day(written, self.order, self._year) if written else None
        self._captioned = None if day else self._captioned
        named = words.games_named([line.cell(self._places["kind"])])
        self._kind = named.pop() if len(named) == 1 else self._kind
        scores = Scores(
            line,
            {},
            set(),
            day,
            written,
            self._captioned,
            self._hand_in(line),
            self._game_in(line),
            self._kind,
            self._after_caption,
            self._after_header,
            follows_gap,
        )
        if day and (at_date := self._places["date"]) is not None:
            line.read[at_date] = day
        elif any(map(str.isdigit, written)):
            scores.notes.append(Note(line, NO_DATE(text=printable(written))))
        self._after_caption = self._after_header = False
        for at, name in cells:
            self._read_cell(scores, at, name)
        return scores

    def _is_seating(self, line: BlockLine, texts: Sequence[str]) -> bool:
        """Is it a column headed Table, in which several players have each number or letter?"""
        if not (self.is_down and 0 < 2 * len(set(map(name_key, texts))) <= len(texts)):
            return False
        # A group with a name, such as Kids, need not have played apart.
        wording = words.TABLES if max(map(len, texts)) < 3 else words.TABLES - words.GROUPS
        return any(words.mentions(text, wording) for text in self._labels_of(line))

    def _seat(self, found: Sequence[Scores]) -> None:
        """Give each line the tables before it, or after it where the sheet writes them last."""
        by_line = {scores.line: scores for scores in found if scores.looks_played}
        lines = [line for line in self._block.lines if line.is_seating or line in by_line]
        tables: dict[str, str] = {}
        for line in reversed(lines) if lines and lines[-1].is_seating else lines:
            if line.is_seating:
                tables = {name: name_key(line.cell(at)) for at, name in self._cells(line)}
            else:
                by_line[line].tables = tables

    def _pass_over_places(self, found: Sequence[Scores]) -> None:
        """Mark lines such as "2nd, 1st, 3rd" as no play, unless the sheet keeps only places."""
        written = [
            (each, [each.line.cell(at) for at, _ in self._cells(each.line)]) for each in found
        ]
        places = [
            (each, texts) for each, texts in written if all(map(is_place, filter(None, texts)))
        ]
        for scores, texts in places if len(places) < len(found) else ():
            if not (scores.day or scores.why_not):
                scores.why_not = NOT_SCORES(text=printable(max(texts)))

    def _game_in(self, line: BlockLine) -> str:
        """Return what tells a line's game, such as its number and table. A blank is as above."""
        if not any(map(line.cell, self._games)):
            return ""
        self._games = {at: line.cell(at) or above for at, above in self._games.items()}
        return " ".join(self._games.values())

    def _hand_in(self, line: BlockLine) -> int | None:
        text = line.cell(self._places["hand"])
        usual = words.words_of(text) in ((), self._hand_words) or words.mentions(text, words.HANDS)
        is_roman = not any(map(str.isdigit, text))
        return count_in(text) if usual or is_roman else None

    def _read_cell(self, scores: Scores, at: int, name: str) -> None:
        line, text = scores.line, scores.line.cell(at)
        try:
            line.read[at] = scores.figures[name] = 0 if is_call(text) else read_score(text, name)
        except Refusal as refusal:
            line.read[at] = None
            scores.faults.append((Note(line, refusal.reason, name), type(refusal)))
        if is_call(text):
            scores.called.add(name)

    def _read_labels(self, found: Sequence[Scores]) -> None:
        for scores in found:
            scores.is_sum = any(words.mentions(t, words.SUMS) for t in self._labels_of(scores.line))
            if scores.is_sum:
                scores.day = scores.hand = None
        # Around a list of dated or numbered lines, one with words there is about the list,
        # unless the sum is still to come.
        numbered = [place for place, scores in enumerate(found) if scores.is_numbered]
        listed = range(len(found))
        if numbered and 2 * len(numbered) >= numbered[-1] + 1:
            sums = (
                place for place, each in enumerate(found) if each.is_sum and place > numbered[-1]
            )
            listed = range(numbered[0] if self.is_down else 0, next(sums, numbered[-1] + 1))
        preamble = self._block.lines[: self._block.preamble]
        for place, scores in enumerate(found):
            labels = self._labels_of(scores.line)
            is_preamble = scores.line in preamble and not any(map(count_in, labels))
            scores.is_unwanted = is_preamble or self._is_unwanted(scores, labels)
            if not (scores.is_sum or scores.is_unwanted):
                scores.why_not = self._why_not(scores, labels, is_listed=place in listed)

    def _labels_of(self, line: BlockLine) -> list[str]:
        """Return what stands before the figures, and single words after them."""
        texts = ((at, text) for at in self._labels if (text := line.cell(at)))
        return [text for at, text in texts if at < self._first_score or len(text.split()) == 1]

    def _why_not(self, scores: Scores, labels: list[str], *, is_listed: bool) -> Reason | None:
        if self._names and "" in scores.figures:
            return NO_NAME()
        names = scores.figures if self._names else ()
        odd = [name for name in names if not (could_be_name(name) or self.choices.knows(name))]
        if not scores.day:
            odd += [text for text in labels if words.mentions(text, words.STATISTICS)]
            odd += [text for text in labels[:1] if words.only_says(text, words.EXTREMES)]
        if not is_listed:
            texts = (scores.line.cell(self._places[role]) for role in ("date", "hand"))
            odd += [text for text in texts if words.words_of(text) and not is_partial_date(text)]
        kind = scores.line.cell(self._places["kind"])
        if not odd and words.words_of(kind) and not words.games_named([kind]):
            return OTHER_GAME(text=printable(kind))
        return NOT_SCORES(text=printable(odd[0])) if odd else None

    def _is_unwanted(self, scores: Scores, labels: list[str]) -> bool:
        if self._names and self.choices.only_known:
            scores.figures = {k: n for k, n in scores.figures.items() if self.choices.knows(k)}
            if not scores.figures and None not in scores.line.read.values():
                return True
        return any(map(self.choices.leaves_out, labels))


def _doubt_the_year(found: Sequence[Scores]) -> None:
    """Point out a date with no year that may be in the next one. It may as well be a late entry."""
    dated = [(each, each.day) for each in found if each.day]
    if turn := turn_of_the_year([day for _, day in dated]):
        scores, day = dated[turn]
        if not is_date(scores.written_day) and not is_number(scores.written_day):
            why = WHICH_YEAR(text=printable(scores.written_day), year=str(day.year))
            scores.notes.append(Note(scores.line, why))


def dated_titles(block: Block) -> list[str]:
    """Return the dates above a block, less any that says when the file was made."""
    stamped = words.STAMPS
    rows = (
        r.cells for r in block.titles[-20:] if not any(words.mentions(t, stamped) for t in r.cells)
    )
    return [text for cells in rows for text in cells if is_date(text)]


def _place_of(block: Block, role: Role) -> int | None:
    return next((each.place for each in block.having(role)), None)
