"""A browser's lasting random id. The store keeps its grants under that id.

A request can come without its cookies, as Safari's sometimes do, and a new id then overwrites the
real one. So each id also has a spare cookie under a name of its own, from which its tables return.
"""

import re
import secrets
from datetime import timedelta

from flask import Response, current_app, g, request

from scorekeeper.web.responses import wants_fragment

COOKIE = "scorekeeper_device"
SPARE = "scorekeeper_spare_"
# The longest that browsers allow. Each page renews it.
LIFETIME = timedelta(days=400)
# Only the endpoints that begin so lead to a grant, and so only they hand out an id.
_GRANTING = ("links.follow", "new_game.", "importing.")

_ID = "[A-Za-z0-9_-]{32}"
_IN_HEADER = re.compile(rf"(?:^|[;,] ?){COOKIE}=({_ID})(?:[;,]|$)")


def device_in(cookie_header: str) -> str | None:
    """Return the browser's id from a Cookie header, if it has one."""
    found = _IN_HEADER.search(cookie_header)
    return found[1] if found else None


def device() -> str:
    """Return this browser's id, or a new one. Grants under its spare cookies' ids move to it."""
    if "device" not in g:
        sent = device_in(request.headers.get("Cookie", ""))
        g.device = sent or secrets.token_urlsafe(24)
        g.earlier_devices = {
            name: value
            for name, value in request.cookies.items()
            if sent and name.startswith(SPARE) and value != sent and re.fullmatch(_ID, value)
        }
        for earlier in g.earlier_devices.values():
            current_app.extensions["store"].links.move_grants(earlier, g.device)
    known: str = g.device
    return known


def remember_device(response: Response) -> Response:
    """Set the id's cookies: renew them on each whole page, or hand out a first id where needed."""
    is_write = request.method not in ("GET", "HEAD")
    if response.status_code >= 400 or (is_write and not g.get("csrf_valid")):
        return response
    if device_in(request.headers.get("Cookie", "")):
        wanted = response.mimetype == "text/html" and not wants_fragment()
    else:
        wanted = (request.endpoint or "").startswith(_GRANTING) or (is_write and "device" in g)
    if wanted:
        set_lasting_cookie(response, COOKIE, device())
        for name in g.earlier_devices:
            set_lasting_cookie(response, name, "")
        set_lasting_cookie(response, SPARE + device()[:6], device())
    return response


def set_lasting_cookie(response: Response, name: str, value: str) -> None:
    """Set a cookie for as long as browsers allow. A blank value removes it."""
    # Secure only under HTTPS: phones reach a laptop over plain HTTP.
    response.set_cookie(
        name,
        value,
        max_age=LIFETIME if value else 0,
        path=request.script_root or "/",
        httponly=True,
        samesite="Lax",
        secure=request.is_secure,
    )
