"""Many tables of six phones, polling and saving."""

import asyncio
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Awaitable
from dataclasses import dataclass, field
from time import perf_counter

from benchmarks.measuring import PLAYERS, aim, figures, long_game, percentile
from benchmarks.serving import FAULTS, Phone, Reply, Server, serving
from benchmarks.usage import cpu_seconds, megabytes
from scorekeeper.store import Role

TABLES, SECONDS = 100, 60
PAUSE = 1.5  # between an answer and the next poll, as in static/js/live.js
# Seconds between a table's hands: far quicker than people play, and as quickly as they can.
HURRIED, BRISK = 10, 60
HANDS_BEFORE = 15
MOST_MEGABYTES, MORE_GAMES = 200, 300
# The search for the load at which it gives out: any error, or a p99 above SLOW.
STEPS = {HURRIED: (50, 100, 150, 200, 250, 300, 400), BRISK: (200, 300, 400, 500, 600)}
STEP_SECONDS, SLOW = 15, 1000


@dataclass
class Evening:
    times: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    # By second: megabytes with shared pages counted once, and counted in every process.
    memory: dict[int, tuple[float, float]] = field(default_factory=dict)
    saved: int = 0
    lost: int = 0
    busy: float = 0  # the server's share of one core

    async def timed(self, name: str, asking: Awaitable[Reply]) -> Reply | None:
        began = perf_counter()
        try:
            reply = await asking
        except FAULTS as fault:
            self.errors[f"{name}: {type(fault).__name__}"] += 1
            return None
        if reply.status not in (200, 204):
            self.errors[f"{name}: {reply.status}"] += 1
            return None
        self.times["idle poll" if reply.status == 204 else name].append(
            (perf_counter() - began) * 1000
        )
        return reply

    @property
    def every_time(self) -> list[float]:
        return [time for times in self.times.values() for time in times]


class Table:
    """Six seated phones, which take turns to save."""

    def __init__(self, server: Server, number: int) -> None:
        self.store, self.rng = server.store, random.Random(number)
        self.phones = [Phone(server.port) for _ in PLAYERS]
        game = long_game(HANDS_BEFORE, len(PLAYERS))
        stored = self.store.create_game(None, game, device=self.phones[0].device, key="load")
        link = self.store.links(stored.table_id, Role.PLAYER)[Role.PLAYER]
        for phone, name in zip(self.phones, PLAYERS, strict=True):
            self.store.open_link(link, phone.device)
            self.store.take_seat(phone.device, stored.table_id, name, stored.id)
        self.game_id = stored.id
        self.acknowledged: list[tuple[int, ...]] = []

    async def keep_polling(self, phone: Phone, evening: Evening, end: float) -> None:
        await asyncio.sleep(self.rng.uniform(0, PAUSE))
        while perf_counter() < end:
            await evening.timed("poll with news", phone.poll())
            await asyncio.sleep(PAUSE)

    async def keep_saving(self, evening: Evening, end: float, pace: int) -> None:
        due = perf_counter() + self.rng.uniform(0, pace)
        while due < end:
            await asyncio.sleep(due - perf_counter())
            phone, (caller, totals) = self.rng.choice(self.phones), figures(self.rng, len(PLAYERS))
            await evening.timed("preview", phone.post("preview", caller, totals))
            if await evening.timed("save", phone.post("hand", caller, totals)):
                self.acknowledged.append(tuple(totals))
            due += pace

    def lost(self) -> int:
        """The acknowledged hands that the database does not hold exactly once."""
        entries = self.store.game(self.game_id).game.entries[HANDS_BEFORE:]
        held = Counter(tuple(entry["totals"][name] for name in PLAYERS) for entry in entries)
        return sum(abs(held[hand] - n) for hand, n in Counter(self.acknowledged).items())


