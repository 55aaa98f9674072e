"""Checks players' names, and tells which of them are the same."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from scorekeeper.rules.reasons import Illegal, Phrase, Unreadable
from scorekeeper.rules.text import clean_text, name_key, spelling_key

LONGEST_NAME = 40

NO_NAME = Phrase("name.blank", "Type a name.")
TAKEN = Phrase("name.taken", "%(name)s is already playing. Add a letter to tell the two apart.")


def clean_name(name: str) -> str:
    """Return a name as it is stored. Refuses a blank one, or one that is too long."""
    name = clean_text(name, LONGEST_NAME)
    if not name_key(name):
        raise Unreadable(NO_NAME())
    return name


def distinct_name(text: str, seated: Sequence[str], *, any_apostrophe: bool = True) -> str:
    """Clean a player's name, and refuse it if someone in `seated` has it."""
    name = clean_name(text)
    if same_name(name, seated, any_apostrophe=any_apostrophe):
        raise Illegal(TAKEN(name=name), "players", name)
    return name


def same_name(name: str, among: Sequence[str], *, any_apostrophe: bool = True) -> str | None:
    """Find this name among others, however it is typed, preferring the same apostrophe."""
    for key in (spelling_key, name_key) if any_apostrophe else (spelling_key,):
        if found := next((known for known in among if key(known) == key(name)), None):
            return found
    return None


def numbered_name(name: str, taken: Sequence[str]) -> str:
    """Return the name with the first number that makes it new, as in `Anna (2)`."""
    numbered = (f"{name[: LONGEST_NAME - 5].rstrip()} ({n})" for n in count(2))
    return next(new for new in numbered if not same_name(new, taken))


def number_namesakes(names: Mapping[str, str]) -> dict[str, str]:
    """Return each person's name, with a number after any that an earlier person also has."""
    found, borne = {}, Counter[str]()
    for person, name in names.items():
        borne[key := spelling_key(name)] += 1
        found[person] = name if borne[key] == 1 else f"{name} ({borne[key]})"
    return found
