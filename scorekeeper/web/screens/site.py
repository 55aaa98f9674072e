"""What belongs to no table: Home, the language switch, installing the app, and the health check."""

import json
from collections.abc import Callable

from flask import (
    Blueprint,
    Response,
    abort,
    make_response,
    redirect,
    render_template,
    request,
    send_from_directory,
    url_for,
)

from scorekeeper.play.known_tables import tables_to_play_at
from scorekeeper.store import StoreUnavailable
from scorekeeper.web import assets
from scorekeeper.web.access import device, store
from scorekeeper.web.addresses import local_or_home
from scorekeeper.web.device import set_lasting_cookie
from scorekeeper.web.language import COOKIE, words
from scorekeeper.web.responses import CSP
from scorekeeper.web.settings import settings
from scorekeeper.words import LANGUAGES, Words

bp = Blueprint("site", __name__)

GAMES_SHOWN = 8
TABLES_SHOWN = 30
TABLES_TRIED = 5

FELT = "#0f3d2e"

# The rest are guessed. Windows may call .js plain text, and a browser then refuses to run it.
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "bin": "application/octet-stream"}


@bp.get("/")
def home() -> str:
    """Show Home: start a game, or go back to one of this browser's."""
    return render_template(
        "home/index.html",
        last_table=next(iter(tables_to_play_at(store(), device(), TABLES_TRIED)), None),
        games=store().games.recent(device(), GAMES_SHOWN),
        # On one phone no link leads to a table, so this list is the only way in.
        tables=store().tables.of_device(device(), None if settings().one_phone else TABLES_SHOWN),
        offers_pocket=request.is_secure and settings().pocket,
    )


@bp.get("/language/<code>")
def choose_language(code: str) -> Response:
    """Switch the language. The choice is a cookie, so each phone at a table has its own."""
    if code not in LANGUAGES:
        abort(404)
    response = make_response(redirect(local_or_home(request.args.get("next")), 303))
    set_lasting_cookie(response, COOKIE, code)
    return response


@bp.get("/manifest.webmanifest")
def manifest() -> Response:
    described = describe_app(words(), url_for("site.home"), assets.asset)
    return Response(json.dumps(described), mimetype="application/manifest+json")


def describe_app(reader: Words, home: str, asset: Callable[[str], str]) -> dict[str, object]:
    """Return the web app manifest, which lets a browser install the app under HTTPS.

    With no `id`, the app is known by its `start_url`, so two on one host stay apart.
    """
    icons = [
        {
            "src": asset(f"icons/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    return {
        "name": reader.gettext("Scorekeeper"),
        "description": reader.gettext("Keeps the score and settles disputes in Yaniv and buli."),
        "lang": reader.language,
        "dir": "rtl" if reader.rtl else "ltr",
        "start_url": home,
        "display": "standalone",
        "background_color": FELT,
        "theme_color": FELT,
        "icons": icons,
    }


@bp.get("/service-worker.js")
def service_worker() -> Response:
    # A worker controls only what lies under its own address, so it cannot be under /static/.
    return assets.send("js/service-worker.js")


@bp.get("/offline")
def offline() -> str:
    """Show what the service worker falls back on, where it has no copy of a page."""
    return render_template("errors/offline.html")


@bp.get("/answer")
def answer() -> str:
    """An empty page, in which the phone shows the answer that it got to a form."""
    return render_template("answer.html")


@bp.get("/pocket/")
@bp.get("/pocket/<path:name>")
def pocket_edition(name: str = "") -> Response:
    """Serve a file of the built pocket edition, for phones that will be without this server."""
    folder = settings().pocket or abort(404)
    if name.endswith("/") or not name:
        name += "index.html"
    mimetype = _MEDIA_TYPES.get(name.rpartition(".")[2])
    response = send_from_directory(folder, name, mimetype=mimetype)
    response.headers["Content-Security-Policy"] = f"{CSP}; script-src 'self' 'wasm-unsafe-eval'"
    return response


@bp.get("/health")
def health() -> Response:
    """Tell a proxy or a monitor whether the database answers."""
    try:
        store().check()
    except StoreUnavailable:
        return Response("the database is unavailable\n", 503, mimetype="text/plain")
    return Response("ok\n", mimetype="text/plain")


@bp.get("/robots.txt")
def robots() -> Response:
    # Crawling is allowed on purpose. A crawler that may not fetch a link never sees its
    # X-Robots-Tag, and can list the bare address, which is the secret.
    return Response(
        "User-agent: *\nAllow: /j/\nAllow: /static/icons/\nDisallow: /\n", mimetype="text/plain"
    )
