"""Reading and searching the rulebook, in a game and with none open."""

import re

import pytest
from flask import render_template_string

from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.reasons import Phrase
from scorekeeper.store import Role
from tests.games import yaniv


def paragraph(page, id):
    return re.search(rf'<article class="rule" id="{id}">.*?</article>', page, re.S).group()


def answers(page):
    return re.findall(r'data-rule="([\w-]+)"', page)


@pytest.fixture
def stored(store, client):
    game = Game.start("yaniv", ["Anna", "Béla"], {"penalty": 25, "jokers_in_sets": True})
    return store.games.create(None, game, device=client.device, key="k")


@pytest.mark.parametrize("game_type", GAME_TYPES)
def test_each_preset_has_every_paragraph_and_no_dead_link(client, game_type):
    for preset in GAME_TYPES[game_type].presets:
        page = client.get(f"/rules/{game_type}?preset={preset.key}&text=joker").text
        ids = re.findall(r' id="([\w-]+)"', page)
        assert len(ids) == len(set(ids))
        assert {
            *GAME_TYPES[game_type].rulebook.paragraphs,
            *re.findall(r'href="#([\w-]+)"', page),
        } <= set(ids)


def test_a_preset_fills_in_its_rules(client):
    assert "worth 5 or less" in paragraph(client.get("/rules/yaniv?preset=quick").text, "call")


@pytest.mark.parametrize("path", ["/rules/poker", "/rules/buli?preset=quick"])
def test_an_unknown_game_or_preset_never_becomes_the_default(client, path):
    assert client.get(path).status_code == 404


def test_a_watcher_reads_the_tables_own_rules(phone, stored):
    page = phone().join(stored.table_id, Role.WATCH).get(f"/g/{stored.id}/rules").text
    assert "plus 25" in paragraph(page, "penalty")
    assert "House rule" in paragraph(page, "penalty")
    book, sources = page.split("Where this comes from")
    assert not re.search("Original text|Our reading|†|[Tt]he original", book)
    assert re.search('"#sets">Sets</a></dt>\\s*<dd>.*its own example mixes suits', sources)
    assert 'aria-label="8 of spades"' in paragraph(page, "jokers")
    assert paragraph(page, "jokers").count("together? Yes: ") == 2


def test_a_stranger_does_not(phone, stored):
    assert phone().get(f"/g/{stored.id}/rules").status_code == 404


def test_our_rules_can_be_forwarded_without_the_table(store, client, phone):
    rules = {"penalty": 25, "card_values": {"JK": -5}, "notes": "<b>המפסיד</b> makes tea"}
    stored = store.games.create(None, yaniv(**rules), device=client.device, key="k")
    page = client.get(f"/g/{stored.id}/rules").text
    path, packed = re.search(
        r'readonly value="http://[^/]+(/rules/yaniv\?rules=([\w-]+))"', page
    ).groups()
    stranger = phone()
    copied = f"/g/{stored.id}/rules?game=yaniv&rules={packed}"
    assert stranger.get(copied).location == path
    sent = stranger.get(path).text
    for id in ("penalty", "values", "own-rules"):
        assert paragraph(sent, id) == paragraph(page, id)
    assert "&lt;b&gt;המפסיד" in paragraph(sent, "own-rules")
    assert not re.search(f"Anna|{stored.id}|{stored.table_id}", sent)
    assert stranger.get(f"/g/{stored.id}").status_code == 404
    assert (
        "Yes: it is worth" in stranger.get(f"/referee/yaniv?rules={packed}&text=jk+2s&q=call").text
    )


@pytest.mark.parametrize("packed", ["eyJwZW5hbHR5Ijoy", "e", "é", "NQ", "W1sxLDJdXQ", "eyJ4IjoxfQ"])
def test_a_damaged_link_never_becomes_the_default_rules(client, packed):
    reply = client.get("/rules/yaniv", query_string={"rules": packed})
    assert reply.status_code == 404
    assert "cut short or damaged" in reply.text


@pytest.mark.parametrize("role", Role)
def test_a_guest_who_arrives_by_link_is_offered_the_lesson(store, phone, stored, role):
    token = store.links.of_table(stored.table_id, role)[role]
    page = phone().get(f"/j/{token}", follow_redirects=True).text
    offer = f'/g/{stored.id}/rules" class="learn">New to Yaniv? Learn it in a minute.'
    assert (offer in page) == (role != Role.KEEPER)


def test_the_page_and_the_live_search_give_the_same_answers(client, stored):
    page = client.get(f"/g/{stored.id}/rules?text=tie").text
    fragment = client.get(f"/g/{stored.id}/referee?live=1&text=tie").text
    assert answers(page) == answers(fragment)
    assert answers(page)[0] == "assaf"
    assert "<html" not in fragment


def test_a_search_in_another_language_than_the_phones_still_answers(client):
    page = client.get("/rules/buli?text=buy+back", headers={"Accept-Language": "he"}).text
    assert answers(page)[0] == "buy-back"


def test_a_search_that_finds_nothing_says_so_and_stays_text(client):
    page = client.get("/rules/yaniv", query_string={"text": '"><xyzzy>%(zz)s'}).text
    assert "I found no rule about that" in page
    assert "<xyzzy>" not in page


@pytest.mark.parametrize(
    ("rule", "changes", "game_id", "wanted"),
    [
        ("landing", {}, None, ('"/rules/yaniv#landing"', "</span> </a>")),
        ("landing", {"landing": "halve_50s"}, None, ("?preset=halving#landing", "House rule")),
        ("jokers", {}, "abc", ('"/g/abc/rules#jokers"', "Our reading")),
        (None, {}, None, ()),
    ],
)
def test_a_reason_links_to_its_paragraph(app, rule, changes, game_id, wanted):
    with app.test_request_context():
        link = render_template_string(
            '{% from "parts/rule.html" import rule_link %}{{ rule_link(*given) }}',
            given=(
                Phrase("code", "Text.", rule)(),
                GAME_TYPES["yaniv"],
                GAME_TYPES["yaniv"].rules().changed(changes),
                game_id,
            ),
        )
    assert all(part in link for part in wanted)
    assert bool(link) == bool(wanted)
