"""A table's own page: its games and settings; taking a seat; deleting."""

from collections.abc import Sequence
from datetime import UTC, datetime

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.ledger.seasons import BETWEEN_EVENINGS
from scorekeeper.ledger.summary import GameSummary, summarize
from scorekeeper.play.running_games import game_of, running_games
from scorekeeper.rules.reasons import Phrase, Refusal
from scorekeeper.rules.text import clean_text
from scorekeeper.store import LONGEST_TABLE_NAME, ListedGame, Role, StoredGame
from scorekeeper.web.access import TableVisit, device, store, visit_game, visit_table
from scorekeeper.web.addresses import local_or_home

bp = Blueprint("table", __name__)

# A table that has met for years still opens at once. Older games are a tap away.
GAMES_SHOWN = 12

NO_SUCH_SEAT = Phrase("seat.unknown", "Nobody of that name is playing now. Pick your seat again.")


@bp.get("/t/<table_id>")
def show(table_id: str) -> ResponseReturnValue:
    """Show a table's games and settings. One that was merged away leads to the one kept."""
    if not store().tables.get(table_id) and (
        kept := store().table_copies.merged_into(table_id, device())
    ):
        return redirect(url_for("table.show", table_id=kept), 303)
    return _page(visit_table(table_id), everything="all" in request.args)


@bp.post("/t/<table_id>")
def change(table_id: str) -> ResponseReturnValue:
    """Save the table's name and settings."""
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
    summaries: Sequence[GameSummary] = games
    if len(games) > len(shown) and not any(game.currency for game in summaries):
        summaries = store().summaries.of_table(visit.id)
    return render_template(
        "table/show.html",
        at=visit,
        games=shown,
        older=len(games) > len(shown),
        for_money=any(game.currency for game in summaries)
        or bool(store().payments.of_table(visit.id, 1)),
        people=store().people.of_table(visit.id),
        imports=store().imports.of_table(visit.id),
        longest_name=LONGEST_TABLE_NAME,
        **{"form": visit.table, "fault": None, **context},
    )


@bp.get("/t/<table_id>/now")
def now(table_id: str) -> ResponseReturnValue:
    """Lead this phone to its game, or to whatever else it most likely wants."""
    visit, running = visit_table(table_id), running_games(store(), table_id)
    if "replaced" in request.args:
        flash(_("A new draw has replaced that game."))
    return redirect(where_to_go(table_id, visit.role, visit.person, running), 303)


def where_to_go(table_id: str, role: Role, person: str | None, running: list[ListedGame]) -> str:
    """Return the address of what a phone at this table most likely wants now."""
    if own := game_of(person, running):
        return url_for("game.board", game_id=own.id)
    if role == Role.PLAYER and person is None and store().people.of_table(table_id):
        if len(running) == 1:
            return url_for("table.seat", game_id=running[0].id)
        return url_for("table.seat_at_table", table_id=table_id)
    if len(running) == 1:
        return url_for("game.board", game_id=running[0].id)
    latest = store().games.of_table(table_id, 1)
    if running or (role < Role.KEEPER and _waits_for_a_draw(latest)):
        return url_for("club.all_games", table_id=table_id)
    return url_for("table.show", table_id=table_id)


def _waits_for_a_draw(latest: list[ListedGame]) -> bool:
    """Tell whether the table has no game yet, or is between the rounds of a club night."""
    return not latest or (
        latest[0].round_number > 0 and datetime.now(UTC) - latest[0].updated <= BETWEEN_EVENINGS
    )


@bp.route("/g/<game_id>/seat", methods=["GET", "POST"])
def seat(game_id: str) -> ResponseReturnValue:
    visit = visit_game(game_id, Role.PLAYER)
    return _seat(visit, visit.game.names, url_for("game.board", game_id=game_id), visit.stored)


@bp.route("/t/<table_id>/seat", methods=["GET", "POST"])
def seat_at_table(table_id: str) -> ResponseReturnValue:
    visit = visit_table(table_id, Role.PLAYER)
    names = [person.name for person in store().people.of_table(table_id)]
    return _seat(visit, names, url_for("table.now", table_id=table_id))


def _seat(
    visit: TableVisit, names: Sequence[str], onward: str, game: StoredGame | None = None
) -> ResponseReturnValue:
    """Take the seat of one of these `names`, or offer each of the table's people once."""
    table_id, onward = visit.table.id, local_or_home(request.args.get("next") or onward)
    if request.method == "POST" and (name := request.form.get("name")) in ("", *names):
        store().people.take_seat(device(), table_id, name or None, game.id if game else None)
        return redirect(onward, 303)
    # On a club night everyone finds their name under their group, and lands in their own game.
    games = [
        (each.id, each.label, {who: each.names[who] for who in each.places})
        for each in running_games(store(), table_id)
    ]
    if game and not game.game.state.over:
        games.insert(0, (game.id, game.label, {game.people[n]: n for n in game.game.state.seats}))
    people = store().people.of_table(table_id)
    waiting, groups = {person.id: person.name for person in people}, []
    for game_id, label, players in games:
        if own := {who: name for who, name in players.items() if waiting.pop(who, None)}:
            groups.append((game_id, label, own))
    page = render_template(
        "table/seat.html",
        at=visit,
        game=game,
        groups=groups,
        waiting=waiting,
        taken={person.id for person in people if person.seated},
        onward=onward,
        fault=NO_SUCH_SEAT() if request.method == "POST" else None,
    )
    return page, 422 if request.method == "POST" else 200


@bp.post("/t/<table_id>/people/delete")
def unlist(table_id: str) -> ResponseReturnValue:
    """Take someone off the table's list of people."""
    visit_table(table_id, Role.KEEPER)
    store().people.unlist(table_id, request.form.get("person", ""))
    return redirect(url_for("table.show", table_id=table_id), 303)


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
    return redirect(url_for("site.home"), 303)
