"""Error pages that say what happened and what to do. htmx gets the same words as a fragment."""

from flask import Flask, Response, current_app, make_response, render_template, request
from flask_babel import gettext as _
from werkzeug.exceptions import HTTPException

from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Missing, StoreUnavailable
from scorekeeper.web.language import words
from scorekeeper.web.responses import wants_fragment
from scorekeeper.web.settings import settings


def error_page(status: int, title: str, advice: str) -> Response:
    template = "errors/fragment.html" if wants_fragment() else "errors/page.html"
    return make_response(
        render_template(template, status=status, title=title, advice=advice), status
    )


def _explain(status: int) -> tuple[str, str]:
    """Return the title and the advice for a status."""
    match status:
        case 403:
            return _("Not with this link"), _("Ask the scorekeeper to do it.")
        case 404 if settings().one_phone:
            return _("Nothing here"), _("This is not on this phone. It may have been deleted.")
        case 404:
            return _("Nothing here"), _("Check the address, or ask a player to invite you.")
        case 413:
            return _("That is too large"), _(
                "Nothing was saved. The most that can be sent here is %(size)s kB.",
                size=(request.max_content_length or 0) // 1000,
            )
        case 429:
            return _("Too many at once"), _("Wait a minute, then try again.")
        case 503:
            return _("The scores cannot be reached"), _(
                "Keep this page open and try again in a moment: a hand is never counted twice. "
                "If it goes on, tell whoever runs Scorekeeper."
            )
        case _ if status >= 500:
            return _("Something went wrong"), _(
                "The fault is ours, and every saved hand is safe. Go back and try again. If it "
                "goes on, tell whoever runs Scorekeeper."
            )
    return _("That did not work"), _("Nothing was saved. Go back, reload the page and try again.")


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    title, advice = _explain(status)
    # A view's own words, given to abort(), are translated. Werkzeug's are not.
    if status in (403, 404, 429) and error.description != type(error).description:
        advice = error.description or advice
    response = error_page(status, title, advice)
    for name, value in error.get_headers():
        if name != "Content-Type":
            response.headers[name] = value
    return response


def _refused(refusal: Refusal) -> Response:
    return error_page(422, _("Nothing was saved"), words().html(refusal.reason))


def _missing(_error: Missing) -> Response:
    return error_page(404, _("Nothing here"), _("This game or table has just been deleted."))


def _unavailable(error: StoreUnavailable) -> Response:
    current_app.logger.error("The database is unavailable: %s", error)
    title, advice = _explain(503)
    response = error_page(503, title, f"{words().say(error.reason)} {advice}")
    response.headers["Retry-After"] = "5"
    return response


def install(app: Flask) -> None:
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(Missing, _missing)
    app.register_error_handler(Refusal, _refused)
    app.register_error_handler(StoreUnavailable, _unavailable)
