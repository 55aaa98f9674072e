"""Runs in Pyodide: plays a little of each game, and lists the files that it took in /out/used.

Those are the first download. It also leaves the compiled templates in the app's folder.
"""

# ruff: noqa: E402
import re
import sys
import tempfile
from html import unescape
from pathlib import Path
from urllib.parse import urlencode

used: set[str] = set()
sys.addaudithook(lambda event, given: used.add(str(given[0])) if event == "open" else None)

# As scripts/python.js starts.
sys.path.append("/app/scorekeeper/pocket")
import modules  # type: ignore[import-not-found]  # noqa: F401

sys.path.pop()

from scorekeeper.pocket.app import COMPILED_TEMPLATES
from scorekeeper.pocket.phone import DEVICE, Phone, Request
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.words import LANGUAGES

# A link to a page: no file has been asked for, and the language stays.
PAGE_LINK = re.compile(r'<a (?![^>]*\b(?:download|hreflang)\b)[^>]*href="(/[^"#.]*)["#]')
GAME_LINK = re.compile(r'value="([^"]*#game[^"]*)"')


def send(path: str, **form: str) -> str:
    """Send a request, and return the page that it ends on."""
    if form:
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": send("/csrf"),
        }
        reply = phone.answer(Request(path, "POST", headers, urlencode(form).encode()))
    else:
        reply = phone.answer(Request(path))
    if reply["status"] >= 500:
        raise RuntimeError(f"{path} answered {reply['status']}")
    onward = dict(reply["headers"]).get("Location")
    return send(onward) if onward else reply["body"].decode(errors="replace")


def visit_every_screen() -> None:
    waiting, seen = ["/"], set()
    routes = phone.app.url_map.bind("")
    while waiting:
        path = waiting.pop()
        endpoint = routes.match(path.partition("?")[0])[0]
        if endpoint not in seen:
            seen.add(endpoint)
            waiting += map(unescape, PAGE_LINK.findall(send(path)))


COMPILED_TEMPLATES.mkdir()
phone = Phone("https://phone.invalid/", tempfile.mkdtemp(), b"", {})
for template in phone.app.jinja_env.list_templates():
    phone.app.jinja_env.get_template(template)
for game_type in GAME_TYPES:
    send(f"/new?game={game_type}")
    game = Game.start(game_type, ["Anna", "Béla"])
    stored = phone.store.games.create(None, game, device=DEVICE, key=game_type)
    send(f"/g/{stored.id}/hand", lead="0", way="rummy", t0="5", t1="12", seen="0", key="hand")
    # Whoever taps a game's link may have nothing but the first download.
    link = GAME_LINK.findall(send(f"/g/{stored.id}/picture"))[0]
    send("/link")
    send("/import", link=unescape(link))
    for language in LANGUAGES:
        send(f"/language/{language}")
        visit_every_screen()
phone.changed_database()
phone.opening_pages({})
phone.refusal(Request("/"), "")

# Pyodide imported these as it started, and shared libraries are not opened by Python.
used |= {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
Path("/out/used").write_text("\n".join(sorted(used)), encoding="utf-8")
