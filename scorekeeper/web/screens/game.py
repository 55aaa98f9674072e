"""A game's pages: the scoreboard with its news and previews, the big screen, the sheet and more.

Hands are saved in `hands.py`, and every other entry in `entry.py`.
"""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import StringField, TextAreaField

from scorekeeper.play.corrections import correction
from scorekeeper.play.scoreboard import coming_hand, player_scores, read_aloud
from scorekeeper.play.typed_hand import TypedHand
from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.state import GameState
from scorekeeper.sheets.chart import Chart
from scorekeeper.sheets.model import Sheet
from scorekeeper.store import LONGEST_LABEL, LONGEST_NOTE
from scorekeeper.web.access import GameVisit, store, visit_game, visit_to_save
from scorekeeper.web.board import render_board, render_news
from scorekeeper.web.colours import game_colours
from scorekeeper.web.forms.fields import DayField, Form, text_field
from scorekeeper.web.language import words
from scorekeeper.web.submission import read_count

bp = Blueprint("game", __name__, url_prefix="/g/<game_id>")

bp.add_app_template_global(player_scores)
bp.add_app_template_global(coming_hand)
bp.add_app_template_global(read_aloud)


@bp.get("")
def board(game_id: str) -> str:
    """Show the scoreboard."""
    return render_board(visit_game(game_id), whole=True)


@bp.get("/poll")
def poll(game_id: str) -> ResponseReturnValue:
    """Answer 204 while the game is unchanged, and otherwise the scoreboard's news.

    `pulse` is the change count that the page has. With `bare`, news is an empty 200, and the page
    fetches itself. On a server, `host/polls.py` holds the request until there is news.
    """
    visit = visit_game(game_id)
    if read_count(request.args, "pulse") == visit.stored.change_count:
        return "", 204
    return "" if "bare" in request.args else render_news(visit, request.args.get("shape"))


@bp.post("/preview")
def preview(game_id: str) -> str:
    """Show the outcome of an unsaved hand: the next one, a corrected or a forgotten one."""
    game = visit_to_save(game_id).game
    corrected, before = read_count(request.args, "entry"), read_count(request.args, "before")
    try:
        entry = TypedHand(game, _state_at_hand(game), request.form).entry()
        if corrected:
            entry = correction(game, corrected, entry)
        elif before:
            entry = {"type": "insert", "before": before, "with": entry}
        after = game.add(entry)
    except Refusal as refusal:
        return render_template("game/preview.html", refusal=refusal)
    found = after.locate(corrected or after.version)
    return render_template("game/preview.html", line=found and found[1])


@bp.get("/melds")
def melds(game_id: str) -> str:
    """Show the best melds of the cards that one player has picked so far, and what they leave."""
    game = visit_game(game_id).game
    hand, rules = game.game_type.hand, _state_at_hand(game).rules
    if not hand.HAS_MELDS:
        abort(404)
    try:
        shown = read_shown(request.args.get("cards", ""))
        laid_out = hand.lay_out(shown, rules)
    except Refusal as refusal:
        return render_template("game/melds.html", refusal=refusal)
    if "ended" not in request.args:
        return render_template("game/melds.html", laid_out=laid_out, total=laid_out.total)
    total = hand.count(shown, rules, laid_out.finish) if laid_out.finish else None
    return render_template("game/melds.html", laid_out=laid_out, total=total or "", ended=True)


def _state_at_hand(game: Game) -> GameState:
    """Return the game before the hand being typed, which `entry` or `before` may place."""
    number = read_count(request.args, "entry") or read_count(request.args, "before")
    found = game.locate(number) if number else None
    return found[1].before if found else game.state


@bp.get("/big")
def big_screen(game_id: str) -> str:
    """Show very large totals, for a phone in the middle of the table or a TV."""
    visit = visit_game(game_id)
    return render_template("game/big_screen.html", visit=visit, turned="turned" in request.args)


@bp.get("/sheet")
def sheet(game_id: str) -> str:
    """Show every hand."""
    return render_template("sheet/show.html", visit=visit_game(game_id), view="hands")


@bp.get("/chart")
def chart(game_id: str) -> str:
    """Show the running totals as a chart."""
    visit = visit_game(game_id)
    shown = Sheet.of(visit.game, visit.stored.started, colours=game_colours(visit.stored))
    drawn = Chart(shown, rtl=words().rtl)
    return render_template("sheet/show.html", visit=visit, view="chart", sheet=shown, chart=drawn)


@bp.get("/log")
def log(game_id: str) -> str:
    """Show every entry, with who made it and when."""
    return render_template("sheet/show.html", visit=visit_game(game_id), view="log")


class GameDetailsForm(Form):
    label = text_field(
        StringField,
        lazy_gettext("Label"),
        LONGEST_LABEL,
        description=lazy_gettext("Such as “Final”."),
    )
    note = text_field(TextAreaField, lazy_gettext("Note"), LONGEST_NOTE)
    day = DayField(lazy_gettext("Date"))


@bp.get("/players")
def players(game_id: str) -> str:
    """Show what can be changed between hands, and the game's label, note and date."""
    visit = visit_to_save(game_id)
    return render_template("game/players.html", visit=visit, form=_details_form(visit))


@bp.route("/details", methods=["GET", "POST"])
def details(game_id: str) -> ResponseReturnValue:
    """Change the label, note and date, which are the table's business and no part of the log."""
    visit = visit_to_save(game_id)
    form = _details_form(visit)
    if form.validate_on_submit():
        store().games.set_details(game_id, **form.data)
        flash(_("The game’s details are saved."))
        return redirect(url_for("table.show", table_id=visit.table.id), 303)
    page = render_template("game/players.html", visit=visit, form=form, details_open=True)
    return page, 422 if form.is_submitted() else 200


def _details_form(visit: GameVisit) -> GameDetailsForm:
    stored = visit.stored
    return GameDetailsForm(label=stored.label, note=stored.note, day=stored.started.date())
