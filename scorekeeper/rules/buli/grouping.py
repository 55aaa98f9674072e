"""Finds the melds that a player means, in cards typed with commas, dashes or nothing between."""

from functools import cache
from itertools import accumulate, groupby

from scorekeeper.rules.buli.finishes import HAND_SIZE
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.cards.card import KING, Cards
from scorekeeper.rules.cards.grammar import read_parts
from scorekeeper.rules.cards.melds import is_nearly_a_meld
from scorekeeper.rules.cards.notation import ShownCards, declares_melds, read_shown
from scorekeeper.rules.reasons import Refusal


def as_grouped(text: str, rules: BuliRules) -> ShownCards:
    """The cards, in the groups that the player's slashes, commas or dashes make.

    Commas and dashes group cards only where one group could be a meld: `5h, 6h, 7h` is a list.
    """
    try:
        suits, shown = True, read_shown(text, suits=True)
    except Refusal:
        suits, shown = False, read_shown(text)
    if declares_melds(text):
        # `5h/6h/7h` is a list too.
        return shown if len(shown.groups) < len(shown.cards) else ShownCards(shown.cards)
    parts = read_parts(text, suits, at_dashes=True)
    is_one_chain = len(parts) == 1 and text.count("-") + 1 == len(shown.cards) < HAND_SIZE
    if is_one_chain and is_nearly_a_meld(shown.cards):
        return ShownCards(shown.cards, (shown.cards,))
    if len(parts) < 2 or max(map(len, parts)) < SMALLEST_MELD:
        return ShownCards(shown.cards)
    # "5h 6h 7h, and a joker" is one meld.
    if min(map(len, parts)) < SMALLEST_MELD and judge_meld(shown.cards, rules).kind:
        return ShownCards(shown.cards)
    return ShownCards(shown.cards, tuple(parts))


def as_meant(shown: ShownCards, declared: bool, rules: BuliRules) -> ShownCards:
    """The cards, without groups that were not `declared` and only list their melds."""
    is_a_list = shown.groups and not declared and _only_lists_melds(shown, rules)
    return ShownCards(shown.cards) if is_a_list else shown


def _only_lists_melds(shown: ShownCards, rules: BuliRules) -> bool:
    """Do the cards fall into melds with no card moved out of a group of three or more?

    They do in "ah, as, ad, 6c 7c 8c, 9d 10d jd and the 2h", whose commas are then no grouping.
    """
    melds = in_melds(ShownCards(shown.cards), rules)
    cuts, ends = {0, *accumulate(map(len, melds))}, accumulate(map(len, shown.groups))
    return (
        all(
            {end - len(group), end} <= cuts
            for group, end in zip(shown.groups, ends, strict=True)
            if len(group) >= SMALLEST_MELD
        )
        and sum(not judge_meld(meld, rules).kind and len(meld) for meld in melds) <= 1
    )


def in_melds(shown: ShownCards, rules: BuliRules) -> tuple[Cards, ...]:
    """The declared groups, or else the melds that the cards fall into in the order typed.

    Cards between those melds stay together, as a group that is no meld.
    """
    cards = shown.cards
    if shown.groups or len(cards) < 2 * SMALLEST_MELD - 1:
        return shown.groups or (cards,)

    @cache
    def best(start: int) -> tuple[tuple[int, int], tuple[Cards, ...]]:
        """The most cards melded from here on, then the fewest groups, and those groups."""
        if start == len(cards):
            return (0, 0), ()
        ways = []
        for end in range(start + 1, min(start + KING, len(cards)) + 1):
            group = cards[start:end]
            is_meld = bool(judge_meld(group, rules).kind)
            if is_meld or len(group) == 1:
                (melded, fewer), rest = best(end)
                ways.append(((melded + len(group) * is_meld, fewer - 1), (group, *rest)))
        return max(ways, key=lambda way: way[0])

    groups: list[Cards] = []
    for is_meld, found in groupby(best(0)[1], lambda group: len(group) > 1):
        each = list(found)
        groups += each if is_meld else [sum(each, ())]
    # A run with a gap in it is one faulty run, and not a run and some loose cards.
    is_one_try = is_nearly_a_meld(cards) and any(len(group) < SMALLEST_MELD for group in groups)
    return (cards,) if is_one_try and len(cards) < 2 * SMALLEST_MELD + 1 else tuple(groups)
