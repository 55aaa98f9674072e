"""Draws the pages that show before Python runs on the phone, or when it cannot."""

import json
import re
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from flask import render_template
from jinja2 import Environment, FileSystemLoader

from scorekeeper.pocket.phone import Phone
from scorekeeper.store import Store, sqlite_url
from scorekeeper.web.assets import ROOT, imports_of
from scorekeeper.web.language import COOKIE
from scorekeeper.web.screens.site import describe_app
from scorekeeper.words import LANGUAGES, words_in

# scripts/drawn.js fills these in.
PLACEHOLDERS = {"home": "/__HOME__", "key": "__KEY__"}
_STYLE_OR_SCRIPT = re.compile(r"/static/[\w/.-]+\.(?:css|js)\b")
_MODULE = re.compile(r'type="module" src="[^"]*/static/js/(\w+)\.js"')


class Drawn(NamedTuple):
    """Pages by their path in the build. `listing` tells scripts/drawn.js which there are."""

    kept: dict[str, bytes]
    for_a_first_visit: dict[str, bytes]
    listing: dict[str, Any]


def draw() -> Drawn:
    """Have the app draw the opening pages in each language, as on a phone with no games yet."""
    kept, for_a_first_visit, names = {}, {}, {}
    with tempfile.TemporaryDirectory() as folder, closing(_empty_phone(Path(folder))) as phone:
        for language in LANGUAGES:
            place, headers = f"pocket/drawn/{language}", {"Accept-Language": language}
            opening = phone.opening_pages(headers)
            assert opening, "A new phone has no message waiting"
            for path, page in opening["pages"].items():
                names[path] = "-".join(re.findall(r"\w+", path)) or "home"
                for_a_first_visit[f"{place}/{names[path]}.html"] = page["body"]
            for_a_first_visit[f"{place}/chat_app.html"] = _render(phone, "chat_app", headers)
            kept[f"{place}/waiting.html"] = _render(phone, "waiting", headers)
        for_a_first_visit["index.html"] = _index_page(phone, for_a_first_visit.values())
    listing = {
        "languages": [*LANGUAGES],
        "cookie": COOKIE,
        "opening": names,
        "placeholders": PLACEHOLDERS,
    }
    return Drawn(kept, for_a_first_visit, listing)


def _empty_phone(folder: Path) -> Phone:
    Store.open(sqlite_url(empty := folder / "empty.db")).close()
    address = f"https://phone.invalid{PLACEHOLDERS['home']}/"
    phone = Phone(address, str(folder), empty.read_bytes(), {})
    phone.app.jinja_env.globals.update(
        drawn_by_the_build=True,
        new_key=lambda: PLACEHOLDERS["key"],
        # scripts/holding.js fetches one.
        csrf_token=lambda: "",
    )
    return phone


def _index_page(phone: Phone, pages: Iterable[bytes]) -> bytes:
    """Draw the page that becomes one of `pages`. It asks for their files ahead, which is sooner."""
    html = b"".join(pages).decode()
    modules = dict.fromkeys(
        f"/static/js/{each}.js"
        for name in dict.fromkeys(_MODULE.findall(html))
        for each in (name, *imports_of(name))
    )
    files = dict.fromkeys(file for file in _STYLE_OR_SCRIPT.findall(html) if file not in modules)
    said = {code: words_in(code).gettext("This edition needs JavaScript.") for code in LANGUAGES}
    return _render(phone, "index", {}, modules=modules, files=files, needs_scripts=said)


def _render(phone: Phone, name: str, headers: dict[str, str], **context: object) -> bytes:
    with phone.app.test_request_context(base_url=phone.address, headers=headers):
        return render_template(f"pocket/{name}.html", **context).encode()


def licences_page(**context: object) -> str:
    jinja = Environment(
        loader=FileSystemLoader(ROOT / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return jinja.get_template("pocket/licences.html").render(context)


def manifest() -> str:
    return json.dumps(describe_app(words_in(), "./", lambda path: f"static/{path}"))
