from tests.browser.playing import look_at
from tests.sheets.long_games import SAMPLES


def import_file(page, server, path):
    page.goto(f"{server.url}/import")
    page.get_by_label("A spreadsheet").set_input_files(path)
    look_at(page.get_by_role("button", name="Show what it holds")).click()
    look_at(page.get_by_role("button", name="Import", exact=True)).click()
    page.get_by_text("The game is imported.").wait_for()
    return page.url


def export_link(page, format):
    """Choose a format, and return the one Export link that then shows."""
    look_at(page.locator(f"[name=format][value={format}]")).check()
    return page.locator(".files a:visible")


def test_a_game_moves_by_workbook_without_javascript_and_its_summary_is_copied(server, new_page):
    page = new_page()
    first = import_file(page, server, SAMPLES / "buli-format-1.json")
    page.goto(f"{first}/export")
    summary = page.get_by_label("For the chat").input_value()
    assert "+€7.00" in summary

    assert page.evaluate("navigator.clipboard") is None
    look_at(page.get_by_role("button", name="Share")).click()
    page.get_by_text("the text is copied.").wait_for()
    page.evaluate("const field = document.querySelector('#summary'); field.readOnly = false")
    page.get_by_label("For the chat").fill("")
    page.keyboard.press("ControlOrMeta+V")
    assert page.get_by_label("For the chat").input_value().split() == summary.split()

    with page.expect_download() as download:
        look_at(export_link(page, "xlsx")).click()
    other = new_page(java_script_enabled=False)
    second = import_file(other, server, download.value.path())
    other.goto(f"{second}/export")
    assert second != first
    assert other.get_by_label("For the chat").input_value() == summary
