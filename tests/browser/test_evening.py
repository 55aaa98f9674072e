"""One phone keeps the score of a whole game."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import FOUR, Phone, look_at

SIX = (*FOUR, "נועה", "Ferenc")
# Those of these elements whose top or foot is off the screen, or under something else.
OUT_OF_SIGHT = """(all) => all.filter((one) => {
    const { x, width, top, bottom } = one.getBoundingClientRect();
    const seat = one.closest(".seat");
    return [top + 8, bottom - 8].some(
        (y) => document.elementFromPoint(x + width / 2, y)?.closest(".seat") !== seat);
}).map((one) => one.closest(".seat").dataset.name)"""


@pytest.fixture
def phone(new_page, server):
    return Phone(new_page(), server)


def test_a_whole_game_of_yaniv_in_few_taps(phone):
    page = phone.start().page
    assert phone.taps == 2

    phone.taps = 0
    phone.hand("Anna", "512238")
    assert phone.taps == 8
    phone.shows(0, 12, 23, 8)

    phone.type_hand("Anna", "54>5050")
    expect(page.locator("#preview")).to_have_text("Assaf! Béla held 4. Anna scores 5 + 30 = 35.")
    phone.save()
    phone.shows(35, 12, 73, 58)
    expect(page.locator("#announcer")).to_contain_text("Assaf!")
    phone.hand("Béla", "1505050")
    phone.hand("Béla", "1505050")

    phone.taps = 0
    phone.tap("Sheet")
    phone.tap(page.locator("#entry-1 td a").nth(2))
    expect(page.locator(".account").first).to_contain_text("Total: 0 + 23 = 23.")
    phone.keys("32")
    phone.save()
    expect(page.locator(".sum td")).to_have_text(["135", "12", "182", "158"])
    assert phone.taps == 5

    phone.tap("Score")
    expect(phone.seat("Csaba")).to_contain_text("Exactly 18 resets you")
    phone.hand("Béla", "1185050")
    phone.shows(185, 12, 0, 208)
    expect(page.locator(".event")).to_have_text(["Reset: 200 → 0", "Out"])
    for keys in ("14949", "149", "149", "149", "149"):
        phone.hand("Béla", keys)
    expect(page.locator("h1")).to_have_text("Béla wins.")
    places = ["Béla", "Csaba Out in hand 10", "Anna Out in hand 6", "Dana Out in hand 5"]
    expect(page.locator(".final tbody th")).to_have_text(places)

    phone.press("Rematch")
    phone.shows(0, 0, 0, 0)
    expect(phone.go().page.locator("h1")).to_have_text("Béla wins.")


def test_a_whole_buli_with_a_buy_back_and_a_reopening(phone):
    page = phone.start("buli", unit=10).page
    phone.taps = 0
    phone.type_hand("Anna", "12>238", "rummy")
    expect(page.locator("#preview")).to_contain_text("Each of the others pays Anna 20 Ft.")
    phone.save()
    phone.shows(-10, 12, 23, 8)
    assert phone.taps == 9

    phone.hand("Béla", "904060", "knock 3")
    phone.shows(50, 15, 113, 48)
    offer = phone.seat("Csaba").get_by_role("button")
    expect(offer).to_have_text("Buy back 30 Ft")
    expect(offer).to_have_accessible_description("Csaba may buy back on 50 for 30 Ft.")
    phone.press("Buy back")
    phone.shows(50, 15, 50, 48)

    phone.type_hand("Béla", "6060", "piccolo")
    phone.tap("Throws in")
    phone.save()
    expect(page.locator("#result > :first-child")).to_contain_text("Anna may buy back")
    phone.press("Buy back")
    phone.hand("Béla", "120", "rummy")
    expect(page.locator("h1")).to_have_text("Béla wins.")
    money = ["+250 Ft", "−53 Ft", "−83 Ft", "−114 Ft"]
    expect(page.locator(".final tbody td:last-child")).to_have_text(money)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("locale", "game", "way", "keys", "totals"),
    [
        ("en-GB", "yaniv", None, "54>1223820", (35, 0, 12, 23, 8, 20)),
        ("he-IL", "yaniv", None, "54>122385>7", (35, 0, 12, 23, 8, 5)),
        ("hu-HU", "buli", "rummy", "12>23256338", (-10, 12, 23, 25, 63, 38)),
    ],
)
def test_six_players_stay_in_sight_on_a_small_phone(
    new_page, server, locale, game, way, keys, totals
):
    page = new_page(viewport={"width": 390, "height": 664}, locale=locale)
    phone = Phone(page, server).start(game, SIX)

    key_places = set()

    def look():
        assert page.locator(".typed").evaluate_all(OUT_OF_SIGHT) == []
        key_places.add(round(page.locator("[data-key='1']").bounding_box()["y"]))

    def save():
        if keys.endswith(">7"):  # a digit too many, which the first Save only points out
            phone.save()
        phone.save()

    def type_in_sight():
        phone.type_hand("Anna", "", way)
        for key in keys:
            phone.keys(key)
            look()

    type_in_sight()
    page.wait_for_selector("#preview p")
    look()
    save()
    phone.shows(*totals)
    phone.wait_for_answer()
    assert page.locator(".total").evaluate_all(OUT_OF_SIGHT) == []

    # The notice that contact is lost pushes the seats down.
    page.context.set_offline(True)
    page.wait_for_selector("#contact .notice")
    type_in_sight()
    save()
    expect(page.locator("#outbox li")).to_be_in_viewport()
    assert len(key_places) == 1


def test_a_hand_below_zero_is_typed_with_the_minus_key(phone):
    page = phone.start().go("/add/rules").page
    page.locator("#card_values").fill("JK=-5")
    phone.press("Save")
    phone.hand("Anna", "-55>-320")
    phone.shows(0, 5, -3, 20)


def test_a_correction_that_was_left_returns_with_back_and_not_with_another_tap(phone):
    page = phone.start().page
    phone.hand("Anna", "512238")
    phone.go("/entry/1?player=1").keys("3")
    phone.press("Referee")
    page.go_back()
    expect(phone.field("Béla")).to_have_value("3")
    phone.go("/entry/1?player=2").keys("9")
    assert phone.typed() == ["5", "12", "9", "8"]


def test_a_refused_hand_stays_and_a_false_call_can_be_penalised(phone):
    phone.start().type_hand("Anna", "91223")
    phone.save()
    expect(phone.seat("Dana").locator(".error")).to_contain_text("Dana has no total")
    phone.keys("8")
    phone.save()
    expect(phone.seat("Anna").locator(".error")).to_contain_text("A call needs 7 or less, not 9")
    assert phone.typed() == ["9", "12", "23", "8"]
    phone.tap(phone.seat("Béla").locator(".who"))
    expect(phone.page.locator(".fault button")).to_have_count(0)
    phone.tap(phone.seat("Anna").locator(".who"))
    phone.save()
    phone.tap("It was a false call: add 30 instead")
    phone.shows(30, 0, 0, 0)


def test_a_half_typed_hand_outlives_the_referee_a_reload_and_back(phone):
    page = phone.start().page
    phone.type_hand("Anna", "5122")
    phone.tap("Referee")
    page.wait_for_url("**/referee")
    phone.tap("Score")
    expect(phone.field("Csaba")).to_have_value("2")
    page.reload()
    assert phone.typed() == ["5", "12", "2", ""]
    phone.keys("38")
    page.locator("#save").dblclick()
    phone.shows(0, 12, 23, 8)
    page.go_back()
    page.go_back()
    phone.shows(0, 12, 23, 8)
    assert (phone.typed(), phone.stored().version) == (["", "", "", ""], 1)


def test_the_final_hand_is_undone_in_one_tap_and_a_new_winner_is_shown_first(phone):
    page = phone.start(names=("Anna", "Béla"), limit=20).page
    phone.hand("Anna", "525")
    expect(page.locator("h1")).to_have_text("Anna wins.")
    phone.press("Undo")
    phone.shows(0, 0)
    phone.tap("Restore it")
    expect(page.locator("h1")).to_have_text("Anna wins.")
    phone.go("/entry/1?player=1").keys("4")
    phone.save()
    expect(page.locator(".consequences")).to_contain_text("From now on: Béla wins.")
    assert phone.stored().state.winners == ["Anna"]
    phone.tap("Save the change")
    expect(page.locator("#board")).to_contain_text("Béla wins.")


def test_a_whole_game_by_keyboard_alone(new_page, server):
    phone = Phone(new_page(has_touch=False), server)
    page, keyboard = phone.page, phone.page.keyboard

    def tab_to(selector):
        for _ in range(40):
            if page.locator(f"{selector}:focus").count():
                return
            keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    page.goto(server.url)
    tab_to("[href$=buli]")
    keyboard.press("Enter")
    page.wait_for_url("**/new*")
    expect(page.locator("#name0")).to_be_focused()
    keyboard.type("Anna\nBéla\nCsaba\n\n")
    expect(page.locator("#unit-field")).to_be_in_viewport()
    keyboard.press("Enter")
    page.wait_for_url("**/g/*")
    tab_to("[name=lead]")
    for key in ("ArrowDown", "Enter", "ArrowDown", "Enter"):
        keyboard.press(key)
    keyboard.type("100\n40\n")
    phone.shows(40, -10, 100)
    expect(page.locator("[name=lead]").first).to_be_focused()
    for key in ("Space", "Enter", "Enter"):
        keyboard.press(key)
    keyboard.type("2\n110\n")
    expect(page.locator("h1")).to_have_text("Anna wins.")
    expect(page.locator("#board")).to_be_focused()


def test_a_whole_game_with_javascript_off(new_page, server):
    phone = Phone(new_page(java_script_enabled=False), server)
    page = phone.page
    page.goto(f"{server.url}/new?game=yaniv")
    for number, name in enumerate(("Anna", "Béla", "Csaba")):
        page.fill(f"#name{number}", name)
    page.click("#summary")
    look_at(page.get_by_label("Quick")).check()
    page.fill("#limit", "40")
    phone.tap("Start the game")
    page.check("#t0-lead")
    page.fill("#t0", "6")
    page.fill("#t1", "K Q J 9 2")
    page.select_option("#t2-absence", "sat_out")
    expect(page.locator("[data-key]").first).to_be_hidden()
    phone.tap("Save")
    expect(page.locator(".error")).to_contain_text("A call needs 5 or less")
    page.fill("[name=t0]", "2+3")
    phone.tap("Try again")
    expect(page.locator("h1")).to_have_text("Anna and Csaba share the win.")
