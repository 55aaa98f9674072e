"""Past results, typed in or imported from a home-made sheet."""

import html
import io
import re
from datetime import UTC, date, datetime, timedelta

import pytest
from openpyxl import load_workbook

from scorekeeper.ledger.results import past_result
from scorekeeper.play.league import League
from scorekeeper.rules.game import Game
from scorekeeper.store import Role
from tests.games import call, entry, yaniv
from tests.sheets.long_games import STARTED, exported
from tests.sheets.test_edited_sheets import as_csv, rows_of
from tests.sheets.test_homemade import CASES, HOME_SHEETS
from tests.store.playing import add_results
from tests.web.copies import Side, keep, questions, who_is_who
from tests.web.forms import form_of, submit
from tests.web.test_import import preview

EVENINGS = (HOME_SHEETS / "evenings.csv").read_bytes()


def fields(page):
    """What the page's form would post."""
    found = {}
    for tag in re.findall(r"<input[^>]*>", page.text):
        name, value = (re.search(rf' {key}="([^"]*)"', tag) for key in ("name", "value"))
        if value and ("hidden" in tag or " checked" in tag) and name[1] != "csrf_token":
            found.setdefault(name[1], []).append(html.unescape(value[1]))
    for name, options in re.findall(r'<select[^>]*name="([^"]*)"(.*?)</select>', page.text, re.S):
        found[name] = re.findall(r'<option(?=[^>]* selected)[^>]* value="([^"]*)"', options)
    return found


def review(client, page, **changes):
    return client.post("/import", data=fields(page) | changes)


def answered(page, answer):
    """The same answer to each question, of which there must be one."""
    assert questions(page)
    return dict.fromkeys(questions(page), answer)


def asked_about(page):
    """How many of the file's games and results are listed as perhaps the table's."""
    listed = re.findall(r"<strong>In the file</strong>(.*?)</ul>", page.text, re.S)
    return "".join(listed).count("<li>")


def results(store, table_id=None):
    table_id = table_id or store.tables.all()[0].id
    names = {person.id: person.name for person in store.people.of_table(table_id)}
    return [result.renamed(names) for result in store.past_results.of_table(table_id)]


def test_a_past_result_makes_a_table_and_counts_once(store, client):
    typed = {"game": "buli", "date": "2024-04-23", "name0": "Al", "total0": "-5", "key": "k"}
    typed |= {"name1": "Absent", "total1": "", "name2": "Bo", "total2": "0"}
    first, second = (client.post("/past", data=typed) for _ in range(2))
    assert first.location == second.location
    [result] = results(store)
    assert (result.day, result.totals) == (date(2024, 4, 23), {"Al": -5, "Bo": 0})
    assert result.winners == ["Al"]
    client.post(
        f"/t/{store.tables.all()[0].id}/past/delete", data={"result": result.id, "confirmed": "1"}
    )
    assert results(store) == []


@pytest.mark.parametrize(("answer", "count"), [("once", 1), ("both", 2)])
def test_a_result_like_an_earlier_one_is_asked_about(store, client, kept, answer, count):
    typed = {"name0": "Anna", "total0": "9", "name1": "Béla", "total1": "90"}
    first, second = (submit(client, f"/past?table={kept.table_id}", **typed) for _ in range(2))
    assert (first.status_code, second.status_code, len(results(store))) == (303, 422, 1)
    for _ in range(2):  # a double tap
        assert submit(client, second, **answered(second, answer)).status_code == 303
    assert [result.totals for result in results(store)] == [{"Anna": 9, "Béla": 90}] * count


def test_the_scorekeeper_deletes_after_a_question_and_nobody_else_does(store, client, phone, kept):
    add_results(
        store, kept.table_id, [past_result("yaniv", {"Anna": n, "Béla": 9}) for n in (1, 2)]
    )
    player, listing = phone().join(kept.table_id, Role.PLAYER), f"/t/{kept.table_id}/past"
    ticked = {"result": results(store)[0].id}
    assert "Anna" in player.get(listing).text and "checkbox" not in player.get(listing).text
    assert player.post(f"{listing}/delete", data=ticked | {"confirmed": "1"}).status_code == 403
    asked = client.post(f"{listing}/delete", data=ticked)
    assert "Delete 1 result?" in asked.text and len(results(store)) == 2
    assert [submit(client, asked).status_code for _ in range(2)] == [303, 303]
    assert [result.totals["Anna"] for result in results(store)] == [2]


