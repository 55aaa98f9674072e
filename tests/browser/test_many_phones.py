"""Three phones at one table, on bad Wi-Fi."""

import pytest
from playwright.sync_api import expect

from scorekeeper.store import Role
from tests.browser.playing import FOUR, Phone, look_at

pytestmark = pytest.mark.slow


@pytest.fixture
def watcher(new_page, server, keeper):
    return Phone(new_page(), server).follow(keeper, Role.WATCH)


def go_offline(phone):
    assert not phone.page.evaluate("isSecureContext")
    phone.page.context.set_offline(True)
    expect(phone.page.locator("#contact .notice")).to_contain_text("Do not reload")
    expect(phone.page.locator("#contact .notice")).to_be_visible()


def queue_hand(phone, ended_by, keys):
    waiting = phone.page.locator("#outbox li")
    before = waiting.count()
    phone.type_hand(ended_by, keys)
    phone.save()
    expect(waiting).to_have_count(before + 1)


def test_a_form_in_shared_news_is_sent_with_the_phones_own_token(keeper, player):
    keeper.hand("Anna", "51223")
    player.shows(0, 12, 23)
    with player.page.expect_response("**/undo") as undo:
        player.tap(player.page.locator("#undo"))
    assert undo.value.ok
    keeper.shows(0, 0, 0)


def test_a_hand_reaches_every_phone_and_disturbs_no_typing(keeper, player, watcher):
    expect(watcher.page.locator(".typed, #undo")).to_have_count(0)
    watcher.go("/big?turned")
    player.type_hand("Béla", "32")
    look_at(keeper.go("/add/adjust").page.get_by_label("Anna")).check()
    keeper.page.fill("#points", "10")
    keeper.page.fill("#reason", "misdeal")
    keeper.tap("Save")
    player.shows(10, 0, 0)
    expect(player.field("Csaba")).to_be_focused()
    player.keys("09")
    player.save()
    keeper.shows(19, 0, 20)
    expect(watcher.page.locator(".tile b")).to_have_text(["19", "0", "20"])


def test_polling_rests_while_the_page_is_hidden_and_catches_up_on_return(keeper, watcher):
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    watcher.page.clock.install()
    with watcher.page.expect_request("**/poll?*"):
        watcher.go()
    watcher.page.evaluate(hide, True)
    keeper.hand("Anna", "51223")
    polls = []
    watcher.page.on("request", lambda request: polls.append(request.url))
    watcher.page.clock.run_for(60_000)
    assert not polls
    watcher.page.evaluate(hide, False)
    watcher.shows(0, 12, 23)


def test_each_reports_their_own_hand_and_whoever_saves_fills_in_the_rest(keeper, player, watcher):
    player.tap("Pick your seat")
    player.tap(player.page.get_by_role("button", name="Béla"))
    player.type_hand("Béla", "4")
    player.tap(player.page.locator("#report"))
    expect(watcher.page.locator(".seat", has_text="Missing")).to_have_count(2)
    expect(watcher.seat("Béla")).to_contain_text("Sent")
    expect(keeper.field("Béla")).to_have_value("4")
    keeper.tap_field("Csaba")
    keeper.keys("2031")
    keeper.save()
    player.shows(31, 0, 20)
    assert player.typed() == ["", "", ""]
    player.hand("Anna", "11010")
    assert [record.by for record in keeper.stored().records] == [None, "Béla"]


@pytest.mark.parametrize(
    ("choice", "totals"),
    [
        ("Keep the saved one", (0, 12, 23)),
        ("Use mine instead", (0, 21, 23)),
        ("Both happened: add mine", (0, 33, 46)),
    ],
)
def test_two_save_the_same_hand_and_the_second_chooses(keeper, player, watcher, choice, totals):
    player.type_hand("Anna", "52123")
    keeper.hand("Anna", "51223")
    expect(player.page.locator("#stale")).to_be_visible()
    assert player.typed() == ["5", "21", "23"]
    player.save()
    versions = player.page.locator(".versions dd")
    expect(versions.first).to_contain_text("Béla 12")
    expect(versions.last).to_contain_text("Béla 21")
    player.tap(choice)
    expect(player.page.locator("#outbox")).to_be_hidden()
    watcher.shows(*totals)
    player.hand("Anna", "11010")


