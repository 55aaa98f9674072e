"""Opening a table's link: the browser gets a lasting grant, and an address with no token in it."""

from flask import Blueprint, Response, abort, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.store import Role
from scorekeeper.web import limits
from scorekeeper.web.access import device, store, visit_table
from scorekeeper.web.responses import keep_secret

bp = Blueprint("join", __name__)


@bp.get("/j/<token>")
def follow(token: str) -> ResponseReturnValue:
    limits.refuse_guessing()
    table = store().open_link(token, device())
    if table is None:
        limits.count_wrong_link()
        abort(
            404,
            _(
                "This link opens no table. It may have been cut short or replaced, or the table "
                "deleted. Ask a player to tap Share, and scan the code."
            ),
        )
    visit = visit_table(table.id)
    latest = next(iter(store().games_of(table.id, limit=1)), None)
    if latest is None or latest.over:
        return redirect(url_for("table.show", table_id=table.id), 303)
    needs_seat = visit.role == Role.PLAYER and visit.seat is None
    return redirect(url_for("table.seat" if needs_seat else "game.board", game_id=latest.id), 303)


@bp.after_request
def _hide(response: Response) -> Response:
    return keep_secret(response)
