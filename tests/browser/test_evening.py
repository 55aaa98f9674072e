"""One phone keeps the score of a whole game."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import Phone


@pytest.fixture
def phone(new_page, server):
    return Phone(new_page(), server)


def test_a_whole_game_of_yaniv_in_few_taps(phone):
    page = phone.start().page
    assert phone.taps == 2
    assert not page.evaluate("isSecureContext")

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
    expect(page.locator(".event")).to_have_text(["Reset", "Out"])
    for keys in ("14949", "149", "149", "149", "149"):
        phone.hand("Béla", keys)
    expect(page.locator("h1")).to_have_text("Béla wins.")
    expect(page.locator(".places tbody th")).to_have_text(["Béla", "Csaba", "Anna", "Dana"])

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

    phone.hand("Béla", "3904060", "knock")
    phone.shows(50, 15, 113, 48)
    expect(page.locator(".offer")).to_contain_text("Csaba may buy back on 50 for 30 Ft.")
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
    expect(page.locator(".places tbody td:last-child")).to_have_text(money)


def test_the_keypad_takes_sums_and_erases_across_fields(phone):
    phone.start().type_hand("Csaba", "310+5+3>20")
    assert phone.typed() == ["20", "", "3", "10+5+3"]
    phone.keys("<<<")
    assert phone.typed() == ["", "", "3", "10+5+"]
    phone.keys("4")
    phone.tap(phone.field("Béla"))
    phone.tap("Sits out")
    phone.keys("9")
    phone.save()
    phone.shows(9, 0, 0, 19)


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


def test_a_total_can_be_given_as_cards_and_is_shown_from_the_sheet(phone):
    page = phone.start(names=("Anna", "Béla", "Csaba")).page
    phone.type_hand("Anna", "5")
    phone.tap("Cards")
    for card in ("KS", "7H"):
        phone.tap(page.locator(f"dialog .pack [value='{card}']"))
    page.keyboard.press("Escape")
    expect(phone.field("Csaba")).to_be_focused()
    phone.keys("23")
    expect(page.locator("#preview .card")).to_have_count(2)
    phone.save()
    phone.shows(0, 17, 23)
    phone.tap("Sheet")
    phone.tap(page.locator("#entry-1 td a").nth(1))
    expect(page.locator(".account").first.get_by_label("king of spades")).to_be_visible()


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
    expect(page.locator(".upsets")).to_contain_text("From now on: Béla wins.")
    assert phone.stored().score.winners == ["Anna"]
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
    keyboard.type("Anna\nBéla\nCsaba\n\n")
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
    page.get_by_label("Quick").check()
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
