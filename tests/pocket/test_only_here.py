"""What exists only on the phone, and what ends that: a copy that left it, or one that came in."""

import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import count

import pytest

from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.table_copy import results_as_table
from scorekeeper.ledger.transfers import Transfer
from scorekeeper.play.importing import Import, answer_by_name
from scorekeeper.play.past_results import correct_result
from scorekeeper.play.paying import PaymentForm, pay, undo
from scorekeeper.pocket.phone import DEVICE, Phone, Request
from scorekeeper.rules.game import Game
from scorekeeper.sheets.imported import ImportedGame
from scorekeeper.sheets.reading import read_any
from scorekeeper.store import Store, sqlite_url
from scorekeeper.store.copy_tracking import OnlyHere
from tests.pocket.test_phone import post
from tests.store.playing import add_results, as_keeper, hand, play

NOTHING = OnlyHere([], False, False)
KEYS = map(str, count())
RESULT = past_result("yaniv", {"Anna": 80, "Béla": 210})


@pytest.fixture
def new_phone(tmp_path_factory):
    empty = tmp_path_factory.mktemp("empty") / "empty.db"
    Store.open(sqlite_url(empty)).close()
    opened = []

    def new_phone():
        folder = str(tmp_path_factory.mktemp("phone"))
        opened.append(Phone("https://host.test/", folder, empty.read_bytes(), {}))
        return opened[-1]

    yield new_phone
    for phone in opened:
        phone.close()


@pytest.fixture
def phone(new_phone):
    return new_phone()


def played(phone, table_id=None, *entries):
    game = Game.start("yaniv", ["Anna", "Béla", "נועה"]).extend([hand(), *entries])
    return phone.store.games.create(table_id, game, device=DEVICE, key=next(KEYS))


def paid(phone, table_id):
    payer, payee, *_ = (person.id for person in phone.store.people.of_table(table_id))
    form = PaymentForm(next(KEYS), "HUF", (Transfer(payer, payee, 5),))
    pay(phone.store, as_keeper(phone.store, table_id), form)


def fetch(phone, path):
    """Return a file, and the address of its receipt."""
    reply = phone.answer(Request(path))
    return reply["body"], dict(reply["headers"]).get("X-Receipt")


def save(phone, path):
    data, receipt = fetch(phone, path)
    assert post(phone, receipt)["status"] == 204
    return data


def bring_in(store, data, table_id=None):
    """Import a backup or a game's file, and return its table's address."""
    theirs = read_any(data, None)
    if isinstance(theirs, ImportedGame):
        theirs = theirs.as_table("salt", datetime.now(UTC))
    visit = table_id and as_keeper(store, table_id)
    adding = Import(store, visit, theirs, answer_by_name, device=DEVICE, key=next(KEYS))
    assert adding.save()
    return adding.table_id


def text(phone, path):
    return phone.answer(Request(path))["body"].decode()


def test_a_backup_counts_once_it_is_handed_over_and_until_something_changes(phone):
    store, first = phone.store, played(phone)
    table = first.table_id
    second = played(phone, table)
    add_results(store, table, [RESULT], DEVICE)
    paid(phone, table)
    _data, receipt = fetch(phone, f"/t/{table}/table.json")
    assert store.copy_tracker.only_here(table) == ([second.id, first.id], True, True)
    for _twice in range(2):
        post(phone, receipt)
        assert store.copy_tracker.only_here(table) == NOTHING

    play(store, first.id, hand(20))
    assert store.copy_tracker.only_here(table) == ([first.id], False, False)
    visit = as_keeper(store, table)
    undo(store, visit, store.payments.of_table(table)[0].id)
    assert store.copy_tracker.only_here(table) == ([first.id], False, True)
    (result,) = store.past_results.of_table(table)
    mended = past_result("yaniv", {"Anna": 8, "Béla": 210})
    correct_result(store, visit, result.id, mended, device=DEVICE, key="mended")
    assert store.copy_tracker.only_here(table) == ([first.id], True, True)


