"""The referee, under a game's own house rules or under a preset, and pinning a ruling."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.rules.cards.card import JOKER, KING, SUITS, Card
from scorekeeper.rules.cards.notation import LONGEST_TEXT, Cards, codes, read_hands, read_shown
from scorekeeper.rules.house import HouseRules, Preset
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.referee import Question
from scorekeeper.web.access import Visit, visit_game, visit_to_save
from scorekeeper.web.saving import save

bp = Blueprint("referee", __name__)


@dataclass(frozen=True, slots=True)
class Bench:
    """Whose rules the referee goes by: a game's, or a preset's."""

    kind: Kind
    rules: HouseRules
    visit: Visit | None = None
    preset: Preset | None = None

    def url(self, **args: Any) -> str:
        if self.visit:
            return url_for("referee.in_game", game_id=self.visit.id, **args)
        preset = self.preset.key if self.preset and self.preset != self.kind.presets[0] else None
        return url_for("referee.open", kind=self.kind.key, **{"preset": preset, **args})


@dataclass(frozen=True, slots=True)
class Reading:
    """Typed cards as they are understood. `text` reads back as the same."""

    groups: tuple[Cards | int, ...] = ()
    text: str = ""
    error: Reason | None = None


@bp.get("/g/<game_id>/referee")
def in_game(game_id: str) -> str:
    return _page(_of_game(visit_game(game_id)), request.args)


@bp.get("/referee/<kind>", endpoint="open")
def with_no_game(kind: str) -> str:
    found = KINDS.get(kind) or abort(404)
    key = request.args.get("preset") or found.presets[0].key
    preset = next((p for p in found.presets if p.key == key), None) or abort(404)
    return _page(Bench(found, found.rules().changed(preset.changes), preset=preset), request.args)


@bp.post("/g/<game_id>/referee")
def pin(game_id: str) -> ResponseReturnValue:
    visit = visit_to_save(game_id)
    bench = _of_game(visit)
    question = bench.kind.questions.get(request.form.get("q", "")) or abort(400)
    asked = {key: text for key, text in _typed(question, request.form).items() if text}
    try:
        save(visit, {"type": "ruling", "question": question.key, "asked": asked})
    except Refusal as refusal:
        return _page(bench, request.form, not_pinned=refusal.reason), 422
    flash(_("The ruling is pinned to the game’s log."))
    return redirect(bench.url(q=question.key, pinned=1, **asked), 303)


@bp.get("/cards")
def faces() -> str:
    reading = read_cards(request.args.get("text", ""), totals="totals" in request.args)
    return render_template("referee/faces.html", reading=reading)


@bp.get("/picker")
def picker() -> str:
    suits = [[*(Card(rank, suit) for rank in range(1, KING + 1)), JOKER] for suit in SUITS]
    return render_template("referee/picker.html", suits=suits)


def read_cards(text: str, *, totals: bool = False) -> Reading:
    """With `totals`, a group may be a number in place of cards."""
    if not text.strip():
        return Reading()
    try:
        if not totals:
            shown = read_shown(text)
            return Reading(shown.groups or (shown.cards,), str(shown))
        hands = read_hands(text)
    except Refusal as refusal:
        return Reading(error=refusal.reason)
    parts = (str(hand) if isinstance(hand, int) else codes(hand) for hand in hands)
    return Reading(tuple(hands), " / ".join(parts))


def _of_game(visit: Visit) -> Bench:
    return Bench(visit.game.kind, visit.game.rules, visit=visit)


def _typed(question: Question, sent: Mapping[str, str]) -> dict[str, str]:
    """One character over the limit is kept, so that the refusal can say what is wrong."""
    return {
        field.key: sent[field.key].replace("\r\n", "\n").strip()[: LONGEST_TEXT + 1]
        for field in question.fields
        if field.key in sent
    }


def _page(bench: Bench, sent: Mapping[str, str], not_pinned: Reason | None = None) -> str:
    """`ask` marks a question that was put on purpose, so that a half-typed one is no error."""
    questions = bench.kind.questions
    question = questions.get(sent.get("q") or next(iter(questions))) or abort(404)
    known = question.known(bench.visit.game.score) if bench.visit else {}
    people = [name for name in known if name]
    typed = _typed(question, sent)
    about = sent.get("about") or ("" if typed else next(iter(people), ""))
    asked = {**known.get(about, known.get("", {})), **typed}

    ruling = refusal = None
    try:
        ruling = question.ask(asked, bench.rules)
    except Refusal as refused:
        refusal = refused
    readings = {
        field.key: read_cards(asked.get(field.key, ""), totals=field.takes_totals)
        for field in question.fields
        if field.takes_cards
    }
    return render_template(
        "referee/live.html" if "live" in sent else "referee/show.html",
        bench=bench,
        visit=bench.visit,
        question=question,
        asked=asked,
        readings=readings,
        ruling=ruling,
        refusal=refusal,
        insists="ask" in sent,
        people=people,
        about=about,
        pinned="pinned" in sent,
        not_pinned=not_pinned,
        longest=LONGEST_TEXT,
    )
