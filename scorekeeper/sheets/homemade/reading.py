"""Reads a home-made workbook into results: its worksheets, and what holds for them all."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple, get_args

from scorekeeper.ledger.results import Result, past_result
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import Ambiguous, Label, Phrase, Reason, Refusal, Unreadable
from scorekeeper.rules.text import name_key, printable, unaccented_name_key
from scorekeeper.sheets.grid.cells import possible_days
from scorekeeper.sheets.grid.rows import Worksheet
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.cells import is_number
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.dates import DateOrder, order_shown_by
from scorekeeper.sheets.homemade.page import Page, page_key, result_key
from scorekeeper.sheets.limits import MOST_HEADINGS, too_many_names

DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
DATES, HIGHEST_WINS = "dates", "highest-wins"

IN_WORKSHEET = Phrase("import.in_worksheet", "%(worksheet)s: %(why)s")
NO_SCORES = Phrase(
    "import.no_scores", "No scores were found. A sheet needs two or more names, with their figures."
)
NO_GAME = Phrase("import.no_game", "This names no game, and is counted as %(game)s.")
NO_RESULTS = Phrase("import.no_results", "No game has figures for two players.")


def require_scores(worksheets: Sequence[Worksheet]) -> None:
    """Refuse a workbook with no figure in it."""
    if not any(is_number(text) for sheet in worksheets for row in sheet.cells for text in row):
        raise Unreadable(NO_SCORES())


class WorkbookReading:
    """The results in a home-made workbook, and how each worksheet was read.

    Nothing counts while it has `faults`. `unsure_date` is one such as 2/5/24, where no other date
    shows which way it is to be read.
    """

    def __init__(self, worksheets: Sequence[Worksheet], choices: Choices) -> None:
        require_scores(worksheets)
        self.choices, self.pages = choices, list[Page]()
        for number, sheet in enumerate(worksheets):
            self.pages.append(Page(page_key(number), sheet, choices, [*self.pages]))
        written = [text for page in self.pages for text in page.written_dates]
        shown = order_shown_by(written)
        unsure = (text for text in written if not shown and len(possible_days(text)) > 1)
        self.unsure_date = next(unsure, None)
        order = shown or choices.pick(DATES, "day-first", DATE_ORDERS)
        for page in self.pages:
            page.read_lines(order)
        spelled, self.namesakes = _choose_spellings(self.pages, choices)
        for page in self.pages:
            page.read_games(spelled)
        self._choose_pages()
        counted = [page for page in self.pages if page.counts]
        self._in_money = {r.game_type for page in counted if page.is_money for r in page.results}
        self.is_money = bool(self._in_money)
        self.warnings = [self._on(p, p.located(note)) for p in counted for note in p.notes]
        self.warnings += self._unnamed(counted)
        self.faults = [self._fault(page, fault) for page in counted for fault in _faults_of(page)]
        self.results = self._ranked([result for page in counted for result in page.results])
        if not (self.results or self.faults):
            self.faults.append(Unreadable(NO_RESULTS(), "players"))

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for result in self.results for name in result.totals))

    @property
    def left_out(self) -> list[str]:
        """The worksheets that do not count, and the headings of figures that do not."""
        found = [page.sheet.title for page in self.pages if not page.counts and page.filled]
        for block in (block for page in self.pages if page.counts for block in page.blocks):
            unused = (each for each in block.fields if not (each.counts or each.is_title))
            found += [each.heading for each in unused if any(map(is_number, block.texts(each)))]
        return [printable(text) for text in dict.fromkeys(found) if text]

    def _choose_pages(self) -> None:
        """Leave out each worksheet that records no games, or only repeats another's."""
        useful = [page for page in self.pages if page.results or _faults_of(page)]
        records = [
            p for p in useful if not words.mentions(p.sheet.title, words.SUMMARIES)
        ] or useful
        earlier = set[Hashable]()
        for page in self.pages:
            others = [other for other in records if other is not page and not other.is_one_list]
            before = (other.results for other in self.pages[: self.pages.index(page)])
            is_a_copy = len(page.results) > 1 and page.results in before
            is_a_copy |= bool(page.results) and earlier.issuperset(map(result_key, page.results))
            guess = page in records or len(self.pages) == 1
            guess &= not (is_a_copy or _is_about_others(page, others))
            wanted = not self.choices.leaves_out(page.sheet.title)
            page.counts = self.choices.holds(page.key, guess=guess and wanted)
            page.number_games(() if is_a_copy else earlier)
            if page.counts:
                earlier.update(result_key(each) for each in page.results if _is_unique(each))

    def _unnamed(self, counted: Sequence[Page]) -> Iterator[Reason]:
        """Yield a warning for each worksheet that names no game, where others do."""
        if any(page.names_a_game for page in counted):
            for page in (p for p in counted if not (p.names_a_game or p.names_its_games)):
                yield self._on(page, NO_GAME(game=Label(GAME_TYPES[page.game].label)))

    def _on(self, page: Page, why: Reason) -> Reason:
        return IN_WORKSHEET(worksheet=page.sheet.title, why=why) if len(self.pages) > 1 else why

    def _fault(self, page: Page, fault: Refusal) -> Refusal:
        return type(fault)(self._on(page, fault.reason), fault.field)

    def _ranked(self, results: list[Result]) -> list[Result]:
        highest = self.choices.holds(HIGHEST_WINS, guess=False)
        ranked = []
        for each in results:
            # Beside a game that is kept in money, the other is still won by the lowest.
            is_turned = highest and (each.game_type in self._in_money or not self.is_money)
            order = {name: -total for name, total in each.totals.items()} if is_turned else None
            try:
                ranked.append(past_result(each.game_type, each.totals, each.day, order))
            except Refusal as refusal:
                self.faults.append(refusal)
        return ranked


