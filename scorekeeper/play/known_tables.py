"""Finds the tables that a phone has played at, and the people there whom typed names may mean."""

from collections.abc import Sequence
from typing import NamedTuple

from scorekeeper.play.visits import TableVisit
from scorekeeper.rules.text import name_key, unaccented_name_key
from scorekeeper.store import Role, Store, Table

TABLES_COMPARED = 30


class MatchingTable(NamedTuple):
    """A table that typed names seem to belong to. `known` are the people whom they may mean."""

    table: Table
    known: list[str]
    may_add: bool


def match_names(typed: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Return the known name that each typed one probably means. Each is given out once."""
    found: dict[str, str] = {}
    # The exact spelling first, then in any letter case, then without accents.
    for key in (str, name_key, unaccented_name_key):
        unmatched = {key(each): each for each in reversed(known) if each not in found.values()}
        for name in typed:
            if name not in found and (same := unmatched.pop(key(name), "")):
                found[name] = same
    return found


def tables_to_play_at(store: Store, device: str, limit: int) -> list[Table]:
    """List the tables where this phone may start a game, the last played at first."""
    tables = store.tables.of_device(device, limit)
    return [table for table in tables if _may_add(store, device, table, Role.PLAYER)]


def tables_with_names(
    store: Store, device: str, names: Sequence[str], role: Role
) -> list[MatchingTable]:
    """List the tables that know most of these names, or most of whose people they are.

    The best match comes first, of those that the phone may add to. Adding takes this `role`.
    """
    found = []
    for table in store.tables.of_device(device, TABLES_COMPARED):
        people = [person.name for person in store.people.of_table(table.id)]
        # One whose only import was taken back is still called after its people.
        people = people or table.name.split(", ")
        known = list(match_names(names, people).values())
        if 2 * len(known) > min(len(names), len(people)):
            found.append(MatchingTable(table, known, _may_add(store, device, table, role)))
    return sorted(found, key=lambda each: (not each.may_add, -len(each.known)))


def _may_add(store: Store, device: str, table: Table, role: Role) -> bool:
    """Return whether the device has at least this role at the table, and may save there."""
    access = store.links.access(device, table.id)
    if access is None or access.role < role:
        return False
    return TableVisit(table, access.role, access.seat, access.person).may_save
