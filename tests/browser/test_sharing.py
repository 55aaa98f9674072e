"""Passing a table from phone to phone, over plain HTTP."""

from playwright.sync_api import expect

from scorekeeper.rules.game import Game
from scorekeeper.store import Store
from tests.browser.playing import look_at


def test_a_link_is_copied_opened_and_replaced(start_server, new_page):
    server = start_server()
    with Store.open(server.database_url) as store:
        game = Game.start("yaniv", ["Anna", "Béla"])
        stored = store.games.create(None, game, device="a lost phone", key="k")
    keeper = new_page()
    keeper.goto(server.host_page)
    assert keeper.url == f"{server.url}/host"
    look_at(keeper.get_by_role("link", name="Keep the score here")).click()
    keeper.goto(f"{server.url}/t/{stored.table_id}")
    look_at(keeper.get_by_role("link", name="Invite players", exact=True)).click()
    link = keeper.get_by_label("The link", exact=True).input_value()

    assert keeper.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    expect(keeper.locator("link[rel=manifest]")).to_have_count(0)
    look_at(keeper.get_by_role("button", name="Copy the link")).click()
    expect(keeper.get_by_role("status")).to_have_text("Copied.")
    keeper.evaluate("document.body.append(document.createElement('textarea'))")
    keeper.locator("textarea").press("ControlOrMeta+v")
    expect(keeper.locator("textarea")).to_have_value(link)

    player = new_page(java_script_enabled=False)
    player.goto(link)
    look_at(player.get_by_role("button", name="Béla")).click()
    expect(player).to_have_url(f"{server.url}/g/{stored.id}")
    player.goto(f"{server.url}/t/{stored.table_id}")
    expect(player.locator("main")).to_contain_text("This phone is playing as Béla.")

    look_at(keeper.get_by_role("link", name="Replace this link")).click()
    look_at(keeper.get_by_role("button", name="Replace the link")).click()
    expect(keeper.get_by_label("The link", exact=True)).not_to_have_value(link)
    assert player.reload().status == 404
    expect(player.locator("main")).to_contain_text("the link has been replaced")
