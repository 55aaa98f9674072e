"""What the service worker calls: it hands over each request, and stores what has changed."""

import re
import sqlite3
from datetime import timedelta
from html import unescape
from http.cookies import SimpleCookie
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from flask import Response
from flask_babel import gettext as _
from werkzeug.test import EnvironBuilder

from scorekeeper.pocket.app import create_pocket_app
from scorekeeper.store import Store
from scorekeeper.web.device import COOKIE
from scorekeeper.web.errors import error_page

# The build makes it, so that a first start needs no Alembic. Every phone so begins with the same
# secret, which is harmless: it signs only cookies that never leave the worker.
EMPTY_DATABASE = Path(__file__).parent / "empty.db"
# A game left alone for longer is not being played, and does not hold back a new version.
LONGEST_PAUSE = timedelta(hours=12)
_RECENT_GAMES = 8
# The database serves one browser, so its tables do not hang on a cookie.
DEVICE = "the-phone-that-holds-this-pocket"


class Request(NamedTuple):
    """`path` begins below the app's own address, and includes the query."""

    path: str
    method: str = "GET"
    headers: dict[str, str] | None = None
    body: bytes = b""


class Phone:
    """The app on a copy of the stored database. A worker cannot set cookies, so they are here."""

    def __init__(self, address: str, folder: str, database: bytes, cookies: dict[str, str]) -> None:
        self.address, self.cookies = address, cookies | {COOKIE: DEVICE}
        file = Path(folder) / "scorekeeper.db"
        file.write_bytes(database or EMPTY_DATABASE.read_bytes())
        self.app = create_pocket_app(file)
        self.store: Store = self.app.extensions["store"]
        self._watcher = sqlite3.connect(file)
        self._version_seen = None
        self.answer(Request("/csrf"))  # so that the opening pages' forms have a lasting token

    def answer(self, request: Request) -> dict[str, Any]:
        """Pass a request to the app, and return its response as plain values."""
        response = self._send(request)
        self.cookies = self._cookies_after(response)
        return _plain(response)

    def changed_database(self) -> bytes | None:
        """Return the whole database, or None if nothing was written since the last call."""
        version = self._watcher.execute("PRAGMA data_version").fetchone()
        if version == self._version_seen:
            return None
        self._version_seen = version
        return self._watcher.serialize()

    def refusal(self, request: Request, cause: str) -> dict[str, Any]:
        """Draw the error page for a request that the worker could not see through."""
        with self.app.request_context(self._environ(request)):
            title, advice = _explain(cause)
            return _plain(error_page(503, title, advice))

    def opening_pages(self, headers: dict[str, str]) -> dict[str, Any] | None:
        """Draw Home, New game and the last scoreboard, to show next time while Python starts.

        Returns None while a flashed message is waiting to be shown.
        """
        games = self.store.games.recent(DEVICE, _RECENT_GAMES)
        routes = self.app.url_map.bind("")
        boards = [routes.build("game.board", {"game_id": game.id}) for game in games[:1]]
        pages = {"/": self._send(Request("/", headers=headers))}
        for path in (*self._new_game_links(pages["/"]), *boards):
            pages[path] = self._send(Request(path, headers=headers))
        # A page that used up a flashed message would show it at every opening.
        session = self.app.config["SESSION_COOKIE_NAME"]
        if any(
            self._cookies_after(page).get(session) != self.cookies.get(session)
            for page in pages.values()
        ):
            return None
        ends = [(game.updated + LONGEST_PAUSE).timestamp() for game in games if not game.over]
        return {
            "pages": {path: _plain(page) for path, page in pages.items()},
            "carryOn": boards[0] if games and not games[0].over else None,
            "playedUntil": max(ends, default=0.0) * 1000,
        }

    def close(self) -> None:
        self._watcher.close()
        self.store.close()

    def _new_game_links(self, home: Response) -> list[str]:
        root = re.escape(urlsplit(self.address).path.rstrip("/"))
        form = self.app.url_map.bind("").build("new_game.form")
        links = re.findall(rf'href="{root}({form}(?:\?[^"]*)?)"', home.get_data(as_text=True))
        return [unescape(link) for link in links]

    def _environ(self, request: Request) -> dict[str, Any]:
        path, _mark, query = request.path.partition("?")
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        return EnvironBuilder(
            path,
            self.address,
            query,
            request.method,
            headers=[*(request.headers or {}).items(), ("Cookie", cookies)],
            data=request.body,
            # Left percent-encoded, as the browser spells it, or a header could not hold it.
            environ_overrides={"SCRIPT_NAME": urlsplit(self.address).path.rstrip("/")},
        ).get_environ()

    def _send(self, request: Request) -> Response:
        return Response.from_app(self.app, self._environ(request), buffered=True)  # type: ignore[return-value]

    def _cookies_after(self, response: Response) -> dict[str, str]:
        cookies = dict(self.cookies)
        for header in response.headers.getlist("Set-Cookie"):
            cookies |= {name: cookie.coded_value for name, cookie in SimpleCookie(header).items()}
        return {name: value for name, value in cookies.items() if value}


def _plain(response: Response) -> dict[str, Any]:
    headers = [[name, value] for name, value in response.headers if name != "Set-Cookie"]
    return {"status": response.status_code, "headers": headers, "body": response.get_data()}


def _explain(cause: str) -> tuple[str, str]:
    if cause == "NotDownloaded":
        return _("Not on this phone yet"), _(
            "This needs a part of the app that has not finished downloading. Connect to the "
            "internet, and try again."
        )
    if cause == "QuotaExceededError":
        return _("Not saved yet"), _(
            "This phone’s storage is full, so that is not saved yet. Free some space, and try "
            "again. Everything saved before is safe."
        )
    return _("Not saved yet"), _(
        "The browser refused to store that, so it is not saved yet. Allow this site to store "
        "data, and try again."
    )
