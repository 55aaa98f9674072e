"""Replay, export and import as a game grows."""

import gc
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from cProfile import Profile
from datetime import UTC, datetime
from functools import partial
from time import process_time
from typing import Any

from benchmarks.measuring import aim, hand, in_turns, long_game
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.sheets.files import MEDIA_TYPES, read_file, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import words_in

SHORT, LONG, CORRECTIONS, ROUNDS = 100, 1000, 5, 7
STARTED = datetime(2026, 3, 1, 19, 30, tzinfo=UTC)
# Calls are exact, and time is noisy.
MOST_CALLS, MOST_TIME = 1.05, 1.2


def export(game: Game, to: str) -> bytes:
    return write_file(Sheet.of(game, STARTED), to, words_in("en"))


def jobs(hands: int) -> dict[str, Callable[[], object]]:
    game = long_game(hands, corrections=CORRECTIONS)
    found = {"replay": partial(Game.from_json, game.to_json())}
    found |= {f"export {to}": partial(export, game, to) for to in MEDIA_TYPES}
    for to in ("csv", "xlsx", "json"):
        file = export(game, to)
        assert read_file(file).game.state.totals == game.state.totals
        found[f"import {to}"] = partial(read_file, file)
    return found


def calls(job: Callable[[], object]) -> int:
    """Function calls: a measure of work that does not depend on the machine."""
    with Profile() as profile:
        job()
    return sum(entry.callcount for entry in profile.getstats())


def amended_files() -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Twelve players' game files near the limits: each one, and the same without its amendments."""
    rng = random.Random(2)
    plain = long_game(1940, players=12).to_json()
    names, hands = plain["players"], plain["entries"]

    def corrections(numbers: Iterable[int]) -> list[dict[str, Any]]:
        return [{"type": "correct", "entry": n, "with": hand(rng, names)} for n in numbers]

    changes = [
        {"type": "rules", "from": "start", "rules": {"penalty": n % 100}} for n in range(445)
    ]
    for name, amendments in {
        "50 corrections of entry 1": corrections([1] * 50),
        "50 corrections anywhere": corrections(rng.choices(range(1, 1941), k=50)),
        "60 of entry 1, refused": corrections([1] * 60),
        "50 penalties from the start": changes[:50],
    }.items():
        yield name, plain | {"entries": hands + amendments}, plain
    yield "445 such changes, no hands", plain | {"entries": changes}, plain


def read_or_refuse(file: dict[str, Any]) -> None:
    with suppress(Refusal):
        Game.from_json(file)


def amendments_are_cheap() -> bool:
    print(f"\n{'1,940 hands, 12 players':<32}{'ms':>8}{'ms without':>12}{'times':>7}")
    worst = 0.0
    for name, *files in amended_files():
        amended, plain = in_turns([partial(read_or_refuse, f) for f in files], 3, process_time)
        print(f"{name:<32}{amended:>8.0f}{plain:>12.0f}{amended / plain:>7.2f}")
        worst = max(worst, amended / plain)
    return aim(f"amendments make a game at worst {worst:.2f} times as costly (3)", worst <= 3)


def run() -> bool:
    return all([grows_linearly(), amendments_are_cheap()])


def grows_linearly() -> bool:
    times, ratios = LONG // SHORT, []
    # Both sides do as many hands and hold as much memory, so that only the growth differs. One
    # short game, used again and again, would stay in the processor's cache.
    shorts, long = [jobs(SHORT) for _ in range(times)], jobs(LONG)
    export(long_game(1), "pdf")  # loads the library
    # As the server does. Otherwise whichever side sets off a full collection pays for every module.
    gc.collect()
    gc.freeze()
    print(
        f"{'':<14}{f'ms, {SHORT} hands':>16}{f'ms, {LONG} hands':>16}  for each hand: time, calls"
    )
    for name, job in shorts[0].items():
        sides = [lambda name=name: [short[name]() for short in shorts], long[name]]
        many_short, one_long = in_turns(sides, 3 if "pdf" in name else ROUNDS, process_time)
        ratio, work = one_long / many_short, calls(long[name]) / (times * calls(job))
        print(f"{name:<14}{many_short / times:>16.1f}{one_long:>16.1f}{ratio:>21.2f}{work:>7.2f}")
        ratios.append((ratio, work))
    gc.unfreeze()
    ratio, work = map(max, zip(*ratios, strict=True))
    text = f"{ratio:.2f} times the time ({MOST_TIME}) and {work:.2f} times the calls ({MOST_CALLS})"
    met = ratio <= MOST_TIME and work <= MOST_CALLS
    return aim(f"a hand of the long game takes at worst {text}", met)
