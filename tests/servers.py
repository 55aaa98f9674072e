"""The `server` fixture: the real `scorekeeper serve`, on loopback."""

import os
import re
import socket
import subprocess
import sys
import time

import pytest

from scorekeeper.cli.data import DATABASE_FILE, URL_SETTING
from scorekeeper.host.welcome import HOST_PAGE_FILE
from scorekeeper.store import sqlite_url


class Server:
    """`scorekeeper serve` on loopback, with its own data."""

    def __init__(self, folder, *flags, shared_database=None, own_group=False):
        self.shared_database, self.own_group = shared_database, own_group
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
        return self.shared_database or sqlite_url(self.data / DATABASE_FILE)

    def start(self):
        command = [sys.executable, "-m", "scorekeeper", "serve", "--no-browser", *self.flags]
        command += ["--host", "127.0.0.1", "--port", str(self.port), "--data", str(self.data)]
        env = {k: v for k, v in os.environ.items() if not k.startswith("SCOREKEEPER_")}
        if self.shared_database:
            env[URL_SETTING] = self.shared_database
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, stdout=log, stderr=log, env=env, start_new_session=self.own_group
            )
        deadline = time.monotonic() + 60
        while "Ctrl+C" not in (said := self.log.read_text(encoding="utf-8")):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                pytest.fail(f"The server did not start:\n{said}")
            time.sleep(0.05)
        self.port = int(re.search(r"On this computer: http://127.0.0.1:(\d+)", said)[1])
        file = self.data / HOST_PAGE_FILE
        host_page = str(file) in said and re.search(r"/host/\S+", file.read_text())
        self.host_page = self.url + host_page[0] if host_page else None

    def stop(self):
        """As abruptly as a power cut. The worker follows its parent."""
        self.process.kill()
        self.process.wait()
        deadline = time.monotonic() + 10
        while self.port and self.answers() and time.monotonic() < deadline:
            time.sleep(0.02)

    def restart(self):
        self.stop()
        self.start()

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@pytest.fixture
def start_server(tmp_path_factory):
    """Starts a server with any further flags."""
    started = []

    def start(*flags, **options):
        started.append(Server(tmp_path_factory.mktemp("server"), *flags, **options))
        return started[-1]

    yield start
    for server in started:
        server.stop()
    for server in started:
        assert "Traceback" not in (said := server.log.read_text(encoding="utf-8")), said


@pytest.fixture
def server(start_server):
    return start_server()
