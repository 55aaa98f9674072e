import secrets

import pytest
from flask.testing import FlaskClient
from jinja2 import FileSystemBytecodeCache

from scorekeeper.rules.game import Game
from scorekeeper.web.app import create_app
from scorekeeper.web.device import COOKIE
from scorekeeper.web.settings import Settings


class Phone(FlaskClient):
    """A browser with its own cookies. `post` sends a CSRF token unless `csrf=False`."""

    def post(self, *args, csrf=True, **kwargs):
        if csrf:
            token = self.get("/csrf").text
            kwargs["headers"] = {"X-CSRFToken": token, **dict(kwargs.get("headers") or {})}
        return super().post(*args, **kwargs)

    @property
    def device(self):
        """The id under which the store knows this browser."""
        if self.get_cookie(COOKIE) is None:
            self.set_cookie(COOKIE, secrets.token_urlsafe(24))
        return self.get_cookie(COOKIE).value

    def join(self, table_id, role):
        """Open the table's link for that role."""
        store = self.application.extensions["store"]
        store.links.open(store.links.of_table(table_id, role)[role], self.device)
        return self


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    """Compiling them again for each test's app would take most of these tests' time."""
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture
def make_app(database_url, with_schema, compiled_templates):
    """Makes apps on this test's database, with any of the `Settings`."""
    made = []

    def make(**settings):
        app = create_app(Settings(with_schema(database_url), **settings))
        app.testing = True
        app.jinja_env.bytecode_cache = compiled_templates
        app.test_client_class = Phone
        made.append(app)
        return app

    yield make
    for app in made:
        app.extensions["store"].close()


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def store(app):
    return app.extensions["store"]


@pytest.fixture
def phone(app):
    return app.test_client


@pytest.fixture
def client(phone):
    return phone()


@pytest.fixture
def table(client, store):
    """Stores a game, and gives its address and a way to read it again."""

    def keep(game):
        game_id = store.games.create(None, game, device=client.device, key="k").id
        return f"/g/{game_id}", lambda: store.games.get(game_id).game

    return keep


@pytest.fixture
def kept(store, client):
    """A Yaniv game with one hand in it, at a table whose scorekeeper is `client`."""
    game = Game.start("yaniv", ["Anna", "Béla", "נועה"])
    hand = {"type": "hand", "caller": "Anna", "totals": {"Anna": 5, "Béla": 12, "נועה": 23}}
    return store.games.create(None, game.add(hand), device=client.device, key="kept")
