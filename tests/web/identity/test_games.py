"""A game, a season or a past result counts once, by whatever way it comes to a table."""

import json
from datetime import UTC, date, datetime
from itertools import permutations

import pytest

from scorekeeper.store import Role
from tests.games import buli, by_name, correct, entry, undo
from tests.sheets.long_games import exported
from tests.web.copies import Side, assert_in_step, keep, questions, who_is_who
from tests.web.forms import form_of, submit
from tests.web.identity.pair import (
    ANNA,
    BELA,
    END,
    NEW,
    OWES_20,
    OWES_40,
    every_format,
    swap,
    without_ids,
)
from tests.web.money_pages import pay_all, pay_one, text, undo_latest

pytestmark = pytest.mark.slow


@every_format
def test_a_game_and_then_its_table_are_one_game(a, b, to):
    b.read(a.export(a.start(NEW, ANNA, END), to))
    assert b.read(a.file) == [] and b.owed == OWES_20 and len(b.games) == 1
    assert_in_step(a, b)


@every_format
def test_an_export_from_before_a_rename_adds_nothing(a, to):
    file = a.export(game := a.start(NEW, ANNA), to)
    a.play(game, entry("rename", "Béla", to="Bob"))
    before = a.contents
    assert "Béla in this game is Bob at the table" in text(a.preview(file).text)
    assert a.read(file) == [] and a.contents == before


def test_an_old_sheet_from_before_a_rename_is_asked_about(a):
    sheet = a.export(game := a.start(NEW, ANNA, ANNA), "csv").partition(b",Game id")[0]
    a.play(game, entry("rename", "Béla", to="Bob"))
    before = a.contents
    assert a.read(sheet, alike="once") == ["alike"]
    assert a.contents == before


def test_a_payment_undone_after_its_game_travelled_is_owed_on_both_sides(a, b):
    game = a.start(NEW, ANNA)
    pay_all(a.phone, a.money)
    assert "Those come with a backup" in text(b.preview(a.export(game)).text)
    b.read(a.export(game))
    undo_latest(a.phone, a.money)
    assert swap(a, b) == [] and a.owed == b.owed == OWES_20


@every_format
def test_a_hand_played_after_a_paid_game_travelled_is_added(a, b, to):
    game = a.start(NEW, ANNA)
    pay_all(a.phone, a.money)
    b.read(a.export(game, to))
    a.play(game, ANNA)
    assert b.read(a.file) == [] and b.owed == OWES_20
    assert_in_step(a, b)


@every_format
def test_a_rename_that_travels_in_a_game_leaves_one_person(a, b, to):
    a.start(NEW, ANNA)
    b.read(a.file)
    b.play(b.games[0], entry("rename", "Béla", to="Bob"))
    b.play(b.games[0], ANNA | {"totals": {"Bob": 9}})
    assert a.read(b.export(b.games[0], to)) == []
    assert swap(a, b) == [] and a.owed == b.owed == ["Bob pays Anna 40 Ft"]
    assert_in_step(a, b)


def test_two_sheets_of_one_day_are_two_games(a, b):
    a.read(without_ids(ANNA, END))
    b.read(without_ids(BELA, END))
    assert swap(a, b) == [] and len(a.games) == len(b.games) == 2


@pytest.mark.parametrize(("answer", "owed"), [("once", OWES_20), ("both", OWES_40)])
def test_a_sheet_with_no_ids_that_both_sides_imported_is_asked_about(a, b, answer, owed):
    for side in (a, b):
        side.read(without_ids(ANNA, END))
    assert swap(a, b, alike=answer) == ["alike"] and a.owed == owed
    assert_in_step(a, b)


def test_games_played_apart_are_two_however_alike(a, b):
    a.start(NEW, ANNA, END)
    b.read(a.file)
    for side in (a, b):
        side.read(side.export(side.start(NEW, ANNA, END), "csv"))
    assert swap(a, b) == [] and len(a.games) == 3


@pytest.mark.parametrize(("answer", "games"), [("once", 1), ("both", 2)])
def test_a_second_paper_result_with_equal_totals_is_asked_about(a, answer, games):
    assert a.add_result({"Anna": 5, "Béla": 90}).status_code == 303
    asked = a.add_result({"Anna": 5, "Béla": 90})
    ((key, choices),) = questions(asked).items()
    assert choices == ["once", "both"] and key not in form_of(asked)[1]
    for _ in range(2):
        assert submit(a.phone, asked, **{key: answer}).status_code == 303
    assert a.contents["people"] == [("Anna", games), ("Béla", games)]


