"""The Python side of the pocket edition, on this machine's Python."""

import re
import time
from html import unescape
from urllib.parse import urlencode

import pytest

from scorekeeper.pocket.phone import DEVICE, LONGEST_PAUSE, Phone, Request
from scorekeeper.rules.game import Game
from scorekeeper.store import Store, sqlite_url
from scorekeeper.web.screens.site import TABLES_SHOWN
from tests.browser.scene import Scene
from tests.browser.screens import SCREENS

HOME = "https://host.test/pocket/"
OF_OTHER_PHONES = re.compile(
    r'href="[^"]*/(share|seat)\b|own phone|the server|\b[Ss]can\b|[Ee]very phone|players’ link'
)


@pytest.fixture
def open_phone(tmp_path_factory):
    empty = tmp_path_factory.mktemp("empty") / "empty.db"
    Store.open(sqlite_url(empty)).close()
    opened = []

    def open_phone(database=None, cookies=None, home=HOME):
        folder = str(tmp_path_factory.mktemp("phone"))
        opened.append(Phone(home, folder, database or empty.read_bytes(), cookies or {}))
        return opened[-1]

    yield open_phone
    for phone in opened:
        phone.close()


def post(phone, path, headers=(), **form):
    form["csrf_token"] = phone.answer(Request("/csrf"))["body"].decode()
    headers = {"content-type": "application/x-www-form-urlencoded", **dict(headers)}
    return phone.answer(Request(path, "POST", headers, urlencode(form).encode()))


def start(phone):
    game = Game.start("yaniv", ["Anna", "Béla"], {"limit": 30})
    return phone.store.games.create(None, game, device=DEVICE, key="k")


def test_what_changed_is_handed_over_once_and_opens_again(open_phone):
    phone = open_phone()
    stored = start(phone)
    phone.changed_database()
    phone.answer(Request("/language/hu"))
    assert phone.changed_database() is None
    saved = post(phone, f"/g/{stored.id}/hand", lead=0, t0=5, t1=27, seen=0, key="hand")
    assert ["Location", f"/pocket/g/{stored.id}"] in saved["headers"]

    again = open_phone(phone.changed_database(), phone.cookies)
    assert phone.changed_database() is None
    assert again.store.games.get(stored.id).game.state.totals == {"Anna": 0, "Béla": 27}
    assert b'<html lang="hu"' in again.answer(Request(f"/g/{stored.id}"))["body"]


def test_it_opens_on_a_game_in_play_which_holds_back_a_new_version(open_phone):
    phone = open_phone()
    stored = start(phone)
    opening = phone.opening_pages({})
    assert opening["carryOn"] == f"/g/{stored.id}"
    new_games = [f"/new?game={game}&table={stored.table_id}" for game in ("yaniv", "buli")]
    assert [*opening["pages"]] == ["/", *new_games, "/new", f"/g/{stored.id}"]
    pause = opening["playedUntil"] / 1000 - time.time()
    assert pause == pytest.approx(LONGEST_PAUSE.total_seconds(), abs=600)

    post(phone, f"/g/{stored.id}/hand", lead=0, t0=5, t1=37, seen=0, key="hand")
    opening = phone.opening_pages({})
    assert (opening["carryOn"], opening["playedUntil"]) == (None, 0)


def test_a_message_for_the_next_page_is_not_kept_in_the_opening_pages(open_phone):
    phone = open_phone()
    post(phone, f"/t/{start(phone).table_id}/delete")
    assert phone.opening_pages({}) is None
    assert b"The table is deleted." in phone.answer(Request("/"))["body"]
    assert b"deleted" not in phone.opening_pages({})["pages"]["/"]["body"]


def test_no_screen_speaks_of_a_server_or_offers_another_phone(open_phone):
    phone = open_phone()
    scene = Scene(phone.store, keeper=DEVICE)
    ids = scene.ids | {"spare": scene.spare_game(), "host": "/g/deleted"}
    paths = {screen.path.format(**ids) for screen in SCREENS}
    # Nothing leads to these.
    for path in (path for path in paths if not re.search("/(seat|share|handed-on)", path)):
        found = OF_OTHER_PHONES.search(phone.answer(Request(path))["body"].decode())
        assert not found, path


def test_a_waiting_hand_whose_game_was_deleted_is_not_handed_on(open_phone):
    hand = {"lead": 0, "t0": 5, "t1": 27, "seen": 0, "key": "hand"}
    reply = post(open_phone(), "/g/deleted/hand", {"HX-Request": "true"}, **hand)
    assert (reply["status"], b"It may have been deleted." in reply["body"]) == (404, True)


def test_the_rules_are_sent_on_by_an_address_that_a_static_host_has(open_phone):
    page = open_phone().answer(Request("/rules/yaniv"))["body"].decode()
    link = re.search(r'readonly value="([^"]+)', page)[1]
    assert unescape(link) == f"{HOME}?open=/rules/yaniv"


def test_home_offers_a_backup_of_every_table_and_each_has_a_name_of_its_own(open_phone):
    phone = open_phone()
    tables = [phone.store.tables.create(f"Hostel {n}", DEVICE) for n in range(TABLES_SHOWN + 1)]
    home = phone.answer(Request("/"))["body"].decode()
    backups = re.findall(r'download href="/pocket([^"]+)', home)
    assert sorted(backups) == sorted(f"/t/{table.id}/table.json" for table in tables)
    one, other = (dict(phone.answer(Request(path))["headers"]) for path in backups[:2])
    assert one["Content-Disposition"] != other["Content-Disposition"]


@pytest.mark.parametrize("subpath", ["/my%20club/%D7%99", "/a%2Fb%25", ""])
def test_any_subpath_is_spelled_as_the_browser_spells_it(open_phone, subpath):
    phone = open_phone(home=f"https://host.test{subpath}/")
    assert f'class="brand" href="{subpath}/"' in phone.answer(Request("/"))["body"].decode()
    table = f"/t/{start(phone).table_id}"
    reply = post(phone, f"{table}/delete", {"HX-Request": "true", "Referer": phone.address})
    assert dict(reply["headers"])["HX-Redirect"] == f"{subpath}/"
    page = phone.answer(Request("/import"))["body"].decode()
    link = re.search(r'href="[^"]*(/language/hu[^"]*)', page)[1]
    assert dict(phone.answer(Request(unescape(link)))["headers"])["Location"] == f"{subpath}/import"
