"""A database file that a phone saved gives its tables, and a doctored one runs none of its SQL."""

import random
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace

import pytest

from scorekeeper.rules.reasons import Unreadable
from scorekeeper.sheets import table_file
from scorekeeper.store import Store, errors, sqlite_url
from scorekeeper.store.uploaded_database import backups_in, is_database
from tests.store.make_sample import SAMPLES

LATEST = max(SAMPLES.glob("????.db"))
ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x) FROM n"


def changed(tmp_path, script):
    file = shutil.copy(LATEST, tmp_path / "changed.db")
    with closing(sqlite3.connect(file)) as database:
        database.executescript(script)
    return file.read_bytes()


def contents(table):
    """Its backup, without the aliases, which the upgrade from 0001 makes at random."""
    return table_file.write(replace(table, merged={}))


def tables_in(data):
    return [table for table, _file in backups_in(data, table_file.write)]


def refusal(data):
    with pytest.raises(Unreadable) as refused:
        tables_in(data)
    return refused.value.reason.phrase


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("????.db")), ids=lambda file: file.stem)
def test_it_gives_the_backups_that_the_database_itself_would(sample, tmp_path):
    assert is_database(data := sample.read_bytes())
    with Store.open(sqlite_url(shutil.copy(sample, tmp_path / "opened.db"))) as store:
        expected = [store.table_copies.of(table.id) for table in store.tables.all()]
    assert any(table.games for table in expected)
    assert [*map(contents, tables_in(data))] == [*map(contents, expected)]


def test_a_newer_a_foreign_and_a_cut_file_each_say_so(tmp_path):
    newer = changed(tmp_path, "UPDATE alembic_version SET version_num = '9999'")
    assert refusal(newer) is errors.NEWER
    assert refusal(changed(tmp_path, "DROP TABLE alembic_version")) is errors.NOT_OURS
    assert refusal(LATEST.read_bytes()[:50_000]) is errors.DAMAGED


def test_no_view_or_trigger_in_it_is_run(tmp_path):
    trigger = f'CREATE TRIGGER slow AFTER UPDATE ON "table" BEGIN {ENDLESS}; END'
    assert tables_in(changed(tmp_path, trigger))
    view = f"DROP TABLE setting; CREATE VIEW setting AS SELECT ({ENDLESS}) AS key, 1 AS value"
    assert refusal(changed(tmp_path, view)) is errors.DAMAGED


def test_damage_anywhere_is_read_or_refused():
    rng, refused = random.Random(23), 12
    for _ in range(refused):
        data = bytearray(LATEST.read_bytes())
        for _ in range(40):
            data[rng.randrange(100, len(data))] = rng.randrange(256)
        with suppress(Unreadable):
            tables_in(bytes(data))
            refused -= 1
    assert refused
