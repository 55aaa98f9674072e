"""A field's figure comes with the cards that it was counted from."""

import re

import pytest

from scorekeeper.rules.game import Game
from tests.games import buli, totals, yaniv
from tests.web.forms import form_of, submit

KNOCK = "7H 8H 9H 5S 5C 5D JC QC KC 2D"


def keys_of(page):
    return dict(re.findall(r'data-key="card"[^>]* value="(\w+)" data-points="(-?\d+)"', page.text))


def test_the_counter_has_a_key_for_each_rank_and_the_joker(table, client):
    ranks = {str(rank): str(rank) for rank in range(2, 11)} | dict.fromkeys("JQK", "10")
    assert keys_of(client.get(table(yaniv())[0])) == ranks | {"A": "1", "JK": "0"}
    assert keys_of(client.get(table(buli())[0])) == ranks | {"A": "10", "JK": "20"}


def test_a_rank_whose_suits_differ_has_a_key_for_each(table, client):
    game = Game.start("yaniv", ["Anna", "Béla"], {"card_values": {"KH": 0, "JK": -5}})
    keys = keys_of(client.get(table(game)[0]))
    assert (len(keys), keys["KH"], keys["KS"], keys["JK"]) == (17, "0", "10", "-5")


@pytest.mark.parametrize(
    ("total", "cards", "scored", "kept"),
    [
        ("18", "5 6 7", 18, True),
        ("", "7H 8H 9H KS", 10, True),  # picked with no contact
        ("10", "7H 8H 9H KS", 10, True),
        ("12", "7H 8H 9H KS", 12, False),  # typed over with no scripts
        ("21", "7 7 7", 21, False),  # two of a suit, or they would not have been counted
        ("55", "A 2 3 4 4 6 6 7 8 5", 55, False),
    ],
)
def test_what_the_field_shows_is_what_counts(table, client, total, cards, scored, kept):
    url, game = table(buli())
    submit(client, url, "/hand", lead=0, way="rummy", t1=total, c1=cards, t2=5)
    assert totals(game())[1] == scored
    assert game().entries[0].get("cards") == ({"Béla": cards} if kept else None)


def test_picked_cards_that_are_no_hand_are_refused(table, client):
    url, _ = table(buli())
    nine = KNOCK.removesuffix(" 2D")
    refused = submit(client, url, "/hand", lead=0, way="rummy", t1=0, c1=nine, t2=5)
    assert "That is 9 cards" in refused.text


def test_a_correction_shows_the_number_and_keeps_the_cards(table, client):
    url, game = table(buli())
    submit(client, url, "/hand", lead=0, way="knock", t0=2, c0=KNOCK, t1=15, c1="K 5", t2=5)
    fields = form_of(client.get(f"{url}/entry/1"))[1]
    assert [fields[key] for key in ("t0", "c0", "t1", "c1")] == ["2", KNOCK, "15", "K 5"]
    submit(client, f"{url}/entry/1", t2=6)
    assert totals(game()) == [2, 15, 6]
    assert game().entries[1]["with"]["cards"] == {"Anna": KNOCK, "Béla": "K 5"}


@pytest.mark.parametrize(
    ("query", "data", "says"),
    [
        ("7H 8H KD", 'data-total="25"', ""),
        ("7H 8H 9H KD", 'data-total="10"', ""),
        (KNOCK, 'data-total="2">', ""),
        (f"{KNOCK}&ended", 'data-total="2" data-way="knock"', "A knock"),
        (f"{KNOCK.replace('2D', '10H')}&ended", 'data-total="" data-way="rummy"', "A rummy"),
        (f"{KNOCK.replace('2D', '4D')}&ended", 'data-total="">', "This hand leaves"),
        ("7H 7H 7H", 'data-total=""', "error"),
        (f"{KNOCK} 3D", 'data-total=""', "ten cards"),
    ],
)
def test_picked_cards_are_melded_as_they_go_in(table, client, query, data, says):
    page = client.get(f"{table(buli())[0]}/melds?cards={query}").text
    assert data in page and says in page


def test_totals_stand_where_the_ten_was_tapped_for_court_cards(table, client):
    url, game = table(yaniv())
    submit(client, url, "/hand", lead=0, t0=5, t1=30, c1="10 10 10", t2=24, c2="10 10 4")
    assert (totals(game()), "cards" in game().entries[0]) == ([0, 30, 24], False)


def test_a_figure_far_too_long_is_told_the_range_of_a_hand(table, client):
    refused = submit(client, table(yaniv())[0], "/hand", lead=0, t0=5, t1=12, t2=454540)
    assert "from 0 to 50" in re.sub(r"<[^>]*>", "", refused.text)
