"""An idle poll beside a bare Flask route."""

import asyncio
from collections.abc import Sequence
from statistics import median
from time import perf_counter

from benchmarks.measuring import aim, long_game
from benchmarks.serving import Phone, Server, serving

PHONES, ROUNDS, SECONDS = 16, 9, 0.5


async def rate(phones: Sequence[Phone], path: str) -> float:
    """Requests a second, with each phone asking again as soon as it is answered."""
    began = perf_counter()

    async def keep_asking(phone: Phone) -> int:
        count = 0
        while perf_counter() < began + SECONDS:
            assert (await phone.ask(path)).status == 204
            count += 1
        return count

    return sum(await asyncio.gather(*map(keep_asking, phones))) / (perf_counter() - began)


async def measure(server: Server) -> list[tuple[float, float]]:
    first = Phone(server.port)
    phones = [first, *(Phone(server.port, first.device) for _ in range(PHONES - 1))]
    stored = server.store.create_game(None, long_game(30), device=first.device, key="poll")
    for phone in phones:
        await phone.open(stored.id)
    poll = f"{first.game}/poll?pulse={first.pulse}"
    rates = [(await rate(phones, "/bare"), await rate(phones, poll)) for _ in range(ROUNDS)]
    for phone in phones:
        phone.close()
    return rates


def run() -> bool:
    with serving("benchmarks.with_bare_route") as server:
        rates = asyncio.run(measure(server))
    for name, column in zip(("bare route", "idle poll"), zip(*rates, strict=True), strict=True):
        print(f"{name:<12}{median(column):>8,.0f} requests a second")
    ratio = median(poll / bare for bare, poll in rates)
    return aim(f"an idle poll serves {ratio:.2f} of the bare rate (at least 0.33)", ratio >= 1 / 3)
