"""Our CSV and XLSX after a trip through a spreadsheet, or after someone has typed in them."""

import csv
import io
from datetime import date
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from scorekeeper import Ambiguous, Illegal, Unreadable, explain
from scorekeeper.rules.game import Game
from scorekeeper.sheets.files import read_file
from scorekeeper.sheets.grid.cells import day_of
from scorekeeper.words import LANGUAGES, words_in
from tests.games import buli, call, finish, totals, yaniv
from tests.sheets.long_games import STARTED, exported, ids_for, sample

GAME = yaniv(call("Anna", 5, 12, 23), call("Béla", 9, 3, 40), limit=70)


def rows_of(game, language="en", ids=None):
    text = exported(game, "csv", language, ids).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=";" if language == "hu" else ","))


def as_csv(rows, encoding="utf-8", **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue().encode(encoding, "replace")


def as_xlsx(*pages):
    book, out = Workbook(), io.BytesIO()
    for rows in pages:
        page = book.create_sheet()
        for row in rows:
            page.append(row)
    book.save(out)
    return out.getvalue()


def one_column(rows, separator, excels):
    """As Excel opens a CSV whose separator is not its own: split only where its own stands."""
    lines = [ln.split(excels) for ln in as_csv(rows, delimiter=separator).decode().splitlines()]
    width = max(map(len, lines))
    return [cells + [""] * (width - len(cells)) for cells in lines]


def edited(old, new, game=GAME):
    text = exported(game, "csv").decode()
    assert text.count(old) == 1
    return text.replace(old, new).encode()


def warned(imported):
    return [words_in().say(warning) for warning in imported.warnings]


TRIPS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs in UTF-16": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "UTF-16 with no mark": lambda rows: as_csv(rows, "utf-16-be"),
    "old Mac line ends": lambda rows: as_csv(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
    "a title": lambda rows: as_csv([["[Friday] night"], [], ["sep=,"], *rows]),
    "empty rows": lambda rows: as_csv(row for ours in rows for row in (ours, [], ["", " "])),
    "capital headings": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]),
    "capital entries": lambda rows: as_csv([a, b.upper(), *rest] for a, b, *rest in rows),
    "padding": lambda rows: as_csv([f" {cell} " for cell in row] for row in rows),
    "columns reversed": lambda rows: as_csv(row[::-1] for row in rows),
    "a column of one's own": lambda rows: as_csv(["mine", *row] for row in rows),
    "one column, saved again": lambda rows: as_csv(one_column(rows, ",", ";"), delimiter=";"),
    "one column, with commas": lambda rows: as_csv(one_column(rows, ";", ",")),
    "one column, with tabs": lambda rows: as_csv(one_column(rows, "\t", ",")),
    "one column of a workbook": lambda rows: as_xlsx(one_column(rows, ",", ";")),
    "one column of a workbook, with commas": lambda rows: as_xlsx(one_column(rows, ";", ",")),
    "pasted as text into a workbook": lambda rows: as_xlsx([["Shopping"]], [[], *rows]),
}


