"""Under HTTPS the app installs, opens offline and keeps the screen awake."""

import time

import pytest
from playwright.sync_api import expect

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from tests.browser.https_proxy import HttpsProxy, trusting_flag
from tests.browser.playing import Phone, look_at

pytestmark = pytest.mark.slow

HAND = {"type": "hand", "caller": "Anna", "totals": {"Anna": 5, "Béla": 37}}
KEPT = """async ([path, text]) =>
    (await (await caches.match(path, {ignoreVary: true}))?.text())?.includes(text) ?? false"""
AGE_THE_SCRIPTS = r"""async () => {
    const files = await caches.open("files-1");
    for (const request of await files.keys()) {
        const other = request.url.replace(/\/js\/\w+\//, "/js/other/");
        const response = await files.match(request, {ignoreVary: true});
        await files.delete(request, {ignoreVary: true});
        await files.put(other, response);
    }
}"""
# Headless Chromium has no screen to hold, so this stands in for the lock that it would grant.
WATCH_LOCKS = """window.locks = [];
    navigator.wakeLock.request = async (type) => {
        const lock = Object.assign(new EventTarget(), {type});
        locks.push(lock);
        return lock;
    };"""


@pytest.fixture(scope="module")
def browser(launch):
    with launch(trusting_flag()) as browser:
        yield browser


@pytest.fixture
def proxy(start_server):
    proxy = HttpsProxy(start_server())
    yield proxy
    proxy.close()


@pytest.fixture
def store(proxy):
    with Store.open(proxy.behind.database_url) as store:
        yield store


@pytest.fixture
def stored(store):
    return store.games.create(None, Game.start("yaniv", ["Anna", "Béla"]), device="host", key="k")


@pytest.fixture
def link(proxy, store, stored):
    return f"{proxy.url}/j/{store.links.of_table(stored.table_id, Role.KEEPER)[Role.KEEPER]}"


def wait_until_kept(page, path, text=""):
    deadline = time.monotonic() + 20
    while not page.evaluate(KEPT, [path, text]):
        assert time.monotonic() < deadline, f"{path} was not kept"
        page.wait_for_timeout(50)


def test_it_opens_offline_on_the_last_scoreboard_and_the_rulebook(
    proxy, store, stored, link, new_page
):
    board = f"/g/{stored.id}"
    page = new_page()
    page.goto(link)
    wait_until_kept(page, "/rules/buli")
    # A hand from another phone arrives by polling, with no page load.
    change_count = store.entries.append(stored.id, HAND, seen=0, key="hand").stored.change_count
    wait_until_kept(page, board, f'data-change-count="{change_count}"')
    phone = page.context
    phone.new_cdp_session(page).send("Network.clearBrowserCache")
    page.close()

    proxy.network = "down"
    page = phone.new_page()
    page.goto(proxy.url)
    assert page.url == proxy.url + board
    expect(page.locator("main")).to_contain_text("37")
    expect(page.locator("header.bar")).to_have_css("display", "flex")
    look_at(page.get_by_role("link", name="Referee", exact=True)).click()
    expect(page.locator("#assaf")).to_be_visible()
    look_at(page.get_by_role("link", name="Sheet", exact=True)).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("No connection")
    look_at(page.get_by_role("link", name="Rules: Buli")).click()
    expect(page.locator("#piccolo")).to_be_visible()

    proxy.network = "hung"
    page.goto(proxy.url + board)
    expect(page.locator("main")).to_contain_text("37")

    proxy.network = "up"
    proxy.behind.stop()
    page.goto(proxy.url + board)
    expect(page.locator("main")).to_contain_text("37")


def test_another_versions_scripts_serve_offline_and_are_replaced_online(
    proxy, stored, link, new_page
):
    page = new_page()
    page.goto(link)
    wait_until_kept(page, "/rules/buli")
    page.evaluate(AGE_THE_SCRIPTS)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    proxy.network = "down"
    page.goto(f"{proxy.url}/g/{stored.id}")
    phone = Phone(page, proxy)
    phone.type_hand("Anna", "537")
    phone.save()
    expect(page.locator("#outbox li")).to_have_count(1)

    proxy.network = "up"
    page.reload()
    phone.shows(0, 37)
    script = page.get_attribute("script[src$='/scoreboard.js']", "src")
    wait_until_kept(page, script)
    assert not page.evaluate(KEPT, ["/static/js/other/scoreboard.js", ""])


def test_a_phone_that_has_lost_its_grant_loses_its_copy(proxy, store, stored, link, new_page):
    page = new_page()
    page.goto(link)
    wait_until_kept(page, "/rules/buli")
    store.links.replace(stored.table_id, Role.KEEPER, "host")
    assert page.reload().status == 404
    proxy.network = "down"
    page.goto(f"{proxy.url}/g/{stored.id}")
    expect(page.get_by_role("heading", level=1)).to_have_text("No connection")


def test_it_is_installable_and_keeps_the_screen_awake(proxy, link, new_page):
    page = new_page()
    page.add_init_script(WATCH_LOCKS)
    page.goto(link)
    devtools = page.context.new_cdp_session(page)
    manifest = devtools.send("Page.getAppManifest")
    assert (manifest["url"], manifest["errors"]) == (f"{proxy.url}/manifest.webmanifest", [])
    obstacles = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    # Every Playwright context is a private window.
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}

    assert page.evaluate("locks.map((lock) => lock.type)") == ["screen"]
    page.evaluate("locks[0].onrelease(), document.dispatchEvent(new Event('visibilitychange'))")
    assert page.evaluate("locks.length") == 2
    page.goto(proxy.url)
    assert page.evaluate("locks.length") == 0


@pytest.mark.parametrize("by", ["this phone", "its table", "another phone"])
def test_a_deleted_game_does_not_reopen_from_the_offline_copy(
    proxy, store, stored, link, new_page, by
):
    board, page = f"/g/{stored.id}", new_page()
    page.goto(link)
    wait_until_kept(page, "/rules/buli")
    wait_until_kept(page, board)
    if by == "another phone":
        store.games.delete(stored.id)
    else:
        page.goto(f"{proxy.url}{board if by == 'this phone' else f'/t/{stored.table_id}'}/delete")
        look_at(page.locator("button.danger")).click()
        expect(page.get_by_text("is deleted.")).to_be_visible()
    deadline = time.monotonic() + 20
    while page.evaluate(KEPT, [board, ""]):
        assert time.monotonic() < deadline, "the copy is still there"
        page.wait_for_timeout(50)
