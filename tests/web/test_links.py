"""Opening, sharing and replacing a table's links."""

import re

import pytest

from scorekeeper.store import Role
from scorekeeper.web import addresses
from scorekeeper.web.device import COOKIE
from scorekeeper.web.qr import qr_code
from tests.web.forms import submit


def link_on(page):
    return re.search(r'<input id="link"[^>]* value="([^"]+)"', page.text)[1]


@pytest.mark.parametrize(
    ("role", "lands_on"), [(Role.WATCH, ""), (Role.PLAYER, "/seat"), (Role.KEEPER, "")]
)
def test_a_link_grants_its_role_and_leaves_the_address_bar(store, kept, phone, role, lands_on):
    guest = phone()
    opened = guest.get(f"/j/{store.links.of_table(kept.table_id, role)[role]}")
    assert (opened.status_code, opened.location) == (303, f"/g/{kept.id}{lands_on}")
    assert opened.headers["Referrer-Policy"] == "no-referrer"
    assert opened.headers["Cache-Control"] == "no-store"
    assert "noindex" in opened.headers["X-Robots-Tag"]
    assert store.links.access(guest.device, kept.table_id) is None  # it may yet drop its cookies
    assert guest.get(opened.location).status_code == 200
    assert store.links.access(guest.device, kept.table_id).role == role


@pytest.mark.parametrize(
    "agent",
    [
        "WhatsApp/2.23.20.0 A",
        "TelegramBot (like TwitterBot)",
        "Slackbot-LinkExpanding 1.0",
        "Mozilla/5.0 (compatible; Discordbot/2.0)",
        "Mozilla/5.0 (Macintosh) Safari/601.2.4 facebookexternalhit/1.1 Facebot Twitterbot/1.0",
    ],
)
def test_a_chat_app_gets_a_preview_that_tells_and_grants_nothing(store, kept, phone, agent):
    chat, headers = phone(), {"User-Agent": agent}
    token = store.links.of_table(kept.table_id, Role.KEEPER)[Role.KEEPER]
    right, wrong = (chat.get(f"/j/{each}", headers=headers) for each in (token, "wrong"))
    assert (right.status_code, right.text) == (200, wrong.text)
    assert '<meta property="og:title" content="Join the game">' in right.text
    image = re.search(r'og:image" content="http://[^/]+([^"]+)"', right.text)[1]
    assert chat.get(image, headers=headers).mimetype == "image/png"
    assert chat.get(f"/g/{kept.id}").status_code == 404
    # A person who is taken for one still gets in.
    assert chat.get(f"/j/{token}?open=1", headers=headers, follow_redirects=True).status_code == 200


@pytest.mark.parametrize("agent", ["curl/8.5.0", "scorebot/1.0", "Mozilla/5.0 (Linux; CUBOT X30)"])
def test_any_other_client_gets_in_if_it_keeps_cookies(store, kept, phone, monkeypatch, agent):
    link = f"/j/{store.links.of_table(kept.table_id, Role.WATCH)[Role.WATCH]}"
    asking = {"headers": {"User-Agent": agent}, "follow_redirects": True}
    assert "נועה" in phone().get(link, **asking).text
    monkeypatch.setattr(store.links, "open", lambda *_: pytest.fail("a grant was made"))
    assert phone(use_cookies=False).get(link, **asking).status_code == 404


def test_between_games_a_link_leads_to_a_seat_and_then_to_the_table(store, kept, phone):
    store.entries.append(kept.id, {"type": "end"}, seen=1, key="end")
    token = store.links.of_table(kept.table_id, Role.PLAYER)[Role.PLAYER]
    guest = phone()
    seats = guest.get(f"/j/{token}").location
    assert seats == f"/t/{kept.table_id}/seat"
    guest.post(seats, data={"name": "Anna"})
    assert guest.get(f"/j/{token}").location == f"/t/{kept.table_id}"


def test_a_lesser_link_never_demotes(store, kept, client):
    client.get(f"/j/{store.links.of_table(kept.table_id, Role.WATCH)[Role.WATCH]}")
    assert store.links.access(client.device, kept.table_id).role == Role.KEEPER


@pytest.mark.parametrize("token", ["wrong", "%00", "נועה", "x" * 3000])
def test_a_wrong_link_says_what_to_do(client, token):
    page = client.get(f"/j/{token}")
    assert page.status_code == 404
    assert "This link opens no table" in page.text