def test_a_result_gives_way_to_its_game_on_both_sides(a, b):
    a.add_result({"Anna": -10, "Béla": 12}, game="buli")
    b.read(a.file)
    assert a.read(without_ids(ANNA, END), alike="once") == ["alike"]
    assert swap(a, b) == [] and a.contents["people"] == [("Anna", 1), ("Béla", 1)]
    assert_in_step(a, b)


@pytest.fixture
def parted(a, b):
    a.start(NEW, ANNA)
    b.read(a.file)
    a.play(a.games[0], ANNA)
    b.play(b.games[0], BELA)


@pytest.mark.parametrize(("answer", "owed"), [("ours", OWES_40), ("theirs", []), ("both", OWES_40)])
def test_a_game_that_went_on_in_both_places(a, b, parted, answer, owed):
    address, page = a.games[0], a.preview(b.file)
    assert list(questions(page).values()) == [["ours", "theirs", "both"]]
    assert submit(a.phone, page, "/import", keep="1").status_code == 422
    assert a.read(b.file, parted=answer) == ["parted"]
    assert a.owed == owed and address in a.games and len(a.games) == 1 + (answer == "both")
    assert b.read(a.file, parted="theirs") == ["parted"] * (answer == "ours")
    assert_in_step(a, b)


def test_both_sides_keep_both_and_play_on_and_delete_one(a, b, parted):
    here, there, ours, theirs = a.games[0], b.games[0], a.file, b.file
    a.read(theirs, parted="both")
    b.read(ours, parted="both")
    a.play(here, ANNA)
    b.play(there, BELA, BELA)
    assert swap(a, b) == [] and a.read(theirs) == [] and len(a.games) == 2
    assert_in_step(a, b)
    a.store.games.delete(here)
    assert b.read(a.file, deleted_there="theirs") == ["deleted_there"] and b.games == [there]
    assert_in_step(a, b)


@pytest.mark.parametrize(
    "changes",
    [
        [BELA],
        [correct(1, BELA)],
        [entry("rename", "Béla", to="Bob")],
        [entry("join", "Noa")],
        [BELA, correct(1, BELA)],
    ],
)
@pytest.mark.parametrize("as_it_goes", [False, True])
def test_the_same_change_on_both_sides_is_no_disagreement(a, b, changes, as_it_goes):
    a.store.tables.change(a.id, pays_as_it_goes=as_it_goes)
    a.start(NEW, ANNA)
    b.read(a.file)
    a.play(a.games[0], *changes)
    b.play(b.games[0], *(change | {"at": "2026-03-01T20:00:00+00:00"} for change in changes))
    before = a.contents
    assert swap(a, b) == [] and a.contents == before
    assert_in_step(a, b)


def test_changes_that_do_not_clash_are_both_kept(a, b):
    a.start(NEW, ANNA)
    b.read(a.file)
    a.play(a.games[0], entry("rename", "Béla", to="Bob"))
    b.play(b.games[0], ANNA)
    assert swap(b, a) == [] and a.owed == ["Bob pays Anna 40 Ft"]
    assert_in_step(a, b)


def test_a_sheet_of_a_corrected_game_is_played_on_and_comes_back(a, b):
    game = a.start(NEW, BELA, correct(1, ANNA))
    b.read(a.export(game, "csv"))
    b.play(b.games[0], ANNA)
    assert swap(a, b) == [] and a.owed == OWES_40
    assert [e["type"] for e in a.store.games.get(game).game.entries] == ["hand", "correct", "hand"]
    assert_in_step(a, b)


def test_an_older_sheet_never_brings_back_a_hand_unasked(a):
    game = a.start(NEW, BELA, correct(1, ANNA), ANNA)
    sheet = a.export(game, "csv")
    a.play(game, undo(3))
    assert a.read(sheet, parted="ours") == ["parted"] and a.owed == OWES_20


