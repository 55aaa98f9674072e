"""The real `scorekeeper serve` on loopback, and a phone light enough to run in thousands."""

import asyncio
import gzip
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from sqlalchemy import make_url

from scorekeeper.cli.data import URL_SETTING
from scorekeeper.store import Store, sqlite_url
from scorekeeper.store.database import Database
from scorekeeper.web.device import COOKIE

# With this set, every benchmark that stores games uses a new schema on that server.
POSTGRES = os.environ.get("SCOREKEEPER_BENCH_POSTGRES_URL")
PATIENCE = 8  # seconds, as in static/js/live.js
FAULTS = (OSError, TimeoutError, asyncio.IncompleteReadError)


@contextmanager
def empty_database() -> Iterator[str]:
    if not POSTGRES:
        # Not the system's temporary folder, which may be in memory: a save must wait for a disk.
        with tempfile.TemporaryDirectory(dir=Path(__file__).parents[1] / "instance") as folder:
            yield sqlite_url(Path(folder) / "scorekeeper.db")
        return
    schema, server = f"benchmark_{secrets.token_hex(6)}", Database(POSTGRES)
    url = make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={schema}"})
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        try:
            yield url.render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    server.close()


class Server(NamedTuple):
    port: int
    pid: int
    store: Store  # the benchmark's own way into the same database


@contextmanager
def serving(module: str = "scorekeeper") -> Iterator[Server]:
    with empty_database() as url, tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        command = [sys.executable, "-m", module, "serve", "--no-browser", "--data", folder]
        command += ["--host", "127.0.0.1", "--port", "0"]
        env = {k: v for k, v in os.environ.items() if not k.startswith("SCOREKEEPER_")}
        with log.open("w") as out:
            process = subprocess.Popen(
                command, stdout=out, stderr=out, env=env | {URL_SETTING: url}
            )
        try:
            deadline = time.monotonic() + 60
            while not (port := re.search(r"127\.0\.0\.1:(\d+)\D", log.read_text("utf-8"))):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"The server did not start:\n{log.read_text('utf-8')}")
                time.sleep(0.05)
            with Store.open(url) as store:
                yield Server(int(port[1]), process.pid, store)
        finally:
            process.terminate()
            process.wait()


class Reply(NamedTuple):
    status: int
    head: str
    body: bytes

    @property
    def text(self) -> str:
        zipped = "content-encoding: gzip" in self.head
        return (gzip.decompress(self.body) if zipped else self.body).decode()


class Phone:
    """One kept-alive connection and its cookies. It asks as static/js/live.js and outbox.js do."""

    def __init__(self, port: int, device: str | None = None) -> None:
        self.port, self.device = port, device or secrets.token_urlsafe(24)
        self.cookies = {COOKIE: self.device}
        self.pulse = self.version = 0
        self.token = ""
        self._line: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._turn = asyncio.Lock()

    async def open(self, game_id: str) -> None:
        self.game = f"/g/{game_id}"
        reply = await self.ask(self.game, in_page=False)
        assert reply.status == 200, reply.head
        self.token = re.search(r'name="csrf_token" value="([^"]+)"', reply.text)[1]
        self._show(reply)

    async def poll(self) -> Reply:
        return self._show(await self.ask(f"{self.game}/poll?pulse={self.pulse}"))

    async def post(self, page: str, caller: int, totals: Sequence[int]) -> Reply:
        """To `hand` or `preview`."""
        form = {"csrf_token": self.token, "seen": self.version, "key": secrets.token_hex(8)}
        form |= {"lead": caller} | {f"t{seat}": total for seat, total in enumerate(totals)}
        reply = await self.ask(f"{self.game}/{page}", form)
        return self._show(reply) if page == "hand" else reply

    async def ask(
        self, path: str, form: Mapping[str, object] | None = None, *, in_page: bool = True
    ) -> Reply:
        """Raises one of `FAULTS`."""
        body = urlencode(form or {})
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", f"Host: 127.0.0.1:{self.port}"]
        lines += ["Accept-Encoding: gzip", "Accept-Language: en-GB,en;q=0.9", f"Cookie: {cookies}"]
        if in_page:
            lines.append("HX-Request: true")
        if form:
            lines += ["Content-Type: application/x-www-form-urlencoded"]
            lines += [f"Content-Length: {len(body)}"]
        async with asyncio.timeout(PATIENCE), self._turn:
            try:
                return await self._exchange("\r\n".join([*lines, "", body]).encode())
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        if self._line:
            self._line[1].close()
        self._line = None

    async def _exchange(self, request: bytes) -> Reply:
        if self._line is None or self._line[0].at_eof():
            self.close()
            self._line = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self._line
        writer.write(request)
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        self.cookies.update(re.findall(r"set-cookie: (\w+)=([^;]*)", head))
        length = re.search(r"content-length: (\d+)", head)
        return Reply(
            int(head[9:12]), head, await reader.readexactly(int(length[1]) if length else 0)
        )

    def _show(self, reply: Reply) -> Reply:
        if reply.status == 200:
            text = reply.text
            self.pulse = int(re.search(r'data-pulse="(\d+)"', text)[1])
            self.version = int(re.search(r'data-version="(\d+)"', text)[1])
        return reply
