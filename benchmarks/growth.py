"""Replay, export and import as a game grows."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from benchmarks.measuring import aim, in_turns, long_game
from scorekeeper.rules.game import Game
from scorekeeper.sheets.files import MEDIA_TYPES, read_file, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import words_in

SHORT, LONG, CORRECTIONS, ROUNDS = 100, 1000, 5, 5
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


def run() -> bool:
    short, long, times, worst = jobs(SHORT), jobs(LONG), LONG // SHORT, 0.0
    export(long_game(1), "pdf")  # loads the library
    print(f"{'ms':<14}{f'{SHORT} hands':>12}{f'{LONG} hands':>12}{'for each hand':>15}")
    for name, job in short.items():
        # Both sides do as many hands and hold as much memory, so that only the growth differs.
        sides = [lambda job=job: [job() for _ in range(times)], long[name]]
        many_short, one_long = in_turns(sides, 1 if "pdf" in name else ROUNDS)
        print(
            f"{name:<14}{many_short / times:>12.1f}{one_long:>12.1f}{one_long / many_short:>15.2f}"
        )
        worst = max(worst, one_long / many_short)
    text = f"a hand of the long game costs at worst {worst:.2f} of one of the short (1 ± {NOISE})"
    return aim(text, worst <= 1 + NOISE)
