"""Sorts Python's files into what a game needs and what can follow, and packs them."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from scorekeeper.pocket.build.libraries import run_in_pyodide
from scorekeeper.pocket.modules import LISTED
from scorekeeper.store import Store, sqlite_url
from scorekeeper.web.assets import ROOT

PACKAGE = Path(__file__).parents[2]
# Of the package's own folders.
_SERVER_ONLY = ("cli", "host", "static", "pocket/build", "pocket/scripts")

Files = Mapping[PurePosixPath, Path]


def make_packs(fetched: Path, scratch: Path) -> dict[str, bytes]:
    """Pack Python's files by how often they change, so that a new version is a small download."""
    app, libraries = scratch / "app", fetched / "libraries"
    pocket = _copy_app(app) / "pocket"
    Store.open(sqlite_url(pocket / "empty.db")).close()
    run_in_pyodide(fetched / "pyodide", "precompile.py", app=app)
    run_in_pyodide(fetched / "pyodide", "rehearse.py", app=app, libraries=libraries, out=scratch)

    used = set(map(PurePosixPath, (scratch / "used").read_text(encoding="utf-8").splitlines()))
    everything = _files(libraries) | _files(app)
    later = {path: file for path, file in everything.items() if _can_follow(path, used)}
    modules = {
        _module(path): None if path in later else str(path)
        for path in everything
        if path.suffix in (".pyc", ".so")
    }
    (pocket / LISTED.name).write_text(json.dumps(modules), encoding="utf-8")
    first = {
        folder.name: {path: file for path, file in _files(folder).items() if path not in later}
        for folder in (libraries, app)
    }
    return {
        "runtime": (fetched / "pyodide" / "pyodide.asm.wasm").read_bytes(),
        **{name: _pack(files) for name, files in (first | {"later": later}).items()},
    }


def _copy_app(app: Path) -> Path:
    package = app / "scorekeeper"
    shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__", "*.po"))
    shutil.copytree(ROOT / "templates", package / "templates", dirs_exist_ok=True)
    for folder in _SERVER_ONLY:
        shutil.rmtree(package / folder, ignore_errors=True)
    return package


def _can_follow(path: PurePosixPath, used: set[PurePosixPath]) -> bool:
    """Tell whether a file can wait for the later download, since no game needs it.

    A library's data follows with its code. So do our fonts, which only the PDF library opens.
    """
    if path in used or "locale-data" in path.parts:
        return False
    return path.parts[1] == "libraries" or path.suffix == ".ttf"


def _files(folder: Path) -> dict[PurePosixPath, Path]:
    """Map each file's path on the phone to its path here."""
    return {
        PurePosixPath("/", *file.relative_to(folder.parent).parts): file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }


def _module(path: PurePosixPath) -> str:
    return ".".join((*path.parts[2:-1], path.name.partition(".")[0])).removesuffix(".__init__")


def _pack(files: Files) -> bytes:
    """Join files as scripts/python.js reads them. A zip would add half a second to each start."""
    contents = {str(path): file.read_bytes() for path, file in files.items()}
    index = json.dumps([[path, len(content)] for path, content in contents.items()])
    return b"".join([index.encode(), b"\n", *contents.values()])
