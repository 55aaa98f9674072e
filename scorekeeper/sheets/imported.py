"""What comes of reading a game from a file."""

from datetime import UTC, datetime
from typing import NamedTuple

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.table_copy import GameCopy, GameIds, Log, PersonCopy, TableCopy
from scorekeeper.ledger.upgrading import game_as_table
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import BAD_TIME
from scorekeeper.rules.reasons import Phrase, Reason, Unreadable

NOT_TEXT = Phrase(
    "import.not_text",
    "This file is damaged, or of another kind. Choose a game file (JSON), a CSV or an XLSX.",
)
IN_FIELD = Phrase("import.in_field", "The field %(field)s: %(why)s")

# Outside these years a date is a slip, and not every database or spreadsheet could hold it.
YEARS = range(1901, 3000)


class ImportedGame(NamedTuple):
    """A game that was read from a file. `warnings` are what to know before trusting it."""

    game: Game
    started: datetime | None
    warnings: tuple[Reason, ...] = ()
    whole: bool = True  # False for a sheet, which holds the figures and not the log
    ids: GameIds | None = None

    def as_table(self, salt: str, now: datetime) -> TableCopy:
        """The game as a small table. What carries no id gets one from `salt`.

        A game with ids comes from a table, and that table's file has its payments.
        """
        if not (ids := self.ids):
            return game_as_table(self.game, self.started, salt, now)
        people = {
            name: ids.people.get(name) or PersonCopy(fingerprint(salt, name), name)
            for name in self.game.names
        }
        seats = {name: person.id for name, person in people.items()}
        return TableCopy(
            ids.table,
            people={person.id: person for person in people.values()},
            games={ids.game: GameCopy(ids.game, Log.of(self.game), self.started, seats)},
            merged=ids.merged,
            whole=False,
        )


def read_time(text: object) -> datetime | None:
    """Read an ISO time, as UTC where it names no zone. Anything else gives None."""
    try:
        moment = datetime.fromisoformat(text) if isinstance(text, str) else None
    except ValueError:
        return None
    if moment is None or moment.year not in YEARS:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def time_in(fields: FieldReader, key: str) -> datetime:
    """Read a field that must hold a time."""
    if moment := read_time(fields.take(key, str)):
        return moment
    raise Unreadable(IN_FIELD(field=key, why=BAD_TIME()), key)
