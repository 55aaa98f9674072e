"""The sheets that people keep themselves."""

import io
import random
from datetime import date, datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from scorekeeper import Ambiguous, Refusal, Unreadable, explain
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.page import LAYOUTS, ROW_KINDS
from scorekeeper.sheets.homemade.reading import WorkbookReading
from scorekeeper.sheets.reading import read_any
from scorekeeper.words import words_in
from tests.sheets.test_edited_sheets import as_csv, as_xlsx, one_column
from tests.sheets.test_junk import ODD_CELLS

HOME_SHEETS = Path(__file__).parents[1] / "cases" / "home_sheets"


def drafted(data, rows=None, players=None, dates=None, known=(), **changes):
    """The reading, faults and all. In a text, / ends a row. In a key, _ stands for a dot."""
    if isinstance(data, str):
        data = data.replace(" / ", "\n").encode()
    changes = {key.replace("_", "."): value for key, value in changes.items()}
    changes |= {"s1.rows": rows, "dates": dates}
    choices = Choices(changes, "yaniv", known=players or known, only_known=bool(players))
    return WorkbookReading(read_any(data).worksheets, choices)


def reading(*args, **choices):
    found = drafted(*args, **choices)
    for fault in found.faults:
        raise fault
    return found


def totals(*args, **choices):
    return [result.totals for result in reading(*args, **choices).results]


def days(*args, **choices):
    return [result.day for result in reading(*args, "games", **choices).results]


def warned(*args):
    return [words_in().say(warning) for warning in reading(*args).warnings]


CASES = {
    "evenings": [
        {"Anna": 80, "Ben": 40, "Cili": -5},
        {"Anna": 12, "Ben": 45, "Cili": 45},
        {"Anna": 70, "Ben": 85},
        {"Ben": 20, "Cili": 65, "Dov": 10},
    ],
    "hands": [{"Nagyi": 32, "Apa": 16, "Zsófi": 106}],
    "totals": [{"דני": 41, "נועה": 12, "יוסי": 50}],
    "long": [{"Anna": 35, "Ben": 12}, {"Anna": 4, "Ben": 19}],
    "names_down": [{"Anna": 47, "Ben": 14, "Dov": 57}],
    "words": [{"Mum": 88, "Ido": 41, "Noa": 203}, {"Mum": 207, "Ido": 230, "Noa": 61}],
}


@pytest.mark.parametrize("name", CASES)
def test_the_sample_sheets_are_understood_unaided(name):
    found = reading((HOME_SHEETS / f"{name}.csv").read_bytes())
    assert [result.totals for result in found.results] == CASES[name]
    assert len(found.warnings) == (name == "words")


ROWS = [line.split(",") for line in (HOME_SHEETS / "evenings.csv").read_text().splitlines()]
TRIPS = {
    "a workbook": as_xlsx,
    "tabs": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "a title": lambda rows: as_csv([["Our league", "2024"], ["Limit", "200"], [], *rows]),
    "empty rows and columns": lambda rows: as_csv(r for row in rows for r in (["", *row], [])),
    "a header on each page": lambda rows: as_csv([*rows[:3], rows[0], *rows[3:]]),
    "units": lambda rows: as_csv([rows[0], [""] * 4 + ["pts"] * 4, *rows[1:]]),
    "dashes": lambda rows: as_csv([cell or "–" for cell in row] for row in rows),
    "a sum": lambda rows: as_csv([*rows, ["", "Total", "", "", "162", "190", "105", "10"]]),
    "a bare sum": lambda rows: as_csv([*rows, ["", "", "", "", "162", "190", "105", "10"]]),
    "one column": lambda rows: as_csv(one_column(rows, ",", ";"), delimiter=";"),
    "one column of a workbook": lambda rows: as_xlsx(one_column(rows, ",", ";")),
}


