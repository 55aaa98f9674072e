"""A first visit and a reopening take names before Python is up, and every wait shows."""

import pytest
from playwright.sync_api import expect

from scorekeeper.pocket.build.site import first_download
from tests.browser.playing import Phone, look_at
from tests.browser.pocket.installed import PATIENCE, pieces, release_in, under_a_subpath

pytestmark = pytest.mark.slow

BUDGET = 10_000_000
CHAT_APP = (
    "Mozilla/5.0 (Linux; Android 14; Pixel 8; wv) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Version/4.0 Chrome/130.0.0.0 Mobile Safari/537.36 [FB_IAB/FB4A;FBAV/480.0.0.0;]"
)
# Python cannot start without its packs, which the worker reads from its cache.
HOLD_THE_PACKS = """() => {
    const { match } = CacheStorage.prototype;
    const let_go = new Promise((resolve) => (self.letPythonStart = resolve));
    CacheStorage.prototype.match = async function (url, options) {
        if (url.endsWith(".bin")) await let_go;
        return match.call(this, url, options);
    };
}"""


@pytest.fixture
def visitor(new_page, pocket):
    """Opens a phone that has never had the app."""

    def visitor(**options):
        page = new_page(**options)
        pocket.context = page.context
        page.context.set_default_timeout(PATIENCE)
        return Phone(page, pocket)

    return visitor


def wait_for_its_script(new_game):
    """Playwright counts index.html as loaded, before it has become the page."""
    expect(new_game.locator(".players details")).to_have_count(0)


def type_names(page, *names):
    expect(page.locator("#name0")).to_be_focused()
    wait_for_its_script(page)
    page.keyboard.type("\n".join(names))


def typed(page):
    return [name for name in map(page.input_value, ("#name0", "#name1", "#name2")) if name]


@under_a_subpath
def test_names_outlast_a_language_a_game_and_the_worker_and_start_waits(host, pocket, visitor):
    host.waits = lambda path: path == "service-worker.js" or path.endswith(".bin")
    page = (phone := visitor()).page
    page.goto(f"{host.url}/")
    phone.tap(page.locator(".kinds a[href$=buli]"))
    type_names(page, "Anna", "נועה")
    phone.tap(page.locator(".menu summary"))
    phone.tap("עברית")
    expect(page.locator("html")).to_have_attribute("dir", "rtl")
    phone.tap(page.locator("[data-switch] a[href$=yaniv]"))
    expect(page.locator("#new-game[action$=yaniv]")).to_be_visible()
    wait_for_its_script(page)
    phone.tap(page.locator(".up-front .chip[value='100']"))
    phone.tap(page.locator("#new-game .primary"))
    expect(page.locator("#progress [data-stage=downloading]")).to_be_visible()
    expect(page.locator(".start-waits")).to_be_visible()
    assert not page.evaluate("navigator.serviceWorker.controller")

    host.waits = lambda path: path in pieces(host.folder, "app")
    expect(page.locator("#progress [data-total]")).to_have_text(
        f"{first_download(release_in(host.folder)) / 1e6:.1f}"
    )
    assert page.url == f"{host.url}/new?game=yaniv"
    # Typing on takes the tap back.
    page.locator("#name2").press_sequentially("Cs")
    expect(page.locator("#progress [data-said]")).to_be_hidden()
    host.waits = lambda path: False
    pocket.wait_for_python(page)
    page.keyboard.type("aba")
    assert typed(page) == ["Anna", "נועה", "Csaba"]
    phone.tap(page.locator("#new-game .primary"))

    expect(page.locator("#board")).to_be_visible()
    phone.game_id = page.url.rpartition("/")[2]
    assert page.locator("html").get_attribute("lang") == "he"
    assert (phone.stored().names, phone.stored().rules.get("limit")) == (
        ("Anna", "נועה", "Csaba"),
        100,
    )
    assert host.refused == []


