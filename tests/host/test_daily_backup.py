"""The backup that a server makes by itself."""

import os
import sqlite3
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from scorekeeper.cli import main
from scorekeeper.host import daily_backup
from scorekeeper.host.daily_backup import SPARE_ROOM, DailyBackups
from scorekeeper.store import DamagedDatabase, Store, StoreUnavailable, shown_url, sqlite_url
from tests.store.playing import at_once, hand, play, start

DAY = date(2026, 3, 5)
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def store(database_url):
    with Store.open(database_url) as store:
        yield store


@pytest.fixture
def game(store):
    return start(store)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "data" / "backups").mkdir(parents=True)
    return folder


@pytest.fixture
def daily(store, game, folder):
    return DailyBackups(store, folder.parent, keep=3)


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def put(folder, *files):
    for name in files:
        (folder / name).write_text("an earlier backup")
    return sorted(files)


def pretend_free(monkeypatch, size):
    monkeypatch.setattr("shutil.disk_usage", lambda _folder: SimpleNamespace(free=size))


def test_a_day_has_one_backup_which_restore_takes(daily, store, game, folder, tmp_path):
    play(store, game.id, hand())
    daily.update(DAY)
    play(store, game.id, hand())
    DailyBackups(store, folder.parent, keep=3).update(DAY)  # as after a restart
    assert names(folder) == ["2026-03-05-daily.db"]

    elsewhere = {"SCOREKEEPER_DATA": str(tmp_path / "new"), "SCOREKEEPER_DATABASE_URL": None}
    command = ["restore", str(folder / "2026-03-05-daily.db"), "--yes"]
    assert CliRunner(env=elsewhere).invoke(main, command).exit_code == 0
    with Store.open(sqlite_url(tmp_path / "new" / "scorekeeper.db")) as restored:
        assert restored.games.get(game.id).game.version == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_only_its_owner_can_read_it(daily, folder):
    daily.update(DAY)
    assert [file.stat().st_mode & 0o777 for file in folder.iterdir()] == [0o600]


@on_sqlite
def test_the_latest_are_kept_however_old_they_are(daily, folder):
    for weeks in (0, 1, 2, 3, 52):
        daily.update(DAY + timedelta(weeks=weeks))
    assert names(folder) == ["2026-03-19-daily.db", "2026-03-26-daily.db", "2027-03-04-daily.db"]


@on_sqlite
def test_no_other_backup_is_deleted(store, game, folder):
    others = put(
        folder,
        "2020-01-01-120000-backup.db",
        "2020-01-01-120000-schema-0004.db",
        "2020-01-01-120000-before-restore.db",
        "2020-01-01-120000-damaged.db",
        "2020-01-01-daily.db.keep",
        "my-daily.db",
    )
    put(folder, "2020-01-01-daily.db")
    DailyBackups(store, folder.parent, keep=1).update(DAY)
    assert names(folder) == sorted([*others, "2026-03-05-daily.db"])


@on_sqlite
def test_dates_from_a_wrong_clock_do_not_cost_todays_backup(daily, folder):
    later = put(folder, "2099-01-01-daily.db", "2099-01-02-daily.db", "2099-01-03-daily.db")
    daily.update(DAY)
    assert names(folder) == ["2026-03-05-daily.db", *later[1:]]


def test_an_empty_database_pushes_no_backup_out(store, folder):
    earlier = put(folder, "2026-03-04-daily.db")
    DailyBackups(store, folder.parent, keep=1).update(DAY)
    assert names(folder) == earlier


@on_sqlite
def test_a_damaged_database_pushes_no_backup_out(store, game, folder, database_url):
    earlier = put(folder, "2026-03-04-daily.db")
    play(store, game.id, hand())
    store.close()
    file = Path(shown_url(database_url))
    with closing(sqlite3.connect(file)) as connection:
        query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        page, size = connection.execute(query, ["entry"]).fetchone()
    with file.open("r+b") as damaged:
        damaged.seek((page - 1) * size)
        damaged.write(bytes(size))
    with pytest.raises(DamagedDatabase):
        DailyBackups(store, folder.parent, keep=1).update(DAY)
    assert names(folder) == earlier


def test_it_leaves_room_for_hands_and_keeps_the_old_ones(daily, folder, monkeypatch):
    earlier = put(folder, *(f"2026-03-0{day}-daily.db" for day in (1, 2, 3, 4)))
    pretend_free(monkeypatch, SPARE_ROOM + 1000)
    with pytest.raises(StoreUnavailable, match=r"disk is full.*has 200 MB free"):
        daily.update(DAY)
    assert names(folder) == earlier[1:]
    pretend_free(monkeypatch, 100 * SPARE_ROOM)
    daily.update(DAY)
    assert names(folder) == [*earlier[2:], "2026-03-05-daily.db"]


@on_sqlite
def test_half_a_backup_is_deleted_once_nobody_is_writing_it(daily, folder):
    for name in put(folder, ".killed.partial", ".killed.partial-journal"):
        os.utime(folder / name, (0, time.time() - 2 * 3600))
    put(folder, ".under-way.partial")
    daily.update(DAY)
    assert names(folder) == [".under-way.partial", "2026-03-05-daily.db"]


def test_servers_that_share_a_folder_leave_one_whole_backup(game, folder, database_url):
    put(folder, "2026-03-03-daily.db", "2026-03-04-daily.db")

    def server(_number):
        with Store.open(database_url) as own:
            DailyBackups(own, folder.parent, keep=1).update(DAY)

    assert at_once(4, server) == [None] * 4
    assert names(folder) == ["2026-03-05-daily.db"]
    with Store.open(sqlite_url(folder / "2026-03-05-daily.db")) as copy:
        assert copy.games.get(game.id)


@on_sqlite
def test_a_failure_is_logged_and_tried_again(daily, folder, monkeypatch, caplog):
    waits = []

    def an_hour_passes(seconds):
        waits.append((seconds, len(names(folder))))
        pretend_free(monkeypatch, 100 * SPARE_ROOM)
        if len(waits) == 2:
            raise SystemExit

    pretend_free(monkeypatch, 0)
    monkeypatch.setattr(daily_backup, "time", SimpleNamespace(sleep=an_hour_passes))
    with pytest.raises(SystemExit):
        daily._run()
    assert waits == [(3600, 0), (3600, 1)]
    (message,) = caplog.messages
    assert message.startswith("The daily backup failed, and is tried again in an hour: The server")


def test_a_server_makes_one_as_it_starts_unless_told_not_to(start_server):
    server = start_server("--daily-backups", "0")
    with Store.open(server.database_url) as store:
        start(store)
    server.restart()
    assert not (server.data / "backups").exists()

    server.flags = ()
    server.restart()
    deadline = time.monotonic() + 60
    while not list(server.data.glob("backups/*-daily.db")):
        assert time.monotonic() < deadline, server.log.read_text(encoding="utf-8")
        time.sleep(0.05)
