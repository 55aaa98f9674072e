"""Pyodide and the wheels: fetched as pinned, trimmed and compiled once, then kept in a cache."""

import base64
import hashlib
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from scorekeeper.pocket.build.tools import BuildError, CannotFetch, run

HERE = Path(__file__).parent
PYODIDE = "314.0.8"
# Each package's version and SHA-512.
FROM_NPM = {
    "pyodide": (
        PYODIDE,
        "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
    ),
    "xz-decompress": (
        "0.2.3",
        "O8v6HG8T0PrKBcpyWA13GkSYWFvncwzuzcLx5A7++l3HsE3atmoetXjIxrZ/JV/nbvSZ7WS4+3XvREZuVn+rEA==",
    ),
}
PINS = HERE / "requirements.txt"
# A library with no wheel for the browser, such as MarkupSafe, runs on the Python in its Linux one.
PIP_TARGET = (
    *("--python-version", "3.14", "--only-binary", ":all:"),
    *("--platform", "pyemscripten_2026_0_wasm32"),
    *("--platform", "manylinux_2_28_x86_64", "--platform", "manylinux2014_x86_64"),
)
# Pillow is only for pictures in a PDF, and ours have none.
NOT_ON_THE_PHONE = {
    "a2wsgi",
    "colorama",
    "flask-compress",
    "granian",
    "pillow",
    "platformdirs",
    "rcssmin",
    "rjsmin",
}
_SCRIPTS = ("trim_locales.py", "precompile.py")
_UNUSED = ("*linux*.so", "__pycache__", "*.pyi", "*.pyx", "*.pxd", "*.c", "*.h", "py.typed")


def fetch(cache: Path) -> Path:
    """Return a folder with each npm package, the `wheels/` as they came, and `libraries/`."""
    recipe = [PINS, Path(__file__), *(HERE / name for name in (*_SCRIPTS, "run.mjs"))]
    key = hashlib.sha256(b"".join(file.read_bytes() for file in recipe) + repr(_locales()).encode())
    folder = cache / key.hexdigest()[:16]
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            made = Path(scratch) / "made"
            for name in FROM_NPM:
                _fetch_from_npm(name, Path(scratch), made / name)
            _fetch_wheels(Path(scratch), made)
            with zipfile.ZipFile(made / "pyodide" / "python_stdlib.zip") as standard_library:
                standard_library.extractall(made / "libraries")
            for script in _SCRIPTS:
                run_in_pyodide(made / "pyodide", script, libraries=made / "libraries")
            if not folder.is_dir():  # unless another build got there first
                made.rename(folder)
    return folder


def run_in_pyodide(pyodide: Path, script: str, **folders: Path) -> None:
    """Run a script in Pyodide, with each folder seen as /NAME.

    Its Python is not ours, so only it can compile for itself.
    """
    mounts = [f"/{name}={folder}" for name, folder in folders.items()]
    run("node", HERE / "run.mjs", pyodide, HERE / script, *mounts)


def _locales() -> list[str]:
    """List the locales that are named beside an import of Babel. All its data would be 30 MB."""
    sources = [file.read_text(encoding="utf-8") for file in HERE.parents[1].rglob("*.py")]
    ours = "".join(source for source in sources if re.search("^from babel", source, re.M))
    named = {*re.findall(r'"([a-z]{2}(?:_[A-Z]{2})?)"', ours)}
    return sorted({"root", "en_US", "en_US_POSIX", *named, *(code[:2] for code in named)})


def _fetch_from_npm(name: str, scratch: Path, target: Path) -> None:
    version, pinned = FROM_NPM[name]
    run("npm", "pack", f"{name}@{version}", "--pack-destination", scratch, failure=CannotFetch)
    archive = scratch / f"{name}-{version}.tgz"
    if base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode() != pinned:
        raise BuildError(f"npm gave a {name}@{version} that is not the pinned one.")
    shutil.unpack_archive(archive, scratch)
    shutil.move(scratch / "package", target)


def _fetch_wheels(scratch: Path, made: Path) -> None:
    wheels, unpacked, libraries = made / "wheels", scratch / "unpacked", made / "libraries"
    pip = (sys.executable, "-m", "pip", "download", "--no-deps", "--require-hashes")
    run(*pip, *PIP_TARGET, "--dest", wheels, "--requirement", PINS, failure=CannotFetch)
    for wheel in wheels.glob("*.whl"):
        shutil.unpack_archive(wheel, unpacked, "zip")
    shutil.copytree(unpacked, libraries, ignore=shutil.ignore_patterns(*_UNUSED, "*.data"))
    locales = _locales()
    for locale in (libraries / "babel" / "locale-data").glob("*.dat"):
        if locale.stem not in locales:
            locale.unlink()