@pytest.mark.parametrize("trip", TRIPS)
def test_a_trip_through_a_spreadsheet_changes_nothing(trip):
    data = TRIPS[trip](ROWS)
    assert totals(data, "games") == CASES["evenings"]
    assert days(data) == [date(2024, 4, 23), date(2024, 4, 23), None, date(2024, 5, 2)]


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("#,Al,Bo / 1,5,9 / 2,8,3", ["Al", "Bo"]),
        ("Runde,Al,Bo / 1,5,9 / 2,8,3", ["Al", "Bo"]),
        ("Game no.,Max,Max B / 7,5,9", ["Max", "Max B"]),
        ("Al,Bo,Together / 5,9,14 / 8,3,11", ["Al", "Bo"]),
        ("Al,Bo,Cy / 0,5,9 / 1,8,3 / 1,9,30", ["Al", "Bo", "Cy"]),
        ("Al,Bo / 1,5 / 2,8", ["Al", "Bo"]),
        ("Al,Bo,Cy / 1,2,3 / 2,1,3 / 3,1,1", ["Al", "Bo", "Cy"]),
        ("Al,Al total,Bo,Bo total / 5,5,9,9 / 8,13,3,12", ["Al", "Bo"]),
        ("Player,Game 1,Game 2 / Al,5,9 / Bo,8,3", ["Al", "Bo"]),
        ("Idő,Ido,Kitty,Min,Ev,מתי / 45,5,9,1,2,3", ["Ido", "Kitty", "Min", "Ev", "מתי"]),
        ("Al,Bo,Kitty,Took / 5,9,1 200 Ft,45 min / 8,3,€3,1 min", ["Al", "Bo"]),
        ("Date,May,June,Assafs / 2024-04-23,5,9,1", ["May", "June"]),
        ("Al's score,Bo’s score,Duration (min),Winning score / 5,9,40,5", ["Al", "Bo"]),
        ("Yaniv,Dana / 5,9 / Y,3", ["Yaniv", "Dana"]),
        ("Al (pts),Bo pont / 5,9", ["Al", "Bo"]),
        ("Player 1,Player 2 / 5,9", ["Player 1", "Player 2"]),
        ("Dealer,Al,Bo / Al,5,9 / Bo,8,3", ["Al", "Bo"]),
        ("Where,Al,Bo / Eilat,5,9 / Haifa,8,3", ["Al", "Bo"]),
        ("Date,Weather,Al,Bo / 2024-04-23,rain,5,9 / 2024-04-24,sun,8,3", ["Al", "Bo"]),
        ("Dátum;Tét;Al;Bo;Hol / 2024.04.23.;10;5,0;9,0;Pest", ["Al", "Bo"]),
    ],
)
def test_counters_and_sums_are_no_players(text, players):
    assert reading(text).names == players


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Al,Bo / 1,5,9 / 2,8,3 / 1,20,0 / 2,1,1",
        ",Al,Bo / ,5,9 / ,8,3 / Total,13,12 / ,20,0 / ,1,1 / Total,21,1 / Total,34,13",
        "Game,Al,Bo / 1,5,9 / 1,8,3 / 2,20,0 / 2,1,1",
        "Date,Al,Bo / 2024-04-23,5,9 / ,8,3 / 2024-04-30,20,0 / ,1,1",
        "Al,Bo / 5,9 / 8,3 / Bo,Al / 0,20 / 1,1",
        "Al,Bo / 5,9 / 8,3 / Al,Bo / 20,0 / 1,1",
        "Al,Bo / Game 1 / 5,9 / 8,3 / 2. játék / 20,0 / 1,1",
        "Al,Bo / 2024-04-23 / 5,9 / 8,3 / 2024-04-30 / 20,0 / 1,1",
        "Al,Bo / 13,- / -,12 / Al,Bo / 21, / ,1",
        "Al,Bo / 5,9 / 8,3 / 13,12 / 20,0 / 1,1",
        "Al,Bo / 5,9 / 8,3 / 13,12 / 20,0 / 1,1 / 21,1",
        "Al,Bo / 5,9 / 8,3 / 13,12 / 20,Y / 1,1 / 21,1",
        "Game,hand,name,points / 1,1,Al,5 / 1,1,Bo,9 / 1,2,Al,8 / 1,2,Bo,3 / 2,1,Al,21 / 2,1,Bo,1",
        "Game,hand,name,points / 1,1,Al,5 / 1,2,Al,8 / 2,1,Al,21 / 1,1,Bo,9 / 1,2,Bo,3 / 2,1,Bo,1",
        "Round,Name,Score,Total / 1,Al,5,5 / 1,Bo,9,9 / 2,Al,8,13 / 2,Bo,3,12 / 1,Al,21,21 / "
        "1,Bo,1,1",
        "Name,R1,R2,Total / Al,5,8,13 / Bo,9,3,12 / Name,R1,R2,Total / Al,20,1,21 / Bo,0,1,1",
        "Name,R1,R2,Total / Game 1 / Al,5,8,13 / Bo,9,3,12 / Game 2 / Al,20,1,21 / Bo,0,1,1",
        "Game,Name,R1,R2 / 1,Al,5,8 / 1,Bo,9,3 / 2,Al,20,1 / 2,Bo,Y,1",
        "Game,1,1,2,2 / Hand,1,2,1,2 / Al,5,8,20,1 / Bo,9,3,0,1",
        "Al,5,8 / Bo,9,3 / Al,20,1 / Bo,0,1",
        "Al,Bo / First game / 5,9 / 8,3 / משחק שני / 20,0 / 1,1",
        "Al,Bo / 1. parti / 5,9 / 8,3 / Rematch / 20,0 / 1,1",
        "Kör,Al,Bo / I.,5,9 / II.,8,3 / I.,20,0 / II.,1,1",
        "Parti,Kör,Al,Bo / 1,1,5,9 / 1,2,8,3 / 2,1,20,0 / 2,2,1,1",
        "Parti,Kör,Név,Pont / 1,1,Al,5 / 1,1,Bo,9 / 1,2,Al,8 / 1,2,Bo,3 / 2,1,Al,21 / 2,1,Bo,1",
        "#,Al,Bo / 1,5,9 / 2,8,3 / ,13,12 / 3,20,0 / 4,1,1 / ,21,1",
    ],
)
def test_a_sheet_of_hands_may_hold_several_games(text):
    assert totals(text, "hands") == [{"Al": 13, "Bo": 12}, {"Al": 21, "Bo": 1}]
    assert warned(text, "hands") == []


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Al,Bo / 1,5,9 / 2,8,3 / Sum,13,12 / 3,5+30,0 / Sum,48,12",
        "Hand,Al,Bo / 1,5,9 / 2,8,3 / Hand,Al,Bo / 3,35,0",
        "Al,Bo / 5,9 / 8,3 / 13,12 / 35,x / 48,12",
        ",Al,Bo / ,5,9 / ,8,3 / Subtotal,13,12 / ,35,0 / Total,48,12",
        "Al,Bo / 5,9 / 8,3 / a break for tea / 35,",
        "Al,Bo / 5*,9 / 8,3! / 35 (Assaf),0",
        "Al,Bo,Dealer,Max / 5,9,Al / 8,3,Max / 35,0,Bo",
        "Al,Bo / 5 pont,9pts / 8 נק׳,3 p / 35 (A),Y",
        "Al,Bo,Cy / 5,9,didn't play / 8 🏆,3,nem játszott / 35,0,לא שיחקה",
        "Al,Bo,,Név,Összesen / 5,9,,Al,48 / 8,3,,Bo,12 / 35,0,,Total,60",
        "Round,Al,Bo / 1,5,9 / 2,13,3 / Penalty,30,0 / Total,48,12",
        "R1,R2,Name,R3,Total / 5,8,Al,35,48 / 9,3,Bo,0,12",
        "Total,Round 3,Round 2,Round 1,Name / 48,35,8,5,Al / 12,0,3,9,Bo",
        "3,2,1,שם / 35,8,5,Al / 0,3,9,Bo",
        ",I.,II.,III. / Al,5,8,35 / Bo,9,3,0",
        "Al,Bo / 5,9 / 8,3 / 35A,Yaniv (4)",
        "Al,Bo / 5,9 / 8,3 / 35 אסף,יניב",
        "Our league,2024 / Limit,200 / Player,1,2,3,Total / Al,5,8,35,48 / Bo,9,3,Y,12 / "
        "Total,14,11,35,60",
        "Név;1. kör;2. kör;3. kör / Al;5;8;35 / Bo;9;3;0 / Cy;-;-;-",
        "No,Name,R1,R2,R3,Sum / 1,Al,5,8,35,48 / 2,Bo,9,3,0,12",
        ",R1,R2 / Al,5,8 / Bo,9,3 / ,R3 / Al,35 / Bo,0",
        "Name,Round,Points / Al,1,5 / ,2,8 / ,3,35 / Bo,1,9 / ,2,3 / ,3,0",
    ],
)
def test_subtotals_and_remarks_do_not_end_a_game(text):
    assert totals(text, "hands") == [{"Al": 48, "Bo": 12}]
    assert warned(text, "hands") == []


