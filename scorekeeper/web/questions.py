"""The pages that ask a person before an entry is saved, and post their form again."""

from collections.abc import Mapping
from typing import Any

from flask import render_template

from scorekeeper.ledger.winnings import ending_line
from scorekeeper.play.conflicts import Conflict
from scorekeeper.play.queue_order import swapped, write_order
from scorekeeper.play.queues import ProposedOrder
from scorekeeper.play.reports import Disagreement
from scorekeeper.play.saving import NeedsConfirmation
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.lines import went_out_at
from scorekeeper.web.responses import wants_fragment

Question = Conflict | NeedsConfirmation | ProposedOrder | Disagreement

_PAGES = {
    Conflict: ("conflict", 409),
    NeedsConfirmation: ("consequences", 200),
    ProposedOrder: ("order", 409),
    Disagreement: ("late", 422),
}


def question_page(
    visit: GameVisit, question: Question, posted: Mapping[str, str]
) -> tuple[str, int]:
    """Draw the question that saving has raised, with the posted form to send again."""
    name, status = _PAGES[type(question)]
    facts = question._asdict() | {"swapped": swapped, "write_order": write_order}
    return render_question(name, visit=visit, posted=posted, **facts), status


def refusal_page(
    visit: GameVisit, typed: TypedHand, refusal: Refusal, posted: Mapping[str, str]
) -> tuple[str, int]:
    """Draw a refused hand's form again, with its error.

    The outbox still has the form, so it gets only the reason and what would free its queue.
    """
    typed.show_error(refusal)
    facts = {"visit": visit, "form": typed, "posted": posted}
    if not wants_fragment():
        return render_question("refused", **facts), 422
    game, cause = visit.game, None
    if refusal.player in game.state.out:
        cause = went_out_at(refusal.player or "", game.lines)
    elif game.state.over:
        cause = ending_line(game.lines)
    return render_question("stopped", refusal=refusal, cause=cause, **facts), 422


def render_question(template: str, /, **facts: Any) -> str:
    """Draw a template of decide/, as a whole page or as the part that the outbox shows."""
    around = "decide/part.html" if wants_fragment() else "decide/page.html"
    return render_template(f"decide/{template}.html", around=around, **facts)
