"""A large table's workbook: what it leaves out, that it says so, and that it never imports."""

import io
from datetime import date, timedelta

import pytest
from openpyxl import load_workbook

from scorekeeper.ledger.results import past_result
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets import table_workbook
from scorekeeper.sheets.reading import read_any
from scorekeeper.words import words_in
from tests.games import entry, yaniv
from tests.sheets.long_games import STARTED

HAND = {"type": "hand", "caller": "Anna", "totals": {"Anna": 1, "Béla": 9}}
CELLS = 120  # what one of these games counts for


@pytest.fixture
def download(store, client):
    """Gives the workbook of a table that has played five games, the first with a label."""
    game, table_id = yaniv(HAND, entry("end"), players=["Anna", "Béla"]), None
    for number in range(5):
        started = STARTED + timedelta(days=number)
        stored = store.games.create(
            table_id, game, device=client.device, key=str(number), started=started
        )
        if table_id is None:
            store.games.set_details(stored.id, label="Opening", note="", day=started.date())
        table_id = stored.table_id
    return lambda: client.get(f"/t/{table_id}/standings.xlsx").data


def opened(data):
    """The worksheets' names, and the rows of the standings and of the list."""
    book = load_workbook(io.BytesIO(data))
    return book.sheetnames[2:], *(list(page.values) for page in book.worksheets[:2])


def test_only_the_latest_games_are_replayed_and_all_are_counted(download, store, monkeypatch):
    sheets, whole_standings, whole_list = opened(download())
    assert len(sheets) == 5 and whole_standings[0][0] == "Yaniv · All time"

    replayed, get = [], store.games.get
    monkeypatch.setattr(store.games, "get", lambda own: replayed.append(own) or get(own))
    monkeypatch.setattr(table_workbook, "MOST_SHEET_CELLS", 3 * CELLS)
    sheets, standings, listed = opened(download())
    assert sheets == ["3 Yaniv", "4 Yaniv", "5 Yaniv"] and len(replayed) == 3
    assert standings[0][0] == "Only the latest games have a worksheet: 3 of 5."
    assert "backup holds everything" in standings[1][0]
    assert standings[3:] == whole_standings
    assert [row[2] for row in listed[1:]] == [None, None, *sheets]
    assert listed[1][1] == "Yaniv · Opening"
    assert [row[:2] + row[3:] for row in listed] == [row[:2] + row[3:] for row in whole_list]


def test_a_workbook_with_some_of_its_sheets_never_imports_as_one_game(download, monkeypatch):
    monkeypatch.setattr(table_workbook, "MOST_SHEET_CELLS", 1)
    data = download()
    assert opened(data)[0] == ["4 Yaniv", "5 Yaniv"]
    with pytest.raises(Refusal) as refused:
        read_any(data)
    assert refused.value.reason.code == "import.two_sheets"


def test_the_workbook_of_a_single_game_imports_however_long_it_is(kept, client, monkeypatch):
    monkeypatch.setattr(table_workbook, "MOST_SHEET_CELLS", 1)
    data = client.get(f"/t/{kept.table_id}/standings.xlsx").data
    assert read_any(data).game.summary() == kept.game.summary()


@pytest.mark.parametrize(
    ("results", "people", "listed"),
    [(10_001, lambda n: "ab", 10_000), (1415, lambda n: (f"a{n}", f"b{n}"), 1414)],
    ids=["rows", "columns"],
)
def test_a_list_that_is_cut_short_says_so_and_never_imports(results, people, listed):
    days = [date(1990, 1, 1) + timedelta(days=n) for n in range(results)]
    past = [past_result("yaniv", dict.fromkeys(people(n), 1), day) for n, day in enumerate(days)]
    data = table_workbook.write({}, {}, [], {}, {}, past, words_in("en"))
    standings, games = load_workbook(io.BytesIO(data), read_only=True).worksheets
    assert standings["A1"].value == f"Only the latest games are listed: {listed} of {results}."
    assert (games.max_row, games["A2"].value.date()) == (listed + 1, days[1])
    with pytest.raises(Refusal):
        read_any(data)
