"""What the releases stored gives the standings and the balances that their own pages showed.

`copies-0004` holds three tables of seeded play at 739811e: `b` is a copy of `a` by its table's
file, and `c` was made of two of its games' files.
"""

import json
import re
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from scorekeeper.store import Role, Store, sqlite_url, upgrading
from tests.store.make_sample import SAMPLES
from tests.web.copies import Side, assert_in_step, questions
from tests.web.money_pages import text

COPIES = SAMPLES / "copies-0004"
EXPECTED = json.loads((COPIES / "expected.json").read_text(encoding="utf-8"))


def at(store, phone, table_id):
    side = Side(store, phone().join(table_id, Role.KEEPER))
    side.id = table_id
    return side


@pytest.fixture
def tables(store, phone):
    store.restore(COPIES / "tables.db", keep_in=None)
    return {name: at(store, phone, EXPECTED[name]["table"]) for name in "abc"}


def assert_as_it_was(side, expected):
    assert side.balances == {currency: owed for currency, owed in expected["owed"].items() if owed}
    assert side.standings == {
        game: sorted(rows) for game, rows in expected["standings"].items() if rows
    }


def test_a_database_and_its_tables_files(store, phone, tables):
    for name, side in tables.items():
        assert_as_it_was(side, EXPECTED[name])
        assert side.owed == sorted(EXPECTED[name]["bill"])
        old = (COPIES / f"{name}.table.json").read_bytes()
        assert "already has everything" in text(side.preview(old).text)
        for file in (old, side.file):
            elsewhere = Side(store, phone())
            assert elsewhere.read(file) == []
            assert_as_it_was(elsewhere, EXPECTED[name])


@pytest.mark.parametrize("name", EXPECTED["files"])
def test_a_game_s_file(store, phone, tables, name):
    side, file = Side(store, phone()), (COPIES / name).read_bytes()
    side.read(file)
    assert_as_it_was(side, EXPECTED["files"][name])
    # Its own table knows it by the time of its first entry, which a sheet does not have.
    asked = [key.partition("-")[0] for key in questions(tables["a"].preview(file))]
    assert asked == ([] if name.endswith("json") else ["alike"])
    tables["a"].read(file, alike="once", described="ours")
    assert_as_it_was(tables["a"], EXPECTED["a"])


def test_copies_that_are_upgraded_apart_arrive_at_the_same_ids(store, tables):
    a, b, c = (store.table_copies.of(side.id) for side in tables.values())
    assert a.id == b.id and len(a.games.keys() & c.games.keys()) == 1
    for kind in ("people", "games", "results", "seasons"):
        assert getattr(a, kind).keys() == getattr(b, kind).keys()
    assert_in_step(tables["a"], tables["b"])


def test_an_upgrade_that_fails_halfway_changes_nothing(tmp_path, monkeypatch):
    file, upgrade, done = (
        shutil.copy(COPIES / "tables.db", tmp_path / "old.db"),
        upgrading.upgrade_table,
        [],
    )

    def dump():
        with closing(sqlite3.connect(file)) as database:
            return list(database.iterdump())

    def once(*table):
        if done:
            raise RuntimeError
        done.append(upgrade(*table))
        return done[0]

    before = dump()
    monkeypatch.setattr(upgrading, "upgrade_table", once)
    with pytest.raises(RuntimeError):
        Store.open(sqlite_url(file))
    assert done and dump() == before


def by_name(name, offered):
    return name if name in offered else "Someone new"


def net(bill):
    """What a bill's lines come to for each person. Equal debts may be paired either way."""
    sums = Counter()
    for line in bill:
        debt, amount = re.fullmatch(r"(.+?) (€[\d.,]+|[\d,]+ Ft)", line).groups()
        payer, payee = re.split(
            " pays | puts into ", re.sub("(.*) takes from (.*)", r"\2 pays \1", debt)
        )
        coins = int(re.sub(r"\D", "", amount))
        sums.update({(payer, "€" in amount): -coins, (payee, "€" in amount): coins})
    return sums


def test_the_first_release_s_bills(store, phone):
    """Seeded evenings, played and marked through 1.0.0's own pages, with those pages' bills."""
    store.restore(SAMPLES / "bills-0001.db", keep_in=None)
    kept = json.loads((SAMPLES / "bills-0001.json").read_text(encoding="utf-8"))
    for table_id, bills in kept.items():
        assert net(at(store, phone, table_id).owed) == net(bills["table"])
        files = Side(store, phone(), "Files")
        for game in map(store.games.get, bills["games"]):
            file = game.game.to_json() | {"started": game.started.isoformat()}
            files.read(json.dumps(file).encode(), alike="both", who=by_name)
        assert net(files.owed) == net(bills["imported"])
