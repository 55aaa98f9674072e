"""Time the fewest transfers, and a table's history and bill as its games grow."""

import random
import re
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measuring import milliseconds
from scorekeeper.rules.game import Game
from scorekeeper.rules.money.transfers import fewest_transfers
from scorekeeper.store import Role, Store, sqlite_url
from scorekeeper.web.app import create_app
from scorekeeper.web.settings import Settings

PEOPLE = ["Anna", "Béla", "Csaba", "Dana", "Eli", "Noa", "Tal", "Zsófi"]


def time_transfers(rng: random.Random) -> None:
    for people in (6, 12, 16, 20, 24, 200):
        times = []
        for most in (30, 300, 30_000) * 4:
            # Debts are even and credits odd, so that no pair cancels and shortens the search.
            some = [rng.choice((-2 * n, 2 * n + 1)) for n in rng.choices(range(1, most), k=people)]
            dues = dict(enumerate([*some[1:], -sum(some[1:])]))
            times.append(milliseconds(partial(fewest_transfers, dues)))
        print(f"{people:4} people: transfers in {max(times):.1f} ms at worst")


def whole_buli(rng: random.Random) -> Game:
    game = Game.start("buli", rng.sample(PEOPLE, 4))
    while not game.score.over:
        finisher, *others = rng.sample(game.score.players_in, len(game.score.players_in))
        totals = {name: rng.randint(2, 20) for name in others}
        game = game.add({"type": "hand", "finisher": finisher, "finish": "rummy", "totals": totals})
    return game


def time_table(rng: random.Random, count: int, folder: str) -> None:
    url, games = sqlite_url(Path(folder) / f"{count}.db"), [whole_buli(rng) for _ in range(count)]
    with Store.open(url) as store:
        table = store.create_table("Fridays", "keeper")
        for key, game in enumerate(games):
            store.create_game(table.id, game, device="keeper", key=str(key))
        link = store.links(table.id, Role.KEEPER)[Role.KEEPER]
    hands = sum(game.version for game in games)
    del games
    app = create_app(Settings(url))
    phone = app.test_client()
    phone.get(f"/j/{link}")
    history, money = f"/t/{table.id}/history", f"/t/{table.id}/money"
    cold = milliseconds(partial(phone.get, history))
    warm = [
        min(milliseconds(partial(phone.get, page)) for _ in range(9)) for page in (history, money)
    ]
    form = dict(re.findall(r'name="(\w+)" value="([^"]*)"', phone.get(money).text))
    marking = milliseconds(partial(phone.post, money, data=form))
    assert "All square" in phone.get(money).text
    app.extensions["store"].close()
    print(
        f"{count:4} games, {hands} hands: history {cold:.0f} ms after a start, then "
        f"{warm[0]:.1f} ms; bill {warm[1]:.1f} ms; marking them all {marking:.0f} ms"
    )


def run() -> bool:
    """These have no aim to miss."""
    time_transfers(random.Random(1))
    with tempfile.TemporaryDirectory() as scratch:
        for size in (10, 100, 500):
            time_table(random.Random(size), size, scratch)
    return True
