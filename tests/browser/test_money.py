from playwright.sync_api import expect

from scorekeeper.store import Role, Store
from tests.browser.playing import look_at
from tests.games import buli, finish

LONG = ("Wolfeschlegelsteinhausen", "Béla", "נועה")


def test_a_table_settles_on_a_small_phone_with_javascript_off(server, new_page):
    hand = finish(LONG[0], "rummy") | {"totals": {"Béla": 100, "נועה": 100}}
    with Store.open(server.database_url) as store:
        game = buli(hand, players=LONG, unit=1_000_000)
        stored = store.games.create(None, game, device="keeper", key="k")
        link = store.links.of_table(stored.table_id, Role.PLAYER)[Role.PLAYER]
    page = new_page(viewport={"width": 320, "height": 640}, java_script_enabled=False)
    page.goto(f"{server.url}/j/{link}")
    table = f"/t/{stored.table_id}"
    for path in (f"{table}/standings", f"/g/{stored.id}/money", f"{table}/money"):
        page.goto(server.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
    assert page.locator(".transfers li").count() == 2
    look_at(page.get_by_role("button", name="Mark all as paid")).click()
    page.get_by_text("All square").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for undone in (1, 2):
        look_at(page.get_by_role("button", name="Undo").first).click()
        expect(page.locator(".paid del")).to_have_count(undone)
        expect(page.locator(".transfers li")).to_have_count(undone)
    expect(page.get_by_text("The payment is undone.")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_part_of_a_debt_is_paid_and_the_table_is_taken_to_another_phone(server, new_page, tmp_path):
    with Store.open(server.database_url) as store:
        game = buli(finish("Anna", "rummy", None, 12, 23), unit=100)
        stored = store.games.create(None, game, device="keeper", key="part")
        link = store.links.of_table(stored.table_id, Role.KEEPER)[Role.KEEPER]
    page, other = new_page(), new_page()
    page.goto(f"{server.url}/j/{link}")
    page.goto(f"{server.url}/t/{stored.table_id}/money")
    look_at(page.get_by_role("link", name="Béla pays Anna")).click()
    page.get_by_label("How much was paid?").fill("150")
    page.get_by_role("button", name="Mark as paid").dblclick()
    expect(page.locator(".paid li")).to_have_count(1)
    page.get_by_text("Béla paid Anna").wait_for()
    page.goto(f"{server.url}/t/{stored.table_id}")
    look_at(page.get_by_text("Table settings")).click()
    with page.expect_download() as download:
        look_at(page.get_by_role("link", name="Save a backup")).click()
    download.value.save_as(tmp_path / "table.json")

    other.goto(f"{server.url}/import")
    other.set_input_files("#file", tmp_path / "table.json")
    look_at(other.get_by_role("button", name="Show what it holds")).click()
    look_at(other.get_by_role("button", name="Import", exact=True)).click()
    look_at(other.get_by_role("link", name="Settle up")).click()
    other.get_by_text("Béla paid Anna").wait_for()
    assert stored.table_id not in other.url
    assert other.locator(".transfers strong").all_text_contents() == ["50\xa0Ft", "200\xa0Ft"]
