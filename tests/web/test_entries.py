"""Saving, correcting and undoing entries through the pages' own forms."""

import pytest

from scorekeeper.rules.sentences.totals import read_total
from tests.evenings import evening
from tests.games import adjust, buli, by_name, call, correct, finish, money, paper, totals, yaniv
from tests.web.forms import form_of, submit

FIRST = call("Anna", 5, 12, 23)
HAND = {"lead": "0", "t0": "5", "t1": "12", "t2": "23"}


@pytest.mark.parametrize(
    ("text", "figure"),
    [
        ("0", 0),
        (" 10 + 5+3 ", 18),
        ("10+", 10),
        ("\u200f12", 12),
        ("１２", 12),
        ("K 5", "K 5"),
        (" ", None),
    ],
)
def test_a_figure_is_a_total_a_sum_cards_or_blank(text, figure):
    assert read_total(text) == figure


def test_a_hand_posted_twice_is_recorded_once(client, table):
    url, game = table(yaniv())
    page = client.get(url)
    assert [submit(client, page, "/hand", **HAND).status_code for _ in range(2)] == [303, 303]
    assert (game().version, totals(game())) == (1, [0, 12, 23])


def test_the_hand_that_ended_the_game_can_be_sent_again(client, table):
    url, game = table(yaniv(paper(0, 199, 199)))
    page = client.get(url)
    assert [submit(client, page, "/hand", **HAND).status_code for _ in range(2)] == [303, 303]
    assert game().version == 2


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ({"t1": ""}, "has no total"),
        ({"t1": "999"}, "No hand holds 999"),
        ({"t1": "banana"}, "is not a card"),
        ({"s1": "sat_out"}, "Clear one of the two"),
    ],
)
def test_a_refused_hand_comes_back_whole_with_its_fault_in_place(client, table, typed, says):
    url, game = table(yaniv())
    response = submit(client, url, "/hand", **HAND | typed)
    assert (response.status_code, game().version) == (422, 0)
    assert says in response.text.partition('t1-error" role')[2].partition("</p>")[0]
    assert form_of(response)[1].items() >= (HAND | typed).items()


def test_without_javascript_a_conflict_is_decided_on_a_page(client, table):
    url, game = table(yaniv())
    stale = client.get(url)
    submit(client, url, "/hand", **HAND)
    find_conflict = submit(client, stale, "/hand", **HAND | {"t1": "21"})
    assert (find_conflict.status_code, game().version) == (409, 1)
    assert [submit(client, find_conflict, replace="1").status_code for _ in range(2)] == [303, 303]
    assert (game().version, totals(game())) == (2, [0, 21, 23])


@pytest.mark.parametrize(
    ("entry_type", "typed", "stored"),
    [
        ("join", {"player": "Dana", "seat": "2"}, {"player": "Dana", "seat": 2}),
        ("leave", {"player": "1"}, {"player": "Béla"}),
        ("adjust", {"player": "0", "sign": "-", "points": "5", "reason": "oops"}, {"points": -5}),
        (
            "seats",
            {"seat0": "1", "seat1": "0", "next": "2"},
            {"order": ["Béla", "Anna", "Csaba"], "next": "Csaba"},
        ),
        ("rename", {"player": "2", "to": "Csabi"}, {"player": "Csaba", "to": "Csabi"}),
        ("rules", {"penalty": "25"}, {"rules": {"penalty": 25}, "from": "next"}),
        ("end", {}, {}),
    ],
)
def test_each_entry_between_hands_is_saved_once_from_its_form(
    client, table, entry_type, typed, stored
):
    url, game = table(yaniv(FIRST))
    page = client.get(f"{url}/add/{entry_type}")
    assert [submit(client, page, **typed).status_code for _ in range(2)] == [303, 303]
    assert game().version == 2
    assert game().entries[-1].items() >= stored.items()


def test_a_buli_continues_from_paper_in_ordinary_money(client, table):
    url, game = table(buli(currency="EUR", unit=10))
    typed = {"totals0": "−10", "totals1": "0", "totals2": "40", "balances0": "1,50"}
    refused = submit(client, f"{url}/add/paper", **typed)
    assert 'id="balances1-error"' in refused.text
    submit(client, refused, balances1="-0.5", balances2="-1.30")
    assert (totals(game()), money(game())) == ([-10, 0, 40], [150, -50, -130])


