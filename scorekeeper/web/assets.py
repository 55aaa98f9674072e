"""Static files: minified once, and cached for good under their content's hash.

Scripts import each other by relative addresses, which would drop a query. So they have one hash
between them, as a folder in their path: `/static/js/HASH/forms.js`.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from flask import Flask, Response, abort, request
from markupsafe import Markup
from werkzeug.security import safe_join

# A wheel holds `static/` and `templates/` inside the package; a checkout, beside it.
_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
STATIC = ROOT / "static"

# Stylesheets that are sent as one file, which weighs a quarter less than they do apart. The
# scoreboard has the result's styles too, since that arrives without a page load.
BUNDLES = {"css/board.css": ("scoreboard", "keypad", "game", "result", "money")}

_VERSIONED_SCRIPT = re.compile(r"js/(\w+)/([\w.-]+)")
# In a minified script. It leaves out `import()`, which is for what can wait.
_IMPORT = re.compile(rb'(?:\bfrom|\bimport) ?"\./(\w+)\.js"')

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
    if path.startswith("js/"):
        return f"{_scripts_folder()}/{path.removeprefix('js/')}"
    return f"{_static_folder()}/{path}?v={load(path).hash}"


def script(name: str, **data: str | None) -> Markup:
    """The tags that run the module `static/js/NAME.js`, with `data` as its `data-` attributes.

    They name all that it imports, so a browser fetches those at once and the worker keeps them.
    """
    folder, preload = _scripts_folder(), Markup('<link rel="modulepreload" href="{}/{}.js">')
    preloads = Markup().join(preload.format(folder, each) for each in imports_of(name))
    return module_tag(f"{folder}/{name}.js", data) + preloads


def module_tag(address: str, data: Mapping[str, str | None]) -> Markup:
    """One module's own tag. What is None in `data` is left out."""
    attributes = Markup().join(
        Markup(' data-{}="{}"').format(key.replace("_", "-"), value)
        for key, value in data.items()
        if value is not None
    )
    return Markup('<script type="module" src="{}"{}></script>').format(address, attributes)


def imports_of(name: str) -> list[str]:
    """The names of the modules that this one imports, directly or through others."""
    found = [name]
    for each in found:
        imported = map(bytes.decode, _IMPORT.findall(load(f"js/{each}.js").body))
        found += [other for other in imported if other not in found]
    return found[1:]


def _static_folder() -> str:
    return f"{request.script_root if request else ''}/static"


def _scripts_folder() -> str:
    return f"{_static_folder()}/js/{_scripts_hash()}"


def _scripts_hash() -> str:
    with os.scandir(STATIC / "js") as entries:
        scripts = [(one.path, one.stat().st_mtime_ns) for one in entries if one.name[-3:] == ".js"]
    hashes = "".join(_prepare(*script).hash for script in sorted(scripts))
    return hashlib.sha256(hashes.encode()).hexdigest()[:10]


def load(path: str) -> Asset:
    if path in BUNDLES:
        return _join(tuple(load(f"css/{name}.css") for name in BUNDLES[path]))
    file = safe_join(str(STATIC), path)
    if file is None:
        raise FileNotFoundError(path)
    return _prepare(file, Path(file).stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _join(parts: tuple[Asset, ...]) -> Asset:
    body = b"\n".join(part.body for part in parts)
    return Asset(body, _TYPES[".css"], hashlib.sha256(body).hexdigest()[:10])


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
    in_folder = _VERSIONED_SCRIPT.fullmatch(filename)
    try:
        found = load(f"js/{in_folder[2]}" if in_folder else filename)
    except (OSError, ValueError):
        abort(404)
    response = Response(found.body, mimetype=found.mimetype)
    is_current = (
        in_folder[1] == _scripts_hash() if in_folder else request.args.get("v") == found.hash
    )
    if is_current:
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
    else:
        response.headers["Cache-Control"] = "no-cache"
        response.set_etag(found.hash, weak=True)
        response.make_conditional(request)
    return response


def install(app: Flask) -> None:
    app.add_url_rule("/static/<path:filename>", "static", send)
    app.jinja_env.globals.update(asset=asset, script=script)
