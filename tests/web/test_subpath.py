"""Under a subpath, nothing that the app writes may point outside it."""

import json
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from scorekeeper.rules.game import Game
from scorekeeper.store import Role
from scorekeeper.web.assets import ROOT
from scorekeeper.web.device import COOKIE
from tests.web.crawl import Ask, Page, crawl

PREFIX = "/club/scores"
DEVICE = "d" * 32
SAMPLES = Path(__file__).parents[1] / "sheets" / "samples"
# In any attribute, and as the address to go on to.
ADDRESS = re.compile(r"""(?:=["']|[?;]next=)(/[\w/][^"'&]*|/(?=["'&]))""")
LITERALS = {
    "templates/**/*.html": r"""(?:href|src|action|hx-\w+|back)\s?=\s?["']/|else ["']/["']"""
    r"|(?:\{\{|=)\s?request\.(?:full_)?path",
    "static/js/*.js": r"""(?<!includes)[(,=] ?["'`]/[a-z]""",
    "static/css/*.css": r"""url\(["']?/""",
    "scorekeeper/web/**/*.py": r"""redirect\((?:f?["']/|request\.(?:full_)?path)""",
}


@pytest.fixture
def app(make_app):
    return make_app(public_url=f"https://example.test{PREFIX}", host_key="sesame")


@pytest.fixture
def client(app):
    client = app.test_client()
    client.set_cookie(COOKIE, DEVICE, path=PREFIX)
    return client


@pytest.mark.parametrize("game_type", ["yaniv", "buli"])
def test_every_link_form_redirect_and_cookie_stays_under_it(app, store, client, game_type):
    file = json.loads((SAMPLES / f"{game_type}-format-1.json").read_text(encoding="utf-8"))
    game = Game.from_json(file | {"entries": file["entries"][:-1]})
    stored = store.games.create(None, game, device=DEVICE, key="k")
    routes, reached = app.url_map.bind("localhost"), set()

    def sort_of(ask):
        endpoint, arguments = routes.match(ask.path.removeprefix(PREFIX), ask.method)
        return ask.method, endpoint, arguments.get("entry_type")

    def send(ask):
        endpoint = sort_of(ask)[1]
        if ask.method == "POST" and "delete" in endpoint:
            return []
        reached.add(endpoint)
        answer = ask.send(client)
        page = answer.text if answer.mimetype == "text/html" else ""
        written = [*ADDRESS.findall(page), *filter(None, [answer.location])]
        written += re.findall(r"Path=([^;]*)", "; ".join(answer.headers.getlist("Set-Cookie")))
        for address in written:
            assert f"{unquote(urlsplit(address).path)}/".startswith(f"{PREFIX}/"), ask.shortly()
        onward = [Ask.of("GET", answer.location)] if answer.location else []
        return onward + Page(ask.path, page).asks

    starts = [
        "/",
        f"/g/{stored.id}",
        "/host/sesame",
        "/offline",
        "/answer",
        "/picker",
        "/language/he",
    ]
    crawl([Ask.of("GET", PREFIX + start) for start in starts], send, sort_of)
    assert reached >= {
        "hands.save_hand",
        "entry.show",
        "links.share",
        "links.host_page",
        "table.show",
    }


@pytest.mark.parametrize("files", LITERALS)
def test_no_address_is_written_out_where_a_crawl_would_miss_it(files):
    found = [
        f"{file.relative_to(ROOT)}: {line.strip()[:100]}"
        for file in ROOT.glob(files)
        for line in file.read_text(encoding="utf-8").splitlines()
        if re.search(LITERALS[files], line)
    ]
    assert found == []


def test_links_and_the_manifest_carry_it_once(store, client):
    table = store.tables.create("Fridays", DEVICE)
    token = store.links.of_table(table.id, Role.PLAYER)[Role.PLAYER]
    page = client.get(f"{PREFIX}/t/{table.id}/share").text
    assert f'"https://example.test{PREFIX}/j/{token}"' in page
    manifest = client.get(f"{PREFIX}/manifest.webmanifest").json
    assert manifest["start_url"] == f"{PREFIX}/"
    assert {client.get(icon["src"]).mimetype for icon in manifest["icons"]} == {"image/png"}
    assert all(icon["src"].startswith(PREFIX) for icon in manifest["icons"])


def test_the_proxy_may_cut_it_off_and_its_slash_may_be_left_out(client):
    assert f'href="{PREFIX}/new?game=yaniv"' in client.get("/").text
    assert urlsplit(client.get(PREFIX).location).path == f"{PREFIX}/"
    assert client.get(f"{PREFIX}s/").status_code == 404
