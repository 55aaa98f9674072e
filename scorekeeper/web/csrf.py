"""CSRF on every write. A token lasts as long as the cookie, so a form left open still saves."""

from urllib.parse import urlsplit

from flask import Flask, Response, make_response, render_template, request
from flask.sessions import SecureCookieSessionInterface, SessionMixin
from flask_babel import gettext as _
from flask_wtf.csrf import CSRFError, CSRFProtect, generate_csrf

from scorekeeper.web.device import LIFETIME
from scorekeeper.web.errors import error_page
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.settings import settings


class _Sessions(SecureCookieSessionInterface):
    """A cookie that outlasts the browser, and is Secure wherever it can be."""

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def save_session(self, app: Flask, session: SessionMixin, response: Response) -> None:
        if session.modified and session:
            session.permanent = True
        super().save_session(app, session, response)


def fresh_token() -> Response:
    """Give a script or a program a token for this browser."""
    return Response(generate_csrf(), mimetype="text/plain", headers={"Cache-Control": "no-store"})


def _refuse(_error: CSRFError) -> Response:
    """Answer a write with a bad token. A form from our own page is offered again, as typed."""
    if not wants_fragment() and not request.files and _from_our_page():
        typed = [pair for pair in request.form.items(multi=True) if pair[0] != "csrf_token"]
        response = make_response(render_template("errors/send_again.html", typed=typed), 400)
    else:
        response = error_page(
            400,
            _("Nothing was saved"),
            _("The page was out of date, or cookies are off. Go back, reload it and try again."),
        )
    response.headers["X-Refused"] = "csrf"
    return response


def _from_our_page() -> bool:
    """Tell whether one of our own pages sent the form.

    Another site's form is never offered again, since one tap would then do its bidding.
    """
    origin = request.headers.get("Origin") or request.referrer or ""
    try:
        host = urlsplit(origin).netloc
    except ValueError:
        return False
    return bool(host) and host in (request.host, urlsplit(settings().public_url or "").netloc)


def install(app: Flask) -> None:
    app.config.update(
        WTF_CSRF_TIME_LIMIT=None,
        # The token is the proof. Asking for a Referer too fails behind a proxy that renames us.
        WTF_CSRF_SSL_STRICT=False,
        SESSION_COOKIE_NAME="scorekeeper_session",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LIFETIME,
    )
    app.session_interface = _Sessions()
    CSRFProtect(app)
    app.add_url_rule("/csrf", "csrf", fresh_token)
    app.register_error_handler(CSRFError, _refuse)
