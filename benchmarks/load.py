"""Many tables of six phones, beside the same load on the first release."""

import asyncio
import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.club import HURRIED, Evening, play, seat_tables
from benchmarks.measuring import PLAYERS, aim, long_game, percentile
from benchmarks.serving import Phone, Server, serving
from benchmarks.usage import megabytes

TABLES, SECONDS = 100, 60
MOST_MEGABYTES, MORE_GAMES = 200, 300
FIRST_RELEASE, TURNS, TURN_SECONDS = "038f49e", 3, 20
CROWD, CROWD_SECONDS = 300, 30
NEWS_MS = 300


async def fill_memory(server: Server) -> dict[int, float]:
    """Megabytes, by how many more games have been opened. The replay cache fills on the way."""
    game, phone, memory = long_game(60, len(PLAYERS)), Phone(server.port), {}
    for number in range(1, MORE_GAMES + 1):
        await phone.open(
            server.store.games.create(None, game, device=phone.device, key=str(number)).id
        )
        if number % (MORE_GAMES // 6) == 0:
            memory[number] = megabytes(server.pid)[0]
    phone.close()
    return memory


async def export_all(server: Server) -> float:
    """Megabytes once the libraries for PDF and XLSX are loaded too."""
    phone = Phone(server.port)
    stored = server.store.games.create(None, long_game(60), device=phone.device, key="export")
    for to in ("pdf", "xlsx"):
        assert (await phone.ask(f"/g/{stored.id}/sheet.{to}")).status == 200
    phone.close()
    return megabytes(server.pid)[0]


def allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def evening_on(server: Server, tables: int, seconds: int) -> Evening:
    async def evening() -> Evening:
        return await play(server, await seat_tables(server, tables), seconds, held=True)

    played = asyncio.run(evening())
    print(f"{tables} tables, a hand every {HURRIED} s for {seconds} s: {played.busy:.0%} of a core")
    print(f"{'':<16}{'count':>9}{'p50 ms':>9}{'p99 ms':>9}{'worst ms':>10}")
    for name, times in sorted(played.times.items()):
        p50, p99 = percentile(times, 50), percentile(times, 99)
        print(f"{name:<16}{len(times):>9}{p50:>9.1f}{p99:>9.1f}{max(times):>10.1f}")
    return played


def nothing_lost(evening: Evening) -> bool:
    errors = evening.errors.total()
    text = f"{errors} errors, and {evening.lost} of {evening.saved} hands lost or doubled (none)"
    return aim(f"{text} {dict(evening.errors) or ''}", not errors and not evening.lost)


def news_in_time(evening: Evening, most: int = NEWS_MS) -> bool:
    news = percentile(evening.times["news"], 99)
    return aim(f"99% of hands reach the other phones in {news:.0f} ms ({most})", news <= most)


async def busy_in_turns(now: Server, before: Server, tables: int) -> list[list[float]]:
    """Each server's share of a core, in each turn. A machine's speed drifts within minutes."""
    seated = await seat_tables(now, tables)
    seated_before = await seat_tables(before, tables, first_release=True)
    return [
        [
            (await play(now, seated, TURN_SECONDS, held=True)).busy,
            (await play(before, seated_before, TURN_SECONDS, held=False)).busy,
        ]
        for _ in range(TURNS)
    ]


def lighter_than_first_release(tables: int) -> bool:
    command = ["git", "-C", str(Path(__file__).parents[1]), "archive", FIRST_RELEASE]
    archive = subprocess.run(command, capture_output=True, check=False)
    if archive.returncode:
        print(f"Not compared: {FIRST_RELEASE} is not in this copy's history.")
        return True
    with tempfile.TemporaryDirectory() as tree:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(tree, filter="data")
        with serving() as now, serving(tree=Path(tree)) as before:
            turns = asyncio.run(busy_in_turns(now, before, tables))
    shares = ", ".join(f"{ours:.0%} and {theirs:.0%}" for ours, theirs in turns)
    print(f"In turns with {FIRST_RELEASE}, whose phones poll every 1.5 s: {shares} of a core")
    ours, theirs = map(sum, zip(*turns, strict=True))
    return aim(f"{ours / theirs:.2f} of its processor time (at most 0.5)", ours <= theirs / 2)


def run(tables: int = TABLES, seconds: int = SECONDS) -> bool:
    allow_open_files()
    with serving() as server:
        evening = evening_on(server, tables, seconds)
        filled, exported = asyncio.run(fill_memory(server)), asyncio.run(export_all(server))
    print(f"MB (PSS) under load: {', '.join(f'{mb:.0f}' for mb in evening.memory)}")
    print(f"with {MORE_GAMES} more games: {max(filled.values()):.0f}; and exports: {exported:.0f}")
    most = max(evening.memory)
    met = [
        nothing_lost(evening),
        news_in_time(evening),
        aim(f"memory under load reaches {most:.0f} MB ({MOST_MEGABYTES})", most < MOST_MEGABYTES),
    ]
    if evening.busy:
        met.append(lighter_than_first_release(tables))
    return all(met)


def crowd() -> bool:
    allow_open_files()
    with serving() as server:
        return nothing_lost(evening_on(server, CROWD, CROWD_SECONDS))
