"""A table's file, between a club's table and its copy on a phone that has no link to it."""

import json
import random
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from sqlalchemy import event
from sqlmodel import select

from scorekeeper.ledger.results import past_result
from scorekeeper.store import Role, StoreUnavailable
from scorekeeper.store.errors import FULL
from scorekeeper.store.models import SeasonRow, TableRow
from tests.evenings import evening
from tests.games import buli, entry
from tests.store.playing import add_results
from tests.web.copies import Side, assert_in_step, keep
from tests.web.forms import submit
from tests.web.money_pages import (
    ANNA,
    BELA,
    pay_all,
    pay_one,
    text,
    undo_latest,
    upload,
)

SAMPLE = Path(__file__).parents[1] / "sheets" / "samples" / "table-format-1.json"
SAMPLE_2 = SAMPLE.with_name("table-format-2.json")


@pytest.fixture
def club(store, client):
    club = Side(store, client, "Fridays")
    store.games.set_details(
        club.start(buli(), ANNA), label="Final", note="Rain", day=date(2026, 3, 1)
    )
    add_results(store, club.id, [past_result("yaniv", {"Anna": 5, "Eli": 90})] * 2)
    store.seasons.start(club.id, "Spring", datetime(2026, 2, 1, tzinfo=UTC), key="k")
    pay_one(client, club.money, "Béla")
    return club


@pytest.fixture
def bus(store, phone, club):
    bus = Side(store, phone())
    assert "It becomes a new table" in bus.preview(club.file).text
    bus.read(club.file)
    return bus


def test_a_file_carries_the_whole_table_and_opens_no_other(store, club, bus):
    assert bus.id != club.id and bus.phone.get(f"/t/{club.id}").status_code == 404
    assert not any(
        t.encode() in club.file for t in store.links.of_table(club.id, Role.KEEPER).values()
    )
    assert club.contents["paid"] == ["Béla paid Anna 2 Ft"]
    assert_in_step(club, bus)


def test_only_a_scorekeeper_adds_to_a_table(phone, club):
    player = phone().join(club.id, Role.PLAYER)
    page = upload(player, club.file, table=club.id)
    assert "makes a separate copy" in page.text
    assert submit(player, page, "/import", table=club.id, keep="1").status_code == 403


def test_a_double_tap_makes_one_table(store, phone, club):
    new = phone()
    page = upload(new, club.file)
    assert len({keep(new, page)[0].location for _ in range(2)}) == 1
    assert len(store.tables.all()) == 2


def test_there_and_back_adds_what_is_new(store, club, bus):
    earlier = bus.file
    bus.play(bus.games[0], entry("join", "Noa"), entry("rename", "Csaba", to="Csabi"))
    bus.start(buli(), BELA)
    undo_latest(bus.phone, bus.money)
    pay_all(bus.phone, bus.money)
    store.seasons.start(bus.id, "Summer", datetime(2026, 6, 1, tzinfo=UTC), key="k")
    add_results(store, bus.id, [past_result("buli", {"Anna": 5, "Noa": 9})])
    club.start(buli(currency="EUR"), ANNA)
    shown = text(club.preview(bus.file).text)
    assert "played on1" in shown and "undone1" in shown and "Csaba is now called Csabi" in shown
    assert club.read(bus.file) == bus.read(club.file) == []
    assert "already has everything" in club.preview(earlier).text
    assert len(club.games) == 3
    assert_in_step(club, bus)


def delete_one_of_each(store, side):
    store.games.delete(side.games[0])
    store.past_results.delete(side.id, [r.id for r in store.past_results.of_table(side.id)])
    store.seasons.delete(side.id, store.seasons.of_table(side.id)[1].id)


def test_what_was_deleted_comes_back_only_when_asked(store, club, bus):
    before = club.contents
    delete_one_of_each(store, club)
    deleted = club.contents
    assert bus.read(club.file, deleted_there="ours") == ["deleted_there"] * 3
    assert club.read(bus.file, deleted_here="ours") == ["deleted_here"] * 3
    assert (club.contents, bus.contents) == (deleted, before)
    club.read(bus.file, deleted_here="theirs")
    assert club.contents == before
    assert_in_step(club, bus)


def test_a_deletion_reaches_a_third_copy_through_the_second(store, phone, club, bus):
    home = Side(store, phone())
    home.read(club.file)
    delete_one_of_each(store, club)
    bus.read(club.file, deleted_there="theirs")
    home.read(bus.file, deleted_there="theirs")
    assert_in_step(club, home)


def test_an_undone_payment_and_a_new_name_outlast_an_older_file(club, bus):
    undo_latest(club.phone, club.money)
    club.play(club.games[0], entry("rename", "Anna", to="Annie"))
    before = club.contents
    assert club.read(bus.file) == [] and club.contents == before
    bus.read(club.file)
    assert_in_step(club, bus)