def test_a_stranger_cannot_tell_a_table_from_none(kept, phone):
    stranger = phone()
    real, unreal = stranger.get(f"/t/{kept.table_id}"), stranger.get("/t/nothing")
    assert real.status_code == unreal.status_code == 404
    assert real.text.replace(kept.table_id, "nothing") == unreal.text


def test_the_share_page_shows_one_link_and_its_code(store, kept, client):
    tokens = store.links.of_table(kept.table_id, Role.KEEPER)
    for query, role in [("", Role.PLAYER), ("watch", Role.WATCH), ("scorekeeper", Role.KEEPER)]:
        client.set_cookie("scorekeeper_device", client.device, domain="laptop.test")
        page = client.get(f"http://laptop.test:8000/t/{kept.table_id}/share?link={query}")
        assert link_on(page) == f"http://laptop.test:8000/j/{tokens[role]}"
        assert qr_code(link_on(page)) in page.text
        assert [other for other in Role if tokens[other] in page.text] == [role]


def test_shared_from_localhost_a_code_names_the_network_address(kept, client, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.7", "10.0.0.2"])
    share = f"/t/{kept.table_id}/share"
    assert link_on(client.get(share)).startswith("http://192.168.1.7:8000/j/")
    other = client.get(share, query_string={"address": "http://10.0.0.2:8000"})
    assert link_on(other).startswith("http://10.0.0.2:8000/j/")
    foreign = client.get(share, query_string={"address": "http://elsewhere.test"})
    assert link_on(foreign).startswith("http://192.168.1.7:8000/j/")


def test_with_no_network_there_is_advice_in_place_of_a_code(kept, client, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", list)
    page = client.get(f"/t/{kept.table_id}/share").text
    assert 'class="qr"' not in page
    assert "no code to scan" in page


def test_behind_an_https_proxy_the_link_and_its_code_are_https(kept, client):
    client.set_cookie(COOKIE, client.device, domain="scores.test")
    share = f"http://scores.test/t/{kept.table_id}/share"
    page = client.get(share, headers={"X-Forwarded-Proto": "https"})
    assert link_on(page).startswith("https://scores.test/j/")
    assert qr_code(link_on(page)) in page.text


def test_an_https_proxy_that_hides_the_host_never_leads_to_a_plain_link(kept, client, monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["203.0.113.7"])
    page = client.get(f"/t/{kept.table_id}/share", headers={"X-Forwarded-Proto": "https"})
    assert link_on(page).startswith("https://")
    assert 'class="qr"' not in page.text and "203.0.113.7" not in page.text
    assert "start it with --public-url" in page.text


def test_a_public_url_begins_every_link(make_app, kept):
    guest = make_app(public_url="https://scores.test").test_client().join(kept.table_id, Role.WATCH)
    assert link_on(guest.get(f"/t/{kept.table_id}/share")).startswith("https://scores.test/j/")


@pytest.mark.parametrize(
    ("link", "role"),
    [("watch", Role.WATCH), ("players", Role.PLAYER), ("scorekeeper", Role.KEEPER)],
)
def test_replacing_a_link_ends_its_grants_but_the_replacers(store, kept, client, phone, link, role):
    guests = {each: phone().join(kept.table_id, each) for each in Role}
    old = store.links.of_table(kept.table_id, role)[role]
    replace = f"/t/{kept.table_id}/share/{link}/replace"
    assert "The old link stops working" in client.get(replace).text
    assert store.links.of_table(kept.table_id, role)[role] == old

    new = link_on(client.post(replace, follow_redirects=True)).rpartition("/")[2]

    for each, guest in guests.items():
        assert guest.get(f"/t/{kept.table_id}").status_code == (404 if each == role else 200)
    assert guests[role].get(f"/j/{old}").status_code == 404
    assert guests[role].get(f"/j/{new}").status_code == 303
    assert store.links.access(client.device, kept.table_id).role == Role.KEEPER


def test_replacing_the_scorekeepers_link_offers_to_replace_all_three(store, kept, client, phone):
    guests = [phone().join(kept.table_id, role) for role in Role]
    old = store.links.of_table(kept.table_id, Role.KEEPER)
    submit(client, f"/t/{kept.table_id}/share/scorekeeper/replace")
    assert not {*old.values()} & {*store.links.of_table(kept.table_id, Role.KEEPER).values()}
    assert [guest.get(f"/t/{kept.table_id}").status_code for guest in guests] == [404] * 3
    assert client.get(f"/t/{kept.table_id}").status_code == 200
