"""A table's standings and records, and each player's own page."""

from collections.abc import Mapping
from datetime import UTC, datetime

from flask import Blueprint, abort, render_template, request

from scorekeeper.ledger.standings import head_to_head, recent_form, table_records
from scorekeeper.play.league import League, Standings
from scorekeeper.web.access import store, visit_table

bp = Blueprint("standings", __name__)

FORM_OVER = 5  # games that one point of the form line averages
FORM_SHOWN = 40
RESULTS_SHOWN = 10


def chosen(league: League, args: Mapping[str, str]) -> Standings:
    """The standings that this screen's query string asks for."""
    by_average = args.get("by") == "average"
    return league.standings(args.get("game"), args.get("period"), by_average=by_average)


def query_for(shown: Standings) -> dict[str, str | None]:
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
