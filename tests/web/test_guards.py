"""Headers, cookies, CSRF, proxies, limits and error pages."""

import io
import re
import time

import pytest
from flask import request

from scorekeeper.rules.reasons import Phrase
from scorekeeper.store import Missing, Role, StoreUnavailable
from scorekeeper.web import body_limit, rate_limits

FORWARDED = {
    "X-Forwarded-For": "198.51.100.1, 203.0.113.9",
    "X-Forwarded-Proto": "https",
    "X-Forwarded-Host": "scores.test",
}


@pytest.fixture
def database_url(sqlite_database_url):
    return sqlite_database_url


def raising(error):
    def fail(*_args):
        raise error

    return fail


@pytest.mark.parametrize("url", ["/offline", "/nothing", "/static/nothing", "/health"])
def test_every_page_carries_the_guards(client, url):
    headers = client.get(url).headers
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert headers["Referrer-Policy"] == "same-origin"
    assert "noindex" in headers["X-Robots-Tag"]


@pytest.mark.parametrize("path", ["/j/s3cret", "/J/s3cret/", "/club/j/s3cret", "/host/s3cret"])
def test_an_address_with_a_secret_is_not_passed_on_or_kept(client, path):
    for method in ("GET", "POST"):
        page = client.open(path, method=method, headers={"User-Agent": "WhatsApp/2"})
        assert page.headers["Referrer-Policy"] == "no-referrer"
        assert page.headers["Cache-Control"] == "no-store"
        assert "s3cret" not in page.text


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_cookies_last_and_are_secure_only_under_https(client, scheme):
    answers = [
        client.get(f"{scheme}://localhost{url}") for url in ("/csrf", "/language/he", "/new")
    ]
    cookies = [line for answer in answers for line in answer.headers.getlist("Set-Cookie")]
    assert len(cookies) == 4
    for cookie in cookies:
        assert all(part in cookie for part in ("HttpOnly", "SameSite=Lax", "Expires="))
        assert ("Secure" in cookie) == (scheme == "https")
    assert ("Strict-Transport-Security" in answers[0].headers) == (scheme == "https")


def test_debug_mode_cannot_be_switched_on_from_outside(make_app, monkeypatch):
    monkeypatch.setenv("FLASK_DEBUG", "1")
    assert not make_app().debug


def test_a_form_left_open_for_a_week_still_saves(kept, client, monkeypatch):
    token = client.get("/csrf").text
    later = time.time() + 7 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    form = {"csrf_token": token, "name": "Late"}
    assert client.post(f"/t/{kept.table_id}", data=form, csrf=False).status_code == 303


def test_a_stale_form_is_offered_again_with_what_was_typed(store, kept, client):
    url = f"/t/{kept.table_id}"
    form = {"csrf_token": "stale", "name": "Friday"}
    page = client.post(url, data=form, csrf=False, headers={"Origin": "http://localhost"})
    assert page.status_code == 400
    again = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
    assert client.post(url, data=again, csrf=False).status_code == 303
    assert store.tables.get(kept.table_id).name == "Friday"


@pytest.mark.parametrize("origin", ["http://elsewhere.test", "null", "http://["])
def test_another_sites_form_is_not_offered_and_costs_no_grant(kept, phone, origin):
    url = f"/t/{kept.table_id}/delete"
    page = phone().post(url, data={"a": "b"}, csrf=False, headers={"Origin": origin})
    assert page.status_code == 400
    assert "<form" not in page.text
    assert "scorekeeper_device" not in str(page.headers)


@pytest.mark.parametrize(
    ("proxies", "seen"),
    [
        (0, "127.0.0.1 https://localhost/"),
        (1, "203.0.113.9 https://scores.test/"),
        (2, "198.51.100.1 https://scores.test/"),
    ],
)
def test_a_forwarded_address_and_host_count_only_from_trusted_proxies(make_app, proxies, seen):
    app = make_app(trusted_proxies=proxies)
    app.get("/who")(lambda: f"{request.remote_addr} {request.host_url}")
    assert app.test_client().get("/who", headers=FORWARDED).text == seen


@pytest.mark.parametrize("proxies", [0, 1])
def test_a_forwarded_https_is_always_believed_and_nothing_else_is(make_app, proxies):
    app = make_app(trusted_proxies=proxies)
    app.get("/scheme")(lambda: request.scheme)

    def scheme(header, value, asked="http"):
        return app.test_client().get(f"{asked}://localhost/scheme", headers={header: value}).text

    for value in ("https", "HTTPS", "https, http", "http,https"):
        assert scheme("X-Forwarded-Proto", value) == "https"
    for value in ("proto=https", 'for="[2001:db8::1]:80"; Proto="https", for=10.0.0.1;proto=http'):
        assert scheme("Forwarded", value) == "https"
    for value in ("", "http", "javascript", "httpss", '"', "proto=http", 'for="a;proto=https"'):
        for header in ("X-Forwarded-Proto", "Forwarded"):
            assert scheme(header, value) == "http"
            assert scheme(header, value, asked="https") == "https"


def test_a_forwarded_https_makes_cookies_secure_with_no_setting(client):
    answer = client.get("/new", headers={"X-Forwarded-Proto": "https"})
    cookies = answer.headers.getlist("Set-Cookie")
    assert len(cookies) == 3 and all("Secure" in cookie for cookie in cookies)
    assert "Strict-Transport-Security" in answer.headers


