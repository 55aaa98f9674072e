"""Reads one cell as a person or a spreadsheet may have spelled it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cache

from babel.dates import get_month_names

from scorekeeper.rules.reasons import Ambiguous, Phrase, Unreadable
from scorekeeper.rules.text import plain_figures, printable
from scorekeeper.sheets.grid.labels import label_key
from scorekeeper.sheets.imported import YEARS
from scorekeeper.words import LANGUAGES, words_in

NOT_A_DATE = Phrase("import.not_date", "“%(text)s” is not a date. Write it as in 2026-03-01.")
TWO_DATES = Phrase(
    "import.two_dates", "“%(text)s” could be %(one)s or %(other)s. Write it as one of these."
)

_FORMULA = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_FIGURE = re.compile(r"[-+(]? ?[0-9][0-9 .,+]*(?:[Ee]\+?[0-9]+)?[-)]?")
_DOTTED = re.compile(r"[0-9]+\. ?[0-9]{1,2}\. ?[0-9]")
_SERIAL_EPOCH = date(1899, 12, 30)


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula or a number."""
    bare = text.lstrip("'")
    figure = bare[:1].isdigit() and not any(map(str.isalpha, bare))
    return f"'{text}" if figure or bare.startswith(_FORMULA) else text


def unescape_formula(text: str) -> str:
    """Remove the apostrophe that `escape_formula` added."""
    return text[1:] if text.startswith("'") and escape_formula(text[1:]) == text else text


def is_figure(text: str) -> bool:
    """Whether it looks like a number, and not like a date. It may still be unreadable."""
    text = text.strip() if text.isascii() else plain_figures(text)
    return len(text) < 40 and bool(_FIGURE.fullmatch(text)) and not _DOTTED.match(text)


def possible_days(text: str) -> list[date]:
    """The dates that it could be, the one with the day before the month first."""
    return list(dict.fromkeys(day for day in _readings(plain_figures(text)) if day.year in YEARS))


def day_of(text: str, in_words: str = "") -> date:
    """Read a date, and refuse one that could be two.

    `in_words` may spell the same date out, which decides between 1 March and 3 January.
    """
    days = sorted(possible_days(text))
    if len(days) > 1:
        spelled = label_key(in_words)
        days = [
            day
            for day in days
            if any(label_key(words_in(code).date(day)) in spelled for code in LANGUAGES)
        ] or days
    if not days:
        raise Unreadable(NOT_A_DATE(text=printable(text)))
    if len(days) > 1:
        raise Ambiguous(TWO_DATES(text=printable(text), one=str(days[0]), other=str(days[1])))
    return days[0]


def _readings(text: str) -> Iterable[date]:
    with suppress(ValueError):
        return [datetime.fromisoformat(text).date()]
    if serial := re.fullmatch(r"([0-9]{5})([.,][0-9]+)?", text):
        return [_SERIAL_EPOCH + timedelta(int(serial[1]))]
    text = re.sub(r"T?[0-9]{1,2}:[0-9]{2}.*", "", text)
    numbers = [int(digits) for digits in re.findall("[0-9]+", text)]
    # Hebrew writes "in March", with a prefix.
    said = [label_key(word) for word in re.findall(r"[^\W\d_]+", text)]
    months = [m for word in said if (m := _months().get(word) or _months().get(word[1:]))]
    orders: list[tuple[int, int, int]] = []
    match numbers, months:
        case [a, b], [*_, month]:
            orders = [(a, month, b) if a > 31 else (b, month, a)]
        case [a, b, c], [] if a > 31:
            orders = [(a, b, c)]
        case [a, b, c], []:
            # Nobody who writes dots puts the month first.
            orders = [(c, b, a)] if "." in text else [(c, b, a), (c, a, b)]
    days = []
    for year, month, day in orders:
        with suppress(ValueError, OverflowError):
            century = 0 if year > 99 else 1900 if year > 68 else 2000
            days.append(date(century + year, month, day))
    return days


@cache
def _months() -> dict[str, int]:
    return {"sept": 9} | {
        label_key(name): number
        for language in LANGUAGES
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }
