import json
from dataclasses import replace

import pytest

from scorekeeper.ledger.payments import Payment
from scorekeeper.play.importing import Import
from scorekeeper.play.league import ALL_TIME, League
from scorekeeper.sheets import table_file
from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.reading import read_any
from scorekeeper.store import Store
from tests.games import buli, call, entry, finish, yaniv
from tests.sheets.long_games import SAMPLES, STARTED, exported, ids_for
from tests.sheets.test_commands import run
from tests.sheets.test_homemade import GAMES, HOME_SHEETS, workbook
from tests.sheets.test_released_sheets import OWED

EVENINGS = (str(HOME_SHEETS / "evenings.csv"), "--game", "buli", "--rows", "games")
WON = yaniv(call("Anna", 5, 12, 23), entry("end"))


def ranked(*arguments):
    rows = json.loads(run("standings", *arguments, "--json").stdout)["standings"]
    return [tuple(row[key] for key in ("rank", "name", "games", "wins", "points")) for row in rows]


@pytest.fixture
def file(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(
    ("name", "game", "rows", "expected"),
    [
        (
            *("evenings", "buli", "games"),
            [
                (1, "Anna", 3, 2, 3),
                (2, "Cili", 3, 1, 2.5),
                (2, "Ben", 4, 0, 2.5),
                (4, "Dov", 1, 1, 2),
            ],
        ),
        (
            "hands",
            "buli",
            "hands",
            [(1, "Apa", 1, 1, 2), (2, "Nagyi", 1, 0, 1), (3, "Zsófi", 1, 0, 0)],
        ),
        (
            "totals",
            "yaniv",
            "totals",
            [(1, "נועה", 1, 1, 2), (2, "דני", 1, 0, 1), (3, "יוסי", 1, 0, 0)],
        ),
        ("long", "yaniv", "totals", [(1, "Anna", 2, 1, 1), (1, "Ben", 2, 1, 1)]),
        (
            "names_down",
            "yaniv",
            "hands",
            [(1, "Ben", 1, 1, 2), (2, "Anna", 1, 0, 1), (3, "Dov", 1, 0, 0)],
        ),
        (
            "words",
            "yaniv",
            "games",
            [(1, "Ido", 2, 1, 2), (1, "Noa", 2, 1, 2), (1, "Mum", 2, 0, 2)],
        ),
    ],
)
def test_home_made_sheets(name, game, rows, expected):
    assert ranked(str(HOME_SHEETS / f"{name}.csv"), "--game", game, "--rows", rows) == expected


def test_it_says_which_columns_it_took_unless_it_is_told():
    guessed = run("standings", *EVENINGS)
    assert "Taken for players: Anna, Ben, Cili, Dov." in guessed.stderr
    assert "1 Anna 3 2 67 3.0 1.00" in " ".join(guessed.stdout.split())
    assert "Taken" not in run("standings", *EVENINGS, "--players", "anna, Ben").stderr
    assert ranked(*EVENINGS, "--players", "anna, Ben") == [
        (1, "Anna", 3, 2, 2),
        (2, "Ben", 3, 1, 1),
    ]


def test_the_flags_settle_what_is_in_doubt(file):
    sheet = file("own.csv", b",Eilat,Haifa,Acre\nAl,5,8,1\nBo,9,3,2\nCy,1,1,9")
    flags = sheet, "--game", "buli", "--rows", "games", "--layout", "down", "--leave-out", "Cy,acre"
    assert ranked(*flags) == [(1, "Al", 2, 1, 1), (1, "Bo", 2, 1, 1)]
    long = str(HOME_SHEETS / "long.csv"), "--game", "buli", "--rows", "totals"
    assert ranked(*long, "--players", "anna,ben") == ranked(*long)


def test_a_workbook_of_both_games_gives_each_its_own_standings(file):
    book = file("own.xlsx", workbook(Buli=GAMES[:2], Yaniv=[GAMES[0], GAMES[2]]))
    assert [ranked(book, "--game", game, "--rows", "games")[0] for game in ("buli", "yaniv")] == [
        (1, "Al", 1, 1, 1),
        (1, "Bo", 1, 1, 1),
    ]


def test_a_name_without_its_accents_is_the_same_person_and_that_is_said(file):
    files = file("a.csv", "Dóra,Bo\n1,2".encode()), file("b.csv", b"Dora,Bo\n3,9")
    flags = *files, "--game", "buli", "--rows", "games"
    assert ranked(*flags)[0] == (1, "Dóra", 2, 2, 2)
    assert "Dora is taken for Dóra" in run("standings", *flags).stderr


def test_dates_are_inclusive_and_leave_out_undated_games():
    assert ranked(*EVENINGS, "--from", "2024-05-02")[0] == (1, "Dov", 1, 1, 2)
    assert ranked(*EVENINGS, "--to", "2024-04-23")[0] == (1, "Cili", 2, 1, 2.5)
    assert "want of a date: 1" in run("standings", *EVENINGS, "--to", "2024-04-23").stderr


def test_files_of_every_kind_add_up_and_a_game_counts_once(file):
    files = [file(f"won.{to}", exported(WON, to)) for to in ("json", "csv", "xlsx")]
    files += [file("running.json", exported(yaniv(call("Béla", 9, 1, 9)), "json"))]
    files += [
        file("buli.json", exported(buli(finish("Béla", "rummy", 9, None, 9), entry("end")), "json"))
    ]
    files += [file("own.csv", "ANNA,Béla\n9,1\n9,1".encode())] * 2
    assert ranked(*files, "--game", "yaniv", "--rows", "games") == [
        (1, "Béla", 3, 2, 3),
        (2, "Anna", 3, 1, 2),
        (3, "Csaba", 1, 0, 0),
    ]
    assert "Buli, 1 game" in run("standings", *files[:5]).stdout
    assert "Choose one with --game" in run("standings", *files[:5], "--json").stderr


def test_a_table_s_file_gives_what_its_screen_shows(sqlite_database_url):
    path = SAMPLES / "table-format-1.json"
    with Store.open(sqlite_database_url) as store:
        table = read_any(path.read_bytes())
        adding = Import(store, None, table, lambda _question: None, device="d")
        assert adding.save()
        league = League.load(store, adding.table_id)
    assert league.game_types
    for game in league.game_types:
        shown = league.standings(game, ALL_TIME).rows
        assert set(ranked(str(path), "--game", game)) == {
            (row.rank, league.names[row.player], row.games, row.wins, row.points) for row in shown
        }


@pytest.mark.parametrize(
    ("data", "more", "message"),
    [
        (b"Al,Bo\n1,2", "", "Name its game with --game"),
        (b"Al,Bo\n1,2\n3,four", "--game buli --rows hands", "own.csv: Row 3, Bo: “four” is not"),
        (b"Al,Bo\n1,2", "--game buli --rows hands --players Al,Cy", "Check --players"),
        (b"Score 1,Score 2\n1,2", "--game buli --rows games", "stand under Score 1 and Score 2"),
        (b",Eilat,Haifa\nAl,5,8\nBo,9,3", "--game buli --rows games", "with --layout"),
        (
            b"Al,Bo\n1,2",
            "--game buli --rows hands --players Al,Bo,Cy",
            "no sheet has figures for Cy",
        ),
        (b"Date,Al,Bo\n2/5/24,1,2", "--game buli --rows games --to 2024-03-01", "--dates"),
        (b"a shopping list", "", "No scores were found"),
        (b"Al,Bo\n1,2", "--from 2025-01-01 --to 2024-01-01", "--from is later"),
    ],
)
def test_bad_input_names_its_cause(file, data, more, message):
    result = run("standings", file("own.csv", data), *more.split())
    assert result.exit_code == 2
    assert message in result.stderr


RUMMY = buli(finish("Anna", "rummy", None, 12, 23), entry("end"), unit=10)
UNPAID = {"Anna": {"HUF": 40}, "Béla": {"HUF": -20}, "Csaba": {"HUF": -20}}


def owed(*arguments):
    rows = json.loads(run("standings", *arguments, "--json").stdout)["standings"]
    return {row["name"]: row["owed"] for row in rows}


def table_with(*payments):
    """The file of a table that has played `RUMMY`."""
    table = read_file(exported(RUMMY, "json", ids=ids_for(RUMMY))).as_table("", STARTED)
    paid = {payment.id: payment for payment in payments}
    return table_file.write(replace(table, name="Fridays", payments=paid, whole=True))


def bela_pays(own, coins, **more):
    return Payment(own, STARTED, "HUF", "001", "000", coins, **more)


@pytest.mark.parametrize(
    ("payments", "anna", "bela"),
    [
        ([], 40, -20),
        ([bela_pays("part", 15), bela_pays("slip", 5, undone=STARTED)], 25, -5),
        ([bela_pays("all", 20)], 20, 0),
        ([bela_pays("more", 25)], 15, 5),
    ],
)
def test_what_is_owed_is_what_was_won_less_what_was_paid(file, payments, anna, bela):
    path = file("table.json", table_with(*payments))
    assert owed(path) == UNPAID | {"Anna": {"HUF": anna}, "Béla": {"HUF": bela}}
    rows = json.loads(run("standings", path, "--json").stdout)["standings"]
    assert {row["name"]: row["money"] for row in rows} == UNPAID


@pytest.mark.parametrize("order", [1, -1])
def test_a_game_and_a_payment_that_several_files_hold_are_owed_once(file, order):
    ids = ids_for(RUMMY)
    files = [file(f"won.{to}", exported(RUMMY, to, ids=ids)) for to in ("json", "csv", "xlsx")]
    files += [file("earlier.json", exported(RUMMY.as_of(1), "json", ids=ids))]
    assert owed(*files[::order]) == UNPAID
    files += [file(f"table{n}.json", table_with(bela_pays("part", 15))) for n in range(2)]
    assert owed(*files[::order]) == UNPAID | {"Anna": {"HUF": 25}, "Béla": {"HUF": -5}}
    assert [games for _, _, games, _, _ in ranked(*files[::order])] == [1, 1, 1]
    assert run("standings", *files[::order]).stderr.count("Warning") == 1  # the unfinished one


def test_two_games_with_the_same_figures_are_both_owed(file):
    ids = ids_for(RUMMY)._replace(merged={})
    files = [file(own, exported(RUMMY, "csv", ids=ids._replace(game=own))) for own in "ab"]
    assert owed(*files)["Anna"] == {"HUF": 80}


def test_cash_that_two_files_may_both_have_marked_counts_twice_with_a_warning(file):
    files = [file(own, table_with(bela_pays(own, 5))) for own in "ab"]
    assert owed(*files)["Béla"] == {"HUF": -10}
    assert "All of them count" in run("standings", *files).stderr


@pytest.mark.parametrize(
    "names",
    [
        ["buli-format-1.json"],
        ["1.0.0/buli-en.csv"],
        ["1.0.0/buli-he.xlsx"],
        ["buli-format-1.json", "1.0.0/buli-hu.csv", "1.0.0/buli-he.xlsx"],
        ["1.0.0/buli-hu.csv", "buli-format-1.json"],
    ],
    ids=" ".join,
)
def test_old_files_owe_what_they_did(names):
    expected = {name: {"EUR": coins} for name, coins in OWED["buli"]["EUR"].items()}
    assert owed(*(str(SAMPLES / name) for name in names)) == expected


def test_an_old_table_s_file_owes_what_it_did():
    found = run("standings", str(SAMPLES / "table-format-1.json"), "--game", "buli", "--json")
    assert json.loads(found.stdout)["owed"] == {"HUF": {"Anna": 45, "Béla": -25, "נועה": -20}}


def test_nothing_is_owed_in_yaniv_or_on_paper(file):
    found = json.loads(run("standings", file("won.json", exported(WON, "json")), "--json").stdout)
    assert not any("owed" in each for each in (found, *found["standings"]))
    assert owed(*EVENINGS) == {name: {} for name in ("Anna", "Ben", "Cili", "Dov")}