def test_too_large_a_body_is_refused_with_the_limit(kept, client):
    page = client.post(f"/t/{kept.table_id}", data={"name": "x" * body_limit.LARGEST_BODY})
    assert page.status_code == 413
    assert "128 kB" in page.text


def test_a_body_of_unknown_length_is_refused_rather_than_cut_short(kept, client):
    answer = client.post(
        f"/t/{kept.table_id}",
        data={"name": "Cut", "more": "x" * body_limit.LARGEST_BODY},
        headers={"Transfer-Encoding": "chunked"},
        environ_overrides={"wsgi.input_terminated": True},
    )
    assert answer.status_code == 413


def test_a_body_that_broke_off_is_not_acted_on(store, kept, client):
    broken = {"wsgi.input": io.BytesIO(b"name=Fri"), "wsgi.input_terminated": True}
    answer = client.post(f"/t/{kept.table_id}", data={"name": "Friday"}, environ_overrides=broken)
    assert answer.status_code == 400
    assert store.tables.get(kept.table_id).name != "Fri"


@pytest.mark.parametrize(("size", "refused"), [(500_000, False), (body_limit.LARGEST_IMPORT, True)])
def test_an_import_may_be_larger(client, size, refused):
    page = client.post("/import", data={"file": (io.BytesIO(b"x" * size), "game.json")})
    assert (page.status_code == 413) == refused


def test_guessing_links_is_stopped_for_that_address_alone(make_app, store, kept):
    app = make_app(wrong_links_per_hour=3)
    right = f"/j/{store.links.of_table(kept.table_id, Role.WATCH)[Role.WATCH]}"
    guest = app.test_client()
    assert {guest.get(right).status_code for _ in range(5)} == {303}
    assert [guest.get("/j/wrong").status_code for _ in range(4)] == [404, 404, 404, 429]
    stopped = guest.get(right)
    assert stopped.status_code == 429
    assert 0 < int(stopped.headers["Retry-After"]) <= 1200
    assert "Too many wrong links" in stopped.text
    assert guest.get(f"/t/{kept.table_id}").status_code == 200
    assert guest.get(right, environ_base={"REMOTE_ADDR": "203.0.113.9"}).status_code == 303


def test_new_tables_are_counted_by_address_and_ipv6_by_household(make_app):
    app = make_app(new_tables_per_hour=2)
    app.get("/count")(lambda: rate_limits.count_new_table() or "made")
    asking = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:0:1::1"]
    answers = [app.test_client().get("/count", environ_base={"REMOTE_ADDR": a}) for a in asking]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]


def test_an_allowance_is_earned_back_evenly():
    now = 0
    rate_limit = rate_limits.RateLimit(600, lambda: now)
    for _ in range(600):
        assert rate_limit.wait("club") == 0
        rate_limit.spend("club")
    assert rate_limit.wait("club") == 6
    now = 6
    assert rate_limit.wait("club") == 0


def test_an_allowance_remembers_only_so_many_addresses():
    rate_limit = rate_limits.RateLimit(1)
    for address in range(rate_limits.MOST_ADDRESSES + 50):
        rate_limit.spend(str(address))
    assert len(rate_limit) == rate_limits.MOST_ADDRESSES
    assert rate_limit.wait(str(rate_limits.MOST_ADDRESSES))


def test_a_crash_shows_no_trace_and_logs_no_link(app, store, client, monkeypatch, caplog):
    app.testing = False
    monkeypatch.setattr(store.links, "find", raising(RuntimeError("inner workings")))
    link = "/j/" + "s3cret"
    page = client.get(link)
    assert page.status_code == 500
    assert "every saved hand is safe" in page.text
    assert "inner workings" not in page.text
    assert "inner workings" in caplog.text
    assert "s3cret" not in caplog.text


def test_a_database_that_is_down_is_an_honest_503(store, kept, client, monkeypatch):
    assert client.get("/health").text == "ok\n"
    full = StoreUnavailable(Phrase("test.full", "The disk is full.")(), "/secret/path")
    links, games = store.links, store.games
    for part, call in (links, "access"), (store, "check"), (links, "change_count"), (games, "get"):
        monkeypatch.setattr(part, call, raising(full))
    page = client.get(f"/t/{kept.table_id}")
    assert (page.status_code, page.headers["Retry-After"]) == (503, "5")
    assert "The disk is full." in page.text
    assert "/secret/path" not in page.text
    assert client.get("/health").status_code == 503
    assert client.get(f"/g/{kept.id}/poll?pulse=1").status_code == 503


def test_a_write_to_a_table_deleted_a_moment_ago_is_a_404(store, kept, client, monkeypatch):
    monkeypatch.setattr(store.people, "take_seat", raising(Missing()))
    page = client.post(f"/g/{kept.id}/seat", data={"name": "Anna"})
    assert page.status_code == 404
    assert "just been deleted" in page.text


def test_htmx_gets_an_error_as_a_short_fragment(kept, phone):
    watcher = phone().join(kept.table_id, Role.WATCH)
    answer = watcher.post(f"/t/{kept.table_id}/delete", headers={"HX-Request": "true"})
    assert answer.status_code == 403
    assert re.fullmatch(r"<p [^>]+>Only the scorekeeper can do this.</p>", answer.text)
