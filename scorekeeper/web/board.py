"""What the scoreboard shows, as a whole page or as the part that a live page swaps in."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import replace

from flask import render_template

from scorekeeper.store import StoredGame
from scorekeeper.web.access import Visit, store
from scorekeeper.web.forms.hand import HandForm


def render_board(visit: Visit, *, whole: bool, stored: StoredGame | None = None) -> str:
    """`stored` is the game after a write."""
    visit = replace(visit, stored=stored) if stored else visit
    game = visit.game
    reports = {
        n: json.loads(t) for n, t in store().reports(visit.id).items() if game.score.is_in(n)
    }
    later = store().games_of(visit.table.id, 1) if game.score.over else []
    return render_template(
        "game/board.html" if whole else "game/board_part.html",
        visit=visit,
        form=HandForm(game, game.score, _together(reports.values())),
        reported=reports.keys(),
        shape=_shape(visit),
        later_game=later[0] if later and later[0].id != visit.id else None,
    )


def _shape(visit: Visit) -> str:
    """Equal while the form's fields stay the same, so that a live page can leave them alone."""
    score = visit.game.score
    parts = (score.seats, score.players_in, score.rules, score.over, visit.seat, visit.may_save)
    return hashlib.sha256(repr((*parts, visit.role, visit.game.names)).encode()).hexdigest()[:8]


def _together(reports: Collection[Mapping[str, str]]) -> dict[str, str]:
    """Where two players both claim the hand, whoever saves it must say who ended it."""
    disputed = ("lead", "way") if sum("lead" in report for report in reports) > 1 else ()
    return {key: text for report in reports for key, text in report.items() if key not in disputed}
