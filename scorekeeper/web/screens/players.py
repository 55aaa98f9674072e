"""Players and rules: what can be changed between hands, and a game's label, note and date."""

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from scorekeeper.web.access import GameVisit, store, visit_to_save
from scorekeeper.web.forms.league import GameDetailsForm

bp = Blueprint("players", __name__, url_prefix="/g/<game_id>")


@bp.get("/players")
def show(game_id: str) -> str:
    visit = visit_to_save(game_id)
    return render_template("game/players.html", visit=visit, form=_details_form(visit))


@bp.route("/details", methods=["GET", "POST"])
def details(game_id: str) -> ResponseReturnValue:
    """Change the label, note and date, which are the table's business and no part of the log."""
    visit = visit_to_save(game_id)
    form = _details_form(visit)
    if form.validate_on_submit():
        store().games.describe(game_id, **form.data)
        flash(_("The game’s details are saved."))
        return redirect(url_for("table.show", table_id=visit.table.id), 303)
    page = render_template("game/players.html", visit=visit, form=form, details_open=True)
    return page, 422 if form.is_submitted() else 200


def _details_form(visit: GameVisit) -> GameDetailsForm:
    stored = visit.stored
    return GameDetailsForm(label=stored.label, note=stored.note, day=stored.started.date())
