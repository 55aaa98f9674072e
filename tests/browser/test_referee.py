import pytest
from playwright.sync_api import expect

from scorekeeper.rules.game import Game
from scorekeeper.store import Store
from scorekeeper.web.device import COOKIE


@pytest.fixture
def store(server):
    store = Store.open(server.database_url)
    yield store
    store.close()


def open_referee(page, server, store, kind):
    page.goto(f"{server.url}/language/en?next=/referee/{kind}")
    device = next(c["value"] for c in page.context.cookies() if c["name"] == COOKIE)
    stored = store.create_game(None, Game.start(kind, ["Anna", "Béla"]), device=device, key=kind)
    page.goto(f"{server.url}/g/{stored.id}/referee")
    return stored.id


def test_a_quarrel_is_typed_picked_ruled_on_and_pinned(server, store, new_page):
    page = new_page()
    game_id = open_referee(page, server, store, "buli")
    verdict, field = page.locator(".verdict"), page.get_by_role("textbox", name="The melds")

    field.fill("kőr 7, kőr 8, bananas")
    expect(page.locator("#under-cards")).to_contain_text("“bananas” is not a card")
    field.fill("kőr 7, kőr 8, dzsóker")
    expect(page.locator(".faces").get_by_role("img")).to_have_count(3)
    expect(verdict).to_have_text("The meld is legal.")
    expect(page.locator(".place small")).to_have_text("9♥")

    page.get_by_role("button", name="Pick").click()
    picker = page.get_by_role("dialog")
    expect(picker.get_by_role("button", name="Take back: 7 of hearts")).to_be_visible()
    for name in ("Next group", "5 of spades", "king of clubs", "5 of spades", "5 of diamonds"):
        picker.get_by_role("button", name=name, exact=True).click()
    picker.get_by_role("button", name="Take back: king of clubs").click()
    picker.get_by_role("button", name="Done").click()
    expect(field).to_have_value("7H 8H JK / 5S 5S 5D")
    expect(verdict).to_have_text("1 of these is not a meld.")
    expect(verdict).to_be_in_viewport()
    expect(page.locator(".fault").get_by_role("img")).to_have_accessible_name("5 of spades")

    # A look at the rule loses nothing.
    page.get_by_role("link", name="Sets Our reading").click()
    expect(page).to_have_url(f"{server.url}/g/{game_id}/rules#sets")
    page.go_back()
    page.get_by_role("button", name="Pin to the log").click()
    expect(page.get_by_text("The ruling is pinned")).to_be_visible()
    (pinned,) = store.game(game_id).game.entries
    assert pinned["asked"] == {"cards": "7H 8H JK / 5S 5S 5D"}

    # A ruling on other cards is not left standing when the network drops.
    page.context.set_offline(True)
    field.fill("7h 7s 7d")
    expect(page.locator("#answer")).to_contain_text("cannot be reached")
    expect(verdict).to_have_count(0)


def test_with_no_game_the_cards_follow_to_another_question_and_preset(server, new_page):
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(f"{server.url}/referee/yaniv")
    page.get_by_role("textbox").fill("3h 3s")
    page.get_by_role("link", name="Calling", exact=True).click()
    expect(page.locator(".verdict")).to_have_text("The hand is worth 6, and may call Yaniv.")
    page.get_by_text("Referee for Yaniv").click()
    page.get_by_role("link", name="Quick").click()
    expect(page.locator(".verdict")).to_have_text("The hand is worth 6, and may not call.")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_with_javascript_off(server, store, new_page):
    page = new_page(java_script_enabled=False)
    game_id = open_referee(page, server, store, "yaniv")
    expect(page.get_by_role("button", name="Pick")).to_have_count(0)
    page.get_by_role("textbox").fill("QS KS AS")
    page.get_by_role("button", name="Ask the referee").click()
    expect(page.locator(".ruling")).to_contain_text("The ace is low")
    page.get_by_role("button", name="Pin to the log").click()
    expect(page.get_by_text("The ruling is pinned")).to_be_visible()
    assert store.game(game_id).game.version == 1
