"""The app factory."""

from collections.abc import MutableMapping
from typing import Any

from flask import Flask, request
from flask.templating import Environment

from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.money import Money
from scorekeeper.store import Role, Store
from scorekeeper.web import assets, csrf, errors, language, rate_limits, responses
from scorekeeper.web.body_limit import limit_body
from scorekeeper.web.colours import game_colours, table_colours
from scorekeeper.web.device import remember_device
from scorekeeper.web.proxies import behind_proxies
from scorekeeper.web.screens import (
    club,
    entry,
    export,
    game,
    hands,
    importing,
    links,
    merging,
    new_game,
    past,
    referee,
    settle,
    site,
    standings,
    table,
)
from scorekeeper.web.settings import Settings
from scorekeeper.web.submission import entry_digest, new_key
from scorekeeper.web.subpath import Subpath

SCREENS = (
    club,
    entry,
    export,
    game,
    hands,
    importing,
    links,
    merging,
    new_game,
    past,
    referee,
    settle,
    site,
    standings,
    table,
)


class _Templates(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja's own is a ChainMap, which each import and include walks key by key.
        return {**self.globals, **(d or {})}


class _App(Flask):
    jinja_environment = _Templates

    def log_exception(self, exc_info: Any) -> None:
        # The route and not the path, which may hold a link.
        self.logger.error("Error in %s %s", request.method, request.url_rule, exc_info=exc_info)


def create_app(settings: Settings) -> Flask:
    """Open and migrate the database, and build the app on it."""
    app = _App("scorekeeper", static_folder=None, template_folder=assets.ROOT / "templates")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    # Whatever FLASK_DEBUG says.
    app.debug = False
    store = Store.open(settings.database_url, room=settings.room)
    app.secret_key = store.secret()
    app.extensions.update(settings=settings, store=store)
    app.jinja_env.globals.update(
        Role=Role,
        GAME_TYPES=GAME_TYPES,
        Money=Money,
        wants_fragment=responses.wants_fragment,
        address_is_secret=responses.address_is_secret,
        new_key=new_key,
        entry_digest=entry_digest,
        game_colours=game_colours,
        table_colours=table_colours,
        one_phone=settings.one_phone,
    )

    language.install(app)
    assets.install(app)
    rate_limits.install(app, settings)
    app.before_request(limit_body)  # before the CSRF check reads the form
    csrf.install(app)
    errors.install(app)
    if not settings.one_phone:
        from flask_compress import Compress

        app.config.update(
            COMPRESS_ALGORITHM="gzip", COMPRESS_STREAMS=False, COMPRESS_REGISTER=False
        )
        compress = Compress(app).after_request
        # Left to itself it takes "gzip;q=0" for a yes.
        app.after_request(lambda sent: compress(sent) if request.accept_encodings["gzip"] else sent)
    app.after_request(responses.hand_over_redirect)
    app.after_request(responses.add_security_headers)
    app.after_request(remember_device)
    for screen in SCREENS:
        app.register_blueprint(screen.bp)

    proxied = behind_proxies(app.wsgi_app, settings.trusted_proxies)
    app.wsgi_app = proxied  # type: ignore[method-assign,assignment]
    if settings.subpath:
        app.wsgi_app = Subpath(app.wsgi_app, settings.subpath)  # type: ignore[method-assign]
    return app