@under_a_subpath
def test_a_first_download_resumes_and_a_game_needs_no_more_than_it(built, host, visitor):
    broken, later = pieces(built, "libraries")[0], pieces(built, "later")
    host.breaks = lambda path: path in (broken, *later)
    page = (phone := visitor()).page
    page.goto(f"{host.url}/")
    expect(page.get_by_text("The download broke off")).to_be_visible()
    done, total = (page.locator("progress").evaluate(f"b => b.{n}") for n in ("value", "max"))
    assert 0 < done < total == first_download(release_in(built))
    expect(page.locator("[data-pocket=incomplete]")).to_be_hidden()

    phone.tap(page.locator(".kinds a[href$=buli]"))
    type_names(page, "Anna", "Béla")
    page.reload()
    expect(page.locator("#name1")).to_have_value("Béla")
    phone.double_tap(page.locator("#new-game .primary"))
    host.breaks = lambda path: path in later
    expect(page.locator("#board")).to_be_visible()
    phone.game_id = page.url.rpartition("/")[2]
    first = [path for path, _size in host.sent if path.endswith(".bin")]
    assert sorted(first) == sorted(pieces(built, "runtime", "libraries", "app"))
    assert sum(size for _path, size in host.sent) <= BUDGET

    phone.hand("Anna", "23", "rummy")
    for screen in ("sheet", "referee", "rules?text=joker", "money", "log", "chart", "export"):
        assert page.goto(f"{host.url}/g/{phone.game_id}/{screen}").ok, screen
    look_at(page.get_by_role("link", name="Export")).click()
    expect(page.get_by_text("has not finished downloading")).to_be_visible()
    page.goto(f"{host.url}/")
    expect(page.locator("[data-pocket=incomplete]")).to_be_visible()
    expect(page.get_by_text("Also in play")).to_have_count(0)

    host.breaks, host.waits = (lambda path: False), (lambda path: path == later[-1])
    with page.expect_download() as download:
        look_at(phone.go("/export").page.get_by_role("link", name="Export")).click()
        expect(page.locator("#progress [data-stage=downloading]")).to_be_visible()
        host.waits = lambda path: False
    assert download.value.path().read_bytes().startswith(b"%PDF")
    expect(page.locator("#progress [data-said]")).to_be_hidden()


def test_a_tap_before_the_pages_own_scripts_is_not_sent_to_the_host(host, visitor):
    host.waits = lambda path: path == "pocket/page/pocket.js"
    page = visitor().page
    page.goto(f"{host.url}/", wait_until="commit")
    page.locator(".kinds a").first.click()
    page.fill("#name0", "Anna")
    page.locator("#new-game .primary").click()
    host.waits = lambda path: False
    wait_for_its_script(page)
    assert (typed(page), host.refused) == (["Anna"], [])


def test_a_stake_that_was_chosen_before_the_worker_is_worded_once_python_is_up(host, visitor):
    host.waits = lambda path: path == "service-worker.js"
    page = (phone := visitor()).page
    page.goto(f"{host.url}/?open=/new?game=buli")
    type_names(page, "Anna")
    phone.tap(page.locator(".field:has([name=unit]) .chip[value='10']"))
    expect(page.locator("#summary")).to_be_hidden()
    host.waits = lambda path: False
    expect(page.locator("#summary")).to_contain_text("Buy-back: 30 Ft")
    expect(page.locator("#summary")).to_be_visible()
    expect(page.locator("[name=prize_units] option:checked")).to_contain_text("100 Ft")


def test_no_two_first_visits_share_a_key(host, visitor):
    """A new table's ids may be made from its form's key."""
    host.waits = lambda path: path == "service-worker.js"
    pages = [visitor().page for _ in range(2)]
    for page in pages:
        page.goto(f"{host.url}/?open=/new?game=yaniv")
    assert len({page.input_value("[name=key]") for page in pages}) == 2


def test_reopened_it_takes_the_tables_names_before_python_is_up(phone, pocket):
    page = phone.start(names=("Anna", "Béla"), limit=30).page
    phone.hand("Anna", "537")
    expect(page.locator("h1")).to_have_text("Anna wins.")
    pocket.wait_for_opening_pages(page)
    page.goto("about:blank")
    pocket.stop_worker(page)

    page.goto(f"{pocket.url}/")
    expect(page.get_by_text("Ready for flight mode")).to_be_visible()
    worker = page.context.service_workers[-1]
    assert worker.evaluate("performance.getEntriesByType('mark').length") == 0
    worker.evaluate(HOLD_THE_PACKS)
    phone.tap(page.locator(".kinds a[href*=yaniv]"))
    page.fill("#name2", "Csaba")
    assert typed(page) == ["Anna", "Béla", "Csaba"]
    phone.tap(page.locator("#new-game .primary"))
    expect(page.locator("#progress").get_by_text("Starting up…")).to_be_visible()
    worker.evaluate("letPythonStart()")
    phone.shows(0, 0, 0)
    page.goto(f"{pocket.url}/")
    expect(page.locator("a[href*='/t/']:not([download])")).to_have_count(1)


