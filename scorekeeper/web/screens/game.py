"""The game screen: the scoreboard, its news, and the preview of a hand."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from scorekeeper.play.corrections import correction
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.web.access import visit_game, visit_to_save
from scorekeeper.web.board import render_board
from scorekeeper.web.news import render_news
from scorekeeper.web.submission import read_count

bp = Blueprint("game", __name__, url_prefix="/g/<game_id>")


@bp.get("")
def board(game_id: str) -> str:
    return render_board(visit_game(game_id), whole=True)


@bp.get("/poll")
def poll(game_id: str) -> ResponseReturnValue:
    """204 while nothing is new. With `bare`, news is only a 200: the page fetches itself."""
    visit = visit_game(game_id)
    if read_count(request.args, "pulse") == visit.stored.change_count:
        return "", 204
    return "" if "bare" in request.args else render_news(visit, request.args.get("shape"))


@bp.post("/preview")
def preview(game_id: str) -> str:
    """The outcome of a hand that is not saved yet: the next, a corrected or a forgotten one."""
    game = visit_to_save(game_id).game
    corrected, before = read_count(request.args, "entry"), read_count(request.args, "before")
    try:
        entry = TypedHand(game, _state_at_hand(game), request.form).entry()
        if corrected:
            entry = correction(game, corrected, entry)
        elif before:
            entry = {"type": "insert", "before": before, "with": entry}
        after = game.add(entry)
    except Refusal as refusal:
        return render_template("game/preview.html", refusal=refusal)
    found = after.locate(corrected or after.version)
    return render_template("game/preview.html", line=found and found[1])


@bp.get("/melds")
def melds(game_id: str) -> str:
    """The best melds of the cards that one player has picked so far, and what they leave."""
    game = visit_game(game_id).game
    hand, rules = game.game_type.hand, _state_at_hand(game).rules
    if not hand.HAS_MELDS:
        abort(404)
    try:
        shown = read_shown(request.args.get("cards", ""))
        laid_out = hand.lay_out(shown, rules)
    except Refusal as refusal:
        return render_template("game/melds.html", refusal=refusal)
    if "ended" not in request.args:
        return render_template("game/melds.html", laid_out=laid_out, total=laid_out.total)
    total = hand.count(shown, rules, laid_out.finish) if laid_out.finish else None
    return render_template("game/melds.html", laid_out=laid_out, total=total or "", ended=True)


def _state_at_hand(game: Game) -> GameState:
    """The game before the hand that is being typed, which `entry` or `before` may place."""
    number = read_count(request.args, "entry") or read_count(request.args, "before")
    found = game.locate(number) if number else None
    return found[1].before if found else game.state
