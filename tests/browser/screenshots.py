"""Photograph every screen.

    python -m tests.browser.screenshots FOLDER [PATTERN [WIDTH HEIGHT [TEXT]]]

The pattern picks from names such as `he-dark-board-of-six`. TEXT is the browser's text size:
16 px by default, and 24 for 150%.
"""

import re
import shutil
import sys
import tempfile
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright

from scorekeeper.store import Store
from scorekeeper.words import LANGUAGES
from tests.browser.conftest import CHROMIUM_FLAGS
from tests.browser.scene import Scene
from tests.browser.screens import FLAGS, SCREENS, Visitor
from tests.servers import Server

TALLEST = 1500


def photograph(visitor, folder, pattern):
    for screen, code in product(SCREENS, LANGUAGES):
        slug = re.sub(r"\W+", "-", screen.name)
        names = {scheme: f"{code}-{scheme}-{slug}" for scheme in ("light", "dark")}
        wanted = {scheme: name for scheme, name in names.items() if re.search(pattern, name)}
        if not wanted:
            continue
        page = visitor.open(screen, code)
        # What is pinned to the window's edge is shown as the phone shows it.
        whole = not page.locator(".entering, .choosing, .menu[open], dialog[open]").count()
        window = page.viewport_size
        if whole:
            # A taller window, since Chromium's own full-page picture resets the text size.
            height = min(page.evaluate("document.documentElement.scrollHeight"), TALLEST)
            page.set_viewport_size(window | {"height": height})
        for scheme, name in wanted.items():
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=folder / f"{name}.png", caret="initial")
        page.set_viewport_size(window)


def main(folder, pattern="", width=390, height=664, text=16):
    with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        page = browser.new_page(has_touch=True, reduced_motion="reduce")
        server = Server(Path(data), *FLAGS)
        try:
            with Store.open(server.database_url) as store:
                visitor = Visitor(page, server, Scene(store))
                visitor.resize(int(width), int(height), int(text))
                photograph(visitor, Path(folder), pattern)
        finally:
            server.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
