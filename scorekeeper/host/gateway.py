"""Stands between granian's event loop and the app's threads, so that nobody can stall the others.

A request takes a thread only once all of it has arrived, slow work has a thread of its own, and a
poll waits for news on the event loop.
"""

import asyncio
import re
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from weakref import WeakValueDictionary
from wsgiref.types import WSGIApplication, WSGIEnvironment

from werkzeug.test import run_wsgi_app

from scorekeeper.host.polls import Polls
from scorekeeper.store import Store
from scorekeeper.web.body_limit import BUSY, LARGEST_BODY, LARGEST_IMPORT, is_import
from scorekeeper.web.news import Reply
from scorekeeper.web.subpath import path_below

THREADS = 12
# Seconds that a body may fall silent for, and that all of it may take.
LONGEST_SILENCE, LONGEST_UPLOAD = 10, 300
MOST_SLOW = 24  # imports and exports that may be arriving or waiting at once
LARGEST_IN_MEMORY = 4_000_000

_EXPORT = re.compile(r"\.(pdf|xlsx|csv|json)$")


Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]


class Gateway:
    """An ASGI application."""

    def __init__(self, app: WSGIApplication, store: Store, subpath: str = "") -> None:
        self._app, self._subpath = app, subpath
        self._threads, self._slow_thread = ThreadPoolExecutor(THREADS), ThreadPoolExecutor(1)
        self._slow_places = asyncio.Semaphore(MOST_SLOW)
        self._polls = Polls(store, subpath)
        self._poll_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(
        self, scope: Message, receive: Receive, send: Callable[[Message], Awaitable[None]]
    ) -> None:
        status, headers, body = await self._route(_environ(scope), receive)
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": status, "headers": encoded})
        await send({"type": "http.response.body", "body": body})

    async def _route(self, environ: WSGIEnvironment, receive: Receive) -> Reply:
        if reply := await self._polls.reply(environ):
            return reply
        if (path := environ["PATH_INFO"]).endswith("/poll") and environ["REQUEST_METHOD"] == "GET":
            # One at a time for each game: the first draws what the others share.
            async with self._poll_turns.setdefault(path, asyncio.Lock()):
                return await self._answer(environ, receive, self._threads, 0)
        if _is_slow(environ["REQUEST_METHOD"], path_below(self._subpath, path)):
            if not self._slow_places.locked():
                async with self._slow_places:
                    return await self._answer(environ, receive, self._slow_thread, LARGEST_IMPORT)
            environ[BUSY] = True
        return await self._answer(environ, receive, self._threads, LARGEST_BODY)

    async def _answer(
        self, environ: WSGIEnvironment, receive: Receive, threads: ThreadPoolExecutor, largest: int
    ) -> Reply:
        # A large import waits for its turn on the disk, so that many cannot fill the memory.
        with SpooledTemporaryFile(LARGEST_IN_MEMORY) as body:
            if environ["REQUEST_METHOD"] == "POST" and not await _read_body(receive, body, largest):
                return 408, [("Connection", "close")], b""
            body.seek(0)
            environ["wsgi.input"] = body
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(threads, self._call_app, environ)

    def _call_app(self, environ: WSGIEnvironment) -> Reply:
        chunks, status, headers = run_wsgi_app(self._app, environ, buffered=True)
        return int(status[:3]), headers, b"".join(chunks)


def _is_slow(method: str, path: str) -> bool:
    if method == "POST":
        return is_import(path)
    return path.endswith("/merge") or (bool(_EXPORT.search(path)) and "/static/" not in path)


async def _read_body(receive: Receive, body: IO[bytes], largest: int) -> bool:
    """False if it broke off. Of one that is too large, enough is kept for the app to see that."""
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_UPLOAD):
            # The rest is read too: a browser that is still sending never shows the refusal.
            while "body" in (part := await asyncio.wait_for(receive(), LONGEST_SILENCE)):
                body.write(part["body"] if body.tell() <= largest else b"")
                if not part.get("more_body"):
                    return True
    return False


def _environ(scope: Message) -> WSGIEnvironment:
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
    }
    for name, raw in scope["headers"]:
        # With an underscore, a header could pass for one that a proxy has set.
        if b"_" not in name:
            key, value = name.decode().upper().replace("-", "_"), raw.decode("latin-1")
            key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
            between = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + between + value if key in environ else value
    return environ
