"""The sheet, in its three views: the hands, the chart of the running totals, and the log."""

from flask import Blueprint, render_template

from scorekeeper.sheets.chart import Chart
from scorekeeper.sheets.model import Sheet
from scorekeeper.web.access import visit_game
from scorekeeper.web.colours import game_colours
from scorekeeper.web.language import words

bp = Blueprint("sheet", __name__, url_prefix="/g/<game_id>")


@bp.get("/sheet")
def show(game_id: str) -> str:
    return render_template("sheet/show.html", visit=visit_game(game_id), view="hands")


@bp.get("/chart")
def chart(game_id: str) -> str:
    visit = visit_game(game_id)
    sheet = Sheet.of(visit.game, visit.stored.started, colours=game_colours(visit.stored))
    drawn = Chart(sheet, rtl=words().rtl)
    return render_template("sheet/show.html", visit=visit, view="chart", sheet=sheet, chart=drawn)


@bp.get("/log")
def log(game_id: str) -> str:
    return render_template("sheet/show.html", visit=visit_game(game_id), view="log")
