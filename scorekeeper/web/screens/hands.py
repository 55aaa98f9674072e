"""Saving what a phone's outbox posts: a hand, a whole queue, or a player's own figure.

A queue is one form's own fields, and the forms that wait behind it as `then1`, `then2` and so on,
each a query string. A form with a `type` is a buy-back or a join, and any other is a hand.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import Forbidden, NotFound

from scorekeeper.play.conflicts import figures_of
from scorekeeper.play.queues import LONGEST_QUEUE, QueuedMove, QueueSaved, save_queue, withdraw
from scorekeeper.play.reports import save_if_all_reported, send_report
from scorekeeper.play.saving import Accepted, Submission, save_entry
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.game import Game
from scorekeeper.rules.names import NO_NAME
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.store import Role
from scorekeeper.web.access import GameVisit, store, visit_game, visit_to_save
from scorekeeper.web.addresses import likeliest_origin
from scorekeeper.web.board import answer_saved
from scorekeeper.web.forms.moves import move_form
from scorekeeper.web.qr import qr_code
from scorekeeper.web.questions import question_page, refusal_page, render_question
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.settings import settings
from scorekeeper.web.submission import read_count, read_key, read_seen, read_submission

bp = Blueprint("hands", __name__, url_prefix="/g/<game_id>")

# What a camera still reads from a phone's screen.
LONGEST_CODE = 700
# A form's `age` is the seconds since Save was tapped. Up to this, it has not waited on its phone.
SENT_AT_ONCE = 1

NO_SEAT = Phrase("report.no_seat", "Pick your seat first.")
OTHER_SEAT = Phrase("report.other_seat", "That score is from a seat that this phone no longer has.")
ONE_HAND = Phrase("report.one_hand", "You can only send a score for this hand. Reload this page.")

_TYPED = re.compile(r"lead|way|key|changed|penalty|type|player|seat|[tcs]([0-9]+|:.+)")


@bp.post("/hand")
def save_hand(game_id: str) -> ResponseReturnValue:
    """Save a hand, and whatever its phone has queued behind it.

    The answer is the scoreboard's news, a question that a person must answer, or a refusal.
    """
    posted = request.values
    try:
        visit = visit_to_save(game_id)
    except (Forbidden, NotFound) as denied:
        if not wants_fragment() or settings().one_phone:
            raise
        return _to_hand_on(game_id, posted, denied)
    submission = read_submission(posted)
    typed = TypedHand(visit.game, visit.game.state, posted)
    before = read_count(posted, "before")
    try:
        queue = _read_queue(visit.game, posted, typed)
        if before or submission.replace:
            return _save_in_place(visit, queue[0].entry, submission, before)
        if (read_count(posted, "age") or 0) > SENT_AT_ONCE:
            # While this hand waited on its phone, the players' own figures may have made up a
            # hand. That one is saved first, so that the queue is compared with it.
            visit = replace(visit, stored=save_if_all_reported(store(), visit))
        # Where other phones have saved hands meanwhile, a person is shown one `order` for them
        # all. Agreeing sends it as `confirmed` too; moving a hand sends another order.
        order = posted.get("order", "")
        submission = submission._replace(confirmed=order == posted.get("confirmed"))
        result = save_queue(store(), visit, queue, submission, order)
    except Refusal as refusal:
        return refusal_page(visit, typed, refusal, posted)
    if isinstance(result, QueueSaved):
        return answer_saved(visit, result.seen, result.done)
    return question_page(visit, result, posted)


def _save_in_place(
    visit: GameVisit, entry: dict[str, Any], submission: Submission, before: int | None
) -> ResponseReturnValue:
    """Save a hand whose conflict a person has settled: `before` the other hand, or in its place."""
    placed = {"type": "insert", "before": before, "with": entry} if before else entry
    outcome = save_entry(store(), visit, placed, submission)
    if not isinstance(outcome, Accepted):
        return question_page(visit, outcome, request.values)
    # One that replaced another stands where that one stood, and the phone's next hand follows it.
    return answer_saved(visit, submission.seen if submission.replace else outcome.number)


@bp.post("/withdraw")
def withdraw_move(game_id: str) -> ResponseReturnValue:
    """Undo a move that a phone has removed from its queue, if it had arrived after all."""
    visit = visit_to_save(game_id)
    withdraw(store(), visit, read_submission(request.values))
    return answer_saved(visit, 0)


@bp.get("/handed-on")
def handed_on(game_id: str) -> str:
    """Offer to save the hands in a scanned code, from a phone that may no longer save them."""
    visit, posted = visit_to_save(game_id), request.args
    game = visit.game
    queue = _read_queue(game, posted, TypedHand(game, game.state, posted))
    figures = [figures_of(game.read_move(queued.entry), game.rules) for queued in queue]
    return render_question("handed_on", visit=visit, posted=posted, hands=figures)


def _to_hand_on(
    game_id: str, posted: Mapping[str, str], denied: Forbidden | NotFound
) -> ResponseReturnValue:
    """Answer a phone that may no longer save with a QR code of its hands, for one that may.

    The code holds nothing but what this phone has just sent.
    """
    address = likeliest_origin() + url_for(".handed_on", game_id=game_id)
    link, held = _queue_in_a_link(address, posted, LONGEST_CODE)
    if not held:
        raise denied
    page = render_question("hand_on", link=link, code=qr_code(link))
    return page, denied.code or 403, {"X-Done": " ".join(map(str, range(held)))}


@bp.post("/report")
def save_report(game_id: str) -> ResponseReturnValue:
    """Store a player's own figure, and save the hand if that completes it.

    `instead_of` names a figure that was set aside, and is now sent for the open hand.
    """
    (visit, seat), posted = _seated(game_id), request.values
    typed, seen = TypedHand(visit.game, visit.game.state, posted), read_seen(posted)
    set_aside = read_count(posted, "instead_of")
    try:
        if read_count(posted, "player") not in (None, visit.game.names.index(seat)):
            raise Unreadable(OTHER_SEAT())
        if read_count(posted, "ahead"):  # or it would be taken for the wrong hand
            raise Unreadable(ONE_HAND())
        late = send_report(store(), visit, seat, typed, seen, settles="settles" in posted)
    except Refusal as refusal:
        return refusal_page(visit, typed, refusal, posted)
    if late:
        return question_page(visit, late, posted)
    if set_aside:
        store().reports.discard(visit.id, seat, set_aside)
    if visit.table.players_may_save:
        save_if_all_reported(store(), visit)
    return answer_saved(visit, 0)


@bp.post("/report/<int:number>/discard")
def discard_report(game_id: str, number: int) -> ResponseReturnValue:
    """Drop a figure that was set aside."""
    visit, seat = _seated(game_id)
    if any(report.number == number for report in store().reports.of_game(visit.id)):
        store().reports.discard(visit.id, seat, number)
    return answer_saved(visit, 0)


def _seated(game_id: str) -> tuple[GameVisit, str]:
    """Return the visit and the name of this phone's seat, or refuse a phone with no seat."""
    visit = visit_game(game_id, Role.PLAYER)
    if visit.seat is None:
        raise Unreadable(NO_SEAT())
    return visit, visit.seat


