from scorekeeper.ledger.standings import standings
from scorekeeper.ledger.tallies import tallies
from tests.games import buli, call, correct, entry, finish, paper, void, yaniv
from tests.ledger.test_standings import result_of


def test_yaniv_counts_calls_assafs_and_resets():
    game = yaniv(paper(0, 0, 170), call("Anna", 5, 4, 30), call("Anna", 2, 10, 9))
    anna, bela, csaba = tallies(game).values()
    assert anna.marks == {"call": 2, "held": 1, "assaf": 1}
    assert (bela.marks, csaba.marks) == ({"gave_assaf": 1}, {"reset": 1})
    assert [t.average_hand for t in (anna, bela, csaba)] == [3.5, 7, 19.5]
    assert (anna.money, bela.assafs_given, csaba.assafs_given) == ({}, {"Anna": 1}, {})


def test_buli_counts_finishes_buy_backs_and_money():
    game = buli(
        finish("Anna", "rummy", None, None, 20, thrown_in=["Béla"]),
        entry("buy_back", "Béla"),
        finish("Anna", "knock", 3, 10, None, sat_out=["Csaba"]),
    )
    anna, bela, csaba = tallies(game).values()
    assert (anna.marks, bela.marks) == ({"rummy": 1, "knock": 1}, {"buy_back": 1})
    assert [t.average_hand for t in (anna, bela, csaba)] == [1.5, 10, 20]
    assert [t.money for t in (anna, bela, csaba)] == [{"HUF": 5}, {"HUF": -6}, {"HUF": -2}]


def test_a_shared_win_counts_for_each_winner():
    game = yaniv(call("Anna", 5, 9, 30), call("Béla", 9, 5, 30), entry("end"))
    assert [each.wins for each in standings([result_of(game)])] == [1, 1, 0]


def test_what_is_voided_or_no_longer_counts_is_left_out():
    hands = call("Anna", 5, 9, 10), call("Csaba", 9, 9, 1), call("Béla", 9, 2, 10)
    game = yaniv(*hands, entry("join", "Dana"), void(3), void(4), limit=40)
    assert list(tallies(game)) == ["Anna", "Béla", "Csaba"]
    assert not tallies(game)["Béla"].marks
    # Csaba is now out before his call.
    csaba = tallies(game.add(correct(1, call("Anna", 5, 9, 50))))["Csaba"]
    assert (csaba.marks, csaba.hands) == ({}, 1)
    # The game is now over before it.
    assert tallies(game.add(correct(1, call("Anna", 5, 50, 50))))["Anna"].hands == 1


def test_a_game_with_nothing_played_counts_for_nobody():
    assert tallies(yaniv(entry("end"))) == tallies(buli(kis_buli="side")) == {}
