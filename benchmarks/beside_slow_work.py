"""A save at one table while twelve imports and PDFs run at others."""

import asyncio
import json
import random
from time import perf_counter

from benchmarks.measuring import aim, figures, long_game
from benchmarks.serving import Phone, Server, serving

AT_ONCE, HANDS = 12, 600


async def measure(server: Server) -> list[float]:
    table, others = Phone(server.port), [Phone(server.port) for _ in range(AT_ONCE)]
    long, rng = long_game(HANDS), random.Random(1)
    for phone in (table, *others):
        game = long_game(5) if phone is table else long
        await phone.open(server.store.games.create(None, game, device=phone.device, key="k").id)
    file = json.dumps(long.to_json())
    forms = {phone: await phone.preview_import(file) for phone in others[1::2]}

    slow = asyncio.gather(
        *(phone.ask(f"{phone.game}/sheet.pdf", wait=300) for phone in others[::2]),
        *(phone.ask("/import", forms[phone], wants_fragment=False, wait=300) for phone in forms),
    )
    times = []
    while not slow.done():
        await asyncio.sleep(0.25)
        began = perf_counter()
        assert (await table.post("hand", *figures(rng, len(long.names)))).status == 200
        times.append(perf_counter() - began)
    assert {reply.status for reply in await slow} == {200, 303}
    return times


def run() -> bool:
    with serving() as server:
        times = asyncio.run(measure(server))
    return aim(f"the slowest of {len(times)} saves took {max(times):.2f} s (1)", max(times) < 1)
