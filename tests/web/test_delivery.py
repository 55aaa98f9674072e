"""Compression, static files and the reader's language."""

import gzip
import os
import re
from urllib.parse import urljoin

import pytest

from scorekeeper.store import Role
from scorekeeper.web import assets
from scorekeeper.web.language import words

GZIP = {"Accept-Encoding": "gzip, deflate"}


@pytest.fixture
def database_url(sqlite_database_url):
    return sqlite_database_url


@pytest.mark.parametrize("url", ["/offline", "/static/css/base.css"])
def test_text_is_compressed_for_those_who_ask(client, url):
    plain, zipped = client.get(url), client.get(url, headers=GZIP)
    assert gzip.decompress(zipped.data) == plain.data
    assert int(zipped.headers["Content-Length"]) == len(zipped.data) < len(plain.data)
    assert "Accept-Encoding" in zipped.vary
    assert client.get(url, headers={"Accept-Encoding": "gzip;q=0"}).data == plain.data


def test_a_static_file_is_minified_and_cached_under_its_hash(client, tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "STATIC", tmp_path)
    file = tmp_path / "a.css"
    file.write_text("/* why */\np { color: red; }\n")
    old = assets.asset("a.css")
    answer = client.get(old)
    assert answer.text == "p{color:red}"
    assert "immutable" in answer.headers["Cache-Control"]
    assert "Set-Cookie" not in answer.headers

    file.write_text("p { color: blue; }")
    os.utime(file, (1, 1))
    assert assets.asset("a.css") != old
    stale = client.get(old)
    assert stale.headers["Cache-Control"] == "no-cache"
    assert client.get(old, headers={"If-None-Match": stale.headers["ETag"]}).status_code == 304


def test_scripts_share_a_folder_that_changes_with_any_of_them(client, tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "STATIC", tmp_path)
    (tmp_path / "js").mkdir()
    (tmp_path / "js/page.js").write_text('import * as a from "./a.js";\nimport("./later.js");')
    (tmp_path / "js/a.js").write_text('import "./b.js";')
    (tmp_path / "js/b.js").write_text("// why\nlet b = 1;")
    tags = assets.script("page", said='"Hi"', left_out=None)
    old = re.findall(r'(?:src|href)="([^"]+)"', tags)
    assert old == [urljoin(old[0], name) for name in ("page.js", "a.js", "b.js")]
    assert 'data-said="&#34;Hi&#34;"></script>' in tags
    assert client.get(old[2]).text == "let b=1;"
    assert "immutable" in client.get(old[2]).headers["Cache-Control"]

    (tmp_path / "js/b.js").write_text("let b = 2;")
    os.utime(tmp_path / "js/b.js", (1, 1))
    assert assets.asset("js/page.js") != old[0]
    assert client.get(old[0]).headers["Cache-Control"] == "no-cache"


def test_vendored_files_are_served_unmodified(client):
    [htmx] = assets.STATIC.glob("vendor/htmx-*.js")
    assert client.get(assets.asset(f"vendor/{htmx.name}")).data == htmx.read_bytes()


@pytest.mark.parametrize("path", ["../pyproject.toml", "%2e%2e/pyproject.toml", "css", "a%00"])
def test_nothing_else_is_served_as_static(client, path):
    assert client.get(f"/static/{path}").status_code == 404


@pytest.mark.parametrize(
    ("asked", "language"),
    [
        ("", "en"),
        ("he-IL,he;q=0.9,en;q=0.8", "he"),
        ("iw-IL", "he"),
        ("de, hu-HU;q=0.8, en;q=0.5", "hu"),
        ("hu;q=0, fr", "en"),
        (";;,q=", "en"),
    ],
)
def test_the_language_follows_the_browser(app, asked, language):
    with app.test_request_context(headers={"Accept-Language": asked}):
        assert words().language == language


def test_each_phone_has_its_own_language(kept, client, phone):
    table = f"/t/{kept.table_id}"
    other = phone().join(kept.table_id, Role.WATCH)
    assert client.get(f"/language/he?next={table}").location == table
    assert 'lang="he" dir="rtl"' in client.get(table, headers={"Accept-Language": "hu"}).text
    assert 'lang="en" dir="ltr"' in other.get(table).text
    assert client.get("/language/xx").status_code == 404


@pytest.mark.parametrize("target", ["//x.test", "/\\x.test", "https://x.test", "/\t/x.test", ""])
def test_the_switch_never_leads_off_the_site(client, target):
    assert client.get("/language/hu", query_string={"next": target}).location == "/"
