"""Each player sends their own figure, and slips as people do."""

import json

import pytest
from playwright.sync_api import expect

from scorekeeper.store import Store
from tests.browser.playing import FOUR, Phone
from tests.browser.test_many_phones import go_offline, take_seat

pytestmark = pytest.mark.slow

THREE = FOUR[:3]


@pytest.fixture
def seated(new_page, server, keeper):
    """Gives a player's own phone. Only the scorekeeper saves, unless `may_save`."""

    def seated(name, *, may_save=False):
        with Store.open(server.database_url) as store:
            store.tables.change(store.games.get(keeper.game_id).table_id, players_may_save=may_save)
        phone = Phone(new_page(viewport={"width": 390, "height": 664}), server).follow(keeper)
        take_seat(phone, name)
        return phone

    return seated


def send(phone):
    phone.tap(phone.page.locator("#report"))
    expect(phone.page.locator("#hand.entering")).to_have_count(0)


def send_own(phone, name, keys):
    phone.tap_field(name)
    phone.keys(keys)
    send(phone)


@pytest.mark.parametrize("may_save", [True, False])
@pytest.mark.parametrize("sayer", [0, 2])
def test_a_forgotten_call_is_added_with_one_tap_and_no_retyping(keeper, seated, may_save, sayer):
    phones = [seated(name, may_save=may_save) for name in THREE]
    for phone, name, keys in zip(phones, THREE, ("4", "19", "24"), strict=True):
        send_own(phone, name, keys)
    phone = phones[sayer]
    expect(phone.page.locator("#report-news")).to_contain_text("Tap who called Yaniv")
    phone.type_hand("Anna", "")
    phone.tap(phone.page.locator(".send .primary:visible"))
    if not may_save:
        keeper.tap("All in: Save")
    phone.shows(0, 19, 24)
    expect(phone.page.locator("#own-figure")).to_have_count(0)
    assert keeper.typed() == ["", "", ""]


def test_a_caller_who_types_their_figure_again_puts_it_in_no_other_field(keeper, seated):
    anna = seated("Anna", may_save=True)
    send_own(anna, "Anna", "4")
    anna.type_hand("Anna", "4")
    assert anna.typed() == ["4", "", ""]


@pytest.mark.parametrize("may_save", [True, False])
@pytest.mark.parametrize("typed_before", [0, 1])
def test_a_figure_typed_while_its_hand_is_saved_stays_with_that_hand(
    keeper, seated, may_save, typed_before
):
    bela = seated("Béla", may_save=may_save)
    bela.tap_field("Béla")
    bela.keys("23"[:typed_before])
    keeper.hand("Anna", "52312")
    expect(bela.page.locator("#stale")).to_be_in_viewport(ratio=1)
    expect(bela.page.locator("#stale")).to_contain_text("Béla 23")
    bela.keys("23"[typed_before:])
    expect(bela.page.locator("#report")).to_contain_text("Hand 1")
    send(bela)
    expect(bela.page.locator("#outbox")).to_be_hidden()
    assert keeper.go().typed() == ["", "", ""]


def test_a_figure_from_the_wrong_seat_leaves_with_its_sender(keeper, seated):
    bela = seated("Csaba")
    send_own(bela, "Csaba", "30")
    expect(keeper.field("Csaba")).to_have_value("30")
    bela.go("/seat").press(bela.page.get_by_role("button", name="Béla"))
    expect(keeper.field("Csaba")).to_have_value("")
    send_own(bela, "Béla", "30")
    send_own(seated("Csaba"), "Csaba", "9")
    expect(keeper.field("Csaba")).to_have_value("9")
    keeper.hand("Anna", "5")
    keeper.shows(0, 30, 9)


