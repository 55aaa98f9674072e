"""Stands between granian's event loop and the app's threads, so that nobody can stall the others.

A request takes a thread only once all of it has arrived, slow work has a thread of its own, and a
poll waits for news on the event loop. Under that, a2wsgi turns the request into a WSGI call.
"""

import asyncio
import re
import string
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from urllib.parse import quote
from weakref import WeakValueDictionary
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from a2wsgi.wsgi import WSGIMiddleware, build_environ

from scorekeeper.host.polls import Polls
from scorekeeper.store import Store
from scorekeeper.web.board import Reply
from scorekeeper.web.body_limit import BUSY, LARGEST_BODY, LARGEST_IMPORT, is_import
from scorekeeper.web.subpath import path_below

THREADS = 12
# Seconds that a body may fall silent for, and that all of it may take.
LONGEST_SILENCE, LONGEST_UPLOAD = 10, 300
MOST_SLOW = 24  # imports and exports that may be arriving or waiting at once
LARGEST_IN_MEMORY = 4_000_000

_EXPORT = re.compile(r"\.(pdf|xlsx|csv|json)$")
_FOR_THE_APP = "scorekeeper.environ"  # in a scope: what to add to the environ that a2wsgi makes

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Bridge = Callable[[Message, Receive, Send], Awaitable[None]]


class Gateway:
    """The ASGI application that granian serves."""

    def __init__(self, app: WSGIApplication, store: Store, subpath: str = "") -> None:
        self._subpath = subpath
        self._threads, self._slow_thread = _bridge(app, THREADS), _bridge(app, 1)
        self._slow_places = asyncio.Semaphore(MOST_SLOW)
        self._polls = Polls(store, subpath)
        self._poll_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        status, headers, body = await self._route(_cleaned(scope), receive)
        encoded = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        await send({"type": "http.response.start", "status": status, "headers": encoded})
        await send({"type": "http.response.body", "body": body})

    async def _route(self, scope: Message, receive: Receive) -> Reply:
        """Answer a request from the held polls, the usual threads or the slow one."""
        method, path = scope["method"], scope["path"]
        if method == "GET" and path.endswith("/poll"):
            environ = build_environ(scope, None)  # type: ignore[arg-type]
            if reply := await self._polls.reply(dict(environ)):
                return reply
            # One at a time for each game: the first draws what the others share.
            async with self._poll_turns.setdefault(path, asyncio.Lock()):
                return await _answer(self._threads, scope, receive)
        if not _is_slow(method, path_below(self._subpath, path)):
            return await _answer(self._threads, scope, receive)
        if self._slow_places.locked():
            return await _answer(self._threads, scope, receive, busy=True)
        async with self._slow_places:
            return await _answer(self._slow_thread, scope, receive, LARGEST_IMPORT)


def _bridge(app: WSGIApplication, threads: int) -> Bridge:
    """Wrap the app as an ASGI application, with so many threads of its own."""

    def call_app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return app(environ | environ["asgi.scope"][_FOR_THE_APP], start_response)

    return WSGIMiddleware(call_app, workers=threads)  # type: ignore[arg-type,return-value]


async def _answer(
    bridge: Bridge,
    scope: Message,
    receive: Receive,
    largest: int = LARGEST_BODY,
    *,
    busy: bool = False,
) -> Reply:
    """Read the whole request, and then collect the whole reply: a slow phone holds no thread."""
    sent: list[Message] = []

    async def collect(message: Message) -> None:
        sent.append(message)

    # A large import waits for its turn on the disk, so that many cannot fill the memory.
    with SpooledTemporaryFile(LARGEST_IN_MEMORY) as body:
        if scope["method"] == "POST" and not await _read_body(receive, body, largest):
            return 408, [("Connection", "close")], b""
        body.seek(0)
        for_the_app = {
            "wsgi.input": body,
            "wsgi.input_terminated": True,
            "wsgi.errors": sys.stderr,
            "SCRIPT_NAME": "",  # a2wsgi would take it from the process's environment
            BUSY: busy,
        }
        await bridge(scope | {_FOR_THE_APP: for_the_app}, receive, collect)
    start, *parts = sent
    headers = [(name.decode(), value.decode("latin-1")) for name, value in start["headers"]]
    return start["status"], headers, b"".join(part["body"] for part in parts if part["body"])


def _is_slow(method: str, path: str) -> bool:
    if method == "POST":
        return is_import(path)
    return path.endswith("/merge") or (bool(_EXPORT.search(path)) and "/static/" not in path)


async def _read_body(receive: Receive, body: IO[bytes], largest: int) -> bool:
    """Read a request's body into a file, and tell whether all of it arrived.

    Of one that is too large, just enough is kept for the app to see that.
    """
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_UPLOAD):
            # The rest is read too: a browser that is still sending never shows the refusal.
            while "body" in (part := await asyncio.wait_for(receive(), LONGEST_SILENCE)):
                body.write(part["body"] if body.tell() <= largest else b"")
                if not part.get("more_body"):
                    return True
    return False


def _cleaned(scope: Message) -> Message:
    """Return the request without what a2wsgi would misread."""
    return scope | {
        # With an underscore, a header could pass for one that a proxy has set.
        "headers": [(name, value) for name, value in scope["headers"] if b"_" not in name],
        # It fails on a query that is not ASCII.
        "query_string": quote(scope["query_string"], safe=string.punctuation).encode(),
    }
