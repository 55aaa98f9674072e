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
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from sqlalchemy import make_url

from scorekeeper.cli.data import URL_SETTING
from scorekeeper.store import Store, sqlite_url
from scorekeeper.store.database import Database
from scorekeeper.web.device import COOKIE
from scorekeeper.web.uploads import carry

# With this set, every benchmark that stores games uses a new schema on that server.
POSTGRES = os.environ.get("SCOREKEEPER_BENCH_POSTGRES_URL")
TIMEOUT = 8  # seconds, as in the pages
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


@dataclass
class Server:
    port: int
    pid: int
    url: str

    @cached_property
    def store(self) -> Store:
        """The benchmark's own way into the same database."""
        return Store.open(self.url)


@contextmanager
def serving(
    module: str = "scorekeeper", tree: Path | None = None, url: str = ""
) -> Iterator[Server]:
    """`tree` is another release's source, and `url` a database to share."""
    database = nullcontext(url) if url else empty_database()
    with database as url, tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "server.log"
        command = [sys.executable, "-m", module, "serve", "--no-browser", "--data", folder]
        command += ["--host", "127.0.0.1", "--port", "0"]
        env = {k: v for k, v in os.environ.items() if not k.startswith("SCOREKEEPER_")}
        with log.open("w") as out:
            process = subprocess.Popen(
                command, stdout=out, stderr=out, cwd=tree, env=env | {URL_SETTING: url}
            )
        try:
            deadline = time.monotonic() + 60
            while not (port := re.search(r"127\.0\.0\.1:(\d+)\D", log.read_text("utf-8"))):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"The server did not start:\n{log.read_text('utf-8')}")
                time.sleep(0.05)
            yield (server := Server(int(port[1]), process.pid, url))
            if "store" in vars(server):
                server.store.close()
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
    """Kept-alive connections and their cookies. It asks as static/js/live.js and outbox.js do."""

    def __init__(self, port: int, device: str | None = None) -> None:
        self.port, self.device = port, device or secrets.token_urlsafe(24)
        self.cookies = {COOKIE: self.device}
        self.change_count = self.version = 0
        self.token = self.shape = ""
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def open(self, game_id: str) -> None:
        self.game = f"/g/{game_id}"
        reply = await self.ask(self.game, wants_fragment=False)
        assert reply.status == 200, reply.head
        self.token = re.search(r'name="csrf_token" value="([^"]+)"', reply.text)[1]
        self._show(reply)

    async def poll(self, wait: int) -> Reply:
        path = f"{self.game}/poll?pulse={self.change_count}&wait={wait}&shape={self.shape}"
        return self._show(await self.ask(path, wait=wait))

    async def post(self, page: str, caller: int, totals: Sequence[int]) -> Reply:
        """To `hand` or `preview`."""
        form = {"csrf_token": self.token, "seen": self.version, "key": secrets.token_hex(8)}
        form |= {"lead": caller} | {f"t{seat}": total for seat, total in enumerate(totals)}
        reply = await self.ask(f"{self.game}/{page}", form)
        return self._show(reply) if page == "hand" else reply

    async def preview_import(self, file: str) -> dict[str, str]:
        """The form that keeps the file, at a new table."""
        form = {"csrf_token": (await self.ask("/csrf")).text, "key": secrets.token_hex(8)}
        form |= {"data": carry(file.encode()), "new_table": "1"}
        page = await self.ask("/import", form, wants_fragment=False)
        seen = re.search(r'name="seen" value="(\w+)"', page.text)
        return form | {"seen": seen[1], "keep": "1"}

    async def ask(
        self,
        path: str,
        form: Mapping[str, object] | None = None,
        *,
        wants_fragment: bool = True,
        wait: int = 0,
    ) -> Reply:
        """Raises one of `FAULTS`."""
        body = urlencode(form or {})
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", f"Host: 127.0.0.1:{self.port}"]
        lines += ["Accept-Encoding: gzip", "Accept-Language: en-GB,en;q=0.9", f"Cookie: {cookies}"]
        if wants_fragment:
            lines += ["HX-Request: true", f"X-Shape: {self.shape}"]
        if form:
            lines += ["Content-Type: application/x-www-form-urlencoded"]
            lines += [f"Content-Length: {len(body)}"]
        async with asyncio.timeout(TIMEOUT + wait):
            return await self._exchange("\r\n".join([*lines, "", body]).encode())

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def _exchange(self, request: bytes) -> Reply:
        if any(reader.at_eof() for reader, _writer in self._idle):
            self.close()
        line = (
            self._idle.pop()
            if self._idle
            else await asyncio.open_connection("127.0.0.1", self.port)
        )
        reader, writer = line
        try:
            writer.write(request)
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            head = re.sub(r"\n[\w-]+:", lambda name: name[0].lower(), head)
            length = re.search(r"content-length: (\d+)", head)
            body = await reader.readexactly(int(length[1]) if length else 0)
        except BaseException:
            writer.close()
            raise
        self._idle.append(line)
        self.cookies.update(re.findall(r"set-cookie: ([\w-]+)=([^;]*)", head))
        return Reply(int(head[9:12]), head, body)

    def _show(self, reply: Reply) -> Reply:
        if reply.status == 200:
            text = reply.text
            count = int(re.search(r'data-(?:change-count|pulse)="(\d+)"', text)[1])
            if count >= self.change_count:
                self.change_count = count
                self.shape = re.search(r'data-shape="(\w+)"', text)[1]
                self.version = int(re.search(r'data-version="(\d+)"', text)[1])
        return reply
