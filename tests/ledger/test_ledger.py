import random
from collections import Counter
from contextlib import suppress

import pytest
from scorekeeper.ledger.cash import Cash, net

from scorekeeper.ledger.accounts import accounts, dues, ledger
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from tests.evenings import evening
from tests.games import buli, by_name, change_rules, correct, entry, finish, paper, undo, void

RUMMY = finish("Anna", "rummy", None, 12, 23)
BELA_OUT = finish("Anna", "rummy", None, 100, 23)
BUYS_BACK = entry("buy_back", "Béla")
LAST_HAND = finish("Anna", "rummy", None, 100, 100)


def cash(move):
    return move | {"paid": True}


def marked(game):
    for currency, amounts in dues(game).items():
        game = game.add(entry("paid", amounts=amounts, currency=currency))
    return game


def test_the_ledger_puts_each_payment_with_its_hand_and_the_prize_with_the_last():
    game = buli(BELA_OUT, BUYS_BACK, RUMMY, void(3), LAST_HAND, kis_buli="side")
    rows = [(row.line.number, [c.reason.code for c in row.charges]) for row in ledger(game)]
    assert rows == [
        (0, ["buli.pay.ante"]),
        (1, ["buli.pay.finish"]),
        (2, ["buli.pay.fee"]),
        (5, ["buli.pay.finish", "buli.pay.kis_buli", "buli.pay.prize"]),
    ]


def test_cash_paid_at_once_is_not_billed_again_but_a_correction_is():
    game = buli(cash(RUMMY), kis_buli="side")
    assert dues(game) == {} and all(row.paid_in_full for row in ledger(game))
    game = game.add(correct(1, finish("Anna", "knock", 2, 12, 23)))
    assert dues(game) == {"HUF": by_name(-2, 1, 1)}
    assert ledger(game)[1].cash == {"HUF": by_name(4, -2, -2)}
    assert not ledger(game)[1].paid_in_full
    assert dues(marked(game)) == {}


def test_a_slip_undone_at_once_leaves_no_trace_and_a_later_void_is_a_debt():
    assert ledger(buli(cash(RUMMY), cash(undo(1)))) == []
    assert dues(buli(cash(RUMMY), cash(undo(1)), cash(undo(2)))) == {}
    assert dues(buli(cash(RUMMY), void(1))) == {"HUF": by_name(-4, 2, 2)}


def test_a_running_kitty_is_billed_to_nobody_until_it_is_won():
    game = buli(BELA_OUT, BUYS_BACK)
    assert accounts(game)["HUF"].waiting == {"Béla": 3}
    assert dues(game) == {"HUF": by_name(4, -2, -2)}
    assert dues(marked(game).add(LAST_HAND)) == {"HUF": by_name(17, -10, -7)}


def test_a_fee_owed_from_before_the_switch_goes_to_the_winner():
    game = marked(buli(BELA_OUT, BUYS_BACK)).add(cash(LAST_HAND))
    assert dues(game) == {"HUF": by_name(3, -3)}
    assert dues(game.add(cash(undo(game.version)))) == {}


def test_cash_put_in_the_kitty_before_the_switch_is_taken_from_it():
    game = buli(cash(BELA_OUT), cash(BUYS_BACK), LAST_HAND)
    assert dues(game) == {"HUF": by_name(17, -7, -7)}


def test_a_refund_goes_only_to_those_who_paid_in():
    both_out = finish("Anna", "rummy", None, 100, 100, 5)
    moves = cash(both_out), entry("buy_back", "Csaba"), cash(BUYS_BACK), cash(entry("end"))
    assert dues(buli(*moves, players=("Anna", "Béla", "Csaba", "Dana"))) == {}


def test_a_buy_back_hands_back_the_prize_only_if_it_was_paid():
    rules = {"last_chance": True}
    assert dues(buli(cash(LAST_HAND), cash(BUYS_BACK), **rules)) == {}
    assert dues(buli(LAST_HAND, cash(BUYS_BACK), **rules)) == {"HUF": by_name(4, -2, -2)}


def test_balances_from_paper_are_not_paid_twice():
    game = buli(paper(10, 20, 30, balances=by_name(5, -2, -3)))
    assert dues(game.add(cash(RUMMY))) == {}
    assert dues(marked(game).add(cash(RUMMY))) == {}


def test_a_change_of_currency_or_stake_leaves_the_cash_in_its_own():
    game = marked(buli(RUMMY)).add(change_rules("start", currency="EUR"))
    assert dues(game) == {"EUR": by_name(4, -2, -2), "HUF": by_name(-4, 2, 2)}
    assert dues(buli(cash(RUMMY), change_rules("start", unit=0))) == {"HUF": by_name(-4, 2, 2)}


def test_cash_follows_a_renamed_player():
    swap = entry("rename", "Anna", to="Zoe"), entry("rename", "Béla", to="Anna")
    assert dues(buli(cash(RUMMY), *swap)) == {}


def test_a_table_s_marks_stand_in_for_the_log_s_own():
    game = marked(buli(RUMMY))
    assert dues(game, marks=()) == dues(game.add(void(2))) == dues(buli(RUMMY))
    assert dues(game, [Cash(2, "HUF", by_name(2, -2))]) == {"HUF": by_name(2, None, -2)}


def played_again(seed, *, switching):
    """An evening's moves, paid at once, or with the setting switched and marks in between."""
    rng, evening_ = random.Random(seed), evening(seed, "buli")
    game = Game.from_json(evening_.to_json() | {"entries": []})
    for move in evening_.entries:
        move_type = game.game_type.moves.get(move["type"])
        if not switching and (move_type is None or move.get("from") == "start"):
            continue
        at_once = move_type and move_type.IS_PLAY and (not switching or rng.random() < 0.5)
        with suppress(Refusal):
            game = game.add(cash(move) if at_once else move)
            yield game
            if switching and rng.random() < 0.15:
                game = marked(game)


@pytest.mark.parametrize("seed", range(20))
def test_a_table_that_always_pays_at_once_never_owes(seed):
    for game in played_again(seed, switching=False):
        assert dues(game) == {}


@pytest.mark.parametrize("seed", range(20))
def test_however_the_setting_is_switched_each_coin_is_paid_once(seed):
    for game in played_again(seed, switching=True):
        assert dues(marked(game)) == {}
        assert sum(dues(game).get("HUF", {}).values()) >= 0, "somebody is to pay into the kitty"
    traced = Counter(net(payment for row in ledger(game) for payment in row.payments))
    assert traced == Counter(game.state.money())
    game = marked(game if game.state.over else game.add(entry("end")))
    assert Counter(accounts(game)["HUF"].received) == Counter(game.state.money())
