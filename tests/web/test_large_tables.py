"""Whatever a table may hold comes back from its file, and adding much holds nobody else up."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from sqlmodel import select, update

from scorekeeper.ledger.results import past_result
from scorekeeper.ledger.sizes import Room
from scorekeeper.rules.reasons import Illegal, Refusal
from scorekeeper.sheets.reading import read_any
from scorekeeper.store import Role, Store, StoreUnavailable, combining
from scorekeeper.store.errors import FULL
from scorekeeper.store.models import GameRow, TableRow
from scorekeeper.web import settings
from tests.games import buli, correct, entry
from tests.store.playing import add_results
from tests.web.copies import Side, assert_in_step, keep
from tests.web.forms import submit
from tests.web.money_pages import ANNA, BELA, pay_all, text

SMALL = Room(40_000, 46_000)


@pytest.fixture
def small(monkeypatch, make_app):
    """Makes the phones of an app in which a table is soon full."""
    monkeypatch.setattr(settings, "ON_A_SERVER", SMALL)
    app = make_app()
    return lambda name=None: Side(app.extensions["store"], app.test_client(), name)


def until_refused(step):
    with pytest.raises(Illegal) as refused:
        for number in range(2000):
            step(number)
    assert refused.value.reason.code == "table.full"


@pytest.mark.parametrize("as_it_goes", [False, True])
def test_a_full_table_finishes_its_games_and_its_file_comes_back(small, as_it_goes):
    club, bus = small("Fridays"), small()
    club.store.tables.change(club.id, pays_as_it_goes=as_it_goes)
    until_refused(lambda _: club.start(buli(limit=1000), ANNA))
    refused = submit(club.phone, f"/new?game=buli&table={club.id}", "", players="Al\nBo")
    assert "Use a new table" in text(refused.text)
    until_refused(
        lambda _: add_results(club.store, club.id, [past_result("buli", {"Al": 1, "Bo": 2})])
    )
    club.play(club.games[0], entry("rename", "Béla", to="ב" * 40), entry("undo", entry=2))
    pay_all(club.phone, club.money)
    until_refused(lambda number: club.play(club.games[number % 3], ANNA, correct(1, BELA)))
    assert SMALL.full / 2 < len(club.file) <= SMALL.most
    bus.read(club.file)
    assert_in_step(club, bus)
    for game in club.games[:6]:
        club.store.games.delete(game)
    club.start(buli())


def test_a_file_that_does_not_fit_says_so_in_its_preview_and_adds_nothing(small):
    club, other = small("Fridays"), small("Bus")
    for side in (club, other):
        for _ in range(16):
            side.start(buli(), ANNA)
    before, page = club.contents, club.preview(other.file)
    assert "does not fit" in page.text
    assert submit(club.phone, page, "/import", keep="1").status_code == 422
    assert club.contents == before


@pytest.mark.parametrize(
    ("filler", "cause"), [('"' + "x" * 50_000 + '"', "too_large"), ("[]," * 3000 + "1", "too_much")]
)
def test_a_file_that_no_table_could_have_written_is_refused_unread(filler, cause):
    with pytest.raises(Refusal) as refused:
        read_any(f'{{"kind": "scorekeeper table", "people": [{filler}]}}'.encode(), room=SMALL)
    assert refused.value.reason.code.endswith(cause)


def test_the_scoring_that_a_file_asks_for_is_bounded(store, client):
    club = Side(store, client, "Fridays")
    club.start(buli(*[ANNA | {"totals": {"Béla": 2, "Csaba": 2}}] * 45, *[correct(1, BELA)] * 25))
    assert len(club.file) < SMALL.full / 2
    with pytest.raises(Refusal) as refused:
        read_any(club.file, room=SMALL)
    assert refused.value.reason.facts["why"].code == "table_file.too_much"


def crowd(prefix, people):
    """A table's file in which everyone has one past result."""
    ids = {f"{prefix} {n}": f"{prefix.lower()}{n}" for n in range(people)}
    pairs = [dict(list(ids.items())[n : n + 2]) for n in range(0, people, 2)]
    results = [
        {"id": f"r{n}{prefix.lower()}", "game": "yaniv", "people": p, "totals": dict.fromkeys(p, n)}
        for n, p in enumerate(pairs)
    ]
    listed = [{"id": own, "name": name} for name, own in ids.items()]
    file = {"kind": "scorekeeper table", "format": 2, "id": prefix.lower()}
    return json.dumps(file | {"people": listed, "results": results}).encode()