def test_an_edited_sheet_can_correct_its_game_but_only_for_the_scorekeeper(a, phone):
    sheet = a.export(game := a.start(NEW, ANNA), "csv").replace(b",12,12,12,", b",21,21,21,")
    player = Side(a.store, phone().join(a.id, Role.PLAYER))
    player.id = a.id
    page = player.preview(sheet)
    refused = submit(
        player.phone, page, "/import", keep="1", **dict.fromkeys(questions(page), "theirs")
    )
    assert "only its scorekeeper" in refused.text
    a.read(sheet, parted="theirs")
    assert a.games == [game] and a.store.games.get(game).game.state.totals["Béla"] == 21


def test_a_column_under_another_heading_is_not_billed_by_its_id(a):
    sheet = a.export(a.start(NEW, ANNA), "csv").replace("Béla: ".encode(), b"Zoe: ")
    a.read(sheet, parted="both", who=lambda *_: "Someone new")
    assert a.owed == [*OWES_20, "Zoe pays Anna 20 Ft"]


def test_two_players_of_one_game_cannot_be_said_to_be_one_person(a):
    a.start(NEW, ANNA)
    page = a.preview(exported(buli(players=("Ann", "Annie")), "json"))
    chosen = {field: choices["Anna"] for field, choices in who_is_who(page).values()}
    refused = submit(a.phone, page, "/import", keep="1", **chosen)
    assert "so they are two people" in refused.text and len(a.games) == 1


def test_an_id_in_a_file_opens_no_table(a, b):
    game = a.start(NEW, ANNA)
    file = json.loads(a.export(game))
    file["entries"].append(BELA)
    b.read(json.dumps(file).encode())
    assert b.id != a.id and a.owed == OWES_20 and b.phone.get(f"/g/{game}").status_code == 404


def test_a_merge_keeps_both_tables_seasons_games_addresses_and_seats(a, store, phone):
    other = Side(store, phone(), "Bus")
    for side, name, month in ((a, "Spring", 3), (other, "Summer", 6), (other, "spring", 9)):
        store.seasons.start(side.id, name, datetime(2026, month, 1, tzinfo=UTC), key=name)
    games = [a.start(NEW, ANNA), other.start(NEW, ANNA)]
    store.games.set_details(games[1], label="Cup", note="", day=date(2026, 7, 1))
    store.people.take_seat(other.phone.device, other.id, "Béla")
    assert a.merge(other, alike="both") == ["alike"]
    assert [name for name, _ in a.contents["seasons"]] == ["", "Spring", "Summer", "spring (2)"]
    assert set(a.games) == set(games) and a.owed == OWES_40
    assert store.links.access(other.phone.device, a.id).seat == "Béla"
    assert other.phone.get(f"/t/{other.id}").location == f"/t/{a.id}"


def test_what_the_table_gets_between_the_preview_and_the_tap_is_asked_about(a, b):
    a.start(NEW, ANNA)
    b.read(a.file)
    b.play(b.games[0], BELA)
    page = a.preview(b.file)
    a.play(a.games[0], ANNA)
    assert keep(a.phone, page, parted="ours")[1] == ["parted"] and a.owed == OWES_40


def test_an_answer_does_not_hold_for_hands_that_it_was_not_shown(a, b, parted):
    page = a.preview(b.file)
    a.play(a.games[0], ANNA)
    again = submit(a.phone, page, "/import", keep="1", **dict.fromkeys(questions(page), "theirs"))
    assert again.status_code == 422 and a.owed == ["Béla pays Anna 60 Ft"]


def test_a_version_that_three_copies_kept_counts_once(a, b, store, phone):
    c = Side(store, phone())
    a.start(NEW, ANNA)
    c.read(a.file)
    a.play(a.games[0], ANNA)
    b.read(a.file)
    for side, deadwood in ((a, 5), (b, 6), (c, 7)):
        side.play(side.games[0], ANNA | {"totals": {"Béla": deadwood}})
    b.read(a.file, parted="both")
    a.read(c.file, parted="both")
    assert swap(a, b, alike="both") == ["alike"] and len(a.games) == 3
    assert_in_step(a, b)


