"""Pages and writes with 100,000 games stored, and with 100."""

import secrets
from contextlib import ExitStack, closing

from benchmarks.measuring import aim, in_turns
from benchmarks.serving import empty_database
from scorekeeper.rules.game import Game
from scorekeeper.store import Role, Store
from scorekeeper.store.database import Database
from scorekeeper.store.models import METADATA
from scorekeeper.web.app import create_app
from scorekeeper.web.device import COOKIE
from scorekeeper.web.settings import Settings

FEW, MANY, GAMES_AT_A_TABLE, HANDS, ROUNDS = 100, 100_000, 5, 10, 100
DEVICE, HOST_KEY = "d" * 32, "benchmark"
HAND = {"type": "hand", "caller": "A", "totals": {"A": 5, "B": 12, "C": 23, "D": 8}}
UNIQUE = ("id", "permanent_id", "table_id", "game_id", "key", "token", "device")


def fill(url, games):
    """One real table, then copies of its rows under other ids. Gives one of its games."""
    game = Game.start("yaniv", list("ABCD"), {"limit": None}).extend([HAND] * HANDS)
    with Store.open(url) as store:
        table_id = store.tables.create("Friday", DEVICE).id
        for n in range(GAMES_AT_A_TABLE):
            stored = store.games.create(table_id, game, device=DEVICE, key=str(n))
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
    phone.get(f"/host/{HOST_KEY}")
    token = store.links.of_table(stored.table_id, Role.WATCH)[Role.WATCH]
    other = store.games.of_table(stored.table_id)[-1].id

    def page(path):
        def get():
            assert phone.get(path).status_code == 200, path

        return get

    def start_and_delete():
        new = store.games.create(stored.table_id, stored.game, device=DEVICE, key="again")
        store.games.delete(new.id)

    return {
        "home page": page("/"),
        "table page": page(f"/t/{stored.table_id}"),
        "game page": page(f"/g/{stored.id}"),
        "sheet page": page(f"/g/{stored.id}/sheet"),
        "new game page": page(f"/new?table={stored.table_id}"),
        "standings page": page(f"/t/{stored.table_id}/standings"),
        "money page": page(f"/t/{stored.table_id}/money"),
        "host page": page("/host"),
        "idle poll's query": lambda: store.links.change_count(DEVICE, stored.id),
        "open a link": lambda: store.links.open(token, "another phone"),
        "start and delete a game": start_and_delete,
        "append a hand": lambda: store.entries.append(
            other, HAND, seen=9999, key=secrets.token_hex()
        ),
    }


def run() -> bool:
    worst = 0.0
    with ExitStack() as stack:
        sides = []
        for games in (FEW, MANY):
            url = stack.enter_context(empty_database())
            stored, app = fill(url, games), create_app(Settings(url, host_key=HOST_KEY))
            stack.callback(app.extensions["store"].close)
            sides.append(requests(app, stored))
        print(f"{f'median of {ROUNDS}, ms':<26}{FEW:>9,}{MANY:>9,}    ratio")
        for name in sides[0]:
            few, many = in_turns([side[name] for side in sides], ROUNDS)
            print(f"{name:<26}{few:>9.2f}{many:>9.2f}{many / few:>9.2f}")
            worst = max(worst, many / few)
    return aim(f"the worst takes {worst:.2f} times as long (at most 1.5)", worst <= 1.5)
