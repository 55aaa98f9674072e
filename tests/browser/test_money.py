from scorekeeper.store import Role, Store
from tests.games import buli, finish

LONG = ("Wolfeschlegelsteinhausen", "Béla", "נועה")


def test_a_table_settles_on_a_small_phone_with_javascript_off(server, new_page):
    hand = finish(LONG[0], "rummy") | {"totals": {"Béla": 100, "נועה": 100}}
    with Store.open(server.database_url) as store:
        game = buli(hand, players=LONG, unit=1_000_000)
        stored = store.create_game(None, game, device="keeper", key="k")
        link = store.links(stored.table_id, Role.PLAYER)[Role.PLAYER]
    page = new_page(viewport={"width": 320, "height": 640}, java_script_enabled=False)
    page.goto(f"{server.url}/j/{link}")
    table = f"/t/{stored.table_id}"
    for path in (f"{table}/history", f"/g/{stored.id}/money", f"{table}/money"):
        page.goto(server.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path
    assert page.locator(".transfers li").count() == 2
    page.get_by_role("button", name="Mark all of these as paid").click()
    page.get_by_text("All square").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.get_by_role("button", name="Undo").click()
    page.get_by_text("no longer marked").wait_for()
    assert page.locator(".transfers li").count() == 2
