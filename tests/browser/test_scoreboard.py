"""What must be in sight on a small phone, and the ways in which real phones differ."""

import pytest
from playwright.sync_api import expect

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from scorekeeper.words import LANGUAGES
from tests.browser.playing import Phone
from tests.browser.scene import TWELVE, alone, buli_of_six, hand, yaniv_of_six

pytestmark = pytest.mark.slow

SIX = ("Annamária", "Béla", "נועה", "Krisztofferson", "Dov", "Zsuzsanna")
SMALL = {"width": 390, "height": 664}
IN_SIGHT = """(all) => all.map((one) => {
    const { left, top, bottom, width } = one.getBoundingClientRect();
    const shows = (y) => one.contains(document.elementFromPoint(left + width / 2, y));
    return shows(top + 4) && shows(bottom - 4);
})"""


def all_in_sight(page, selector):
    return page.locator(selector).evaluate_all(IN_SIGHT)


def phone_at(new_page, server, game, language="en", text=16, script=""):
    """The scorekeeper's small phone, with the browser's text at this size."""
    page = new_page(viewport=SMALL, locale=language)
    page.add_init_script(script)
    sizes = {"fontSizes": {"standard": text}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
    phone = Phone(page, server)
    with Store.open(server.database_url) as store:
        phone.game_id = store.games.create(None, game, device=str(id(page)), key=str(id(game))).id
    return phone.follow(phone, Role.KEEPER)


def two_may_buy_back():
    four = SIX[:4]
    game = Game.start("buli", four, {"unit": 100, "kis_buli": "side"})
    return game.add(hand(four, 0, None, 104, 30, 110, way="rummy"))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("game", "text"),
    [
        (yaniv_of_six, 16),
        (buli_of_six, 16),
        (lambda: Game.start("buli", SIX, {"kis_buli": "side"}), 16),
        (lambda: alone()["halved"], 24),
        (two_may_buy_back, 24),
    ],
)
def test_six_players_or_four_in_large_text_need_no_scrolling(
    server, new_page, language, game, text
):
    page = phone_at(new_page, server, game(), language, text, VOICES).page
    assert page.evaluate("document.documentElement.scrollHeight") == SMALL["height"]
    assert all(all_in_sight(page, ".total, .offer button, #undo, .places a"))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(("game", "text"), [(yaniv_of_six, 16), (lambda: alone()["halved"], 24)])
def test_nor_do_they_on_a_seated_phone_before_or_after_sending(
    server, new_page, language, game, text
):
    phone = phone_at(new_page, server, game(), language, text)
    phone.go("/seat").press(phone.page.locator("[name=name][value=נועה]"))
    heights = [phone.page.evaluate("document.documentElement.scrollHeight")]
    phone.tap_field("נועה")
    phone.keys("12")
    phone.tap(phone.page.locator("#report"))
    expect(phone.page.locator("#own-figure, #hand:not(.entering)")).to_have_count(2)
    heights.append(phone.page.evaluate("document.documentElement.scrollHeight"))
    assert heights == [SMALL["height"]] * 2


def test_at_rest_there_are_no_fields_and_a_tap_on_a_total_names_the_caller(keeper):
    assert not any(all_in_sight(keeper.page, ".typed"))
    expect(keeper.page.locator("[name=lead]").first).to_have_css("opacity", "0")
    keeper.tap(keeper.seat("Béla").locator(".total"))
    expect(keeper.seat("Béla").locator("[name=lead]")).to_be_checked()
    assert all(all_in_sight(keeper.page, ".typed"))


@pytest.mark.parametrize(("language", "text"), [("en", 16), ("he", 24), ("hu", 24)])
def test_the_preview_never_cuts_off_who_goes_out(server, new_page, language, text):
    phone = phone_at(new_page, server, buli_of_six(), language, text)
    phone.type_hand("Anna", "70805060", "rummy")
    expect(phone.page.locator(".goes-out bdi")).to_have_count(5)
    assert all(all_in_sight(phone.page, ".goes-out, #save"))


# One voice is on the phone, under Android's spelling. The other is its maker's, on the network.
VOICES = """
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [
        { lang: "hu-HU", localService: false },
        { lang: "en_GB", localService: true },
        { lang: "iw_IL", localService: true },
    ];
    speechSynthesis.speak = ({ text, lang }) => spoken.push([lang, text]);
"""


def test_one_tap_reads_the_latest_score_aloud(server, new_page):
    phone = phone_at(new_page, server, Game.start("yaniv", SIX[:2]), script=VOICES)
    phone.hand("Béla", "312")
    phone.tap("Read the score aloud")
    assert phone.page.evaluate("spoken") == [["en-GB", "Béla, 0 points. Annamária, 12 points."]]


