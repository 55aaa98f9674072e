"""Reads the fields of one JSON object, and says which one is wrong."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from scorekeeper.rules.house import WANT_CURRENCY, WANT_NUMBER, Currency
from scorekeeper.rules.reasons import N_, Label, Phrase, Refusal, Unreadable
from scorekeeper.rules.text import clean_text

T = TypeVar("T")

MOST_COINS = 10**14

NOT_AN_OBJECT = Phrase("file.not_object", "This must be a JSON object with named fields.")
MISSING = Phrase("file.missing", "The field %(field)s is missing.")
UNKNOWN = Phrase("file.unknown_field", "The field %(field)s has no meaning here.")
WRONG_TYPE = Phrase("file.wrong_type", "The field %(field)s must hold %(wanted)s.")
NOT_A_CHOICE = Phrase(
    "file.choice", "The field %(field)s cannot be %(value)s. The choices are %(choices)s."
)
NAMED_TWICE = Phrase("file.named_twice", "%(name)s is named twice.")

_WANTED = {
    str: N_("text"),
    int: N_("a whole number"),
    bool: N_("true or false"),
    list: N_("a list"),
    dict: N_("an object with named fields"),
}


class FieldReader:
    """Takes the fields of a JSON object one by one, and refuses any that is missing or wrong.

    `resolve_name` turns a name as written into the name that its player has now.
    """

    def __init__(self, data: object, resolve_name: Callable[[str], str]) -> None:
        if not isinstance(data, Mapping):
            raise Unreadable(NOT_AN_OBJECT())
        self._unread = {key: value for key, value in data.items() if value is not None}
        self.resolve_name = resolve_name

    def __contains__(self, key: str) -> bool:
        return key in self._unread

    def take(self, key: str, wanted: type[T], default: T | None = None) -> T:
        """Read a field of this type. Without a `default` it is required."""
        if key not in self._unread:
            if default is None:
                raise Unreadable(MISSING(field=key), field=key)
            return default
        return _typed(key, self._unread.pop(key), wanted)

    def number(self, key: str, low: int, high: int) -> int:
        return within(self.take(key, int), low, high, key)

    def text(self, key: str, longest: int, default: str | None = None) -> str:
        return _in_field(key, lambda: clean_text(self.take(key, str, default), longest))

    def choice(self, key: str, choices: Mapping[str, Any] | tuple[str, ...]) -> str:
        value = self.take(key, str)
        if value not in choices:
            shown = clean_text(value[:40], 80)
            raise Unreadable(NOT_A_CHOICE(field=key, value=shown, choices=list(choices)), key)
        return value

    def name(self, key: str) -> str:
        return _in_field(key, lambda: self.resolve_name(self.take(key, str)))

    def names(self, key: str) -> tuple[str, ...]:
        return self._distinct(key, self.take(key, list, []))

    def texts(self, key: str) -> list[str]:
        return [_typed(key, text, str) for text in self.take(key, list)]

    def by_name(self, key: str, wanted: type[T]) -> dict[str, T]:
        """Read an object that has a value of this type for each player's name."""
        given = self.take(key, dict, {})
        names = self._distinct(key, list(given))
        return {
            name: _typed(f"{key}.{name}", value, wanted)
            for name, value in zip(names, given.values(), strict=True)
            if value is not None
        }

    def currency(self, key: str) -> str:
        try:
            return str(Currency().read(self.take(key, str)))
        except ValueError:
            raise Unreadable(WANT_CURRENCY(), key) from None

    def coins(self, key: str) -> dict[str, int]:
        """Read an object that has a sum of money for each player's name."""
        given = self.by_name(key, int)
        return {name: within(n, -MOST_COINS, MOST_COINS, key, name) for name, n in given.items()}

    def finish(self) -> None:
        """Refuse any field that was not read, so that a misspelt one is not dropped in silence."""
        for key in self._unread:
            raise Unreadable(UNKNOWN(field=clean_text(str(key)[:40], 80)))

    def refuse_misspelling_of(self, key: str) -> None:
        """Refuse an unread field that looks like `key`, where other unknown ones are ignored."""
        for near in get_close_matches(key, [str(other).lower() for other in self._unread], 1, 0.8):
            raise Unreadable(UNKNOWN(field=clean_text(near, 80)))

    def _distinct(self, key: str, written: list[object]) -> tuple[str, ...]:
        names: dict[str, None] = {}
        for text in written:
            name = self.resolve_name(_typed(key, text, str))
            if name in names:
                raise Unreadable(NAMED_TWICE(name=name), key)
            names[name] = None
        return tuple(names)


def within(number: int, low: int, high: int, field: str, player: str | None = None) -> int:
    """Return the number, or refuse it if it is outside `low` to `high`."""
    if not low <= number <= high:
        raise Unreadable(WANT_NUMBER(low=low, high=high), field, player)
    return number


def _typed(key: str, value: object, wanted: type[T]) -> T:
    if isinstance(value, tuple):
        value = list(value)
    # True is an int to Python, but no total.
    if not isinstance(value, wanted) or (isinstance(value, bool) and wanted is not bool):
        raise Unreadable(WRONG_TYPE(field=key, wanted=Label(_WANTED[wanted])), key)
    return value


def _in_field(key: str, read: Callable[[], T]) -> T:
    try:
        return read()
    except Refusal as refusal:
        refusal.field = key
        raise