def test_another_label_is_taken_only_when_asked(store, club, bus):
    store.games.set_details(bus.games[0], label="Cup", note="", day=date(2026, 3, 2))
    club.read(bus.file, described="ours")
    assert store.games.get(club.games[0]).label == "Final"
    club.read(bus.file, described="theirs")
    bus.read(club.file)
    game = store.games.get(club.games[0])
    assert (game.label, game.note, game.started.day) == ("Cup", "Rain", 2)
    assert_in_step(club, bus)


def test_people_merged_on_one_side_are_merged_on_the_other(club, bus):
    people = bus.people
    submit(
        bus.phone,
        f"/t/{bus.id}/merge/people?person={people['Eli']}",
        people["Eli"],
        kept=people["Béla"],
    )
    assert "already has everything" in bus.preview(club.file).text
    assert "Eli and Béla are now one person" in text(club.preview(bus.file).text)
    assert club.read(bus.file) == [] and "Eli" not in club.people
    assert_in_step(club, bus)


def test_a_file_can_go_to_another_table_of_the_same_people(store, phone, club):
    home = Side(store, phone(), "Home")
    home.start(buli(), BELA)
    add_results(store, home.id, [past_result("yaniv", {"anna": 5, "Eli": 90})])
    assert home.read(club.file, alike="once") == ["alike"]
    assert home.contents["people"] == [("Anna", 4), ("Béla", 2), ("Csaba", 2), ("Eli", 2)]
    assert "already has everything" in home.preview(club.file).text


def test_seeded_evenings_arrive_as_they_are(club, bus):
    for seed in range(12):
        club.start(evening(seed, tries=25))
        if seed % 5 == 0:
            pay_all(club.phone, club.money)
    bus.read(club.file)
    assert_in_step(club, bus)
    for ours, theirs in zip(club.games, bus.games, strict=True):
        assert club.export(ours) == bus.export(theirs)


def test_an_import_that_is_interrupted_adds_nothing(store, phone, club):
    def fail(*_row):
        raise StoreUnavailable(FULL())

    new = phone()
    page = upload(new, club.file)
    event.listen(SeasonRow, "after_insert", fail)
    try:
        assert submit(new, page, "/import", keep="1").status_code == 503
    finally:
        event.remove(SeasonRow, "after_insert", fail)
    with store._database.reading() as session:
        assert session.exec(select(TableRow.id)).all() == [club.id]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE_2])
def test_the_samples_read_as_they_always_did(store, client, sample, encoding):
    side = Side(store, client)
    side.read(sample.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    held = side.contents
    assert held["people"] == [("Anna", 3), ("Béla", 3), ("נועה", 2)]
    assert held["paid"] == ["Anna paid Béla 20 Ft", "Béla paid Anna 15 Ft"]
    assert side.owed == ["Béla pays Anna 25 Ft", "נועה pays Anna 20 Ft"]
    assert [name for name, _ in held["seasons"]] == ["", "Spring"]
    assert [(game.label, game.note) for game in map(store.games.get, side.games)] == [
        ("Final", "On the bus"),
        ("", ""),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"format":1,\n', '"format":3,\n', "has format 3"),
        ('"payer":"bela"', '"payer":"zed"', "In payments, number 1: In transfers, number 1:"),
        ('"coins":15', '"coins":-15', "In transfers, number 1"),
        ('"id":"noa"', '"id":"anna"', "The id anna is used twice"),
        ('"id":"noa"', '"id":"../x"', "is no id"),
        ('"Béla":"bela","נועה"', '"Béla":"anna","נועה"', "one person each"),
        ('"caller":"Anna"', '"caller":"Zed"', "In games, number 2: Entry 1"),
        ('"payments"', '"paymnets"', "paymnets has no meaning"),
        ('"day":"2025-12-24"', '"day":"soon"', "The field day"),
        ("\n]\n}\n", "", "breaks off at line"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(client, old, new, cause):
    refused = upload(client, SAMPLE.read_text(encoding="utf-8").replace(old, new, 1).encode())
    assert refused.status_code == 422 and cause in text(refused.text)


@pytest.mark.slow
@pytest.mark.parametrize("sample", [SAMPLE, SAMPLE_2])
def test_a_file_with_junk_anywhere_is_refused_or_kept_whole(store, phone, sample):
    junk = [None, [], {}, "", "anna", "first", "play", -1, 0, 10**20, True, "0001-01-01", "\0"]
    rng = random.Random(1)
    for _ in range(150):
        data = json.loads(sample.read_text(encoding="utf-8"))
        holder, key = data, rng.choice(list(data)[2:])
        while holder[key] and isinstance(holder[key], dict | list) and rng.random() < 0.9:
            holder = holder[key]
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = rng.choice(junk)
        side, file = Side(store, phone()), json.dumps(data).encode()
        if (page := side.preview(file)).status_code != 422:
            side.id = keep(side.phone, page)[0].location.rpartition("/")[2]
            assert side.phone.get(side.money).status_code == 200
            for again in (file, side.file):
                assert "already has everything" in side.preview(again).text
