"""What the scoreboard shows, as a whole page or as the part that a live page swaps in."""

import hashlib
import json
from dataclasses import replace

from flask import render_template

from scorekeeper.rules.game import Game
from scorekeeper.store import StoredGame
from scorekeeper.web.access import Visit, store
from scorekeeper.web.forms.hand import HandForm


def render_board(visit: Visit, *, whole: bool, stored: StoredGame | None = None) -> str:
    """`stored` is the game after a write."""
    visit = replace(visit, stored=stored) if stored else visit
    game, reports = visit.game, store().reports(visit.id)
    given = {k: v for report in reports.values() for k, v in json.loads(report).items()}
    later = store().games_of(visit.table.id, 1) if game.score.over else []
    return render_template(
        "game/board.html" if whole else "game/board_part.html",
        visit=visit,
        form=HandForm(game, game.score, given),
        reported=reports.keys(),
        shape=_shape(visit),
        last_hand=_last_hand(game),
        later_game=later[0] if later and later[0].id != visit.id else None,
    )


def _shape(visit: Visit) -> str:
    """Equal while the form's fields stay the same, so that a live page can leave them alone."""
    score = visit.game.score
    parts = (score.seats, score.players_in, score.rules, score.over, visit.seat, visit.may_save)
    return hashlib.sha256(repr((*parts, visit.role, visit.game.names)).encode()).hexdigest()[:8]


def _last_hand(game: Game) -> int:
    """The entry of the latest hand that stands. A draft begun before it may be the same hand."""
    return next((line.number for line in reversed(game.lines) if line.hand), 0)
