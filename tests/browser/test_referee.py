import pytest
from playwright.sync_api import expect

from scorekeeper.rules.game import Game
from scorekeeper.store import Store
from scorekeeper.web.device import COOKIE
from tests.browser.playing import look_at


@pytest.fixture
def store(server):
    store = Store.open(server.database_url)
    yield store
    store.close()


def open_referee(page, server, store, game_type):
    page.goto(f"{server.url}/language/en?next=/new")
    device = next(c["value"] for c in page.context.cookies() if c["name"] == COOKIE)
    stored = store.games.create(
        None, Game.start(game_type, ["Anna", "Béla"]), device=device, key=game_type
    )
    page.goto(f"{server.url}/g/{stored.id}/referee")
    return stored.id


def test_a_quarrel_is_typed_picked_ruled_on_and_pinned(server, store, new_page):
    page = new_page()
    game_id = open_referee(page, server, store, "buli")
    verdict, field = page.locator(".verdict"), page.get_by_role("searchbox")

    field.fill("kőr 7, kőr 8, bananas")
    expect(page.locator("#answer")).to_contain_text("“bananas” may change the answer")
    field.fill("kőr 7, kőr 8, dzsóker")
    expect(page.locator(".laid, .faces").get_by_role("img")).to_have_count(3)
    expect(verdict).to_have_text("Yes: a run.")
    expect(page.locator(".place small")).to_have_text("9♥")

    look_at(page.get_by_role("button", name="Cards")).click()
    picker = page.get_by_role("dialog")
    expect(picker.get_by_role("button", name="Take back: 7 of hearts")).to_be_visible()
    for name in ("Next group", "5 of spades", "king of clubs", "5 of spades", "5 of diamonds"):
        look_at(picker.get_by_role("button", name=name, exact=True)).click()
    look_at(picker.get_by_role("button", name="Take back: king of clubs")).click()
    look_at(picker.get_by_role("button", name="Done")).click()
    expect(field).to_have_value("7H 8H JK / 5S 5S 5D")
    expect(verdict).to_contain_text("is no meld.")
    expect(verdict).to_be_in_viewport()
    expect(page.locator(".fault").get_by_role("img")).to_have_accessible_name("5 of spades")

    # A look at the rule loses nothing.
    look_at(page.get_by_role("link", name="Sets Our reading")).click()
    expect(page).to_have_url(f"{server.url}/g/{game_id}/rules?game=buli#sets")
    page.go_back()
    look_at(page.get_by_role("button", name="Pin to the log")).click()
    expect(page.get_by_text("The ruling is pinned")).to_be_visible()
    (pinned,) = store.games.get(game_id).game.entries
    assert pinned["asked"] == {"cards": "7H 8H JK / 5S 5S 5D"}

    # A ruling on other cards is not left standing when the network drops.
    page.context.set_offline(True)
    field.fill("7h 7s 7d")
    expect(page.locator("#answer")).to_contain_text("cannot be reached")
    expect(verdict).to_have_count(0)


def test_with_no_game_the_cards_follow_to_another_question_and_preset(server, new_page):
    page = new_page(viewport={"width": 320, "height": 568})
    page.goto(f"{server.url}/referee/yaniv")
    page.get_by_role("searchbox").fill("3h 3s")
    look_at(page.get_by_role("link", name="May this hand call Yaniv?")).click()
    expect(page.locator(".verdict")).to_contain_text("Yes: it is worth 6")
    look_at(page.get_by_text("Yaniv, by the usual rules")).click()
    look_at(page.get_by_role("link", name="Quick")).click()
    expect(page.locator(".verdict")).to_contain_text("No: it is worth 6")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_on_a_slow_link_the_old_cards_cannot_be_pinned(server, store, new_page):
    page = new_page()
    game_id = open_referee(page, server, store, "yaniv")
    field, pin = page.get_by_role("searchbox"), page.locator("#answer form button")
    field.fill("5h 6h 7h")
    expect(pin).to_be_enabled()
    held = []
    page.route("**/referee?live=1*", lambda route: held.append(route))
    with page.expect_request("**/referee?live=1*"):
        field.fill("5h 6h 8h")
    expect(pin).to_be_disabled()
    page.unroute_all()
    field.press("Enter")
    look_at(pin).click()
    expect(page.get_by_text("The ruling is pinned")).to_be_visible()
    assert [entry["asked"] for entry in store.games.get(game_id).game.entries] == [
        {"cards": "5H 6H 8H"}
    ]


