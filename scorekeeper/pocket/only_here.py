"""What exists only on this phone: the pages' view of it, and the receipts that end it.

A file or a link comes with the address of its receipt, which names the version that it holds. The
page posts to that address once the copy has been handed over.
"""

from flask import Blueprint, Flask, render_template, request

from scorekeeper.store.copy_tracking import CopyTracker, OnlyHere
from scorekeeper.store.records import ListedGame
from scorekeeper.web.access import store, visit_game, visit_table

bp = Blueprint("only_here", __name__)


def install(app: Flask) -> None:
    app.extensions["store"].track_copies()
    app.register_blueprint(bp)


def _copied() -> CopyTracker:
    copied = store().copy_tracker
    assert copied
    return copied


@bp.app_template_global()
def only_here(table_id: str) -> OnlyHere:
    return _copied().only_here(table_id)


@bp.app_template_global()
def is_only_here(game_id: str) -> bool:
    return _copied().is_only_here(game_id)


@bp.app_template_global()
def listed_games(table_id: str, ids: list[str]) -> list[ListedGame]:
    return store().games.with_ids(table_id, ids)


@bp.get("/t/<table_id>/only-here")
def show(table_id: str) -> str:
    return render_template("pocket/only_here.html", table=visit_table(table_id).table)


@bp.post("/t/<table_id>/copied/<int:revision>")
def table_copied(table_id: str, revision: int) -> tuple[str, int]:
    _copied().record_table(visit_table(table_id).table.id, revision)
    return "", 204


@bp.post("/g/<game_id>/copied")
def game_copied(game_id: str) -> tuple[str, int]:
    _copied().record_game(visit_game(game_id).id, request.args.get("tag", ""))
    return "", 204