def test_the_merge_page_grows_with_the_people_and_not_with_their_square(store, phone):
    ours, theirs = Side(store, phone()), Side(store, phone())
    ours.read(crowd("A", 1200))
    theirs.read(crowd("B", 1200))
    page = ours.phone.join(theirs.id, Role.KEEPER).get(f"/t/{ours.id}/merge?other={theirs.id}")
    assert len(page.data) < 1200 * 1200
    keep(ours.phone, page, theirs.id)
    assert len(ours.people) == 2400


def test_a_hand_saved_while_a_merge_is_written_is_not_lost(store, phone, monkeypatch):
    ours, theirs = Side(store, phone(), "Fridays"), Side(store, phone())
    ours.start(buli(), ANNA)
    theirs.read(ours.file)
    write, hands = store.combining.write, [ANNA]

    def meanwhile(*combination):
        theirs.play(theirs.games[0], *hands)
        hands.clear()
        write(*combination)

    monkeypatch.setattr(store.combining, "write", meanwhile)
    ours.merge(theirs)
    assert ours.owed == ["Béla pays Anna 4 Ft", "Csaba pays Anna 4 Ft"]


def test_games_are_written_a_few_at_a_time_and_appear_at_once(store, phone, monkeypatch):
    club, bus = Side(store, phone(), "Fridays"), Side(store, phone(), "Bus")
    for _ in range(7):
        club.start(buli(), ANNA)
    page, seen = bus.preview(club.file), []
    monkeypatch.setattr(combining, "GAMES_AT_ONCE", 2)
    insert = combining.insert_rows

    def watching(run, model, rows):
        if model is GameRow:
            seen.append((len(rows), len(bus.games), len(store.tables.all())))
        insert(run, model, rows)

    monkeypatch.setattr(combining, "insert_rows", watching)
    keep(bus.phone, page)
    assert seen == [(2, 0, 2)] * 3 + [(1, 0, 2)] and len(bus.games) == 7


@pytest.mark.parametrize("name", ["Bus", None])
def test_a_large_import_that_breaks_off_shows_nothing_and_can_be_done_again(
    store, phone, monkeypatch, name
):
    club, bus = Side(store, phone(), "Fridays"), Side(store, phone(), name)
    club.start(buli(), ANNA)
    pay_all(club.phone, club.money)
    monkeypatch.setattr(combining, "ROWS_AT_ONCE", 1)

    def fail(*_):
        raise StoreUnavailable(FULL())

    with monkeypatch.context() as broken:
        broken.setattr(combining._RowChanges, "apply", fail)
        assert submit(bus.phone, bus.preview(club.file), "/import", keep="1").status_code == 503
    assert len(store.tables.all()) == 1 + bool(name)
    assert not name or (bus.games, bus.paid, bus.balances) == ([], [], {})
    bus.read(club.file)
    assert_in_step(club, bus)


def test_what_a_process_that_died_left_behind_is_swept_at_the_next_start(
    store, client, database_url
):
    club = Side(store, client, "Fridays")
    club.start(buli(), ANNA)
    with store._database.writing() as session:
        long_ago = datetime.now(UTC) - timedelta(days=1)
        session.exec(update(TableRow).values(hidden=True, updated=long_ago))
    with Store.open(database_url) as again, again._database.reading() as session:
        assert not session.exec(select(GameRow)).all() and not session.exec(select(TableRow)).all()
