"""Each phone's own language: the one it chose, else the browser's, else English."""

from flask import Flask, g, request
from flask_babel import Babel, get_translations
from jinja2 import pass_context
from werkzeug import Request
from werkzeug.local import LocalProxy

from scorekeeper.words import LANGUAGES, TRANSLATIONS, Words, words_in

COOKIE = "scorekeeper_language"
# Older Android phones still ask for Hebrew by its withdrawn code.
_OLD_CODES = {"iw": "he"}


def words() -> Words:
    """Return the words of this request's reader."""
    found: Words | None = g.get("words")
    if found is None:
        found = g.words = words_in(language_of(request))
    return found


def language_of(request: Request) -> str:
    """Return the language's code: the cookie's, else the first of the browser's that we have."""
    asked = [tag for tag, quality in request.accept_languages if quality > 0]
    for tag in (request.cookies.get(COOKIE, ""), *asked):
        code = tag.lower().replace("_", "-").partition("-")[0]
        code = _OLD_CODES.get(code, code)
        if code in LANGUAGES:
            return code
    return "en"


def install(app: Flask) -> None:
    """Give templates their translations, and the filters `say` (HTML) and `plain` for reasons."""
    Babel(
        app,
        default_translation_directories=str(TRANSLATIONS),
        locale_selector=lambda: words().locale,
    )
    # Flask-Babel looks the catalogue up afresh for each text, which is a tenth of drawing a board.
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        lambda text: words().gettext(text),
        lambda text, plural, count: words().ngettext(text, plural, count),
        newstyle=True,
        pgettext=lambda context, text: get_translations().upgettext(context, text),
    )
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.globals.update(words=LocalProxy(words), LANGUAGES=LANGUAGES)
    # Asking for the context stops Jinja from saying a constant once, in the first reader's words.
    app.jinja_env.filters.update(
        say=pass_context(lambda _context, fact: words().html(fact)),
        plain=pass_context(lambda _context, fact: words().say(fact)),
    )
