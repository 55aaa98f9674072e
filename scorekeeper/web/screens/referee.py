"""The referee and the rulebook, which share the box: asking, one question's form, and pinning.

Each page exists twice: in a game under its house rules, and alone under those in the address.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug.exceptions import NotFound

from scorekeeper.play.saving import save_entry
from scorekeeper.rules.box import ask
from scorekeeper.rules.cards.card import JOKER, KING, SUITS, Card, Cards
from scorekeeper.rules.cards.notation import LONGEST_TEXT, codes, read_hands, read_shown
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.referee import RefereeQuestion
from scorekeeper.rules.sentences.sentence import read_sentence
from scorekeeper.rules.sentences.totals import refuse_counts
from scorekeeper.web.access import store, visit_game, visit_to_save
from scorekeeper.web.addresses import phone_origins
from scorekeeper.web.rules_in_use import RulesInUse
from scorekeeper.web.submission import read_submission

bp = Blueprint("referee", __name__)


@dataclass(frozen=True, slots=True)
class ParsedCards:
    """Typed cards as they are understood. `text` reads back as the same."""

    groups: tuple[Cards | int, ...] = ()
    text: str = ""
    error: Reason | None = None


@bp.get("/g/<game_id>/referee")
def box_in_game(game_id: str) -> str:
    """Show the referee under a game's house rules."""
    return _box_page(RulesInUse.of_game(visit_game(game_id)), request.args)


@bp.get("/referee/<game_type>")
def box(game_type: str) -> str:
    """Show the referee under the rules that the address holds."""
    return _box_page(RulesInUse.of_address(game_type, request.args), request.args)


@bp.post("/g/<game_id>/referee")
def pin(game_id: str) -> ResponseReturnValue:
    """Save a ruling in the game's log."""
    visit = visit_to_save(game_id)
    in_use = RulesInUse.of_game(visit)
    question = in_use.game_type.questions.get(request.form.get("q", "")) or abort(400)
    asked = {key: text for key, text in _typed(question, request.form).items() if text}
    try:
        _refuse_counts(question, asked)
        entry = {"type": "ruling", "question": question.key, "asked": asked}
        save_entry(store(), visit, entry, read_submission(request.form))
    except Refusal as refusal:
        return _box_page(in_use, request.form, not_pinned=refusal.reason), 422
    flash(_("The ruling is pinned to the game’s log."))
    shown = {"text": typed_text(request.form["text"])} if "text" in request.form else asked
    return redirect(in_use.url(q=question.key, pinned=1, **shown), 303)


@bp.get("/cards")
def faces() -> str:
    """Show typed text as card faces. With `sentence`, words may come first and are left alone."""
    text, before = request.args.get("text", ""), ""
    reading = read_cards(text, totals="totals" in request.args)
    if reading.error and "sentence" in request.args:
        last = read_sentence(text)[0].mentions[-1:]
        start = last[0].span[0] if last and not text[last[0].span[1] :].strip() else len(text)
        reading = read_cards(text[start:])
        before, reading = (text, ParsedCards()) if reading.error else (text[:start], reading)
    return render_template("referee/faces.html", reading=reading, before=before.strip())


@bp.get("/picker")
def picker() -> str:
    """Send the pack of cards to tap."""
    suits = [[*(Card(rank, suit) for rank in range(1, KING + 1)), JOKER] for suit in SUITS]
    return render_template("referee/picker.html", suits=suits)


def read_cards(text: str, *, totals: bool = False) -> ParsedCards:
    """Read typed cards for showing. With `totals`, a group may be a number in place of cards."""
    if not text.strip():
        return ParsedCards()
    try:
        refuse_counts(text)
        if not totals:
            shown = read_shown(text)
            return ParsedCards(shown.groups or (shown.cards,), str(shown))
        hands = read_hands(text)
    except Refusal as refusal:
        return ParsedCards(error=refusal.reason)
    parts = (str(hand) if isinstance(hand, int) else codes(hand) for hand in hands)
    return ParsedCards(tuple(hands), " / ".join(parts))


def _typed(question: RefereeQuestion, sent: Mapping[str, str]) -> dict[str, str]:
    """Return what was sent for each of the question's fields."""
    return {
        field.key: typed_text(sent[field.key]) for field in question.fields if field.key in sent
    }


