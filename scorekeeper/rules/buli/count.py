"""What the cards that a buli player shows at the end of a hand are worth."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from scorekeeper.rules.buli.finishes import (
    DECKS,
    HAND_SIZE,
    best_finish,
    finishes,
    layout_of,
    why_not,
)
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.solver import Layout, card_value
from scorekeeper.rules.buli.suitless import might_meld, settled_layout
from scorekeeper.rules.cards.card import Cards, check_pack
from scorekeeper.rules.cards.notation import ShownCards, require_suits, suitless
from scorekeeper.rules.reasons import Illegal, Phrase, Reason, Sum
from scorekeeper.rules.referee import CardCount
from scorekeeper.rules.scoring.hand import LaidOut

NOT_TEN = Phrase("buli.not_ten", "A hand is ten cards, and this is %(given)s.", "deal")
TEN_OR_LOOSE = Phrase(
    "buli.ten_or_loose",
    "That is %(given)s cards. Give all ten, or only the loose ones.",
    "deadwood",
)
LOOSE = Phrase("buli.loose", "The loose cards %(cards)s count %(sum)s.", "deadwood")
LEAST = Phrase(
    "buli.least", "With %(melds)s melded, the loose cards %(cards)s count %(sum)s.", "deadwood"
)
AS_LAID = Phrase(
    "buli.as_laid", "As the melds are laid, the loose cards %(cards)s count %(sum)s.", "declaring"
)
ALL_MELDED = Phrase("buli.all_melded", "Every card is melded: %(melds)s.", "deadwood")
SUITS_DECIDE = Phrase(
    "buli.suits_decide",
    "%(cards)s count %(total)s if loose, or less if some meld. "
    "Add the suits to %(bare)s, or type the total.",
    "deadwood",
)
LAY_AGAIN = Phrase(
    "buli.lay_again", "%(why)s Laid as %(melds)s, the same cards would do.", "declaring"
)


class CountedFinish(NamedTuple):
    """The finish that counts, a knock's 2 or 3 (or else 0), and why."""

    finish: str
    total: int
    reason: Reason


def require_ten(cards: Cards) -> None:
    """Refuse anything but ten cards, with their suits, that the pack can hold."""
    if len(cards) != HAND_SIZE:
        raise Illegal(NOT_TEN(given=len(cards)))
    require_suits(cards)
    check_pack(cards, DECKS)


def sum_of_values(cards: Cards, rules: BuliRules) -> Sum | int:
    """Return the cards' values as a sum to show, such as 10 + 4 = 14."""
    values = tuple(card_value(card, rules) for card in cards)
    return Sum(values) if len(values) > 1 else sum(values)


def ordered_melds(layout: Layout, rules: BuliRules) -> list[Cards]:
    """The melds, with each joker in the place of the card that it stands for."""
    return [judge_meld(meld, rules).cards for meld in layout.melds]


def checked_layout(shown: ShownCards, rules: BuliRules) -> Layout:
    """Check and lay out a whole hand, or just the cards outside its melds.

    Cards whose missing suits would decide the count are left loose: see `why_unsettled`.
    """
    cards, bare = shown.cards, suitless(shown.cards)
    check_pack(cards, DECKS)
    if shown.groups:
        if len(cards) != HAND_SIZE:
            raise Illegal(TEN_OR_LOOSE(given=len(cards)))
        for group in shown.groups:
            # Only a group that some suits would make a meld has to name them.
            if might_meld(group, rules):
                require_suits(group)
        return layout_of(shown, rules)
    # One or two cards that are not shown cannot have been a meld.
    if len(cards) != HAND_SIZE and len(cards) > HAND_SIZE - SMALLEST_MELD:
        raise Illegal(TEN_OR_LOOSE(given=len(cards)))
    if not bare:
        return layout_of(shown, rules)
    if len(cards) == HAND_SIZE and (
        any(card.suit for card in cards)
        or any(might_meld(three, rules) for three in combinations(cards, SMALLEST_MELD))
    ):
        require_suits(cards)
    layout = settled_layout(cards, rules) if len(cards) < HAND_SIZE else None
    return layout if layout and layout.melds else Layout((), cards, _all_loose(cards, rules))


def lay_out(shown: ShownCards, rules: BuliRules) -> LaidOut:
    """Meld a hand that is still being picked. A whole one is judged as a finish too."""
    cards = shown.cards
    if len(cards) > HAND_SIZE:
        raise Illegal(NOT_TEN(given=len(cards)))
    require_suits(cards)
    check_pack(cards, DECKS)
    layout, finish, verdict = layout_of(shown, rules), None, None
    if len(cards) == HAND_SIZE:
        finish = best_finish(shown, rules)
        verdict = finish.reason if finish else why_not("knock", shown, rules)
    melds = ordered_melds(layout, rules)
    return LaidOut(melds, layout.loose, layout.deadwood, finish.key if finish else None, verdict)


def why_unsettled(shown: ShownCards, rules: BuliRules) -> Reason | None:
    """Say which missing suits would decide the count, if any would.

    A new hand is refused for that. In one that was played already, those cards count as loose.
    """
    if _lacks_suits(shown) and not settled_layout(shown.cards, rules):
        total = _all_loose(shown.cards, rules)
        return SUITS_DECIDE(cards=shown.cards, total=total, bare=suitless(shown.cards))
    return None


def counted_loose_before(shown: ShownCards, rules: BuliRules) -> bool:
    """Might release 1.0 have counted these cards differently?

    It melded none of them where any one lacked its suit.
    """
    if not _lacks_suits(shown):
        return False
    layout = settled_layout(shown.cards, rules)
    return layout is None or bool(layout.melds)


def _lacks_suits(shown: ShownCards) -> bool:
    few = len(shown.cards) <= HAND_SIZE - SMALLEST_MELD
    return few and not shown.groups and bool(suitless(shown.cards))


def _all_loose(cards: Cards, rules: BuliRules) -> int:
    return sum(card_value(card, rules) for card in cards)


@lru_cache(maxsize=4096)
def count_deadwood(shown: ShownCards, rules: BuliRules) -> CardCount:
    """The least deadwood, or the deadwood as laid where melds are declared."""
    layout = checked_layout(shown, rules)
    melds = ordered_melds(layout, rules)
    if not layout.loose:
        return CardCount(0, ALL_MELDED(melds=melds))
    phrase = AS_LAID if shown.groups else LEAST if melds else LOOSE
    reason = phrase(melds=melds, cards=layout.loose, sum=sum_of_values(layout.loose, rules))
    return CardCount(layout.deadwood, reason)


@lru_cache(maxsize=4096)
def count_finish(shown: ShownCards, claimed: str, rules: BuliRules) -> CountedFinish:
    """Count the best finish that ten cards allow, and refuse them if not the one claimed."""
    require_ten(shown.cards)
    allowed = finishes(shown, rules)
    if claimed in allowed:
        best = next(iter(allowed.values()))
        return CountedFinish(best.key, best.total, best.reason)
    reason = why_not(claimed, shown, rules)
    relaid = finishes(ShownCards(shown.cards), rules).get(claimed)
    if relaid and relaid.layout:
        reason = LAY_AGAIN(why=reason, melds=ordered_melds(relaid.layout, rules))
    raise Illegal(reason)
