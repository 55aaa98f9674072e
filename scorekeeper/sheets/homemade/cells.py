"""What one cell of a home-made sheet holds: a score, a name, a date or a count."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from scorekeeper.rules.amounts import read_whole
from scorekeeper.rules.fields import within
from scorekeeper.rules.names import LONGEST_NAME
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.moves import MOST_POINTS
from scorekeeper.rules.text import clean_text, plain_figures
from scorekeeper.sheets.grid.cells import is_figure, possible_days, unescape_formula
from scorekeeper.sheets.grid.labels import label_key
from scorekeeper.sheets.homemade import words

_CURRENCY = r"[€$£₪]|(?i:ft|huf|nis|ils|eur|usd|forint|שח|ש[\"״]ח)\b"
_REMARK = r"[*!\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]{1,4}|\([^\d()]{1,40}\)"
# A letter that touches the figure may be a slip for a digit, as in 1O, unless it is a known mark.
_UNIT = r"(?: |(?=[^\W\d_]{2}|[AaYyPpאי€$£₪%]))(?P<unit>[€$£₪%]|[^\W\d_][^\s\d()*!?]{0,11})"
# Of "100→50", the 50 stands.
_FORMERLY = r"[0-9]+ ?(?:[→←➔➜]|[-=]>) ?"
_FIGURE = re.compile(
    rf"(?:{_FORMERLY})?"
    rf"(?P<sign>[-+]?)(?:(?P<currency>{_CURRENCY}) ?)?(?P<number>[-+]?[0-9](?:[0-9 .,+]*[0-9])?)"
    rf"(?:[.,]-)?(?:{_UNIT})? ?(?:{_REMARK})?"
)
# "5 ezer" is not 5, and "2. kör" is no score.
_NO_UNITS = words.HANDS | words.GAMES | {"k", "e", "ezer", "thousand", "אלף"}

_ROMAN = [
    tens + ones
    for tens in ("", "X")
    for ones in ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"]
]


class WrittenNumber(NamedTuple):
    """A number as it was written, and the word or sign that went with it."""

    number: str
    unit: str = ""

    @property
    def is_money(self) -> bool:
        return bool(re.match(_CURRENCY, self.unit))


@lru_cache(4096)
def figure_in(text: str) -> WrittenNumber | None:
    """Find the number in `12`, `12 pont`, `1 200 Ft`, `50*` or `35 (A)`. It may be unreadable."""
    if is_figure(text):
        return WrittenNumber(text)
    found = _FIGURE.fullmatch(plain_figures(text))
    if not (found and is_figure(found["number"])):
        return None
    unit = found["currency"] or found["unit"] or ""
    if words.mentions(unit, _NO_UNITS) or (unit and possible_days(f"1 {unit} 2000")):
        return None
    return WrittenNumber(found["sign"] + found["number"], unit)


def is_number(text: str) -> bool:
    """Does the cell hold a score, perhaps with a unit or a remark?"""
    return figure_in(text) is not None


def is_call(text: str) -> bool:
    """Is it the mark that stands for a caller's 0, such as `Y` or `Yaniv (5)`?"""
    return words.only_says(text, words.CALLED) and not re.search(r"(?<![(0-9])[0-9]", text)


def is_place(text: str) -> bool:
    """Is it a place in a game, such as `2nd`, `2.` or `2. hely`?"""
    return bool(re.fullmatch(r"(?i)[0-9]{1,2}(?:st|nd|rd|th|\.(?: ?hely)?)", text))


def is_absent(text: str) -> bool:
    """Is the cell blank, or does it say that a player was away?"""
    if text[-1:].isdigit() or text.startswith("#"):  # "###" is a column too narrow for its figure
        return False
    return not text or not (key := label_key(text)) or key in words.ABSENT or _says_absent(text)


def _says_absent(text: str) -> bool:
    return " " in text and words.only_says(text, words.ABSENT) and not re.search("[0-9]", text)


def read_score(text: str, name: str) -> int:
    """Read a player's figure exactly. Raises `Refusal`."""
    figure = figure_in(text)
    # "5+30" is a hand and its penalty.
    score = sum(map(read_whole, re.split(r"(?<=[0-9]) ?\+", figure.number if figure else text)))
    within(score, -MOST_POINTS, MOST_POINTS, "totals", name)
    return score


def rough_score(text: str) -> int | None:
    """Return a figure that is near enough for a guess."""
    figure = figure_in(text)
    found = figure and re.match(r"[-+]?[0-9]{1,9}", figure.number.replace("−", "-"))
    return int(found[0]) if found else None


def count_in(text: str) -> int | None:
    """Return the number in `3`, `3.`, `III.` or `Hand 3`."""
    if text.rstrip(".") in _ROMAN:
        return _ROMAN.index(text.rstrip(".")) + 1
    found = re.fullmatch(r"\D{0,12}([0-9]{1,6})(?:[.,]0+)?\D{0,12}", text)
    return int(found[1]) if found else None


def is_date(text: str) -> bool:
    """Is it a full date? A plain number is one only under a heading that says so."""
    return not is_number(text) and bool(re.search("[0-9]", text) and possible_days(text))


def is_partial_date(text: str) -> bool:
    """Is it a date but for its year, as "23 Apr" is?"""
    return bool(re.search("[0-9]", text) and possible_days(f"{text} 2000"))


def names_a_game(text: str) -> bool:
    """Does it head a game, as "Game 2", "2. parti" or "Rematch" does?"""
    is_numbered = bool(count_in(text)) or words.mentions(text, words.ORDINALS)
    named = words.mentions(text, words.GAMES | {"parti"})
    return (named and is_numbered) or words.mentions(text, words.REMATCH)


def about_whom(heading: str) -> str:
    """Return the name in a heading such as "Anna $" or "Anna place". Any other has none."""
    name, _, last = heading.rpartition(" ")
    last = last.strip("()[]")
    return name if re.fullmatch(_CURRENCY, last) or words.only_says(last, words.STATISTICS) else ""


@lru_cache(4096)
def name_in(text: str) -> str:
    """Return the text as a name, less a word for points such as in "Anna (pts)"."""
    with suppress(Refusal):
        said = clean_text(unescape_formula(text), 200).split()
        name = " ".join(word for word in said if not words.only_says(word, words.SCORES))
        name = re.sub("['’]s$", "", name) if name != " ".join(said) else name
        return (name if len(name) > 1 else " ".join(said))[:LONGEST_NAME].rstrip(": ")
    return ""


@lru_cache(4096)
def could_be_name(text: str) -> bool:
    """Could it be a player's name, and not a figure, a date or a usual heading?"""
    name = name_in(text)
    if is_absent(name) or is_number(text) or is_date(text) or name.startswith("#"):
        return False
    if words.only_says(name, words.PLAYERS) and count_in(name) is not None:
        return True
    ours = words.SUMS | words.SCORES | words.WINS  # "Al total" stands beside Al
    if words.only_says(name.removesuffix("(min)"), words.HEADINGS) or words.mentions(name, ours):
        return False
    return not name[0].isdigit() or name != text  # a name such as 007 is kept behind an apostrophe
