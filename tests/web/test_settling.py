import html
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import event

from scorekeeper.rules.money.ledger import dues
from scorekeeper.store import Role, StoreUnavailable
from scorekeeper.store.errors import FULL
from scorekeeper.store.models import EntryRow
from tests.games import buli, by_name, correct, entry, finish, yaniv

ANNA = finish("Anna", "rummy", None, 12, 23)
BELA = finish("Béla", "rummy", 12, None, 23)


def text(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def transfers(phone, url):
    lists = re.findall(r'<ul class="transfers">(.*?)</ul>', phone.get(url).text, re.S)
    return [text(item) for item in re.findall(r"<li>(.*?)</li>", "".join(lists), re.S)]


def forms(phone, url, action=""):
    """The fields of each form on the page that posts to this address."""
    found = re.findall(f'action="{url}{action}">(.*?)</form>', phone.get(url).text, re.S)
    return [dict(re.findall(r'name="(\w+)" value="([^"]*)"', form)) for form in found]


def send(phone, url, form):
    return text(phone.post(url, data=form, follow_redirects=True).text)


def marks(store, *games):
    return [[e["type"] for e in store.game(g.id).game.entries].count("paid") for g in games]


@pytest.fixture
def first(store, client):
    return store.create_game(None, buli(ANNA), device=client.device, key="first")


@pytest.fixture
def add_game(store, client, first):
    keys = map(str, range(1000))
    return lambda game: store.create_game(
        first.table_id, game, device=client.device, key=next(keys)
    )


@pytest.fixture
def of_game(first):
    return f"/g/{first.id}/money"


@pytest.fixture
def of_table(first):
    return f"/t/{first.table_id}/money"


def append(store, stored, move):
    store.append(stored.id, move, seen=store.game(stored.id).game.version, key=str(move))


def test_a_game_is_marked_undone_and_corrected(store, client, first, of_game):
    owed = ["Béla pays Anna 2 Ft", "Csaba pays Anna 2 Ft"]
    assert transfers(client, of_game) == owed
    assert f'href="/g/{first.id}/entry/1"' in client.get(of_game).text
    store.take_seat(client.device, first.table_id, "Béla")
    assert "Marked by Béla" in send(client, of_game, forms(client, of_game)[0])
    assert transfers(client, of_game) == []
    store.take_seat(client.device, first.table_id, None)

    (undo,) = forms(client, of_game, "/undo")
    send(client, of_game + "/undo", undo)
    assert "undone already" in send(client, of_game + "/undo", undo)
    assert transfers(client, of_game) == owed

    send(client, of_game, forms(client, of_game)[0])
    append(store, first, correct(1, BELA))
    assert transfers(client, of_game) == ["Anna pays Béla 6 Ft"]


def test_a_table_sets_games_against_each_other_and_keeps_currencies_apart(
    store, client, first, add_game, of_table
):
    second, euros = add_game(buli(BELA)), add_game(buli(ANNA, currency="EUR", unit=50))
    in_euros = ["Béla pays Anna €1.00", "Csaba pays Anna €1.00"]
    in_forints = ["Csaba pays Béla 2 Ft", "Csaba pays Anna 2 Ft"]
    assert sorted(transfers(client, of_table)) == sorted(in_euros + in_forints)
    send(client, of_table, next(f for f in forms(client, of_table) if f["currency"] == "HUF"))
    assert marks(store, first, second, euros) == [1, 1, 0]
    assert transfers(client, of_table) == in_euros


def test_games_marked_together_are_undone_together(client, add_game, of_game, of_table):
    add_game(buli(BELA))
    owed = transfers(client, of_table)
    send(client, of_table, forms(client, of_table)[0])
    assert "2 games together" in client.get(of_game).text
    assert "in 2 games" in send(client, of_game + "/undo", forms(client, of_game, "/undo")[0])
    assert transfers(client, of_table) == owed


def test_games_that_cancel_out_can_still_be_closed(client, add_game, of_table):
    add_game(buli(BELA, finish("Csaba", "rummy", 12, 23, None)))
    assert "cancel out" in client.get(of_table).text
    assert "All square" in send(client, of_table, forms(client, of_table)[0])


def test_a_double_tap_marks_once_even_after_an_undo(store, client, first, of_table):
    (form,) = forms(client, of_table)
    send(client, of_table, form)
    assert "recorded already" in send(client, of_table, form)
    send(client, of_table + "/undo", forms(client, of_table, "/undo")[0])
    send(client, of_table, form)
    assert marks(store, first) == [1] and transfers(client, of_table)


def test_phones_that_mark_at_the_same_moment_mark_once(store, phone, first, add_game, of_table):
    second = add_game(buli(BELA))
    phones = [phone().join(first.table_id, Role.PLAYER) for _ in range(4)]
    filled = [forms(each, of_table)[0] for each in phones]
    with ThreadPoolExecutor(4) as pool:
        said = list(pool.map(lambda each, form: send(each, of_table, form), phones, filled))
    assert sum("nothing more was recorded" in page for page in said) == 3
    assert marks(store, first, second) == [1, 1]


def test_a_game_marked_on_its_own_stops_a_stale_bill_for_the_table(
    store, client, first, add_game, of_game, of_table
):
    second = add_game(buli(BELA))
    (stale,) = forms(client, of_table)
    send(client, of_game, forms(client, of_game)[0])
    assert "nothing more was recorded" in send(client, of_table, stale)
    assert marks(store, first, second) == [1, 0]


def test_a_hand_that_lands_before_marking_is_left_as_a_new_balance(store, client, first, of_table):
    (form,) = forms(client, of_table)
    append(store, first, BELA)
    send(client, of_table, form)
    assert dues(store.game(first.id).game) == {"HUF": by_name(-2, 4, -2)}


def test_a_mark_that_lands_while_the_sums_are_worked_out_is_seen(store, first):
    mark = entry("paid", amounts=by_name(4, -2, -2), currency="HUF")
    versions = []

    def decide(stored):
        if not versions:
            append(store, first, mark)
        versions.append(stored.game.version)
        return mark if dues(stored.game) else None

    assert store.append_together(first.table_id, [first.id], decide, key="k") == 0
    assert versions == [1, 2]


def test_marking_that_is_interrupted_marks_no_game(store, client, first, add_game, of_table):
    games = [first, add_game(buli(BELA)), add_game(buli(ANNA, ANNA))]
    owed, (form,) = transfers(client, of_table), forms(client, of_table)

    def fail(*_row):
        raise StoreUnavailable(FULL())

    event.listen(EntryRow, "after_insert", fail)
    try:
        assert client.post(of_table, data=form).status_code == 503
    finally:
        event.remove(EntryRow, "after_insert", fail)
    assert marks(store, *games) == [0, 0, 0] and transfers(client, of_table) == owed
    send(client, of_table, form)
    assert marks(store, *games) == [1, 1, 1]


def test_switching_to_paying_at_once_bills_only_the_earlier_hands(store, client, first, of_game):
    owed = transfers(client, of_game)
    store.change_table(first.table_id, pays_as_it_goes=True)
    hand = {"lead": "1", "way": "rummy", "t0": "12", "t2": "23", "seen": "1", "key": "k"}
    assert client.post(f"/g/{first.id}/add/hand", data=hand).status_code == 303
    assert transfers(client, of_game) == owed
    assert "Paid at once" in client.get(of_game).text


def test_the_kitty_is_said_to_wait_or_to_pay(client, add_game, of_table):
    out, buys = finish("Anna", "rummy", None, 100, 5, paid=True), entry("buy_back", "Béla")
    running = add_game(buli(out, buys))
    assert "The kitty stands at 3 Ft" in text(client.get(f"/g/{running.id}/money").text)
    assert "left out until somebody wins it: 3 Ft" in text(client.get(of_table).text)
    over = add_game(buli(out, buys | {"paid": True}, entry("end")))
    assert transfers(client, f"/g/{over.id}/money") == ["Béla takes from the kitty 3 Ft"]


def test_a_person_is_followed_through_a_rename(store, client, add_game, of_table):
    append(store, add_game(buli(ANNA)), entry("rename", "Anna", to="<i>Ann"))
    assert transfers(client, of_table) == ["Béla pays <i>Ann 4 Ft", "Csaba pays <i>Ann 4 Ft"]
    assert "<i>Ann" not in client.get(of_table).text


def test_a_game_deleted_since_does_not_stop_the_rest(store, client, first, add_game, of_table):
    second = add_game(buli(BELA))
    (form,) = forms(client, of_table)
    store.delete_game(second.id)
    assert "All square" in send(client, of_table, form)


def test_bad_forms_write_nothing(store, client, phone, first, of_table):
    other = store.create_game(None, buli(ANNA), device=phone().device, key="other")
    (form,) = forms(client, of_table)
    for change, status in [
        ({"seen": ""}, 400),
        ({"seen": f"{first.id}:-1"}, 400),
        ({"key": ""}, 400),
        ({"seen": f"{first.id}:99"}, 303),
        ({"seen": f"{other.id}:1"}, 303),
        ({"currency": "\0"}, 303),
    ]:
        assert client.post(of_table, data=form | change).status_code == status
    client.post(of_table + "/undo", data={"key": "k", "mark": f"{first.id}:1"})
    assert store.game(first.id).game.version == store.game(other.id).game.version == 1


def test_a_watcher_sees_the_bill_and_no_button(phone, first, of_game, of_table):
    watcher = phone().join(first.table_id, Role.WATCH)
    for url in (of_game, of_table):
        assert transfers(watcher, url) and not forms(watcher, url)


def test_a_game_without_money_says_so(client, add_game):
    for game in (yaniv(), buli(ANNA, unit=0)):
        assert "played without money" in client.get(f"/g/{add_game(game).id}/money").text


def test_a_mark_from_a_file_may_name_a_stranger_and_have_no_time(client, add_game, of_table):
    odd = add_game(yaniv(entry("paid", amounts={"Zed": 5}, currency="EUR")))
    for url in (f"/g/{odd.id}/money", of_table):
        assert "Zed puts into the kitty €0.05" in transfers(client, url)
