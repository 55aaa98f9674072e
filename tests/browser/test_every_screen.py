"""Every screen is accessible, fits, and mirrors."""

import os
import re
from itertools import product
from pathlib import Path

import pytest
from playwright.sync_api import expect

from scorekeeper.store import Store
from scorekeeper.web import assets
from scorekeeper.web.app import create_app
from scorekeeper.web.settings import Settings
from scorekeeper.words import LANGUAGES
from tests.browser.conftest import NETWORK_NOISE
from tests.browser.scene import Scene
from tests.browser.screens import FLAGS, PHONE, SCREENS, Visitor
from tests.servers import Server

HERE = Path(__file__).parent
AXE = (HERE.parent / "vendor" / "axe-core-4.14.1.min.js").read_text(encoding="utf-8")
AUDIT = (HERE / "audit.js").read_text(encoding="utf-8")
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The dark scheme changes only colours.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# Width, height and the browser's own text size.
WINDOWS = {"320 px": (320, 568, 16), "landscape": (640, 360, 16), "200% text": (360, 640, 32)}
# Latin that a Hebrew page may hold outside a name.
LATIN = ["CSV", "JSON", "PDF", "XLSX", "MB", "HUF", "ILS", "EUR", "QR", "VPN", "Wi", "Fi"]
LATIN += ["Scorekeeper", "Python", "Windows", "Excel", "http", "https"]
# Routes that answer a GET with a file, a fragment or a redirect.
NOT_PAGES = {
    *("static", "csrf", "site.answer", "site.health", "site.robots"),
    *("site.manifest", "site.service_worker", "export.download", "export.blank"),
    *("export.workbook", "export.whole_table", "site.pocket_edition"),
    *("game.poll", "game.melds", "referee.faces", "referee.picker", "new_game.sums"),
    *("links.follow", "table.now", "site.choose_language"),
}
UNCOVERED = """(one) => {
    const { x, y, width, height } = one.getBoundingClientRect();
    const middle = (Math.max(y, 0) + Math.min(y + height, innerHeight)) / 2;
    return one.contains(document.elementFromPoint(x + width / 2, middle));
}"""
BY_NAME = {screen.name: screen for screen in SCREENS}
# Hungarian differs from English only in its longer words, so it visits the tightest screens.
TIGHTEST = ["keypad of two", "choosing a finish", "result, buy-back offered", "sheet of buli"]
TIGHTEST += ["new buli, house rules open", "past result", "referee, unasked", "rules of buli"]
TIGHTEST += [
    "a table's file, the same cash?",
    "counter",
    "new yaniv",
    "result, with a bill",
    "a waiting hand, changed",
]
IN_HUNGARIAN = BY_NAME if os.environ.get("ALL_LANGUAGES") else TIGHTEST
VISITS = [*product(BY_NAME, ("en", "he")), *product(IN_HUNGARIAN, ["hu"])]


@pytest.fixture(scope="module")
def one_tab(browser, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("screens"), *FLAGS)
    try:
        with (
            Store.open(server.database_url) as store,
            browser.new_context(has_touch=True, reduced_motion="reduce") as context,
        ):
            context.set_default_timeout(15_000)
            # Sent to the browser once, and run only on the pages that are audited.
            context.add_init_script(f"window.loadAudit = () => {{ {AXE}\n{AUDIT} }}")
            yield Visitor(context.new_page(), server, Scene(store))
    finally:
        server.stop()


@pytest.fixture
def visitor(one_tab):
    page, faults = one_tab.page, []

    def on_console(message):
        if message.type == "error" and not NETWORK_NOISE.match(message.text):
            faults.append(message.text)

    page.on("console", on_console)
    yield one_tab
    page.remove_listener("console", on_console)
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    one_tab.resize(**PHONE)
    assert not faults


def test_the_list_holds_every_page(sqlite_database_url):
    app = create_app(Settings(sqlite_database_url))
    routes = app.url_map.bind("")
    paths = {screen.path.partition("?")[0].replace("{host}", "/host") for screen in SCREENS}
    listed = {routes.match(path)[0] for path in paths} | {"links.enter_host_page"}
    assert listed | NOT_PAGES == {
        r.endpoint for r in app.url_map.iter_rules() if "GET" in r.methods
    }


@pytest.mark.slow
@pytest.mark.parametrize(("name", "code"), VISITS)
def test_screen(visitor, name, code):
    page = visitor.open(BY_NAME[name], code)
    page.evaluate("loadAudit()")
    faults = {
        "order": page.evaluate("audit.outOfOrder()"),
        "script": page.evaluate("audit.foreign", LATIN),
        "motion": page.evaluate("audit.moving()"),
        "targets": page.evaluate("audit.fiddly()"),
    }
    if code == "he":
        assert page.evaluate("document.dir") == "rtl"
        faults["mirror"] = page.evaluate("audit.unmirrored()")
    for scheme, rules in (("light", WCAG), ("dark", COLOUR_RULES)):
        page.emulate_media(color_scheme=scheme)
        faults[f"axe, {scheme}"] = page.evaluate("audit.violations", rules)
        faults[f"contrast, {scheme}"] = page.evaluate("audit.faint()")
    for window, size in WINDOWS.items():
        visitor.resize(*size)
        faults[window] = page.evaluate("audit.cutOff()")
        if window == "320 px":
            faults["words"] = page.evaluate("audit.garbled()")
    report = [f"{check}: {fault}" for check, found in faults.items() for fault in found]
    assert not report, "\n".join(report)


