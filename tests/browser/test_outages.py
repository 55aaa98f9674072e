"""Whole queues and every other form, with the network gone."""

import json

import pytest
from playwright.sync_api import expect

from scorekeeper.store import Role, Store
from tests.browser.playing import FOUR, Phone
from tests.browser.test_many_phones import go_offline, queue_hand
from tests.games import yaniv

pytestmark = pytest.mark.slow

THREE = FOUR[:3]


def test_a_queue_is_confirmed_in_one_order(keeper, player):
    go_offline(player)
    for caller, keys in (("Anna", "51223"), ("Béla", "3810"), ("Csaba", "6920")):
        queue_hand(player, caller, keys)
    keeper.hand("Csaba", "6920")
    player.page.context.set_offline(False)
    expect(player.page.locator(".order li")).to_have_count(3)
    player.tap("Save in this order")
    keeper.shows(19, 32, 31)
    assert [line.move.caller for line in keeper.stored().lines[1:]] == list(THREE)


def test_keeping_the_saved_one_twice_discards_one_hand(keeper, player):
    go_offline(player)
    queue_hand(player, "Anna", "52123")
    keeper.hand("Anna", "51223")
    player.page.context.set_offline(False)
    player.double_tap("Keep the saved one")
    player.hand("Béla", "3810")
    keeper.shows(10, 12, 31)


def test_a_correction_waits_for_the_network_and_a_new_game_stays_on_its_page(keeper, server):
    page = keeper.page
    keeper.hand("Anna", "51223")
    keeper.go("/entry/1?player=1").keys("21")
    page.context.set_offline(True)
    keeper.save()
    expect(page.locator("#outbox li")).to_contain_text("21")
    page.context.set_offline(False)
    expect(page.locator(".sum td")).to_have_text(["0", "21", "23"])

    page.goto(f"{server.url}/new?game=yaniv")
    page.fill("#name0", "Dana")
    page.fill("#name1", "Ede")
    page.context.set_offline(True)
    keeper.tap("Start the game")
    expect(page.get_by_role("alert")).to_contain_text("still here")
    page.context.set_offline(False)
    keeper.tap("Start the game")
    keeper.shows(0, 0)


def test_a_waiting_form_that_is_refused_opens_with_what_was_typed(keeper):
    page = keeper.go("/add/join").page
    page.fill("#player", "Anna")
    page.context.set_offline(True)
    keeper.tap("Save")
    expect(page.locator("#outbox li")).to_be_visible()
    page.context.set_offline(False)
    keeper.press("Change")
    expect(page.locator("#player[aria-invalid]")).to_have_value("Anna")
    expect(page.locator("#outbox")).to_be_hidden()


def test_the_released_outbox_is_sent_from_another_game(keeper, server):
    first = keeper.game_id
    with Store.open(server.database_url) as store:
        table_id = store.games.get(first).table_id
        keeper.game_id = store.games.create(table_id, yaniv(), device="", key="next").id
    hand = {"csrf_token": "old", "lead": "0", "t0": "5", "t1": "12", "t2": "23"}
    item = {"url": f"/g/{first}/hand", "fields": hand, "report": False, "seen": 0, "figures": []}
    queue = json.dumps([item | {"key": key} for key in "ab"])
    keeper.page.evaluate(
        "([key, queue]) => (localStorage[key] = queue)", [f"outbox:{first}", queue]
    )
    with keeper.page.expect_response(lambda reply: reply.url.endswith("/hand") and reply.ok):
        keeper.go()
    keeper.game_id = first
    keeper.go().shows(0, 24, 46)
    assert keeper.page.evaluate("Object.keys(localStorage)") == []


def test_a_phone_whose_link_was_replaced_hands_its_hand_on(keeper, player, server):
    go_offline(player)
    queue_hand(player, "Anna", "51223")
    with Store.open(server.database_url) as store:
        store.links.replace(store.games.get(keeper.game_id).table_id, Role.PLAYER, "")
    player.page.context.set_offline(False)
    player.go()
    keeper.page.goto(player.page.locator(".hand-on-link").input_value())
    keeper.tap("Save")
    keeper.shows(0, 12, 23)
    player.tap("They have it: remove it here")
    expect(player.page.locator("#outbox")).to_be_hidden()


