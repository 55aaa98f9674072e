"""How large a table may grow, so that its file can always be imported.

A table's size is at least the bytes of its file. What costs more to read than its bytes counts
for more, so this one limit also bounds the time and the memory of an import.
"""

from collections.abc import Collection
from typing import NamedTuple

from scorekeeper.ledger.ids import LONGEST_ID
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.table_copy import GameCopy, ImportedFile, TableCopy, compact_json
from scorekeeper.rules.reasons import Illegal, Phrase

MEGABYTE = 1_000_000

# What one record counts for, in bytes. `UNDOING` is what a payment gains when it is undone.
TABLE = 1000
PERSON = SEASON = 4000
POINTER = 2 * LONGEST_ID + 25
UNDOING = 290

FULL = Phrase(
    "table.full",
    "This does not fit: a table holds %(most)s MB here, so that its backup can always be read. Use "
    "a new table, or delete old games.",
)


class Room(NamedTuple):
    """The limits on a table's size, in bytes.

    Nothing new may begin past `full`. Games in play and payments may go on up to `most`.
    """

    full: int
    most: int

    def require(self, size: int, *, finishing: bool = False) -> None:
        """Raise `Illegal` if a table of this size is too large. `finishing` allows the reserve."""
        if size > (self.most if finishing else self.full):
            raise Illegal(FULL(most=self.full // MEGABYTE))


ON_A_SERVER = Room(120 * MEGABYTE, 130 * MEGABYTE)
ON_A_PHONE = Room(20 * MEGABYTE, 22 * MEGABYTE)


def of_game(log_size: int, names: Collection[str], label: str, note: str) -> int:
    """Return what a game counts for. `log_size` comes from `table_copy.log_size`."""
    return log_size + _of_seats(names) + len(compact_json([label, note])) + 350


def of_game_copy(game: GameCopy) -> int:
    return of_game(game.log.size, game.people, game.label, game.note)


def of_result(result: Result) -> int:
    """Return what a past result counts for. Its players must be names, not ids."""
    return _of_seats(result.totals) + len(compact_json([result.totals, result.places])) + 150


def of_payment(payment: Payment) -> int:
    texts = compact_json([payment.id, payment.by, payment.during, payment.renamed])
    return len(texts) + 2 * LONGEST_ID + 150 + UNDOING * bool(payment.undone)


def of_import(file: ImportedFile) -> int:
    return len(compact_json([file.name, file.brought, file.reading])) + 150


def of_table(table: TableCopy) -> int:
    """Return a table's size: the sum of what each of its records counts for."""
    return (
        TABLE
        + sum(PERSON + len(compact_json(person.other_names)) for person in table.people.values())
        + sum(map(of_game_copy, table.games.values()))
        + sum(of_result(each.result) for each in table.results.values())
        + SEASON * len(table.seasons)
        + sum(map(of_payment, table.payments.values()))
        + sum(map(of_import, table.imported.values()))
        + sum(len(former) + len(kept) + 25 for former, kept in table.merged.items())
        + sum(len(own) + 15 for own in table.deleted)
    )


def _of_seats(names: Collection[str]) -> int:
    """Return what a list of names counts for, with a person's id for each."""
    return len(compact_json(list(names))) + (LONGEST_ID + 3) * len(names)