def test_two_corrections_of_one_hand_are_put_side_by_side(keeper, player):
    keeper.hand("Anna", "51223")
    for phone, figure in ((keeper, "13"), (player, "14")):
        phone.go("/entry/1?player=1").keys(figure)
    keeper.save()
    keeper.page.wait_for_url("**/sheet*")
    player.save()
    expect(player.page.locator(".versions dd")).to_contain_text(["Béla 13", "Béla 14"])
    player.tap("Use mine instead")
    expect(keeper.page.locator(".sum td")).to_have_text(["0", "14", "23"])


def test_hands_wait_through_a_closed_tab_and_go_in_order_with_a_fresh_token(keeper, watcher):
    go_offline(keeper)
    queue_hand(keeper, "Anna", "51223")
    queue_hand(keeper, "Béla", "2910")
    expect(keeper.page.locator("#outbox li").last).to_contain_text("2 (Called)")
    expect(keeper.page.locator("#preview")).to_be_empty()
    keeper.shows(0, 0, 0)

    context = keeper.page.context
    keeper.page.close()
    context.clear_cookies(name="scorekeeper_session")
    context.set_offline(False)
    keeper.page = context.new_page()
    keeper.go()
    watcher.shows(10, 12, 32)
    expect(keeper.page.locator("#outbox")).to_be_hidden()
    assert [entry["caller"] for entry in keeper.stored().entries] == ["Anna", "Béla"]


def test_sending_pauses_at_a_hand_that_no_longer_fits(keeper, player, watcher):
    go_offline(player)
    queue_hand(player, "Anna", "51223")
    queue_hand(player, "Béla", "2910")
    look_at(keeper.go("/add/adjust").page.get_by_label("Csaba")).check()
    keeper.page.fill("#points", "250")
    keeper.page.fill("#reason", "misdeal")
    keeper.press("Save")

    player.page.context.set_offline(False)
    decision = player.page.locator("#decision")
    for figure in ("23", "9"):
        expect(decision).to_contain_text(f"Csaba\u2069 \u2068{figure}")
        expect(decision).to_contain_text("Csaba is out.")
        player.page.reload()
        player.tap(decision.get_by_role("button", name="Change"))
        player.tap_field("Csaba")
        player.keys("<" * len(figure))
        player.save()
    watcher.shows(10, 12, 250)


def test_a_reply_lost_after_the_commit_counts_the_hand_once(keeper, player, watcher):
    lost = []

    def lose_the_reply(route):
        # This request leaves from the test, which knows no laptop.test.
        url = route.request.url.replace("laptop.test", "127.0.0.1")
        lost.append(route.fetch(url=url, headers=route.request.all_headers()).status)
        route.abort()

    keeper.page.route("**/hand", lose_the_reply, times=1)
    keeper.type_hand("Anna", "51223")
    with keeper.page.expect_response("**/hand"):
        keeper.save()
    expect(keeper.page.locator("#outbox")).to_be_hidden()
    for phone in (keeper, player, watcher):
        phone.shows(0, 12, 23)
    assert (lost, keeper.stored().version) == ([200], 1)


def test_a_late_reply_to_a_save_does_not_put_the_board_back(keeper, player):
    held = []

    def hold_the_reply(route):
        url = route.request.url.replace("laptop.test", "127.0.0.1")
        held.append((route, route.fetch(url=url, headers=route.request.all_headers())))

    # Or a late reply would be given up, and the hand sent again.
    keeper.page.evaluate("document.getElementById('outbox').dataset.timeout = 60000")
    keeper.page.route("**/hand", hold_the_reply, times=1)
    keeper.type_hand("Anna", "51223")
    keeper.save()
    player.shows(0, 12, 23)
    player.hand("Anna", "51010")
    keeper.shows(0, 22, 33)

    ((route, reply),) = held
    route.fulfill(response=reply)
    expect(keeper.page.locator("#outbox")).to_be_hidden()
    assert keeper.page.get_attribute("#board", "data-version") == "2"


def test_the_game_goes_on_across_a_server_restart(new_page, start_server):
    server = start_server()
    keeper = Phone(new_page(), server).start(names=FOUR[:3])
    player = Phone(new_page(), server).follow(keeper)
    watcher = Phone(new_page(), server).follow(keeper, Role.WATCH)
    keeper.hand("Anna", "51223")
    player.shows(0, 12, 23)
    server.stop()
    expect(watcher.page.locator("#contact .notice")).to_be_visible()
    queue_hand(player, "Béla", "2910")
    server.start()
    for phone in (keeper, player, watcher):
        phone.shows(10, 12, 32)
    expect(watcher.page.locator("#contact .notice")).to_be_hidden()
    keeper.hand("Csaba", "11010")
    assert keeper.stored().version == 3