@pytest.mark.parametrize(("language", "offered"), [("he", True), ("hu", False)])
def test_only_the_phones_own_voice_is_offered(server, new_page, language, offered):
    page = phone_at(new_page, server, yaniv_of_six(), language, script=VOICES).page
    expect(page.locator("#aloud")).to_be_visible(visible=offered)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_first_screen_of_a_result_has_the_awards_and_the_bill(server, new_page, language):
    phone = phone_at(new_page, server, alone()["paying"], language)
    wanted = ".winner h1, .awards li, .debt, .bill button, .keep-in-view .button"
    assert all_in_sight(phone.page, wanted) == [True] * 10
    other = Phone(new_page(), server).follow(phone, Role.WATCH)
    expect(other.page.locator(".arrow").first).to_have_text("Nagyi → Laci")
    phone.press(phone.page.locator(".bill button"))
    expect(phone.page.locator("#result .square")).to_be_visible()
    expect(other.page.locator("#result .square")).to_be_visible()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("game", "rules", "keys", "way"),
    [("yaniv", {"limit": 40}, "54>12234540", None), ("buli", {}, "12>23>45>40>100", "rummy")],
)
def test_six_figures_stay_in_sight_while_typing_and_six_totals_after_save(
    server, new_page, language, game, rules, keys, way
):
    page = new_page(viewport=SMALL, locale=language)
    phone = Phone(page, server).start(game, SIX, **rules)
    phone.type_hand(SIX[0], keys, way)
    page.wait_for_selector("#preview p")
    assert all_in_sight(page, ".typed, #save") == [True] * 7
    phone.save()
    page.wait_for_selector(".seat .event")
    phone.wait_for_answer()
    assert all_in_sight(page, "#board .total") == [True] * 6


def test_twelve_turned_seats_fit_the_big_screen(server, new_page):
    page = new_page(viewport=SMALL)
    phone = Phone(page, server).start("yaniv", TWELVE).go("/big?turned=1")
    for width, height in ((390, 664), (320, 568), (664, 390)):
        page.set_viewport_size({"width": width, "height": height})
        assert all_in_sight(phone.page, ".tile") == [True] * 12, width


def test_the_minus_key_types_a_hand_below_zero(server, new_page):
    phone = Phone(new_page(), server).start("yaniv", SIX[:2])
    phone.go("/add/rules").page.fill("#card_values", "JK=-5")
    phone.press("Save")
    phone.go().hand(SIX[0], "3>-4>")
    phone.shows(33, 0)
    assert phone.stored().lines[-1].cells[SIX[1]].figure == -4


def test_on_its_side_nothing_lies_under_the_notch(server, new_page):
    page = new_page(viewport={"width": 844, "height": 390})
    insets = {"insets": {"left": 47, "right": 47}}
    page.context.new_cdp_session(page).send("Emulation.setSafeAreaInsetsOverride", insets)
    phone = Phone(page, server).start("yaniv", SIX)
    hidden = """(all) => all.filter((one) => {
        const { left, right, width } = one.getBoundingClientRect();
        return width > 1 && (left < 47 || right > innerWidth - 47);
    }).map((one) => one.outerHTML)"""
    controls = page.locator("a:visible, button:visible, input:visible, summary:visible, .total")
    phone.type_hand(SIX[0], "5")
    assert controls.evaluate_all(hidden) == []
    for path in ("/big", "/sheet", "/referee"):
        phone.go(path)
        assert controls.evaluate_all(hidden) == [], path
    phone.tap("Cards")
    expect(page.locator(".pack")).to_be_visible()
    assert controls.evaluate_all(hidden) == []
    gaps = page.locator(".picker, .pack, .pack > div")
    assert {*gaps.evaluate_all("all => all.map((e) => getComputedStyle(e).touchAction)")} == {
        "manipulation"
    }


def test_a_phone_that_ignores_prevent_scroll_stays_where_it_is(server, new_page):
    keeper = Phone(new_page(), server).start("yaniv", TWELVE)
    page = new_page(viewport=SMALL)
    page.add_init_script("""
        const { focus } = HTMLElement.prototype;
        HTMLElement.prototype.focus = function () { focus.call(this); this.scrollIntoView(); };
    """)
    keeper.hand(TWELVE[0], "5" + "12" * 11)
    other = Phone(page, server).follow(keeper)
    other.type_hand(TWELVE[0], "512")
    assert page.evaluate("scrollY") == 0

    other.go("/sheet").page.locator(".sheet-frame").evaluate("frame => frame.focus()")
    page.set_viewport_size({"width": 390, "height": 300})
    page.evaluate("scrollTo(0, 0)")
    keeper.hand(TWELVE[0], "5" + "12" * 11)
    expect(page.locator(".sheet tbody tr")).to_have_count(2)
    assert page.evaluate("[document.activeElement.id, scrollY]") == ["board", 0]


def test_on_its_side_save_is_in_sight(server, new_page):
    phone = Phone(new_page(viewport={"width": 844, "height": 340}), server).start()
    phone.type_hand("Anna", "512238")
    phone.page.wait_for_selector("#preview p")
    expect(phone.page.locator("#save")).to_be_in_viewport(ratio=1)


def test_with_javascript_off_a_name_keeps_its_line(server, new_page):
    keeper = phone_at(new_page, server, alone()["halved"])
    page = Phone(new_page(viewport=SMALL, java_script_enabled=False), server).follow(keeper).page
    assert all(name.bounding_box()["height"] < 30 for name in page.locator(".seat .name").all())
