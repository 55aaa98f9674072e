import os
import re
import shutil

import pytest

from tests.browser.killable import KillableBrowser
from tests.browser.playing import FOUR, Phone
from tests.missing import cannot_run
from tests.servers import Server

CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    # Under any name but localhost the page is not a secure context, as on a phone.
    "--host-resolver-rules=MAP laptop.test 127.0.0.1",
]
# The browser's own note of a 4xx or a lost connection, and htmx's, which tests cause on purpose.
NETWORK_NOISE = re.compile(
    r"^(Failed to load resource|Response Status Error Code"
    r"|htmx:(afterRequest|sendError|sendAbort|timeout|responseError))"
)


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("shared"))
    yield server
    server.stop()


@pytest.fixture
def server(shared_server):
    """Each test has its own tables on it. One that needs a whole server calls `start_server`."""
    logged = len(shared_server.log.read_text(encoding="utf-8"))
    yield shared_server
    assert "Traceback" not in (said := shared_server.log.read_text(encoding="utf-8")[logged:]), said


@pytest.fixture(scope="session")
def chromium():
    # The headless shell is the same engine with no browser window to build, and so is quicker.
    first = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = (first, "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        missing = "No Chromium on PATH (or in CHROMIUM), so the browser tests cannot run"
        cannot_run(missing)
    return path


@pytest.fixture(scope="session")
def launch(chromium):
    """Starts Chromium with any further flags."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=chromium, args=[*CHROMIUM_FLAGS, *flags]
        )


@pytest.fixture(scope="session")
def browser(launch):
    with launch() as browser:
        yield browser


@pytest.fixture
def killable(chromium, browser, tmp_path):
    killable = KillableBrowser([chromium, *CHROMIUM_FLAGS], browser, tmp_path / "profile")
    yield killable
    killable.kill()


@pytest.fixture
def new_page(browser):
    """Opens a phone of its own. Keywords go to Playwright's `new_context`.

    A script error or a CSP violation in any of its tabs fails the test.
    """
    contexts, faults = [], []

    def on_console(message):
        if message.type == "error" and not NETWORK_NOISE.match(message.text):
            faults.append(message.text)

    def new_page(**options):
        phone = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "locale": "en-GB"}
        context = browser.new_context(**phone | options)
        context.set_default_timeout(15_000)
        context.on("console", on_console)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def keeper(new_page, server):
    """The scorekeeper's phone, on a new game of Yaniv for three."""
    return Phone(new_page(), server).start(names=FOUR[:3])


@pytest.fixture
def player(new_page, server, keeper):
    """Another phone at that game, with no seat yet."""
    return Phone(new_page(), server).follow(keeper)
