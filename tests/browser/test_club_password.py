"""The club's password, as a phone with scripts is asked for it."""

from playwright.sync_api import expect

from tests.browser.playing import Phone
from tests.browser.sample_table import TABLE_FILE


def give(phone, password):
    phone.page.get_by_label("Password").fill(password)
    phone.tap("Start the table")


def test_a_new_game_keeps_its_names_through_a_wrong_password(start_server, new_page):
    server = start_server("--club-password", "Kőr ász")
    phone = Phone(page := new_page(), server)
    page.goto(f"{server.url}/new?game=yaniv")
    page.fill("#name0", "Anna")
    page.fill("#name1", "נועה")
    phone.tap("Start the game")
    give(phone, "a guess")
    expect(page.get_by_text("That is not the password.")).to_be_visible()
    give(phone, "kőr ász")
    expect(page.locator("#board")).to_contain_text("נועה")
    assert "ász" not in server.log.read_text(encoding="utf-8")


def test_an_import_keeps_its_file(start_server, new_page):
    server = start_server("--club-password", "sesame")
    phone = Phone(page := new_page(), server)
    page.goto(f"{server.url}/import")
    page.set_input_files("#file", {"name": "table.json", "mimeType": "", "buffer": TABLE_FILE})
    phone.tap("Show what it holds")
    phone.tap("Import")
    give(phone, "sesame")
    expect(page.get_by_text("The backup is imported.")).to_be_visible()
