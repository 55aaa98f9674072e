"""A table's standings and records, each player's own page, and its seasons."""

from collections.abc import Mapping
from datetime import UTC, date, datetime, time

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext
from wtforms import Field, StringField
from wtforms.validators import Optional

from scorekeeper.ledger.standings import head_to_head, recent_form, table_records
from scorekeeper.play.league import League, Standings
from scorekeeper.rules.names import clean_name
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import LONGEST_SEASON_NAME, Role
from scorekeeper.web.access import TableVisit, store, visit_table
from scorekeeper.web.forms.fields import DayField, Form, as_field_error, text_field
from scorekeeper.web.submission import read_key, read_local_time

bp = Blueprint("standings", __name__)

FORM_OVER = 5  # games that one point of the form line averages
FORM_SHOWN = 40
RESULTS_SHOWN = 10


def chosen(league: League, args: Mapping[str, str]) -> Standings:
    """Return the standings that the query string asks for."""
    by_average = args.get("by") == "average"
    return league.standings(args.get("game"), args.get("period"), by_average=by_average)


def query_for(shown: Standings) -> dict[str, str | None]:
    """Return the query string that asks for these standings."""
    by = "average" if shown.by_average else None
    return {"game": shown.game_type, "period": shown.period, "by": by}


@bp.get("/t/<table_id>/standings")
def show(table_id: str) -> str:
    visit, league = visit_table(table_id), League.load(store(), table_id)
    shown = chosen(league, request.args)
    return render_template(
        "standings/show.html",
        at=visit,
        league=league,
        shown=shown,
        query=query_for(shown),
        tonight=league.plays_tonight(datetime.now(UTC)),
        records=table_records(shown.results),
    )


@bp.get("/t/<table_id>/standings/<person_id>")
def player(table_id: str, person_id: str) -> str:
    """Show one player's figures, form and rivals."""
    visit, league = visit_table(table_id), League.load(store(), table_id)
    if person_id not in league.names:
        abort(404)
    shown = chosen(league, request.args)
    played = [result for result in shown.results if person_id in result.places]
    return render_template(
        "standings/player.html",
        at=visit,
        league=league,
        shown=shown,
        query=query_for(shown),
        tonight=league.plays_tonight(datetime.now(UTC)),
        person=person_id,
        standing=next((row for row in shown.rows if row.player == person_id), None),
        form=recent_form(played, person_id, FORM_OVER)[-FORM_SHOWN:],
        form_over=FORM_OVER,
        latest=played[-RESULTS_SHOWN:],
        rivals=head_to_head(played, person_id),
    )


def _named(_form: Form, field: Field) -> None:
    with as_field_error():
        clean_name(field.data or "")


class SeasonNameForm(Form):
    name = text_field(StringField, lazy_gettext("The season’s name"), LONGEST_SEASON_NAME, _named)


class NewSeasonForm(SeasonNameForm):
    day = DayField(
        lazy_gettext("First day"),
        [Optional()],
        description=lazy_gettext("Leave it blank to start now."),
    )


@bp.get("/t/<table_id>/seasons")
def seasons(table_id: str) -> str:
    """Show the seasons and their champions."""
    return _seasons_page(visit_table(table_id), NewSeasonForm())


@bp.post("/t/<table_id>/seasons")
def start_season(table_id: str) -> ResponseReturnValue:
    visit, form = visit_table(table_id, Role.KEEPER), NewSeasonForm()
    if form.validate():
        last = next(iter(store().games.of_table(table_id, 1)), None)
        starts = read_local_time(request.form, last.started if last else None)
        if day := form.day.data or _if_unplayed(table_id, starts.date()):
            starts = min(starts, datetime.combine(day, time(), starts.tzinfo))
        try:
            store().seasons.start(table_id, form.name.data, starts, key=read_key(request.form))
        except Refusal as refusal:
            form.show_error(refusal)
        else:
            flash(_("The new season has begun."))
            return redirect(url_for("standings.seasons", table_id=table_id), 303)
    return _seasons_page(visit, form), 422


def _if_unplayed(table_id: str, day: date) -> date | None:
    """Return `day` if nothing was played on it yet.

    The new season then has that whole day, for results that are typed in later.
    """
    league = League.load(store(), table_id)
    days = [*(game.started.date() for game in league.games), *(r.day for r in league.results)]
    return None if day in days else day


def _seasons_page(visit: TableVisit, form: NewSeasonForm) -> str:
    league = League.load(store(), visit.id)
    return render_template("standings/seasons.html", at=visit, league=league, form=form)


@bp.route("/t/<table_id>/seasons/<season_id>", methods=["GET", "POST"])
def change_season(table_id: str, season_id: str) -> ResponseReturnValue:
    """Rename a season, or take its start back."""
    visit, listing = (
        visit_table(table_id, Role.KEEPER),
        url_for("standings.seasons", table_id=table_id),
    )
    if request.method == "POST" and "delete" in request.form:
        store().seasons.delete(table_id, season_id)
        return redirect(listing, 303)
    by_id = {season.id: season for season in store().seasons.of_table(table_id)}
    season = by_id.get(season_id) or abort(404)
    form = SeasonNameForm(name=season.name)
    if form.validate_on_submit():
        try:
            store().seasons.rename(table_id, season_id, form.name.data)
        except Refusal as refusal:
            form.show_error(refusal)
        else:
            return redirect(listing, 303)
    page = render_template("standings/season.html", at=visit, season=season, form=form)
    return page, 422 if form.is_submitted() else 200
