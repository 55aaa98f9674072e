"""The game screen: the scoreboard, and saving, previewing and reporting a hand."""

import json
from typing import Any

from flask import Blueprint, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import NO_REPORT
from scorekeeper.store import Conflict, Role, StoredGame
from scorekeeper.web.access import Visit, store, visit_game, visit_to_save
from scorekeeper.web.board import render_board
from scorekeeper.web.deciding import Undecided, decide_and_save
from scorekeeper.web.forms.hand import HandForm
from scorekeeper.web.responses import in_page
from scorekeeper.web.saving import posted_number, posted_seen

bp = Blueprint("game", __name__, url_prefix="/g/<game_id>")

NO_SEAT = Phrase("report.no_seat", "Pick your seat first.")
TOO_LATE = Phrase(
    "report.too_late",
    "That hand was saved before your total arrived. Check it on the sheet.",
)


@bp.app_errorhandler(Undecided)
def ask(undecided: Undecided) -> ResponseReturnValue:
    return undecided.page


@bp.get("")
def board(game_id: str) -> str:
    return render_board(visit_game(game_id), whole=True)


@bp.get("/poll")
def poll(game_id: str) -> ResponseReturnValue:
    """204 while nothing is new. With `bare`, news is only a 200: the page fetches itself."""
    visit = visit_game(game_id)
    if posted_number("pulse") == visit.stored.pulse:
        return "", 204
    return "" if "bare" in request.args else render_board(visit, whole=False)


@bp.post("/hand")
def save_hand(game_id: str) -> ResponseReturnValue:
    visit = visit_to_save(game_id)
    form = HandForm(visit.game, visit.game.score, request.form)
    try:
        saved = decide_and_save(visit, _false_call(form) or form.entry())
    except Refusal as refusal:
        return _refused(visit, form, refusal)
    # A hand that replaced another stands where that one stood, and the next in a queue follows it.
    return _saved(visit, saved.stored, posted_seen() if posted_number("replace") else saved.number)


@bp.post("/report")
def report(game_id: str) -> ResponseReturnValue:
    """A player's own total or cards, for whoever saves the hand."""
    visit = visit_game(game_id, Role.PLAYER)
    if visit.seat is None:
        raise Unreadable(NO_SEAT())
    form, seen = HandForm(visit.game, visit.game.score, request.form), posted_seen()
    try:
        form.check_own(visit.seat)
        own = form.own(visit.seat)
        if not own and visit.seat not in store().reports(game_id):
            raise Unreadable(NO_REPORT(name=visit.seat), player=visit.seat)
        store().report(
            game_id, visit.seat, json.dumps(own, ensure_ascii=False) if own else None, seen=seen
        )
    except Conflict:
        return _refused(visit, form, Unreadable(TOO_LATE()))
    except Refusal as refusal:
        return _refused(visit, form, refusal)
    return _saved(visit, store().game(game_id), seen)


@bp.post("/preview")
def preview(game_id: str) -> str:
    """The outcome of a hand that is not saved yet: the next, a corrected or a forgotten one."""
    visit = visit_to_save(game_id)
    game, corrected, before = visit.game, posted_number("entry"), posted_number("before")
    try:
        entry = HandForm(game, game.score, request.form).entry()
        if corrected:
            entry = {"type": "correct", "entry": corrected, "with": entry}
        elif before:
            entry = {"type": "insert", "before": before, "with": entry}
        after = game.add(entry)
    except Refusal as refusal:
        return render_template("game/preview.html", refusal=refusal)
    place = after.place(corrected or after.version)
    return render_template("game/preview.html", line=place and place[1])


def _false_call(form: HandForm) -> dict[str, Any] | None:
    points = posted_number("penalty")
    if points is None or form.leader is None:
        return None
    return {"type": "adjust", "player": form.leader, "points": points, "reason": _("False call")}


def _saved(visit: Visit, stored: StoredGame | None, number: int) -> ResponseReturnValue:
    if not in_page():
        return redirect(url_for(".board", game_id=visit.id), 303)
    response = make_response(render_board(visit, whole=False, stored=stored))
    response.headers["X-Entry"] = str(number)
    return response


def _refused(visit: Visit, form: HandForm, refusal: Refusal) -> ResponseReturnValue:
    form.blame(refusal)
    if in_page():
        return render_template("game/refused_part.html", visit=visit, form=form), 422
    return render_template("game/refused.html", visit=visit, form=form), 422
