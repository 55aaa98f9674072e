"""A form is posted once, and the answer that came is what shows."""

import pytest
from playwright.sync_api import expect

from tests.browser.playing import Phone


def posts_from(page):
    """The forms that go out from now on, by the script or by the browser itself."""
    posts = []

    def note(request):
        if request.method == "POST" and "summary" not in request.url:
            posts.append(request.url)

    page.on("request", note)
    return posts


def type_a_name_twice(phone):
    phone.page.goto(f"{phone.server.url}/new?game=yaniv")
    phone.page.fill("#name0", "Anna")
    phone.page.fill("#name1", "Anna")


def refuse_a_new_game_and_mend_it(phone):
    page = phone.page
    type_a_name_twice(phone)
    posts = posts_from(page)
    phone.tap(page.locator("#new-game .primary"))
    expect(page.locator("#name1[aria-invalid]")).to_be_focused()

    page.reload()
    expect(page.locator("#name1[aria-invalid]")).to_have_value("Anna")
    page.go_back()
    expect(page.locator("#name1:not([aria-invalid])")).to_have_value("Anna")
    page.go_forward()
    expect(page.locator("#name1[aria-invalid]")).to_have_value("Anna")
    assert len(posts) == 1

    # new_game.js offers one more name than is filled.
    page.wait_for_load_state()
    for place, name in enumerate(("Béla", "Csaba", "Dana"), 1):
        page.fill(f"#name{place}", name)
    expect(page.locator("#name4")).to_be_visible()
    phone.tap(page.locator("#new-game .primary"))
    phone.shows(0, 0, 0, 0)
    assert len(posts) == 2


@pytest.fixture
def phone(new_page, server):
    return Phone(new_page(), server)


def test_a_refused_form_is_posted_once_and_its_page_works(phone):
    refuse_a_new_game_and_mend_it(phone)


def test_an_answer_keeps_its_language_and_is_laid_out_in_standards_mode(new_page, server):
    type_a_name_twice(phone := Phone(new_page(locale="he"), server))
    title = phone.page.title()
    phone.tap(phone.page.locator("#new-game .primary"))
    expect(phone.page.locator("html[lang=he][dir=rtl] #name1[aria-invalid]")).to_be_visible()
    assert (phone.page.title(), phone.page.evaluate("document.compatMode")) == (title, "CSS1Compat")


def test_a_form_in_an_answer_goes_where_the_first_one_went(keeper):
    page = keeper.go("/add/join").page
    address, posts = page.url, posts_from(page)
    for taken, next_name in (("Anna", "Béla"), ("Béla", "Dana")):
        page.fill("#player", taken)
        with page.expect_navigation():
            keeper.tap("Save")
        expect(page.locator("#player[aria-invalid]")).to_have_value(taken)
        page.fill("#player", next_name)
    keeper.tap("Save")
    keeper.shows(0, 0, 0, 0)
    assert posts == [address] * 3


@pytest.mark.parametrize("status", [200, 403, 404])
def test_a_hotels_page_is_not_taken_for_an_answer(phone, status):
    hotel = {"status": status, "headers": {"X-Robots-Tag": "noindex"}, "body": "<h1>Log in</h1>"}
    type_a_name_twice(phone)
    phone.page.route("**/new?*", lambda route: route.fulfill(**hotel))
    phone.tap("Start the game")
    expect(phone.page.get_by_role("alert")).to_contain_text("No contact with the server")
    expect(phone.page.locator("#name1")).to_have_value("Anna")


def test_a_proxys_404_does_not_stop_the_outbox_or_end_the_game(keeper):
    page = keeper.page
    for address in ("**/hand", "**/poll?*"):
        page.route(address, lambda route: route.fulfill(status=404, body="No such site"))
    keeper.go().type_hand("Anna", "51223")
    keeper.save()
    expect(page.locator("body.offline #outbox li")).to_be_visible()
    expect(page.get_by_text("No such site")).to_have_count(0)
    page.unroute_all()
    keeper.shows(0, 12, 23)


def test_with_no_room_for_the_answer_its_fault_shows_under_the_form(phone):
    type_a_name_twice(phone)
    phone.page.evaluate("""() => {
        for (let size = 1 << 23; size > 100; size >>= 1) {
            try { sessionStorage[size] = "x".repeat(size); } catch {}
        }
    }""")
    phone.tap("Start the game")
    expect(phone.page.locator("#new-game + [role=alert]")).to_contain_text("Anna")


def test_with_no_answer_to_show_the_page_leads_home(phone, server):
    phone.page.goto(f"{server.url}/answer", wait_until="commit")
    expect(phone.page).to_have_url(f"{server.url}/")
