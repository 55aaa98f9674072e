"""Answers "nothing new" before Flask is involved. Nearly every request is such a poll."""

import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from scorekeeper.store import Store, StoreUnavailable
from scorekeeper.web.device import device_in

_PATH = re.compile(r"/g/([A-Za-z0-9_-]{1,64})/poll")
_PULSE = re.compile(r"(?:^|&)pulse=([0-9]{1,18})(?:&|$)")


class IdlePoll:
    """Everything else goes on to the app, a poll with news, no grant or no database included."""

    def __init__(self, app: WSGIApplication, store: Store) -> None:
        self._app = app
        self._store = store

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._is_idle(environ):
            start_response("204 No Content", [("Cache-Control", "no-store")])
            return []
        return self._app(environ, start_response)

    def _is_idle(self, environ: WSGIEnvironment) -> bool:
        path = _PATH.fullmatch(environ.get("PATH_INFO", ""))
        if path is None or environ["REQUEST_METHOD"] != "GET":
            return False
        seen = _PULSE.search(environ.get("QUERY_STRING", ""))
        device = device_in(environ.get("HTTP_COOKIE", ""))
        if seen is None or device is None:
            return False
        try:
            return self._store.pulse(device, path[1]) == int(seen[1])
        except StoreUnavailable:
            return False
