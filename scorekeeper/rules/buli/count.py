"""What the cards that a buli player shows at the end of a hand are worth."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from scorekeeper.rules.buli.finishes import DECKS, HAND_SIZE, finishes, layout_of, why_not
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.solver import Layout, card_value
from scorekeeper.rules.cards.notation import Cards, Shown, need_suits, suitless
from scorekeeper.rules.cards.pack import check_pack
from scorekeeper.rules.reasons import Illegal, Phrase, Reason, Sum
from scorekeeper.rules.referee import Counted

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
LAY_AGAIN = Phrase(
    "buli.lay_again", "%(why)s Laid as %(melds)s, the same cards would do.", "declaring"
)


class Finished(NamedTuple):
    """The finish that counts, a knock's 2 or 3 (or else 0), and why."""

    finish: str
    total: int
    reason: Reason


def need_ten(cards: Cards) -> None:
    if len(cards) != HAND_SIZE:
        raise Illegal(NOT_TEN(given=len(cards)))
    need_suits(cards)
    check_pack(cards, DECKS)


def addition(cards: Cards, rules: BuliRules) -> Sum | int:
    values = tuple(card_value(card, rules) for card in cards)
    return Sum(values) if len(values) > 1 else sum(values)


def in_sequence(layout: Layout, rules: BuliRules) -> list[Cards]:
    """The melds, with each joker in the place of the card that it stands for."""
    return [judge_meld(meld, rules).cards for meld in layout.melds]


def _might_meld(cards: Cards, rules: BuliRules) -> bool:
    """Would some choice of suits make these a meld?"""
    ranks = tuple(card._replace(suit="") for card in cards)
    return bool(judge_meld(ranks, rules.changed({"repeated_suits": True})).kind)


def checked_layout(shown: Shown, rules: BuliRules) -> Layout:
    """A whole hand, or just the cards outside its melds. With no suits, all of them are loose."""
    cards, bare = shown.cards, suitless(shown.cards)
    check_pack(cards, DECKS)
    if shown.groups:
        if len(cards) != HAND_SIZE:
            raise Illegal(TEN_OR_LOOSE(given=len(cards)))
        for group in shown.groups:
            # Only a group that some suits would make a meld has to name them.
            if _might_meld(group, rules):
                need_suits(group)
        return layout_of(shown, rules)
    # One or two cards that are not shown cannot have been a meld.
    if len(cards) != HAND_SIZE and len(cards) > HAND_SIZE - SMALLEST_MELD:
        raise Illegal(TEN_OR_LOOSE(given=len(cards)))
    if not bare:
        return layout_of(shown, rules)
    if len(cards) == HAND_SIZE and (
        any(card.suit for card in cards)
        or any(_might_meld(three, rules) for three in combinations(cards, SMALLEST_MELD))
    ):
        need_suits(cards)
    return Layout((), cards, sum(card_value(card, rules) for card in cards))


@lru_cache(maxsize=4096)
def count_deadwood(shown: Shown, rules: BuliRules) -> Counted:
    """The least deadwood, or the deadwood as laid where melds are declared."""
    layout = checked_layout(shown, rules)
    melds = in_sequence(layout, rules)
    if not layout.loose:
        return Counted(0, ALL_MELDED(melds=melds))
    phrase = AS_LAID if shown.groups else LEAST if melds else LOOSE
    reason = phrase(melds=melds, cards=layout.loose, sum=addition(layout.loose, rules))
    return Counted(layout.deadwood, reason)


@lru_cache(maxsize=4096)
def count_finish(shown: Shown, claimed: str, rules: BuliRules) -> Finished:
    """Refuses cards that do not allow the claim. Of those they allow, the best counts."""
    need_ten(shown.cards)
    allowed = finishes(shown, rules)
    if claimed in allowed:
        best = next(iter(allowed.values()))
        return Finished(best.key, best.total, best.reason)
    reason = why_not(claimed, shown, rules)
    relaid = finishes(Shown(shown.cards), rules).get(claimed)
    if relaid and relaid.layout:
        reason = LAY_AGAIN(why=reason, melds=in_sequence(relaid.layout, rules))
    raise Illegal(reason)
