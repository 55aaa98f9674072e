import pytest

from scorekeeper.rules.kinds import KINDS
from tests.games import entry, yaniv
from tests.web.forms import form_of, submit

TWO = {"name0": "Anna", "name1": "Béla"}


def started(store, response):
    assert response.status_code == 303, response.text
    return store.game(response.location.split("/")[2])


@pytest.mark.parametrize(
    ("kind", "preset"), [(kind, preset) for kind in KINDS.values() for preset in kind.presets]
)
def test_each_preset_starts_with_its_rules(client, store, kind, preset):
    response = submit(client, f"/new?game={kind.key}", preset=preset.key, **TWO)
    assert started(store, response).game.rules == kind.rules().changed(preset.changes)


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
    assert started(store, response).game.rules.differences(KINDS[game].rules()) == rules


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
    assert len(store.tables_of(client.device)) == 1


def test_a_table_remembers_who_stayed_and_its_rules(client, store):
    game = yaniv(entry("leave", "Béla"), penalty=25)
    table_id = store.create_game(None, game, device=client.device, key="k").table_id
    again = started(store, submit(client, f"/new?table={table_id}"))
    assert (again.table_id, again.game.names) == (table_id, ("Anna", "Csaba"))
    assert again.game.rules.penalty == 25


def test_two_phones_get_the_same_rematch_and_the_old_game_stays(client, store, kept):
    first, second = (client.post(f"/g/{kept.id}/rematch") for _ in range(2))
    assert first.location == second.location
    assert [game.id for game in store.games_of(kept.table_id)][1:] == [kept.id]


def test_home_lists_only_this_browsers_games(client, phone, kept):
    assert f"/g/{kept.id}" in client.get("/").text
    assert kept.id not in phone().get("/").text