def test_a_sent_figure_is_changed_or_taken_back_and_a_disagreement_shows_both(keeper, seated):
    bela = seated("Béla")
    send_own(bela, "Béla", "4")
    bela.press("Take it back")
    expect(keeper.field("Béla")).to_have_value("")
    keeper.type_hand("Anna", "51223")
    send_own(bela, "Béla", "20")
    bela.tap(bela.page.locator("#own-figure label"))
    bela.keys("21")
    expect(bela.page.locator("#report")).to_have_text("Send the change Hand 1", use_inner_text=True)
    send(bela)
    expect(keeper.page.locator("[data-sent]")).to_contain_text("Béla sent: 21")
    expect(keeper.field("Béla")).to_have_value("12")
    keeper.tap("Use it")
    keeper.save()
    bela.shows(0, 21, 23)
    assert (keeper.typed(), bela.typed()) == (["", "", ""], [""])


def test_with_no_contact_one_figure_waits_and_the_phone_says_what_to_do(keeper, seated):
    bela = seated("Béla")
    go_offline(bela)
    for keys in ("21", "12"):
        send_own(bela, "Béla", keys)
        expect(bela.page.locator("#outbox li")).to_contain_text([keys])
    expect(bela.page.get_by_text("let one person enter whole hands")).to_be_in_viewport()
    keeper.hand("Anna", "51223")
    keeper.hand("Anna", "51010")
    bela.page.context.set_offline(False)
    bela.shows(0, 22, 33)
    expect(bela.page.locator("#outbox")).to_be_hidden()
    assert keeper.go().typed() == ["", "", ""]


@pytest.mark.parametrize("release", ["1.0", "1.1"])
def test_figures_that_an_earlier_release_kept_for_later_hands_are_shown_and_not_sent(
    keeper, seated, release
):
    bela = seated("Béla")
    items = [
        {"url": f"/g/{bela.game_id}/report", "report": True, "key": figure, "seen": 0}
        | {"fields": {"t1": figure}, "figures": [f"Béla {figure}"]}
        | ({"ahead": ahead, "hand": ahead + 1, "at": 1} if release == "1.1" else {})
        for ahead, figure in enumerate(("12", "30", "9"))
    ]
    stored = [f"outbox:{bela.game_id}", json.dumps(items)]
    bela.page.evaluate("([key, queue]) => (localStorage[key] = queue)", stored)
    bela.go()
    expect(keeper.field("Béla")).to_have_value("12")
    keeper.tap_field("Csaba")
    keeper.keys("23")
    keeper.hand("Anna", "5")
    waiting = bela.go().page.locator("#outbox li")
    expect(waiting).to_contain_text(["Béla 30", "Béla 9"])
    assert keeper.typed() == ["", "", ""]
    bela.tap(waiting.first.get_by_role("button", name="Change"))
    expect(bela.page.locator("#report")).to_contain_text("Hand 2")
    send(bela)
    expect(keeper.field("Béla")).to_have_value("30")
    expect(waiting).to_contain_text(["Béla 9"])


def test_a_player_who_types_only_their_own_figure_checks_only_their_own_finish(new_page, server):
    keeper = Phone(new_page(), server).start("buli", THREE)
    with Store.open(server.database_url) as store:
        store.tables.change(store.games.get(keeper.game_id).table_id, players_may_save=False)
    take_seat(bela := Phone(new_page(), server).follow(keeper), "Béla")
    for name in ("Anna", "Béla"):
        bela.type_hand(name, "")
        expect(bela.page.get_by_text("Check the cards")).to_be_visible(visible=name == "Béla")


def test_a_figure_typed_for_another_player_is_never_left_behind_by_send(keeper, seated):
    bela = seated("Béla", may_save=True)
    bela.type_hand("Anna", "23")
    expect(bela.page.locator("#report")).to_be_hidden()
    bela.keys("<<")
    expect(bela.page.locator("#report")).to_be_visible()


def test_what_was_typed_in_a_wrong_seat_goes_with_the_next_send(keeper, seated):
    bela = seated("Csaba")
    bela.tap_field("Csaba")
    bela.keys("30")
    bela.go("/seat").press(bela.page.get_by_role("button", name="Béla"))
    send_own(bela, "Béla", "30")
    keeper.tap_field("Csaba")
    keeper.keys("12")
    keeper.hand("Anna", "5")
    bela.shows(0, 30, 12)
    bela.tap_field("Béla")
    expect(bela.page.locator("#report")).to_contain_text("Hand 2")
