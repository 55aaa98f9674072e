"""Nobody stalls the others, and a held poll is answered as soon as there is news."""

import asyncio
import gzip
import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing
from http.client import HTTPConnection

import pytest
from werkzeug import Request, Response

from scorekeeper.host import gateway
from scorekeeper.host.polls import NO_NEWS, Polls
from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from scorekeeper.web.app import create_app
from scorekeeper.web.device import COOKIE
from scorekeeper.web.settings import Settings

KEEPER, GUEST, WATCHER = "k" * 32, "g" * 32, "w" * 32
HAND = {"type": "hand", "caller": "Anna", "totals": {"Anna": 5, "Béla": 12}}


def run(coroutine):
    """In a thread, since Playwright keeps an event loop running in this one."""
    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, coroutine).result()


def start(store):
    return store.games.create(None, Game.start("yaniv", ["Anna", "Béla"]), device=KEEPER, key="k")


def get(server, path, device=KEEPER, **headers):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=40)) as connection:
        connection.request("GET", path, headers={"Cookie": f"{COOKIE}={device}", **headers})
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


async def status_of(served, method, path, body=b"", *, whole=True, **more):
    """One request as granian hands it over."""
    ends = {"server": ("127.0.0.1", 1), "client": ("127.0.0.1", 2), "scheme": "http"}
    scope = {"type": "http", "http_version": "1.1", "method": method, "path": path}
    received, sent = asyncio.Queue(), asyncio.Queue()
    received.put_nowait({"body": body, "more_body": not whole})
    await served(scope | ends | {"query_string": b"", "headers": []} | more, received.get, sent.put)
    return sent.get_nowait()["status"]


@pytest.fixture
def app(sqlite_database_url):
    app = create_app(Settings(sqlite_database_url))
    with app.extensions["store"]:
        yield app


def test_half_sent_posts_hold_nobody_up_and_odd_requests_are_answered(server):
    with ExitStack() as held:
        for _ in range(200):
            phone = held.enter_context(socket.create_connection(("127.0.0.1", server.port), 10))
            phone.sendall(
                b"POST /t/x HTTP/1.1\r\nHost: x\r\nContent-Length: 50\r\n"
                b"Expect: 100-continue\r\n\r\n"
            )
            # The answer comes once the server is waiting for the body.
            assert phone.recv(100).startswith(b"HTTP/1.1 100")
        assert get(server, "/health")[0] == 200
    assert get(server, "/health", Referer="é", Cookie="x=é")[0] == 200
    assert get(server, "/%68ealth")[0] == 200
    assert [get(server, path)[0] for path in ("/%2568ealth", "/%ff", "/%D7%A0")] == [404] * 3


def test_a_body_that_falls_silent_is_not_acted_on(app, monkeypatch):
    monkeypatch.setattr(gateway, "LONGEST_SILENCE", 0.01)
    unreachable = gateway.Gateway(None, app.extensions["store"])
    assert run(status_of(unreachable, "POST", "/new", b"name0=An", whole=False)) == 408


@pytest.fixture
def as_seen(app):
    """Sends a request through the gateway, and gives what `read` finds in the app's request."""

    def send(read, *asked, **more):
        seen = []

        @Request.application
        def answer(request):
            seen.append(read(request))
            return Response()

        assert (
            run(status_of(gateway.Gateway(answer, app.extensions["store"]), *asked, **more)) == 200
        )
        return seen[0]

    return send


def test_cookies_are_joined_and_an_underscore_passes_for_no_header(as_seen):
    headers = [(b"cookie", b"a=1"), (b"cookie", b"b=2")]
    headers += [(b"x-forwarded-for", b"192.0.2.1"), (b"x_forwarded_for", b"192.0.2.2")]
    assert as_seen(lambda request: dict(request.headers), "GET", "/", headers=headers) == {
        "Cookie": "a=1; b=2",
        "X-Forwarded-For": "192.0.2.1",
    }


def test_a_query_is_read_alike_whether_or_not_it_is_escaped(as_seen):
    query = "raw=Béla&escaped=B%C3%A9la+2".encode()
    seen = as_seen(lambda request: request.args.to_dict(), "GET", "/", query_string=query)
    assert seen == {"raw": "Béla", "escaped": "Béla 2"}


def test_the_environment_does_not_move_the_app(as_seen, monkeypatch):
    monkeypatch.setenv("SCRIPT_NAME", "/elsewhere")
    assert as_seen(lambda request: request.script_root, "GET", "/") == ""


@pytest.mark.parametrize(("size", "on_disk"), [(9, False), (gateway.LARGEST_IN_MEMORY + 1, True)])
def test_a_body_of_unknown_length_arrives_whole_and_a_large_one_on_disk(as_seen, size, on_disk):
    def read(request):
        return request.input_stream.name is not None, len(request.get_data())

    assert as_seen(read, "POST", "/import", b"x" * size) == (on_disk, size)


