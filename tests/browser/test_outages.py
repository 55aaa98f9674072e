"""Own hands, whole queues and every other form, with the network gone."""

import json

import pytest
from playwright.sync_api import expect

from scorekeeper.store import Role, Store
from tests.browser.playing import FOUR, Phone
from tests.browser.test_many_phones import go_offline, queue_hand, take_seat
from tests.games import yaniv

pytestmark = pytest.mark.slow

THREE = FOUR[:3]


@pytest.fixture
def keeper(new_page, server):
    return Phone(new_page(), server).start(names=THREE)


@pytest.fixture
def player(new_page, server, keeper):
    return Phone(new_page(), server).follow(keeper)


@pytest.fixture
def table(server, keeper):
    """Changes the table's settings."""
    with Store.open(server.database_url) as store:
        yield lambda **changes: store.tables.change(
            store.games.get(keeper.game_id).table_id, **changes
        )


def send_own(phone, name, keys, called=False, button="#report"):
    phone.tap(phone.seat(name).locator(".who") if called else phone.field(name))
    phone.keys(keys)
    phone.tap(phone.page.locator(button))
    expect(phone.page.locator("#hand.entering")).to_have_count(0)


def test_three_phones_each_send_three_hands_while_the_server_is_away(new_page, server, keeper):
    phones = [Phone(new_page(), server).follow(keeper) for _ in THREE]
    hands = [("5", "12", "23"), ("10", "3", "8"), ("9", "20", "6")]
    for seat, phone in enumerate(phones):
        take_seat(phone, THREE[seat])
        go_offline(phone)
        for number, hand in enumerate(hands):
            send_own(phone, THREE[seat], hand[seat], called=number == seat)
        expect(phone.page.locator("#outbox li b")).to_have_text(["Hand 1", "Hand 2", "Hand 3"])
    for phone in phones:
        phone.page.context.set_offline(False)
    keeper.shows(19, 32, 31)


def test_a_sent_figure_is_corrected_or_followed_and_a_disagreement_shows_both(
    keeper, player, table
):
    table(players_may_save=False)
    take_seat(player, "Béla")
    keeper.type_hand("Anna", "51223")
    send_own(player, "Béla", "4", called=True)
    send_own(player, "Béla", "21", button="#correct-report")
    send_own(player, "Béla", "9")
    expect(keeper.page.locator("[data-sent]")).to_contain_text("Béla sent: 21")
    expect(keeper.field("Béla")).to_have_value("12")
    keeper.tap("Use it")
    keeper.save()
    keeper.shows(0, 21, 23)
    expect(keeper.field("Béla")).to_have_value("9")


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
    keeper.press("Open it")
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
    phone.tap("Mark all of these as paid")
    expect(page.get_by_role("alert")).to_contain_text("still here")
    page.context.set_offline(False)
    phone.double_tap("Mark all of these as paid")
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
