"""Time the buli solver beside RLCard's `get_best_meld_clusters`, in one run.

    pip install ".[bench]"
    python benchmarks/solver.py [FOLDER]

FOLDER holds gin_hands.tsv and buli_hands.tsv. A hand's time is the least of several tries, which
leaves out what else the machine was doing. Nothing is cached, and reading cards is not timed.
"""

import argparse
import csv
import random
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean
from timeit import repeat

from rlcard.games.gin_rummy.utils import utils
from rlcard.games.gin_rummy.utils.melding import get_best_meld_clusters

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.solver import best_layout
from scorekeeper.rules.cards.card import JOKER, SUITS, Card, Cards
from scorekeeper.rules.cards.notation import codes, read_shown

TRIES = 7
CROWDED_HANDS = 1500
GIN = BuliRules(ace_value=1)
# The house rules that allow the most melds.
LOOSEST = BuliRules(repeated_suits=True, ace_in_runs="low_or_high")


def read_hands(path: Path) -> list[Cards]:
    with path.open(encoding="utf-8") as lines:
        return [read_shown(row["hand"]).cards for row in csv.DictReader(lines, delimiter="\t")]


def crowded_hands() -> list[Cards]:
    """Joker hands from a few neighbouring ranks or suits, where melds overlap the most."""
    chance = random.Random(1)
    hands: list[Cards] = []
    while len(hands) < CROWDED_HANDS:
        suits, width = chance.choice([(1, 5), (1, 9), (1, 13), (2, 4), (4, 1), (4, 2), (4, 3)])
        low, jokers = chance.randint(1, 14 - width), chance.randint(2, 4)
        pack = [Card(rank, suit) for rank in range(low, low + width) for suit in SUITS[:suits]] * 2
        real = chance.sample(pack, 10 - jokers)
        # A card that fits nowhere keeps the search from stopping at the first perfect layout.
        if chance.random() < 0.5 and real.count(stray := Card((low + 7) % 13 + 1, "C")) < 2:
            real[0] = stray
        hands.append((*real, *[JOKER] * jokers))
    return hands


def for_rlcard(hand: Cards) -> list[object]:
    return [utils.card_from_text(str(card).replace("10", "T")) for card in hand]


def microseconds(solve: Callable[[], object]) -> float:
    return min(repeat(solve, number=1, repeat=TRIES)) * 1e6


def show(title: str, hands: list[Cards], times: list[float]) -> None:
    worst, hand = max(zip(times, hands, strict=True))
    print(f"{title:<38}{len(hands):>6}{mean(times):>9.1f}{worst:>10.1f}  {codes(hand)}")


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the buli solver beside RLCard's.")
    beside = Path(__file__).parents[2] / "shared" / "cases"
    parser.add_argument("folder", nargs="?", type=Path, default=beside)
    folder = parser.parse_args().folder
    if not (folder / "gin_hands.tsv").is_file():
        parser.error(f"{folder} holds no gin_hands.tsv")
    gin = read_hands(folder / "gin_hands.tsv")

    theirs, ours = [], []
    for hand in gin:
        cards = for_rlcard(hand)
        cluster = next(iter(get_best_meld_clusters(cards)), [])
        if utils.get_deadwood_count(cards, cluster) != best_layout(hand, GIN).deadwood:
            sys.exit(f"The solvers disagree on {codes(hand)}")
        theirs.append(microseconds(partial(get_best_meld_clusters, cards)))
        ours.append(microseconds(partial(best_layout, hand, GIN)))

    print(f"{'':<38}{'hands':>6}{'mean µs':>9}{'worst µs':>10}")
    show("RLCard, gin hands", gin, theirs)
    show("Scorekeeper, gin hands", gin, ours)
    with_jokers = [hand for hand in read_hands(folder / "buli_hands.tsv") if JOKER in hand]
    worst = 0.0
    for title, hands, rules in (
        ("Scorekeeper, buli hands with jokers", with_jokers, BuliRules()),
        ("Scorekeeper, crowded joker hands", crowded_hands(), BuliRules()),
        ("The same, under the loosest rules", crowded_hands(), LOOSEST),
    ):
        times = [microseconds(partial(best_layout, hand, rules)) for hand in hands]
        show(title, hands, times)
        worst = max(worst, *times)

    means, worsts = mean(ours) / mean(theirs), worst / max(theirs)
    print(f"\nMean on the gin hands: {means:.2f} of RLCard's (the aim is at most 1)")
    print(f"Worst joker hand: {worsts:.2f} of RLCard's worst (the aim is at most 10)")
    return int(means > 1 or worsts > 10)


if __name__ == "__main__":
    sys.exit(main())
