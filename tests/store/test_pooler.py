"""Behind PgBouncer in transaction mode, where each transaction may get another connection."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from collections import Counter

import pytest
from sqlalchemy import make_url

from scorekeeper.store import Role, Store, StoreUnavailable
from scorekeeper.web.app import create_app
from scorekeeper.web.device import COOKIE
from scorekeeper.web.settings import Settings
from tests.databases import POSTGRES_SETTING
from tests.missing import cannot_run
from tests.store.playing import at_once, hand, join, play, start

pytestmark = pytest.mark.slow

KEEPER = "k" * 32
# Fewer than the app's own connections, so that those have to share them.
POOL_SIZE = 2
CONFIGURATION = """
[databases]
{name} = host={server.host} port={server_port} user={server.username} {password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {pool_size}
server_round_robin = 1
"""


@pytest.fixture
def whole_database(postgres):
    """Not a schema, as other tests have: PgBouncer refuses the option that chooses one."""
    name = f"test_{secrets.token_hex(8)}"
    postgres.execute(f"CREATE DATABASE {name}")
    yield name
    postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def pooler(whole_database, tmp_path):
    """A PgBouncer on loopback. Gives its process and its URL."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        cannot_run("PgBouncer is not installed")
    server = make_url(os.environ[POSTGRES_SETTING])
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    file, log = tmp_path / "pgbouncer.ini", tmp_path / "pgbouncer.log"
    file.write_text(
        CONFIGURATION.format(
            name=whole_database,
            server=server,
            server_port=server.port or 5432,
            password=f"password={server.password}" if server.password else "",
            port=port,
            pool_size=POOL_SIZE,
        )
    )
    never_as_root = ["--user", "nobody"] if os.geteuid() == 0 else []
    with log.open("w") as out:
        process = subprocess.Popen([program, *never_as_root, file], stdout=out, stderr=out)
    try:
        deadline = time.monotonic() + 30
        while "process up" not in (said := log.read_text()):
            assert process.poll() is None and time.monotonic() < deadline, said
            time.sleep(0.02)
        yield process, f"postgresql://{server.username}@127.0.0.1:{port}/{whole_database}"
    finally:
        process.kill()
        process.wait()


@pytest.fixture
def database_url(pooler):
    return pooler[1]


@pytest.fixture
def app(database_url):
    app = create_app(Settings(database_url))
    with app.extensions["store"]:
        yield app


def status_of(app, path):
    phone = app.test_client()
    phone.set_cookie(COOKIE, KEEPER)
    return phone.get(path).status_code


def pages_of(game):
    table = f"/t/{game.table_id}"
    return [f"/g/{game.id}", f"/g/{game.id}/sheet.csv", table, f"{table}/share"]


def test_every_page_loads_while_several_phones_ask(app):
    store = app.extensions["store"]
    game = play(store, start(store, device=KEEPER).id, hand())
    statuses = at_once(4, lambda _: [status_of(app, path) for path in pages_of(game) * 5])
    assert Counter(status for some in statuses for status in some) == {200: 80}


def test_one_query_is_never_answered_by_another(open_store):
    """Drivers give their prepared statements the same names, and would run each other's."""
    one, other = open_store(), open_store()
    game = start(one)
    token = one.links.of_table(game.table_id, Role.WATCH)[Role.WATCH]
    for _ in range(20):
        assert one.links.find(token) == (game.table_id, Role.WATCH)
        assert other.games.new_address(game.id) is None
        assert other.links.access("keeper", game.table_id).role == Role.KEEPER


def test_servers_that_start_together_migrate_once_and_save_every_hand(open_store):
    stores = at_once(4, lambda _: open_store())
    assert all(isinstance(store, Store) for store in stores), stores
    table_id = start(stores[0]).table_id

    def evening(n):
        join(stores[n], table_id, Role.PLAYER, f"phone {n}")
        return play(stores[n], start(stores[n], table_id).id, *map(hand, range(1, 9))).game.version

    assert at_once(4, evening) == [8] * 4


def test_nothing_is_left_on_the_connections_that_others_share(store, game, database_url):
    import psycopg

    play(store, game.id, *map(hand, range(1, 9)))
    left = """
        SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name'
        UNION ALL SELECT name FROM pg_prepared_statements
        UNION ALL SELECT name FROM pg_cursors
        UNION ALL SELECT mode FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
    """
    # Each stays in its transaction, so between them they hold the whole pool.
    with psycopg.connect(database_url) as one, psycopg.connect(database_url) as other:
        assert one.execute(left).fetchall() == other.execute(left).fetchall() == []


def test_every_transaction_has_its_timeouts(database):
    with database.reading() as reader, database.writing() as writer:
        for session in (reader, writer):
            run = session.connection().exec_driver_sql
            assert run("SHOW lock_timeout").scalar() == "5s"
            assert run("SHOW idle_in_transaction_session_timeout").scalar() == "1min"


def test_a_backup_is_taken_and_restored(store, game, tmp_path):
    play(store, game.id, hand())
    store.back_up(tmp_path / "first.db")
    play(store, game.id, hand())
    store.restore(tmp_path / "first.db", keep_in=tmp_path / "second.db")
    assert store.games.get(game.id).game.version == 1
    store.restore(tmp_path / "second.db", keep_in=None)
    assert store.games.get(game.id).game.version == 2


def test_a_pooler_that_is_gone_is_an_outage_and_never_a_missing_page(app, pooler):
    store = app.extensions["store"]
    game = start(store, device=KEEPER)
    link = f"/j/{store.links.of_table(game.table_id, Role.WATCH)[Role.WATCH]}"
    pooler[0].kill()
    pooler[0].wait()
    paths = [*pages_of(game), link, f"/g/{game.id}/poll?pulse=0"]
    assert {status_of(app, path) for path in paths} == {503}
    with pytest.raises(StoreUnavailable):
        store.check()
