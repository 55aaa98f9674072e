"""Players' names and other short texts, as people type them."""

import re
import unicodedata
from collections.abc import Iterable

from scorekeeper.rules.reasons import Illegal, Phrase, Unreadable

LONGEST_NAME = 40

NO_NAME = Phrase("name.blank", "Type a name.")
TOO_LONG = Phrase("name.too_long", "Shorten this to %(most)s characters or fewer.")
TAKEN = Phrase("name.taken", "%(name)s is already playing. Add a letter to tell the two apart.")

# Direction marks, zero-width spaces and what no file can hold. Joiners stay: emoji need them.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_JOINERS = re.compile("[\u200c\u200d\ufe0e\ufe0f]")


def clean_text(text: str, longest: int) -> str:
    """One line of text without invisible marks, in one Unicode spelling."""
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    if len(text) > longest:
        raise Illegal(TOO_LONG(most=longest))
    return text


def clean_name(name: str) -> str:
    name = clean_text(name, LONGEST_NAME)
    if not name_key(name):
        raise Unreadable(NO_NAME())
    return name


def distinct_name(text: str, seated: Iterable[str]) -> str:
    """A starting player's name, which nobody seated before them may bear."""
    name = clean_name(text)
    if name_key(name) in map(name_key, seated):
        raise Illegal(TAKEN(name=name), "players", name)
    return name


def name_key(name: str) -> str:
    """Equal for names that a table could not tell apart."""
    bare = _JOINERS.sub("", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", bare).casefold().split())