def test_a_correction_keeps_the_result_and_reaches_other_copies(store, phone):
    ours, theirs = Side(store, phone(), "Fridays"), Side(store, phone())
    ours.add_result({"Al": 5, "Bo": 90, "Typo": 70}, date="2024-04-23")
    theirs.read(earlier := ours.file)
    (before,) = results(store, ours.id)
    page = ours.phone.get(f"/t/{ours.id}/past/{before.id}")
    refused = submit(ours.phone, page, total1="x")
    assert refused.status_code == 422 and results(store, ours.id) == [before]
    for _ in range(2):
        assert submit(ours.phone, page, total0="95", name2="Cy", game="buli").status_code == 303
    (after,) = results(store, ours.id)
    assert (after.id, after.day, after.game_type) == (before.id, before.day, "buli")
    assert (after.totals, after.winners) == ({"Al": 95, "Bo": 90, "Cy": 70}, ["Cy"])
    assert "changed meanwhile" in submit(ours.phone, page, date="2024-04-24").text
    assert ours.people.keys() == {"Al", "Bo", "Cy"} and results(store, ours.id) == [after]
    assert ours.read(earlier) == theirs.read(ours.file) == []
    assert [each.totals for side in (ours, theirs) for each in results(store, side.id)] == [
        after.totals
    ] * 2


def test_places_that_are_given_count(store, client, kept):
    typed = {
        "key": "k",
        "name0": "Anna",
        "total0": "9",
        "place0": "2",
        "name1": "Béla",
        "total1": "90",
    }
    assert "for every player" in client.post(f"/past?table={kept.table_id}", data=typed).text
    client.post(f"/past?table={kept.table_id}", data=typed | {"place1": "1"})
    assert results(store)[0].winners == ["Béla"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"total1": ""}, "two players or more"),
        ({"total1": "x"}, "not a whole number"),
        ({"name1": ""}, "Type a name"),
        ({"name1": "AL"}, "already playing"),
        ({"date": "2999-01-01"}, "still to come"),
        ({"place2": "1"}, "needs a total"),
    ],
)
def test_a_bad_result_is_refused_and_nothing_typed_is_lost(store, client, changes, message):
    typed = {"key": "k", "name0": "Al", "total0": "77", "name1": "Bo", "total1": "0"}
    page = client.post("/past", data=typed | changes)
    assert (page.status_code, store.tables.all()) == (422, [])
    assert message in page.text
    assert 'value="77"' in page.text


def test_a_sheet_is_shown_first_and_importing_it_twice_counts_once(store, client):
    page = preview(client, EVENINGS)
    assert "4 finished games" in page.text
    assert store.tables.all() == []
    for _ in range(2):  # a double tap
        assert review(client, page, keep="1").status_code == 303
    again = preview(client, EVENINGS + b"5,9/5/24,3,A,1,2,,,\n")
    assert review(client, again, keep="1").status_code == 303
    assert len(store.tables.all()) == 1
    assert [r.totals for r in results(store)] == [*CASES["evenings"], {"Anna": 1, "Ben": 2}]


@pytest.mark.parametrize(("answer", "undated"), [("once", 0), ("both", 2)])
def test_a_date_filled_in_later_makes_a_second_game_only_if_told_to(store, client, answer, undated):
    for day in (b"", b"2024-04-23"):
        page = preview(client, b"Date,Al,Bo\n%s,80,20\n%s,1,2" % (day, day))
        page = review(
            client, page, **{"s1.rows": "games"}, **dict.fromkeys(questions(page), "another")
        )
        alike = {key: answer for key in questions(page) if key.startswith("alike")}
        review(client, page, keep="1", **alike)
    found = [(result.day, result.totals["Al"]) for result in results(store)]
    dated = [(date(2024, 4, 23), 80), (date(2024, 4, 23), 1)]
    assert found == [(None, 80), (None, 1)][:undated] + dated


def test_a_sheet_kept_beside_the_app_adds_only_what_was_not_scored_here(store, client):
    game = yaniv(call("Anna", 5, 12, 40), {"type": "end"})
    day = store.games.create(None, game, device=client.device, key="k").started.date()
    page = preview(client, f"Date,Anna,Béla,Csaba\n2024-04-23,0,12,40\n{day},0,12,40".encode())
    assert asked_about(page) == 1
    review(client, page, keep="1", **answered(page, "once"))
    assert [str(result.day) for result in results(store)] == ["2024-04-23"]


