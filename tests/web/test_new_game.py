import re
from datetime import UTC, timedelta

import pytest

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.words import words_in
from tests.games import buli, entry, finish, yaniv
from tests.web.forms import form_of, submit
from tests.web.money_pages import text

TWO = {"name0": "Anna", "name1": "Béla"}


def started(store, response):
    assert response.status_code == 303, response.text
    return store.games.get(response.location.split("/")[2])


@pytest.mark.parametrize(
    ("game_type", "preset"),
    [(game_type, preset) for game_type in GAME_TYPES.values() for preset in game_type.presets],
)
def test_each_preset_starts_with_its_rules(client, store, game_type, preset):
    response = submit(client, f"/new?game={game_type.key}", preset=preset.key, **TWO)
    assert started(store, response).game.rules == game_type.rules().changed(preset.changes)


@pytest.mark.parametrize(
    ("game", "typed", "rules"),
    [
        ("yaniv", {"limit": ""}, {"limit": None}),
        ("yaniv", {"limit": " \u200f150", "slapdown": "true"}, {"limit": 150, "slapdown": True}),
        (
            "yaniv",
            {"landing": "own", "landing_own": "200=150, 100 > 50"},
            {"landing": {"100": 50, "200": 150}},
        ),
        ("buli", {"unit": "0,5", "currency": "eur"}, {"unit": 50, "currency": "EUR"}),
        ("buli", {"unit": "1 000"}, {"unit": 1000}),
        ("buli", {"unit": "0", "max_buy_backs": "0"}, {"unit": 0, "max_buy_backs": 0}),
    ],
)
def test_house_rules_are_read_as_people_type_them(client, store, game, typed, rules):
    response = submit(client, f"/new?game={game}", **TWO, **typed)
    assert started(store, response).game.rules.differences(GAME_TYPES[game].rules()) == rules


@pytest.mark.parametrize(
    ("game", "typed", "field", "says"),
    [
        ("yaniv", {"name1": " anna"}, "name1", "already playing"),
        ("yaniv", {"name1": ""}, "name1", "needs 2 to 12 players"),
        ("yaniv", {"name1": "x" * 41}, "name1", "40 characters"),
        ("yaniv", {"limit": "5"}, "limit", "from 20 to 1000"),
        ("yaniv", {"landing": "own", "landing_own": "100=200"}, "landing_own", "lower one"),
        ("buli", {"unit": "0.5"}, "unit", "whole coins"),
        ("buli", {"currency": "Ft"}, "currency", "three-letter"),
    ],
)
def test_a_fault_is_shown_beside_its_field_and_nothing_typed_is_lost(
    client, game, typed, field, says
):
    response = submit(client, f"/new?game={game}", **TWO | typed)
    assert response.status_code == 422
    assert says in response.text.partition(f'id="{field}-error"')[2].partition("</p>")[0]
    assert form_of(response)[1].items() >= (TWO | typed).items()


def test_a_double_tap_starts_one_game(client, store):
    page = client.get("/new?game=yaniv")
    assert submit(client, page, **TWO).location == submit(client, page, **TWO).location
    assert len(store.tables.of_device(client.device)) == 1


def test_a_table_remembers_who_stayed_and_its_rules(client, store):
    game = yaniv(entry("leave", "Béla"), penalty=25)
    table_id = store.games.create(None, game, device=client.device, key="k").table_id
    again = started(store, submit(client, f"/new?table={table_id}"))
    assert (again.table_id, again.game.names) == (table_id, ("Anna", "Csaba"))
    assert again.game.rules.penalty == 25


def test_two_phones_get_the_same_rematch_and_the_old_game_stays(client, store, kept):
    first, second = (client.post(f"/g/{kept.id}/rematch") for _ in range(2))
    assert first.location == second.location
    assert [game.id for game in store.games.of_table(kept.table_id)][1:] == [kept.id]


def test_home_lists_only_this_browsers_games(client, phone, kept):
    assert f"/g/{kept.id}" in client.get("/").text
    assert kept.id not in phone().get("/").text


def test_every_fault_is_shown_at_once(client):
    typed = {"name0": "Anna", "name1": "anna", "unit": "lots", "limit": "5", "ante_units": ""}
    page = submit(client, "/new?game=buli", **typed).text
    faults = set(re.findall(r'id="(\w+)-error"', page))
    assert faults == {"name1", "unit", "limit", "ante_units"}


