"""The dates of a home-made sheet, where 2/5/24 is read as its neighbour 23/4/24 must be."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise
from typing import Literal

from scorekeeper.sheets.grid.cells import possible_days

DateOrder = Literal["day-first", "month-first"]

_YEAR = "(?:19|20)[0-9]{2}"
_MONTHS = 120  # in days
_SLASHED = re.compile(r"\D*([0-9]{1,2}) ?[/-] ?([0-9]{1,2}) ?[/-] ?[0-9]{2}")


def order_shown_by(texts: Iterable[str]) -> DateOrder | None:
    """Tell whether the day or the month comes first, or return None if the dates do not agree."""
    orders: set[DateOrder] = set()
    for text in texts:
        if found := _SLASHED.match(text):
            first, second = int(found[1]), int(found[2])
            if second <= 12 < first <= 31:
                orders.add("day-first")
            elif first <= 12 < second:
                orders.add("month-first")
    return orders.pop() if len(orders) == 1 else None


def read_day(text: str, order: DateOrder, year: str = "") -> date | None:
    """Read a date in this order. `year` completes one that names its month, such as 23 Apr."""
    days = possible_days(text)
    if not days and any(map(str.isalpha, text)) and len(re.findall("[0-9]+", text)) == 1:
        days = possible_days(f"{text} {year}")
    return days[0 if order == "day-first" else -1] if days else None


def year_in(titles: Sequence[str]) -> str | None:
    """Return the year that they name, or None. It is empty if they name two, as 2023/24 does."""
    years = set(re.findall(rf"\b{_YEAR}\b(?: ?[-–/] ?[0-9]+)?", " ".join(titles[-20:])))
    if not years:
        return None
    return year if len(years) == 1 and (year := years.pop()).isdigit() else ""


def year_alone(cells: Sequence[str]) -> str | None:
    """Return the year, where that is all that a row holds."""
    found = re.fullmatch(rf"({_YEAR})\.?", " ".join(filter(None, cells)))
    return found[1] if found else None


def turn_of_the_year(days: Sequence[date]) -> int | None:
    """Return where rising dates first fall back by months, as January does after December."""
    for place, (before, after) in enumerate(pairwise(days), 1):
        if after < before:
            return place if days[0] < before and (before - after).days > _MONTHS else None
    return None


def once_an_evening(written: Sequence[str]) -> bool:
    """Whether a blank among the games' dates means "the same", and not "unknown"."""
    dates = [text for text in written if text]
    runs = sum(bool(text) and not after for text, after in pairwise(written))
    return len(set(dates)) == len(dates) and runs > 1 and 2 * runs >= len(dates)
