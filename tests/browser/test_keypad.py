"""The keypad, the counter and the picker: every key goes to the player it was meant for."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import FOUR, Phone, module

KNOCK = "7H 8H 9H 5S 5C 5D JC QC KC 2D"


@pytest.fixture
def phone(new_page, server):
    return Phone(new_page(viewport={"width": 390, "height": 664}), server)


def stopped(phone):
    return phone.page.locator("[data-stopped]:visible")


def test_erase_goes_back_across_fields(phone):
    phone.start().type_hand("Csaba", "31820")
    assert phone.typed() == ["20", "", "3", "18"]
    phone.keys("<<<")
    assert phone.typed() == ["", "", "3", "1"]
    phone.keys("9")
    phone.tap_field("Béla")
    phone.tap("Sits out")
    phone.keys("9")
    phone.save()
    phone.shows(9, 0, 0, 19)


@pytest.mark.parametrize(
    ("game", "way", "keys", "typed", "says"),
    [
        ("buli", "rummy", "25>12>38>", ["", "25", "12", "38"], None),
        ("yaniv", None, "5>4>12>23>", ["5", "4", "12", "23"], None),
        ("yaniv", None, "3<412", ["4", "12", "", ""], None),
        ("yaniv", None, "54>1223>7", ["5", "4", "12", "23"], "That is everyone"),
        ("yaniv", None, "51223454540", ["5", "12", "23", "45"], "That is everyone"),
        ("buli", "knock 2", "2530454540", ["2", "25", "30", "45"], "That is everyone"),
        ("yaniv", None, "557", ["5", "5", "", ""], "No hand holds that much"),
    ],
)
def test_a_digit_goes_where_it_fits_or_stops_and_says_so(phone, game, way, keys, typed, says):
    phone.start(game).type_hand("Anna", keys, way)
    assert phone.typed() == typed
    expect(stopped(phone)).to_contain_text([says] if says else [])
    expect(phone.page.locator("[data-key='-'], [data-key='+']")).to_have_count(0)


def test_after_a_digit_too_many_the_first_save_asks_for_a_look(phone):
    phone.start().type_hand("Anna", "51223454")
    phone.save()
    expect(stopped(phone)).to_contain_text("Check the numbers")
    assert phone.stored().version == 0
    phone.save()
    phone.shows(0, 12, 23, 45)


def test_a_sum_typed_on_a_keyboard_is_added_up(phone):
    phone.start(names=FOUR[:2]).type_hand("Anna", "5")
    phone.page.keyboard.type("10+15\n")
    phone.shows(0, 25)


@pytest.mark.parametrize("figure", ["12", "50"])
@pytest.mark.parametrize("key", ["Sits out", "Throws in"])
def test_an_absence_after_a_figure_is_the_next_players(phone, figure, key):
    phone.start("buli").type_hand("Anna", figure, "rummy")
    phone.tap(key)
    assert phone.typed() == ["", figure, "", ""]
    expect(phone.seat("Csaba").locator(".mark")).to_have_text(key)
    expect(phone.field("Dana")).to_be_focused()


def test_an_absence_erases_no_figure(phone):
    phone.start().type_hand("Anna", "512234")
    phone.tap("Sits out")
    phone.tap_field("Béla")
    phone.tap("Sits out")
    expect(stopped(phone)).to_contain_text("Erase it first")
    assert phone.typed() == ["5", "12", "23", "4"]


def test_the_counter_adds_up_each_players_cards_with_no_network_and_they_are_kept(phone):
    page = phone.start(names=FOUR[:3]).page
    page.context.set_offline(True)
    phone.type_hand("Anna", "5#")
    expect(page.locator(".keys [data-key=card]:visible")).to_have_count(14)
    phone.count("K 7 JK A")
    expect(page.locator("#counter")).to_have_text("BélaK 7 ★ A18")
    phone.keys("<>")
    phone.count("10 10 5 2 2 9")
    expect(stopped(phone)).to_contain_text("No hand holds that much")
    phone.keys("<")
    assert phone.typed() == ["5", "17", "27"]
    phone.save()
    page.context.set_offline(False)
    phone.shows(0, 17, 27)
    assert phone.stored().entries[0]["cards"] == {"Béla": "K 7 JK", "Csaba": "10 10 5 2"}


def test_the_counter_goes_by_the_tables_values_and_a_digit_replaces_its_cards(phone):
    page = phone.start(names=FOUR[:3]).go("/add/rules").page
    page.locator("#card_values").fill("JK=-5, KH=0")
    phone.press("Save")
    phone.type_hand("Anna", "#")
    phone.count("JK KH 7")
    phone.keys(">")
    phone.count("KS 4")
    page.reload()
    phone.count("A")
    assert phone.typed() == ["2", "15", ""]
    phone.keys("#9")
    phone.tap_field("Béla")
    phone.keys("16")
    phone.save()
    phone.shows(0, 16, 9)
    assert phone.stored().entries[1]["cards"] == {"Anna": "JK KH 7"}


def test_a_whole_hand_shows_its_melds_and_its_points_as_the_cards_go_in(phone):
    page = phone.start("buli", FOUR[:3]).page
    phone.type_hand("Anna", "", "rummy")
    phone.tap("Whole hand")
    for cards, melds, left in (
        ("7H 8H", 0, "15"),
        ("9H", 1, "0"),
        ("7S 7C 7D KD 2C 4S 9D", 2, "25"),
    ):
        phone.pick(cards)
        expect(page.locator(".left b")).to_have_text(left)
        expect(page.locator(".melds > .cards")).to_have_count(melds)
    expect(page.locator("[data-pick=done]")).to_be_in_viewport(ratio=1)
    phone.tap("Done")
    expect(phone.field("Csaba")).to_be_focused()
    assert phone.typed() == ["", "25", ""]
    phone.keys("9")
    phone.save()
    phone.shows(-10, 25, 9)
    assert phone.stored().entries[0]["cards"] == {"Béla": "7H 8H 9H 7S 7C 7D KD 2C 4S 9D"}


def test_a_whole_hand_picked_with_no_network_is_counted_when_it_is_saved(phone):
    page = phone.start("buli", FOUR[:2]).page
    phone.type_hand("Anna", "", "rummy")
    phone.tap("Whole hand")
    page.wait_for_selector(".picker[open]")
    page.context.set_offline(True)
    phone.pick(KNOCK.replace("2D", "9D"))
    expect(page.locator(".picker-count")).to_contain_text("counted when the hand is saved")
    phone.tap("Done")
    phone.save()
    page.context.set_offline(False)
    phone.shows(-10, 9)


def test_the_finishers_cards_are_checked_and_name_the_finish(phone):
    page = phone.start("buli", FOUR[:3]).page
    phone.tap(phone.seat("Béla").locator(".who"))
    phone.tap("Check the cards")
    phone.pick(KNOCK.replace("2D", "4D"))
    expect(page.locator(".verdict")).to_contain_text("✗ A knock leaves just one card")
    phone.tap("Take back the last card")
    phone.pick("2D")
    expect(page.locator(".verdict")).to_contain_text("✓ A knock")
    phone.tap("Done")
    expect(phone.field("Csaba")).to_be_focused()
    phone.keys("2530")
    phone.save()
    phone.shows(30, 2, 25)
    assert phone.stored().entries[0]["cards"] == {"Béla": KNOCK}


@pytest.mark.parametrize(("way", "figure", "total"), [("rummy", "", -10), ("knock 3", "3", 3)])
def test_another_finisher_in_a_correction_leaves_the_old_one_to_be_typed(phone, way, figure, total):
    phone.start("buli").hand("Anna", "253040", "knock 2")
    phone.go("/entry/1").type_hand("Csaba", "", way)
    assert phone.typed() == ["", "25", figure, "40"]
    expect(phone.field("Anna")).to_be_focused()
    phone.keys("17")
    phone.press("Save")
    phone.go().shows(17, 25, total, 40)


def test_another_finisher_chosen_by_keyboard_does_not_knock_with_their_deadwood(phone):
    phone.start("buli").hand("Anna", "253040", "knock 2")
    page = phone.go("/entry/1").page
    expect(page.locator("#hand.entering")).to_be_visible()
    page.locator("[name=lead]:checked").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    assert phone.typed() == ["", "25", "", "40"]
    expect(phone.field("Csaba")).to_be_focused()


def test_a_correction_is_held_after_a_key_too_many_and_a_recount_replaces_its_cards(phone):
    phone.start(names=FOUR[:3]).type_hand("Anna", "5#")
    phone.count("K 7")
    phone.keys("#23")
    phone.save()
    phone.shows(0, 17, 23)
    phone.go("/entry/1").tap_field("Béla")
    phone.keys("#")
    phone.count("K 8")
    phone.tap_field("Csaba")
    phone.keys("#57")
    phone.save()
    expect(stopped(phone)).to_contain_text("Check the numbers")
    assert (phone.typed(), phone.stored().version) == (["5", "18", "5"], 1)


def test_the_picker_names_its_player_who_may_have_begun_on_the_counter(phone):
    phone.start("buli").type_hand("Anna", "#", "rummy")
    phone.count("K 7")
    phone.tap("Whole hand")
    expect(phone.page.locator(".picker h2")).to_have_text("Béla")
    phone.pick("KH 7S 2C")
    phone.tap("Done")
    expect(phone.field("Béla")).to_have_value("19")


def test_done_before_the_verdict_arrives_still_moves_on(phone):
    page, held = phone.start("buli").page, []
    phone.type_hand("Anna", "")
    phone.tap("Check the cards")
    phone.pick(KNOCK.removesuffix("2D"))
    page.route("**/melds?*2D*", lambda route: held.append(route))
    phone.pick("2D")
    phone.tap("Done")
    held[0].continue_()
    expect(phone.field("Béla")).to_be_focused()
    phone.keys("25")
    assert phone.typed() == ["2", "25", "", ""]


def test_a_picker_that_cannot_be_fetched_says_so(phone):
    phone.start("buli").page.context.set_offline(True)
    phone.type_hand("Anna", "", "rummy")
    phone.tap("Whole hand")
    expect(stopped(phone)).to_contain_text("Count the loose cards instead")


@pytest.mark.parametrize("script", ["picker.js", "melds.js", "htmx-*"])
def test_a_script_that_could_not_be_fetched_is_asked_for_again(phone, script):
    page = phone.start("buli").page
    page.route(f"**/{script}", lambda route: route.abort())
    phone.type_hand("Anna", "", "rummy")
    phone.tap("Whole hand")
    expect(stopped(phone)).to_contain_text("Count the loose cards instead")
    page.unroute_all()
    phone.tap("Whole hand")
    phone.pick("KH 7S 2C")
    phone.tap("Done")
    expect(phone.field("Béla")).to_have_value("19")


def test_a_hand_begun_before_the_outbox_has_loaded_is_not_disturbed(phone):
    phone.page.add_init_script("""
        const loaded = new Promise((resolve) => (window.letItLoad = resolve));
        const { set } = Object.getOwnPropertyDescriptor(IDBTransaction.prototype, "oncomplete");
        Object.defineProperty(IDBTransaction.prototype, "oncomplete", {
            set(done) { set.call(this, () => loaded.then(done)); },
        });
        if (!location.pathname.startsWith("/g/")) letItLoad();
    """)
    phone.start().type_hand("Anna", "51")
    phone.page.evaluate(f"letItLoad(), {module('outbox')}.then((it) => it.ready)")
    phone.keys("2238")
    assert phone.typed() == ["5", "12", "23", "8"]