def _refuse_counts(question: RefereeQuestion, asked: Mapping[str, str]) -> None:
    """Refuse a count such as "2 joker" in a field for cards.

    It is no part of `RefereeQuestion.ask`, since a ruling that was pinned with such a text must
    open.
    """
    for field in question.fields:
        try:
            if field.takes_cards:
                refuse_counts(asked.get(field.key, ""))
        except Refusal as refusal:
            refusal.field = field.key
            raise


def _box_page(in_use: RulesInUse, sent: Mapping[str, str], not_pinned: Reason | None = None) -> str:
    """Draw the box, or one question's form where the address names a question and no text."""
    pinning = {"pinned": "pinned" in sent, "not_pinned": not_pinned}
    if "text" not in sent and sent.get("q"):
        return _one_question(in_use, sent, pinning)
    template = "referee/box_answer.html" if "live" in sent else "referee/show.html"
    return render_template(template, **box_values(in_use, sent.get("text", ""), sent), **pinning)


def _one_question(
    in_use: RulesInUse, sent: Mapping[str, str], pinning: Mapping[str, object]
) -> str:
    """Draw one question's form and its ruling.

    `ask` marks a question that was put on purpose, so that a half-typed one is no error.
    """
    question = in_use.game_type.questions.get(sent["q"]) or abort(404)
    known = question.known(in_use.visit.game.state) if in_use.visit else {}
    people = [name for name in known if name]
    typed = _typed(question, sent)
    about = sent.get("about") or ("" if typed else next(iter(people), ""))
    asked = {**known.get(about, known.get("", {})), **typed}

    ruling = refusal = None
    try:
        _refuse_counts(question, asked)
        ruling = question.ask(asked, in_use.rules)
    except Refusal as refused:
        refusal = refused
    readings = {
        field.key: read_cards(asked.get(field.key, ""), totals=field.takes_totals)
        for field in question.fields
        if field.takes_cards
    }
    return render_template(
        "referee/live.html" if "live" in sent else "referee/question.html",
        in_use=in_use,
        visit=in_use.visit,
        question=question,
        asked=asked,
        readings=readings,
        ruling=ruling,
        refusal=refusal,
        insists="ask" in sent,
        people=people,
        about=about,
        longest=LONGEST_TEXT,
        **pinning,
    )


@bp.get("/g/<game_id>/rules")
def rulebook_in_game(game_id: str) -> ResponseReturnValue:
    try:
        visit = visit_game(game_id)
    except NotFound:
        # The page writes its rules into the address bar, so that a copied address still shows them.
        if "game" not in request.args:
            raise
        return redirect(RulesInUse.of_address(request.args["game"], request.args).url("rulebook"))
    return _rulebook_page(RulesInUse.of_game(visit), request.args)


@bp.get("/rules/<game_type>")
def rulebook(game_type: str) -> str:
    return _rulebook_page(RulesInUse.of_address(game_type, request.args), request.args)


@bp.app_template_global()
def rule_url(game_type: GameType, rules: HouseRules, game_id: str | None, paragraph_id: str) -> str:
    """Return the address of a paragraph in the rulebook."""
    if game_id:
        return url_for("referee.rulebook_in_game", game_id=game_id, _anchor=paragraph_id)
    return RulesInUse(game_type, rules).url("rulebook", _anchor=paragraph_id)


def _rulebook_page(in_use: RulesInUse, args: Mapping[str, str]) -> str:
    return render_template(
        "rulebook/show.html",
        forward=replace(in_use, visit=None).url("rulebook"),
        phone_origins=phone_origins,
        **box_values(in_use, args.get("text", ""), {}),
    )


def typed_text(text: str) -> str:
    """Trim a typed text. One character over the limit is kept, so that it can be refused."""
    return text.replace("\r\n", "\n").strip()[: LONGEST_TEXT + 1]


def box_values(in_use: RulesInUse, text: str, picked: Mapping[str, str]) -> dict[str, Any]:
    """Ask the box, and return what its templates need.

    `picked` may name the question that the reader has tapped: a ruling's as `q`, or the rulebook's
    as `faq`.
    """
    text, state = typed_text(text), in_use.visit.game.state if in_use.visit else None
    answer = None
    if text:
        question, faq = picked.get("q"), picked.get("faq")
        game_type, rules = in_use.game_type, in_use.rules
        answer = ask(game_type, rules, text, state=state, question=question, faq=faq)
    return {
        "in_use": in_use,
        "visit": in_use.visit,
        "text": text,
        "answer": answer,
        "longest": LONGEST_TEXT,
    }
