"""What the benchmarks share: games to measure, fair timing, and how a figure is printed."""

import gc
import random
import statistics
from collections.abc import Callable, Sequence
from time import perf_counter

from scorekeeper.rules.game import Game

PLAYERS = ("Anna", "Béla", "Csaba", "Dana", "נועה", "Ődön")


def figures(rng: random.Random, players: int) -> tuple[int, list[int]]:
    """The caller's seat and everyone's total. About one call in four is an Assaf."""
    caller, totals = rng.randrange(players), [rng.randint(3, 35) for _ in range(players)]
    totals[caller] = rng.randint(1, 7)
    return caller, totals


def hand(rng: random.Random, names: Sequence[str]) -> dict[str, object]:
    caller, totals = figures(rng, len(names))
    return {
        "type": "hand",
        "caller": names[caller],
        "totals": dict(zip(names, totals, strict=True)),
    }


def long_game(hands: int, players: int = 4, corrections: int = 0) -> Game:
    """Yaniv with no limit. The corrections are to the first hands, where they cost the most."""
    rng, names = random.Random(1), PLAYERS[:players]
    entries = [hand(rng, names) for _ in range(hands)]
    for number in range(1, corrections + 1):
        entries.append({"type": "correct", "entry": number, "with": hand(rng, names)})
    return Game.start("yaniv", names, {"limit": None}).extend(entries)


def milliseconds(work: Callable[[], object], clock: Callable[[], float] = perf_counter) -> float:
    began = clock()
    work()
    return (clock() - began) * 1000


def in_turns(
    sides: Sequence[Callable[[], object]], rounds: int, clock: Callable[[], float] = perf_counter
) -> list[float]:
    """Each side's median time. They take turns, so that a busy machine slows all alike."""
    gc.collect()
    times = [[milliseconds(side, clock) for side in sides] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def percentile(values: Sequence[float], percent: int) -> float:
    return sorted(values)[len(values) * percent // 100] if values else float("nan")


def aim(text: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'}  {text}")
    return met
