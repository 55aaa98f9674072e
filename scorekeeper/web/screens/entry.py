"""One entry: how its numbers came about, and adding, correcting, voiding and undoing it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scorekeeper.play.corrections import correction, keep_as_played
from scorekeeper.play.saving import Accepted, Outcome, save_entry, with_current_names
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import same_name
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import Move, OpeningTotals
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.web.access import GameVisit, store, visit_game, visit_to_save
from scorekeeper.web.forms.moves import MoveForm, move_form
from scorekeeper.web.questions import question_page
from scorekeeper.web.same_people import as_the_table_spells
from scorekeeper.web.submission import read_count, read_seen, read_submission, require_same_entry

bp = Blueprint("entry", __name__, url_prefix="/g/<game_id>")


@bp.route("/entry/<int:number>", methods=["GET", "POST"])
def show(game_id: str, number: int) -> ResponseReturnValue:
    """Show how an entry's numbers came about, with the form that corrects it."""
    posted = request.values if request.method == "POST" else None
    visit = visit_game(game_id) if posted is None else _visit_to_amend(game_id, number)
    seen = visit if posted is None else visit.as_of(read_seen(posted))
    game = seen.game
    slot, line = game.locate(number) or abort(404)
    form = _form(game, line.before, slot.move.TYPE, slot.move, posted) if visit.may_save else None
    amend = partial(correction, visit.game, number)
    if posted and (outcome := _save_form(visit, form or abort(405), amend, posted)):
        return _answer(visit, outcome, posted, _on_sheet(game_id, number))
    amendments = [r for r in game.records if r.old and r.old.number == number]
    player = dict(enumerate(game.names)).get(request.args.get("player", -1, int))
    page = render_template(
        "entry/show.html",
        visit=seen,
        line=line,
        form=form,
        amendments=amendments,
        player=player,
        may_keep=keep_as_played(game, number) is not None,
    )
    return page, 422 if posted else 200


@bp.route("/add/<entry_type>", methods=["GET", "POST"])
def add(game_id: str, entry_type: str) -> ResponseReturnValue:
    """Add an entry from its form. With `before` it was forgotten, and goes in before that one."""
    posted = request.values if request.method == "POST" else None
    before = read_count(request.values, "before")
    visit = _visit_to_amend(game_id, before) if before else visit_to_save(game_id)
    seen = visit if posted is None else visit.as_of(read_seen(posted))
    game = seen.game
    later = (game.locate(before) or abort(404))[1] if before else None
    form = _form(game, later.before if later else game.state, entry_type, None, posted) or abort(
        404
    )
    if posted is None and entry_type == OpeningTotals.TYPE and game.from_paper:
        return redirect(url_for(".show", game_id=game_id, number=game.from_paper.number))

    def place(entry: dict[str, Any]) -> dict[str, Any]:
        return {"type": "insert", "before": before, "with": entry} if before else entry

    if posted and (outcome := _save_form(visit, form, place, posted)):
        onward = _on_sheet(game_id, before) if before else url_for("game.board", game_id=game_id)
        return _answer(visit, outcome, posted, onward)
    people = store().people.of_table(visit.table.id) if entry_type == "join" else []
    page = render_template("entry/add.html", visit=seen, form=form, later=later, people=people)
    return page, 422 if posted else 200


@bp.post("/entry/<int:number>/void")
def void(game_id: str, number: int) -> ResponseReturnValue:
    """Strike an entry out."""
    visit, posted = _visit_to_amend(game_id, number), request.values
    outcome = save_entry(store(), visit, {"type": "void", "entry": number}, read_submission(posted))
    return _answer(visit, outcome, posted, _on_sheet(game_id, number))


@bp.post("/entry/<int:number>/keep")
def keep(game_id: str, number: int) -> ResponseReturnValue:
    """Let a hand stand as it was played, though a correction has put one of its players out."""
    visit, posted = _visit_to_amend(game_id, number), request.values
    sent, onward = read_submission(posted), _on_sheet(game_id, number)
    entry = keep_as_played(visit.game, number)
    if entry is None:  # a second tap, or another phone, has seen to it
        return redirect(onward, 303)
    return _answer(visit, save_entry(store(), visit, entry, sent), posted, onward)


@bp.post("/entry/<int:number>/undo")
def undo(game_id: str, number: int) -> ResponseReturnValue:
    """Undo any entry, a correction too."""
    visit, posted = _visit_to_amend(game_id, number), request.values
    outcome = save_entry(store(), visit, {"type": "undo", "entry": number}, read_submission(posted))
    return _answer(visit, outcome, posted, url_for("game.board", game_id=game_id))


def _visit_to_amend(game_id: str, number: int) -> GameVisit:
    """Return the visit, once sure that entry `number` is still the one that the page showed."""
    visit = visit_to_save(game_id)
    require_same_entry(request.values, visit.game, number)
    return visit


def _form(
    game: Game,
    state: GameState,
    entry_type: str,
    move: Move | None,
    posted: Mapping[str, str] | None,
) -> TypedHand | MoveForm | None:
    if entry_type != Hand.TYPE:
        return move_form(game, state, entry_type, move, posted)
    if isinstance(move, Hand) and posted is None:
        return TypedHand.from_hand(game, state, move)
    return TypedHand(game, state, posted or {})


def _save_form(
    visit: GameVisit,
    form: TypedHand | MoveForm,
    place: Callable[[dict[str, Any]], dict[str, Any]],
    posted: Mapping[str, str],
) -> Outcome | None:
    """Save the form's entry, alone or inside an amendment. None where the form now shows errors."""
    sent = read_submission(posted)
    if isinstance(form, MoveForm) and not form.validate():
        return None
    try:
        entry = (
            _of_known_people(visit, form.entry()) if "notice_familiar" in posted else form.entry()
        )
        entry = with_current_names(entry, form.game, visit.game)
        return save_entry(store(), visit, place(entry), sent)
    except Refusal as refusal:
        form.show_error(refusal)
        return None


def _of_known_people(visit: GameVisit, entry: dict[str, Any]) -> dict[str, Any]:
    """Ask about a name that a join or a rename brings in, where the table spells it otherwise."""
    field = {"join": "player", "rename": "to"}.get(entry["type"])
    if field is None or same_name(entry[field], visit.game.names):
        return entry
    names = as_the_table_spells(
        visit.table.id, [entry[field]], besides=[*visit.stored.people.values()]
    )
    return entry | {field: names[entry[field]]}


def _answer(
    visit: GameVisit, outcome: Outcome, posted: Mapping[str, str], onward: str
) -> ResponseReturnValue:
    """Go `onward` after a save, or ask the question that it raised."""
    if isinstance(outcome, Accepted):
        return redirect(onward, 303)
    return question_page(visit, outcome, posted)


def _on_sheet(game_id: str, number: int) -> str:
    return url_for("game.sheet", game_id=game_id, _anchor=f"entry-{number}")