@pytest.mark.slow
def test_each_check_notices_its_fault(visitor):
    page = visitor.open(BY_NAME["board of two"], "he")
    page.evaluate("loadAudit()")
    page.evaluate("""() => {
        const one = (selector) => document.querySelector(selector);
        one(".total bdi").dir = "rtl";
        one("h1").append("Untranslated");
        one(".latest p").append("(100).Annamária");
        one(".next-up").style.cssText = "width: 20px; overflow-wrap: anywhere";
        one(".heading .hint").style.color = "#6a9";
        one(".heading").style.paddingLeft = "40px";
        one("#undo").style.cssText = "min-height: 0; height: 30px";
        one(".latest p").style.cssText = "white-space: nowrap; overflow: hidden; width: 50px";
        one(".latest").style.setProperty("transition", "color 1s", "important");
        one(".typed").removeAttribute("aria-label");
    }""")
    for check, argument, words in (
        ("outOfOrder", None, "−10 is turned round"),
        ("foreign", LATIN, "Untranslated"),
        ("faint", None, 'class="hint"'),
        ("unmirrored", None, "not mirrored"),
        ("fiddly", None, "by 30 px"),
        ("cutOff", None, "spills"),
        ("garbled", None, "runs together"),
        ("garbled", None, "breaks “חלוקה”"),
        ("moving", None, "latest"),
        ("violations", WCAG, "label: #t0"),
    ):
        assert words in str(page.evaluate(f"audit.{check}", argument))
    visitor.resize(*WINDOWS["200% text"])
    expect(page.locator("body")).to_have_css("font-size", "32px")


@pytest.mark.slow
@pytest.mark.parametrize("code", LANGUAGES)
def test_the_sheet_fits_six_players_at_360_px(visitor, code):
    page = visitor.open(BY_NAME["sheet of buli"], code)
    columns = [head.bounding_box() for head in page.locator(".sheet thead th + th").all()]
    assert len(columns) == 6
    assert all(0 <= box["x"] <= 360 - box["width"] and box["width"] >= 44 for box in columns)
    assert (columns[0]["x"] > columns[-1]["x"]) == (code == "he")


@pytest.mark.slow
@pytest.mark.parametrize("code", ["en", "he"])
def test_names_in_either_script_keep_their_place_in_a_sentence(visitor, code):
    """Unisolated, `נועה 23` in English and `Anna 5` in Hebrew would swap with their figures."""
    page = visitor.open(BY_NAME["log"], code)
    visitor.resize(1200, 640)
    middles = page.locator(".log li:last-child > p:nth-child(2)").evaluate("""(sentence) => {
        sentence.style.whiteSpace = "nowrap";
        return [...sentence.childNodes].map((node) => {
            const range = new Range();
            range.selectNode(node);
            const { left, right } = range.getBoundingClientRect();
            return (left + right) / 2;
        });
    }""")
    assert len(middles) > 12
    assert middles == sorted(middles, reverse=code == "he")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(360, 640, 16), *WINDOWS.values()])
def test_the_keypad_leaves_the_field_and_save_in_view(visitor, size):
    page = visitor.open(BY_NAME["board, buy-back offered"], "hu")
    visitor.resize(*size)
    visitor.type_hand("Anna", "")
    expect(page.locator(".keys")).to_be_hidden()
    visitor.tap(page.locator("[name=way][value=rummy]"))
    visitor.keys("12>13>14>15>")
    page.wait_for_selector("#preview p")
    for selector in (".typed.active", "#save", "[data-key='1']"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.95)
        assert page.locator(selector).evaluate(UNCOVERED), selector


@pytest.mark.slow
@pytest.mark.parametrize("name", ["keypad", "changing the rules", "sheet of yaniv"])
def test_nothing_pinned_hides_the_keyboards_focus(visitor, name):
    page = visitor.open(BY_NAME[name], "en")
    for key in ["Tab"] * 24 + ["Shift+Tab"] * 24:
        page.keyboard.press(key)
        hidden = f"(one) => !(one === document.body || ({UNCOVERED})(one)) && one.outerHTML"
        assert not page.evaluate(f"({hidden})(document.activeElement)")


@pytest.mark.slow
@pytest.mark.parametrize("code", ["en", "he"])
def test_save_does_not_cover_the_error_of_the_focused_field(visitor, code):
    visitor.resize(390, 664)
    page = visitor.open(BY_NAME["adjusting, refused"], code)
    error = page.locator(".field:has(:focus) .error").bounding_box()
    assert error["y"] + error["height"] <= page.locator(".keep-in-view").bounding_box()["y"]


@pytest.mark.slow
def test_an_event_is_stamped_unless_motion_is_reduced(visitor):
    page = visitor.open(BY_NAME["board of six"], "en")
    expect(page.locator(".event").first).to_have_css("animation-name", "none")
    page.emulate_media(reduced_motion="no-preference")
    expect(page.locator(".event").first).to_have_css("animation-name", "stamp")


@pytest.mark.slow
def test_minifying_changes_no_rule(visitor):
    read = """(text) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync(text);
        // Conditions, and values that hold a variable, keep their spacing.
        return [...sheet.cssRules].map((rule) => rule.cssText.replace(/([,:]) /g, "$1"));
    }"""
    for file in (assets.STATIC / "css").iterdir():
        written = visitor.page.evaluate(read, file.read_text(encoding="utf-8"))
        served = visitor.page.evaluate(read, assets.load(f"css/{file.name}").body.decode())
        assert served == written


@pytest.mark.slow
def test_generated_text_is_there_before_ios_17_4():
    """Until then, Safari drops a `content` that has an alternative text."""
    for file in (assets.STATIC / "css").iterdir():
        served = assets.load(f"css/{file.name}").body.decode()
        for value in re.findall(r'content:([^;}]+?) ?/ ?"', served):
            assert f"content:{value};" in served, file.name