def _read_queue(game: Game, posted: Mapping[str, str], first: TypedHand) -> list[QueuedMove]:
    """Read the posted queue, up to the first form that cannot be read.

    That one is refused when its turn comes. `first` is the posted form itself, as a hand. Raises
    `Refusal` for that one alone.
    """
    now = datetime.now(UTC)

    def queued(place: int, fields: Mapping[str, str], typed: TypedHand) -> QueuedMove:
        at = now - timedelta(seconds=read_count(fields, "age") or 0)
        choice, changed = posted.get(f"choice{place}"), "changed" in fields
        return QueuedMove(_entry(typed, fields), read_key(fields), at, choice, changed)

    queue = [queued(0, posted, first)]
    with suppress(Refusal):
        for place, fields in enumerate(_forms(posted)[1:], 1):
            queue.append(queued(place, fields, TypedHand(game, game.state, fields)))
    return queue


def _queue_in_a_link(address: str, posted: Mapping[str, str], longest: int) -> tuple[str, int]:
    """Return a link with as many of the queue's forms as fit, and how many that is."""
    query, link, held = {"seen": str(read_seen(posted))}, "", 0
    for place, fields in enumerate(_forms(posted)):
        typed = {name: text for name, text in fields.items() if text and _TYPED.fullmatch(name)}
        query |= {f"then{place}": urlencode(typed)} if place else typed
        if len(longer := f"{address}?{urlencode(query)}") > longest:
            break
        link, held = longer, place + 1
    return link, held


def _forms(posted: Mapping[str, str]) -> list[Mapping[str, str]]:
    """List the fields of each form in the queue, the posted one first."""
    behind = takewhile(bool, (posted.get(f"then{place}", "") for place in range(1, LONGEST_QUEUE)))
    return [posted, *(MultiDict(parse_qsl(query)) for query in behind)]


def _entry(typed: TypedHand, fields: Mapping[str, str]) -> dict[str, Any]:
    """Turn one form of the queue into an entry: a hand, a false call, a buy-back or a join."""
    if "type" not in fields:
        return typed.false_call(read_count(fields, "penalty")) or typed.entry()
    game = typed.game
    move = game.game_type.moves.get(fields["type"])
    form = move_form(game, game.state, move.TYPE, None, fields) if move and move.BRINGS_IN else None
    if form is None:
        abort(400)
    if not form.validate():
        raise Unreadable(NO_NAME())
    return form.entry()
