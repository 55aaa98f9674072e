import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest

from scorekeeper.cli.data import DATABASE_FILE
from scorekeeper.store import sqlite_url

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


class Server:
    """`scorekeeper serve` on loopback, with its own data."""

    def __init__(self, folder, *flags):
        self.data = folder / "data"
        self.log = folder / "server.log"
        self.flags = flags
        self.port = 0
        self.start()

    @property
    def url(self):
        return f"http://laptop.test:{self.port}"

    @property
    def database_url(self):
        return sqlite_url(self.data / DATABASE_FILE)

    def start(self):
        command = [sys.executable, "-m", "scorekeeper", "serve", "--no-browser", *self.flags]
        command += ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(self.data)]
        env = {k: v for k, v in os.environ.items() if not k.startswith("SCOREKEEPER_")}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=env)
        deadline = time.monotonic() + 60
        while "Ctrl+C" not in (said := self.log.read_text(encoding="utf-8")):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                pytest.fail(f"The server did not start:\n{said}")
            time.sleep(0.05)
        self.port = int(re.search(r"On this computer: http://127.0.0.1:(\d+)", said)[1])
        host_page = re.search(r"/host/\S+", said)
        self.host_page = host_page and self.url + host_page[0]

    def stop(self):
        """As abruptly as a power cut. The worker follows its parent."""
        self.process.kill()
        self.process.wait()
        deadline = time.monotonic() + 10
        while self.port and self._answers() and time.monotonic() < deadline:
            time.sleep(0.02)

    def restart(self):
        self.stop()
        self.start()

    def _answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts a server with any further flags."""
    started = []

    def start(*flags):
        started.append(Server(tmp_path_factory.mktemp("server"), *flags))
        return started[-1]

    yield start
    for server in started:
        server.stop()
    for server in started:
        assert "Traceback" not in (said := server.log.read_text(encoding="utf-8")), said


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="session")
def launch():
    """Starts Chromium with any further flags."""
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        missing = "No Chromium on PATH (or in CHROMIUM), so the browser tests cannot run"
        pytest.fail(missing) if os.environ.get("CI") else pytest.skip(missing)
    with sync_playwright() as playwright:
        yield lambda *flags: playwright.chromium.launch(
            executable_path=path, args=[*CHROMIUM_FLAGS, *flags]
        )


@pytest.fixture(scope="session")
def browser(launch):
    with launch() as browser:
        yield browser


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
