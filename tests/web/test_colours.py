"""A person's colour is theirs in every game of their table, and on every page."""

import colorsys
import re
import shutil

from scorekeeper.ledger.colours import INKS, distinct_colours
from scorekeeper.rules.game import Game
from scorekeeper.store import Store, sqlite_url
from scorekeeper.web import assets
from tests.games import buli, entry, finish
from tests.store.make_sample import SAMPLES


def on_board(client, stored):
    page = client.get(f"/g/{stored.id}").text
    found = re.findall(r'class="seat[^>]*data-name="([^"{]+)".*?avatar colour-(\d+)', page, re.S)
    return {name: int(colour) for name, colour in found}


def test_it_follows_them_to_another_seat_another_name_and_every_page(client, store, kept):
    assert on_board(client, kept) == {"Anna": 0, "Béla": 1, "נועה": 2}
    game = buli(players=["נועה", "Dana", "Béla"]).add(
        {"type": "rename", "player": "Dana", "to": "Di"}
    )
    later = store.games.create(kept.table_id, game, device=client.device, key="later")
    assert on_board(client, later) == {"נועה": 2, "Di": 3, "Béla": 1}

    game = buli(finish("Béla", "rummy", 12), entry("end"), players=["Béla", "Anna"])
    last = store.games.create(kept.table_id, game, device=client.device, key="last")
    pages = [f"/g/{last.id}{page}" for page in ("", "/big", "/sheet", "/chart", "/money")]
    for page in [*pages, f"/t/{kept.table_id}/standings?game=buli", f"/t/{kept.table_id}/money"]:
        text = re.sub('<div class="confetti".*', "", client.get(page).text)
        assert set(re.findall(r"colour-(\d+)", text)) == {"0", "1"}, page
        assert re.search(r'colour-1"(?:(?!colour-).)*Béla', text, re.S), page
    assert re.search(f'color="{INKS[1]}">(?:(?!color=).)*Béla', client.get(pages[3]).text, re.S)


def test_no_two_players_of_a_game_share_one(client, store):
    first = Game.start("yaniv", [f"P{n}" for n in range(12)])
    table_id = store.games.create(None, first, device=client.device, key="a").table_id
    game = Game.start("yaniv", ["P0", "Newcomer", "P1"])
    stored = store.games.create(table_id, game, device=client.device, key="b")
    assert on_board(client, stored) == {"P0": 0, "Newcomer": 2, "P1": 1}
    assert sorted(distinct_colours(dict.fromkeys("abcdefghijkl", 5)).values()) == list(range(12))


def test_the_people_of_an_earlier_release_each_get_one(tmp_path):
    file = shutil.copy(SAMPLES / "0004.db", tmp_path / "scorekeeper.db")
    with Store.open(sqlite_url(file)) as store:
        colours = sorted(store.people.colours(store.tables.all()[0].id).values())
    assert colours == list(range(len(colours))) and len(colours) > 2


def test_the_screen_and_the_paper_have_the_same_hues():
    def hue(colour):
        return 360 * colorsys.rgb_to_hsv(*bytes.fromhex(colour[1:]))[0]

    on_screen = re.findall(r"--own:(#\w+)", assets.load("css/base.css").body.decode())
    for tint, ink in zip(on_screen, INKS, strict=True):
        assert abs(hue(tint) - hue(ink)) < 15, ink
