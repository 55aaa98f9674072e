"""The big screen: very large totals, for a phone in the middle of the table or a TV."""

from flask import Blueprint, render_template, request

from scorekeeper.play.scoreboard import coming_hand, player_scores, read_aloud
from scorekeeper.web.access import visit_game

bp = Blueprint("big_screen", __name__)
bp.add_app_template_global(player_scores)
bp.add_app_template_global(coming_hand)
bp.add_app_template_global(read_aloud)


@bp.get("/g/<game_id>/big")
def show(game_id: str) -> str:
    visit = visit_game(game_id)
    return render_template("game/big_screen.html", visit=visit, turned="turned" in request.args)