@pytest.mark.parametrize("path", ["/t/{0.table_id}/table.json", "/g/{0.id}/sheet.json"])
def test_a_file_made_before_the_last_hand_is_no_copy_of_it(phone, path):
    game = played(phone)
    _data, early = fetch(phone, path.format(game))
    play(phone.store, game.id, hand(20))
    post(phone, early)
    assert phone.store.copy_tracker.is_only_here(game.id)
    save(phone, path.format(game))
    post(phone, early)
    assert not phone.store.copy_tracker.is_only_here(game.id)


@pytest.mark.parametrize("to", ["json", "csv", "xlsx"])
def test_a_game_s_file_is_a_copy_of_that_game_alone_at_both_ends(phone, new_phone, to):
    game = played(phone)
    other = played(phone, game.table_id)
    paid(phone, game.table_id)
    data = save(phone, f"/g/{game.id}/sheet.{to}")
    assert phone.store.copy_tracker.only_here(game.table_id) == ([other.id], False, True)
    friend = new_phone().store
    table = bring_in(friend, data)
    assert (len(friend.games.of_table(table)), friend.copy_tracker.only_here(table)) == (1, NOTHING)


def test_a_pdf_is_no_copy(phone):
    assert fetch(phone, f"/g/{played(phone).id}/sheet.pdf")[1] is None


def test_a_restored_backup_covers_what_it_holds_and_no_more(phone, new_phone):
    game = played(phone)
    played(phone, game.table_id)
    add_results(phone.store, game.table_id, [RESULT], DEVICE)
    paid(phone, game.table_id)
    backup, _receipt = fetch(phone, f"/t/{game.table_id}/table.json")
    fresh = new_phone().store
    assert fresh.copy_tracker.only_here(bring_in(fresh, backup)) == NOTHING

    play(phone.store, game.id, hand(20))
    paid(phone, game.table_id)
    bring_in(phone.store, backup, game.table_id)
    assert phone.store.copy_tracker.only_here(game.table_id) == ([game.id], False, True)


def test_results_from_a_sheet_exist_in_that_sheet(phone):
    sheet = results_as_table([RESULT], "salt").as_import("s", "old.csv", datetime.now(UTC), {})
    adding = Import(phone.store, None, sheet, answer_by_name, device=DEVICE, key="k")
    assert adding.save()
    assert phone.store.copy_tracker.only_here(adding.table_id) == NOTHING


def test_merging_two_tables_copies_nothing(phone):
    kept, gone = played(phone), played(phone, None, hand(30))
    visit = as_keeper(phone.store, kept.table_id)
    assert Import(phone.store, visit, gone.table_id, answer_by_name, device=DEVICE).save()
    assert phone.store.copy_tracker.only_here(kept.table_id).games == [gone.id, kept.id]


def test_it_is_in_no_export_and_a_server_keeps_none_of_it(phone, tmp_path):
    path = f"/t/{played(phone).table_id}/table.json"
    backup = save(phone, path)
    assert fetch(phone, path)[0] == backup
    with Store.open(sqlite_url(file := tmp_path / "server.db")) as server:
        bring_in(server, backup)
    with closing(sqlite3.connect(file)) as database:
        counts = database.execute("SELECT (SELECT count(*) FROM game), count(*) FROM copied")
        assert counts.fetchone() == (1, 0)


def test_a_finished_game_offers_a_copy_until_its_link_is_sent(phone):
    game = played(phone, None, {"type": "end"})
    assert "This game is only on this phone." in text(phone, f"/g/{game.id}")
    post(phone, re.search('data-game-receipt="([^"]+)', text(phone, f"/g/{game.id}/picture"))[1])
    assert "only on this phone" not in text(phone, f"/g/{game.id}")
    assert phone.answer(Request(f"/g/{game.id}/poll?pulse={game.change_count}"))["status"] == 200


def test_home_names_the_latest_few_and_leads_to_the_rest(phone):
    table = played(phone).table_id
    games = [played(phone, table).id for _ in range(199)]
    section = text(phone, "/").partition('id="only-here"')[2]
    assert "200 games are only on this phone." in section
    assert re.findall(r'href="/g/(\w+)"', section) == games[:-4:-1]
    every = text(phone, re.search(r'href="([^"]+)">See which games', section)[1])
    assert len(set(re.findall(r'href="/g/(\w+)"', every))) == 200
    save(phone, f"/t/{table}/table.json")
    assert "Every game here has a copy somewhere else." in text(phone, "/")
