"""The files that any watcher can ask for, at a table ten times the usual size."""

import asyncio

from benchmarks.large_tables import LONGEST_WAIT, imported, table_of
from benchmarks.measuring import aim
from benchmarks.serving import Phone, Server, empty_database, serving
from benchmarks.usage import cpu_seconds, megabytes

GAMES, MOST_SECONDS, MOST_MEGABYTES = 5000, 5, 200


async def fill(server: Server) -> tuple[str, str]:
    """Import the table. Gives the device that keeps it, and its address."""
    keeper = Phone(server.port)
    table = await imported(keeper, table_of(GAMES, "club", finished=True), "club")
    keeper.close()
    return keeper.device, table


async def measure(server: Server, device: str, table: str, file: str) -> bool:
    phone, used, peak = Phone(server.port, device), cpu_seconds(server.pid), 0.0
    asking = asyncio.ensure_future(phone.ask(f"{table}/{file}", wait=LONGEST_WAIT))
    while not asking.done():
        await asyncio.sleep(0.05)
        peak = max(peak, megabytes(server.pid)[0])
    assert (await asking).status == 200
    phone.close()
    took = cpu_seconds(server.pid) - used
    return aim(
        f"{file} for {GAMES} games: {took:.1f} s of processor time ({MOST_SECONDS}), "
        f"{peak:.0f} MB ({MOST_MEGABYTES})",
        took <= MOST_SECONDS and peak <= MOST_MEGABYTES,
    )


def run() -> bool:
    met = []
    with empty_database() as url:
        with serving(url=url) as server:
            device, table = asyncio.run(fill(server))
        for file in ("standings.xlsx", "table.json"):
            # A new server each time, so that no memory is left from the work before.
            with serving(url=url) as server:
                met.append(asyncio.run(measure(server, device, table, file)))
    return all(met)
