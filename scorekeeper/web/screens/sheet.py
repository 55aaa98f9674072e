"""The sheet: each entry's points and the running totals."""

from flask import Blueprint, render_template

from scorekeeper.web.access import visit_game

bp = Blueprint("sheet", __name__)


@bp.get("/g/<game_id>/sheet")
def show(game_id: str) -> str:
    return render_template("sheet/show.html", visit=visit_game(game_id))
