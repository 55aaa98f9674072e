"""The least deadwood that a buli hand can be laid for. Exact, for two decks and four jokers.

Jokers are all alike, so they are only counted. The real cards are sorted, and a group of them is
an int with a bit for each, which keeps two copies of one card apart. The search takes the lowest
card left, tries it in each meld that it could be in and then loose, and remembers each remainder.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD
from scorekeeper.rules.cards.card import ACE, JOKER, SUITS, Card, Cards
from scorekeeper.rules.cards.melds import HIGH_ACE

# A loose card costs its points times this, plus one. So points come first, and then the fewest
# loose cards: a joker that counts 0 is still melded if it can be, as a rummy needs.
_POINT = 16

_Meld = tuple[int, int]  # its real cards, and how many jokers
_Way = tuple[int, tuple[_Meld, ...]]  # the cost of what stays loose, and the melds


class Layout(NamedTuple):
    """A way to lay a hand out: its melds, its loose cards, and what those count."""

    melds: tuple[Cards, ...]
    loose: Cards
    deadwood: int


def card_value(card: Card, rules: BuliRules) -> int:
    """What a card counts when it is in no meld."""
    if card.rank > ACE:
        return min(card.rank, 10)
    return rules.ace_value if card.rank else rules.joker_value


def best_layout(cards: Iterable[Card], rules: BuliRules) -> Layout:
    """Find the melds that leave the least deadwood, in a hand of at most eleven cards.

    The same cards in any order give the same layout.
    """
    hand = sorted(cards)
    jokers = hand.count(JOKER)
    real = hand[jokers:]
    melds = _search(real, jokers, rules)
    laid = tuple((*_cards(group, real), *[JOKER] * wild) for group, wild in melds)
    unmelded = _cards(~sum(group for group, _ in melds), real)
    loose = (*unmelded, *[JOKER] * (jokers - sum(wild for _, wild in melds)))
    return Layout(laid, loose, sum(card_value(card, rules) for card in loose))


def _cards(group: int, real: Sequence[Card]) -> list[Card]:
    return [card for place, card in enumerate(real) if group >> place & 1]


def _search(real: Sequence[Card], jokers: int, rules: BuliRules) -> tuple[_Meld, ...]:
    most = jokers if rules.max_jokers is None else min(jokers, rules.max_jokers)
    melds_from: defaultdict[int, list[_Meld]] = defaultdict(list)  # by their lowest card
    meldable = 0
    for meld in (*_runs(real, most, rules), *_sets(real, most, rules)):
        melds_from[meld[0] & -meld[0]].append(meld)
        meldable |= meld[0]
    known: dict[tuple[int, int], _Way] = {}

    def best(left: int, spare: int) -> _Way:
        if not left:
            if spare >= SMALLEST_MELD and rules.max_jokers is None:
                return 0, ((0, spare),)
            return spare * (rules.joker_value * _POINT + 1), ()
        if (left, spare) in known:
            return known[left, spare]
        lowest = left & -left
        ways = []
        for group, wild in melds_from[lowest]:
            if group & left == group and wild <= spare:
                cost, melds = best(left ^ group, spare - wild)
                ways.append((cost, ((group, wild), *melds)))
                if not cost:
                    break
        else:
            cost, melds = best(left ^ lowest, spare)
            value = card_value(real[lowest.bit_length() - 1], rules)
            ways.append((cost + value * _POINT + 1, melds))
        known[left, spare] = way = min(ways, key=lambda way: way[0])
        return way

    return best(meldable, jokers)[1]


def _runs(real: Sequence[Card], most: int, rules: BuliRules) -> Iterator[_Meld]:
    """Every run with at most `most` jokers. Longer ones come first, so that ties go to them."""
    suits: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)  # (rank, bit), rising
    for place, card in enumerate(real):
        suits[card.suit].append((card.rank, 1 << place))

    def grown(suit: list[tuple[int, int]], group: int, top: int, gaps: int) -> Iterator[_Meld]:
        for rank, bit in suit:
            if rank > top and (wider := gaps + rank - top - 1) <= most:
                yield from grown(suit, group | bit, rank, wider)
        # Jokers fill the gaps, and any more go at the ends, where a hand always leaves room.
        for wild in range(max(gaps, SMALLEST_MELD - group.bit_count()), most + 1):
            yield group, wild

    for suit in suits.values():
        if len(suit) + most < SMALLEST_MELD:
            continue
        if rules.ace_in_runs == "low_or_high":
            suit.extend([(HIGH_ACE, bit) for rank, bit in suit if rank == ACE])
        for rank, bit in suit:
            yield from grown(suit, bit, rank, 0)


def _sets(real: Sequence[Card], most: int, rules: BuliRules) -> Iterator[_Meld]:
    """Every set of two or more real cards. One real card with jokers is among the runs."""
    ranks: defaultdict[int, list[int]] = defaultdict(list)
    for place, card in enumerate(real):
        ranks[card.rank].append(place)
    fewest = max(2, SMALLEST_MELD - most)
    for places in ranks.values():
        for size in range(len(places), fewest - 1, -1):
            room = most if rules.repeated_suits else min(most, len(SUITS) - size)
            for chosen in combinations(places, size):
                if rules.repeated_suits or len({real[place] for place in chosen}) == size:
                    group = sum(1 << place for place in chosen)
                    for wild in range(max(0, SMALLEST_MELD - size), room + 1):
                        yield group, wild
