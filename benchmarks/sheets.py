"""How import and export grow with the game: `python benchmarks/sheets.py`.

Each time is the best of three, in CPU time. The last column is the cost of a hand in the longest
game over that in the shortest, so 1 or less is growth no faster than the game.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from timeit import repeat

from scorekeeper.rules.game import Game
from scorekeeper.sheets.files import MEDIA_TYPES, read_file, write_file
from scorekeeper.sheets.model import Sheet
from scorekeeper.words import words_in

PLAYERS = ["Anna", "Béla", "נועה", "Ődön", "Dana", "יעל"]
LENGTHS = (100, 400, 1600)
CORRECTIONS = 5


def game_of(hands: int) -> Game:
    rng = random.Random(1)

    def hand() -> dict[str, object]:
        caller = rng.choice(PLAYERS)
        totals = {name: rng.randint(2, 30) for name in PLAYERS} | {caller: 4}
        return {"type": "hand", "caller": caller, "totals": totals}

    entries = [hand() for _ in range(hands)]
    entries += [{"type": "correct", "entry": n + 1, "with": hand()} for n in range(CORRECTIONS)]
    return Game.start("yaniv", PLAYERS, {"limit": None}).extend(entries)


def export(game: Game, to: str) -> bytes:
    return write_file(Sheet.of(game), to, words_in())


def milliseconds(work: Callable[[], object]) -> float:
    return min(repeat(work, timer=time.process_time, number=1, repeat=3)) * 1000


def report(label: str, works: list[Callable[[], object]]) -> None:
    times = [milliseconds(work) for work in works]
    growth = (times[-1] / LENGTHS[-1]) / (times[0] / LENGTHS[0])
    print(f"{label:12}" + "".join(f"{ms:9.0f} ms" for ms in times) + f"{growth:9.2f}")


def main() -> None:
    games = [game_of(hands) for hands in LENGTHS]
    print(" " * 12 + "".join(f"{hands:6} hands" for hands in LENGTHS) + " per hand")
    for to in MEDIA_TYPES:
        report(f"export {to}", [partial(export, game, to) for game in games])
        if to != "pdf":
            report(f"import {to}", [partial(read_file, export(game, to)) for game in games])


if __name__ == "__main__":
    main()
