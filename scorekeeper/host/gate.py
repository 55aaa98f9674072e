"""Lets a few requests at a time into the app, each once its body has arrived.

Granian waits for a body without a timeout. With only a few threads, as many phones that left
the Wi-Fi half-way through a save would stop the server for good.
"""

import io
from collections.abc import Iterable
from queue import SimpleQueue
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from scorekeeper.web.limits import LARGEST_IMPORT


class Gate:
    def __init__(self, app: WSGIApplication, at_once: int) -> None:
        self._app = app
        # A semaphore, but written in C: every poll passes here.
        self._turns: SimpleQueue[None] = SimpleQueue()
        for _ in range(at_once):
            self._turns.put(None)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] == "POST":
            # The app refuses a longer body from its stated length, or from the byte too many.
            environ["wsgi.input"] = io.BytesIO(environ["wsgi.input"].read(LARGEST_IMPORT + 1))
        self._turns.get()
        try:
            return self._app(environ, start_response)
        finally:
            self._turns.put(None)
