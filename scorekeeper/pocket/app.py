"""The app as one phone runs it."""

from pathlib import Path

from flask import Flask, render_template, request, url_for
from jinja2 import FileSystemBytecodeCache
from markupsafe import Markup

from scorekeeper.pocket import only_here
from scorekeeper.store import sqlite_url
from scorekeeper.web.app import create_app
from scorekeeper.web.assets import module_tag
from scorekeeper.web.settings import Settings

# The build fills it, which saves every start from compiling them.
COMPILED_TEMPLATES = Path(__file__).parent / "compiled"


def create_pocket_app(database: Path) -> Flask:
    app = create_app(Settings(sqlite_url(database), one_phone=True))
    app.jinja_env.globals.update(asset=_asset, script=_script)
    if COMPILED_TEMPLATES.is_dir():
        app.jinja_env.bytecode_cache = FileSystemBytecodeCache(str(COMPILED_TEMPLATES))
    app.before_request(_explain_other_phones)
    only_here.install(app)
    return app


def _asset(path: str) -> str:
    """Return a static file's bare address. The service worker knows which version to give."""
    return url_for("static", filename=path)


def _script(name: str, **data: str | None) -> Markup:
    """A module's tag, without its imports: Python has no static files here to find them in."""
    return module_tag(_asset(f"js/{name}.js"), data)


def _explain_other_phones() -> str | None:
    """Answer the pages about links and other phones with why there are none here."""
    if request.blueprint == "links":
        return render_template("pocket/other_phones.html")
    return None
