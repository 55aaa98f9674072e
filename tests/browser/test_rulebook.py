"""Searching the rulebook on a phone."""

import pytest
from playwright.sync_api import expect


def test_answers_come_while_typing_under_the_chosen_preset(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/rules/yaniv")
    page.get_by_role("link", name="Halving").click()
    box = page.get_by_label("Settle a quarrel")
    box.press_sequentially("exactly 100")
    first = page.locator("#answers article").first
    expect(first).to_contain_text("your total is halved")
    expect(page.locator("#found")).to_contain_text("Landing on an exact total")
    expect(box).to_be_focused()
    first.get_by_role("link").click()
    expect(page.locator("#landing")).to_be_in_viewport()


def test_the_search_works_without_javascript_and_fits_a_small_phone(server, new_page):
    page = new_page(java_script_enabled=False, viewport={"width": 320, "height": 568})
    page.goto(f"{server.url}/rules/buli")
    page.get_by_label("Settle a quarrel").fill("royal flush")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#answers h3").first).to_have_text("Royal flush")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize("kind", ["yaniv", "buli"])
def test_no_example_is_cut_off_by_large_text(server, new_page, kind):
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(f"{server.url}/rules/{kind}")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    overflows = "all => all.map(one => one.scrollWidth > one.clientWidth + 1)"
    assert set(page.locator(".rule, .example").evaluate_all(overflows)) == {False}
