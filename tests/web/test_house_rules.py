"""The house rules in forms and sheets."""

import re

import pytest

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.sheets.files import read_file
from tests.games import buli, call, change_rules, yaniv
from tests.sheets.long_games import exported
from tests.web.forms import submit
from tests.web.money_pages import text

NAMES = {"name0": "Anna", "name1": "Béla"}
NOTES = "=1+1: no <b>phones</b>.\nהמפסיד מכין תה"


def started(store, reply):
    return store.games.get(reply.location.rsplit("/", 1)[1])


@pytest.mark.parametrize("game_type", GAME_TYPES.values(), ids=GAME_TYPES)
def test_every_rule_has_one_field_under_a_few_headings(client, game_type):
    page = client.get(f"/new?game={game_type.key}").text
    assert 4 <= page.count('class="rule-group"') <= 6
    names = re.findall(r' name="(\w+)"', page)
    assert {names.count(key) for key in game_type.rules.declared()} == {1}


def test_typed_values_and_notes_are_saved_and_survive_another_change(store, client):
    typed = {"card_values": "joker=-5, kh=0", "notes": NOTES.replace("\n", "\r\n")}
    game_id = started(store, submit(client, "/new", "yaniv", **NAMES, **typed)).id
    submit(client, f"/g/{game_id}/add/rules", penalty="25")
    rules = store.games.get(game_id).game.rules
    assert rules == yaniv(card_values={"JK": -5, "KH": 0}, notes=NOTES, penalty=25).rules
    submit(client, f"/g/{game_id}/add/rules", notes="", card_values="")
    assert store.games.get(game_id).game.rules == yaniv(penalty=25).rules


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"card_values": "JK=-50"}, "Give each rank or card once"),
        ({"card_values": "JK=1, joker=2"}, "Give each rank or card once"),
        ({"card_values": "JK=1.5"}, "Give each rank or card once"),
        ({"notes": "x" * 1001}, "at most 1000 characters"),
    ],
)
def test_a_bad_value_is_named_and_kept(client, typed, said):
    reply = submit(client, "/new", "yaniv", **NAMES, **typed)
    assert reply.status_code == 422
    assert said in reply.text
    assert next(iter(typed.values())) in reply.text


def test_own_totals_are_used_with_the_list_untouched_and_a_choice_replaces_them(store, client):
    stored = started(store, submit(client, "/new", "yaniv", **NAMES, landing_own="200=100, 100=50"))
    assert stored.game.rules.landing == ((100, 50), (200, 100))
    submit(client, f"/g/{stored.id}/add/rules", landing="none")
    assert store.games.get(stored.id).game.rules.landing == "none"


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json"])
@pytest.mark.parametrize("language", ["en", "he", "hu"])
def test_they_come_back_from_a_sheet(suffix, language):
    game = yaniv(
        call("Anna", -10, -3, 20),
        change_rules("next", notes="", card_values={"10": 0}),
        card_values={"JK": -5, "KH": 0},
        notes=NOTES,
    )
    back = read_file(exported(game, suffix, language))
    assert not back.warnings
    assert [line.after.rules for line in back.game.lines][:2] == [game.lines[0].after.rules] * 2
    assert (back.game.rules, back.game.summary()) == (game.rules, game.summary())


def test_the_log_gives_a_sum_at_the_stake_of_its_time(client, table):
    changes = [change_rules("next", buy_back_units=4), change_rules("next", unit=50)]
    url, _ = table(buli(*changes, unit=10))
    assert "Buy-back: 40 Ft" in text(client.get(f"{url}/log").text)


def test_a_sum_that_the_list_does_not_offer_is_kept(store, client):
    stored = started(store, submit(client, "/new?game=buli", **NAMES, prize_units="37"))
    submit(client, f"/g/{stored.id}/add/rules", limit="120")
    assert store.games.get(stored.id).game.rules == buli(prize_units=37, limit=120).rules
