"""Starting a game: from nothing, with a table's people, or as a rematch."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.rules.game import Game
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Role
from scorekeeper.web.access import TableVisit, device, store, visit_table, visit_to_save
from scorekeeper.web.forms.new_game import NewGameForm, summed_up
from scorekeeper.web.limits import count_new_table
from scorekeeper.web.saving import posted_key

bp = Blueprint("new_game", __name__)

GAMES_RECALLED = 10
TABLES_OFFERED = 3


@bp.route("/new", methods=["GET", "POST"])
def form() -> ResponseReturnValue:
    at_table = _table()
    recent = store().games_of(at_table.id, GAMES_RECALLED) if at_table else []
    kind = _kind(recent[0].kind if recent else None)
    last = store().game(recent[0].id) if recent else None
    alike = next((store().game(game.id) for game in recent if game.kind == kind.key), None)
    rules = alike.game.rules if alike else kind.rules()
    new = NewGameForm(kind, _stayed(last.game) if last else [], rules)
    if posted := request.method == "POST":
        try:
            rules = new.rules()
            return _start(at_table, new.game())
        except Refusal as refusal:
            new.form.blame(refusal)
    page = render_template(
        "home/new_game.html",
        kind=kind,
        new=new,
        summary=summed_up(kind, rules),
        table=at_table and at_table.table,
        people=store().people(at_table.id) if at_table else [],
        tables=[] if at_table else store().tables_of(device(), TABLES_OFFERED),
    )
    return page, 422 if posted else 200


@bp.post("/new/summary")
def summary() -> str:
    kind = _kind(None)
    try:
        said = summed_up(kind, NewGameForm(kind, [], kind.rules()).rules())
    except Refusal as refusal:
        said = [refusal.reason]
    return render_template("home/rules_summary.html", summary=said)


@bp.post("/g/<game_id>/rematch")
def rematch(game_id: str) -> ResponseReturnValue:
    """The same people and rules. Two phones that both ask get the same new game."""
    visit = visit_to_save(game_id)
    old = visit.game
    game = Game.start(old.kind.key, _stayed(old), old.rules.to_json())
    stored = store().create_game(visit.table.id, game, device=device(), key=f"rematch:{game_id}")
    return redirect(url_for("game.board", game_id=stored.id), 303)


def _table() -> TableVisit | None:
    if not (table_id := request.args.get("table")):
        return None
    visit = visit_table(table_id, Role.PLAYER)
    if not visit.may_save:
        abort(403, _("At this table only the scorekeeper starts a game."))
    return visit


def _kind(otherwise: str | None) -> Kind:
    return KINDS.get(request.args.get("game") or otherwise or next(iter(KINDS))) or abort(404)


def _stayed(game: Game) -> list[str]:
    """Who is still at the table, in their seats."""
    score = game.score
    stayed = [n for n in score.seats if n not in score.out or score.out[n].how != "leave"]
    return (stayed if len(stayed) > 1 else list(score.seats))[: game.kind.most_players]


def _start(at_table: TableVisit | None, game: Game) -> ResponseReturnValue:
    if at_table is None:
        count_new_table()
    table_id = at_table.id if at_table else None
    stored = store().create_game(table_id, game, device=device(), key=posted_key())
    if "paper" in request.form:
        return redirect(url_for("entry.add", game_id=stored.id, entry_type="paper"), 303)
    return redirect(url_for("game.board", game_id=stored.id), 303)