def test_a_mistyped_year_does_not_become_tonight(store, client):
    game = yaniv(call("Anna", 5, 12, 40), {"type": "end"})
    table_id = store.games.create(None, game, device=client.device, key="k").table_id
    review(client, preview(client, b"Date,Anna,Eli\n2204-04-23,70,120", table=table_id), keep="1")
    assert len(results(store)) == 1
    tonight = client.get(f"/t/{table_id}/standings?period=tonight").text
    assert "Csaba" in tonight and "Eli" not in tonight


def test_nothing_is_kept_that_was_not_shown(store, client):
    page = review(client, preview(client, b"Al,Bo,Cy\n1,2,3\n9,1,1"), **{"s1.rows": "games"})
    changed = review(client, page, keep="1", **{"s1.rows": "hands", "s1.across.r1.c2": "no"})
    assert (changed.status_code, store.tables.all()) == (422, [])
    review(client, changed, keep="1")
    assert [result.totals for result in results(store)] == [{"Al": 10, "Cy": 4}]


def test_names_are_matched_to_the_table_and_the_match_is_remembered(store, client, kept):
    data = b"ANNA,Bela,Apa\n70,80,90"
    page = preview(client, data)
    who, chosen = who_is_who(page), form_of(page, "/import")[1]
    apa, people = who["Apa"]
    assert {name: chosen[field] for name, (field, _) in who.items()} == {
        "ANNA": people["Anna"],
        "Bela": people["Béla"],
        "Apa": people["Someone new"],
    }
    assert "played in the same game" in review(client, page, keep="1", **{apa: people["Anna"]}).text
    review(client, page, keep="1", **{apa: people["נועה"]})
    again = preview(client, data)
    assert review(client, again, keep="1").status_code == 303
    names = [result.totals for result in results(store)]
    assert names == [{"Anna": 70, "Béla": 80, "נועה": 90}]


def test_an_unfinished_game_goes_on_as_from_paper_once(store, client):
    data = b"Hand,Al,Bo\n1,5,9\n2,8,3\n1,150,0\n2,70,7"
    page = review(client, preview(client, data), unfinished="y")
    assert "fewer than two players within the limit" in page.text
    for _ in range(2):
        page = review(client, preview(client, data), unfinished="y", limit="300")
        went = review(client, page, limit="300", keep="1", utc_offset="-480")
    [listed] = store.games.of_table(store.tables.all()[0].id)
    assert went.location == f"/g/{listed.id}"
    assert listed.started.utcoffset() == timedelta(hours=-8)
    state = store.games.get(listed.id).game.state
    assert (state.totals, state.over, state.limit) == ({"Al": 220, "Bo": 7}, False, 300)
    assert [result.totals for result in results(store)] == [{"Al": 13, "Bo": 12}]


def test_the_reader_chooses_the_code_page(store, client):
    ours = preview(client, as_csv(rows_of(Game.start("buli", ["נועה", "דן"])), "cp1255"))
    assert "נועה" not in review(client, ours, code_page="Windows-1250").text
    own = preview(client, "Round,דן,Bob,Remark\n1,5,9,a long evening".encode("cp1255"))
    assert "דן" in review(client, own, code_page="Windows-1255").text
    assert "דן" not in review(client, own, code_page="Windows-1250").text
    went = review(client, review(client, ours, code_page="Windows-1255"), keep="1")
    assert store.games.get(went.location.removeprefix("/g/")).game.names == ("נועה", "דן")


@pytest.mark.parametrize(("answer", "games"), [("once", 2), ("both", 3)])
def test_a_game_with_no_ids_that_comes_twice_is_asked_about(store, client, kept, answer, games):
    game = yaniv(call("Anna", 5, 12, 40))
    for to, asked in (("json", []), ("csv", ["alike"])):
        page = preview(client, exported(game, to), table=kept.table_id)
        assert keep(client, page, alike=answer)[1] == asked
    assert len(store.games.of_table(kept.table_id)) == games


