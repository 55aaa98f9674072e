"""What one phone can do with no network, and the ways to the edition and away from it."""

from io import BytesIO
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from scorekeeper.words import LANGUAGES
from tests.browser.https_proxy import HttpsProxy, trusting_flag
from tests.browser.playing import Phone, look_at
from tests.browser.pocket.installed import PATIENCE, Pocket, under_a_subpath
from tests.browser.test_forms import refuse_a_new_game_and_mend_it
from tests.browser.test_sheets import export_link
from tests.sheets.long_games import SAMPLES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser(launch):
    with launch(trusting_flag()) as browser:
        yield browser


def import_file(page, url, file):
    page.goto(f"{url}/import")
    page.locator("[type=file]").set_input_files(file)
    with page.expect_navigation():
        look_at(page.locator("main .button.primary")).click()
    with page.expect_navigation():
        look_at(page.locator("main .button.primary")).click()
    return page.url


def download(page, link, folder):
    page.wait_for_timeout(500)  # sooner is a double tap, or a burst that Chromium stops
    with page.expect_download() as started:
        look_at(link).click()
    started.value.save_as(file := folder / started.value.suggested_filename)
    return file


@under_a_subpath
def test_every_export_in_every_language_and_each_import(phone, pocket, tmp_path):
    page = phone.page
    game = import_file(page, pocket.url, SAMPLES / "buli-format-1.json")
    result = page.locator(".final").inner_text()
    for language in LANGUAGES:
        page.goto(f"{pocket.url}/language/{language}")
        page.goto(f"{game}/export")
        assert page.locator("html").get_attribute("lang") == language
        files = [
            download(page, export_link(page, format), tmp_path / language)
            for format in ("pdf", "xlsx", "csv", "json", "blank")
        ]
        assert {file.suffix for file in files} >= {".pdf", ".xlsx", ".csv", ".json"}
        printed = PdfReader(BytesIO(files[0].read_bytes())).pages[0].extract_text()
        assert "Béla" in printed
        page.goto(game)
        look_at(page.locator("#result a[href*=picture]")).click()
        expect(
            page.locator("main img[src^='data:'], main img[src^='blob:'], canvas").first
        ).to_be_attached()
    page.goto(f"{pocket.url}/language/en")
    for file in (tmp_path / "he").iterdir():
        if file.suffix in (".xlsx", ".csv", ".json"):
            import_file(page, pocket.url, file)
            assert page.locator(".final").inner_text() == result, file.name


def test_a_backup_goes_to_a_server_and_comes_back_with_its_new_hand(
    phone, pocket, server, new_page, tmp_path
):
    phone.start("buli", unit=10).hand("Anna", "12>238", "rummy")
    phone.go("/money").press(phone.page.get_by_role("button", name="Mark all as paid"))
    phone.page.goto(f"{pocket.url}/")
    backup = download(phone.page, phone.page.get_by_role("link", name="Back up"), tmp_path / "bus")

    at_the_club = Phone(page := new_page(), server)
    table = import_file(page, server.url, backup)
    at_the_club.tap(page.locator("main a[href*='/g/']").first)
    at_the_club.shows(-10, 12, 23, 8)
    page.goto(f"{table}/money")
    expect(page.get_by_text("All square")).to_be_visible()
    page.go_back()
    at_the_club.hand("Béla", "202020", "rummy")
    page.goto(table)
    look_at(page.locator("#settings summary")).click()
    later = download(page, page.locator("[download][href$='table.json']"), tmp_path / "club")

    import_file(phone.page, pocket.url, later)
    phone.go().shows(10, 2, 43, 28)
    assert phone.stored().version == 2
    phone.go("/money")
    expect(phone.page.locator(".transfers li").first).to_contain_text("pays Béla")


def test_every_screen_opens_and_none_offers_another_phone(phone, pocket):
    page = phone.start("buli", unit=10).page
    phone.hand("Anna", "12>238", "rummy")
    crawl = """async (home) => {
        const statuses = {}, waiting = [home];
        for (let url; (url = waiting.shift()); ) {
            const screen = new URL(url).pathname.replace(/\\d+$/, "");
            if (screen in statuses || /language|licences/.test(screen)) continue;
            const reply = await fetch(url);
            statuses[screen] = reply.status;
            const page = new DOMParser().parseFromString(await reply.text(), "text/html");
            for (const link of page.querySelectorAll("[href^='/'], [src^='/']")) {
                waiting.push(link.href ?? link.src);
            }
        }
        return statuses;
    }"""
    statuses = page.evaluate(crawl, f"{pocket.url}/")
    assert {screen for screen, status in statuses.items() if status != 200} == set()
    screens = {screen.rpartition("/")[2] for screen in statuses}
    assert screens >= {"money", "standings", "referee", "rules", "chart", "manifest.webmanifest"}
    assert not screens & {"share", "seat"}
    page.goto(f"{pocket.url}/j/someones-link")
    expect(page.get_by_text("To let other phones follow a game")).to_be_visible()


