"""Each kind of file as the table that it adds, with what its preview shows of it."""

from collections.abc import Sequence
from datetime import datetime

from flask import request
from werkzeug.datastructures import MultiDict

from scorekeeper.ledger.combining import Combined
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.results import Result, past_result
from scorekeeper.ledger.standings import Standing, standings
from scorekeeper.ledger.table_copy import TableCopy, results_as_table
from scorekeeper.play.home_sheets import continued, known_game, near_copies, usual_game, usual_rules
from scorekeeper.rules.amounts import read_whole
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets import table_file
from scorekeeper.sheets.homemade.columns import guess_players
from scorekeeper.sheets.homemade.results import Reading, require_scores
from scorekeeper.sheets.imported import Imported
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.reading import HomeMade, code_page_of, read_any
from scorekeeper.sheets.text import title
from scorekeeper.web.access import store
from scorekeeper.web.forms.home_sheet import HomeSheetForm
from scorekeeper.web.language import words
from scorekeeper.web.settings import settings
from scorekeeper.web.uploads import chosen_code_page


class TableFile:
    kind, code_page = "table", None

    def __init__(self, table: TableCopy) -> None:
        self.table = table


class GameFile:
    """A game file, or a sheet of ours."""

    kind = "game"

    def __init__(self, imported: Imported, key: str, now: datetime) -> None:
        self.imported, self.code_page = imported, code_page_of(imported)
        self.sheet = Sheet.of(imported.game, imported.started)
        self.title = title(self.sheet, words())
        self.table = imported.as_table(fingerprint(key, imported.game.to_json()), now)
        self.names: Sequence[str] = imported.game.state.seats


class HomeSheet:
    """A home-made sheet, as its form says to read it. What stops it is the form's error."""

    kind = "sheet"

    def __init__(self, sheet: HomeMade, key: str, now: datetime) -> None:
        require_scores(sheet.blocks)
        self._blocks, self._key, self._now = sheet.blocks, key, now
        self.code_page, self.names = code_page_of(sheet), guess_players(sheet.blocks)
        self.table = TableCopy("", whole=False)
        self.reading: Reading | None = None
        self.finished: list[Result] = []
        self.unfinished: Game | None = None

    def read_for(self, table_id: str, posted: MultiDict[str, str] | None) -> None:
        """Read it with the posted choices, or else with the table's usual game and rules."""
        past = store().past_results.of_table(table_id)
        self._read(table_id, posted, usual_game(store(), table_id, past))
        if posted is None and (game := known_game(self.finished, past)):
            self._read(table_id, None, game)

    def _read(self, table_id: str, posted: MultiDict[str, str] | None, game: str) -> None:
        self.form = form = HomeSheetForm.build(self._blocks, game, posted)
        self.rules = usual_rules(store(), table_id, form["game"].data)
        try:
            self.reading = Reading(self._blocks, form.choices())
            results = [
                past_result(form["game"].data, r.totals, r.day) for r in self.reading.results
            ]
            if form.goes_on:
                typed = (form.limit.raw_data or [""])[0].strip()
                rules = self.rules.changed({"limit": read_whole(typed)} if typed else {})
                self.unfinished = continued(results.pop(), rules)
            self.table = results_as_table(results, self._key, self.unfinished)
            self.finished = results
        except Refusal as refusal:
            form.error = refusal.reason

    @property
    def ranked(self) -> list[Standing]:
        return standings(self.finished)

    def corrected(self, combined: Combined) -> list[Result]:
        """The table's past results that this sheet may hold corrected, by name."""
        held = {each.id for question in combined.questions for each in question.ours}
        absent = (each for own, each in combined.before.results.items() if own not in held)
        new, old = (
            [r.result.renamed(r.people) for r in s] for s in (combined.results.added, absent)
        )
        names = {own: person.name for own, person in combined.table.people.items()}
        return [result.renamed(names) for result in near_copies(new, old)]


ImportFile = TableFile | GameFile | HomeSheet


def read_import(data: bytes, key: str, now: datetime) -> ImportFile:
    """Known by its content, and never by its name. Raises only `Refusal`."""
    if table_file.is_table_file(data):
        return TableFile(table_file.read(data, settings().room))
    found = read_any(data, chosen_code_page(request.form))
    return HomeSheet(found, key, now) if isinstance(found, HomeMade) else GameFile(found, key, now)
