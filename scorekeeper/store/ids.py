"""Random ids."""

import secrets

from scorekeeper.ledger.ids import ID

# No vowels, so that no id spells a word, and nothing that a chat app takes for punctuation.
_LETTERS = "23456789bcdfghjkmnpqrstvwxz"


def new_id(length: int = 14) -> str:
    """66 bits by default. An id only names a thing; it opens nothing."""
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def new_token() -> str:
    """A link's secret: 128 bits."""
    return new_id(27)


def safe_id(text: str) -> str:
    """An id from an address, fit for a query. Junk, which a driver may reject, finds nothing."""
    return text if ID.fullmatch(text) else ""
