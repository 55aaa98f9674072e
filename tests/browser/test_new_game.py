from playwright.sync_api import expect

from scorekeeper.store import Store
from tests.browser.playing import Phone, look_at
from tests.games import yaniv

NAMES = ["Anna", "Béla", "נועה", "Dana", "Eli", "Feri", "Gil"]


def typed_names(page):
    return [name for field in page.locator(".player input").all() if (name := field.input_value())]


def highlighted(page):
    return page.locator("[name=preset]:checked")


def choose(page, key):
    look_at(page.locator(f"[name=preset][value={key}]")).click()


def start(page, server):
    look_at(page.get_by_role("button", name="Start the game")).click()
    page.wait_for_url("**/g/*")
    with Store.open(server.database_url) as store:
        return store.games.get(page.url.rpartition("/")[2])


def test_the_highlight_follows_the_rules_and_each_choice_brings_its_own_back(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/new?game=yaniv")
    page.fill("#name0", "Anna")
    page.fill("#name1", "Béla")
    page.fill("#limit", "150")
    expect(highlighted(page)).to_have_value("own")
    page.fill("#limit", "200")
    expect(highlighted(page)).to_have_value("classic")
    expect(page.locator("[name=preset][value=own]")).to_be_hidden()
    look_at(page.locator("summary:has(#summary)")).click()
    page.fill("#penalty", "25")
    page.select_option("#landing", "own")
    page.fill("#landing_own", "200=100")
    page.fill("#notes", "No phones")
    last = start(page, server)

    page.goto(f"{server.url}/new?table={last.table_id}")
    expect(highlighted(page)).to_have_value("last")
    page.fill("#limit", "150")
    look_at(page.locator("summary:has(#summary)")).click()
    for key, limit, penalty in (("quick", 100, 30), ("last", 200, 25), ("own", 150, 25)):
        choose(page, key)
        expect(highlighted(page)).to_have_value(key)
        expect(page.locator("#limit")).to_have_value(str(limit))
        expect(page.locator("#summary")).to_contain_text(f"Assaf penalty: {penalty}")
    choose(page, "classic")
    assert start(page, server).game.rules == yaniv(notes="No phones").rules


def test_what_is_typed_comes_along_to_another_game_or_language(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/new?game=yaniv")
    for seat, name in enumerate(NAMES):
        page.locator(f"#name{seat}").fill(name)
    for game, too_many in (("Buli", True), ("Yaniv", False)):
        look_at(page.get_by_role("link", name=game)).click()
        page.wait_for_url(f"**game={game.lower()}")
        expect(page.locator("#name6")).to_be_visible()
        expect(page.locator("#too-many")).to_be_visible(visible=too_many)
        assert typed_names(page) == NAMES
    page.locator("#limit").fill("150")
    look_at(page.locator(".menu summary")).click()
    look_at(page.get_by_role("link", name="Magyar")).click()
    expect(page.locator("html")).to_have_attribute("lang", "hu")
    expect(page.locator("#limit")).to_have_value("150")
    expect(highlighted(page)).to_have_value("own")
    assert typed_names(page) == NAMES


def test_a_game_starts_in_the_phones_time_zone(server, new_page):
    page = new_page(timezone_id="Asia/Kolkata")
    page.goto(f"{server.url}/new")
    page.locator("#name0").fill("Anna")
    page.locator("#name1").fill("Béla")
    assert start(page, server).started.strftime("%z") == "+0530"


def test_who_is_here_for_a_draw_comes_along_to_the_other_game(new_page, server):
    phone = Phone(new_page(), server).start()
    with Store.open(server.database_url) as store:
        table_id = store.games.get(phone.game_id).table_id
    phone.page.goto(f"{server.url}/t/{table_id}/draw")
    look_at(phone.page.get_by_label("Dana")).uncheck()
    phone.page.fill("#newcomers", "Ede")
    phone.press("Buli")
    phone.page.wait_for_load_state()
    phone.press("Draw and start")
    with Store.open(server.database_url) as store:
        drawn = store.games.of_table(table_id)[0]
    assert (drawn.game_type, sorted(drawn.players)) == ("buli", ["Anna", "Béla", "Csaba", "Ede"])


def chip(page, rule, label):
    return page.get_by_role("group", name=rule).get_by_role("button", name=label, exact=True)


def test_the_usual_rules_are_a_tap_each(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/new?game=yaniv")
    page.fill("#name0", "Anna")
    page.fill("#name1", "Béla")
    expect(chip(page, "Call at", "7")).to_have_attribute("aria-pressed", "true")
    for rule, label in (("Call at", "5"), ("Landing on an exact total", "Halve at 100, 200")):
        look_at(chip(page, rule, label)).click()
    look_at(page.get_by_role("switch", name="Slap-down")).click()
    expect(page.get_by_role("switch", name="Slap-down")).to_be_checked()
    look_at(page.locator("#limit")).tap()
    page.keyboard.type("120")
    expect(page.locator("#limit-field [aria-pressed=true]")).to_have_count(0)
    wanted = yaniv(call_limit=5, landing="halve_100s", slapdown=True, limit=120)
    assert start(page, server).game.rules == wanted.rules


def test_with_javascript_off_the_same_rules_are_plain_fields(server, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(f"{server.url}/new?game=yaniv")
    expect(page.locator(".switch:visible, .shortcuts .chip:visible")).to_have_count(0)
    page.fill("#name0", "Anna")
    page.fill("#name1", "Béla")
    page.select_option("#slapdown", "true")
    assert start(page, server).game.rules.slapdown


def test_sums_are_money_and_follow_the_stake(server, new_page):
    page = new_page(viewport={"width": 390, "height": 500})
    page.goto(f"{server.url}/new?game=buli")
    page.fill("#name0", "Anna")
    page.fill("#name1", "Béla")
    expect(page.get_by_role("button", name="Start the game")).not_to_be_in_viewport()
    look_at(chip(page, "Stake", "10")).click()
    expect(page.locator("#summary")).to_contain_text("Buy-back: 30 Ft")
    look_at(page.locator("#summary")).click()
    chosen = page.locator("#buy_back_units :checked")
    expect(chosen).to_contain_text("30 Ft")
    look_at(chip(page, "Currency", "EUR")).click()
    page.fill("#unit", "0,5")
    expect(chosen).to_contain_text("€1.50")
    page.fill("#unit", "0.000")
    expect(page.locator("#buy_back_units")).to_be_hidden()
    page.context.set_offline(True)
    page.fill("#unit", "2")
    expect(chosen).to_have_text("3 ×")
    page.context.set_offline(False)
    page.select_option("#buy_back_units", "5")
    rules = start(page, server).game.rules
    assert (rules.unit, rules.currency, rules.buy_back_units) == (200, "EUR", 5)


def test_a_variant_keeps_the_chips_that_were_tapped_and_the_plain_game_does_not(server, new_page):
    page = new_page()
    page.goto(f"{server.url}/new?game=yaniv")
    page.fill("#name0", "Anna")
    page.fill("#name1", "Béla")
    look_at(chip(page, "Limit", "150")).click()
    look_at(page.locator("#summary")).click()
    choose(page, "classic")
    expect(page.locator("#limit")).to_have_value("200")
    look_at(chip(page, "Call at", "5")).click()
    choose(page, "everyone_counts")
    wanted = yaniv(call_limit=5, caller_scores_hand=True, assaf_zero="nobody")
    assert start(page, server).game.rules == wanted.rules
