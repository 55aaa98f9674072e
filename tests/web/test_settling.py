from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import event

from scorekeeper.store import Role, StoreUnavailable
from scorekeeper.store.errors import FULL
from scorekeeper.store.models import PaymentRow
from tests.games import buli, by_name, correct, entry, finish, paper, yaniv
from tests.web.forms import submit
from tests.web.money_pages import (
    ANNA,
    BELA,
    debt_form,
    forms,
    paid,
    pay_all,
    pay_one,
    send,
    text,
    transfers,
)


def recorded(store, game):
    """How many payments its table has, undone ones too."""
    return len(store.payments.of_table(game.table_id))


@pytest.fixture
def first(store, client):
    return store.games.create(None, buli(ANNA), device=client.device, key="first")


@pytest.fixture
def add_game(store, client, first):
    keys = map(str, range(1000))
    return lambda game: store.games.create(
        first.table_id, game, device=client.device, key=next(keys)
    )


@pytest.fixture
def of_game(first):
    return f"/g/{first.id}/money"


@pytest.fixture
def of_table(first):
    return f"/t/{first.table_id}/money"


def append(store, stored, move):
    store.entries.append(
        stored.id, move, seen=store.games.get(stored.id).game.version, key=str(move)
    )


def test_a_game_is_marked_undone_and_corrected(store, client, first, of_game):
    owed = ["Béla pays Anna 2 Ft", "Csaba pays Anna 2 Ft"]
    assert transfers(client, of_game) == owed
    assert f'href="/g/{first.id}/entry/1"' in client.get(of_game).text
    store.people.take_seat(client.device, first.table_id, "Béla")
    assert "Marked by Béla" in send(client, of_game, forms(client, of_game)[0])
    assert transfers(client, of_game) == []

    store.people.take_seat(client.device, first.table_id, "Anna")
    for undo in forms(client, of_game, "/undo"):
        assert "Undone by Anna" in send(client, of_game + "/undo", undo)
        assert "undone already" in send(client, of_game + "/undo", undo)
    assert client.get(of_game).text.count("<del ") == 2 and not forms(client, of_game, "/undo")
    store.people.take_seat(client.device, first.table_id, None)
    assert transfers(client, of_game) == owed

    send(client, of_game, forms(client, of_game)[0])
    append(store, first, correct(1, BELA))
    assert transfers(client, of_game) == ["Anna pays Béla 6 Ft"]


def test_a_table_sets_games_against_each_other_and_keeps_currencies_apart(
    store, client, first, add_game, of_table
):
    add_game(buli(BELA))
    add_game(buli(ANNA, currency="EUR", unit=50))
    in_euros = ["Béla pays Anna €1.00", "Csaba pays Anna €1.00"]
    in_forints = ["Csaba pays Béla 2 Ft", "Csaba pays Anna 2 Ft"]
    assert sorted(transfers(client, of_table)) == sorted(in_euros + in_forints)
    send(client, of_table, next(f for f in forms(client, of_table) if f["currency"] == "HUF"))
    assert transfers(client, of_table) == in_euros


def test_every_page_has_the_one_bill(store, client):
    table = store.tables.create("", client.device).id
    for loser, winner in (("Al", "Bo"), ("Bo", "Cy"), ("Cy", "Di")):
        hand = finish(winner, "rummy") | {"totals": {loser: 9}}
        game = store.games.create(
            table, buli(hand, players=(loser, winner), unit=7), device="", key="k"
        )
    pay_one(client, f"/t/{table}/money", "Al pays Di 14", amount="10")
    for url in (f"/t/{table}", *(f"/g/{each.id}" for each in store.games.of_table(table))):
        assert transfers(client, f"{url}/money") == ["Al pays Di 4 Ft"]
    assert "so far Cy −14 Ft Di +14 Ft" in text(client.get(f"/g/{game.id}/money").text)
    assert "Al −4 Ft Has lost 14 Ft. Has paid 10 Ft." in text(client.get(f"/t/{table}/money").text)


def test_games_that_cancel_out_leave_nothing_to_mark(client, add_game, of_table):
    add_game(buli(BELA, finish("Csaba", "rummy", 12, 23, None)))
    assert "All square" in client.get(of_table).text and not forms(client, of_table)


def test_a_double_tap_marks_once_even_after_an_undo(store, client, first, of_table):
    (form,) = forms(client, of_table)
    send(client, of_table, form)
    assert "recorded already" in send(client, of_table, form)
    send(client, of_table + "/undo", forms(client, of_table, "/undo")[0])
    send(client, of_table, form)
    assert recorded(store, first) == 2 and transfers(client, of_table)