@pytest.mark.parametrize("trip", TRIPS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_trip_through_a_spreadsheet_changes_nothing(language, trip):
    game = sample("buli")
    imported = read_file(TRIPS[trip](rows_of(game, language, ids_for(game))))
    assert imported.game.summary() == game.summary()
    assert imported.ids == ids_for(game)
    assert imported.warnings == ()


@pytest.mark.parametrize(
    ("language", "encoding", "names"),
    [
        ("hu", "Windows-1250", ["Ődön", "Szűcs"]),
        ("en", "Windows-1250", ["Ödön", "Éva"]),
        ("he", "Windows-1255", ["נועה", "Anna"]),
        ("en", "Windows-1250", ["Zoé", "Béla"]),
    ],
)
def test_a_windows_code_page_is_told_by_its_letters(language, encoding, names):
    hand = {"type": "hand", "finisher": names[0], "finish": "rummy", "totals": {names[1]: 12}}
    game = Game.start("buli", names).add(hand)
    imported = read_file(as_csv(rows_of(game, language, ids_for(game)), encoding, delimiter=";"))
    assert imported.ids == ids_for(game)
    assert imported.game.summary() == game.summary()
    assert [warning.facts for warning in imported.warnings] == [{"encoding": encoding}]


@pytest.mark.parametrize(("code_page", "name"), [("Windows-1250", "ăď"), ("Windows-1255", "דן")])
def test_the_reader_has_the_last_word_on_the_code_page(code_page, name):
    data = as_csv(rows_of(Game.start("buli", ["דן", "Anna"])), "Windows-1255")
    imported = read_file(data, code_page)
    assert list(imported.game.names) == [name, "Anna"]
    assert [warning.facts for warning in imported.warnings] == [{"encoding": code_page}]


def test_the_reported_figures_count_and_totals_that_disagree_are_named():
    imported = read_file(edited("5,0,0,12,", "5,0,0,20,"))
    assert totals(imported.game) == [9, 20, 63]
    assert warned(imported) == [
        "Row 5, Béla: The file says 12, but the reported figures give 20.",
        "2 later figures of Béla differ too.",
    ]


def test_an_edited_total_changes_nothing():
    imported = read_file(edited("40,40,63", "40,40,1"))
    assert totals(imported.game) == totals(GAME)
    assert warned(imported) == ["Row 6, Csaba: The file says 1, but the reported figures give 63."]


def test_money_that_disagrees_is_named():
    imported = read_file(edited("Stake: 1 HUF", "Stake: 5", buli(finish("Anna", "knock", 2, 9, 9))))
    assert "Row 9, Anna: The file says 2, but the reported figures give 10\xa0Ft." in warned(
        imported
    )


def test_a_hand_can_be_typed_in_with_only_its_caller_and_figures():
    rows = rows_of(GAME)
    rows.insert(6, ["", "", "csaba", "8", "", "", "sits out", "", "", "1"])
    assert totals(read_file(as_csv(rows)).game) == [17, 12, 63]


def test_a_missing_house_rule_is_not_passed_over_in_silence():
    imported = read_file(as_csv(row for row in rows_of(GAME) if row[2] != "Limit: 70"))
    assert warned(imported) == ["A house rule is missing, so the usual holds: Limit: 200"]


@pytest.mark.parametrize(
    ("old", "new", "error_type", "message"),
    [
        ("5,0,0,12,", "5,0,0,twelve,", Unreadable, "Row 5, Béla: “twelve” is not a whole number"),
        ("5,0,0,12,", "5,0,0,12.5,", Unreadable, "Row 5, Béla: “12.5” is not a whole number"),
        ("5,0,0,12,", "5,0,0,1.000,", Ambiguous, "Row 5, Béla: “1.000” could be 1 or 1000"),
        ("5,0,0,12,", "5,0,0,,", Illegal, "Row 5, Béla: Béla has no total"),
        ("5,0,0,12,", "5,0,0,999,", Illegal, "Row 5, Béla: No hand holds 999"),
        ("Hand,Anna,5", "Hand,Anna,9", Illegal, "Row 5, Anna: A call needs 7 or less"),
        ("Hand,Anna,5", "Hand,,5", Unreadable, "Row 5: Name the player in the column “Details”"),
        ("Hand,Anna,5", "Rummy,Anna,5", Unreadable, "Row 5: “Rummy” is not an entry of this game"),
        ("Hand,Anna,5", "Leaves,Anna,5", Unreadable, "Row 5, Anna: This kind of row takes no"),
        ("2,Hand", "1,Hand", Ambiguous, "Row 6: Hand 1 stands after hand 1"),
        ("Limit: 70", "Limit: 20", Illegal, "Row 6, Csaba: Csaba is out"),
        ("Limit: 70", "Limit: 5", Illegal, "Row 13: The house rule limit cannot be 5"),
        ("Limit: 70", "Lmit: 70", Unreadable, "Row 13: “Lmit: 70” is not a house rule"),
        ("Limit: 70", "Assaf penalty: 1", Ambiguous, "Row 17: Row 13 gives “Assaf penalty”"),
        ("Slap-down: No", "Slap-down: Maybe", Unreadable, "Row 31: “Slap-down” cannot be “Maybe”"),
        ("Game,Yaniv", "Game,Poker", Unreadable, "Row 2: The choices are Yaniv and Buli"),
        ("#2 Béla", "#1 Béla", Ambiguous, "Row 4, Béla: Two players have seat 1"),
        ("Béla: reported", "ANNA: reported", Ambiguous, "Row 1: Anna is named twice"),
        ("Béla: reported", "Béla", Unreadable, "Row 1: The column “Béla: reported” is missing"),
        (
            "2026-03-01",
            "2/4/2026",
            Ambiguous,
            "Row 3: “2/4/2026” could be 2026-02-04 or 2026-04-02",
        ),
        ("2026-03-01", "soon", Unreadable, "Row 3: “soon” is not a date"),
    ],
)
def test_a_fault_is_refused_with_its_row_and_cause(old, new, error_type, message):
    with pytest.raises(error_type) as caught:
        read_file(edited(old, new))
    assert explain(caught.value).startswith(message)


def test_a_sheet_that_is_cut_short_is_refused():
    with pytest.raises(Unreadable) as caught:
        read_file(as_csv(rows_of(GAME)[:5]))
    assert "no “House rule” row" in explain(caught.value)


def test_two_games_in_one_workbook_are_ambiguous():
    with pytest.raises(Ambiguous):
        read_file(as_xlsx(rows_of(GAME), rows_of(GAME)))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("spelled", ["3/1/2026", "01/03/26"])
def test_the_date_in_words_settles_a_respelled_date(spelled, language):
    data = exported(GAME, "csv", language).replace(b"2026-03-01", spelled.encode())
    assert read_file(data).started.date() == date(2026, 3, 1)


@pytest.mark.parametrize(
    "text",
    [
        *("2026-03-21", "2026-03-21 00:00:00", "2026/3/21", "2026. 03. 21.", "20260321", "46102"),
        *("21.3.2026", "21/03/2026", "3/21/26", "3/21/2026 7:30 PM", "21-Mar-26"),
        *("Saturday, March 21st, 2026", "2026. márc. 21.", "2026. március 21.", "21 במרץ 2026"),
    ],
)
def test_dates_are_read_in_any_spelling(text):
    assert day_of(text) == date(2026, 3, 21)


@pytest.mark.parametrize("row", ["3.,,,4,,,9", "Hand 3,,,4,,,9", ",,Anna,,0,13,,9,29"])
def test_a_half_written_hand_is_not_passed_over_in_silence(row):
    rows = rows_of(GAME)
    rows.insert(next(n for n, cells in enumerate(rows) if cells[1:2] == ["Total"]), row.split(","))
    [warning] = warned(read_file(as_csv(rows)))
    assert "Passed over" in warning


def test_someone_who_sat_out_and_whose_joining_was_struck_out_does_not_stop_an_import():
    hand = call("Anna", 5, 12, 23, sat_out=["Dana"])
    game = yaniv({"type": "join", "player": "Dana"}, hand, {"type": "void", "entry": 1})
    assert read_file(exported(game, "csv")).game.summary() == game.summary()


def test_an_open_document_is_told_how_to_be_saved():
    with ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", "<document/>")
    with pytest.raises(Unreadable, match=r"import\.ods"):
        read_file(data.getvalue())


IDS = ids_for(GAME)


def with_ids(old, new, count=1):
    text = exported(GAME, "csv", ids=IDS).decode()
    assert count is None or text.count(old) == count
    return read_file(text.replace(old, new).encode())


def test_an_edited_figure_leaves_the_ids_as_they_were():
    imported = with_ids("5,0,0,12,", "5,0,0,20,")
    assert (totals(imported.game), imported.ids) == ([9, 20, 63], IDS)


def test_ids_are_read_in_capitals_and_anywhere_in_the_sheet():
    head, *rows, game, table = rows_of(GAME, ids=IDS)
    assert read_file(as_csv([head, table, *rows, [cell.upper() for cell in game]])).ids == IDS


@pytest.mark.parametrize(
    "gone", [{"Game id"}, {"Table id"}, {"Game id", "Table id"}], ids=["game", "table", "both"]
)
@pytest.mark.parametrize("whole_row", [False, True])
def test_a_sheet_whose_ids_were_deleted_is_a_game_of_no_table(gone, whole_row):
    rows = rows_of(GAME, ids=IDS)
    left = [row[: 0 if whole_row else 2] if gone & set(row[1:2]) else row for row in rows]
    imported = read_file(as_csv(left))
    assert (totals(imported.game), imported.ids, imported.warnings) == (totals(GAME), None, ())


def test_a_column_given_to_someone_else_does_not_keep_its_id():
    rows = rows_of(GAME, ids=IDS)
    edited = [[c if c.startswith("#00") else c.replace("Csaba", "Dov") for c in r] for r in rows]
    table = read_file(as_csv(edited)).as_table("salt", STARTED)
    seats = table.games[IDS.game].people
    assert (seats["Anna"], seats["Béla"]) == ("000", "001")
    assert table.people[seats["Dov"]].name == "Dov" and "002" not in table.people


def test_a_name_that_is_replaced_everywhere_keeps_its_id():
    assert with_ids("Csaba", "Csabi", None).ids.people["Csabi"].id == "002"


@pytest.mark.parametrize(
    ("old", "new", "error_type", "message"),
    [
        ("#1e5/12", "#1e5!", Unreadable, "“1e5!” is no id"),
        ("#1e5/12", "#", Unreadable, "is no id"),
        ("#2026/3/4", "#2026//4", Unreadable, "is no id"),
        ("#2026/3/4", "#" + "a" * 41, Unreadable, "is no id"),
        ("#001 Béla", "#é Béla", Unreadable, "“é” is no id"),
        ("#001 Béla", "#002 Béla", Unreadable, "The id 002 is used twice"),
        ("#2026/3/4", "#1e5", Unreadable, "The id 1e5 is used twice"),
        ("Table id", "Game id", Ambiguous, "Game id"),
    ],
)
def test_a_spoilt_id_is_refused_with_its_row(old, new, error_type, message):
    with pytest.raises(error_type) as caught:
        with_ids(old, new)
    assert explain(caught.value).startswith("Row ") and message in explain(caught.value)
