"""Reading and searching the rulebook, in a game and with none open."""

import re

import pytest
from flask import render_template_string

from scorekeeper.rules.game import Game
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.reasons import Phrase
from scorekeeper.rules.rulebook.paragraphs import rulebook_of
from scorekeeper.store import Role


def paragraph(page, id):
    return re.search(rf'<article class="rule" id="{id}">.*?</article>', page, re.S).group()


def answers(page):
    return re.findall(r'<h3><a href="#([\w-]+)">', page)


@pytest.fixture
def stored(store, client):
    game = Game.start("yaniv", ["Anna", "Béla"], {"penalty": 25, "jokers_in_sets": True})
    return store.create_game(None, game, device=client.device, key="k")


@pytest.mark.parametrize("kind", KINDS)
def test_each_preset_has_every_paragraph_and_no_dead_link(client, kind):
    for preset in KINDS[kind].presets:
        page = client.get(f"/rules/{kind}?preset={preset.key}&q=joker").text
        ids = re.findall(r' id="([\w-]+)"', page)
        assert len(ids) == len(set(ids))
        assert {*rulebook_of(kind).paragraphs, *re.findall(r'href="#([\w-]+)"', page)} <= set(ids)


def test_a_preset_fills_in_its_rules(client):
    assert "worth 5 or less" in paragraph(client.get("/rules/yaniv?preset=quick").text, "call")


@pytest.mark.parametrize("path", ["/rules/poker", "/rules/buli?preset=quick", "/rules/x/search"])
def test_an_unknown_game_or_preset_never_becomes_the_default(client, path):
    assert client.get(path).status_code == 404


def test_a_watcher_reads_the_tables_own_rules(phone, stored):
    page = phone().join(stored.table_id, Role.WATCH).get(f"/g/{stored.id}/rules").text
    assert "plus 25" in paragraph(page, "penalty")
    assert "House rule" in paragraph(page, "penalty")
    assert "Original text" in paragraph(page, "runs")
    assert "Our reading" in paragraph(page, "sets")
    assert "its own example mixes suits" in paragraph(page, "sets")
    assert 'aria-label="8 of spades"' in paragraph(page, "jokers")
    assert paragraph(page, "jokers").count('class="yes"') == 2


def test_a_stranger_does_not(phone, stored):
    assert phone().get(f"/g/{stored.id}/rules").status_code == 404
    assert phone().get(f"/g/{stored.id}/rules/search?q=tie").status_code == 404


def test_the_page_and_the_live_search_give_the_same_answers(client, stored):
    page = client.get(f"/g/{stored.id}/rules?q=tie").text
    fragment = client.get(f"/g/{stored.id}/rules/search?q=tie").text
    assert answers(page) == answers(fragment)
    assert answers(page)[0] == "assaf"
    assert "<html" not in fragment


def test_a_search_in_another_language_than_the_phones_still_answers(client):
    page = client.get("/rules/buli?q=buy+back", headers={"Accept-Language": "he"}).text
    assert answers(page)[0] == "buy-back"


def test_a_search_that_finds_nothing_says_so_and_stays_text(client):
    page = client.get("/rules/yaniv", query_string={"q": '"><xyzzy>%(zz)s'}).text
    assert "No rule mentions" in page
    assert "<xyzzy>" not in page


@pytest.mark.parametrize(
    ("rule", "changes", "game_id", "wanted"),
    [
        ("landing", {}, None, ('"/rules/yaniv#landing"', "Original text")),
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
                KINDS["yaniv"],
                KINDS["yaniv"].rules().changed(changes),
                game_id,
            ),
        )
    assert all(part in link for part in wanted)
    assert bool(link) == bool(wanted)
