"""Retakes the README's pictures: python -m tools.screenshots"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tests.browser.conftest import CHROMIUM_FLAGS
from tests.browser.playing import Phone
from tests.servers import Server

FOLDER = Path(__file__).parents[1] / "docs" / "screens"


def phone_in(browser: Browser, server: Server, locale: str, scheme: str = "light") -> Phone:
    size = {"width": 390, "height": 720}
    context = browser.new_context(
        viewport=size, device_scale_factor=1.5, has_touch=True, locale=locale, color_scheme=scheme
    )
    return Phone(context.new_page(), server)


def take(phone: Phone, name: str) -> None:
    phone.page.wait_for_timeout(800)
    phone.page.screenshot(path=FOLDER / f"{name}.png", caret="initial")


def take_all(browser: Browser, server: Server) -> None:
    phone = phone_in(browser, server, "en-GB").start("yaniv", ("Anna", "Béla", "Noa", "Dana"))
    for caller, keys in (("Béla", "3452817"), ("Béla", "6503129"), ("Dana", "2422748")):
        phone.hand(caller, keys)
    phone.hand("Anna", "7193415")
    phone.hand("Anna", "54>2316")
    take(phone, "score")
    phone.type_hand("Noa", "43>1228")
    take(phone, "hand")

    names = ("Anna", "Béla", "Csaba", "Dóra")
    phone = phone_in(browser, server, "hu").start("buli", names, unit=10)
    phone.hand("Anna", "184527", "rummy")
    phone.hand("Dóra", "342231", "knock 2")
    phone.hand("Béla", "381925", "rummy")
    phone.press(phone.page.locator(".offer button"))
    phone.hand("Csaba", "241630", "piccolo")
    phone.hand("Anna", "211723", "knock 3")
    phone.hand("Anna", "607080", "rummy")
    take(phone, "result")

    phone = phone_in(browser, server, "he", "dark").start("yaniv", ("נועה", "איתי"))
    take(phone.go("/referee?text=6h+7h+jk+9s"), "referee")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        server = Server(Path(folder))
        try:
            chromium = shutil.which("chromium")
            take_all(
                playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS), server
            )
        finally:
            server.stop()


if __name__ == "__main__":
    main()
