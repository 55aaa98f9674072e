"""What only a browser shows of a table's season: what fits a screen, and a TV that keeps up."""

from datetime import UTC, datetime

from playwright.sync_api import expect

from scorekeeper.play.rounds import NextRound
from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from tests.browser.playing import Phone
from tests.browser.scene import TWELVE, club, hand
from tests.store.playing import as_keeper


def test_twelve_players_fit_one_screen_and_a_tv_follows_every_game(server, new_page):
    with Store.open(server.database_url) as store:
        ids = club(store, "keeper")
        page = new_page(viewport={"width": 390, "height": 664})
        page.goto(f"{server.url}/j/{store.links.of_table(ids['club'], Role.WATCH)[Role.WATCH]}")
        game = page.locator(f"#game-{ids['running']}")
        for number in (1, 2):
            four = store.games.get(ids["running"]).game.names
            store.entries.append(
                ids["running"], hand(four, 0, 1, 40, 2, 2), seen=number, key="k" * number
            )
            expect(game).to_contain_text(str(12 + 40 * number), timeout=15_000)
    page.context.set_offline(True)
    expect(page.get_by_text("No contact")).to_be_visible(timeout=15_000)
    page.context.set_offline(False)
    expect(page.get_by_text("No contact")).to_be_hidden(timeout=15_000)

    page.goto(f"{server.url}/t/{ids['club']}/standings?game=buli&period=all")
    rows = page.locator(".standings tbody tr")
    expect(rows).to_have_count(12)
    expect(rows.last).to_be_in_viewport(ratio=1)


def test_a_first_night_and_a_phone_that_follows_a_new_draw(server, new_page):
    keeper, guest = Phone(new_page(), server), Phone(new_page(), server)
    keeper.page.goto(server.url)
    keeper.tap("Start a club night")
    keeper.page.fill("#names", "\n".join(TWELVE[:8]))
    keeper.tap("Go on to the draw")
    expect(keeper.page.locator("[name=people]:checked")).to_have_count(8)
    with Store.open(server.database_url) as store:
        table = store.tables.all()[0]
        guest.page.goto(
            f"{server.url}/j/{store.links.of_table(table.id, Role.PLAYER)[Role.PLAYER]}"
        )
        guest.tap(guest.page.locator("[name=name][value=Dana]"))
        keeper.double_tap("Draw and start")
        guest.tap(guest.page.locator(".own-game"))
        expect(guest.page.locator("#board")).to_be_visible()
        keeper.tap("Draw the games")
        keeper.tap("Draw and start")
        expect(guest.page.get_by_text("A new draw has replaced that game.")).to_be_visible()
        games = store.games.of_table(table.id)
    assert len(games) == 2
    assert guest.page.url.endswith(next(game.id for game in games if "Dana" in game.players))


def test_a_hand_that_waited_for_a_replaced_game_is_shown_and_can_be_discarded(server, new_page):
    phone = Phone(page := new_page(), server)
    with Store.open(server.database_url) as store:
        game = Game.start("yaniv", ["Anna", "Béla"])
        table = store.games.create(None, game, device="keeper", key="k").table_id
        page.goto(f"{server.url}/j/{store.links.of_table(table, Role.KEEPER)[Role.KEEPER]}")
        page.context.set_offline(True)
        phone.type_hand("Anna", "512")
        phone.save()
        expect(page.locator("#outbox li")).to_have_count(1)
        NextRound(store, as_keeper(store, table), {}, datetime.now(UTC)).start({"New": game}, "k")
    page.context.set_offline(False)
    expect(page.get_by_text("A new draw has replaced that game.")).to_be_visible(timeout=15_000)
    expect(page.locator("#decision")).to_contain_text("before its first hand was saved")
    phone.tap("Discard it")
    expect(page.locator("#outbox")).to_be_hidden()