def test_a_payment_stays_on_its_page_without_a_network_and_is_marked_once(new_page, server):
    phone = Phone(new_page(), server).start("buli", THREE)
    phone.hand("Anna", "12>23", "rummy")
    page = phone.go("/money").page
    page.context.set_offline(True)
    phone.tap("Mark all as paid")
    expect(page.get_by_role("alert")).to_contain_text("still here")
    page.context.set_offline(False)
    phone.double_tap("Mark all as paid")
    expect(page.locator(".paid li")).to_have_count(2)  # one for each debt
    expect(page.locator("#outbox")).to_be_hidden()


def test_a_preview_is_not_left_under_other_figures_when_the_network_fails(keeper):
    keeper.type_hand("Anna", "5234")
    expect(keeper.page.locator("#preview")).to_contain_text("Assaf")
    keeper.page.route("**/preview", lambda route: route.abort())
    keeper.keys("0")
    expect(keeper.page.locator("#preview")).to_be_empty()


def test_one_form_filled_in_twice_with_no_network_keeps_both(keeper):
    page = keeper.go("/add/adjust").page
    page.context.set_offline(True)
    for name, points, waiting in (("Béla", "5", 1), ("Béla", "5", 1), ("Csaba", "10", 2)):
        keeper.tap(name)
        page.fill("#points", points)
        page.fill("#reason", "misdeal")
        keeper.tap("Save")
        expect(page.locator("#outbox li")).to_have_count(waiting)
        expect(page.locator("#outbox li").last).to_contain_text(f"{name}Add{points}")
    page.context.set_offline(False)
    keeper.shows(0, 5, 10)


def waiting(phone):
    return phone.page.locator("#outbox li")


def change(phone, place):
    phone.tap(waiting(phone).nth(place).get_by_role("button", name="Change"))


def queue_rummy(phone, keys):
    before = waiting(phone).count()
    phone.type_hand("Anna", keys, "rummy")
    phone.save()
    expect(waiting(phone)).to_have_count(before + 1)


def queue_arrival(phone, title, name):
    before, arrivals = waiting(phone).count(), phone.page.locator("#arrivals")
    phone.tap(arrivals.locator("summary", has_text=title))
    if title == "Buy-back":
        phone.tap(arrivals.get_by_role("radio", name=name))
    else:
        arrivals.get_by_label("Name").fill(name)
    phone.double_tap(arrivals.get_by_role("button", name="Save"))
    expect(waiting(phone)).to_have_count(before + 1)


@pytest.fixture
def buli(new_page, server):
    return Phone(new_page(viewport={"width": 390, "height": 664}), server).start("buli", THREE)


def test_a_waiting_hand_is_changed_or_removed_and_the_hand_being_typed_stays(keeper):
    go_offline(keeper)
    for caller, keys in (("Anna", "52123"), ("Anna", "14040"), ("Béla", "3810")):
        queue_hand(keeper, caller, keys)
    keeper.type_hand("Csaba", "69")
    change(keeper, 0)
    assert keeper.typed() == ["5", "21", "23"]
    keeper.tap_field("Béla")
    keeper.keys("12")
    keeper.save()
    change(keeper, 1)
    keeper.tap("Cancel")
    change(keeper, 1)
    keeper.double_tap("Remove")
    expect(waiting(keeper).locator("b")).to_have_text(["Hand 1", "Hand 2"])
    assert keeper.typed() == ["9", "", "6"]
    keeper.page.context.set_offline(False)
    keeper.shows(10, 12, 31)
    keeper.keys("20")
    keeper.save()
    keeper.shows(19, 32, 31)