def test_a_start_that_is_given_up_says_so_where_the_player_is_looking(pocket, new_page):
    phone = Phone(pocket.install(new_page(viewport={"width": 390, "height": 664})), pocket)
    page = phone.start(names=("Anna", "Béla")).page
    pocket.wait_for_opening_pages(page)
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    pocket.stop_worker(page)
    page.evaluate("fetch('/static/css/base.css')")
    (worker := page.context.service_workers[-1]).evaluate(HOLD_THE_PACKS)
    page.clock.install()
    page.goto(f"{pocket.url}/new")
    page.fill("#name0", "Csaba")
    page.fill("#name1", "Dana")
    phone.tap(page.locator("#new-game .primary"))
    expect(page.locator("#progress").get_by_text("Starting up…")).to_be_visible()
    page.clock.fast_forward(31_000)
    expect(page.get_by_text("much longer than it should")).to_be_visible()
    expect(page.get_by_text("try again in a moment")).to_be_in_viewport(ratio=1)
    worker.evaluate("letPythonStart()")
    pocket.wait_for_python(page)
    phone.tap(page.locator("#new-game .primary"))
    phone.shows(0, 0)


def test_after_a_lock_the_referee_and_a_link_show_their_wait(phone, pocket):
    page = phone.start().go("/referee").page
    pocket.wait_for_opening_pages(page)
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    pocket.stop_worker(page)
    page.evaluate("fetch('/static/css/base.css')")
    worker = page.context.service_workers[-1]
    worker.evaluate(HOLD_THE_PACKS)
    starting = page.locator("#progress").get_by_text("Starting up…")

    page.locator("#question [name=text]").fill("8h 8s 8d")
    expect(starting).to_be_visible()
    assert page.evaluate("htmx.config.timeout") == 0
    worker.evaluate("letPythonStart()")
    expect(page.locator(".verdicts")).to_be_visible()
    expect(starting).to_be_hidden()

    # Playwright cannot look at a page that is being left, so the page itself watches.
    pocket.outdate_opening_pages(page)
    pocket.stop_worker(page)
    page.evaluate("fetch('/static/css/base.css')")
    worker.evaluate(HOLD_THE_PACKS)
    page.evaluate("""() => setInterval(() => {
        if (document.querySelector("#progress").innerText.includes("Starting up")) console.log("");
    }, 50)""")
    with page.expect_console_message():
        page.evaluate("document.querySelector('.brand').click()")
    worker.evaluate("letPythonStart()")
    expect(page.get_by_text("Carry on")).to_be_visible()


def test_a_forced_reload_never_shows_the_empty_home_of_a_first_visit(pocket, new_page):
    page = Phone(pocket.install(new_page(), stop_host=False), pocket).start().page
    page.goto(f"{pocket.url}/")
    pocket.host.sent.clear()
    with page.expect_navigation():
        page.context.new_cdp_session(page).send("Page.reload", {"ignoreCache": True})
    expect(page.get_by_text("Carry on")).to_be_visible()
    drawn = [path for path, _size in pocket.host.sent if "drawn/" in path]
    assert drawn == ["pocket/drawn/en/waiting.html"]


@under_a_subpath
def test_a_chat_apps_browser_is_offered_the_real_one_before_the_download(host, visitor):
    page, link = visitor(user_agent=CHAT_APP).page, f"{host.url}/?open=/rules/buli#jokers"
    page.goto(link)
    expect(page.get_by_role("link", name="Open in my browser")).to_have_attribute(
        "href", f"intent{link.removeprefix('http')}#Intent;scheme=http;end"
    )
    assert page.input_value("#link") == link
    assert not [path for path, _size in host.sent if "worker" in path or ".bin" in path]
    page.get_by_role("button", name="Go on here anyway").click()
    page.wait_for_url(f"{host.url}/rules/buli#jokers")
    expect(page.get_by_text("Play by these rules")).to_be_visible()


def test_a_browser_with_no_service_worker_is_told_so_before_any_name_is_typed(host, visitor):
    page = visitor().page
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.goto(f"{host.url}/")
    expect(page.get_by_text("This browser cannot keep the app")).to_be_visible()
    expect(page.locator(".kinds")).to_have_count(0)
