"""The dates of a home-made sheet, where 2/5/24 is read as its neighbour 23/4/24 must be."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise
from typing import Literal

from scorekeeper.sheets.grid.cells import possible_days

DateOrder = Literal["day-first", "month-first"]

_YEAR = "(?:19|20)[0-9]{2}"
_HALF_A_YEAR = 182
_SLASHED = re.compile(r"\D*([0-9]{1,2}) ?[/-] ?([0-9]{1,2}) ?[/-] ?[0-9]{2}")


def order_shown_by(texts: Iterable[str]) -> DateOrder | None:
    """None unless the dates that can be read only one way all agree."""
    orders: set[DateOrder] = set()
    for text in texts:
        if found := _SLASHED.match(text):
            first, second = int(found[1]), int(found[2])
            if second <= 12 < first <= 31:
                orders.add("day-first")
            elif first <= 12 < second:
                orders.add("month-first")
    return orders.pop() if len(orders) == 1 else None


class Calendar:
    """Reads a worksheet's dates in turn. One such as 23 Apr takes the year written above it."""

    _latest: date | None
    _rises: bool

    def __init__(self, order: DateOrder) -> None:
        self._order, self._titled = order, ""
        self._start("")

    def take_titles(self, titles: Sequence[str]) -> None:
        """Take the year that they name, if just one: a season such as 2023/24 has two."""
        years = set(re.findall(rf"\b{_YEAR}\b(?: ?[-–/] ?[0-9]+)?", " ".join(titles[-20:])))
        if years and (titled := " ".join(sorted(years))) != self._titled:
            self._titled = titled
            self._start(titled if titled.isdigit() else "")

    def take_year(self, cells: Sequence[str]) -> bool:
        """Take a year that stands alone in its row. Return whether there was one."""
        if found := re.fullmatch(rf"({_YEAR})\.?", " ".join(filter(None, cells))):
            self._start(found[1])
        return bool(found)

    def day(self, text: str) -> date | None:
        if days := possible_days(text):
            return days[0 if self._order == "day-first" else -1]
        if not any(map(str.isalpha, text)) or len(re.findall("[0-9]+", text)) != 1:
            return None
        day = next(iter(possible_days(f"{text} {self._year}")), None)
        if day and self._latest and day < self._latest:
            # After rising dates, January follows December. Falling ones are the newest first.
            if self._rises and (self._latest - day).days > _HALF_A_YEAR:
                self._start(str(day.year + 1))
                return self.day(text)
            self._rises = False
        self._latest = day or self._latest
        return day

    def _start(self, year: str) -> None:
        self._year, self._latest, self._rises = year, None, True


def once_an_evening(written: Sequence[str]) -> bool:
    """Whether a blank among the games' dates means "the same", and not "unknown"."""
    dates = [text for text in written if text]
    runs = sum(bool(text) and not after for text, after in pairwise(written))
    return len(set(dates)) == len(dates) and runs > 1 and 2 * runs >= len(dates)