def test_a_hand_is_not_sent_while_it_is_being_changed(keeper):
    go_offline(keeper)
    queue_hand(keeper, "Anna", "52123")
    change(keeper, 0)
    keeper.page.context.set_offline(False)
    expect(keeper.page.locator("#contact .notice")).to_be_hidden()
    keeper.tap_field("Béla")
    keeper.keys("12")
    keeper.save()
    keeper.shows(0, 12, 23)
    assert keeper.stored().version == 1


@pytest.mark.parametrize("entered", ["in its place", "last", "when the queue stops"])
def test_a_buy_back_during_an_outage_comes_before_the_hands_that_need_it(buli, entered):
    go_offline(buli)
    queue_rummy(buli, "10020")
    if entered == "in its place":
        queue_arrival(buli, "Buy-back", "Béla")
    queue_rummy(buli, "5>6")
    queue_rummy(buli, "7>8")
    if entered == "last":
        queue_arrival(buli, "Buy-back", "Béla")
    buli.page.context.set_offline(False)
    if entered == "when the queue stops":
        expect(buli.page.locator("#decision")).to_contain_text("Béla is out.")
        buli.double_tap(buli.page.locator("#decision .offer button"))
    buli.shows(-30, 32, 34)
    expect(buli.page.locator("#outbox")).to_be_hidden()
    assert [entry["type"] for entry in buli.stored().entries].count("buy_back") == 1


def test_someone_who_was_out_buys_back_with_no_network_and_plays_on(buli):
    buli.hand("Anna", "10020", "rummy")
    go_offline(buli)
    buli.tap("Buy back")
    expect(waiting(buli)).to_have_count(1)
    queue_rummy(buli, "906")
    queue_arrival(buli, "Buy-back", "Béla")
    queue_rummy(buli, "7>8")
    buli.page.context.set_offline(False)
    buli.shows(-30, 33, 34)


def test_a_buy_back_with_no_network_reopens_a_finished_game(new_page, server):
    phone = Phone(new_page(), server).start("buli", THREE[:2])
    phone.type_hand("Anna", "", "rummy")
    phone.tap("Throws in")
    phone.save()
    phone.page.wait_for_selector(".reopen")
    go_offline(phone)
    phone.tap("Buy back")
    expect(waiting(phone)).to_have_count(1)
    queue_rummy(phone, "25")
    phone.page.context.set_offline(False)
    phone.shows(-20, 15)


@pytest.mark.parametrize("names", [THREE, THREE[:2]])  # of two, the typo ends the game
def test_a_typo_that_put_someone_out_is_corrected_ahead_of_the_hands_that_wait(
    new_page, server, names
):
    phone, third = Phone(new_page(), server).start("buli", names), len(names) - 2
    go_offline(phone)
    queue_rummy(phone, "120" + "20" * third)
    queue_rummy(phone, "5>" + "6" * third)
    phone.page.context.set_offline(False)
    phone.press("Correct hand 1")
    phone.tap_field("Béla")
    phone.keys("12")
    phone.save()
    phone.press("Save the change")
    expect(phone.page.locator(".sum td")).to_have_text(["−20", "17", "26"][: len(names)])


def test_a_newcomer_joins_and_plays_with_no_network(keeper, player):
    go_offline(keeper)
    queue_hand(keeper, "Anna", "51223")
    queue_arrival(keeper, "A player joins", "<Dana> & Co")
    keeper.type_hand("<Dana> & Co", "3101112")
    assert keeper.typed() == ["10", "11", "12", "3"]
    keeper.save()
    keeper.type_hand("<Dana> & Co", "1")
    keeper.page.context.set_offline(False)
    player.shows(10, 23, 35, 23)
    keeper.shows(10, 23, 35, 23)
    keeper.keys("202020")
    keeper.save()
    player.shows(30, 43, 55, 23)


def test_a_hand_played_before_a_newcomer_joined_goes_before_the_join(keeper, player):
    keeper.hand("Anna", "51224")
    player.shows(0, 12, 24)
    go_offline(player)
    queue_hand(player, "Anna", "51041")
    keeper.go("/add/join").page.fill("#player", "Dana")
    keeper.press("Save")
    player.page.context.set_offline(False)
    player.tap("Save in this order")
    keeper.shows(0, 22, 65, 65)


