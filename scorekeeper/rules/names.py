"""Players' names and other short texts, as people type them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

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
APOSTROPHES = "'`´‘’‚‛′‵ʹʻʼʽˈ׳＇"
_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys('"“”„״″', "''"))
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


def distinct_name(text: str, seated: Sequence[str], *, any_apostrophe: bool = True) -> str:
    """A starting player's name, which nobody seated before them may bear."""
    name = clean_name(text)
    if same_name(name, seated, any_apostrophe=any_apostrophe):
        raise Illegal(TAKEN(name=name), "players", name)
    return name


def name_key(name: str) -> str:
    """Equal for names that a table could not tell apart. Each keyboard has its own apostrophe."""
    return spelling_key(name.translate(_ONE_APOSTROPHE))


def spelling_key(name: str) -> str:
    """Tells apostrophes apart, as the names within a stored game or a sheet may need."""
    bare = _JOINERS.sub("", _INVISIBLE.sub("", name))
    return " ".join(unicodedata.normalize("NFKC", bare).casefold().split())


def same_name(name: str, among: Sequence[str], *, any_apostrophe: bool = True) -> str | None:
    """The one of these names that is the same as this, by preference in its very spelling."""
    for key in (spelling_key, name_key) if any_apostrophe else (spelling_key,):
        if found := next((known for known in among if key(known) == key(name)), None):
            return found
    return None


def numbered_name(name: str, taken: Sequence[str]) -> str:
    numbered = (f"{name[: LONGEST_NAME - 5].rstrip()} ({n})" for n in count(2))
    return next(new for new in numbered if not same_name(new, taken))


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """The same people's names, with a number after each that an earlier one also bears."""
    found, borne = {}, Counter[str]()
    for person, name in names.items():
        borne[key := spelling_key(name)] += 1
        found[person] = name if borne[key] == 1 else f"{name} ({borne[key]})"
    return found
