"""An evening in the engines of the iPhone and of Firefox."""

import pytest

from tests.engines.phone import Phone

pytestmark = pytest.mark.slow

THREE = ["Anna", "Béla", "נועה"]
SIX = ["Annamária", "Krisztofferson", "Zsuzsanna", "Bendegúz", "Dov", "Eli"]
TYPED = "#hand .typed:enabled", "e.value"


@pytest.fixture
def phone(driver, server):
    return Phone(driver, server)


@pytest.mark.parametrize("language", ["en", "he"])
def test_a_whole_evening(driver, server, language):
    phone = Phone(driver, server, language)
    phone.start("buli", THREE)
    assert phone.each("html", "e.dir") == ["rtl" if language == "he" else "ltr"]
    phone.type_hand("Anna", "25>62", "rummy")
    phone.find("#preview p")
    phone.look(f"{language}-keypad")
    phone.tap("#save")
    phone.shows(-10, 25, 62)
    phone.hand("Béla", "4530", [20, 27, 107], "knock 2")
    phone.look(f"{language}-board")
    phone.tap("#undo")
    phone.shows(-10, 25, 62)
    phone.hand("Anna", "1840", [-20, 43, 102], "rummy")
    phone.tap(".offer button")
    phone.shows(-20, 43, 43)
    phone.type_hand("Anna", "70>80", "rummy")
    phone.tap("#save")
    assert "Anna" in phone.find(".winner h1").text
    phone.look(f"{language}-result")
    phone.go(f"{phone.game}/sheet")
    assert phone.each(".sum td", "e.textContent") == ["−30", "113", "123"]
    phone.look(f"{language}-sheet")
    phone.go(f"{phone.game}/money")
    phone.look(f"{language}-money")


def test_a_hand_waits_out_a_restart_of_the_server(phone, server):
    phone.start("yaniv", THREE)
    server.stop()
    phone.type_hand("Anna", "51223")
    phone.tap("#save")
    phone.find("#outbox li")
    server.start()
    phone.shows(0, 12, 23)


def test_back_keeps_a_half_typed_hand_and_a_correction(phone):
    phone.start("yaniv", THREE)
    phone.type_hand("Anna", "5123")
    phone.leave_and_come_back(".places a[href$=referee]")
    phone.expect(*TYPED, ["5", "12", "3"])
    phone.keys("0")
    phone.tap("#save")
    phone.shows(0, 12, 30)

    phone.go(f"{phone.game}/entry/1?player=2")
    phone.keys("8")
    phone.leave_and_come_back(".places a[href$=referee]")
    phone.expect(*TYPED, ["5", "12", "8"])
    phone.tap("#save")
    phone.expect(".sum td", "e.textContent", ["0", "12", "8"])


def test_back_keeps_the_names_of_a_new_game(phone):
    phone.go("/new?game=yaniv")
    phone.find("#name0").send_keys("Anna")
    phone.leave_and_come_back(".brand")
    phone.expect("#name0", "[e.value, e.autocomplete]", [["Anna", "off"]])


def test_a_refused_form_shows_its_fault_through_a_reload_and_back(phone):
    phone.go("/new?game=yaniv")
    for field in ("#name0", "#name1"):
        phone.find(field).send_keys("Anna")
    phone.open("#new-game .primary")
    phone.expect("[aria-invalid]", "[e.id, e === document.activeElement]", [["name1", True]])
    phone.driver.refresh()
    phone.expect("[aria-invalid]", "e.value", ["Anna"])
    phone.driver.back()
    phone.expect("#name1:not([aria-invalid])", "e.value", ["Anna"])
    phone.driver.forward()
    phone.find("#name1[aria-invalid]").send_keys("belle")
    phone.open("#new-game .primary")
    phone.shows(0, 0)


def test_back_shows_no_hand_that_was_saved_since(phone):
    phone.start("yaniv", THREE)
    phone.type_hand("Anna", "51223")
    phone.open(".places a[href$=referee]")
    phone.go(phone.game)
    phone.tap("#save")
    phone.shows(0, 12, 23)
    phone.driver.back()
    phone.driver.back()
    phone.shows(0, 12, 23)
    phone.expect(*TYPED, ["", "", ""])


@pytest.mark.parametrize("language", ["en", "he"])
def test_the_referee_rules_on_picked_cards_and_back_keeps_them(driver, server, language):
    phone = Phone(driver, server, language)
    phone.start("yaniv", THREE)
    phone.open(".places a[href$=referee]")
    phone.tap("[data-pick=text]")
    for card in ("5H", "6H", "7H"):
        phone.tap(f'.pack [value="{card}"]')
    inside = "e.offsetHeight <= e.closest('.picked').clientHeight"
    phone.expect(".picked .card", inside, [True] * 3)
    phone.look(f"{language}-picker")
    phone.tap("[data-pick=done]")
    phone.expect("#answer:not([inert]) .ruling .card", "1", [1] * 3)
    (verdict,) = phone.each("#answer", "e.dataset.verdict")
    phone.look(f"{language}-ruling")
    phone.open(".segments a[href$=rules]")
    phone.look(f"{language}-lesson")
    phone.driver.back()
    phone.expect("#text", "e.value", ["5H 6H 7H"])
    phone.expect("#answer", "e.dataset.verdict", [verdict])


def test_long_names_keep_to_their_columns_and_turned_totals_are_underlined(phone):
    phone.start("yaniv", SIX)
    phone.hand(SIX[0], "31223454041", [0, 12, 23, 45, 40, 41])
    phone.go(f"{phone.game}/sheet")
    phone.look("long-names")
    fits = "e.offsetWidth <= e.parentNode.offsetWidth && e.offsetHeight > e.offsetWidth"
    assert phone.each(".long-names thead th + th span", fits) == [True] * 6
    phone.go(f"{phone.game}/big?turned=1")
    phone.look("turned")
    assert (
        phone.each(".total", "parseFloat(getComputedStyle(e).borderBottomWidth) > 0") == [True] * 6
    )


def test_cards_are_counted_and_picked(phone):
    phone.start("buli", THREE)
    phone.type_hand("Anna", "#", "rummy")
    for card in ("K", "7", "JK"):
        phone.find(f"[data-key=card][value='{card}']").click()
    phone.expect("#counter output", "e.value", ["37"])
    phone.look("counter")
    phone.keys(">")
    phone.tap(".tools [data-key=pick]")
    for card in ("10H", "10S", "QD", "JK", "4C"):
        phone.find(f".pack [value='{card}']").click()
    assert phone.each(".pack [value='10H']", "getComputedStyle(e, '::after').width") != ["auto"]
    phone.expect(".left b", "e.textContent", ["14"])
    phone.look("picker")
    phone.tap("[data-pick=done]")
    phone.expect(*TYPED, ["", "37", "14"])
    phone.tap("#save")
    phone.shows(-10, 37, 14)


def test_the_referee_answers(phone):
    phone.start("yaniv", THREE)
    phone.go(f"{phone.game}/referee")
    phone.find("#text").send_keys("is 5h 6h joker ok")
    phone.expect(".verdict", "e.textContent", ["Yes: a run."])
    phone.look("referee")
    phone.open(".grounds a")
    phone.look("rulebook")
    phone.driver.back()
    phone.expect(".verdict", "e.textContent", ["Yes: a run."])
    assert phone.each("#text", "e.value") == ["is 5h 6h joker ok"]
