"""The second half of a double tap does nothing, whatever has slid under the finger."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import FOUR, Phone

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("gap", [80, 400])]


@pytest.fixture
def phone(new_page, server):
    return Phone(new_page(), server)


@pytest.mark.parametrize("arrives_late", [False, True])
def test_a_finish_types_no_digit(phone, gap, arrives_late):
    """Late is as on a page that is loading: the finger lands on nothing, and lifts from a key."""
    page = phone.start("buli").page
    phone.tap(phone.seat("Anna").locator(".who"))
    # The button's middle is over the gap between two keys.
    with phone.finger_over(page.locator("[name=way][value=suit_flush]"), across=0.25) as finger:
        finger.press(0)
        finger.lift(0)
        page.evaluate("(inert) => document.body.inert = inert", arrives_late)
        finger.press(gap)
        page.evaluate("document.body.inert = false")
        finger.lift(gap + 80)
    under = page.evaluate("({ x, y }) => document.elementFromPoint(x, y).dataset.key", finger.spot)
    assert under.isdigit() and phone.typed() == ["", "", "", ""]


def test_a_buy_back_charges_one_player(phone, gap):
    page = phone.start("buli").page
    phone.hand("Anna", "10010030", "suit_flush")
    phone.double_tap(page.locator("#offer-1"), gap)
    phone.shows(-25, 30, 100, 30)
    assert [entry["type"] for entry in phone.stored().entries] == ["hand", "buy_back"]


def test_undo_is_not_restored_and_one_player_sits_out_but_a_digit_repeats(phone, gap):
    page = phone.start().page
    phone.type_hand("Anna", "5")
    phone.double_tap("Sits out", gap)
    phone.double_tap(page.locator("[data-key='2']"), gap)
    phone.keys("9")
    phone.save()
    phone.shows(0, 0, 22, 9)
    phone.double_tap("Undo", gap)
    phone.shows(0, 0, 0, 0)
    assert phone.stored().version == 2


def test_a_second_tap_that_drifts_chooses_nothing_in_the_menu_that_opened(phone, gap):
    page = phone.start().page
    with phone.finger_over(page.locator(".menu summary")) as finger:
        for drift, ms in ((-20, 0), (-28, gap)):
            finger.spot["y"] += drift
            finger.press(ms)
            finger.lift(ms)
    assert page.evaluate(
        "({ x, y }) => !!document.elementFromPoint(x, y).closest('a')", finger.spot
    )
    page.wait_for_timeout(500)
    expect(page.locator(".menu[open]")).to_be_visible()


def test_deleting_ends_on_the_table(phone, gap):
    page = phone.start(names=FOUR[:2]).go("/delete").page
    phone.double_tap(page.locator("main form button"), gap)
    expect(page.locator(".notice")).to_contain_text("deleted")
    expect(page.locator(".mishap")).to_have_count(0)
