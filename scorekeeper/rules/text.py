"""Every way in which typed text is tidied, or reduced to a key for comparing it.

Three keep the text readable:

- `clean_text` is what gets stored.
- `printable` is what a message quotes.
- `plain_figures` is what a number or a date is read from.

The keys are only compared, and differ in what they ignore besides case:

- `spelling_key` ignores spacing and invisible marks.
- `name_key` also ignores which apostrophe was typed.
- `unaccented_name_key` also ignores accents.
- `word_key` drops accents and apostrophes altogether, and leaves spacing alone.
- `search_key` is like `word_key`, and evens out two spellings that a word's ending changes.

Stored logs hold what `clean_text` returns, and permanent ids are made from `name_key`. Changing
either, or `spelling_key`, would change how old data is read.
"""

import re
import unicodedata

from scorekeeper.rules.reasons import Illegal, Phrase

TOO_LONG = Phrase("name.too_long", "Shorten this to %(most)s characters or fewer.")

APOSTROPHES = "'`´‘’‚‛′‵ʹʻʼʽˈ׳＇"
# Direction marks, zero-width spaces and what no file can hold. Joiners stay: emoji need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_JOINERS = re.compile("[\u200c\u200d\ufe0e\ufe0f]")
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys('"“”„״″', "''"))
_NO_APOSTROPHES = dict.fromkeys(map(ord, APOSTROPHES))
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
# Hebrew's final letters become the plain ones, and apostrophes and direction marks go.
_FOR_SEARCH = str.maketrans("ךםןףץ", "כמנפצ", "'’‘`ʼ׳״\"\u200e\u200f\u2066\u2067\u2068\u2069")
_ACCENTS_AND_POINTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7]")


def clean_text(text: str, longest: int) -> str:
    """Return the text on one line, without invisible marks, in one Unicode spelling.

    Case and accents stay. Text longer than `longest` is refused.
    """
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if len(text) > longest:
        raise Illegal(TOO_LONG(most=longest))
    return text


def printable(text: str, longest: int = 40) -> str:
    """Return the start of typed text, fit to quote in a message.

    Unlike `clean_text` it never refuses, and what cannot be printed shows as U+FFFD.
    """
    return "".join(c if c.isprintable() else "\ufffd" for c in _without_formatting(text[:longest]))


def plain_figures(text: str) -> str:
    """Return a number or a date with the usual digits, spaces and minus, and no invisible marks."""
    return unicodedata.normalize("NFKC", _without_formatting(text[:200])).translate(_DASHES).strip()


def spelling_key(name: str) -> str:
    """Return a key that is equal for names that differ only in case, spacing or invisible marks.

    It tells O'Neil from O’Neil, since a stored game or a sheet may hold both.
    """
    bare = _JOINERS.sub("", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", bare).casefold().split())


def name_key(name: str) -> str:
    """Return a key that is equal for names that a table could not tell apart.

    It is `spelling_key` with all apostrophes alike, since each keyboard has its own.
    """
    return spelling_key(name.translate(_ONE_APOSTROPHE))


def unaccented_name_key(name: str) -> str:
    """Return `name_key` without accents, to suggest that Dora and Dóra may be one person."""
    letters = unicodedata.normalize("NFD", name_key(name))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def word_key(text: str) -> str:
    """Return the key by which a word is looked up in our own lists, such as the cards' names.

    It has no case, accents, vowel points, apostrophes or invisible marks.
    """
    letters = unicodedata.normalize("NFKD", text.translate(_NO_APOSTROPHES)).casefold()
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def search_key(text: str) -> str:
    """Return the key in which the rulebook's search finds parts of words.

    It has no case, accents, vowel points or quotation marks. Unlike `word_key`, it spells a word
    alike with and without an ending: Hebrew's final letters become the plain ones, and
    Hungarian's doubled sz, which is written ssz, becomes single.
    """
    letters = unicodedata.normalize("NFKD", text).translate(_FOR_SEARCH).casefold()
    return _ACCENTS_AND_POINTS.sub("", letters).replace("ssz", "sz")


def _without_formatting(text: str) -> str:
    return "".join(c for c in text if unicodedata.category(c) != "Cf")
