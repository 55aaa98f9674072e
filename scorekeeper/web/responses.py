"""The headers that every response gets on its way out, and what our scripts ask for by theirs."""

import re

from flask import Response, request

CSP = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
SECURITY_HEADERS = {
    "Content-Security-Policy": CSP,
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    # Not no-store, with which Back forgets a half-filled form.
    "Cache-Control": "private, no-cache",
    # By this static/js/server.js tells our answers from a proxy's or a hotel log-in page's.
    "X-Scorekeeper": "1",
}
# Over plain HTTP a browser ignores the first and complains of the second.
_HTTPS_HEADERS = {
    "Strict-Transport-Security": "max-age=31536000",
    "Cross-Origin-Opener-Policy": "same-origin",
}
# By the path and not the route, since a mistyped address matches no route and holds the same.
_SECRET_PATH = re.compile(r"/(j|host)/", re.IGNORECASE)


def address_is_secret() -> bool:
    """Whether this request's address holds a table's link or the host page's key."""
    return bool(_SECRET_PATH.search(request.path))


def security_headers(*, https: bool) -> dict[str, str]:
    return SECURITY_HEADERS | (_HTTPS_HEADERS if https else {})


def add_security_headers(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    # The rest would only add to the weight of each static file.
    if request.endpoint != "static" or response.status_code >= 400:
        for name, value in security_headers(https=request.is_secure).items():
            response.headers.setdefault(name, value)
    if address_is_secret():
        # Only here: it also blanks a form's Origin, by which we know a stale form to be ours.
        keep_secret(response).headers["Referrer-Policy"] = "no-referrer"
    return response


def keep_secret(response: Response) -> Response:
    """For a response with a link in its address or its body."""
    response.headers["Cache-Control"] = "no-store"
    return response


def hand_over_redirect(response: Response) -> Response:
    """A script that posts a form cannot see where a redirect leads, so it is told, as htmx is."""
    if request.method == "POST" and _from_a_script() and response.status_code in (302, 303):
        response.headers["HX-Redirect"] = response.headers.pop("Location") or ""
        response.status_code = 200
    return response


def wants_fragment() -> bool:
    """Is one of our scripts asking, for a fragment and not a whole page?"""
    return _from_a_script() and request.headers.get("X-Wants") != "page"


def _from_a_script() -> bool:
    return "HX-Request" in request.headers
