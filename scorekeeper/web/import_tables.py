"""The tables that this phone may bring games and results into."""

from flask import abort
from flask_babel import gettext as _

from scorekeeper.store import Role, Table
from scorekeeper.web.access import TableVisit, device, store, visit_table

TABLES_OFFERED = 12


def tables_offered(wanted: str, role: Role) -> list[Table]:
    """Where this phone has that role and may save. The table that it came from is first."""
    latest = (table.id for table in store().tables.of_device(device(), TABLES_OFFERED))
    ids = (own for own in dict.fromkeys([wanted, *latest]) if store().links.access(device(), own))
    return [at.table for at in map(visit_table, ids) if at.may_save and at.role >= role]


def visit_to_add_to(table_id: str | None, role: Role = Role.PLAYER) -> TableVisit | None:
    """None stands for a new table."""
    if not table_id:
        return None
    if not (visit := visit_table(table_id, role)).may_save:
        abort(403, _("At this table only the scorekeeper can import a game."))
    return visit
