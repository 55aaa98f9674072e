"""A payment is a fact: whatever happens to the games, what was paid stays as it was."""

import json
import random
from contextlib import suppress

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from tests.evenings import evening
from tests.games import buli, by_name, change_rules, correct, entry, finish, paper, undo, void
from tests.web.copies import Side
from tests.web.money_pages import ANNA, BELA, pay_all, text, undo_latest

OWED = ["Béla pays Anna 2 Ft", "Csaba pays Anna 2 Ft"]
PAID = ["Béla paid Anna 2 Ft", "Csaba paid Anna 2 Ft"]
OWED_BACK = ["Anna pays Béla 2 Ft", "Anna pays Csaba 2 Ft"]
AT = "2026-03-01T20:00:00+00:00"
BELA_OUT, BUYS_BACK = finish("Anna", "rummy", None, 100, 23), entry("buy_back", "Béla")
LAST_HAND = finish("Anna", "rummy", None, 100, 100)


@pytest.fixture
def table(store, client):
    return Side(store, client, "Fridays")


def pay_as_we_go(table, on=True):
    table.store.tables.change(table.id, pays_as_it_goes=on)
    return table


def old_file(game):
    return json.dumps(game.to_json()).encode()


@pytest.fixture(params=["at the table", "as it went", "in an old log", "in an old log, as it went"])
def paid_game(request, table):
    """Gives a file of the game too."""
    hand, mark = ANNA | {"at": AT}, entry("paid", amounts=by_name(4, -2, -2), currency="HUF", at=AT)
    if "old" in request.param:
        log = [hand | {"paid": True}] if "went" in request.param else [hand, mark]
        table.read(file := old_file(buli(*log)))
    else:
        pay_as_we_go(table, "went" in request.param).start(buli(), ANNA)
        pay_all(table.phone, table.money)
        file = table.export(table.games[0])
    assert (table.paid, table.owed) == (PAID, [])
    return table.games[0], file


def test_what_was_paid_for_a_deleted_game_is_owed_back_until_it_returns(table, paid_game):
    game, file = paid_game
    table.store.games.delete(game)
    assert (table.paid, table.owed) == (PAID, OWED_BACK)
    assert table.read(file, deleted_here="theirs") == ["deleted_here"]
    assert (table.paid, table.owed) == (PAID, [])


@pytest.mark.parametrize("to", ["json", "csv"])
def test_a_game_s_file_pays_nothing_again_and_brings_no_payment(table, phone, paid_game, to):
    game, file = paid_game
    for data in (file, table.export(game, to)):
        assert table.read(data) == [] and (table.paid, table.owed) == (PAID, [])
    elsewhere = Side(table.store, phone())
    elsewhere.read(table.export(game, to))
    assert (elsewhere.paid, elsewhere.owed) == ([], OWED)
    assert elsewhere.read(table.file) == [] and (elsewhere.paid, elsewhere.owed) == (PAID, [])


def test_a_correction_changes_what_is_owed_and_never_what_was_paid(table, paid_game):
    table.play(paid_game[0], correct(1, BELA))
    assert (table.paid, table.owed) == (PAID, ["Anna pays Béla 6 Ft"])


def test_an_old_paid_entry_cannot_be_undone_in_its_game(table):
    table.read(old_file(buli(ANNA, entry("paid", amounts=by_name(2, -2), currency="HUF"))))
    form = {"seen": 2, "key": "k", "confirmed": "1"}
    refused = table.phone.post(f"/g/{table.games[0]}/entry/2/undo", data=form)
    assert "belongs to the table" in refused.text and table.owed == OWED[1:]


def test_an_old_paid_entry_may_name_a_stranger_and_have_no_time(table):
    table.read(old_file(buli(entry("paid", amounts={"Zed": 5}, currency="EUR"))))
    assert table.owed == ["Zed puts into the kitty €0.05"]


def test_an_old_export_of_a_game_that_has_gone_on_elsewhere_brings_the_new_cash(table):
    hands = [ANNA | {"at": AT, "paid": True}, BELA | {"at": AT, "paid": True}]
    for count in (1, 2, 1):
        assert table.read(old_file(buli(*hands[:count]))) == [] and table.owed == []
    assert len(table.paid) == 4


