"""The log: every entry as it was made, with what it replaced."""

from flask import Blueprint, render_template

from scorekeeper.web.access import visit_game

bp = Blueprint("log", __name__)


@bp.get("/g/<game_id>/log")
def show(game_id: str) -> str:
    return render_template("sheet/log.html", visit=visit_game(game_id))
