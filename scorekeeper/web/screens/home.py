"""Home: start a game, or go back to one of this browser's."""

from flask import Blueprint, render_template, request

from scorekeeper.play.known_tables import tables_to_play_at
from scorekeeper.web.access import device, store
from scorekeeper.web.settings import settings

bp = Blueprint("home", __name__)

GAMES_SHOWN = 8
TABLES_SHOWN = 30
TABLES_TRIED = 5


@bp.get("/")
def index() -> str:
    return render_template(
        "home/index.html",
        last_table=next(iter(tables_to_play_at(store(), device(), TABLES_TRIED)), None),
        games=store().games.recent(device(), GAMES_SHOWN),
        # On one phone no link leads to a table, so this list is the only way in.
        tables=store().tables.of_device(device(), None if settings().one_phone else TABLES_SHOWN),
        offers_pocket=request.is_secure and settings().pocket,
    )
