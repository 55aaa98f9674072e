"""A table's history: each player's figures in each kind of game, and the latest results."""

from flask import Blueprint, render_template

from scorekeeper.rules.history.digest import standings
from scorekeeper.web.access import store, visit_table
from scorekeeper.web.screens.settle import names_today

bp = Blueprint("history", __name__)

RESULTS_SHOWN = 8


@bp.get("/t/<table_id>/history")
def show(table_id: str) -> str:
    visit, games = visit_table(table_id), store().digests(table_id)
    played = [game for game in games if game.tallies]
    names = names_today(table_id, games)
    return render_template(
        "history/show.html",
        at=visit,
        names=names,
        standings=standings(played),
        results=[(game, [names[who] for who in game.winners]) for game in played[:RESULTS_SHOWN]],
    )