def test_a_watcher_adds_nothing(store, phone, kept):
    watcher = phone().join(kept.table_id, Role.WATCH)
    page = preview(watcher, EVENINGS)
    assert review(watcher, page, table=kept.table_id, keep="1").status_code == 403
    assert watcher.post(f"/past?table={kept.table_id}").status_code == 403
    assert results(store) == []


def test_the_workbook_holds_the_standings_and_every_game(store, client, kept):
    names = ["=1+1", "Anna"]
    won = yaniv(
        {"type": "hand", "caller": "Anna", "totals": {"=1+1": 9, "Anna": 1}},
        entry("end"),
        players=names,
    )
    store.games.create(kept.table_id, won, device=client.device, key="won", started=STARTED)
    client.post(
        f"/past?table={kept.table_id}",
        data={"key": "k", "name0": "Anna", "total0": "3", "name1": "Zed", "total1": "4"},
    )
    book = load_workbook(io.BytesIO(client.get(f"/t/{kept.table_id}/standings.xlsx").data))
    assert book.sheetnames == ["Standings", "Games", "1 Yaniv", "2 Yaniv"]
    standings, games = (list(page.values) for page in book.worksheets[:2])
    assert standings[2] == (1, "Anna", 2, 2, 100, 2, 1)
    assert games[0][4:7] == ("Anna", "Zed", "=1+1")
    assert [row[3:7] for row in games[1:3]] == [("Anna", 3, 4, None), ("Anna", 0, None, 9)]
    assert games[3][3] == "In play"
    assert not any(c.data_type == "f" for page in book for row in page for c in row)


HANDS = b"Hand,Anna,Ben,Cili\n1,0,12,23\n2,35,0,8\n3,6,0,19\n"


def test_a_sheet_that_went_on_here_is_not_a_result_as_well(store, client):
    review(client, review(client, preview(client, HANDS), unfinished="y"), keep="1")
    again = preview(client, HANDS)
    again = review(client, again, **answered(again, "another"))
    assert asked_about(again) == 1
    assert keep(client, again, alike="once")[1] == ["alike"]
    assert results(store) == []


@pytest.mark.parametrize(
    ("answer", "scored"), [("once", [False, True]), ("both", [False, False, True])]
)
def test_a_result_whose_game_arrives_later_is_asked_about(store, client, answer, scored):
    data = f"Date,Anna,Béla,Csaba\n2024-04-23,0,12,40\n{STARTED.date()},0,12,40"
    review(client, preview(client, data.encode()), keep="1")
    table_id, game = store.tables.all()[0].id, yaniv(call("Anna", 5, 12, 40), entry("end"))
    assert keep(client, preview(client, exported(game, "json")), alike=answer)[1] == ["alike"]
    assert sorted(bool(each.started) for each in League.load(store, table_id).results) == scored


@pytest.mark.parametrize("season_first", [False, True])
def test_a_result_of_today_stays_in_the_season_that_it_was_typed_in(store, client, season_first):
    table_id = store.tables.create("Fridays", client.device).id
    typed = {"key": "k", "name0": "Al", "total0": "5", "name1": "Bo", "total1": "90"}
    steps = [
        (f"/past?table={table_id}", typed | {"date": str(datetime.now(UTC).date())}),
        (f"/t/{table_id}/seasons", {"name": "Spring", "key": "k", "utc_offset": "0"}),
    ]
    for url, form in steps[:: -1 if season_first else 1]:
        assert client.post(url, data=form).status_code == 303
    assert len(League.load(store, table_id).standings().results) == season_first


def test_times_tell_a_copy_from_another_game_whatever_their_dates(store, client):
    one, other = (yaniv(call("Anna", 5, 12, 40) | {"at": f"2026-03-01T2{n}:00:00Z"}) for n in "01")
    kept = store.games.create(None, one, device=client.device, key="k", started=STARTED)
    page = preview(client, exported(other, "json"), table=kept.table_id)
    assert fields(page)["table"] == [kept.table_id] and not questions(page)
    store.games.set_details(kept.id, label="", note="", day=date(2020, 1, 1))
    page = preview(client, exported(one, "json"), table=kept.table_id)
    went, asked = keep(client, page, alike="once", described="ours")
    assert (went.location, asked) == (f"/g/{kept.id}", ["alike", "described"])
    assert store.games.get(kept.id).started.date() == date(2020, 1, 1)
