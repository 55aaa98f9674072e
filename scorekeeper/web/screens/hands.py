"""Saving hands: one, or a phone's whole queue."""

from collections.abc import Mapping
from dataclasses import replace

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, NotFound

from scorekeeper.play.conflicts import figures_of
from scorekeeper.play.queues import QueueSaved, save_queue, withdraw
from scorekeeper.play.reports import record_complete_set
from scorekeeper.play.saving import Accepted, save
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.reasons import Refusal
from scorekeeper.web.access import store, visit_to_save
from scorekeeper.web.news import answer_saved
from scorekeeper.web.qr import qr_code
from scorekeeper.web.questions import question_page, refusal_page, render_question
from scorekeeper.web.queued import queue_in_a_link, read_queue
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.settings import settings
from scorekeeper.web.submission import read_count, read_submission

bp = Blueprint("hands", __name__, url_prefix="/g/<game_id>")

# What a camera still reads from a phone's screen.
LONGEST_CODE = 700


@bp.post("/hand")
def save_hand(game_id: str) -> ResponseReturnValue:
    """Save a hand, and whatever its phone has queued behind it."""
    posted = request.values
    try:
        visit = visit_to_save(game_id)
    except (Forbidden, NotFound) as denied:
        if not wants_fragment() or settings().one_phone:
            raise
        return _to_hand_on(game_id, posted, denied)
    sent, typed = read_submission(posted), TypedHand(visit.game, visit.game.state, posted)
    before = read_count(posted, "before")
    try:
        queue = read_queue(visit.game, posted, typed)
        if before or sent.replace:  # the answer to a question, which has given the hand its place
            entry = queue[0].entry
            placed = {"type": "insert", "before": before, "with": entry} if before else entry
            if not isinstance(outcome := save(store(), visit, placed, sent), Accepted):
                return question_page(visit, outcome, posted)
            # One that replaced another stands where that one stood, and the next follows it.
            return answer_saved(visit, sent.seen if sent.replace else outcome.number)
        if (read_count(posted, "age") or 0) > 1:
            # It waited unaware of any set that waits for a Save, which must be lined up with it.
            visit = replace(visit, stored=record_complete_set(store(), visit))
        # An order is confirmed by naming it twice. A button that only moves a hand names another.
        order = posted.get("order", "")
        sent = sent._replace(confirmed=order == posted.get("confirmed"))
        result = save_queue(store(), visit, queue, sent, order)
    except Refusal as refusal:
        return refusal_page(visit, typed, refusal, posted)
    if isinstance(result, QueueSaved):
        return answer_saved(visit, result.seen, result.done)
    return question_page(visit, result, posted)


@bp.post("/withdraw")
def withdraw_move(game_id: str) -> ResponseReturnValue:
    """A phone has removed something from its queue, and cannot know whether it had arrived."""
    visit = visit_to_save(game_id)
    withdraw(store(), visit, read_submission(request.values))
    return answer_saved(visit, 0)


@bp.get("/handed-on")
def handed_on(game_id: str) -> str:
    """Hands from a phone that may no longer save them, for one that may."""
    visit, posted = visit_to_save(game_id), request.args
    game = visit.game
    queue = read_queue(game, posted, TypedHand(game, game.state, posted))
    figures = [figures_of(game.read_move(queued.entry), game.rules) for queued in queue]
    return render_question("handed_on", visit=visit, posted=posted, hands=figures)


def _to_hand_on(
    game_id: str, posted: Mapping[str, str], denied: Forbidden | NotFound
) -> ResponseReturnValue:
    """A code for the scorekeeper to scan. It says nothing but what this phone has just sent."""
    address = url_for(".handed_on", game_id=game_id, _external=True)
    link, held = queue_in_a_link(address, posted, LONGEST_CODE)
    if not held:
        raise denied
    page = render_question("hand_on", link=link, code=qr_code(link))
    return page, denied.code or 403, {"X-Done": " ".join(map(str, range(held)))}
