"""Reads numbers and sums of money as people and spreadsheets write them, in any country."""

import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from babel.numbers import NumberFormatError, get_group_symbol, parse_decimal

from scorekeeper.rules.money import coin_digits
from scorekeeper.rules.reasons import Ambiguous, Phrase, Unreadable
from scorekeeper.rules.text import plain_figures, printable

NOT_A_NUMBER = Phrase("import.not_number", "“%(text)s” is not a whole number.")
NOT_MONEY = Phrase(
    "import.not_money", "“%(text)s” is not a sum of money in whole coins of this currency."
)
TWO_NUMBERS = Phrase(
    "import.two_numbers", "“%(text)s” could be %(one)s or %(other)s. Write it with digits alone."
)

_LOCALES = ("en", "de")  # 1,234.50 and 1.234,50
_SPACERS = re.compile("[ '’]")
# The point in ".5" is the figure's, and the one in "kr.5" is not.
_FIGURE = re.compile(
    r"(\D*?)((?:(?<!\w)[.,])?[0-9](?:[0-9 '’.,]{0,20}[0-9])?(?:[Ee]\+?\d\d?)?)(\D*)"
)
_SIGN = re.compile(r"\+?|- ?|\(\)")
# "5k" and "5 ezer" name no currency, and must not be read as 5.
_THOUSANDS = re.compile(r"(?i)\s*(k|e|m|ezer|eft|thousand|אלף)\b")


def read_whole(text: str) -> int:
    """Read a whole number such as `−25`, `(25)`, `12.0` or `1 234`."""
    if re.fullmatch("-?[0-9]{1,15}", text):  # nearly every cell of a sheet
        return int(text)
    found = _FIGURE.fullmatch(plain_figures(text))
    if found and _SIGN.fullmatch(found[1] + found[3]):
        for number in _exact(found, 0):
            return number
    raise Unreadable(NOT_A_NUMBER(text=printable(text)))


def read_coins(text: str, currency: str) -> int:
    """Read a sum such as `1,50 €` or `-€1.50`, in the currency's smallest coin."""
    # The dash in "500,- Ft" stands for no coins, and is no minus.
    found = _FIGURE.fullmatch(re.sub(r"(?<=\d)[.,]-", "", plain_figures(text)))
    if found and not _THOUSANDS.match(found[3]):
        for number in _exact(found, coin_digits(currency)):
            return number
    raise Unreadable(NOT_MONEY(text=printable(text)))


def _exact(found: re.Match[str], digits: int) -> list[int]:
    """Return the reading, if any, that is a whole number of coins with `digits` places."""
    before, figure, after = found.groups()
    sign = -1 if "-" in before + after or ("(" in before and ")" in after) else 1
    fits = sorted({n for n in _readings(figure) if n < 10**15 and n.scaleb(digits) % 1 == 0})
    # Where coins have three places, 1.500 is how one and a half is written.
    if len(fits) > 1 and digits != 3:
        one, other = (f"{number.normalize():f}" for number in fits)
        raise Ambiguous(TWO_NUMBERS(text=printable(found[0]), one=one, other=other))
    return [sign * int(number.scaleb(digits)) for number in fits[:1]]


def _readings(figure: str) -> Iterator[Decimal]:
    for locale in _LOCALES:
        group = get_group_symbol(locale)
        if not (group in figure and _SPACERS.search(figure)):
            with suppress(NumberFormatError, ArithmeticError):
                yield parse_decimal(_SPACERS.sub(group, figure), locale, strict=True)
