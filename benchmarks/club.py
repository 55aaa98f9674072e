"""Tables of six phones that poll and save. The first release serves them too."""

import asyncio
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Awaitable
from dataclasses import dataclass, field
from time import perf_counter

from benchmarks.measuring import PLAYERS, figures, long_game
from benchmarks.serving import FAULTS, Phone, Reply, Server
from benchmarks.usage import cpu_seconds, megabytes
from scorekeeper.rules.game import Game
from scorekeeper.store import Store

PAUSE, WAIT = 1.5, 20  # seconds between polls, and that one may be held, as in static/js/live.js
HURRIED = 10  # seconds between a table's hands: far quicker than people play
HANDS_BEFORE = 15


@dataclass
class Evening:
    times: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    memory: list[float] = field(default_factory=list)  # megabytes
    saved: int = 0
    lost: int = 0
    busy: float = 0  # the server's share of one core

    async def answered(self, name: str, asking: Awaitable[Reply]) -> bool:
        began = perf_counter()
        try:
            status = (await asking).status
        except FAULTS as fault:
            status = type(fault).__name__
        if status not in (200, 204):
            self.errors[f"{name}: {status}"] += 1
        elif name != "poll":
            self.times[name].append((perf_counter() - began) * 1000)
        return status in (200, 204)


class Table:
    """Six seated phones, which take turns to save."""

    def __init__(self, port: int, number: int) -> None:
        self.rng, self.phones = random.Random(number), [Phone(port) for _ in PLAYERS]
        self.acknowledged: list[tuple[int, ...]] = []
        self.sent_at = 0.0
        self.saver: Phone | None = None

    async def sit_down(self, game_file: str, store: Store | None) -> None:
        """Start the game in the server's store, or without one, as the first release imports it."""
        keeper = self.phones[0]
        # Not by an import, whose decoder a server that only keeps scores never loads.
        if store:
            played = Game.from_json(json.loads(game_file))
            game = f"/g/{store.games.create(None, played, device=keeper.device, key='k').id}"
        else:
            form = {"csrf_token": (await keeper.ask("/csrf")).text, "key": "k", "game": game_file}
            kept = await keeper.ask("/import/keep", form, wants_fragment=False)
            game = re.search(r"location: (\S+)", kept.head)[1]
        share = re.search(r"/t/\w+/share", (await keeper.ask(game, wants_fragment=False)).text)[0]
        link = re.search(r"/j/\w+", (await keeper.ask(f"{share}?link=players")).text)[0]
        for phone, name in zip(self.phones, PLAYERS, strict=True):
            await phone.ask(link)
            form = {"csrf_token": (await phone.ask("/csrf")).text, "name": name}
            seated = await phone.ask(f"{game}/seat", form, wants_fragment=False)
            assert seated.status == 303, seated.head
        for phone in self.phones:
            await phone.open(game.rpartition("/")[2])
            phone.close()

    async def keep_polling(self, phone: Phone, evening: Evening, *, held: bool) -> None:
        await asyncio.sleep(self.rng.uniform(0, PAUSE))
        while True:
            began, version, count = perf_counter(), phone.version, phone.change_count
            await evening.answered("poll", phone.poll(WAIT * held))
            if phone.version > version and phone is not self.saver:
                evening.times["news"].append((perf_counter() - self.sent_at) * 1000)
            if not held:
                await asyncio.sleep(PAUSE)
            elif phone.change_count == count:
                await asyncio.sleep(began + PAUSE - perf_counter())

    async def keep_saving(self, evening: Evening, end: float) -> None:
        due = perf_counter() + PAUSE + self.rng.uniform(0, HURRIED)
        while due < end:
            await asyncio.sleep(due - perf_counter())
            phone, (caller, totals) = self.rng.choice(self.phones), figures(self.rng, len(PLAYERS))
            await evening.answered("preview", phone.post("preview", caller, totals))
            self.saver, self.sent_at = phone, perf_counter()
            if await evening.answered("save", phone.post("hand", caller, totals)):
                self.acknowledged.append(tuple(totals))
            due += HURRIED

    async def lost(self) -> int:
        """The acknowledged hands that the game does not hold exactly once."""
        keeper = self.phones[0]
        entries = json.loads((await keeper.ask(f"{keeper.game}/sheet.json")).text)["entries"]
        held = Counter(tuple(e["totals"][name] for name in PLAYERS) for e in entries[HANDS_BEFORE:])
        return sum(abs(held[hand] - n) for hand, n in Counter(self.acknowledged).items())


async def seat_tables(server: Server, count: int, *, first_release: bool = False) -> list[Table]:
    game = long_game(HANDS_BEFORE, len(PLAYERS))
    # Without the house rules that an earlier release does not know.
    game_file = json.dumps(game.to_json() | {"rules": {"limit": None}})
    tables = [Table(server.port, number) for number in range(count)]
    for table in tables:
        await table.sit_down(game_file, None if first_release else server.store)
    return tables


async def play(server: Server, tables: list[Table], seconds: int, *, held: bool) -> Evening:
    evening, began, cpu = Evening(), perf_counter(), cpu_seconds(server.pid)
    polls = [
        asyncio.create_task(table.keep_polling(phone, evening, held=held))
        for table in tables
        for phone in table.phones
    ]
    async with asyncio.TaskGroup() as group:
        for table in tables:
            group.create_task(table.keep_saving(evening, began + seconds))
        for sixth in range(1, 7):
            await asyncio.sleep(began + seconds * sixth / 6 - perf_counter())
            evening.memory.append((await asyncio.to_thread(megabytes, server.pid))[0])
    evening.busy = (cpu_seconds(server.pid) - cpu) / (perf_counter() - began)
    for poll in polls:
        poll.cancel()
    for table in tables:
        evening.saved += len(table.acknowledged)
        evening.lost += await table.lost()
        for phone in table.phones:
            phone.close()
    return evening