@under_a_subpath
def test_it_is_installable_asks_to_be_kept_and_warns_an_iphone(host, pocket, new_page):
    page, outside = new_page(locale="he-IL"), []
    page.context.on("request", lambda r: r.url.startswith(host.url) or outside.append(r.url))
    page.add_init_script("""
        navigator.standalone = false;
        navigator.storage.persist = async () => !(window.askedToPersist = true);
    """)
    host.breaks = lambda path: path.endswith(".bin")
    page.goto(f"{host.url}/")
    expect(page.locator("[lang=he] [data-pocket=iphone]")).to_be_visible()
    host.breaks = lambda path: False
    pocket.install(page, stop_host=False)
    expect(page.locator("[data-pocket=iphone]")).to_be_visible()
    expect(page.locator("#on-this-phone [data-if-erasable]")).to_be_visible()
    assert page.evaluate("askedToPersist")

    devtools = page.context.new_cdp_session(page)
    manifest = devtools.send("Page.getAppManifest")
    assert (manifest["manifest"]["startUrl"], manifest["errors"]) == (f"{host.url}/", [])
    obstacles = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {obstacle["errorId"] for obstacle in obstacles} <= {"in-incognito"}
    look_at(page.locator("#on-this-phone [href*=licences]")).click()
    for licence in ("MPL-2.0.txt", "GPL-3.0.txt", "HarfBuzz.txt", "htmx-LICENSE"):
        expect(page.get_by_role("link", name=licence).first).to_be_visible()
    assert outside == []


@under_a_subpath
def test_forwarded_rules_open_on_a_phone_that_has_never_had_the_app(pocket, new_page):
    page = new_page()
    page.context.set_default_timeout(PATIENCE)
    page.goto(f"{pocket.url}/?open=/rules/buli?preset=kis_buli")
    page.wait_for_url(f"{pocket.url}/rules/buli?preset=kis_buli")
    assert page.locator("[data-share] input").input_value() == (
        f"{pocket.url}/?open=/rules/buli?preset%3Dkis_buli"
    )


def test_a_server_under_https_and_a_subpath_offers_it(built, start_server, new_page, tmp_path):
    flags = ("--trusted-proxies", "1", "--public-url", "https://laptop.test/club")
    proxy = HttpsProxy(server := start_server("--pocket", str(built), *flags))
    try:
        page = new_page()
        page.context.set_default_timeout(PATIENCE)
        page.goto(f"{server.url}/club/")
        expect(page.get_by_text("Use it without a connection")).to_have_count(0)
        page.goto(f"{proxy.url}/club/")
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        at_the_club = Phone(page, SimpleNamespace(url=f"{proxy.url}/club")).start()
        page.goto(f"{proxy.url}/club/")
        at_the_club.tap("Use it without a connection")
        page.locator("#on-this-phone").wait_for()
        assert page.url == f"{proxy.url}/club/pocket/"

        pocket = Pocket(proxy, tmp_path)
        pocket.url = f"{proxy.url}/club/pocket"
        pocket.wait_for_downloads(page)
        phone = Phone(page, pocket).start()
        at_the_club.go()
        proxy.network = "down"
        at_the_club.type_hand("Anna", "3101010")
        at_the_club.save()
        expect(page.locator("#outbox li")).to_have_count(1)

        # The two editions share the browser's storage, but not their waiting hands.
        phone.go().hand("Anna", "512238")
        expect(page.locator("#outbox")).to_be_hidden()
        assert page.evaluate("fetch(`${location.href}/sheet.pdf`).then(({ ok }) => ok)")
        proxy.network = "up"
        at_the_club.go().shows(0, 10, 10, 10)
    finally:
        proxy.close()


@under_a_subpath
def test_a_refused_form_is_posted_once_and_its_page_works(phone):
    refuse_a_new_game_and_mend_it(phone)
