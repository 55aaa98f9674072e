"""Writes the folder that a static host serves."""

import base64
import hashlib
import json
import lzma
import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from rjsmin import jsmin

from scorekeeper.pocket.build import libraries, notices, pages
from scorekeeper.pocket.build.packs import make_packs
from scorekeeper.pocket.build.tools import BuildError
from scorekeeper.store.files import atomic_file
from scorekeeper.store.schema import revisions
from scorekeeper.web import assets

SCRIPTS = Path(__file__).parents[1] / "scripts"
# Before compression. A download that breaks off loses at most the pieces under way.
PIECE = 5 << 20
# The slowest search, and no alignment, since bytecode and text have none.
_XZ = [{"id": lzma.FILTER_LZMA2, "preset": 6 | lzma.PRESET_EXTREME, "pb": 0}]
# It marks a folder as a build, and tells the tests and the benchmark what is in it.
RELEASE = "pocket/release.json"
_PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")
_XZ_SCRIPT = "xz-decompress/dist/package/xz-decompress.js"
# The scripts that pages load. Like the other files of a page, they keep their address from build
# to build, so an index.html that a browser has cached still finds them.
_FOR_PAGES = (
    *("start", "drawn", "pages", "home", "storage"),
    *("installing", "pocket", "holding", "waiting", "rescue", "chat_app"),
)
_WORKER = """\
import {{ loadPyodide }} from "./{pyodide}/pyodide.js";
import createPyodideModule from "./{pyodide}/pyodide.asm.js";
import {{ serve }} from "./{scripts}/worker.js";
serve({{ loadPyodide, createPyodideModule }});
"""


def build(target: Path, cache: Path) -> dict[str, Any]:
    """Write the pocket edition to `target`, and return its release.

    It replaces an earlier build there, and touches nothing else.
    """
    visible = [entry for entry in target.glob("*") if not entry.name.startswith(".")]
    if visible and not (target / RELEASE).is_file():
        raise BuildError(f"{target} holds other files. Name a new or empty folder.")
    fetched = libraries.fetch(cache)
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch) / "site"
        release = _write_site(site, fetched, make_packs(fetched, Path(scratch)))
        for folder in filter(Path.is_dir, site.iterdir()):
            shutil.rmtree(target / folder.name, ignore_errors=True)
        shutil.copytree(site, target, dirs_exist_ok=True)
    return release


def first_download(release: dict[str, Any]) -> int:
    """Count the bytes before the first game, from a host that compresses nothing."""
    packs = [pieces for name, pieces in release["packs"].items() if name != "later"]
    files = [*release["static"].values(), *(piece for pieces in packs for piece in pieces)]
    total: int = release["workerSize"] + sum(file["size"] for file in files)
    return total


def _write_site(site: Path, fetched: Path, packs: dict[str, bytes]) -> dict[str, Any]:
    pyodide = f"pocket/pyodide-{libraries.PYODIDE}"
    # As .js, since many hosts do not know that .mjs is JavaScript.
    runtime = [
        _write(site, f"{pyodide}/{name.removesuffix('mjs')}js", script.read_bytes())
        for name in _PYODIDE_SCRIPTS
        for script in [fetched / "pyodide" / name]
    ]
    scripts = {file.name: jsmin(file.read_bytes()) for file in sorted(SCRIPTS.glob("*.js"))}
    scripts["xz-decompress.js"] = (fetched / _XZ_SCRIPT).read_bytes()
    drawn = pages.draw()
    scripts["pages.js"] = f"export default {json.dumps(drawn.listing)};".encode()
    for_pages = {f"pocket/page/{name}.js": scripts[f"{name}.js"] for name in _FOR_PAGES}
    kept = {path: (script, "text/javascript") for path, script in for_pages.items()}
    kept |= {path: (page, "text/html") for path, page in drawn.kept.items()}
    (fetched / "pocket").mkdir(exist_ok=True)
    lock = json.loads((fetched / "pyodide" / "pyodide-lock.json").read_bytes())
    release = {
        "packs": {
            name: _write_pieces(site, pack, None if name == "app" else fetched)
            for name, pack in packs.items()
        },
        "static": _write_static(site, kept),
        "workerSize": sum(file["size"] for file in runtime) + sum(map(len, scripts.values())),
        "lock": {"info": lock["info"], "packages": {}},
        "schema": revisions()[-1],
    }
    release["id"] = _digest(json.dumps(release).encode() + b"".join(scripts.values()))
    folder = f"pocket/{release['id']}"
    scripts["release.js"] = f"export default {json.dumps(release)};".encode()
    for name, content in scripts.items():
        _write(site, f"{folder}/{name}", content)
    _write(site, RELEASE, json.dumps(release).encode())
    _write(site, "service-worker.js", _WORKER.format(pyodide=pyodide, scripts=folder).encode())
    for path, page in drawn.for_a_first_visit.items():
        _write(site, path, page)
    notices.write(site / "licences", fetched)
    return release


def _write_pieces(site: Path, pack: bytes, cache: Path | None) -> list[dict[str, Any]]:
    """Write a pack as compressed pieces. That is slow, so what seldom changes is cached."""

    def write(piece: bytes) -> dict[str, Any]:
        # Not .xz, which a host might offer to unpack.
        path = f"pocket/{_digest(piece)}.bin"
        kept = cache and cache / path
        if kept and kept.is_file():
            return _write(site, path, kept.read_bytes())
        packed = lzma.compress(piece, check=lzma.CHECK_CRC32, filters=_XZ)
        if kept:
            with atomic_file(kept) as file:
                file.write_bytes(packed)
        return _write(site, path, packed)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(
            threads.map(write, (pack[at : at + PIECE] for at in range(0, len(pack), PIECE)))
        )


def _write_static(site: Path, more: dict[str, tuple[bytes, str]]) -> dict[str, dict[str, Any]]:
    """Write the files that a phone keeps, and `more` of them. Return each by its path."""
    manifest = pages.manifest().encode(), "application/manifest+json"
    files = {"manifest.webmanifest": manifest, **more}
    found = filter(Path.is_file, sorted(assets.STATIC.rglob("*")))
    for name in (*(file.relative_to(assets.STATIC).as_posix() for file in found), *assets.BUNDLES):
        files[f"static/{name}"] = assets.load(name).body, assets.load(name).mimetype
    return {
        f"/{path}": _write(site, path, body)
        | {
            "url": f"{path}?v={_digest(body)}",
            "type": f"{mimetype}; charset=utf-8",
            "integrity": f"sha256-{base64.b64encode(hashlib.sha256(body).digest()).decode()}",
        }
        for path, (body, mimetype) in files.items()
    }


def _write(site: Path, path: str, content: bytes) -> dict[str, Any]:
    (site / path).parent.mkdir(parents=True, exist_ok=True)
    (site / path).write_bytes(content)
    return {"url": path, "size": len(content)}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
