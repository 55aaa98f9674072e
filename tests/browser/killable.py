"""A Chromium with a profile on the disk, which a test kills as a phone kills its browser."""

import os
import signal
import subprocess
import time


class KillableBrowser:
    def __init__(self, command, browser, profile):
        self.command, self.browser_type, self.profile = command, browser.browser_type, profile
        self.process = None

    def start(self):
        """Gives a page. The profile is the same each time."""
        port_file = self.profile / "DevToolsActivePort"
        port_file.unlink(missing_ok=True)
        flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={self.profile}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)
        self.process = subprocess.Popen(
            [*self.command, *flags, "--touch-events=enabled", "about:blank"],
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        deadline = time.monotonic() + 60
        while not (port_file.exists() and (port := port_file.read_text().split())):
            assert time.monotonic() < deadline, "Chromium did not start"
            time.sleep(0.05)
        self.remote = self.browser_type.connect_over_cdp(f"http://127.0.0.1:{port[0]}")
        page = self.remote.contexts[0].new_page()
        page.context.set_default_timeout(60_000)
        page.set_viewport_size({"width": 390, "height": 844})
        return page

    def restart(self):
        """Quit in good order, which writes the cookies out, and start again."""
        self.remote.new_browser_cdp_session().send("Browser.close")
        self.process.wait()
        return self.start()

    def kill(self):
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