def test_a_running_total_ends_where_its_column_does():
    assert totals("Al,Bo,Cy / 5,9,150 / 8,30,205 / 40,31,out", "totals") == [
        {"Al": 40, "Bo": 31, "Cy": 205}
    ]


def test_running_totals_go_on_under_a_repeated_header_unless_they_start_again():
    assert totals("Al,Bo / 5,9 / Al,Bo / 8,30 / Al,Bo / 0,7", "totals") == [
        {"Al": 8, "Bo": 30},
        {"Al": 0, "Bo": 7},
    ]


def test_running_totals_that_start_again_are_another_game_but_resets_are_not():
    assert totals("Al,Bo,Cy / 5,9,0 / 112,13,129 / 0,17,9 / 20,17,31", "totals") == [
        {"Al": 112, "Bo": 13, "Cy": 129},
        {"Al": 20, "Bo": 17, "Cy": 31},
    ]
    assert totals("Al,Bo,Cy / 90,95,10 / 0,0,10", "totals") == [{"Al": 0, "Bo": 0, "Cy": 10}]


def test_hebrew_names_among_english_labels_are_read_from_windows_1255():
    data = "Date,Game,נועה,דני,Remarks\n2024-04-23,1,120,45,a long one".encode("Windows-1255")
    assert totals(data, "games") == [{"נועה": 120, "דני": 45}]


def test_every_worksheet_is_read_with_its_own_names():
    first = [["Date", "Al", "Bo"], [datetime(2023, 5, 2), 5, 9]]
    second = [["Date", "bo", "Cy"], [45414, 1, 2.0]]
    data = as_xlsx(first, [["Shopping"]], second)
    assert totals(data, "games") == [{"Al": 5, "Bo": 9}, {"Bo": 1, "Cy": 2}]
    assert days(data) == [date(2023, 5, 2), date(2024, 5, 2)]


