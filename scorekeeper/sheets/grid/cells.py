"""Reads one cell as a person or a spreadsheet may have spelled it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Generic, TypeVar

from babel.dates import get_month_names

from scorekeeper.rules.cards.notation import printable
from scorekeeper.rules.cards.spellings import fold
from scorekeeper.rules.reasons import Ambiguous, Phrase, Unreadable
from scorekeeper.sheets.imported import YEARS
from scorekeeper.words import LANGUAGES, words_in

T = TypeVar("T")

NOT_A_NUMBER = Phrase("import.not_number", "“%(text)s” is not a whole number.")
NOT_MONEY = Phrase("import.not_money", "“%(text)s” is not a sum of money in this currency.")
TWO_NUMBERS = Phrase(
    "import.two_numbers", "“%(text)s” could be %(one)s or %(other)s. Write it with digits alone."
)
NOT_A_DATE = Phrase("import.not_date", "“%(text)s” is not a date. Write it as in 2026-03-01.")
TWO_DATES = Phrase(
    "import.two_dates", "“%(text)s” could be %(one)s or %(other)s. Write it as one of these."
)

LONGEST_LABEL = 200
_FORMULA = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_NUMBER = re.compile(r"([0-9]+|[0-9]{1,3}([ .,'’])[0-9]{3}(?:\2[0-9]{3})*)(?:([.,])([0-9]+))?")
_EXPONENT = re.compile(r"[0-9](?:[.,][0-9]{1,15})?[Ee]\+?[0-9]{1,2}")
_SERIAL_EPOCH = date(1899, 12, 30)


def guarded(text: str) -> str:
    """With an apostrophe in front, where a spreadsheet would make a formula or a number of it."""
    bare = text.lstrip("'")
    figure = bare[:1].isdigit() and not any(map(str.isalpha, bare))
    return f"'{text}" if figure or bare.startswith(_FORMULA) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def label_key(text: str) -> str:
    """Equal for one of our labels in any letter case, with or without accents and punctuation."""
    return "".join(filter(str.isalnum, fold(text[:LONGEST_LABEL])))


class Labels(Generic[T]):
    """What our own labels mean, in whichever of our languages they are written."""

    def __init__(self, meanings: Mapping[str, T], codes: Mapping[str, T] | None = None) -> None:
        self._meanings = {label_key(code): meaning for code, meaning in (codes or {}).items()}
        for language in LANGUAGES:
            say = words_in(language).gettext
            self._meanings |= {label_key(say(text)): what for text, what in meanings.items()}

    def __contains__(self, text: str) -> bool:
        return label_key(text) in self._meanings

    def __getitem__(self, text: str) -> T:
        return self._meanings[label_key(text)]

    def get(self, text: str) -> T | None:
        return self._meanings.get(label_key(text))


def whole_number(text: str) -> int:
    number = _scaled(text, _plain(text), 0)
    if number is None:
        raise Unreadable(NOT_A_NUMBER(text=printable(text)))
    return number


def coins(text: str, digits: int) -> int:
    """A sum such as `1,50 €` or `-€1.50`, in coins of which `digits` places make one unit."""
    figure = re.fullmatch(r"(\D*)(\d.*\d|\d)(\D*)", _plain(text))
    number = None
    # ".5" must not lose its point as if that were the end of "kr."
    if figure and not re.fullmatch(r"\W*[.,]", figure[1]):
        negative = "-" in figure[1] + figure[3] or ("(" in figure[1] and ")" in figure[3])
        number = _scaled(text, "-" * negative + figure[2], digits)
    if number is None:
        raise Unreadable(NOT_MONEY(text=printable(text)))
    return number


def _plain(text: str) -> str:
    visible = (c for c in text[:LONGEST_LABEL] if unicodedata.category(c) != "Cf")
    return unicodedata.normalize("NFKC", "".join(visible)).translate(_DASHES).strip()


def _scaled(written: str, text: str, digits: int) -> int | None:
    negative = re.fullmatch(r"- ?(.+)|(.+)-|\((.+)\)", text)
    text = next(filter(None, negative.groups())) if negative else text.removeprefix("+")
    if _EXPONENT.fullmatch(text):
        text = f"{Decimal(text.replace(',', '.')):.6f}"
    found = _NUMBER.fullmatch(text) if len(text) < 30 else None
    if not found or (found[2] and found[2] == found[3]):
        return None
    units, fraction = re.sub(r"\D", "", found[1]), found[4] or ""
    value = Decimal(f"{units}.{fraction}0").scaleb(digits)
    # One mark before three digits may set off thousands, unless the coins have three places.
    if len(fraction) == 3 != digits and not found[2] and len(units) <= 3 and units[0] != "0":
        if value % 1 == 0:
            one = str(Decimal(f"{units}.{fraction}").normalize() + 0)
            raise Ambiguous(TWO_NUMBERS(text=printable(written), one=one, other=units + fraction))
        value *= 1000
    return None if value % 1 else -int(value) if negative else int(value)


def day_of(text: str, in_words: str = "") -> date:
    """`in_words` may spell the same date out, which decides between 1 March and 3 January."""
    days = sorted({day for day in _readings(_plain(text)) if day.year in YEARS})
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
            days.append(date(year + 2000 * (year < 100), month, day))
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