def test_a_forgotten_hand_is_inserted_and_an_entry_voided_and_restored(client, table):
    url, game = table(yaniv(FIRST))
    submit(client, f"{url}/add/hand?before=1", **HAND | {"t1": "1"})
    assert [line.number for line in game().lines] == [0, 2, 1]
    submit(client, f"{url}/entry/2", "/void")
    assert totals(game()) == [0, 12, 23]
    submit(client, f"{url}/entry/2", "/undo")
    assert totals(game()) == [35, 12, 46]


def test_a_change_of_rules_that_puts_someone_out_is_shown_first(client, table):
    url, game = table(yaniv(FIRST))
    asked = submit(client, f"{url}/add/rules", **{"limit": "20", "from": "start"})
    assert ("Csaba</bdi> will be out." in asked.text, game().version) == (True, 1)
    submit(client, asked)
    assert game().summary()["out"] == ["Csaba"]


def test_a_flagged_hand_is_mended_by_saving_it_as_it_counts(client, table):
    played = [paper(0, 0, 190), FIRST, call("Anna", 1, 9), correct(2, call("Anna", 5, 12, 6))]
    url, game = table(yaniv(*played))
    assert "1 entry no longer fits" in client.get(url).text
    submit(client, f"{url}/entry/3")
    assert (game().summary()["flagged"], totals(game())) == ([], [0, 21, 196])


def test_the_log_shows_a_correction_with_its_old_value(client, table):
    url, _ = table(yaniv(FIRST, correct(1, call("Anna", 5, 21, 23))))
    latest = (
        client.get(f"{url}/log").text.partition("</li>\n      <li")[0].split('class="amends"')[1]
    )
    new, _, old = latest.partition("Before:")
    assert "Béla</bdi> 21" in new
    assert "Béla</bdi> 12" in old


def test_a_table_that_pays_as_it_goes_stamps_play_and_not_corrections(client, store, table):
    url, game = table(buli())
    store.tables.change(store.tables.of_device(client.device)[0].id, pays_as_it_goes=True)
    submit(client, url, "/hand", lead="0", way="rummy", t1="12", t2="23")
    submit(client, url, "/undo")
    submit(client, url, "/undo")
    submit(client, f"{url}/entry/1", t1="21")
    assert [record.paid for record in game().records] == [True, True, True, False]


def test_a_report_for_a_hand_that_is_saved_already_is_refused(client, table):
    url, _ = table(yaniv())
    client.post(f"{url}/seat", data={"name": "Béla"})
    stale = form_of(client.get(url), "/hand")[1]
    assert "from 0 to 50" in client.post(f"{url}/report", data=stale | {"t1": "99"}).text
    submit(client, url, "/hand", **HAND)
    assert (
        "before your total arrived" in client.post(f"{url}/report", data=stale | {"t1": "9"}).text
    )


def test_names_and_reasons_stay_text_on_every_screen(client, table):
    name = "<img src=x>\"'&"
    game = buli(players=(name, "Béla")).add(adjust(name, 5) | {"reason": "<img src=y>"})
    url, _ = table(game.add(finish(name, "rummy") | {"totals": by_name(None, 12)}))
    paths = ["", "/sheet", "/log", "/big", "/entry/1", "/entry/2?player=0"]
    for path in [*paths, *(f"/add/{each}" for each in ("join", "seats", "paper", "rename"))]:
        page = client.get(url + path).text
        assert "&lt;img" in page and "<img" not in page, path


@pytest.mark.parametrize("seed", range(4))
def test_every_entry_of_any_evening_can_be_drawn_and_saved_again_unchanged(client, table, seed):
    url, game = table(evening(seed, tries=25))
    before = game().summary()
    for path in ("", "/sheet", "/log", "/big?turned", "/players"):
        assert client.get(url + path).status_code == 200
    for line in game().lines[1:]:
        page = client.get(f"{url}/entry/{line.number}")
        assert page.status_code == 200
        if line.counted and not line.flags and line.move.TYPE != "seats":
            assert submit(client, page).status_code == 303
    assert game().summary() == before


def test_a_correction_saves_although_a_player_was_renamed_meanwhile(client, table):
    url, game = table(yaniv(FIRST))
    page = client.get(f"{url}/entry/1?player=2")
    submit(client, f"{url}/add/rename", player="2", to="Csabi")
    refused = submit(client, page, t2="99")
    assert (refused.status_code, submit(client, refused, t2="32").status_code) == (422, 303)
    assert game().summary()["totals"]["Csabi"] == 32