def take_seat(phone, name):
    phone.tap("Pick your seat")
    phone.tap(phone.page.get_by_role("button", name=name))
    phone.page.wait_for_selector("#report", state="attached")


def test_a_figure_that_arrives_under_the_thumb_shifts_no_other(keeper, player):
    take_seat(player, "Béla")
    keeper.type_hand("Anna", "")
    player.tap_field("Béla")
    player.keys("30")
    player.tap(player.page.locator("#report"))
    # The report arrives under the keeper's thumb, who types every figure as it is called out.
    expect(keeper.field("Béla")).to_have_value("30")
    keeper.keys("43020")
    assert keeper.typed() == ["4", "30", "20"]


def test_a_hand_begun_before_anothers_save_is_questioned_until_it_is_called_the_next(
    keeper, player
):
    player.type_hand("Anna", "")
    keeper.hand("Anna", "51223")
    expect(player.page.locator("#stale")).to_be_visible()
    player.keys("11010")
    player.tap("Mine is the next hand")
    player.save()
    keeper.shows(0, 22, 33)


def test_undoing_and_restoring_the_last_hand_disturbs_no_typing(keeper, player):
    keeper.hand("Anna", "51223")
    take_seat(player, "Béla")
    player.tap_field("Béla")
    player.keys("4")
    keeper.type_hand("Anna", "312")
    for button, totals in (("Undo", (0, 0, 0)), ("Restore it", (0, 12, 23))):
        keeper.press(button)
        player.shows(*totals)
    expect(keeper.field("Béla")).to_have_value("12")
    expect(keeper.page.locator("#stale")).to_be_hidden()
    assert player.typed() == ["", "4", ""]


def test_the_final_hand_too_is_put_side_by_side(new_page, server):
    keeper = Phone(new_page(), server).start(names=FOUR[:2], limit=20)
    player = Phone(new_page(), server).follow(keeper)
    player.type_hand("Anna", "512")
    keeper.hand("Anna", "521")
    expect(player.page.locator("#stale")).to_contain_text("Béla 21")
    player.save()
    expect(player.page.locator("#decision")).to_contain_text("Two versions of hand 1")
    player.tap("Use mine instead")
    keeper.shows(0, 12)


def test_a_hand_typed_while_one_of_its_players_left_goes_before_that(keeper, player):
    player.type_hand("Anna", "51223")
    look_at(keeper.go("/add/leave").page.get_by_label("Csaba")).check()
    keeper.tap("Save")
    expect(player.seat("Csaba")).to_contain_text("Leaves")
    player.save()
    player.tap("Save in this order")
    keeper.shows(0, 12, 23)


def test_a_waiting_hand_holds_undo_back_and_is_shown_and_sent_from_other_pages(keeper):
    keeper.hand("Anna", "51223")
    keeper.page.route("**/hand", lambda route: route.fulfill(status=502))
    queue_hand(keeper, "Béla", "2910")
    keeper.tap("Undo")
    keeper.tap("Sheet")
    expect(keeper.page.locator(".sum td")).to_have_text(["0", "12", "23"])
    expect(keeper.page.locator("#outbox li")).to_contain_text("Hand 2")
    keeper.page.unroute("**/hand")
    expect(keeper.page.locator(".sum td")).to_have_text(["10", "12", "32"], timeout=10_000)


def test_two_tabs_share_one_draft(keeper, server):
    keeper.type_hand("Anna", "51223")
    other = Phone(keeper.page.context.new_page(), server)
    other.game_id = keeper.game_id
    assert other.go().typed() == ["5", "12", "23"]
    go_offline(keeper)
    keeper.save()
    expect(other.field("Anna")).to_have_value("")


def test_typing_round_the_table_past_a_sent_figure_is_not_saved_unseen(keeper, player):
    take_seat(player, "Béla")
    player.tap_field("Béla")
    player.keys("21")
    player.tap(player.page.locator("#report"))
    expect(keeper.field("Béla")).to_have_value("21")
    keeper.type_hand("Anna", "5>21>23")
    keeper.save()
    expect(keeper.page.get_by_text("Check the numbers")).to_be_in_viewport()
    assert keeper.stored().version == 0
    keeper.tap_field("Csaba")
    keeper.keys("23")
    keeper.save()
    player.shows(0, 21, 23)
