"""Importing the file of a table with 10,000 games, and merging 2,000, while another table plays."""

import asyncio
import random
import re
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from time import perf_counter

from benchmarks.measuring import PLAYERS, aim, figures, hand, long_game
from benchmarks.serving import Phone, Reply, Server, serving
from benchmarks.usage import peak_megabytes
from scorekeeper.ledger.payments import Payment
from scorekeeper.ledger.table_copy import GameCopy, Log, PersonCopy, TableCopy
from scorekeeper.rules.game import Game
from scorekeeper.sheets import table_file
from scorekeeper.web.uploads import carry

IMPORTED, MERGED, HANDS, LONGEST_WAIT = 10_000, 2000, 15, 900


def table_of(games: int, name: str, *, finished: bool = False) -> bytes:
    """The file of a table that has played so many games of four, with a payment after each."""
    rng, names, first = random.Random(1), PLAYERS[:4], datetime(2000, 1, 1, tzinfo=UTC)
    seats = {player: f"{name}person{seat}" for seat, player in enumerate(names)}
    start = Game.start("yaniv", names, {"limit": None})
    copies, payments = {}, {}
    for number in range(games):
        at = first + timedelta(days=number)
        game = start.extend(hand(rng, names) | {"at": at.isoformat()} for _ in range(HANDS))
        if finished:
            game = game.add({"type": "end"})
        own = f"{name}game{number}"
        copies[own] = GameCopy(own, Log.of(game), at, seats)
        payer, payee = rng.sample(list(seats.values()), 2)
        payments[own] = Payment(f"{name}paid{number}", at, "HUF", payer, payee, 20)
    people = {own: PersonCopy(own, player) for player, own in seats.items()}
    return table_file.write(TableCopy(name, name, people=people, games=copies, payments=payments))


async def kept(phone: Phone, path: str, form: dict[str, str]) -> Reply:
    """Look at the preview, and keep it. All the cash was really paid."""
    form = form | {"csrf_token": (await phone.ask("/csrf")).text}
    page = (await phone.ask(path, form, wants_fragment=False, wait=LONGEST_WAIT)).text
    form |= {"seen": re.search(r'name="seen" value="(\w+)"', page)[1], "keep": "1"}
    form |= dict.fromkeys(re.findall(r'name="(paid-\w+)"', page), "both")
    reply = await phone.ask(path, form, wants_fragment=False, wait=LONGEST_WAIT)
    assert reply.status == 303, reply.head
    return reply


async def imported(phone: Phone, file: bytes, key: str) -> str:
    reply = await kept(phone, "/import", {"key": key, "data": carry(file), "new_table": "1"})
    return re.search(r"location: (\S+)", reply.head)[1]


async def beside(player: Phone, work: Awaitable[object]) -> tuple[float, float]:
    """How long the work took, and the slowest save at another table meanwhile."""
    task, rng, began, slowest = asyncio.ensure_future(work), random.Random(1), perf_counter(), 0.0
    while not task.done():
        await asyncio.sleep(0.2)
        sent = perf_counter()
        assert (await player.post("hand", *figures(rng, 4))).status == 200
        slowest = max(slowest, perf_counter() - sent)
    await task
    return perf_counter() - began, slowest


async def measure(server: Server) -> bool:
    large, *small = table_of(IMPORTED, "large"), table_of(MERGED, "a"), table_of(MERGED, "b")
    player, keeper = Phone(server.port), Phone(server.port)
    await player.open(
        server.store.games.create(None, long_game(5), device=player.device, key="k").id
    )
    took, slowest = await beside(player, imported(keeper, large, "large"))
    peak = peak_megabytes(server.pid)
    text = f"{IMPORTED} games, {len(large) / 1e6:.0f} MB: shown and kept in {took:.0f} s"
    met = aim(
        f"{text}, in {peak:.0f} MB (1000); slowest save {slowest:.2f} s (1)",
        peak < 1000 and slowest < 1,
    )
    one, other = [await imported(keeper, file, str(n)) for n, file in enumerate(small)]
    merge = kept(keeper, f"{one}/merge?other={other.rpartition('/')[2]}", {})
    took, slowest = await beside(player, merge)
    text = f"{MERGED} games merged with {MERGED} in {took:.1f} s; slowest save {slowest:.2f} s (1)"
    return aim(text, slowest < 1) and met


def run() -> bool:
    with serving() as server:
        return asyncio.run(measure(server))