@pytest.mark.parametrize(("truth", "times"), [("once", 1), ("both", 2)])
@pytest.mark.parametrize("what", ["sheet", "result"])
def test_copies_that_answered_differently_ask_again(a, b, what, truth, times):
    b.read(a.file)
    for side in (a, b):
        side.read(without_ids(ANNA, END)) if what == "sheet" else side.add_result(by_name(5, 9))
    ours, theirs = a.file, b.file
    a.read(theirs, alike="both")
    b.read(ours, alike="once")
    assert "alike" in swap(a, b, alike=truth)
    assert a.contents["people"] == [("Anna", times), ("Béla", times)]
    assert_in_step(a, b)


@pytest.mark.parametrize("answer", ["ours", "theirs"])
def test_three_copies_that_strike_out_each_others_cash_keep_one_payment(a, b, store, phone, answer):
    c = Side(store, phone())
    a.start(NEW, ANNA)
    b.read(a.file), c.read(a.file)
    for side, amount in ((a, "20"), (b, "25"), (c, "30")):
        pay_one(side.phone, side.money, "Béla", amount=amount)
    for side, file in ((a, b.file), (b, c.file), (c, a.file)):
        side.read(file, paid=answer)
    for reader, writer in [*permutations((a, b, c), 2)] * 2:
        reader.read(writer.file, paid=answer)
    assert len(a.paid) == 1 and a.paid == b.paid == c.paid
    assert_in_step(a, b)


@pytest.mark.parametrize("played_on", ["here", "there"])
def test_phones_on_either_copy_of_a_merged_game_play_on(a, b, played_on):
    a.start(NEW, ANNA)
    b.read(a.file)
    addresses, side = {a: a.games[0], b: b.games[0]}, a if played_on == "here" else b
    side.play(side.games[0], ANNA)
    a.merge(b)
    for seen, (side, address) in enumerate(addresses.items(), 2):
        hand = {"lead": "0", "way": "rummy", "t1": "9", "seen": seen, "key": address}
        sent = side.phone.post(f"/g/{address}/hand", data=hand)
        sent = side.phone.post(sent.location, data=hand) if sent.status_code == 307 else sent
        assert sent.status_code == 303
    assert a.owed == ["Béla pays Anna 80 Ft"]
    assert all(
        a.phone.application.test_client().get(f"/g/{g}").status_code == 404
        for g in addresses.values()
    )


def start_season(side, name, month):
    side.store.seasons.start(side.id, name, datetime(2026, month, 1, tzinfo=UTC), key=str(month))


def test_two_seasons_of_one_name_are_numbered_alike_on_both_sides(a, b):
    b.read(a.file)
    start_season(a, "League", 9)
    start_season(b, "League", 3)
    assert swap(a, b, alike="both") == ["alike"]
    assert [name for name, _ in a.contents["seasons"]] == ["", "League", "League (2)"]
    assert_in_step(a, b)


def test_a_season_that_was_started_again_on_another_day(a, b):
    start_season(a, "League", 3)
    b.read(a.file)
    a.store.seasons.delete(a.id, a.store.seasons.of_table(a.id)[1].id)
    start_season(a, "League", 4)
    b.read(a.file, deleted_there="theirs", alike="once")
    assert b.contents["seasons"][1:] == [("League", datetime(2026, 4, 1, tzinfo=UTC))]
    assert_in_step(a, b)


@pytest.mark.parametrize(
    ("page", "action", "typed"),
    [
        ("", "/undo", {}),
        ("/entry/2", "/void", {}),
        ("/entry/2", "/entry/2?", {"t0": "9"}),
        ("/add/hand?before=2", "before=2", {"lead": "0", "way": "rummy", "t1": "9"}),
    ],
)
def test_an_open_page_does_not_amend_the_hand_that_a_file_put_in_its_place(
    a, b, page, action, typed
):
    game = a.start(NEW, ANNA)
    b.read(a.file)
    a.play(game, ANNA)
    b.play(b.games[0], BELA)
    opened = a.phone.get(f"/g/{game}{page}")
    a.read(b.file, parted="theirs")
    taken = a.store.games.get(game).game.entries

    refused = submit(a.phone, opened, action, **typed)
    assert refused.status_code == 422 and "A file has replaced that part" in refused.text
    assert a.store.games.get(game).game.entries == taken

    assert submit(a.phone, f"/g/{game}{page}", action, **typed).status_code == 303
    assert a.store.games.get(game).game.version == len(taken) + 1