async def play(server: Server, tables: list[Table], seconds: int, pace: int = HURRIED) -> Evening:
    for table in tables:
        table.acknowledged.clear()
        for phone in table.phones:
            if not phone.token:
                await phone.open(table.game_id)
    evening, began, cpu = Evening(), perf_counter(), cpu_seconds(server.pid)
    end = began + seconds
    async with asyncio.TaskGroup() as group:
        for table in tables:
            group.create_task(table.keep_saving(evening, end, pace))
            for phone in table.phones:
                group.create_task(table.keep_polling(phone, evening, end))
        for second in range(0, seconds + 1, max(1, seconds // 6)):
            await asyncio.sleep(began + second - perf_counter())
            evening.memory[second] = await asyncio.to_thread(megabytes, server.pid)
        evening.busy = (cpu_seconds(server.pid) - cpu) / (perf_counter() - began)
    for table in tables:
        evening.saved += len(table.acknowledged)
        evening.lost += table.lost()
        for phone in table.phones:
            phone.close()
    return evening


async def fill_memory(server: Server) -> dict[int, float]:
    """Megabytes, by how many more games have been opened. The replay cache fills on the way."""
    game, phone, memory = long_game(60, len(PLAYERS)), Phone(server.port), {}
    for number in range(1, MORE_GAMES + 1):
        await phone.open(
            server.store.create_game(None, game, device=phone.device, key=str(number)).id
        )
        if number % (MORE_GAMES // 6) == 0:
            memory[number] = megabytes(server.pid)[0]
    phone.close()
    return memory


async def export_all(server: Server) -> float:
    """Megabytes once the libraries for PDF and XLSX are loaded too."""
    phone = Phone(server.port)
    stored = server.store.create_game(None, long_game(60), device=phone.device, key="export")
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


def run(tables: int = TABLES, seconds: int = SECONDS) -> bool:
    allow_open_files()
    with serving() as server:
        evening = asyncio.run(play(server, [Table(server, n) for n in range(tables)], seconds))
        filled, exported = asyncio.run(fill_memory(server)), asyncio.run(export_all(server))
    print(f"{tables} tables for {seconds} s; the server used {evening.busy:.0%} of a core")
    print(f"{'':<16}{'requests':>9}{'p50 ms':>9}{'p99 ms':>9}{'worst ms':>10}")
    for name, times in [*sorted(evening.times.items()), ("all", evening.every_time)]:
        p50, p99 = percentile(times, 50), percentile(times, 99)
        print(f"{name:<16}{len(times):>9}{p50:>9.1f}{p99:>9.1f}{max(times):>10.1f}")
    shared_once, resident = zip(*evening.memory.values(), strict=True)
    for name, row in (
        ("second", evening.memory),
        ("MB (PSS)", shared_once),
        ("MB (RSS)", resident),
        ("then more games", filled),
        ("MB (PSS)", filled.values()),
    ):
        print(f"{name:<16}" + "".join(f"{value:>7.0f}" for value in row))
    print(f"then a PDF and an XLSX: {exported:.0f} MB (PSS)")
    errors = evening.errors.total()
    text = f"{errors} errors, and {evening.lost} of {evening.saved} hands lost or doubled (none)"
    met = aim(f"{text} {dict(evening.errors) or ''}", not errors and not evening.lost)
    if not (most := max(shared_once)):
        print("Memory is measured only on Linux.")
        return met
    text = f"memory under load reaches {most:.0f} MB (under {MOST_MEGABYTES})"
    return aim(text, most < MOST_MEGABYTES) and met


def find_the_limit() -> bool:
    """The load at which the server gives out."""
    allow_open_files()
    heads = ("tables", "requests/s", "p50 ms", "p99 ms", "errors", "lost", "core", "MB (PSS)")
    lost = 0
    for pace in STEPS:
        print(f"A hand at each table every {pace} s")
        print("".join(f"{head:>11}" for head in heads))
        with serving() as server:
            lost += asyncio.run(step_up(server, pace))
    return aim(f"{lost} hands lost or doubled on the way (none)", not lost)


async def step_up(server: Server, pace: int) -> int:
    tables, lost = [], 0
    for count in STEPS[pace]:
        tables += [Table(server, n) for n in range(len(tables), count)]
        evening = await play(server, tables, STEP_SECONDS, pace)
        times, errors, lost = evening.every_time, evening.errors.total(), lost + evening.lost
        p50, p99 = percentile(times, 50), percentile(times, 99)
        row = (count, len(times) / STEP_SECONDS, p50, p99, errors, evening.lost)
        memory = max(evening.memory.values())[0]
        print("".join(f"{n:>11.0f}" for n in row) + f"{evening.busy:>11.0%}{memory:>11.0f}")
        if errors or p99 > SLOW:
            print(f"It gives out at {count} tables. {dict(evening.errors) or ''}")
            return lost
    print(f"It has not given out at {count} tables.")
    return lost
