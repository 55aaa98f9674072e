"""What can go wrong in the store, each with its cause in words."""

from scorekeeper.rules.reasons import Phrase, Reason
from scorekeeper.store.records import StoredGame

FULL = Phrase("store.full", "The server's disk is full.")
LOCKED = Phrase("store.locked", "The database is busy or locked by another program.")
UNREACHABLE = Phrase("store.unreachable", "The database cannot be reached.")
UNWRITABLE = Phrase("store.unwritable", "The server cannot write to its database.")
FOLDER_UNWRITABLE = Phrase("store.folder_unwritable", "The folder cannot be written to.")
DAMAGED = Phrase("store.damaged", "The file is damaged, or is not a Scorekeeper database.")
NOT_OURS = Phrase("store.not_ours", "This database belongs to another program.")
NEWER = Phrase(
    "store.newer",
    "This database was written by a newer Scorekeeper, and has been left as it is. "
    "Upgrade Scorekeeper to open it.",
)
BAD_URL = Phrase(
    "store.bad_url", "The database's address must start with sqlite:/// or postgresql://."
)
NO_DRIVER = Phrase(
    "store.no_driver", "PostgreSQL needs its driver. Install Scorekeeper with the postgres extra."
)


class StoreError(Exception):
    """A fault of the database or its setting.

    `reason` can be shown to anyone. `detail` is the driver's own message, for the host.
    """

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(f"{reason.phrase.text} ({detail})" if detail else reason.phrase.text)
        self.reason = reason
        self.detail = detail


class StoreUnavailable(StoreError):
    """The database did not answer, or refused to write. Trying the same write again is safe."""


class DamagedDatabase(StoreUnavailable):
    """The file is not a sound Scorekeeper database."""


class NewerDatabase(StoreError):
    """The schema is one that this release does not know."""


class Missing(LookupError):
    """The table, game or grant to be changed is not there: someone has just deleted it."""


class ConflictError(Exception):
    """Another phone has saved the same thing first, as entry `number` of `stored`."""

    def __init__(self, stored: StoredGame, number: int) -> None:
        super().__init__(f"entry {number} came first")
        self.stored = stored
        self.number = number
