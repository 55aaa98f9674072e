"""Saving hands: one, a phone's queue of them, or a player's own figure."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from urllib.parse import parse_qsl, urlencode

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Forbidden, NotFound

from scorekeeper.play.conflicts import read_move
from scorekeeper.play.figures import figures_of
from scorekeeper.play.queues import LONGEST_QUEUE, QueuedHand, QueueSaved, save_queue
from scorekeeper.play.reports import record_complete_sets, send_report
from scorekeeper.play.saving import Accepted, Submission, save
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.store import Role
from scorekeeper.web.access import GameVisit, store, visit_game, visit_to_save
from scorekeeper.web.news import render_news
from scorekeeper.web.qr import qr_code
from scorekeeper.web.questions import question_page, render_question
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.settings import settings
from scorekeeper.web.submission import read_count, read_key, read_seen, read_submission

bp = Blueprint("hands", __name__, url_prefix="/g/<game_id>")

NO_SEAT = Phrase("report.no_seat", "Pick your seat first.")
# What a camera still reads from a phone's screen.
LONGEST_CODE = 700
_TYPED = re.compile(r"lead|way|key|[ts][0-9]+")


@bp.post("/hand")
def save_hand(game_id: str) -> ResponseReturnValue:
    """`then1`, `then2` and so on are the hands queued behind it, each as a query string."""
    posted = request.values
    try:
        visit = visit_to_save(game_id)
    except (Forbidden, NotFound) as denied:
        if not wants_fragment() or settings().one_phone:
            raise
        return _to_hand_on(game_id, posted, denied)
    sent, typed = read_submission(posted), TypedHand(visit.game, visit.game.state, posted)
    penalty, before = read_count(posted, "penalty"), read_count(posted, "before")
    try:
        entry = typed.false_call(penalty) or typed.entry()
        if before:
            entry = {"type": "insert", "before": before, "with": entry}
        if entry["type"] != "hand" or sent.replace:
            outcome = save(store(), visit, entry, sent)
            if not isinstance(outcome, Accepted):
                return question_page(visit, outcome, posted)
            # One that replaced another stands where that one stood, and the next follows it.
            return _saved(visit, sent.seen if sent.replace else outcome.number)
        queue, age = _queue(visit, posted), read_count(posted, "age") or 0
        if age > 1:
            # It waited unaware of the sets that wait for a Save, which must be lined up with it.
            visit = replace(visit, stored=record_complete_sets(store(), visit, len(queue)))
        # An order is confirmed by naming it twice. A button that only moves a hand names another.
        order = posted.get("order", "")
        sent = sent._replace(confirmed=order == posted.get("confirmed"))
        result = save_queue(store(), visit, queue, sent, order)
    except Refusal as refusal:
        return _refused(visit, typed, refusal, sent=sent)
    if isinstance(result, QueueSaved):
        return _saved(visit, result.seen, result.done)
    return question_page(visit, result, posted)


@bp.post("/report")
def report(game_id: str) -> ResponseReturnValue:
    visit, posted = visit_game(game_id, Role.PLAYER), request.values
    if visit.seat is None:
        raise Unreadable(NO_SEAT())
    typed = TypedHand(visit.game, visit.game.state, posted)
    seen, ahead = read_seen(posted), read_count(posted, "ahead") or 0
    try:
        late = send_report(store(), visit, visit.seat, typed, seen, ahead)
    except Refusal as refusal:
        return _refused(visit, typed, refusal, seen=seen, ahead=ahead)
    return question_page(visit, late, posted) if late else _saved(visit, 0)


@bp.get("/handed-on")
def handed_on(game_id: str) -> str:
    """Hands from a phone that may no longer save them, for one that may."""
    visit, posted = visit_to_save(game_id), request.args
    hands = [read_move(visit.game, queued.entry) for queued in _queue(visit, posted)]
    figures = [figures_of(hand, visit.game.rules) for hand in hands if isinstance(hand, Hand)]
    return render_question("handed_on", visit=visit, posted=posted, hands=figures)


def _forms(posted: Mapping[str, str]) -> list[Mapping[str, str]]:
    behind = takewhile(bool, (posted.get(f"then{place}", "") for place in range(1, LONGEST_QUEUE)))
    return [posted, *(dict(parse_qsl(query)) for query in behind)]


def _queue(visit: GameVisit, posted: Mapping[str, str]) -> list[QueuedHand]:
    """Up to the first hand that cannot be read, which is refused when its turn comes."""
    game, now, queue = visit.game, datetime.now(UTC), list[QueuedHand]()
    for place, fields in enumerate(_forms(posted)):
        try:
            entry = TypedHand(game, game.state, fields).entry()
            read_move(game, entry)
        except Refusal:
            if not queue:
                raise
            break
        at = now - timedelta(seconds=read_count(fields, "age") or 0)
        queue.append(QueuedHand(entry, read_key(fields), at, posted.get(f"choice{place}")))
    return queue


def _to_hand_on(
    game_id: str, posted: Mapping[str, str], denied: Forbidden | NotFound
) -> ResponseReturnValue:
    """As many hands as one code holds. It says nothing but what this phone has just sent."""
    address = url_for(".handed_on", game_id=game_id, _external=True)
    query, link, held = {"seen": str(read_seen(posted))}, None, 0
    for place, fields in enumerate(_forms(posted)):
        typed = {name: text for name, text in fields.items() if text and _TYPED.fullmatch(name)}
        query |= {f"then{place}": urlencode(typed)} if place else typed
        if len(longer := f"{address}?{urlencode(query)}") > LONGEST_CODE:
            break
        link, held = longer, place + 1
    if link is None:
        raise denied
    page = render_question("hand_on", link=link, code=qr_code(link))
    return page, denied.code or 403, {"X-Hands": str(held)}


def _saved(visit: GameVisit, seen: int, hands: int = 1) -> ResponseReturnValue:
    """`seen` is the version that the phone's next hand follows."""
    if visit.table.players_may_save:
        stored = record_complete_sets(store(), visit)
    else:
        stored = store().games.get(visit.id) or visit.stored
    if not wants_fragment():
        return redirect(url_for("game.board", game_id=visit.id), 303)
    headers = {"X-Entry": str(seen), "X-Hands": str(hands)}
    # Read after the game, so that no older setting is drawn under its change count.
    visit = replace(visit, stored=stored, table=store().tables.get(stored.table_id) or visit.table)
    return render_news(visit, request.headers.get("X-Shape")), headers


def _refused(
    visit: GameVisit, typed: TypedHand, refusal: Refusal, **sent: Submission | int
) -> ResponseReturnValue:
    typed.show_error(refusal)
    return render_question("refused", visit=visit, form=typed, **sent), 422
