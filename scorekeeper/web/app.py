"""The app factory."""

import pkgutil
from collections.abc import MutableMapping
from importlib import import_module
from typing import Any

from flask import Flask, request
from flask.templating import Environment
from werkzeug.middleware.proxy_fix import ProxyFix

from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.money.coins import Money
from scorekeeper.store import Role, Store
from scorekeeper.web import assets, csrf, errors, language, limits, responses, screens
from scorekeeper.web.device import remember_device
from scorekeeper.web.idle_poll import IdlePoll
from scorekeeper.web.saving import new_key
from scorekeeper.web.settings import Settings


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
    store = Store.open(settings.database_url)
    app.secret_key = store.secret()
    app.extensions.update(settings=settings, store=store)
    app.jinja_env.globals.update(
        Role=Role,
        KINDS=KINDS,
        Money=Money,
        in_page=responses.in_page,
        new_key=new_key,
    )

    language.install(app)
    assets.install(app)
    # The size limit must be in place before the CSRF check reads the form.
    limits.install(app, settings)
    csrf.install(app)
    errors.install(app)
    for step in (responses.compress, responses.guard, remember_device):
        app.after_request(step)
    for module in pkgutil.iter_modules(screens.__path__):
        screen = import_module(f"{screens.__name__}.{module.name}")
        if hasattr(screen, "bp"):
            app.register_blueprint(screen.bp)

    wsgi: Any = app.wsgi_app
    if hops := settings.trusted_proxies:
        # Each proxy adds to X-Forwarded-For, but overwrites the scheme and the host.
        wsgi = ProxyFix(wsgi, x_for=hops, x_proto=1, x_host=1)
    app.wsgi_app = IdlePoll(wsgi, store)  # type: ignore[method-assign]
    return app
