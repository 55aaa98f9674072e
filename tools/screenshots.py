"""Retakes the pictures in docs/screens: python -m tools.screenshots

It follows docs/guide.md and finds each button by the name that the guide gives it, so it fails
where a screen no longer matches the guide.
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, expect, sync_playwright

from tests.browser.conftest import CHROMIUM_FLAGS
from tests.browser.playing import Phone
from tests.servers import Server

FOLDER = Path(__file__).parents[1] / "docs" / "screens"
NAMES = ("Anna", "Béla", "Noa", "Dana")
# The invitation would otherwise show this machine's own address.
PUBLIC_URL = "http://192.168.1.20:8000"


def phone_in(browser: Browser, server: Server, locale: str, scheme: str = "light") -> Phone:
    size = {"width": 390, "height": 720}
    context = browser.new_context(
        viewport=size, device_scale_factor=1.5, has_touch=True, locale=locale, color_scheme=scheme
    )
    return Phone(context.new_page(), server)


def take(phone: Phone, name: str) -> None:
    """Save the screen with a palette of 256 colours, which makes the file much smaller."""
    phone.page.wait_for_timeout(800)
    picture = Image.open(io.BytesIO(phone.page.screenshot(caret="initial"))).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=2).save(
        FOLDER / f"{name}.png", optimize=True
    )


def go_by(phone: Phone, *names: str) -> None:
    """Tap each of these links or buttons, and wait for the page that it opens."""
    for name in names:
        phone.press(name)


def unfold(phone: Phone, name: str) -> None:
    phone.tap(phone.page.locator("summary", has_text=name))


def first_game(phone: Phone) -> None:
    page = phone.page
    page.goto(phone.server.url)
    phone.press(page.locator(".kinds a", has_text="Yaniv"))
    for number, name in enumerate(NAMES, 1):
        page.get_by_role("textbox", name=f"Player {number}", exact=True).fill(name)
    take(phone, "new-game")
    go_by(phone, "Start the game")
    for caller, keys in (("Béla", "3452817"), ("Béla", "6503129"), ("Dana", "2422748")):
        phone.hand(caller, keys)
    phone.hand("Anna", "7193415")
    phone.hand("Anna", "54>2316")
    take(phone, "score")
    phone.type_hand("Noa", "43>1228")
    take(phone, "hand")
    phone.save()
    expect(page.locator("#heading")).to_contain_text("hand 7")


def invitation(phone: Phone, guest: Phone) -> None:
    scoreboard = phone.page.url
    unfold(phone, "Menu")
    go_by(phone, "Invite players")
    take(phone, "invite")
    link = phone.page.get_by_label("The link", exact=True).input_value()
    guest.page.goto(link.replace(PUBLIC_URL, guest.server.url))
    go_by(guest, "Dana")
    take(guest, "my-hand")
    guest.tap(guest.page.get_by_text("My hand", exact=True))
    guest.keys("12")
    guest.tap(guest.page.get_by_role("button", name="Send my hand"))
    guest.tap("Take it back")
    expect(guest.page.locator("#own-figure")).to_have_count(0)
    phone.page.goto(scoreboard)


def quarrel(phone: Phone) -> None:
    go_by(phone, "Referee")
    box = phone.page.get_by_label("Ask in words, or type the cards")
    box.fill("is a tie an assaf")
    expect(phone.page.get_by_text("and the caller loses").first).to_be_visible()
    take(phone, "ask-words")
    box.fill("is 5h 6h joker ok")
    expect(phone.page.get_by_text("The joker stands for").first).to_be_visible()
    take(phone, "ask-cards")
    go_by(phone, "Pin to the log", "Rules")


def mistake(phone: Phone) -> None:
    go_by(phone, "Sheet")
    take(phone, "sheet")
    phone.press(phone.page.locator("#entry-3 a").nth(NAMES.index("Anna")))
    phone.keys("24")
    take(phone, "correct")
    go_by(phone, "Save", "Log", "Score")
    unfold(phone, "Menu")
    go_by(phone, "End the game", "End the game now")


def play_buli(phone: Phone, names: tuple[str, ...]) -> None:
    first, second, third, fourth = names
    phone.start("buli", names, unit=10)
    phone.hand(first, "184527", "rummy")
    phone.hand(fourth, "342231", "knock 2")
    phone.hand(second, "381925", "rummy")
    phone.press(phone.page.locator(".offer button"))
    phone.hand(third, "241630", "piccolo")
    phone.hand(first, "211723", "knock 3")
    phone.hand(first, "607080", "rummy")


def settling_up(phone: Phone) -> None:
    play_buli(phone, NAMES)
    take(phone, "bill")
    phone.press(phone.page.locator("a.debt").first)
    go_by(phone, "Mark as paid", "Sheet", "Money")
    take(phone, "money")
    go_by(phone, "Mark all as paid")


def next_week(phone: Phone) -> None:
    phone.page.goto(phone.server.url)
    take(phone, "next-week")
    phone.press(phone.page.locator("a[href^='/t/']"))
    unfold(phone, "Table settings")
    with phone.page.expect_download():
        phone.tap(phone.page.get_by_role("link", name="Save a backup"))
    go_by(phone, "Standings")
    take(phone, "standings")


def take_all(browser: Browser, server: Server) -> None:
    phone = phone_in(browser, server, "en-GB")
    first_game(phone)
    invitation(phone, phone_in(browser, server, "en-GB"))
    quarrel(phone)
    mistake(phone)
    settling_up(phone_in(browser, server, "en-GB"))
    next_week(phone)

    # The README shows the other two languages.
    phone = phone_in(browser, server, "hu")
    play_buli(phone, ("Anna", "Béla", "Csaba", "Dóra"))
    take(phone, "result")
    phone = phone_in(browser, server, "he", "dark").start("yaniv", ("נועה", "איתי"))
    take(phone.go("/referee?text=6h+7h+jk+9s"), "referee")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder), "--public-url", PUBLIC_URL)
        try:
            chromium = shutil.which("chromium")
            take_all(
                playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS), server
            )
        finally:
            server.stop()


if __name__ == "__main__":
    main()
