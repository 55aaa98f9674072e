"""Reads the manual, for the tests that hold it to the code."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
NO_GRANT = "–"


def reference_page(name):
    return (ROOT / "docs" / "reference" / f"{name}.md").read_text(encoding="utf-8")


def route_shape(path):
    """The path with `*` for each variable, since the manual and the app name them differently."""
    return re.sub("<.*?>", "*", path)


def documented_routes():
    """What each route needs, by its method and its shape."""
    rows = re.findall(
        r"^\| `((?:GET|POST|, )+) (/.*?)` \| (\S+) \|", reference_page("routes"), re.MULTILINE
    )
    return {
        (method, route_shape(path)): needs
        for methods, paths, needs in rows
        for method in methods.split(", ")
        for path in paths.split("`, `")
    }