def _is_unique(result: Result) -> bool:
    """Could no other game end so by chance? With no date, places or fixed stakes often do."""
    totals = result.totals.values()
    are_scores = len(set(totals)) > 2 and max(totals) > len(totals) and sum(totals) != 0
    return bool(result.day) or are_scores


def _is_about_others(page: Page, others: Sequence[Page]) -> bool:
    """Is it their sums, their money, or a list such as the rules, and no game like theirs?"""
    if page.is_money:
        scored = {(r.game_type, r.day) for o in others if not o.is_money for r in o.results}
        is_labelled = words.mentions(page.sheet.title, words.STATISTICS)
        own = {(r.game_type, r.day) for r in page.results if r.day or is_labelled}
        if 2 * len(own & scored) > len(own):
            return True
    found = (result for other in others for result in other.results)
    theirs = list(
        {result_key(each) if _is_unique(each) else id(each): each for each in found}.values()
    )
    sums = _sums(theirs)
    if len(page.results) < len(theirs) and _sums(page.results) == sums:
        return True
    if not page.is_one_list:
        return False
    if any(words.mentions(text, words.WINS) for row in page.filled[:20] for text in row.cells):
        return True
    strangers = sums.keys().isdisjoint(page.results[0].totals)
    return bool(theirs) and (strangers or all(other.layout != page.layout for other in others))


def _sums(results: Sequence[Result]) -> Counter[str]:
    sums = Counter[str]()
    for result in results:
        sums.update(result.totals)
    return sums


def _faults_of(page: Page) -> list[Refusal]:
    return [Ambiguous(page.doubt, "layout")] if page.doubt else page.faults


class Namesakes(NamedTuple):
    """Two spellings that never share a hand, such as Dora and Dóra. The second is the one kept."""

    key: str
    other: str
    kept: str


def _choose_spellings(
    pages: Sequence[Page], choices: Choices
) -> tuple[dict[str, str], list[Namesakes]]:
    """Return the spelling for each name, and the pairs that the reader may tell apart.

    Letter case makes no difference. Accents and full stops make none unless the reader says so.
    """
    lines = [(page, line) for page in pages for line in page.lines if not line.why_not]
    written = Counter(name for _, line in lines for name in line.figures)
    first: dict[str, str] = {}
    spelled = {name: first.setdefault(name_key(name), name) for name, _ in written.most_common()}
    if len(first) > MOST_HEADINGS:
        raise too_many_names()
    hands = defaultdict[str, set[Hashable]](set)
    for page, line in lines:
        hand = (line.day, line.game, line.hand) if page.layout == "column" else line.line
        for name in line.figures:
            hands[spelled[name]].add((page.key, hand))
    kept: dict[str, str] = {}
    pairs: list[Namesakes] = []
    for name in sorted(
        first.values(), key=lambda name: name_key(name) == unaccented_name_key(name)
    ):
        heir = kept.setdefault(unaccented_name_key(name).replace(".", ""), name)
        if heir != name and hands[heir].isdisjoint(hands[name]):
            pairs.append(pair := Namesakes(f"same.{len(pairs) + 1}", name, heir))
            choices.describe(pair.key, "spellings", name, heir)
            if choices.holds(pair.key, guess=True):
                spelled = {typed: heir if own == name else own for typed, own in spelled.items()}
                hands[heir] |= hands[name]
    return spelled, pairs