def test_phones_that_mark_at_the_same_moment_mark_once(store, phone, first, add_game, of_table):
    add_game(buli(BELA))
    phones = [phone().join(first.table_id, Role.PLAYER) for _ in range(4)]
    filled = [forms(each, of_table)[0] for each in phones]
    with ThreadPoolExecutor(4) as pool:
        said = list(pool.map(lambda each, form: send(each, of_table, form), phones, filled))
    assert sum("nothing more was recorded" in page for page in said) == 3
    assert recorded(store, first) == 2


def test_marking_on_a_game_s_page_stops_a_stale_bill_for_the_table(
    store, client, first, add_game, of_game, of_table
):
    add_game(buli(BELA))
    (stale,) = forms(client, of_table)
    send(client, of_game, forms(client, of_game)[0])
    assert "nothing more was recorded" in send(client, of_table, stale)
    assert recorded(store, first) == 2


def test_a_hand_that_lands_before_marking_is_left_as_a_new_balance(store, client, first, of_table):
    (form,) = forms(client, of_table)
    append(store, first, BELA)
    send(client, of_table, form)
    assert transfers(client, of_table) == ["Anna pays Béla 2 Ft", "Csaba pays Béla 2 Ft"]


def test_a_payment_that_lands_while_the_sums_are_worked_out_is_seen(store, client, first, of_table):
    revision = store.payments.totals(first.table_id).revision
    pay_all(client, of_table)
    late = replace(store.payments.of_table(first.table_id)[0], id="late")
    assert not store.payments.put(first.table_id, [late], (), revision=revision)
    assert recorded(store, first) == 2


def test_marking_that_is_interrupted_records_nothing(store, client, first, add_game, of_table):
    add_game(buli(BELA))
    owed, (form,) = transfers(client, of_table), forms(client, of_table)

    def fail(*_row):
        raise StoreUnavailable(FULL())

    event.listen(PaymentRow, "after_insert", fail)
    try:
        assert client.post(of_table, data=form).status_code == 503
    finally:
        event.remove(PaymentRow, "after_insert", fail)
    assert recorded(store, first) == 0 and transfers(client, of_table) == owed
    send(client, of_table, form)
    assert recorded(store, first) == 2


def test_switching_to_paying_at_once_bills_only_the_earlier_hands(store, client, first, of_game):
    owed = transfers(client, of_game)
    store.tables.change(first.table_id, pays_as_it_goes=True)
    hand = {"lead": "1", "way": "rummy", "t0": "12", "t2": "23", "seen": "1", "key": "k"}
    assert client.post(f"/g/{first.id}/add/hand", data=hand).status_code == 303
    assert transfers(client, of_game) == owed
    assert sorted(paid(client, of_game)) == ["Anna paid Béla 2 Ft", "Csaba paid Béla 2 Ft"]


def test_the_kitty_is_said_to_wait(client, add_game, of_table):
    running = add_game(buli(finish("Anna", "rummy", None, 100, 5), entry("buy_back", "Béla")))
    for url in (of_table, f"/g/{running.id}/money"):
        assert "left out until somebody wins it: 3 Ft" in text(client.get(url).text)


def test_a_person_is_followed_through_a_rename(store, client, add_game, of_table):
    append(store, add_game(buli(ANNA)), entry("rename", "Anna", to="<i>Ann"))
    assert transfers(client, of_table) == ["Béla pays <i>Ann 4 Ft", "Csaba pays <i>Ann 4 Ft"]
    assert "<i>Ann" not in client.get(of_table).text


def test_a_page_from_before_a_deletion_records_the_sums_that_it_showed(
    store, client, add_game, of_table
):
    second = add_game(buli(BELA))
    shown, (form,) = transfers(client, of_table), forms(client, of_table)
    store.games.delete(second.id)
    send(client, of_table, form)
    assert sorted(paid(client, of_table)) == sorted(d.replace("pays", "paid") for d in shown)
    assert transfers(client, of_table) == ["Béla pays Anna 2 Ft", "Béla pays Csaba 2 Ft"]


def test_a_program_needs_only_the_documented_fields(client, first, of_table):
    transfer = f"{first.people['Béla']}:{first.people['Anna']}:2"
    form = {"key": "k", "currency": "HUF", "transfers": transfer}
    assert "Marked as paid" in send(client, of_table, form)
    assert "recorded already" in send(client, of_table, form)
    assert transfers(client, of_table) == ["Csaba pays Anna 2 Ft"]


def test_more_than_is_owed_may_be_paid_and_the_difference_carries_over(client, add_game, of_table):
    pay_one(client, of_table, "Béla", amount="5")
    assert sorted(transfers(client, of_table)) == ["Anna pays Béla 3 Ft", "Csaba pays Anna 2 Ft"]
    add_game(buli(ANNA, ANNA))
    assert transfers(client, of_table) == ["Béla pays Anna 1 Ft", "Csaba pays Anna 6 Ft"]


