import random

import pytest

from scorekeeper.ledger.awards import awards
from scorekeeper.words import words_in
from tests.browser.scene import played_out
from tests.games import PLAYERS, buli, call, entry, finish, void, yaniv


def given(game):
    return [(award.title, award.names, words_in().say(award.figure)) for award in awards(game)]


def test_a_comeback_and_the_most_assafs_come_first():
    hands = [call("Anna", 5, 4, 9), call("Csaba", 3, 20, 6), call("Anna", 2, 40, 30)]
    hands += [call("Csaba", 1, 9, 7), entry("end")]
    assert given(yaniv(*hands)) == [
        ("The comeback", ["Anna"], "From 35 behind"),
        ("Most Assafs given", ["Anna"], "×2"),
        ("Worst hand", ["Béla"], "40 points"),
    ]


def test_a_hand_that_was_struck_out_earns_nothing():
    game = buli(finish("Anna", "piccolo", None, 60, 9), finish("Béla", "rummy", 5, None, 7))
    assert given(game.extend([void(1), entry("end")])) == [
        ("Lightest hands", ["Béla"], "0 on average")
    ]


def test_outlasting_a_leader_who_left_is_no_comeback():
    game = yaniv(call("Anna", 3, 45), entry("leave", "Anna"), players=PLAYERS[:2])
    assert [title for title, *_ in given(game)] == ["Worst hand", "Lightest hands"]


def test_nobody_gets_what_everybody_earned():
    game = yaniv(call("Anna", 3, 9), call("Béla", 9, 3), entry("end"), players=PLAYERS[:2])
    assert given(game) == given(yaniv(entry("end"))) == []


@pytest.mark.parametrize("game_type", ["yaniv", "buli"])
def test_a_whole_game_has_two_or_three(game_type):
    games = [played_out(random.Random(seed), game_type, PLAYERS) for seed in range(20)]
    counts = [len(awards(game)) for game in games]
    assert max(counts) == 3 and sum(count < 2 for count in counts) <= 1
