"""Each kind of file as the table that it adds, with what its preview shows of it."""

from collections.abc import Mapping
from copy import copy
from datetime import datetime
from typing import NamedTuple, Self

from flask import request
from flask_babel import lazy_gettext as _
from wtforms import BooleanField

from scorekeeper.ledger.combining import Combined
from scorekeeper.ledger.excerpts import Excerpt
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.standings import Standing, by_game_type, standings
from scorekeeper.ledger.summary import GameSummary
from scorekeeper.ledger.table_copy import TableCopy, results_as_table
from scorekeeper.play.past_results import game_continuing, usual_game, usual_rules
from scorekeeper.rules.amounts import read_whole
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.sheets import link
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.drawing import DrawnSheet, draw_page
from scorekeeper.sheets.homemade.reading import WorkbookReading
from scorekeeper.sheets.imported import ImportedGame
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.reading import HomeMade, code_page_of, read_any
from scorekeeper.sheets.text import title
from scorekeeper.web.access import store
from scorekeeper.web.forms.fields import UNSIGNED, Form, WholeField
from scorekeeper.web.language import words
from scorekeeper.web.settings import settings
from scorekeeper.web.uploads import chosen_code_page


class GoingOnForm(Form):
    """Asks whether a home-made sheet's last game goes on here. `Choices` reads the other fields."""

    unfinished = BooleanField(_("The last game is not over: go on with it here"))
    limit = WholeField(_("Limit"), render_kw=UNSIGNED)


class Upload(NamedTuple):
    """A chosen file, or else the text of a `link`. `key` is the same for every look at it."""

    data: bytes
    name: str
    key: str
    now: datetime
    link: str | None = None

    def marked(self, table: TableCopy, reading: Mapping[str, str]) -> TableCopy:
        """Mark a table's records as brought by this import, so that it can be taken back."""
        own = fingerprint(self.key, "import")
        return table.as_import(own, self.name, self.now.replace(microsecond=0), reading)


class TableFile:
    """A table's backup."""

    kind, code_page = "table", None

    def __init__(self, table: TableCopy) -> None:
        self.table = table


class GameFile:
    """A game file, or a sheet of ours."""

    kind = "game"

    def __init__(self, imported: ImportedGame, upload: Upload) -> None:
        self.imported, self.code_page = imported, code_page_of(imported)
        self.sheet = Sheet.of(imported.game, imported.started)
        self.title = title(self.sheet, words())
        table = imported.as_table(fingerprint(upload.key, imported.game.to_json()), upload.now)
        self.table = upload.marked(table, {})


class GameLink:
    """The game in a link."""

    kind, code_page = "link", None

    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt, self.table = excerpt, excerpt.table
        self.sheet = Sheet.of(excerpt.game.log.game(), excerpt.game.started)
        self.title = title(self.sheet, words())

    @property
    def colours(self) -> dict[str, int]:
        return {name: self.sheet.colour(name) for name in self.sheet.names}

    def is_over(self, combined: Combined) -> bool:
        """Is the game over, where the table may have played it further than the link?"""
        return self._at_the_table(combined).over

    def is_outdated(self, combined: Combined) -> bool:
        """Has the table played the game on, or corrected it, since the link was made?"""
        has_more = self._at_the_table(combined).version > self.sheet.game.version
        return has_more and not combined.questions

    def pays_otherwise(self, combined: Combined) -> bool:
        """Would the rest of a game for money be paid in another way than on the sender's phone?"""
        goes_on = self.sheet.game.state.currency and not self.is_over(combined)
        return bool(goes_on) and combined.table.pays_as_it_goes != self.table.pays_as_it_goes

    def _at_the_table(self, combined: Combined) -> GameSummary:
        game = self.excerpt.game
        return combined.table.games.get(combined.ids.get(game.id, ""), game).log.summary

    def differing_balances(self, combined: Combined) -> dict[str | None, tuple[int, int]]:
        """Return whose balance would be another than the sender's, once all is answered."""
        if combined.open_questions:
            return {}
        return self.excerpt.differing_balances(combined.table, combined.ids)


class HomeSheet:
    """A home-made sheet, as the reader has chosen to read it. With `faults` it adds nothing."""

    kind = "sheet"

    def __init__(
        self, sheet: HomeMade, upload: Upload, table_id: str, posted: Mapping[str, str]
    ) -> None:
        self._sheet, self._upload, self._table_id, self._posted = sheet, upload, table_id, posted
        self.code_page, self.form = code_page_of(sheet), GoingOnForm()
        self._known = [person.name for person in store().people.of_table(table_id)]
        self._usual_game = usual_game(store(), table_id)
        self._read({})

    def read_like(self, earlier: Mapping[str, str]) -> Self:
        """Return another reading, which begins from the choices made for its earlier version."""
        again = copy(self)
        again._read(earlier)
        return again

    def _read(self, earlier: Mapping[str, str]) -> None:
        """Read the sheet under the posted choices, and make the table that it adds."""
        choices = Choices(self._posted, self._usual_game, earlier=earlier, known=self._known)
        self.reading = WorkbookReading(self._sheet.worksheets, choices)
        self.faults: list[Reason] = [fault.reason for fault in self.reading.faults]
        self.finished: list[Result] = []
        self.unfinished: Game | None = None
        self.table, self.usual_limit = TableCopy("", whole=False), None
        if self.faults:
            return
        results = list(self.reading.results)
        try:
            going_on = self._going_on(results.pop()) if self.goes_on else None
            table = results_as_table(results, self._upload.key, going_on)
        except Refusal as refusal:
            self.faults.append(refusal.reason)
        else:
            self.table = self._upload.marked(table, choices.to_remember())
            self.finished, self.unfinished = results, going_on

    @property
    def may_go_on(self) -> bool:
        """Whether the last game is given hand by hand, and so could be unfinished."""
        pages = [page for page in self.reading.pages if page.counts and page.results]
        return bool(pages) and pages[-1].rows != "games"

    @property
    def goes_on(self) -> bool:
        return self.may_go_on and bool(self.form.unfinished.data)

    @property
    def drawn(self) -> list[DrawnSheet]:
        return [draw_page(page, self.reading.choices) for page in self.reading.pages if page.filled]

    @property
    def ranked(self) -> list[tuple[list[Result], list[Standing]]]:
        """For each kind of game, its results and the standings over them."""
        return [(results, standings(results)) for results in by_game_type(self.finished).values()]

    def _going_on(self, last: Result) -> Game:
        """Turn the last result into a running game, under the table's usual rules."""
        rules = usual_rules(store(), self._table_id, last.game_type)
        self.usual_limit, typed = rules.get("limit"), self._posted.get("limit", "").strip()
        return game_continuing(last, rules.changed({"limit": read_whole(typed)} if typed else {}))


ImportFile = TableFile | GameFile | GameLink | HomeSheet


def read_import(upload: Upload, table_id: str) -> ImportFile:
    """Read an upload as whichever kind of file its content shows. Raises only `Refusal`."""
    if upload.link is not None:
        return GameLink(link.read(upload.link))
    found = read_any(upload.data, chosen_code_page(request.form), settings().room)
    if isinstance(found, HomeMade):
        return HomeSheet(found, upload, table_id, request.form)
    return TableFile(found) if isinstance(found, TableCopy) else GameFile(found, upload)
