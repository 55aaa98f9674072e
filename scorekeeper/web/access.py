"""Who is asking, and what they may do. Every screen of a table or a game starts here."""

from typing import NoReturn

from flask import Response, abort, current_app, redirect, request, url_for
from flask_babel import gettext as _

from scorekeeper.play.visits import GameVisit, TableVisit
from scorekeeper.store import Role, Store
from scorekeeper.web.device import device
from scorekeeper.web.errors import error_page
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.settings import settings

__all__ = [
    "GameVisit",
    "TableVisit",
    "device",
    "store",
    "visit_game",
    "visit_table",
    "visit_to_save",
]


def store() -> Store:
    found: Store = current_app.extensions["store"]
    return found


def visit_table(table_id: str, role: Role = Role.WATCH) -> TableVisit:
    """Return this phone's visit to a table, where it has at least that role.

    With no grant the answer is 404, as for no table at all. With too low a role it is 403.
    """
    access = store().links.access(device(), table_id)
    table = store().tables.get(table_id) if access else None
    if access is None or table is None:
        _abort_not_open()
    if access.role < role:
        if role == Role.KEEPER:
            abort(403, _("Only the scorekeeper can do this."))
        abort(403, _("This phone can only watch. To take part, ask for the players’ link."))
    return TableVisit(table, access.role, access.seat, access.person)


def visit_game(game_id: str, role: Role = Role.WATCH) -> GameVisit:
    """Return this phone's visit to a game, where it has at least that role at the game's table.

    The address of a game that has been merged into another redirects to the one kept.
    """
    games = store().games
    stored = games.get(game_id) or games.get(games.new_address(game_id) or "")
    if stored is None:
        _lead_on_or_404(game_id)
    at = visit_table(stored.table_id, role)
    if stored.id != game_id:
        # 307, so that a hand which was waiting on a phone is sent on too.
        abort(
            redirect(
                request.script_root + request.full_path.replace(game_id, stored.id, 1).rstrip("?"),
                307,
            )
        )
    return GameVisit(at.table, at.role, stored.name_of(at.person), at.person, stored)


def visit_to_save(game_id: str) -> GameVisit:
    """Return this phone's visit to a game, or answer 403 if it may not save hands there."""
    visit = visit_game(game_id, Role.PLAYER)
    if not visit.may_save:
        abort(403, _("At this table only the scorekeeper saves and corrects hands."))
    return visit


def _lead_on_or_404(game_id: str) -> NoReturn:
    """Lead a phone on to its next game, where a new draw has replaced the one that it shows."""
    if not (table_id := store().rounds.table_that_replaced(game_id, device())):
        _abort_not_open()
    if request.method == "POST":
        why = _("A new draw replaced this game before its first hand was saved.")
        abort(error_page(404, _("Nothing was saved"), why))
    onward = url_for("table.now", table_id=table_id, replaced=1)
    abort(Response(headers={"HX-Redirect": onward}) if wants_fragment() else redirect(onward, 303))


def _abort_not_open() -> NoReturn:
    """Answer 404, in the same words whether or not the table exists."""
    if settings().one_phone:
        abort(404)
    abort(
        404,
        _(
            "This table is not open on this phone. An address copied from a browser does not let "
            "anyone in: ask a player to tap “Invite players”, and scan the code. If you were here "
            "before, open the link again: a chat app’s own browser keeps it to itself. Or else the "
            "link has been replaced, or the game deleted."
        ),
    )
