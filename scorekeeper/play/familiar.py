"""Notices when the names typed for a new table are those of a table that the phone knows."""

from collections.abc import Sequence

from scorekeeper.ledger.likeness import without_accents
from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.names import name_key
from scorekeeper.store import Store, Table

TABLES_COMPARED = 30


def alike(typed: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """The known name that each typed one probably means. Each is given out once."""
    found: dict[str, str] = {}
    for key in (name_key, without_accents):
        keys = {each: key(each) for each in known}
        for name in typed:
            wanted = key(name)
            free = (each for each in known if keys[each] == wanted and each not in found.values())
            if name not in found and (same := next(free, "")):
                found[name] = same
    return found


def tables_to_play_at(store: Store, device: str, limit: int) -> list[Table]:
    """Where this phone may start a game. The latest comes first."""
    return [
        table
        for table in store.tables.of_device(device, limit)
        if (access := store.links.access(device, table.id))
        and TableVisit(table, access.role, access.seat, access.person).may_save
    ]


def familiar_table(
    store: Store, device: str, names: Sequence[str]
) -> tuple[Table, dict[str, str]] | None:
    """The table that knows most of these names, if that is over half, and its spelling of each."""
    matches = [
        (table, alike(names, [person.name for person in store.people.of_table(table.id)]))
        for table in tables_to_play_at(store, device, TABLES_COMPARED)
    ]
    best = max(matches, key=lambda match: len(match[1]), default=None)
    return best if best and 2 * len(best[1]) > len(names) else None
