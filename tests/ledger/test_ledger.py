from collections import Counter

import pytest

from scorekeeper.ledger.bills import Bill, balances, bill_for
from scorekeeper.ledger.payments import net_received
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.ledger.winnings import charges_by_line, winnings
from tests.evenings import evening
from tests.games import buli, by_name, entry, finish, void

RUMMY = finish("Anna", "rummy", None, 12, 23)
BELA_OUT = finish("Anna", "rummy", None, 100, 23)
BUYS_BACK = entry("buy_back", "Béla")
LAST_HAND = finish("Anna", "rummy", None, 100, 100)


def test_the_ledger_puts_each_charge_with_its_hand_and_the_prize_with_the_last():
    game = buli(BELA_OUT, BUYS_BACK, RUMMY, void(3), LAST_HAND, kis_buli="side")
    rows = [
        (row.line.number, [c.reason.code for c in row.charges]) for row in charges_by_line(game)
    ]
    assert rows == [
        (0, ["buli.pay.ante"]),
        (1, ["buli.pay.finish"]),
        (2, ["buli.pay.fee"]),
        (5, ["buli.pay.finish", "buli.pay.kis_buli", "buli.pay.prize"]),
    ]


def test_a_running_kitty_is_billed_to_nobody_until_it_is_won():
    game = buli(BELA_OUT, BUYS_BACK)
    assert winnings(game) == {"HUF": by_name(4, -2, -2)}
    assert winnings(game.add(LAST_HAND)) == {"HUF": by_name(21, -12, -9)}
    assert winnings(game.add(entry("end"))) == winnings(game)


@pytest.mark.parametrize("seed", range(20))
def test_winnings_add_up_to_zero_and_the_ledger_has_every_coin(seed):
    game = evening(seed, "buli")
    for version in range(0, game.version + 1, 3):
        assert not any(sum(won.values()) for won in winnings(game.as_of(version)).values())
    charges = (charge for row in charges_by_line(game) for charge in row.charges)
    traced = net_received(Transfer(p, c.payee, c.each.coins) for c in charges for p in c.payers)
    assert Counter(traced) == Counter(game.state.money())


def test_a_balance_is_what_was_won_less_what_was_paid():
    won = [{"HUF": {"Al": -14, "Bo": 14}}, {"HUF": {"Bo": -14, "Di": 14}}, {"EUR": {}}]
    assert balances(won, [("HUF", Transfer("Al", "Di", 10))]) == {"HUF": {"Al": -4, "Di": 4}}


@pytest.mark.parametrize(
    ("coins", "left"), [(80, [("Al", "Di", 3)]), (83, []), (85, [("Di", "Al", 2)])]
)
def test_paying_one_debt_changes_no_other(coins, left):
    other = Transfer("Bo", "Di", 20)
    bill = Bill("HUF", (other, Transfer("Al", "Di", 83)))
    after = bill.after([Transfer("Al", "Di", coins)])
    assert after == (other, *left)
    assert set(bill_for("HUF", net_received(after), after).transfers) == set(after)
