"""A club night: every running game on one screen, a draw, and a final."""

import random
from collections.abc import Mapping
from datetime import UTC, datetime

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.ledger.ids import fingerprint
from scorekeeper.play.league import TONIGHT, League
from scorekeeper.play.tonight import LATEST_GAMES, draw, running_games, start_games, under_way
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Role
from scorekeeper.web.access import store, visit_table
from scorekeeper.web.forms.club import USUAL_GAME, DrawForm, FinalForm
from scorekeeper.web.submission import read_key, read_local_time

bp = Blueprint("club", __name__)


@bp.get("/t/<table_id>/big")
def all_games(table_id: str) -> ResponseReturnValue:
    visit, latest = visit_table(table_id), store().games.of_table(table_id, LATEST_GAMES)
    state = fingerprint(store().links.change_counts([game.id for game in latest]))
    if request.args.get("seen") == state:
        return "", 204
    league = League.load(store(), table_id)
    running = [store().games.get(game.id) for game in under_way(latest)]
    return render_template(
        "club/all_games.html",
        at=visit,
        state=state,
        games=[stored for stored in running if stored],
        shown=league.standings(period=TONIGHT) if league.plays_tonight(datetime.now(UTC)) else None,
    )


@bp.route("/t/<table_id>/draw", methods=["GET", "POST"])
def draw_games(table_id: str) -> ResponseReturnValue:
    visit, league = visit_table(table_id, Role.KEEPER), League.load(store(), table_id)
    game_type, evening = _game_type(league, request.args.get("game")), league.evening
    since = evening and evening.starts
    there = {who for game in league.games if since and game.started >= since for who in game.places}
    people = sorted(store().people.of_table(table_id), key=lambda person: person.name.casefold())
    names = [person.name for person in people]
    form = DrawForm.build(game_type, names, [each.name for each in people if each.id in there])
    if form.validate_on_submit():
        # Seeded by the form's key, so that a second tap draws the same games and adds none.
        games = draw(form.present(), int(form.size.data), random.Random(read_key(request.form)))
        groups = {_("Group %(number)s", number=n): each for n, each in enumerate(games, 1)}
        _start(table_id, game_type, groups, request.form)
        return redirect(url_for("club.all_games", table_id=table_id), 303)
    running = running_games(store(), table_id)
    page = render_template("club/draw.html", at=visit, form=form, running=running)
    return page, 422 if form.is_submitted() else 200


@bp.route("/t/<table_id>/final", methods=["GET", "POST"])
def final(table_id: str) -> ResponseReturnValue:
    visit, league = visit_table(table_id, Role.KEEPER), League.load(store(), table_id)
    game_type = _game_type(league, request.args.get("game"))
    shown = league.standings(game_type.key, TONIGHT)
    names = [shown.names[row.player] for row in shown.rows]
    # All who tie for the last place are ticked: the table settles that, and not their order here.
    top = [name for name, row in zip(names, shown.rows, strict=True) if row.rank <= USUAL_GAME]
    form = FinalForm.build(game_type, names, top)
    if form.validate_on_submit():
        try:
            (game_id,) = _start(table_id, game_type, {_("Final"): form.people.data}, request.form)
        except Refusal as refusal:
            form.show_error(refusal)
        else:
            return redirect(url_for("game.board", game_id=game_id), 303)
    running = running_games(store(), table_id)
    page = render_template(
        "club/final.html", at=visit, form=form, league=league, shown=shown, running=running
    )
    return page, 422 if form.is_submitted() else 200


def _game_type(league: League, wanted: str | None) -> GameType:
    latest = league.games[0].game_type if league.games else next(iter(GAME_TYPES))
    return GAME_TYPES.get(wanted or latest) or abort(404)


def _start(
    table_id: str, game_type: GameType, games: Mapping[str, list[str]], posted: Mapping[str, str]
) -> list[str]:
    latest = store().games.of_table(table_id, 1)
    now = read_local_time(posted, latest[0].started if latest else None)
    return start_games(store(), table_id, game_type, games, key=read_key(posted), now=now)