def test_a_rematch_follows_a_rename_in_an_earlier_game(client, store, kept):
    later = started(store, client.post(f"/g/{kept.id}/rematch"))
    submit(client, f"/g/{kept.id}/add/rename", player="0", to="Panni")
    assert form_of(client.get(f"/new?table={kept.table_id}"))[1]["name0"] == "Panni"
    third = started(store, client.post(f"/g/{later.id}/rematch"))
    assert third.people["Panni"] == kept.people["Anna"]
    assert len(store.people.of_table(kept.table_id)) == 3


def test_phones_on_the_old_game_are_told_of_a_new_one(client, store, kept):
    assert "A new game has started" not in client.get(f"/g/{kept.id}").text
    new = started(store, submit(client, f"/new?table={kept.table_id}"))
    assert store.games.get(kept.id).change_count > kept.change_count
    for page in ("", "/big"):
        text = client.get(f"/g/{kept.id}{page}").text
        assert "A new game has started" in text and f'href="/g/{new.id}{page}"' in text
        assert "A new game has started" not in client.get(f"/g/{new.id}{page}").text


@pytest.mark.parametrize("minutes", [-720, 840])  # at any hour, one of these is not UTC's day
def test_a_game_is_dated_by_the_tables_day(client, store, minutes):
    stored = started(store, submit(client, "/new", utc_offset=str(minutes), **TWO))
    day = (stored.started.astimezone(UTC) + timedelta(minutes=minutes)).date()
    assert stored.started.date() == day
    assert words_in().date(day) in client.get("/").text
    assert str(day) in client.get(f"/g/{stored.id}/sheet.csv").headers["Content-Disposition"]
    again = started(store, client.post(f"/g/{stored.id}/rematch"))
    assert again.started.utcoffset() == timedelta(minutes=minutes)


def test_an_undone_join_is_not_listed_on_home(client, store, kept):
    submit(client, f"/g/{kept.id}/add/join", player="Ghost")
    assert "Ghost" in client.get("/").text
    submit(client, f"/g/{kept.id}", "/undo")
    for page in ("/", f"/t/{kept.table_id}", f"/g/{kept.id}/seat", f"/new?table={kept.table_id}"):
        assert "Ghost" not in client.get(page).text


def new_game_after(client, store, game):
    table_id = store.games.create(None, game, device=client.device, key="k").table_id
    return f"/new?table={table_id}"


@pytest.mark.parametrize(
    ("last", "highlighted"),
    [
        (yaniv(), "classic"),
        (yaniv(landing="halve_50s", notes="No phones"), "halving"),
        (yaniv(penalty=25), "last"),
        (yaniv(landing={"200": 100}), "last"),
        (buli(unit=50, currency="EUR", kis_buli="side"), "with_kis_buli"),
        (buli(joker_value=25), "last"),
    ],
)
def test_the_highlighted_choice_is_the_one_that_applies(client, store, last, highlighted):
    page = client.get(new_game_after(client, store, last))
    assert form_of(page)[1]["preset"] == highlighted
    assert ("As last game" in page.text) == (highlighted == "last")
    assert started(store, submit(client, page)).game.rules == last.rules


@pytest.mark.parametrize(
    ("last", "typed", "wanted"),
    [
        (yaniv(penalty=25, landing={"200": 100}), {"preset": "classic"}, yaniv()),
        (yaniv(penalty=25), {"preset": "classic", "limit": "150"}, yaniv(limit=150)),
        (yaniv(penalty=25), {"preset": "halving"}, yaniv(landing="halve_50s")),
        (
            buli(unit=50, currency="EUR", notes="No phones", prize_units=5),
            {"preset": "buli"},
            buli(unit=50, currency="EUR", notes="No phones"),
        ),
    ],
)
def test_a_preset_restores_the_play_and_leaves_stake_and_notes(client, store, last, typed, wanted):
    url = new_game_after(client, store, last)
    assert started(store, submit(client, url, **typed)).game.rules == wanted.rules
    url = new_game_after(client, store, last.add(entry("end")))
    by_a_program = client.post(url, data={"key": "program", **typed})
    assert started(store, by_a_program).game.rules == wanted.rules


