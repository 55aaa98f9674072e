"""What lets the app install to the home screen and open offline. Browsers allow it under HTTPS."""

import json

from flask import Blueprint, Response, render_template
from flask_babel import gettext as _

from scorekeeper.web import assets
from scorekeeper.web.language import words

bp = Blueprint("install", __name__)

FELT = "#0f3d2e"


@bp.get("/manifest.webmanifest")
def manifest() -> Response:
    icons = [
        {
            "src": assets.asset(f"icons/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    described = {
        "id": "/",
        "name": _("Scorekeeper"),
        "description": _("Keeps the score and settles disputes in Yaniv and buli."),
        "lang": words().language,
        "dir": "rtl" if words().rtl else "ltr",
        "start_url": "/",
        "display": "standalone",
        "background_color": FELT,
        "theme_color": FELT,
        "icons": icons,
    }
    return Response(json.dumps(described), mimetype="application/manifest+json")


@bp.get("/service-worker.js")
def service_worker() -> Response:
    # A worker controls only what lies under its own address, so it cannot be under /static/.
    return assets.send("js/service-worker.js")


@bp.get("/offline")
def offline() -> str:
    return render_template("errors/offline.html")
