"""Does a request cost more with 100,000 games stored than with 100?

    python benchmarks/stored_games.py [--games N] [--postgres URL]

Both databases are open at once and are timed in turns, so that a busy machine slows both alike.
"""

import argparse
import secrets
import statistics
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlalchemy import make_url

from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store, sqlite_url
from scorekeeper.store.database import Database
from scorekeeper.store.models import METADATA
from scorekeeper.web.app import create_app
from scorekeeper.web.device import COOKIE
from scorekeeper.web.settings import Settings

FEW, GAMES_AT_A_TABLE, HANDS, ROUNDS = 100, 5, 10, 200
DEVICE = "d" * 32
HAND = {"type": "hand", "caller": "A", "totals": {"A": 5, "B": 12, "C": 23, "D": 8}}
UNIQUE = ("id", "table_id", "game_id", "key", "token", "device")


@contextmanager
def empty_database(postgres):
    if not postgres:
        with tempfile.TemporaryDirectory() as folder:
            yield sqlite_url(Path(folder) / "scorekeeper.db")
        return
    schema = f"benchmark_{secrets.token_hex(6)}"
    url = make_url(postgres).update_query_dict({"options": f"-csearch_path={schema}"})
    with closing(Database(postgres)) as server, server.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        try:
            yield url.render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")


def fill(url, games):
    """One real table, then copies of its rows under other ids. Gives one of its games."""
    game = Game.start("yaniv", list("ABCD"), {"limit": None}).extend([HAND] * HANDS)
    with Store.open(url) as store:
        table_id = store.create_table("Friday", DEVICE).id
        for n in range(GAMES_AT_A_TABLE):
            stored = store.create_game(table_id, game, device=DEVICE, key=str(n))
    copies = (
        "WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL"
        f" SELECT n + 1 FROM copy WHERE n + 1 < {games // GAMES_AT_A_TABLE})"
    )
    with closing(Database(url)) as database, database.connect() as connection:
        for table in METADATA.sorted_tables:
            if table.name != "setting":
                names = ", ".join(f'"{name}"' for name in table.columns.keys())  # noqa: SIM118
                values = ", ".join(
                    f'n || "{column.name}"' if column.name in UNIQUE else f'"{column.name}"'
                    for column in table.columns
                )
                connection.exec_driver_sql(
                    f'INSERT INTO "{table.name}" ({names}) {copies}'
                    f' SELECT {values} FROM copy CROSS JOIN "{table.name}"'
                )
                if not database.file:
                    connection.exec_driver_sql(f'ANALYZE "{table.name}"')  # as autovacuum would
        assert connection.exec_driver_sql("SELECT count(*) FROM game").scalar() == games
    return stored


def requests(app, stored):
    store, phone = app.extensions["store"], app.test_client()
    phone.set_cookie(COOKIE, DEVICE)
    token = store.links(stored.table_id, Role.WATCH)[Role.WATCH]
    other = store.games_of(stored.table_id)[-1].id

    def page(path):
        def get():
            assert phone.get(path).status_code == 200, path

        return get

    def start_and_delete():
        new = store.create_game(stored.table_id, stored.game, device=DEVICE, key="again")
        store.delete_game(new.id)

    return {
        "home page": page("/"),
        "table page": page(f"/t/{stored.table_id}"),
        "game page": page(f"/g/{stored.id}"),
        "sheet page": page(f"/g/{stored.id}/sheet"),
        "idle poll's query": lambda: store.pulse(DEVICE, stored.id),
        "open a link": lambda: store.open_link(token, "another phone"),
        "start and delete a game": start_and_delete,
        "append a hand": lambda: store.append(other, HAND, seen=9999, key=secrets.token_hex()),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--postgres", metavar="URL", help="use two new schemas on this server")
    options = parser.parse_args()
    with ExitStack() as stack:
        sides = []
        for games in (FEW, options.games):
            url = stack.enter_context(empty_database(options.postgres))
            stored, app = fill(url, games), create_app(Settings(url))
            stack.callback(app.extensions["store"].close)
            sides.append(requests(app, stored))
        print(f"{f'median of {ROUNDS}, ms':<26}{FEW:>9,}{options.games:>9,}    ratio")
        for name in sides[0]:
            times = [[], []]
            for _ in range(ROUNDS):
                for side, taken in zip(sides, times, strict=True):
                    began = time.perf_counter()
                    side[name]()
                    taken.append(1000 * (time.perf_counter() - began))
            few, many = map(statistics.median, times)
            print(f"{name:<26}{few:>9.2f}{many:>9.2f}{many / few:>9.2f}")


if __name__ == "__main__":
    main()
