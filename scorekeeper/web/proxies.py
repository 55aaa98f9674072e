"""What the app believes of a proxy's headers."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.http import parse_list_header, parse_options_header
from werkzeug.middleware.proxy_fix import ProxyFix


def came_by_https(environ: WSGIEnvironment) -> bool:
    """Whether the request is HTTPS, or any proxy on its way says that it was.

    Anyone may say so. It only makes the sender's own links and cookies stricter.
    """
    schemes = [environ.get("wsgi.url_scheme", "")]
    schemes += parse_list_header(environ.get("HTTP_X_FORWARDED_PROTO", ""))
    for hop in parse_list_header(environ.get("HTTP_FORWARDED", "")):
        # A hop is written as a header's options are, with no value before them.
        schemes.append(parse_options_header(f"hop;{hop}")[1].get("proto", ""))
    return "https" in map(str.lower, schemes)


def behind_proxies(app: WSGIApplication, trusted: int) -> WSGIApplication:
    """Always believe a forwarded https. An address or a host needs `trusted` proxies."""
    if trusted:
        # Each proxy adds to X-Forwarded-For, but overwrites the host.
        app = ProxyFix(app, x_for=trusted, x_host=1, x_proto=0)

    def with_scheme(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if came_by_https(environ):
            environ["wsgi.url_scheme"] = "https"
        return app(environ, start_response)

    return with_scheme
