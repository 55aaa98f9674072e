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
        ("Most Assafs", ["Anna"], "×2"),
        ("Most Yanivs", ["Anna"], "×1"),
    ]


def test_a_hand_that_was_struck_out_earns_nothing():
    game = buli(finish("Anna", "piccolo", None, 60, 9), finish("Béla", "rummy", 5, None, 7))
    assert given(game.extend([void(1), entry("end")])) == [
        ("Most rummies", ["Béla"], "×1"),
        ("Worst hand", ["Csaba"], "7 points"),
    ]


def test_nobody_gets_what_everybody_earned():
    game = yaniv(call("Anna", 3, 9), call("Béla", 9, 3), entry("end"), players=PLAYERS[:2])
    assert given(game) == given(yaniv(entry("end"))) == []


@pytest.mark.parametrize("game_type", ["yaniv", "buli"])
def test_a_whole_game_has_two_or_three(game_type):
    games = [played_out(random.Random(seed), game_type, PLAYERS) for seed in range(20)]
    counts = [len(awards(game)) for game in games]
    assert max(counts) == 3 and sum(count < 2 for count in counts) <= 1
