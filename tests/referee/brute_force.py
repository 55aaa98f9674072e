"""Buli the slow and obvious way, sharing no code with the solver."""

from functools import cache
from itertools import combinations

from hypothesis import strategies as st

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.cards.card import JOKER, Card

LADDER = [*range(1, 14), 1]


def runs_of(length, rules):
    ladder = LADDER if rules.ace_in_runs == "low_or_high" else LADDER[:-1]
    return [ladder[start : start + length] for start in range(len(ladder) - length + 1)]


def fits(real, ranks):
    return (
        len({card.suit for card in real}) == 1
        and len(set(real)) == len(real)
        and all(card.rank in ranks for card in real)
    )


def is_meld(cards, rules):
    real = [card for card in cards if card != JOKER]
    if len(cards) < 3:
        return False
    if rules.max_jokers is not None and (not real or len(cards) - len(real) > rules.max_jokers):
        return False
    distinct = len(cards) <= 4 and len(set(real)) == len(real)
    if len({card.rank for card in real}) <= 1 and (distinct or rules.repeated_suits):
        return True
    return any(fits(real, ranks) for ranks in runs_of(len(cards), rules))


def value(card, rules):
    return {0: rules.joker_value, 1: rules.ace_value}.get(card.rank, min(card.rank, 10))


def leftovers(cards, rules):
    """Every group of cards that some way of melding leaves loose."""
    places = range(len(cards))
    melds = [
        frozenset(group)
        for size in range(3, len(cards) + 1)
        for group in combinations(places, size)
        if is_meld([cards[place] for place in group], rules)
    ]

    @cache
    def left_of(held):
        return frozenset({held}).union(*(left_of(held - meld) for meld in melds if meld <= held))

    return [[cards[place] for place in left] for left in left_of(frozenset(places))]


def least_deadwood(cards, rules):
    return min(sum(value(card, rules) for card in left) for left in leftovers(cards, rules))


def best_finish(cards, rules):
    real, left = [card for card in cards if card != JOKER], leftovers(cards, rules)
    flush = rules.jokers_in_flush or len(real) == 10
    royals = [
        ranks
        for ranks in runs_of(10, rules)
        if rules.royal == "any_ten" or ranks[0] == 1 or 13 in ranks
    ]
    specials = {
        "suit_flush": flush and len({card.suit for card in real}) == 1,
        "figure_flush": flush and all(card.rank in (1, 11, 12, 13) for card in real),
        "piccolo": sum(min(card.rank, 10) for card in real) <= 25,
        "royal_flush": flush and any(fits(real, ranks) for ranks in royals),
    }
    found = [("knock", -c[0].rank) for c in left if len(c) == 1 and c[0].rank in (2, 3)]
    found += [("rummy", rules.rummy_bonus)] if [] in left else []
    for key, made in specials.items():
        if made and (bonus := rules.get(f"{key}_bonus")):
            found.append((key, bonus + rules.rummy_bonus * rules.special_adds_rummy))
    return max(found, key=lambda pair: pair[1], default=(None, None))


bonuses = st.sampled_from([25, 0, 10, 50])
house_rules = st.builds(
    BuliRules,
    ace_value=st.sampled_from([10, 1, 11]),
    joker_value=st.sampled_from([20, 0, 2, 50]),
    ace_in_runs=st.sampled_from(["low", "low_or_high"]),
    repeated_suits=st.booleans(),
    max_jokers=st.sampled_from([None, 0, 1, 2, 3]),
    jokers_in_flush=st.booleans(),
    royal=st.sampled_from(["any_ten", "ace_or_king"]),
    special_adds_rummy=st.booleans(),
    rummy_bonus=bonuses,
    suit_flush_bonus=bonuses,
    figure_flush_bonus=bonuses,
    piccolo_bonus=bonuses,
    royal_flush_bonus=bonuses,
)


def deal(chance, size=10):
    """Cards from a corner of the pack, since a fair deal seldom holds melds that compete."""
    suits, width, copies = chance.choice(
        [(1, 6, 2), (1, 11, 1), (1, 13, 2), (2, 4, 2), (2, 7, 1), (4, 2, 2), (4, 4, 1), (4, 13, 2)]
    )
    low, jokers = chance.choice([0, 0, 10, *range(13)]), chance.choice([0, 0, 1, 1, 2, 3, 4])
    pack = [Card((low + step) % 13 + 1, suit) for step in range(width) for suit in "SHDC"[:suits]]
    jokers = min(jokers, size)
    cards = chance.sample(pack * copies, size - jokers) + [JOKER] * jokers
    return tuple(chance.sample(cards, size))


def hands(size=10):
    return st.randoms(use_true_random=True).map(lambda chance: deal(chance, size))
