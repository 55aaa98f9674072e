"""A browser's lasting random id. The store keeps its grants under that id."""

import re
import secrets
from datetime import timedelta

from flask import Response, g, request

from scorekeeper.web.responses import in_page

COOKIE = "scorekeeper_device"
# The longest that browsers allow. Each page renews it.
LIFETIME = timedelta(days=400)

_IN_HEADER = re.compile(rf"(?:^|[;,] ?){COOKIE}=([A-Za-z0-9_-]{{32}})(?:[;,]|$)")


def device_in(cookie_header: str) -> str | None:
    found = _IN_HEADER.search(cookie_header)
    return found[1] if found else None


def device() -> str:
    if "device" not in g:
        g.device = device_in(request.headers.get("Cookie", "")) or secrets.token_urlsafe(24)
    known: str = g.device
    return known


def remember_device(response: Response) -> Response:
    # A post from another site comes without our cookie. A new id in the answer would overwrite
    # the real one, and with it every table that the phone can open.
    if request.method not in ("GET", "HEAD") and not g.get("csrf_valid"):
        return response
    is_page = response.mimetype == "text/html" and not in_page()
    is_new = "device" in g and g.device != request.cookies.get(COOKIE)
    if (is_page or is_new) and response.status_code < 400:
        set_lasting_cookie(response, COOKIE, device())
    return response


def set_lasting_cookie(response: Response, name: str, value: str) -> None:
    # Secure only under HTTPS: phones reach a laptop over plain HTTP.
    response.set_cookie(
        name, value, max_age=LIFETIME, httponly=True, samesite="Lax", secure=request.is_secure
    )