def test_the_order_of_a_date_is_taken_from_its_neighbours_or_the_reader():
    assert days("Date,Al,Bo / 4/23/24,1,2 / 2/5/24,3,4")[1] == date(2024, 2, 5)
    unsure = "Date,Al,Bo / 2/5/24,3,4"
    assert reading(unsure).unsure_date == "2/5/24"
    assert days(unsure, dates="month-first") == [date(2024, 2, 5)]
    assert days("Yaniv on 23 April 2024 / Al,Bo / 3,4") == [date(2024, 4, 23)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date,Al,Bo / 23.4.24,1,9 / ,2,9 / 30.4.24,3,9 / ,4,9", [23, 23, 30, 30]),
        ("Date,Al,Bo / 23.4.24,1,9 / ,2,9 / 30.4.24,3,9", [23, None, 30]),
        ("Date,Al,Bo / 23.4.24,1,9 / '',2,9 / 30.4.24,3,9", [23, 23, 30]),
        ("Al,Bo / 4/23/24 / 1,9 / 2,9 / 4/5/24 / 3,9", [23, 23, 5]),
        ("Date,Al,Bo / Tue 4/23/24,1,9 / Fri 4/5/24,2,9", [23, 5]),
        ("Yaniv 2024 / Date,Al,Bo / 23 Apr,1,9 / ápr. 30.,2,9", [23, 30]),
        ("Yaniv 2023/24 / Date,Al,Bo / 23 Apr,1,9", [None]),
        ("# Exported: 2024-04-23 / Al,Bo / 1,9", [None]),
        ("Date,At,Al,Bo / 23.4.24,Best Western,1,9", [23]),
    ],
)
def test_dates_are_read_as_people_shorten_them(text, expected):
    assert days(text) == [day and date(2024, 4, day) for day in expected]


def test_a_year_of_two_figures_may_be_of_the_last_century():
    assert days("Date,Al,Bo / 23/4/98,1,9") == [date(1998, 4, 23)]


def test_what_is_passed_over_or_disagrees_is_said():
    assert warned("Date,Al,Bo / 2024-04-23,5,9 / 2024-04-24,5, / 4/24,1,2 / Wins,2,0", "games") == [
        "Row 3: Passed over, since only one player has a figure.",
        "Row 4: “4/24” is not a full date, so this game has none.",
        "Row 5: Passed over, since “Wins” is no game or hand.",
    ]
    assert warned("Date,Al,Bo / 23/4,5,9 / ,0,0", "games") == [
        "Row 2: “23/4” is not a full date, so this game has none.",
        "Row 3: Passed over, since every total is 0.",
    ]
    assert warned(",Al,Bo / 1,5,9 / 2,8,3 / Total,13,21", "hands") == [
        "Row 4, Bo: The sum says 21, but the hands add up to 12, which counts."
    ]


@pytest.mark.parametrize(
    ("text", "players", "kind", "message"),
    [
        ("Al,Bo / 5,9 / 8,3 / 4,1O", None, Unreadable, "Row 4, Bo: “1O” is not a whole number"),
        ("Al,Bo / 5,9 / 8,3 / 4?,5?", None, Unreadable, "Row 4, Al: “4?” is not a whole number"),
        ("Al,Bo / 5,9 / 4,#REF!", None, Unreadable, "Row 3, Bo: “#REF!” is not a whole number"),
        ("Al,Bo / 5,1.000", None, Ambiguous, "Row 2, Bo: “1.000” could be 1 or 1000"),
        ("Al,Bo,AL / 5,9,3", None, Ambiguous, "Row 1: Al is named twice"),
        ("Al,Bo / 5,9 / 4,5 ezer", None, Unreadable, "Row 3, Bo: “5 ezer” is not a whole number"),
        ("Al,Bo / 5,9 / 4,Assaf", None, Unreadable, "Row 3, Bo: “Assaf” is not a whole number"),
        ("Name,R1,R2 / Al,5,8 / Bo,9,1O", None, Unreadable, "Column C, Bo: “1O” is not a whole"),
        ("Al,Bo / 5,9", ["Al"], Unreadable, "No game has figures for two players"),
        ("name,score / Al,3", None, Unreadable, "No game has figures for two players"),
        ("Al,Bo / five,nine", None, Unreadable, "No scores were found"),
        ("Game,Score 1,Score 2 / 1,5,9 / 2,8,3", None, Ambiguous, "It is not clear who played"),
        ("R1,R2,R3 / 5,9,1 / 8,3,2", None, Ambiguous, "It is not clear who played"),
        (
            "Player 1,Score 1,Player 2,Score 2 / Al,5,Bo,9 / Cy,8,Al,3",
            None,
            Ambiguous,
            "It is not clear whose",
        ),
        (
            "Home,Away,Score 1,Score 2 / Al,Bo,5,9 / Cy,Al,8,3",
            None,
            Ambiguous,
            "It is not clear whose",
        ),
        (
            "Player 1,Score 1,Player 2,Score 2 / Al,5,Bo,9 / Cy,8,Bo,3",
            None,
            Ambiguous,
            "It is not clear whose",
        ),
        ("Winner,Loser,Points / Al,Bo,5 / Cy,Al,8", None, Ambiguous, "It is not clear whose"),
        (",Eilat,Haifa / Al,5,8 / Bo,9,3", None, Ambiguous, "It is not clear where the names"),
        (
            "Game,Name,Cards,Extra / 1,Al,5,1 / 1,Bo,9,7 / 2,Al,8,0 / 2,Bo,3,4",
            None,
            Ambiguous,
            "It is not clear which column",
        ),
    ],
)
def test_a_fault_is_refused_with_its_place(text, players, kind, message):
    with pytest.raises(kind) as caught:
        reading(text, "games", players)
    assert explain(caught.value).startswith(message)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["Al", "Bo"], [5, 9], ["Bo", "Al"], [5, 9]] * 501, "1000 rows of names"),
        ([[f"Player {n}" for n in range(101)], [1] * 101], "100 different names"),
        ([["Al", "Bo"], *[[1] * 20] * 5000], "100000 cells"),
    ],
)
def test_each_limit_is_named(rows, message):
    with pytest.raises(Unreadable) as caught:
        reading(as_csv(rows))
    assert message in explain(caught.value)


