"""A write that fails says why, saves nothing, and can be sent again."""

import socket
import threading
from contextlib import suppress

import pytest
from sqlalchemy import event, exc, make_url

from scorekeeper.store import Store, StoreUnavailable, sqlite_url
from tests.store.playing import hand, note, start

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
only_postgres = pytest.mark.parametrize("database_url", ["postgres"], indirect=True)


def cause_of(work):
    with pytest.raises(StoreUnavailable) as caught:
        work()
    return caught.value.reason.code


def on_every_connection(store, statement):
    """Gives the function that ends it."""
    engine = store._database.engine

    def run(connection, _record):
        connection.execute(statement)

    event.listen(engine, "connect", run)
    engine.dispose()
    return lambda: (event.remove(engine, "connect", run), engine.dispose())


def test_a_locked_database_can_still_be_read(open_store, game, database):
    store = open_store(lock_timeout=0.1)
    with database.writing() as holder:
        holder.connection().exec_driver_sql('UPDATE "table" SET change_count = change_count')
        assert (
            cause_of(lambda: store.entries.append(game.id, hand(), seen=0, key="k"))
            == "store.locked"
        )
        assert store.games.get(game.id).game.version == 0
        assert (
            open_store(lock_timeout=0.1).links.change_count("keeper", game.id) == game.change_count
        )
    assert not store.entries.append(game.id, hand(), seen=0, key="k").repeated


@only_sqlite
def test_a_full_sqlite_file_keeps_what_was_acknowledged(store, open_store, game):
    make_room = on_every_connection(store, "PRAGMA max_page_count=1")
    saved = []

    def fill():
        for n in range(len(saved), 100):
            saved.append(store.entries.append(game.id, note(f"{n:0200}"), seen=n, key="k").number)

    assert cause_of(fill) == "store.full"
    assert store.games.get(game.id).game.version == len(saved) > 0
    make_room()
    fill()
    assert saved == list(range(1, open_store().games.get(game.id).game.version + 1))


@only_postgres
@pytest.mark.slow
def test_a_full_postgres_disk_at_commit_saves_nothing(store, game, database):
    with database.connect() as connection:
        connection.exec_driver_sql(
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql"
            " AS 'BEGIN RAISE disk_full; END';"
            "CREATE CONSTRAINT TRIGGER no_room AFTER INSERT ON entry INITIALLY DEFERRED"
            " FOR EACH ROW EXECUTE FUNCTION no_room()"
        )
        assert (
            cause_of(lambda: store.entries.append(game.id, hand(), seen=0, key="k")) == "store.full"
        )
        assert store.games.get(game.id).game.version == 0
        connection.exec_driver_sql("DROP TRIGGER no_room ON entry")
    assert not store.entries.append(game.id, hand(), seen=0, key="k").repeated


def test_a_read_only_database_says_so(store, game, database):
    read_only = "PRAGMA query_only=ON" if database.file else "SET default_transaction_read_only=on"
    on_every_connection(store, read_only)
    assert (
        cause_of(lambda: store.entries.append(game.id, hand(), seen=0, key="k"))
        == "store.unwritable"
    )
    assert store.games.get(game.id).game.version == 0


def test_a_folder_that_cannot_be_made_says_so(tmp_path):
    (tmp_path / "file").touch()
    url = sqlite_url(tmp_path / "file" / "scorekeeper.db")
    assert cause_of(lambda: Store.open(url)) == "store.unwritable"


def test_a_bug_is_not_passed_off_as_an_outage(store, database):
    with pytest.raises(exc.DBAPIError), database.connect() as connection:
        connection.exec_driver_sql("SELECT nothing FROM nowhere")


class Cable:
    """A relay on loopback to the test's PostgreSQL, which can be pulled out."""

    def __init__(self, url):
        url = make_url(url)
        self.server = (url.host, url.port or 5432)
        self.listener = socket.create_server(("127.0.0.1", 0))
        relayed = url.set(host="127.0.0.1", port=self.listener.getsockname()[1])
        plain = relayed.update_query_dict({"sslmode": "disable"})
        self.url = plain.render_as_string(hide_password=False)
        self.plugged, self.lose_reply_to = True, None
        self.ends = []
        threading.Thread(target=self._accept, daemon=True).start()

    def pull(self):
        cut, self.ends, self.plugged = self.ends, [], False
        for end in cut:
            with end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while client := self.listener.accept()[0]:
                if not self.plugged:
                    client.close()
                    continue
                pair = (client, socket.create_connection(self.server))
                self.ends += pair
                for ends in (pair, pair[::-1]):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                # The server's "command complete" message: the letter C, a length, the command.
                if self.lose_reply_to and data[:1] == b"C" and self.lose_reply_to in data:
                    self.lose_reply_to = None
                    self.pull()
                target.sendall(data)


@pytest.fixture
def cable(postgres_database_url):
    cable = Cable(postgres_database_url)
    yield cable
    cable.ends.append(cable.listener)
    cable.pull()


@pytest.mark.slow
def test_an_unreachable_postgres_says_so_and_is_found_again(cable):
    with Store.open(cable.url) as store:
        game = start(store)
        cable.pull()
        for work in (
            store.check,
            lambda: Store.open(cable.url),
            lambda: store.games.get(game.id),
            lambda: store.links.change_count("keeper", game.id),
            lambda: store.entries.append(game.id, hand(), seen=0, key="k"),
        ):
            assert cause_of(work) == "store.unreachable"
        cable.plugged = True
        assert store.entries.append(game.id, hand(), seen=0, key="k").number == 1

        cable.pull()  # an outage between two requests goes unnoticed
        cable.plugged = True
        assert store.games.get(game.id).game.version == 1


def test_a_commit_whose_reply_is_lost_is_not_saved_twice(cable):
    with Store.open(cable.url) as store:
        game = start(store)
        cable.lose_reply_to = b"COMMIT"
        cause = cause_of(lambda: store.entries.append(game.id, hand(), seen=0, key="k"))
        assert cause == "store.unreachable"
        cable.plugged = True
        retry = store.entries.append(game.id, hand(), seen=0, key="k")
        assert (retry.repeated, retry.stored.game.version) == (True, 1)
