"""Who may start a table: anyone, or with a club password only a phone that has given it."""

import hmac

from flask import abort, current_app, make_response, render_template, request, session

from scorekeeper.rules.text import name_key
from scorekeeper.web import rate_limits
from scorekeeper.web.settings import settings

FIELD = "club_password"


def allow_new_table() -> None:
    """Call before making a table. It returns only if this phone may make one now.

    Otherwise the answer is a page that asks for the club's password, or a 429.
    """
    if password := settings().club_password:
        _require_password(_digest(password))
    rate_limits.count_new_table()


def _require_password(expected: str) -> None:
    """Ask on a page that posts the same form again, so that nothing typed is lost."""
    if hmac.compare_digest(session.get(FIELD, ""), expected):
        return
    posted = request.form.copy()
    if typed := posted.pop(FIELD, ""):
        rate_limits.refuse_guessing_passwords()
        if hmac.compare_digest(_digest(typed), expected):
            session[FIELD] = expected
            return
        rate_limits.count_wrong_password()
    page = render_template("decide/club_password.html", posted=posted, wrong=bool(typed))
    abort(make_response(page, 403))


def _digest(password: str) -> str:
    """Return what a phone keeps as its proof, which stops holding when the password is changed.

    A phone can read its cookie, so the digest is keyed. A club's password is passed on by word of
    mouth, so it is compared as names are: capitals, extra spaces and the kind of apostrophe do not
    count.
    """
    key = f"{FIELD}:{current_app.config['SECRET_KEY']}".encode()
    return hmac.new(key, name_key(password).encode(errors="replace"), "sha256").hexdigest()
