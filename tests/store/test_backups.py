import sqlite3
import threading
from contextlib import closing, contextmanager
from itertools import count

import pytest

from scorekeeper.store import (
    DamagedDatabase,
    NewerDatabase,
    Role,
    Store,
    StoreUnavailable,
    backups,
    sqlite_url,
)
from scorekeeper.store.reports import SentFigure
from tests.store.playing import hand, note, play, start


@pytest.fixture
def backup(tmp_path):
    (tmp_path / "kept").mkdir()
    return tmp_path / "kept" / "backup.db"


def everything(store):
    return store.secret(), [
        (
            table,
            store.links.of_table(table.id, Role.KEEPER),
            store.links.access("keeper", table.id),
            store.people.of_table(table.id),
            [
                (row, store.games.get(row.id).game.to_json(), store.reports.of_game(row.id))
                for row in store.games.of_table(table.id)
            ],
        )
        for table in store.tables.all()
    ]


def notes_in(store, game):
    return [entry["reason"] for entry in store.games.get(game.id).game.entries]


@contextmanager
def a_game_running(store, game):
    """Gives the list of notes acknowledged so far. Some are saved before and some after."""
    saved, failures, stop, tick = [], [], threading.Event(), threading.Semaphore(0)

    def write():
        try:
            for n in count():
                if stop.wait(0.002):
                    return
                store.entries.append(game.id, note(str(n)), seen=9999, key="k")
                saved.append(str(n))
                tick.release()
        except Exception as error:
            failures.append(error)

    def two_more():
        wanted = len(saved) + 2
        while len(saved) < wanted:
            assert tick.acquire(timeout=20), failures

    writer = threading.Thread(target=write)
    writer.start()
    try:
        two_more()
        yield saved
        two_more()
    finally:
        stop.set()
        writer.join()
    assert not failures


def test_a_backup_carries_everything_to_either_kind_of_database(store, game, backup, tmp_path):
    play(store, game.id, hand())
    store.reports.put(game.id, "Béla", SentFigure("8"), seen=1)
    store.people.take_seat("keeper", game.table_id, "Anna")
    store.tables.change(start(store).table_id, pays_as_it_goes=True)
    before = everything(store)
    store.back_up(backup)
    assert list(backup.parent.iterdir()) == [backup]

    with Store.open(sqlite_url(tmp_path / "elsewhere.db")) as elsewhere:
        start(elsewhere)
        elsewhere.restore(backup, keep_in=None)
        assert everything(elsewhere) == before
        play(elsewhere, game.id, hand(40))
        elsewhere.back_up(backup)
        store.restore(backup, keep_in=None)
        assert everything(store) == everything(elsewhere) != before


def test_a_backup_during_play_is_one_moment_of_it(store, open_store, game, backup):
    with a_game_running(store, game) as saved:
        earlier = len(saved)
        open_store().back_up(backup)
    with Store.open(sqlite_url(backup)) as copy:
        notes = notes_in(copy, game)
        assert earlier <= len(notes)
        assert notes == saved[: len(notes)]
        assert copy.games.get(game.id).change_count == game.change_count + len(notes)


def test_a_restore_during_play_loses_no_acknowledged_entry(store, open_store, game, backup):
    replaced = backup.with_name("replaced.db")
    store.back_up(backup)
    with a_game_running(store, game) as saved:
        open_store().restore(backup, keep_in=replaced)
    with Store.open(sqlite_url(replaced)) as old:
        assert notes_in(old, game)
        assert notes_in(old, game) + notes_in(store, game) == saved


def test_open_pages_refresh_after_a_restore_and_a_retry_is_still_known(store, game, backup):
    store.entries.append(game.id, hand(), seen=0, key="k")
    store.back_up(backup)
    last_seen = play(store, game.id, hand(), hand()).change_count
    store.restore(backup, keep_in=None)
    assert store.links.change_count("keeper", game.id) > last_seen
    assert store.entries.append(game.id, hand(), seen=0, key="k").repeated


def make_newer(file):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("UPDATE alembic_version SET version_num = '9000'")


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (lambda file: file.write_bytes(b""), DamagedDatabase),
        (lambda file: file.write_bytes(b'{"format": 1}' * 99), DamagedDatabase),
        (lambda file: file.write_bytes(file.read_bytes()[:30_000]), DamagedDatabase),
        (lambda file: file.write_bytes(file.read_bytes()[:-8192] + bytes(8192)), DamagedDatabase),
        (make_newer, NewerDatabase),
    ],
    ids=["empty", "a game file", "cut short", "zeroed pages", "newer"],
)
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_bad_backup_changes_nothing(store, game, backup, spoil, error):
    store.back_up(backup)
    spoil(backup)
    before = everything(store)
    with pytest.raises(error):
        store.restore(backup, keep_in=None)
    assert everything(store) == before


def test_a_restore_that_fails_halfway_changes_nothing(store, game, backup, monkeypatch):
    store.back_up(backup)
    play(store, game.id, hand())
    before = everything(store)
    with pytest.raises(StoreUnavailable):
        store.restore(backup, keep_in=backup.parent / "no such folder" / "replaced.db")

    def run_out_of_room(*_args):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(backups, "update", run_out_of_room)
    with pytest.raises(StoreUnavailable, match="disk is full"):
        store.restore(backup, keep_in=None)
    assert everything(store) == before


def test_a_backup_that_fails_leaves_no_file(store, backup, monkeypatch):
    def run_out_of_room(_file):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", run_out_of_room)
    with pytest.raises(StoreUnavailable, match="disk is full"):
        store.back_up(backup)
    assert list(backup.parent.iterdir()) == []
