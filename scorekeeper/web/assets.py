"""Static files: minified once, and cached for good under their content's hash."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Flask, Response, abort, request
from werkzeug.security import safe_join

# A wheel holds `static/` and `templates/` inside the package; a checkout, beside it.
_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
STATIC = ROOT / "static"

# Scripts that are sent as one file, which weighs a quarter less than they do apart.
BUNDLES = {
    "js/first.js": ("stored", "taps"),
    "js/sending.js": ("forms", "back", "outbox_store", "outbox", "outbox_panel"),
    "js/scoreboard.js": (
        "live",
        "hand_form",
        "counter",
        "keypad",
        "later_scripts",
        "seats",
        "draft",
        "board_form",
        "sent_figures",
        "aloud",
    ),
    "js/hand_editor.js": ("hand_form", "counter", "keypad", "later_scripts", "seats", "draft"),
    "js/whole_hand.js": ("picker", "melds"),
}

# Not the mimetypes module: on Windows it reads the registry, which may call .js plain text.
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}


@dataclass(frozen=True, slots=True)
class Asset:
    body: bytes
    mimetype: str
    hash: str


def asset(path: str) -> str:
    """The address of a file under `static/`, which changes whenever the file does."""
    return f"{request.script_root if request else ''}/static/{path}?v={load(path).hash}"


def load(path: str) -> Asset:
    if path in BUNDLES:
        return _join(tuple(load(f"js/{name}.js") for name in BUNDLES[path]))
    file = safe_join(str(STATIC), path)
    if file is None:
        raise FileNotFoundError(path)
    return _prepare(file, Path(file).stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _join(parts: tuple[Asset, ...]) -> Asset:
    body = b";\n".join(part.body for part in parts)
    return Asset(body, _TYPES[".js"], hashlib.sha256(body).hexdigest()[:10])


@lru_cache(maxsize=256)
def _prepare(name: str, _changed: int) -> Asset:
    # Not at the top: the pocket edition's files are minified by its build.
    from rcssmin import cssmin
    from rjsmin import jsmin

    file = Path(name)
    body = file.read_bytes()
    minify = {".css": cssmin, ".js": jsmin}.get(file.suffix)
    if minify and not file.is_relative_to(STATIC / "vendor"):
        body = minify(body)
    return Asset(
        body,
        _TYPES.get(file.suffix, "application/octet-stream"),
        hashlib.sha256(body).hexdigest()[:10],
    )


def send(filename: str) -> Response:
    try:
        found = load(filename)
    except (OSError, ValueError):
        abort(404)
    response = Response(found.body, mimetype=found.mimetype)
    if request.args.get("v") == found.hash:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    else:
        response.headers["Cache-Control"] = "no-cache"
        response.set_etag(found.hash, weak=True)
        response.make_conditional(request)
    return response


def install(app: Flask) -> None:
    app.add_url_rule("/static/<path:filename>", "static", send)
    app.jinja_env.globals["asset"] = asset