def test_a_row_for_each_player_and_hand_is_read_whatever_else_it_holds():
    text = (
        "game_id,hand_id,player,passed_from,total_score / 1,1,Al,Bo,6 / 1,2,Al,None,26 / "
        "1,1,Bo,Al,5 / 1,2,Bo,None,13 / 2,2,Al,Bo,9 / 2,1,Al,Bo,1 / 2,1,Bo,Al,19 / 2,2,Bo,Al,21"
    )
    assert totals(text, "totals") == [{"Al": 26, "Bo": 13}, {"Al": 9, "Bo": 21}]


def test_a_running_total_that_equals_the_two_above_it_is_no_sum():
    assert totals("Al,Bo / 0,10 / 15,10 / 15,20 / 15,41", "totals") == [{"Al": 15, "Bo": 41}]


@pytest.mark.parametrize(
    "text",
    [
        "Round,Al,Bo / 1,5,9 / 2,8,3 / Total,13,12 / Left to 200,187,188",
        "Hand,Al,Bo / 1,5,9 / 2,8,3 / Times out,0,1 / Calls made,4,2 / Share,67%,33%",
        "Name,Height,Round 1,Round 2 / Al,170,5,8 / Bo,180,9,3",
    ],
)
def test_worded_lines_around_the_numbered_ones_are_no_hands(text):
    assert totals(text, "hands") == [{"Al": 13, "Bo": 12}]


def test_empty_rows_part_the_games_of_a_column_that_has_nothing_else():
    assert len(totals("Name,Score / Al,5 / Bo,9 /  / Cy,8 / Di,3 /  / Al,1 / Cy,2", "games")) == 3


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Date,Table,Name,Score / 2024-05-03,A,Al,5 / ,A,Bo,9 / ,B,Cy,8 / ,B,Di,3", "games"),
        ("Table,Name,R1,R2 / 1,Al,5,0 / 1,Bo,0,9 / 2,Cy,8,0 / 2,Di,0,3", "hands"),
    ],
)
def test_each_table_of_a_club_is_a_game(text, rows):
    assert totals(text, rows) == [{"Al": 5, "Bo": 9}, {"Cy": 8, "Di": 3}]


@pytest.mark.parametrize("rows", ["hands", "totals"])
@pytest.mark.parametrize(
    "head", [",Al,,Bo, / No,Hand,Total,Hand,Total", "No,Al,Al total,Bo,Bo total"]
)
def test_points_and_totals_side_by_side_give_the_same_game(head, rows):
    assert totals(f"{head} / 1,5,5,9,9 / 2,8,13,3,12", rows) == [{"Al": 13, "Bo": 12}]


def test_an_empty_row_between_hands_is_pointed_out():
    assert warned("Al,Bo / 5,9 / 8,3 /  / 20,0 / 1,1", "hands") == [
        "Row 5: Counted with the game above, though an empty row parts them."
    ]


def test_a_game_that_we_do_not_score_is_passed_over():
    assert warned("Game,Al,Bo / Yaniv,5,9 / Poker,8,3", "games") == [
        "Row 3: Passed over, since “Poker” is no game that we score."
    ]


def test_a_callers_mark_leaves_a_running_total_as_it_was():
    assert totals("Al,Bo / Y,9 / 8,Y / 30,12 / Yaniv,40", "totals") == [{"Al": 30, "Bo": 40}]


@pytest.mark.parametrize("label", ["Games won", "Győzelmek", "Siege", "ניצחונות", "Max"])
def test_a_worded_row_under_the_dated_ones_is_no_game(label):
    assert len(totals(f"Date,Al,Bo / 2024-04-23,5,9 / 2024-04-24,8,3 / {label},1,1", "games")) == 2


GAMES = [["Date", "Al", "Bo"], ["2024-04-23", 5, 9], ["2024-04-24", 8, 3]]
LATER = [GAMES[0], ["2025-01-05", 1, 7]]


def workbook(**worksheets):
    book = Workbook(write_only=True)
    for title, rows in worksheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Summary", [["Year", "Al", "Bo"], [2024, 13, 12]]),
        ("Összesítő", [["Név", "Pont"], ["Al", 13], ["Bo", 12]]),
        ("Other", [["Player", "Games", "Wins", "Points"], ["Al", 2, 1, 1], ["Bo", 2, 1, 3]]),
        ("All time", [["Al", "Bo"], [13, 12]]),
        ("Rules", [["Card", "Value"], ["Joker", 0], ["King", 10]]),
        ("Debts", [["Name", "Amount"], ["Al", 300], ["Bo", -300]]),
        ("Other", [["", "Al", "Bo"], ["Wins", 1, 1], ["Points", 13, 12]]),
    ],
)
def test_a_worksheet_that_sums_up_is_left_out_until_it_is_asked_for(title, rows):
    data = workbook(Games=GAMES, **{title: rows})
    assert (len(totals(data, "games")), reading(data).left_out) == (2, [title])
    assert len(totals(data, "games", s2="yes")) == 3


