"""Static files: minified and compressed once, and cached for good under their content's hash."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Flask, Response, abort, request
from rcssmin import cssmin
from rjsmin import jsmin
from werkzeug.security import safe_join

from scorekeeper.web.responses import accepts_gzip

# A wheel holds `static/` and `templates/` inside the package; a checkout, beside it.
_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
STATIC = ROOT / "static"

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
    zipped: bytes
    mimetype: str
    hash: str


def asset(path: str) -> str:
    """The address of a file under `static/`, which changes whenever the file does."""
    return f"/static/{path}?v={load(path).hash}"


def load(path: str) -> Asset:
    file = safe_join(str(STATIC), path)
    if file is None:
        raise FileNotFoundError(path)
    return _prepare(file, Path(file).stat().st_mtime_ns)


@lru_cache(maxsize=256)
def _prepare(name: str, _changed: int) -> Asset:
    file = Path(name)
    body = file.read_bytes()
    minify = {".css": cssmin, ".js": jsmin}.get(file.suffix)
    if minify and not file.is_relative_to(STATIC / "vendor"):
        body = minify(body)
    return Asset(
        body,
        gzip.compress(body, 9, mtime=0),
        _TYPES.get(file.suffix, "application/octet-stream"),
        hashlib.sha256(body).hexdigest()[:10],
    )


def send(filename: str) -> Response:
    try:
        found = load(filename)
    except (OSError, ValueError):
        abort(404)
    zipped = accepts_gzip() and len(found.zipped) < len(found.body)
    response = Response(found.zipped if zipped else found.body, mimetype=found.mimetype)
    if zipped:
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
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
