"""Who is asking, and what they may do. Every screen of a table or a game starts here."""

from dataclasses import dataclass
from typing import NoReturn

from flask import abort, current_app
from flask_babel import gettext as _

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store, StoredGame, Table
from scorekeeper.web.device import device

__all__ = ["TableVisit", "Visit", "device", "store", "visit_game", "visit_table", "visit_to_save"]


@dataclass(frozen=True, slots=True)
class TableVisit:
    """This browser at a table."""

    table: Table
    role: Role
    # Whose phone this is: their name here, and their id at the table.
    seat: str | None
    person: str | None

    @property
    def id(self) -> str:
        return self.table.id

    @property
    def may_save(self) -> bool:
        return self.role == Role.KEEPER or (
            self.role == Role.PLAYER and self.table.players_may_save
        )


@dataclass(frozen=True, slots=True)
class Visit(TableVisit):
    """This browser at one of a table's games. `id` is the game's."""

    stored: StoredGame

    @property
    def id(self) -> str:
        return self.stored.id

    @property
    def game(self) -> Game:
        return self.stored.game


def store() -> Store:
    found: Store = current_app.extensions["store"]
    return found


def visit_table(table_id: str, role: Role = Role.WATCH) -> TableVisit:
    """Without a grant the answer is 404, as for no table at all; with too low a one, 403."""
    access = store().access(device(), table_id)
    table = store().table(table_id) if access else None
    if access is None or table is None:
        _not_open()
    if access.role < role:
        if role == Role.KEEPER:
            abort(403, _("Only the scorekeeper can do this."))
        abort(403, _("This phone can only watch. To take part, ask for the players’ link."))
    return TableVisit(table, access.role, access.seat, access.person)


def visit_game(game_id: str, role: Role = Role.WATCH) -> Visit:
    stored = store().game(game_id)
    if stored is None:
        _not_open()
    at = visit_table(stored.table_id, role)
    return Visit(at.table, at.role, stored.name_of(at.person), at.person, stored)


def visit_to_save(game_id: str) -> Visit:
    visit = visit_game(game_id, Role.PLAYER)
    if not visit.may_save:
        abort(403, _("At this table only the scorekeeper saves and corrects hands."))
    return visit


def _not_open() -> NoReturn:
    abort(
        404,
        _(
            "This table is not open on this phone. An address copied from a browser does not let "
            "anyone in: ask a player to tap Share, and scan the code. If you were here before, "
            "the link has been replaced or the game deleted."
        ),
    )
