"""Taking a game away: its files, a summary for a chat, and the chart."""

from flask import Blueprint, Response, render_template

from scorekeeper.sheets.chart import LIMIT, Chart
from scorekeeper.sheets.files import MEDIA_TYPES, file_name, write_blank, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.text import summary
from scorekeeper.web.access import Visit, visit_game
from scorekeeper.web.language import words

bp = Blueprint("export", __name__)


@bp.get("/g/<game_id>/export")
def choose(game_id: str) -> str:
    visit = visit_game(game_id)
    text = summary(_sheet(visit), words())
    return render_template("export/choose.html", visit=visit, summary=text)


@bp.get(f"/g/<game_id>/sheet.<any({','.join(MEDIA_TYPES)}):format>")
def download(game_id: str, format: str) -> Response:
    sheet = _sheet(visit_game(game_id))
    return _file(write_file(sheet, format, words()), format, file_name(sheet, format))


@bp.get("/g/<game_id>/blank.pdf")
def blank(game_id: str) -> Response:
    sheet = _sheet(visit_game(game_id))
    return _file(write_blank(sheet, words()), "pdf", f"{sheet.game.kind.key}-blank.pdf")


@bp.get("/g/<game_id>/chart")
def chart(game_id: str) -> str:
    visit = visit_game(game_id)
    sheet = _sheet(visit)
    drawn = Chart(sheet, rtl=words().rtl)
    limit = drawn.limit and LIMIT(limit=drawn.limit.value)
    return render_template("export/chart.html", visit=visit, sheet=sheet, chart=drawn, limit=limit)


def _sheet(visit: Visit) -> Sheet:
    return Sheet.of(visit.game, visit.stored.started)


def _file(data: bytes, to: str, name: str) -> Response:
    response = Response(data, mimetype=MEDIA_TYPES[to])
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response
