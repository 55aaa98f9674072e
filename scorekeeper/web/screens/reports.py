"""A player's own figure: sending it, changing it and taking it back."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from scorekeeper.play.reports import record_complete_set, send_report
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.reasons import Phrase, Refusal, Unreadable
from scorekeeper.store import Role
from scorekeeper.web.access import GameVisit, store, visit_game
from scorekeeper.web.news import answer_saved
from scorekeeper.web.questions import question_page, refusal_page
from scorekeeper.web.submission import read_count, read_seen

bp = Blueprint("reports", __name__, url_prefix="/g/<game_id>/report")

NO_SEAT = Phrase("report.no_seat", "Pick your seat first.")
OTHER_SEAT = Phrase("report.other_seat", "That score is from a seat that this phone no longer has.")
ONE_HAND = Phrase("report.one_hand", "You can only send a score for this hand. Reload this page.")


@bp.post("")
def send(game_id: str) -> ResponseReturnValue:
    """`instead_of` names a figure that was set aside, and is now sent for the open hand."""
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
        record_complete_set(store(), visit)
    return answer_saved(visit, 0)


@bp.post("/<int:number>/discard")
def discard(game_id: str, number: int) -> ResponseReturnValue:
    """Drop a figure that was set aside."""
    visit, seat = _seated(game_id)
    if any(report.number == number for report in store().reports.of_game(visit.id)):
        store().reports.discard(visit.id, seat, number)
    return answer_saved(visit, 0)


def _seated(game_id: str) -> tuple[GameVisit, str]:
    visit = visit_game(game_id, Role.PLAYER)
    if visit.seat is None:
        raise Unreadable(NO_SEAT())
    return visit, visit.seat
