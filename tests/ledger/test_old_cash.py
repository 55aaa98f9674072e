"""An old log's stamps and `paid` entries become payments that leave the dues as they were."""

from datetime import UTC, datetime

from scorekeeper.ledger.upgrading import game_as_table
from tests.games import buli, by_name, change_rules, correct, entry, finish, paper, undo, void

RUMMY = finish("Anna", "rummy", None, 12, 23)
BELA_OUT = finish("Anna", "rummy", None, 100, 23)
BUYS_BACK = entry("buy_back", "Béla")
LAST_HAND = finish("Anna", "rummy", None, 100, 100)


def cash(move):
    return move | {"paid": True}


def dues(game):
    table = game_as_table(game, None, "salt", datetime.now(UTC))
    owed = table.balances().items()
    return {c: {table.people[who].name: n for who, n in each.items()} for c, each in owed}


def marked(game):
    for currency, amounts in dues(game).items():
        game = game.add(entry("paid", amounts=amounts, currency=currency))
    return game


def test_cash_paid_at_once_is_not_billed_again_but_a_correction_is():
    game = buli(cash(RUMMY), kis_buli="side")
    assert dues(game) == {}
    game = game.add(correct(1, finish("Anna", "knock", 2, 12, 23)))
    assert dues(game) == {"HUF": by_name(-2, 1, 1)}
    assert dues(marked(game)) == {}


def test_a_slip_undone_at_once_leaves_no_trace_and_a_later_void_is_a_debt():
    assert dues(buli(cash(RUMMY), cash(undo(1)))) == {}
    assert dues(buli(cash(RUMMY), cash(undo(1)), cash(undo(2)))) == {}
    assert dues(buli(cash(RUMMY), void(1))) == {"HUF": by_name(-4, 2, 2)}


def test_a_running_kitty_is_billed_to_nobody_until_it_is_won():
    game = buli(BELA_OUT, BUYS_BACK)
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
