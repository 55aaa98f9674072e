"""Replay, export and import as a game grows."""

import gc
from collections.abc import Callable
from cProfile import Profile
from datetime import UTC, datetime
from functools import partial
from time import process_time

from benchmarks.measuring import aim, in_turns, long_game
from scorekeeper.rules.game import Game
from scorekeeper.sheets.files import MEDIA_TYPES, read_file, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import words_in

SHORT, LONG, CORRECTIONS, ROUNDS = 100, 1000, 5, 7
STARTED = datetime(2026, 3, 1, 19, 30, tzinfo=UTC)
# Work that is exactly linear measures a little either side of 1.
NOISE = 0.1


def export(game: Game, to: str) -> bytes:
    return write_file(Sheet.of(game, STARTED), to, words_in("en"))


def jobs(hands: int) -> dict[str, Callable[[], object]]:
    game = long_game(hands, corrections=CORRECTIONS)
    found = {"replay": partial(Game.from_json, game.to_json())}
    found |= {f"export {to}": partial(export, game, to) for to in MEDIA_TYPES}
    for to in ("csv", "xlsx", "json"):
        file = export(game, to)
        assert read_file(file).game.score.totals == game.score.totals
        found[f"import {to}"] = partial(read_file, file)
    return found


def calls(job: Callable[[], object]) -> int:
    """Function calls: a measure of work that does not depend on the machine."""
    with Profile() as profile:
        job()
    return sum(entry.callcount for entry in profile.getstats())


def run() -> bool:
    short, long, times, worst = jobs(SHORT), jobs(LONG), LONG // SHORT, 0.0
    export(long_game(1), "pdf")  # loads the library
    # As the server does. Otherwise whichever side sets off a full collection pays for every module.
    gc.collect()
    gc.freeze()
    print(
        f"{'':<14}{f'ms, {SHORT} hands':>16}{f'ms, {LONG} hands':>16}  for each hand: time, calls"
    )
    for name, job in short.items():
        # Both sides do as many hands and hold as much memory, so that only the growth differs.
        sides = [lambda job=job: [job() for _ in range(times)], long[name]]
        many_short, one_long = in_turns(sides, 3 if "pdf" in name else ROUNDS, process_time)
        ratio, work = one_long / many_short, calls(long[name]) / (times * calls(job))
        print(f"{name:<14}{many_short / times:>16.1f}{one_long:>16.1f}{ratio:>21.2f}{work:>7.2f}")
        worst = max(worst, ratio)
    gc.unfreeze()
    text = f"a hand takes at worst {worst:.2f} times as long in the long game (1, within {NOISE})"
    return aim(text, worst <= 1 + NOISE)
