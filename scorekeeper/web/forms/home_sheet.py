"""The reader's say in how a home-made sheet is read."""

from collections.abc import Sequence
from typing import Self

from flask_babel import gettext as _
from flask_babel import lazy_gettext
from werkzeug.datastructures import MultiDict
from wtforms import BooleanField, SelectMultipleField

from scorekeeper.sheets.grid.labels import code_of
from scorekeeper.sheets.homemade.blocks import Block
from scorekeeper.sheets.homemade.columns import figure_columns, guess_players, guess_row_kind
from scorekeeper.sheets.homemade.results import Choices
from scorekeeper.web.forms.fields import UNSIGNED, Form, WholeField, options, radios
from scorekeeper.web.forms.past_result import game_field


class HomeSheetForm(Form):
    """A column goes by its number, since choosing another code page respells its heading."""

    columns: list[str]

    unfinished = BooleanField(lazy_gettext("The last game is not over: go on with it here"))
    limit = WholeField(lazy_gettext("Limit"), render_kw=UNSIGNED)

    @classmethod
    def build(
        cls, blocks: Sequence[Block], usual_game: str, posted: MultiDict[str, str] | None
    ) -> Self:
        columns, players = figure_columns(blocks), guess_players(blocks)
        rows = {"games": _("A whole game"), "hands": _("One hand"), "totals": _("Running totals")}
        dates = {"day-first": _("Day first"), "month-first": _("Month first")}
        fields = {
            "game": game_field(),
            "rows": radios(_("What is a row?"), rows),
            "players": SelectMultipleField(
                _("Which columns are players?"),
                choices=options({str(n): heading for n, heading in enumerate(columns)}),
            ),
            "dates": radios(_("How are dates written?"), dates),
        }
        words = (word for block in blocks for title in block.titles for word in title.split())
        guessed = {
            "game": next(filter(None, (code_of("game", word) for word in words)), usual_game),
            "rows": guess_row_kind(blocks),
            "players": [str(n) for n, heading in enumerate(columns) if heading in players],
            "dates": "day-first",
        }
        form = cls.with_fields(fields)(posted, data=guessed)
        form.columns = columns
        for name in ("game", "rows", "dates"):  # none is shown at all times
            if form[name].data not in [choice.value for choice in form[name].choices]:
                form[name].data = guessed[name]
        return form

    @property
    def players_chosen(self) -> list[str]:
        ticked = self["players"].data or []
        return [heading for n, heading in enumerate(self.columns) if str(n) in ticked]

    @property
    def goes_on(self) -> bool:
        return bool(self.unfinished.data) and self["rows"].data != "games"

    def choices(self) -> Choices:
        return Choices(self["rows"].data, self.players_chosen, self["dates"].data)