def test_exports_take_turns_and_leave_the_other_threads_free(app):
    go_on, running = threading.Event(), []

    @app.get("/slow.pdf")
    def slow():
        running.append(True)
        go_on.wait(30)
        return "done"

    async def evening():
        served = gateway.Gateway(app, app.extensions["store"])
        exports = [status_of(served, "GET", "/slow.pdf") for _ in range(gateway.MOST_SLOW)]
        waiting = asyncio.gather(*exports)
        await asyncio.sleep(0)
        assert await status_of(served, "GET", "/health") == 200
        assert await status_of(served, "POST", "/import", b"x") == 429
        assert len(running) <= 1
        go_on.set()
        assert set(await waiting) == {200}

    run(evening())


@pytest.mark.parametrize("subpath", ["/club", "/important", "/static"])
def test_what_counts_as_slow_does_not_depend_on_the_subpath(app, subpath):
    def answer(environ, start_response):
        start_response("429 Busy" if environ.get(gateway.BUSY) else "200 OK", [])
        return []

    async def evening():
        served = gateway.Gateway(answer, app.extensions["store"], subpath)
        async with AsyncExitStack() as taken:
            for _ in range(gateway.MOST_SLOW):
                await taken.enter_async_context(served._slow_places)
            assert await status_of(served, "POST", f"{subpath}/g/x/hand") == 200
            assert await status_of(served, "POST", f"{subpath}/import") == 429
            assert await status_of(served, "GET", f"{subpath}/g/x/sheet.pdf") == 429

    run(evening())


def test_only_an_idle_poll_with_a_grant_skips_the_app(app):
    store = app.extensions["store"]
    game = start(store)

    def no_news(pulse, device=KEEPER):
        asked = {"PATH_INFO": f"/g/{game.id}/poll", "QUERY_STRING": f"pulse={pulse}"}
        asked |= {"REQUEST_METHOD": "GET", "HTTP_COOKIE": f"{COOKIE}={device}"}
        return run(Polls(store).reply(asked)) == NO_NEWS

    assert no_news(game.change_count)
    assert not no_news(game.change_count, GUEST)
    assert not any(map(no_news, (game.change_count - 1, "junk", "9" * 5000)))


def test_drawn_news_skips_the_app_only_for_a_phone_that_would_read_the_same(app):
    store = app.extensions["store"]
    game = start(store)
    for device, role in ((GUEST, Role.PLAYER), (WATCHER, Role.WATCH)):
        store.links.open(store.links.of_table(game.table_id, role)[role], device)
    store.people.take_seat(GUEST, game.table_id, "Béla")
    store.entries.append(game.id, HAND, seen=0, key="k")

    def from_app(device, shape):
        phone = app.test_client()
        phone.set_cookie(COOKIE, device)
        return phone.get(f"/g/{game.id}/poll?shape={shape}")

    def held(device, shape, **headers):
        asked = {"PATH_INFO": f"/g/{game.id}/poll", "QUERY_STRING": f"pulse=0&wait=9&shape={shape}"}
        asked |= {"REQUEST_METHOD": "GET", "HTTP_COOKIE": f"{COOKIE}={device}", **headers}
        return run(Polls(store).reply(asked))

    keeper, guest, watcher = (
        re.search(r'data-shape="(\w+)"', from_app(device, "").text)[1]
        for device in (KEEPER, GUEST, WATCHER)
    )
    assert held(GUEST, guest) is None  # nothing is drawn yet
    from_app(KEEPER, keeper)
    status, headers, body = held(GUEST, guest)
    expected = from_app(GUEST, guest)
    assert (status, body) == (200, expected.data)
    assert set(headers) <= set(expected.headers) and "Content-Security-Policy" in dict(headers)
    assert gzip.decompress(held(GUEST, guest, HTTP_ACCEPT_ENCODING="gzip")[2]) == body
    assert "Strict-Transport-Security" not in dict(headers)
    proxied = held(GUEST, guest, HTTP_X_FORWARDED_PROTO="https")
    assert "Strict-Transport-Security" in dict(proxied[1])

    assert held(GUEST, guest, HTTP_ACCEPT_LANGUAGE="he") is None
    assert held(GUEST, keeper) is held(WATCHER, watcher) is held(WATCHER, guest) is None
    assert held("s" * 32, guest) is None
    store.links.replace(game.table_id, Role.PLAYER, KEEPER)
    assert held(KEEPER, keeper) is None  # the drawing is out of date
    from_app(KEEPER, keeper)
    assert held(KEEPER, keeper) and held(GUEST, guest) is None


def test_a_held_poll_hears_of_what_another_process_wrote(start_server, database_url):
    server = start_server(shared_database=database_url)
    with Store.open(database_url) as store, ThreadPoolExecutor() as threads:
        game = start(store)
        store.links.open(store.links.of_table(game.table_id, Role.WATCH)[Role.WATCH], GUEST)

        def after(change):
            poll = f"/g/{game.id}/poll?pulse={store.games.get(game.id).change_count}"
            held = threads.submit(get, server, f"{poll}&wait=25", GUEST)
            assert get(server, f"{poll}&wait=1") == (204, "")
            assert not held.done()
            change()
            return held.result()

        status, board = after(lambda: store.entries.append(game.id, HAND, seen=0, key="k"))
        assert status == 200 and 'data-version="1"' in board
        assert after(lambda: store.links.replace(game.table_id, Role.WATCH, KEEPER))[0] == 404