def test_a_phone_that_will_not_store_a_hand_does_not_say_that_it_is_kept(keeper):
    go_offline(keeper)
    keeper.page.evaluate(
        "IDBObjectStore.prototype.put = function () { this.transaction.abort(); }; 0"
    )
    queue_hand(keeper, "Anna", "51223")
    expect(keeper.page.locator("[data-note]:visible")).to_contain_text(["would not store it"])
    keeper.page.context.set_offline(False)
    keeper.shows(0, 12, 23)


@pytest.mark.parametrize("shown_as", ["saved", "kept"])
def test_a_hand_outlives_a_killed_browser_and_does_not_return_as_a_draft(
    killable, server, shown_as
):
    phone = Phone(killable.start(), server, has_touch=False).start(names=THREE)
    phone.type_hand("Anna", "51223")
    phone.page = killable.restart()
    expect(phone.go().field("Csaba")).to_have_value("23")
    phone.page.context.set_offline(shown_as == "kept")
    phone.save()
    if shown_as == "kept":
        expect(phone.page.get_by_text("Kept on this phone")).to_be_visible()
    else:
        phone.shows(0, 12, 23)
    killable.kill()

    phone.page = killable.start()
    phone.go().shows(0, 12, 23)
    expect(phone.page.locator("#outbox")).to_be_hidden()
    assert (phone.typed(), phone.stored().version) == (["", "", ""], 1)


@pytest.mark.parametrize(("mends", "totals"), [(True, (0, 12, 23)), (False, (0, 0, 0))])
def test_a_hand_that_arrived_unheard_is_still_changed_or_removed(keeper, player, mends, totals):
    def lose_the_reply(route):
        url = route.request.url.replace("laptop.test", "127.0.0.1")
        route.fetch(url=url, headers=route.request.all_headers())
        route.abort()

    keeper.page.route("**/hand", lose_the_reply)
    queue_hand(keeper, "Anna", "52312")
    player.shows(0, 23, 12)
    change(keeper, 0)
    keeper.page.unroute_all(behavior="wait")
    if mends:
        for name, keys in (("Béla", "12"), ("Csaba", "23")):
            keeper.tap_field(name)
            keeper.keys(keys)
    keeper.tap("Save" if mends else "Remove")
    player.shows(*totals)
    expect(keeper.page.locator("#outbox")).to_be_hidden()


def test_a_change_to_a_waiting_hand_outlives_a_reload_and_the_saved_draft_is_deleted(keeper):
    go_offline(keeper)
    queue_hand(keeper, "Anna", "52123")
    change(keeper, 0)
    keeper.tap_field("Béla")
    keeper.keys("12")
    keeper.page.context.set_offline(False)
    keeper.page.reload()
    expect(keeper.field("Béla")).to_have_value("12")
    keeper.save()
    keeper.shows(0, 12, 23)
    assert (keeper.stored().version, keeper.page.evaluate("localStorage.length")) == (1, 0)


def test_a_phone_that_may_no_longer_save_stops_changing_and_hands_on(keeper, player, server):
    go_offline(player)
    queue_hand(player, "Anna", "51223")
    change(player, 0)
    with Store.open(server.database_url) as store:
        store.tables.change(store.games.get(keeper.game_id).table_id, players_may_save=False)
    player.page.context.set_offline(False)
    expect(player.page.locator(".hand-on")).to_be_visible()


def test_a_hand_undone_with_no_network_is_typed_again_for_the_player_it_put_out(buli):
    buli.hand("Anna", "10020", "rummy")
    go_offline(buli)
    buli.tap("Undo")
    expect(waiting(buli)).to_have_count(1)
    buli.type_hand("Anna", "20", "rummy")
    buli.tap_field("Béla")
    buli.keys("10")
    buli.save()
    buli.page.context.set_offline(False)
    buli.shows(-10, 10, 20)