@pytest.mark.parametrize("language", ["en", "he", "hu"])
def test_the_answer_and_the_lesson_are_on_the_first_screen(server, new_page, language):
    page = new_page(viewport={"width": 390, "height": 664}, locale=language)
    for path, shown in {
        "referee/yaniv?text=is 5h 6h joker ok": ".ruling .rows",
        "referee/yaniv?text=two people assaf me, do I get 60": ".in-short",
        "referee/buli?text=4H 5H 6H 9S 9D 9C JC QC JK 2D": ".ruling .rows",
        "referee/buli?text=5H 6H JK / 9S 9D JK / 7H 7H 7S / 2D": ".more",
        "referee/buli?text=5h 6h 7h, 9s 9d 9c, jc qc": ".more",
        "referee/buli?text=qh kh ah as 2s 3s 4s 5c 5d 5s": ".more",
        "referee/yaniv?text=I already threw, can I call with ah 2s": ".unsure",
        "referee/yaniv?q=showdown&caller=A 4&others=2 3/23": ".verdict",
        "rules/yaniv": ".lesson",
        "rules/buli": ".lesson",
    }.items():
        page.goto(f"{server.url}/{path}")
        expect(page.locator(shown).first).to_be_in_viewport(ratio=1)


def test_picked_cards_go_after_a_sentence_and_leave_it_as_it_is(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/referee/yaniv?text=he threw 5h 6h 7h, can I take")
    with page.expect_response("**/cards?*"):
        look_at(page.get_by_role("button", name="Cards")).click()
    expect(page.locator(".picked button")).to_have_count(0)
    for name in ("7 of hearts", "Done"):
        look_at(page.get_by_role("dialog").get_by_role("button", name=name, exact=True)).click()
    expect(page.get_by_role("searchbox")).to_have_value("he threw 5h 6h 7h, can I take 7H")
    expect(page.locator(".verdict")).to_contain_text("Yes: from a run")


def test_a_double_tap_gives_one_penalty(server, store, new_page):
    page = new_page()
    game_id = open_referee(page, server, store, "yaniv")
    page.get_by_role("searchbox").fill("Béla said Yaniv with 8 by mistake")
    look_at(page.get_by_role("button", name="Give Béla 30")).dblclick()
    expect(page).to_have_url(f"{server.url}/g/{game_id}")
    assert store.games.get(game_id).game.state.totals == {"Anna": 0, "Béla": 30}


def test_a_house_rule_is_shown_only_while_it_applies(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/new?game=yaniv")
    look_at(page.locator("#summary")).click()
    for shown, key, value in (("hand_count", "ending", "hands"), ("landing_own", "landing", "own")):
        expect(page.locator(f"#{shown}")).to_be_hidden()
        page.select_option(f"#{key}", value)
        expect(page.locator(f"#{shown}")).to_be_visible()
    page.fill("#limit", "")
    expect(page.locator("#out_when")).to_be_hidden()
    look_at(page.get_by_label("Quick")).click()
    expect(page.locator("#out_when")).to_be_visible()
    expect(page.locator("#hand_count")).to_be_hidden()


def test_with_javascript_off(server, store, new_page):
    page = new_page(java_script_enabled=False)
    game_id = open_referee(page, server, store, "yaniv")
    expect(page.get_by_role("button", name="Cards")).to_have_count(0)
    page.get_by_role("searchbox").fill("QS KS AS")
    look_at(page.get_by_role("button", name="Ask")).click()
    expect(page.locator(".ruling")).to_contain_text("the ace is low")
    look_at(page.get_by_role("button", name="Pin to the log")).click()
    expect(page.get_by_text("The ruling is pinned")).to_be_visible()
    assert store.games.get(game_id).game.version == 1