def test_a_refused_form_shows_the_rules_that_will_apply(client, store):
    url = new_game_after(client, store, yaniv(penalty=25))
    refused = submit(client, url, preset="quick", name1="Anna")
    shown = form_of(refused)[1]
    assert (shown["preset"], shown["limit"], shown["penalty"]) == ("quick", "100", "30")
    changed = submit(client, refused, hand_size="7")
    assert form_of(changed)[1]["preset"] == "own"
    for typed, wanted in (
        ({}, yaniv(call_limit=5, limit=100, ending="first_out", hand_size=7)),
        ({"preset": "last"}, yaniv(penalty=25)),
        ({"preset": "classic", "decks": "2"}, yaniv(decks=2)),
    ):
        response = submit(client, changed, name1="Béla", **typed)
        assert started(store, response).game.rules == wanted.rules


@pytest.mark.parametrize("text", ["{", "[]", '{"own": 1}', '{"own": {"limit": 1}}', "[" * 5000])
def test_unreadable_choices_leave_the_fields_to_decide(client, store, text):
    response = submit(client, "/new", preset="own", offered=text, penalty="25", **TWO)
    assert started(store, response).game.rules == yaniv(penalty=25).rules


SEVEN = ["Anna", "Béla", "Csaba", "Dana", "Eli", "Feri", "Gil"]


@pytest.fixture
def seven_names(client, store):
    """A buli that Gil joined once Feri was out."""
    hand = finish("Anna", "rummy")
    hand["totals"] = dict.fromkeys(SEVEN[1:5], 10) | {"Feri": 100}
    game = buli(hand, entry("join", "Gil"), entry("end"), players=SEVEN[:6], unit=20)
    return store.games.create(None, game, device=client.device, key="k")


def offered(page):
    return [name for key, name in form_of(page)[1].items() if key.startswith("name") and name]


def says_too_many(page):
    return 'id="too-many">' in page.text


def ask_for_rematch(client, stored):
    return client.get(client.post(f"/g/{stored.id}/rematch").location)


def test_a_rematch_with_more_people_than_seats_asks_who_plays(client, store, seven_names):
    submit(client, f"/new?table={seven_names.table_id}&game=yaniv", name2="Zoli")
    page = ask_for_rematch(client, seven_names)
    assert offered(page) == SEVEN and says_too_many(page)
    refused = submit(client, page)
    assert refused.status_code == 422 and offered(refused) == SEVEN
    again = started(store, submit(client, refused, name1="")).game
    assert (list(again.names), again.rules) == ([SEVEN[0], *SEVEN[2:]], seven_names.game.rules)


def test_two_phones_that_are_asked_who_plays_get_one_game(client, store, seven_names):
    pages = [ask_for_rematch(client, seven_names) for _ in range(3)]
    first, same = (submit(client, page, name5="") for page in pages[:2])
    assert first.location == same.location
    other = submit(client, pages[2], name0="")
    assert other.status_code == 409 and f'href="{first.location}"' in other.text
    assert len(store.games.of_table(seven_names.table_id)) == 2
    assert list(started(store, submit(client, other)).game.names) == SEVEN[1:]


def test_a_rematch_is_only_of_the_tables_own_game(client, kept, seven_names):
    assert client.get(f"/new?table={kept.table_id}&rematch={seven_names.id}").status_code == 404
    assert client.get(f"/new?rematch={seven_names.id}").status_code == 404


@pytest.mark.parametrize(("game", "too_many"), [("buli", True), ("yaniv", False)])
def test_a_new_game_offers_everyone_who_stayed(client, store, game, too_many):
    url = new_game_after(client, store, yaniv(players=SEVEN))
    page = client.get(f"{url}&game={game}")
    assert (offered(page), says_too_many(page)) == (SEVEN, too_many)


def test_a_program_names_all_the_seats_or_is_refused(client, store, seven_names):
    url = f"/new?table={seven_names.table_id}"
    assert client.post(url, data={"key": "a"}).status_code == 422
    six = {f"name{seat}": name for seat, name in enumerate(SEVEN[1:])}
    assert list(started(store, client.post(url, data={"key": "b"} | six)).game.names) == SEVEN[1:]


def test_home_leads_with_the_game_in_play_and_names_the_company(client, store, kept):
    page = text(client.get("/").text)
    assert page.index("Yaniv, hand 2") < page.index("Carry on") < page.index("New game")
    assert "With Anna, Béla and נועה" in page
    submit(client, f"/g/{kept.id}/add/rename", player="1", to="Ödön")
    submit(client, f"/g/{kept.id}/add/join", player="Tom")
    assert "With Anna, Ödön, נועה and Tom" in text(client.get("/").text)
    store.tables.change(kept.table_id, name="Fridays, mostly")
    assert "At Fridays, mostly" in text(client.get("/").text)
