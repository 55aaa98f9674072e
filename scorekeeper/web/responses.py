"""What every response gets on its way out: the guarding headers, and compression."""

import gzip

from flask import Response, request

CSP = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_GUARDS = {
    "Content-Security-Policy": CSP,
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "X-Robots-Tag": "noindex, nofollow",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    # Not no-store, with which Back forgets a half-filled form.
    "Cache-Control": "private, no-cache",
}
# Over plain HTTP a browser ignores the first and complains of the second.
_GUARDS_UNDER_HTTPS = {
    "Strict-Transport-Security": "max-age=31536000",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_COMPRESSIBLE = ("text/", "image/svg+xml", "application/json", "application/manifest+json")
_WORTH_COMPRESSING = 500


def guard(response: Response) -> Response:
    response.headers["X-Content-Type-Options"] = "nosniff"
    # The rest would only add to the weight of each static file.
    if request.endpoint != "static" or response.status_code >= 400:
        for name, value in (
            _GUARDS | _GUARDS_UNDER_HTTPS if request.is_secure else _GUARDS
        ).items():
            response.headers.setdefault(name, value)
    return response


def keep_secret(response: Response) -> Response:
    """For a response with a link in its address or its body."""
    response.headers["Cache-Control"] = "no-store"
    if response.status_code != 200:
        response.headers["Referrer-Policy"] = "no-referrer"
    return response


def in_page() -> bool:
    """Is one of our scripts asking, for a fragment and not a whole page?"""
    return "HX-Request" in request.headers


def accepts_gzip() -> bool:
    return request.accept_encodings["gzip"] > 0


def compress(response: Response) -> Response:
    if (
        request.endpoint == "static"
        or response.is_streamed
        or response.content_encoding
        or not (response.mimetype or "").startswith(_COMPRESSIBLE)
    ):
        return response
    body = response.get_data()
    if len(body) >= _WORTH_COMPRESSING:
        response.vary.add("Accept-Encoding")
        if accepts_gzip():
            response.set_data(gzip.compress(body, 6, mtime=0))
            response.content_encoding = "gzip"
    return response
