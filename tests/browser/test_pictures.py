"""The picture of a result, and downloads in an app on an iPhone's home screen."""

import struct

from tests.browser.playing import look_at
from tests.browser.test_sheets import export_link, import_file
from tests.sheets.long_games import SAMPLES
from tests.sheets.test_homemade import HOME_SHEETS

# Chromium on Linux has no share sheet. `late` is how many taps Safari would find stale.
SHARE_SHEET = """
    window.shared = [];
    window.late = 0;
    navigator.canShare = () => true;
    navigator.share = async ({ files: [file], text }) => {
        if (window.late-- > 0) throw new DOMException("", "NotAllowedError");
        window.text = text;
        window.shared.push([file.name, file.type, file.size > 1000]);
    };
"""


def shared(page):
    page.locator("html").evaluate(
        "() => new Promise((done) => setInterval(() => window.shared.length && done(), 20))"
    )
    return page.evaluate("window.shared.splice(0)")


def test_the_picture_is_downloaded_where_there_is_no_share_sheet(server, new_page):
    page = new_page()
    import_file(page, server, SAMPLES / "buli-format-1.json")
    look_at(page.get_by_role("link", name="Share", exact=True)).click()
    with page.expect_download() as download:
        look_at(page.get_by_role("button", name="Share")).click()
    png = download.value.path().read_bytes()
    assert download.value.suggested_filename == "buli-2026-03-01.png"
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20]) == (1200,)
    assert len(png) > 50_000  # a blank one is a tenth of that
    assert "+€7.00" in page.locator(".picture img").get_attribute("alt")


def test_a_home_made_sheet_becomes_standings_that_go_to_the_share_sheet(server, new_page):
    page = new_page()
    page.add_init_script(SHARE_SHEET)
    page.goto(f"{server.url}/import")
    page.get_by_label("A spreadsheet").set_input_files(HOME_SHEETS / "evenings.csv")
    look_at(page.get_by_role("button", name="Show what it holds")).click()
    look_at(page.get_by_label("Buli")).check()
    look_at(page.get_by_label("Leave out column H")).check()
    page.locator("#understood").get_by_text("Dov").first.wait_for(state="detached")
    look_at(page.get_by_role("button", name="Import", exact=True)).click()
    page.get_by_text("4 results are added.").wait_for()
    page.get_by_role("link", name="Share as a picture").press("Enter")
    look_at(page.get_by_role("button", name="Share")).click()
    assert shared(page) == [["buli-standings.png", "image/png", True]]
    assert "1. Anna: Played" in page.evaluate("window.text")


def test_one_share_gives_the_picture_and_the_text_together(server, new_page):
    page = new_page()
    page.add_init_script(SHARE_SHEET)
    page.goto(import_file(page, server, SAMPLES / "buli-format-1.json") + "/picture")
    look_at(page.get_by_role("button", name="Share")).click()
    assert shared(page) == [["buli-2026-03-01.png", "image/png", True]]
    assert "+€7.00" in page.evaluate("window.text")


def test_an_app_on_the_home_screen_shares_a_file_and_stays_where_it_is(server, new_page):
    page = new_page()
    page.add_init_script(SHARE_SHEET + "navigator.standalone = true;")
    address = import_file(page, server, SAMPLES / "buli-format-1.json") + "/export"
    page.goto(address)
    look_at(export_link(page, "csv")).click()
    assert shared(page) == [["buli-2026-03-01.csv", "text/csv", True]]
    page.evaluate("window.late = 1")
    look_at(export_link(page, "json")).click()
    page.get_by_text("Tap it again").wait_for()
    look_at(page.get_by_role("link", name="Export")).click()
    assert shared(page) == [["buli-2026-03-01.json", "application/json", True]]
    assert page.url == address


def test_an_app_on_the_home_screen_is_never_offered_the_picture_as_a_download(server, new_page):
    page = new_page()
    page.add_init_script("navigator.standalone = true;")
    page.goto(import_file(page, server, SAMPLES / "buli-format-1.json") + "/picture")
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    look_at(page.get_by_role("button", name="Share")).click()
    page.get_by_text("Press and hold the picture").wait_for()
    assert not downloads