def test_anyone_may_have_paid_anyone(client, first, of_game):
    form = {"payer": first.people["Béla"], "payee": first.people["Csaba"], "amount": "2"}
    for wrong in ({"payee": form["payer"]}, {"payer": ""}, {"amount": "0"}, {"currency": "EUR"}):
        assert submit(client, of_game + "/other", "other", **form | wrong).status_code == 422
    page = client.get(of_game + "/other")
    for _ in range(2):
        submit(client, page, "other", **form)
    assert transfers(client, of_game) == ["Csaba pays Anna 4 Ft"]


def test_one_debt_or_part_of_one_is_paid_alone(client, add_game, of_table):
    add_game(buli(ANNA, currency="EUR", unit=250))
    pay_one(client, of_table, "Béla pays Anna €", amount="1,50 €")
    pay_one(client, of_table, "Csaba pays Anna €")
    assert transfers(client, of_table)[0] == "Béla pays Anna €3.50"
    assert paid(client, of_table) == ["Csaba paid Anna €5.00", "Béla paid Anna €1.50"]


@pytest.mark.parametrize("typed", ["", "0", "-1", "1.5", "two", "9" * 20])
def test_what_is_no_sum_is_refused(client, of_game, typed):
    form = debt_form(client, of_game, "Béla") | {"amount": typed}
    refused = client.post(of_game + "/debt", data=form)
    assert refused.status_code == 422 and 'id="amount-error"' in refused.text
    assert paid(client, of_game) == []


def test_two_phones_mark_different_debts_but_not_the_same_one(client, of_game, of_table):
    bela, again = debt_form(client, of_game, "Béla"), debt_form(client, of_table, "Béla")
    csaba, (everything,) = debt_form(client, of_table, "Csaba"), forms(client, of_table)
    send(client, of_game + "/debt", bela)
    assert "recorded already" in send(client, of_game + "/debt", bela)
    assert "nothing more was recorded" in send(client, of_table + "/debt", again)
    assert "nothing more was recorded" in send(client, of_table, everything)
    assert "All square" in send(client, of_table + "/debt", csaba)


def test_debts_paid_one_by_one_are_asked_for_once(client, add_game, of_game, of_table):
    add_game(buli(ANNA))
    pay_one(client, of_table, "Béla")
    assert transfers(client, of_game) == transfers(client, of_table) == ["Csaba pays Anna 4 Ft"]
    pay_one(client, of_game, "Csaba")
    assert "All square" in client.get(of_table).text and transfers(client, of_game) == []
    send(client, of_table + "/undo", forms(client, of_table, "/undo")[1])
    assert transfers(client, of_game) == transfers(client, of_table) == ["Béla pays Anna 4 Ft"]


def test_paying_part_of_a_debt_leaves_the_other_debts_as_they_were_told(store, client):
    game = buli(
        paper(0, 0, 0, 0, balances=by_name(70, 40, -60, -50)), players=list(by_name(*range(4)))
    )
    url = f"/g/{store.games.create(None, game, device=client.device, key='k').id}/money"
    first, *others = transfers(client, url)
    assert first == "Csaba pays Anna 60 Ft"
    pay_one(client, url, "Csaba", amount="45")
    assert transfers(client, url) == ["Csaba pays Anna 15 Ft", *others]


def test_bad_forms_write_nothing(store, client, phone, first, of_table):
    other = store.games.create(None, buli(ANNA), device=phone().device, key="other")
    (form,) = forms(client, of_table)
    for change, status in [
        ({"transfers": ""}, 400),
        ({"key": ""}, 400),
        ({"currency": "\0"}, 400),
        ({"transfers": "a:b:0"}, 400),
        ({"transfers": "a:a:5"}, 400),
        ({"transfers": "a:b:5"}, 303),
        ({"transfers": f"{other.people['Anna']}::5", "known": ""}, 303),
    ]:
        assert client.post(of_table, data=form | change).status_code == status
    client.post(of_table + "/undo", data={"key": "k", "mark": "nosuchpayment"})
    assert store.payments.of_table(first.table_id) == store.payments.of_table(other.table_id) == []
    assert store.games.get(first.id).game.version == store.games.get(other.id).game.version == 1


def test_a_watcher_sees_the_bill_and_no_button(phone, first, of_game, of_table):
    watcher = phone().join(first.table_id, Role.WATCH)
    for url in (of_game, of_table):
        assert transfers(watcher, url) and not forms(watcher, url)


def test_a_game_without_money_says_so(client, add_game):
    for game in (yaniv(), buli(ANNA, unit=0)):
        assert "played without money" in client.get(f"/g/{add_game(game).id}/money").text
