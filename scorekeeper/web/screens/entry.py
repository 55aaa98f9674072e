"""One entry: how its numbers came about, and adding, correcting, voiding and undoing it."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorekeeper.rules.fields import Fields
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.replay import Slot
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Move
from scorekeeper.rules.scoring.score import Score
from scorekeeper.web.access import Visit, store, visit_game, visit_to_save
from scorekeeper.web.deciding import decide_and_save
from scorekeeper.web.forms.hand import HandForm
from scorekeeper.web.forms.moves import MoveForm, form_for
from scorekeeper.web.saving import posted_number, posted_seen

bp = Blueprint("entry", __name__, url_prefix="/g/<game_id>")


@bp.route("/entry/<int:number>", methods=["GET", "POST"])
def show(game_id: str, number: int) -> ResponseReturnValue:
    posted = request.method == "POST"
    visit = visit_to_save(game_id) if posted else visit_game(game_id)
    seen = _as_seen(visit)
    game = seen.game
    slot, line = _place(game, number)
    form = _form(game, line.before, slot.move.TYPE, slot.move) if visit.may_save else None
    if posted and _saves(visit, form or abort(405), {"type": "correct", "entry": number}):
        return _to_sheet(visit, number)
    amendments = [r for r in game.records if r.old and r.old.number == number]
    player = dict(enumerate(game.names)).get(request.args.get("player", -1, int))
    page = render_template(
        "entry/show.html", visit=seen, line=line, form=form, amendments=amendments, player=player
    )
    return page, 422 if posted else 200


@bp.route("/add/<entry_type>", methods=["GET", "POST"])
def add(game_id: str, entry_type: str) -> ResponseReturnValue:
    """With `before`, the entry was forgotten, and goes in before that one."""
    visit, posted = visit_to_save(game_id), request.method == "POST"
    seen, before = _as_seen(visit), posted_number("before")
    game = seen.game
    later = _place(game, before)[1] if before else None
    form = _form(game, later.before if later else game.score, entry_type) or abort(404)
    if posted and _saves(visit, form, {"type": "insert", "before": before} if before else None):
        return _to_sheet(visit, before) if before else _to_board(visit)
    people = store().people(visit.table.id) if entry_type == "join" else []
    page = render_template("entry/add.html", visit=seen, form=form, later=later, people=people)
    return page, 422 if posted else 200


@bp.post("/entry/<int:number>/void")
def void(game_id: str, number: int) -> ResponseReturnValue:
    visit = visit_to_save(game_id)
    decide_and_save(visit, {"type": "void", "entry": number})
    return _to_sheet(visit, number)


@bp.post("/entry/<int:number>/undo")
def undo(game_id: str, number: int) -> ResponseReturnValue:
    visit = visit_to_save(game_id)
    decide_and_save(visit, {"type": "undo", "entry": number})
    return _to_board(visit)


@bp.get("/players")
def players(game_id: str) -> str:
    return render_template("entry/players.html", visit=visit_to_save(game_id))


def _as_seen(visit: Visit) -> Visit:
    """A form is read against the game that it was drawn from, so a second try reads the same."""
    if request.method != "POST":
        return visit
    return replace(visit, stored=replace(visit.stored, game=visit.game.as_of(posted_seen())))


def _place(game: Game, number: int) -> tuple[Slot, Line]:
    return game.place(number) or abort(404)


def _form(
    game: Game, score: Score, entry_type: str, move: Move | None = None
) -> HandForm | MoveForm | None:
    if entry_type != Hand.TYPE:
        form = form_for(game, entry_type)
        return form(game, score, entry_type, move) if form else None
    if isinstance(move, Hand) and request.method != "POST":
        return HandForm.filled(game, score, move)
    return HandForm(game, score, request.form)


def _saves(visit: Visit, form: HandForm | MoveForm, amendment: dict[str, Any] | None) -> bool:
    """Save the form's entry, alone or inside an amendment. False if it is refused."""
    try:
        entry = _under_present_names(form.entry(), form.game, visit.game)
        decide_and_save(visit, {**amendment, "with": entry} if amendment else entry)
    except Refusal as refusal:
        form.blame(refusal)
        return False
    return True


def _under_present_names(entry: dict[str, Any], then: Game, now: Game) -> dict[str, Any]:
    """Someone may have been renamed while the form was open."""
    names = dict(zip(then.names, now.names, strict=False))
    if entry["type"] not in now.kind.moves or all(old == new for old, new in names.items()):
        return entry
    return now.kind.read_move(Fields(entry, lambda name: names.get(name, name))).to_json()


def _to_sheet(visit: Visit, number: int) -> ResponseReturnValue:
    return redirect(url_for("sheet.show", game_id=visit.id, _anchor=f"entry-{number}"), 303)


def _to_board(visit: Visit) -> ResponseReturnValue:
    return redirect(url_for("game.board", game_id=visit.id), 303)
