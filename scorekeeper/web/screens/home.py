"""Home: start a game, or go back to one of this browser's."""

from flask import Blueprint, render_template

from scorekeeper.web.access import device, store

bp = Blueprint("home", __name__)

GAMES_SHOWN = 8
TABLES_SHOWN = 30


@bp.get("/")
def index() -> str:
    return render_template(
        "home/index.html",
        games=store().recent_games(device(), GAMES_SHOWN),
        tables=store().tables_of(device(), TABLES_SHOWN),
    )
