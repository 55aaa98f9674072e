import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from scorekeeper.cli import data, main
from scorekeeper.store import Role, Store, sqlite_url
from scorekeeper.web.app import create_app
from scorekeeper.web.settings import Settings
from tests.store.playing import hand, play, start


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for setting in ("DATABASE_URL", "HOST", "PORT", "PUBLIC_URL"):
        monkeypatch.delenv(f"SCOREKEEPER_{setting}", raising=False)
    return tmp_path / "data"


@pytest.fixture
def run(folder):
    def run(*words, status=0, **options):
        result = CliRunner().invoke(main, [*map(str, words), "--data", str(folder)], **options)
        assert result.exit_code == status, result.output
        assert isinstance(result.exception, SystemExit | None)
        return result.output

    return run


@pytest.fixture
def hosted(folder, database_url, monkeypatch):
    """The commands find SQLite by `--data`, and PostgreSQL by the setting."""
    if not database_url.startswith("sqlite"):
        monkeypatch.setenv(data.URL_SETTING, database_url)


def test_tables_prints_links_that_open(hosted, run, store, game, database_url):
    start(store, players=["Dan", "Eli"])
    said = run("tables", "--public-url", "https://scores.test/")
    assert said.index("Anna, Béla, נועה") < said.index("Dan, Eli")
    tokens = store.links.of_table(game.table_id, Role.KEEPER)
    assert re.search(f"players +https://scores.test/j/{tokens[Role.PLAYER]}\n", said)

    app = create_app(Settings(database_url))
    phone = app.test_client()
    phone.get(urlsplit(re.search(r"scorekeeper +(\S+)", said)[1]).path, follow_redirects=True)
    device = phone.get_cookie("scorekeeper_device").value
    app.extensions["store"].close()
    assert store.links.access(device, game.table_id).role is Role.KEEPER


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_tables_finds_a_name_and_draws_a_code_only_for_phones(run, store, monkeypatch):
    monkeypatch.setattr("scorekeeper.web.addresses.network_addresses", lambda: ["192.168.1.5"])
    assert run("tables") == "There are no tables yet.\n"
    store.tables.change(start(store).table_id, name="Friday")
    start(store, players=["Dan", "Eli"])
    said = run("tables", "BÉL", "--qr", "scorekeeper", "--port", 8001)
    assert ("Friday" in said, "Dan" in said, "█" in said) == (True, False, True)
    assert said.count("http://192.168.1.5:8001/j/") == 3
    assert "No table or player" in run("tables", "Zed")
    said = run("tables", "--qr", "watch", "--host", "127.0.0.1")
    assert ("only open here" in said, "█" in said) == (True, False)


def test_backup_then_restore_then_a_change_of_mind(hosted, run, store, game, folder):
    backup = Path(run("backup").strip())
    assert backup.parent == folder / "backups"
    play(store, game.id, hand())

    assert "Replace everything" in run("restore", backup, input="n\n", status=1)
    assert store.games.get(game.id).game.version == 1
    said = run("restore", backup, input="y\n")
    assert store.games.get(game.id).game.version == 0
    assert "restart" not in said

    run("restore", re.search(r"What it replaced is in (.+)\.", said)[1], "--yes")
    assert store.games.get(game.id).game.version == 1


def test_a_backup_from_another_machine_asks_for_a_restart(hosted, run, open_store, tmp_path):
    with Store.open(sqlite_url(tmp_path / "laptop.db")) as laptop:
        game = start(laptop)
    assert "restart" in run("restore", tmp_path / "laptop.db", "--yes")
    assert open_store().links.access("keeper", game.table_id).role is Role.KEEPER


@pytest.mark.parametrize("spoilt", [slice(0, 100), slice(8192, -1)], ids=["header", "pages"])
def test_a_damaged_database_is_set_aside_and_restored(run, folder, tmp_path, spoilt):
    file = folder / data.DATABASE_FILE
    with Store.open(sqlite_url(file)) as store:
        game = start(store)
    run("backup", tmp_path / "good.db")
    damaged = bytearray(file.read_bytes())
    damaged[spoilt] = b"\xff" * len(damaged[spoilt])
    file.write_bytes(damaged)

    assert "damaged" in run("tables", status=2)
    said = run("restore", tmp_path / "good.db", "--yes")
    assert Path(re.search(r"What it replaced is in (.+)\.", said)[1]).read_bytes() == damaged
    with Store.open(sqlite_url(file)) as store:
        assert store.games.get(game.id).people == game.people


def test_bad_input_is_named_and_nothing_is_made_or_overwritten(run, folder, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("not a backup " * 20)
    assert "no Scorekeeper data" in run("tables", status=2)
    assert "no Scorekeeper data" in run("backup", status=2)
    assert "exists already" in run("backup", notes, status=2)
    assert "no folder" in run("backup", tmp_path / "nowhere" / "backup.db", status=2)
    assert "lost.db: No such file" in run("restore", tmp_path / "lost.db", status=2)
    assert "notes.txt: The file is damaged, or is not" in run("restore", notes, "--yes", status=2)
    assert "sqlite:///" in run("backup", env={data.URL_SETTING: "scores.db"}, status=2)
    assert list(tmp_path.iterdir()) == [notes]


@pytest.mark.parametrize("command", ["backup", "restore"])
def test_a_path_that_the_system_refuses_is_named_with_the_cause(run, tmp_path, command):
    assert "x.db: File name too long." in run(command, tmp_path / ("x" * 300) / "x.db", status=2)


def test_a_backup_that_cannot_be_written_does_not_blame_the_database(hosted, run, game, folder):
    folder.mkdir(exist_ok=True)
    (folder / "backups").symlink_to(folder / "unplugged" / "disk")
    said = run("backup", status=2)
    assert "The folder cannot be written to." in said and str(folder / "backups") in said


def test_installed_data_lives_outside_the_package(folder, monkeypatch, tmp_path):
    assert data.data_folder() == Path(__file__).parents[2] / "instance"
    monkeypatch.setattr(data, "_CHECKOUT", tmp_path / "site-packages")
    assert data.data_folder() == data.user_data_path("scorekeeper", appauthor=False)
    assert data.database_url(folder) == sqlite_url(folder / "scorekeeper.db")