@pytest.mark.parametrize(
    "data",
    [
        workbook(Buli=GAMES[:2], Yaniv=[GAMES[0], GAMES[2]]),
        workbook(A=[["Sunday buli"], *GAMES[:2]], B=[GAMES[0], GAMES[2]]),
        "Game,Al,Bo / buli,5,9 / יניב,8,3",
        "Buli / Al,Bo / 5,9 / Yaniv / Al,Bo / 8,3",
        "Type,Name,Score / Buli,Al,5 / Buli,Bo,9 / Yaniv,Al,8 / Yaniv,Bo,3",
        "Name,Buli 1,Yaniv 1 / Al,5,8 / Bo,9,3",
        "Game,Buli,Yaniv / Al,5,8 / Bo,9,3",
    ],
)
@pytest.mark.parametrize("rows", ["games", "hands"])
def test_each_game_is_of_the_kind_that_the_sheet_says(data, rows):
    found = [(each.game_type, each.totals["Al"]) for each in reading(data, rows).results]
    assert found == [("buli", 5), ("yaniv", 8)]


def test_a_worksheet_that_copies_or_adds_up_the_others_is_left_out():
    years = [["", "Al", "Bo"], [2024, 13, 12], [2025, 1, 7]]
    data = workbook(A=GAMES, B=LATER, All=[*GAMES, LATER[1]], Copy=GAMES[:2], Years=years)
    assert reading(data, "games").left_out == ["All", "Copy", "Years"]
    assert len(totals(data, "games")) == 3
    assert len(totals(data, "games", s4="yes")) == 4


def test_a_dated_game_that_an_earlier_worksheet_has_counts_once():
    data = workbook(Old=GAMES, New=[*GAMES, LATER[1]])
    assert [each["Al"] for each in totals(data, "games")] == [5, 8, 1]
    assert ["earlier worksheet" in each for each in warned(data, "games")] == [True, True]
    undated = [["Al", "Bo"], [5, 9]]
    assert len(totals(workbook(A=undated, B=undated), "games")) == 2


@pytest.mark.parametrize("won", [["-10 Ft", "30 Ft"], [-10, 10]])
def test_the_money_of_the_same_games_is_no_game(won):
    money = [GAMES[0], *([row[0], *won] for row in GAMES[1:])]
    assert reading(workbook(A=money, B=GAMES), "games").left_out == ["A"]
    # Where another game is kept in money, only there may the highest win.
    both = reading(workbook(Yaniv=GAMES, Buli=money), "games", **{"highest-wins": "yes"})
    assert [result.winners for result in both.results] == [["Al"], ["Bo"], ["Bo"], ["Bo"]]


@pytest.mark.parametrize("more", ["$", "(Ft)", "place", "balance"])
def test_a_players_other_column_is_no_player(more):
    text = f"Al,Al {more},Al B,Bo {more},Bo / 5,1,7,2,9 / 8,2,7,1,3"
    assert reading(text, "games").names == ["Al", "Al B", "Bo"]


@pytest.mark.parametrize("numbers", [[""] * 8, [1, 2, 3, "", 1, 2, 3, ""]])
def test_a_sum_with_one_slip_still_ends_its_game(numbers):
    rows = ["0,12,9", "14,0,30", "35,8,0", "49,20,38", "20,0,7", "0,25,3", "4,30,0", "24,55,10"]
    text = " / ".join(["#,Al,Bo,Cy", *(f"{n},{row}" for n, row in zip(numbers, rows, strict=True))])
    assert [list(each.values()) for each in totals(text, "hands")] == [[49, 20, 39], [24, 55, 10]]
    assert ["says 38" in each for each in warned(text, "hands")] == [True]


@pytest.mark.parametrize("places", ["2nd;1st", "2.;1.", "2. hely;1. hely"])
def test_a_row_of_places_is_no_hand(places):
    assert totals(f"Al;Bo / 9;0 / 30;12 / {places}", "totals") == [{"Al": 30, "Bo": 12}]


def test_a_sheet_may_keep_only_places():
    assert totals("Al,Bo / 1st,2nd / 2nd,1st", "games") == [{"Al": 1, "Bo": 2}, {"Al": 2, "Bo": 1}]