def test_payments_follow_a_mended_typo_and_its_undo(table):
    table.start(buli(), ANNA)
    typo = table.start(buli(players=("Anna", "Bela")), ANNA | {"totals": {"Bela": 9}})
    pay_all(table.phone, table.money)
    table.play(typo, entry("rename", "Bela", to="Béla"))
    assert (table.paid, table.owed) == ([PAID[0], *PAID], [])
    table.play(typo, undo(2))
    assert (table.paid, table.owed) == (["Bela paid Anna 2 Ft", *PAID], [])


def test_cash_paid_at_once_goes_with_a_seat_that_was_someone_else_s(table):
    table.start(
        buli(players=("Anna", "Béla", "Csaba", "Dana")), finish("Anna", "rummy", None, 5, 5, 5)
    )
    before = table.owed
    table.play(pay_as_we_go(table).start(buli(), ANNA), entry("rename", "Csaba", to="Dana"))
    assert (table.paid, table.owed) == ([PAID[0], "Dana paid Anna 2 Ft"], before)


def test_a_slip_undone_at_once_is_struck_out_and_a_later_void_is_a_debt(table):
    game = pay_as_we_go(table).start(buli(), ANNA, undo(1))
    assert (table.paid, table.owed) == ([], [])
    assert text(table.phone.get(table.money).text).count("Undone") == 2
    table.play(game, undo(2))
    assert (table.paid, table.owed) == (PAID, [])
    table.play(game, void(1))
    assert (table.paid, table.owed) == (PAID, OWED_BACK)


def test_undoing_a_hand_whose_payment_was_undone_pays_nothing_back(table):
    game = pay_as_we_go(table).start(buli(), ANNA)
    undo_latest(table.phone, table.money)
    table.play(game, undo(1))
    assert (table.paid, table.owed) == ([], [])


def test_balances_from_paper_are_paid_once_whenever_the_setting_is_switched(table):
    balances = paper(10, 20, 30, balances=by_name(5, -2, -3))
    game = table.start(buli(), balances)
    pay_all(table.phone, table.money)
    pay_as_we_go(table).play(game, ANNA)
    table.start(buli(), balances, ANNA)
    assert table.owed == []


def test_a_fee_is_paid_when_the_kitty_is_won(table):
    game = pay_as_we_go(table).start(buli(), BELA_OUT, BUYS_BACK)
    assert (table.paid, table.owed) == (PAID, [])
    pay_as_we_go(table, on=False).play(game, LAST_HAND)
    assert table.owed == ["Béla pays Anna 10 Ft", "Csaba pays Anna 7 Ft"]


@pytest.mark.parametrize(("paid_at_once", "owed"), [(True, []), (False, OWED)])
def test_a_buy_back_hands_back_the_prize_only_if_it_was_paid(table, paid_at_once, owed):
    game = pay_as_we_go(table, paid_at_once).start(buli(last_chance=True), LAST_HAND)
    pay_as_we_go(table).play(game, BUYS_BACK)
    assert table.owed == owed


def test_a_change_of_currency_leaves_the_cash_in_its_own(table):
    pay_as_we_go(table).start(buli(), ANNA, change_rules("start", currency="EUR"))
    assert table.balances == {"EUR": by_name(4, -2, -2), "HUF": by_name(-4, 2, 2)}


@pytest.mark.parametrize("seed", range(6))
def test_a_table_that_always_pays_at_once_never_owes(table, seed):
    played, rng = evening(seed, "buli"), random.Random(seed)
    game = pay_as_we_go(table).start(Game.from_json(played.to_json() | {"entries": []}))
    for move in played.entries:
        if move["type"] in played.game_type.moves and move.get("from") != "start":
            with suppress(Refusal):
                table.play(game, move)
                if rng.random() < 0.2:
                    version = table.store.games.get(game).game.version
                    table.play(game, undo(version), undo(version + 1))
            assert table.balances == {}
