"""An address that holds a secret is in no later request, where a proxy would log it."""

from contextlib import closing

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from tests.browser.https_proxy import HttpsProxy, trusting_flag
from tests.browser.playing import look_at

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser(launch):
    with launch(trusting_flag()) as browser:
        yield browser


@pytest.fixture
def proxy(server):
    with closing(HttpsProxy(server)) as proxy:
        yield proxy


@pytest.fixture
def token(server):
    with Store.open(server.database_url) as store:
        game = store.games.create(None, Game.start("yaniv", ["Anna", "Béla"]), device="d", key="k")
        return store.links.of_table(game.table_id, Role.PLAYER)[Role.PLAYER]


def leaks(proxy, secret):
    """The requests that hold the secret, apart from its own address."""
    return [
        (path, referer)
        for path, referer in proxy.asked
        if secret in referer or (secret in path and not path.startswith(("/j/", "/host/")))
    ]


def test_a_chat_preview_keeps_its_token_and_the_next_page_can_post(proxy, token, new_page):
    page = new_page(user_agent="WhatsApp/2.24")
    page.goto(f"{proxy.url}/j/{token}")
    page.evaluate("navigator.serviceWorker.ready")
    look_at(page.get_by_role("link", name="Open the score")).click()
    look_at(page.get_by_role("button", name="Béla")).click()
    page.wait_for_url(lambda url: url.rpartition("/")[0].endswith("/g"))
    assert any(path.startswith("/static/") for path, _referer in proxy.asked)
    assert leaks(proxy, token) == []


@pytest.mark.parametrize("path", ["/j/{}", "/j/{}/", "/host/{}", "/host/{}/more"])
def test_an_error_page_keeps_the_secret_in_its_address(proxy, new_page, path):
    page = new_page()
    assert page.goto(proxy.url + path.format("s3cret")).status == 404
    look_at(page.get_by_label("Language")).click()
    look_at(page.get_by_role("link", name="Magyar")).click()
    page.wait_for_selector("html[lang=hu]")
    assert leaks(proxy, "s3cret") == []