@pytest.mark.parametrize("reset", ["100→50", "100 -> 50"])
def test_the_figure_after_an_arrow_stands(reset):
    assert totals(f"Al,Bo / 70,0 / {reset},9", "totals") == [{"Al": 50, "Bo": 9}]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Table,Round 1,Table,Round 2 / Al,1,8,1,1 / Bo,1,4,2,5 / Cy,2,9,1,7 / Di,2,6,2,3",
        "Name,Round 1,Table,Round 2,Table / Al,8,A,1,A / Bo,4,A,5,B / Cy,9,B,7,A / Di,6,B,3,B",
        "Round,Table,Player,Score / 1,A,Al,8 / 1,A,Bo,4 / 1,B,Cy,9 / 1,B,Di,6 / "
        "2,A,Al,1 / 2,A,Cy,7 / 2,B,Bo,5 / 2,B,Di,3",
    ],
)
def test_each_table_of_a_clubs_round_is_a_game(text):
    assert totals(text) == [
        {"Al": 8, "Bo": 4},
        {"Cy": 9, "Di": 6},
        {"Al": 1, "Cy": 7},
        {"Bo": 5, "Di": 3},
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Table,R1,R2 / Al,1,8,1 / Cy,2,9,7 / Bo,1,4,5 / Di,2,6,3",
        "Table,Name,R1,R2 / 1,Al,8,1 / 2,Cy,9,7 / 1,Bo,4,5 / 2,Di,6,3",
        "Table,Name,R1,R2 / 1,Al,8,1 / 1,Bo,4,5 / 2,Cy,9,7 / 2,Di,6,3",
    ],
)
def test_players_are_parted_by_their_table_in_any_order(text):
    assert totals(text, "hands") == [{"Al": 9, "Bo": 9}, {"Cy": 16, "Di": 9}]


def test_a_table_column_that_is_left_out_parts_nobody():
    text = "Name,Table,R1,R2 / Al,A,8,1 / Cy,B,9,7 / Bo,A,4,5 / Di,B,6,3"
    assert len(totals(text, "hands")) == 2
    assert totals(text, "hands", s1_down_r5_c2="no") == [{"Al": 9, "Cy": 16, "Bo": 9, "Di": 9}]


@pytest.mark.parametrize(
    "text",
    [
        "Name,R1,R2 / Al,0,4 / Bo,2,0 / , / Cy,9,3 / Di,0,1",
        "Date,Name,Score / 1 May 2024,Al,8 / ,Bo,4 / , / ,Cy,3 / ,Di,5",
    ],
)
def test_an_empty_row_between_groups_of_players_is_pointed_out(text):
    assert ["empty row" in each for each in warned(text)] == [True]


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("Yaniv 2023 / Name,14 Nov,24 Dec / Al,1,2 / Bo,3,4", [2023, 2023]),
        ("Yaniv 2023 / Date,Al,Bo / 24 Dec,1,2 / 14 Nov,3,4 / 5 Jan,5,6", [2023, 2023, 2023]),
        ("Date,Al,Bo / 2023 / 4 Apr,1,2 / 2024 / 5 May,3,4", [2023, 2024]),
        ("2023 / Date,Al,Bo / 4 Apr,1,2 / 2024 / Date,Bo,Al / 5 May,3,4", [2023, 2024]),
    ],
)
def test_a_date_with_no_year_takes_the_one_above_it(text, years):
    assert [day.year for day in days(text)] == years and warned(text, "games") == []


def test_dates_that_may_have_passed_new_year_are_pointed_out():
    text = "Yaniv 2023 / Date,Al,Bo / 14 Nov,1,2 / 24 Dec,3,4 / 5 Jan,5,6 / 9 Feb,7,8"
    assert ["taken to be in 2023" in each for each in warned(text, "games")] == [True]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ([[2, 1, 3], [1, 3, 2], [3, 2, 1]], [[1, 3, 2], [2, 1, 3]], 5),
        ([[20, -15, -5], [-15, 20, -5]], [[10, -5, -4], [-20, 30, -5]], 4),
        ([[88, 41, 203], [207, 130, 61]], [[88, 41, 203], [207, 130, 61], [15, 210, 99]], 3),
    ],
    ids=["places", "money with slips", "a copy that has grown"],
)
def test_undated_worksheets_repeat_each_other_only_beyond_chance(first, second, count):
    names = ["Al", "Bo", "Cy"]
    assert len(totals(workbook(A=[names, *first], B=[names, *second]), "games")) == count


@pytest.mark.parametrize(
    ("text", "rows", "sizes"),
    [
        ("Al,Bo,Cy / 0,3,7 / 4,0,2 / 0,6,0 / 4,9,0 / 0,12,5", "hands", [3]),
        (
            "Name,Group,Game 1,Game 2 / Al,Kids,7,9 / Bo,Kids,2,5 / Cy,Old,1,2 / Di,Old,4,3",
            "games",
            [4, 4],
        ),
        ("Date,Al,Bo / 2024-05-03,80,20 / 2024-05-10,2nd,1st", "games", [2, 2]),
        ("Al,Bo,Cy / 1,2,3 / 2,1,3", "games", [3, 3]),
    ],
)
def test_what_only_looks_like_a_sum_or_a_table_counts(text, rows, sizes):
    assert [len(each) for each in totals(text, rows)] == sizes


def test_money_is_read_and_the_reader_says_which_way_it_counts():
    text = "Al;Bo / 1 200 Ft;-300 Ft"
    assert reading(text).is_money and totals(text) == [{"Al": 1200, "Bo": -300}]
    assert reading(text).results[0].winners == ["Bo"]
    for each in (text, "Al;Bo / 1200;300"):
        assert reading(each, **{"highest-wins": "yes"}).results[0].winners == ["Al"]


