"""Lays buli cards out in rows for a ruling, and finds a better way to lay them."""

from dataclasses import replace

from scorekeeper.rules.buli.count import sum_of_values
from scorekeeper.rules.buli.finishes import (
    HAND_SIZE,
    Finish,
    as_declared,
    best_finish,
)
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.solver import Layout, best_layout
from scorekeeper.rules.cards.card import Cards
from scorekeeper.rules.cards.melds import Meld
from scorekeeper.rules.cards.notation import ShownCards, suitless
from scorekeeper.rules.reasons import N_, Label, Phrase, Reason
from scorekeeper.rules.referee import BetterLayout, CardRow

HAND, LOOSE = Label(N_("Cards held")), Label(N_("Loose"))
TITLES = {"set": Label(N_("Set")), "run": Label(N_("Run")), None: Label(N_("Not a meld"))}

ADDS_UP = Phrase("buli.adds_up", "Points left: %(sum)s.", "deadwood")
NOT_A_MELD = Phrase("buli.melds.not_one", "%(cards)s is no meld.")
BETTER = Phrase("buli.better", "Laid like this, they leave only %(total)s.", "deadwood")
BETTER_FINISH = Phrase("buli.better_finish", "Laid like this, the same cards finish.", "declaring")


def no_meld(meld: Meld) -> Reason:
    """Say that these cards are no meld, under the rule that they break."""
    return NOT_A_MELD(cards=meld.cards).under(meld.reason.rule)


def finish_rows(finish: Finish, rules: BuliRules) -> tuple[CardRow, ...]:
    """Return the rows that show a finish."""
    if finish.layout:
        return layout_rows(finish.layout, rules)
    assert finish.whole
    return (CardRow.of(HAND, finish.whole, with_reason=False),)


def _loose_row(cards: Cards, rules: BuliRules) -> CardRow:
    return CardRow(LOOSE, cards, ADDS_UP(sum=sum_of_values(cards, rules)))


def layout_rows(
    layout: Layout, rules: BuliRules, *, loose_at_fault: bool = False
) -> tuple[CardRow, ...]:
    """Return a row for each meld, and one for the loose cards."""
    melds = (judge_meld(cards, rules) for cards in layout.melds)
    rows = [CardRow.of(TITLES[meld.kind], meld, with_reason=False) for meld in melds]
    if layout.loose:
        faults = frozenset(range(len(layout.loose)) if loose_at_fault else ())
        rows.append(replace(_loose_row(layout.loose, rules), faults=faults))
    return tuple(rows)


def title_of(meld: Meld) -> Label:
    return Label(N_("Cards")) if meld.if_suits else TITLES[meld.kind]


def _is_loose(group: Cards, groups: tuple[Cards, ...]) -> bool:
    """Is it one or two cards of a whole hand, and so loose cards and not a failed meld?"""
    whole_hand = sum(map(len, groups)) == HAND_SIZE and max(map(len, groups)) >= SMALLEST_MELD
    return whole_hand and len(group) < SMALLEST_MELD


def loose_among(groups: tuple[Cards, ...]) -> Cards:
    """Return the cards of the groups that were meant as loose cards."""
    return tuple(card for group in groups if _is_loose(group, groups) for card in group)


def meant_as_melds(groups: tuple[Cards, ...], rules: BuliRules) -> list[Meld]:
    """Judge each group that was not meant as loose cards."""
    return [judge_meld(group, rules) for group in groups if not _is_loose(group, groups)]


def declared_rows(groups: tuple[Cards, ...], rules: BuliRules) -> tuple[CardRow, ...]:
    """The faulty groups, then the melds, then the loose cards."""
    melds = sorted(meant_as_melds(groups, rules), key=lambda meld: bool(meld.kind))
    rows = [CardRow.of(title_of(m), m, with_reason=m.if_suits or not m.kind) for m in melds]
    loose = loose_among(groups)
    return (*rows, _loose_row(loose, rules)) if loose else tuple(rows)


def better_way(cards: Cards, groups: tuple[Cards, ...], rules: BuliRules) -> BetterLayout | None:
    """How the declared cards are laid for a better finish or less deadwood, if they can be."""
    if len(cards) > HAND_SIZE + 1 or suitless(cards):
        return None
    if len(cards) == HAND_SIZE and (finish := best_finish(ShownCards(cards), rules)):
        laid = best_finish(ShownCards(cards, groups), rules)
        if laid and laid.worth(rules) >= finish.worth(rules):
            return None
        return BetterLayout(BETTER_FINISH(), finish_rows(finish, rules), (finish.reason,))
    best = best_layout(cards, rules)
    if best.deadwood >= as_declared(groups, rules).deadwood:
        return None
    return BetterLayout(BETTER(total=best.deadwood), layout_rows(best, rules))
