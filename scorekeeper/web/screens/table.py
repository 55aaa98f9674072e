"""A table's own page: its games and settings; taking a seat; deleting."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.ledger.summary import summarize
from scorekeeper.play.tonight import running_games
from scorekeeper.rules.names import clean_text
from scorekeeper.rules.reasons import Phrase, Refusal
from scorekeeper.store import LONGEST_TABLE_NAME, Role
from scorekeeper.web.access import TableVisit, device, store, visit_game, visit_table
from scorekeeper.web.addresses import local_or_home

bp = Blueprint("table", __name__)

# A table that has met for years still opens at once. Older games are a tap away.
GAMES_SHOWN = 12

NO_SUCH_SEAT = Phrase("seat.unknown", "Nobody of that name is playing now. Pick your seat again.")


@bp.get("/t/<table_id>")
def show(table_id: str) -> ResponseReturnValue:
    if not store().tables.get(table_id) and (
        heir := store().table_copies.successor(table_id, device())
    ):
        return redirect(url_for("table.show", table_id=heir), 303)
    return _page(visit_table(table_id), everything="all" in request.args)


@bp.post("/t/<table_id>")
def change(table_id: str) -> ResponseReturnValue:
    visit = visit_table(table_id, Role.KEEPER)
    typed = request.form.get("name", "")
    switches = {key: key in request.form for key in ("players_may_save", "pays_as_it_goes")}
    try:
        name = clean_text(typed, LONGEST_TABLE_NAME)
    except Refusal as refusal:
        return _page(visit, form={"name": typed, **switches}, fault=refusal.reason), 422
    store().tables.change(table_id, name=name, **switches)
    flash(_("The table’s settings are saved."))
    return redirect(url_for("table.show", table_id=table_id), 303)


def _page(visit: TableVisit, *, everything: bool = False, **context: object) -> str:
    games = store().games.of_table(visit.id, limit=None if everything else GAMES_SHOWN + 1)
    shown = games if everything else games[:GAMES_SHOWN]
    summaries = [game.summary for game in games]
    if len(games) > len(shown) and not any(game.currency for game in summaries):
        summaries = store().summaries.of_table(visit.id)
    return render_template(
        "table/show.html",
        at=visit,
        games=shown,
        older=len(games) > len(shown),
        for_money=any(game.currency for game in summaries)
        or bool(store().payments.of_table(visit.id, 1)),
        longest_name=LONGEST_TABLE_NAME,
        **{"form": visit.table, "fault": None, **context},
    )


@bp.route("/g/<game_id>/seat", methods=["GET", "POST"])
def seat(game_id: str) -> ResponseReturnValue:
    visit = visit_game(game_id, Role.PLAYER)
    onward = local_or_home(request.args.get("next") or url_for("game.board", game_id=game_id))
    fault = None
    if request.method == "POST":
        name = request.form.get("name")
        if name == "" or name in visit.game.names:
            store().people.take_seat(device(), visit.table.id, name or None, game_id)
            return redirect(onward, 303)
        fault = NO_SUCH_SEAT()
    taken = {person.id for person in store().people.of_table(visit.table.id) if person.seated}
    # On a club night everyone finds their name here, and lands in their own game.
    games = [
        (game.id, game.label, {game.summary.names[who]: who for who in game.summary.places})
        for game in running_games(store(), visit.table.id)
    ]
    if game_id not in (game[0] for game in games):
        people = {name: visit.stored.people[name] for name in visit.game.state.seats}
        games.insert(0, (game_id, visit.stored.label, people))
    page = render_template(
        "table/seat.html", at=visit, games=games, taken=taken, onward=onward, fault=fault
    )
    return page, 422 if fault else 200


@bp.route("/g/<game_id>/delete", methods=["GET", "POST"])
def delete_game(game_id: str) -> ResponseReturnValue:
    visit = visit_game(game_id, Role.KEEPER)
    if request.method != "POST":
        summary = summarize(visit.game, game_id, visit.stored.started, visit.stored.people)
        return render_template("table/delete_game.html", at=visit, summary=summary)
    store().games.delete(game_id)
    flash(_("The game is deleted."))
    return redirect(url_for("table.show", table_id=visit.table.id), 303)


@bp.route("/t/<table_id>/delete", methods=["GET", "POST"])
def delete(table_id: str) -> ResponseReturnValue:
    visit = visit_table(table_id, Role.KEEPER)
    if request.method != "POST":
        return render_template(
            "table/delete.html", at=visit, games=store().games.of_table(table_id)
        )
    store().tables.delete(table_id)
    flash(_("The table is deleted."))
    return redirect(url_for("home.index"), 303)
