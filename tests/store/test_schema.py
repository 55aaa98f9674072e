import shutil
import sqlite3
import sys
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from scorekeeper.store import (
    DamagedDatabase,
    NewerDatabase,
    Store,
    StoreError,
    StoreUnavailable,
    schema,
    shown_url,
    sqlite_url,
)
from scorekeeper.store.database import Database
from scorekeeper.store.models import METADATA
from tests.store.playing import at_once, hand, play, start

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision = "9000"
down_revision = "{previous}"

def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("game", recreate=recreate) as game:
        game.add_column(sa.Column("venue", sa.String))
    {then}
"""


@pytest.fixture
def next_release(monkeypatch, tmp_path):
    """Adds a migration that rebuilds the table of games."""

    def install(then=""):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        text = NEXT_MIGRATION.format(previous=schema.revisions()[-1], then=then)
        (folder / "versions" / "9000_venue.py").write_text(text)
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    return install


def has_venue(database):
    with database.connect() as connection:
        return "venue" in [column["name"] for column in inspect(connection).get_columns("game")]


def test_models_and_migrations_agree(store, database):
    with database.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, METADATA) == []
        # Alembic does not compare primary keys.
        for name, table in METADATA.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
        scripts = ScriptDirectory.from_config(schema.alembic_config(connection))
    assert [script.revision for script in scripts.walk_revisions()] == schema.revisions()[::-1]


def test_the_renamed_columns_keep_their_values(database_url, tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    with closing(Database(database_url)) as database, database.connect() as connection:
        run, config = connection.exec_driver_sql, schema.alembic_config(connection)
        command.upgrade(config, "0009")
        run(
            'INSERT INTO "table" (id, name, players_may_save, pays_as_it_goes, updated, pulse)'
            " VALUES ('t', 'Friday', true, false, '2026-03-01', 7)"
        )
        run(
            "INSERT INTO game (id, table_id, key, kind, opening, people, started, updated,"
            ' version, tag, "over", pulse)'
            " VALUES ('g', 't', 'k', 'buli', '{}', '{}', '2026-03-01', '2026-03-01',"
            " 0, '', false, 3)"
        )
        command.upgrade(config, "0010")
        assert run('SELECT change_count FROM "table"').all() == [(7,)]
        assert run("SELECT game_type, change_count FROM game").all() == [("buli", 3)]


def test_the_secret_is_made_once_for_each_database(store, open_store, tmp_path):
    with Store.open(sqlite_url(tmp_path / "other.db")) as other:
        assert store.secret() == open_store().secret() != other.secret()
    assert len(store.secret()) == 64


@only_sqlite
def test_sqlite_is_durable_and_private(store, database):
    with store._database.connect() as connection:
        pragmas = [
            connection.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert pragmas == ["wal", 2, 1]
    assert sys.platform == "win32" or database.file.stat().st_mode & 0o077 == 0
    assert not (database.file.parent / "backups").exists()


def test_a_migration_runs_once_keeps_the_games_and_backs_up_sqlite(
    store, game, open_store, database, next_release, monkeypatch
):
    play(store, game.id, hand())
    next_release()
    versions = at_once(3, lambda _: open_store().games.get(game.id).game.version)
    assert versions == [1] * 3
    assert has_venue(database)
    if database.file:
        (backup,) = (database.file.parent / "backups").iterdir()
        monkeypatch.undo()
        with Store.open(sqlite_url(backup)) as old_release:
            assert old_release.games.get(game.id).game.entries == [hand()]


def test_a_migration_that_fails_changes_nothing(
    game, open_store, database, next_release, monkeypatch
):
    next_release(then="raise RuntimeError")
    with pytest.raises(RuntimeError):
        open_store()
    assert not has_venue(database)
    monkeypatch.undo()
    assert play(open_store(), game.id, hand()).game.version == 1


@only_sqlite
def test_no_migration_runs_without_its_backup(game, open_store, database, next_release):
    (database.file.parent / "backups").write_text("not a folder")
    next_release()
    with pytest.raises(StoreUnavailable):
        open_store()
    assert not has_venue(database)


def test_an_older_backup_is_migrated_on_its_way_in(store, game, open_store, next_release, tmp_path):
    backup = tmp_path / "old.db"
    store.back_up(backup)
    untouched = backup.read_bytes()
    next_release()
    upgraded = open_store()
    upgraded.tables.delete(game.table_id)
    upgraded.restore(backup, keep_in=None)
    assert upgraded.games.get(game.id).people == game.people
    assert backup.read_bytes() == untouched


def test_a_newer_database_is_refused(game, open_store, database, row_counts):
    with database.connect() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9000'")
    before = row_counts()
    with pytest.raises(NewerDatabase, match="Upgrade Scorekeeper"):
        open_store()
    assert row_counts() == before


@pytest.mark.parametrize(
    ("script", "refusal"),
    [
        ("CREATE TABLE alembic_version AS SELECT '9000' AS version_num", "newer Scorekeeper"),
        ("CREATE TABLE recipes (name)", "another program"),
    ],
)
def test_a_refused_file_is_untouched_to_the_byte(tmp_path, script, refusal):
    file = tmp_path / "scorekeeper.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(script)
    before = file.read_bytes()
    with pytest.raises(StoreError, match=refusal):
        Store.open(sqlite_url(file))
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (before, [file])


def test_a_file_that_is_no_database_is_named_as_such(tmp_path):
    (tmp_path / "notes.db").write_text("Anna 12, Béla 30\n" * 50, encoding="utf-8")
    with pytest.raises(DamagedDatabase):
        Store.open(sqlite_url(tmp_path / "notes.db"))


def test_a_data_folder_may_have_any_name(tmp_path):
    folder = tmp_path / ("קלפים 100%41 #1 @home" + ("" if sys.platform == "win32" else " ?a=b:"))
    url = sqlite_url(folder / "scorekeeper.db")
    with Store.open(url) as store:
        start(store)
        store.back_up(folder / "copy.db")
    assert shown_url(url) == str(folder / "scorekeeper.db")
    assert sorted(file.name for file in folder.iterdir()) == ["copy.db", "scorekeeper.db"]


@pytest.mark.parametrize("url", ["", "scores.db", "sqlite://", "mysql://u:hush@127.0.0.1/scores"])
def test_an_address_that_we_cannot_use_is_refused(url):
    with pytest.raises(StoreError, match="sqlite:/// or postgresql://") as caught:
        Store.open(url)
    assert "hush" not in str(caught.value)


def test_an_address_is_shown_without_its_password():
    shown = shown_url("postgres://anna:hush@127.0.0.1:5433/scores?password=hush")
    assert shown == "postgresql://anna:***@127.0.0.1:5433/scores"