def test_spellings_that_never_meet_are_one_person_unless_told_otherwise():
    text = "Dora,Bo / 5,9 / Dóra,Bo / 8,3"
    assert (reading(text).names, len(reading(text, same_1="no").names)) == (["Dóra", "Bo"], 3)
    assert reading("Dora,Dóra / 5,9").names == ["Dora", "Dóra"]


@pytest.mark.parametrize("typed", ["dóra", "Dora", "Dóra.", "DÓRA "])
def test_a_name_that_is_typed_otherwise_in_one_row_is_the_same_player(typed):
    text = f"Hand,Name,Points / 1,{typed},5 / 1,Bo,9 / 2,Dóra,8 / 2,Bo,3 / 3,Dóra,1"
    assert totals(text, "hands") == [{"Dóra": 14, "Bo": 12}]


def test_known_people_settle_the_layout_and_outrank_the_words():
    text = ",Eilat,Haifa / Al,5,8 / Bo,9,3"
    assert reading(text, known=["al", "Bo"]).names == ["Al", "Bo"]
    assert reading(text, known=["Eilat", "Haifa"]).names == ["Eilat", "Haifa"]
    assert reading("Al,Bo,Pot / 5,9,3", known=["Pot"]).names == ["Al", "Bo", "Pot"]


PLAIN = "No,Al,Bo,Pot / ,5,9,1 / ,8,3,1 / ,13,12,2"


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        (PLAIN, {}, [{"Al": 13, "Bo": 12}]),
        (PLAIN, {"s1_across_r1_c4": "yes"}, [{"Al": 13, "Bo": 12, "Pot": 2}]),
        (PLAIN, {"s1_across_r4": "yes"}, [{"Al": 26, "Bo": 24}]),
        (PLAIN, {"s1_across_r3_starts": "yes"}, [{"Al": 5, "Bo": 9}, {"Al": 8, "Bo": 3}]),
        ("Al,Bo / 5,9 / 8,?3", {"s1_across_r3": "no"}, [{"Al": 5, "Bo": 9}]),
        ("Al,Bo / 5,9 / Bo,Al / 3,8", {"s1_across_r4_starts": "no"}, [{"Al": 13, "Bo": 12}]),
        ("Al,Bo / one,two / 5,9", {"s1_across_r2": "no"}, [{"Al": 5, "Bo": 9}]),
        (",Eilat,Haifa / Al,5,8 / Bo,9,3", {"s1_layout": "down"}, [{"Al": 13, "Bo": 12}]),
        (
            "Name,R1,R2 / Al,5,8 / Bo,9,3 / Cy,1,1",
            {"s1_down_r4": "no", "s1_down_r4_c3": "no"},
            [{"Al": 5, "Bo": 9}],
        ),
        (
            "Player 1,Score 1,Player 2,Score 2 / Al,5,Bo,9",
            {"s1_layout": "column"},
            [{"Al": 5, "Bo": 9}],
        ),
    ],
)
def test_the_reader_changes_a_row_or_a_column(text, changes, expected):
    assert totals(text, "hands", **changes) == expected


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("rows", ["hands", "totals"])
def test_the_same_games_give_the_same_results_in_every_layout(seed, rows):
    rng = random.Random(seed)
    names = rng.sample(["Ido", "Kitty", "Yaniv", "נועה", "Zsófi", "Max", "May"], rng.randint(2, 5))
    hands, expected = [], []
    for game in range(1, rng.randint(2, 4)):
        running = dict.fromkeys(names, 0)
        for hand in range(1, rng.randint(3, 7)):
            points = {name: rng.randint(1, 40) for name in names}
            running = {name: running[name] + points[name] for name in names}
            hands.append([game, hand, *(points if rows == "hands" else running).values()])
        expected.append(running)
    across = [["Game", "Hand", *names], *hands]
    long = [[*hand[:2], name, n] for hand in hands for name, n in zip(names, hand[2:], strict=True)]
    long.sort(key=rng.choice([lambda _: 0, lambda row: row[2]]))
    for cells in (across, zip(*across, strict=True), [["game", "hand", "player", "score"], *long]):
        assert totals(as_csv(cells), rows) == expected


@pytest.mark.parametrize("name", ["evenings", "long", "names_down"])
def test_junk_gives_results_or_a_refusal(name):
    sample = [line.split(",") for line in (HOME_SHEETS / f"{name}.csv").read_text().splitlines()]
    rng, outcomes = random.Random(1), set()
    for _ in range(300):
        rows = [list(row) for row in sample]
        for _ in range(rng.randint(1, 6)):
            rng.choice(rows)[rng.randrange(len(rows[0]))] = rng.choice(
                [*ODD_CELLS, "Total", "Anna", "5+"]
            )
        try:
            kind, layout = rng.choice([None, *ROW_KINDS]), rng.choice([None, *LAYOUTS])
            found = reading(as_csv(rows), kind, s1_layout=layout)
            assert all(words_in().say(warning) for warning in found.warnings)
            outcomes.add(True)
        except Refusal as refusal:
            outcomes.add(not explain(refusal))
    assert outcomes == {True, False}
