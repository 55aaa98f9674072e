"""Rulings on buli cards: their melds, their deadwood, and the card to throw."""

from functools import partial

from scorekeeper.rules.buli.count import NOT_TEN, checked_layout, sum_of_values, why_unsettled
from scorekeeper.rules.buli.finishes import (
    DECKS,
    HAND_SIZE,
    as_declared,
    best_finish,
    layout_of,
    without,
)
from scorekeeper.rules.buli.grouping import in_melds
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.rows import (
    better_way,
    declared_rows,
    finish_rows,
    layout_rows,
    loose_among,
    meant_as_melds,
    no_meld,
    title_of,
)
from scorekeeper.rules.buli.solver import best_layout, card_value
from scorekeeper.rules.cards.card import Card, Cards, check_pack
from scorekeeper.rules.cards.melds import as_kind, what_they_make
from scorekeeper.rules.cards.notation import ShownCards, suitless
from scorekeeper.rules.reasons import N_, Ambiguous, Illegal, Label, Phrase, plural_phrase
from scorekeeper.rules.referee import IS_KIND, CardRow, Ruling

LOOSE_JOKER = Phrase("buli.loose_joker", "A loose joker counts %(points)s.", "loose-joker")
ARE_MELDS = Phrase("buli.melds.question", "Are these melds legal?")
IS_MELD = Phrase("buli.melds.question_one", "Are these cards one meld?")
LEGAL = {
    "set": Phrase("buli.melds.set", "A set.", "sets"),
    "run": Phrase("buli.melds.run", "A run.", "runs"),
}
ALL_LEGAL = {
    "set": plural_phrase(
        "buli.melds.sets", "%(count)s legal set.", "%(count)s legal sets.", "sets"
    ),
    "run": plural_phrase(
        "buli.melds.runs", "%(count)s legal run.", "%(count)s legal runs.", "runs"
    ),
    None: plural_phrase(
        "buli.melds.both", "%(count)s legal meld.", "%(count)s legal melds.", "declaring"
    ),
}
SOME_LEGAL = plural_phrase(
    "buli.melds.others", "%(count)s other group is a meld.", "%(count)s other groups are melds."
)
LEFT_LOOSE = Phrase("buli.melds.loose", "That leaves %(cards)s loose.", "declaring")
SUITS_DECIDE = Phrase("buli.melds.suits_decide", "That depends on the suits of %(cards)s.")
WHAT_DEADWOOD = Phrase("buli.deadwood.question", "How many points are left?")
AS_LAID = Phrase("buli.melds.as_laid", "As laid, they leave %(total)s.", "declaring")
LEAST = Phrase("buli.deadwood.least", "At best, the loose cards count %(sum)s.", "deadwood")
ALL_LOOSE = Phrase("buli.deadwood.loose", "These loose cards count %(sum)s.", "deadwood")
LOOSE_AS_LAID = Phrase(
    "buli.deadwood.as_laid", "As laid, the loose cards count %(sum)s.", "declaring"
)
NONE_LOOSE = Phrase("buli.deadwood.none", "Every card is melded.", "deadwood")
WHICH_TO_THROW = Phrase("buli.discard.question", "Which of eleven cards should go?")
THROW = Phrase("buli.discard", "Throw %(card)s: that leaves %(total)s.", "deadwood")
THROW_TO_FINISH = Phrase("buli.discard.finish", "Throw %(card)s, and finish. %(finish)s")
AS_GOOD = Phrase("buli.discard.as_good", "Any one of %(cards)s could go instead.", "turn")


def rule_melds(shown: ShownCards, rules: BuliRules, kind: str = "") -> Ruling:
    """Rule on each group, a faulty one first.

    With a `kind`, which is "set", "run" or "meld", the cards are said to be just one.
    """
    cards = shown.cards
    groups = (cards,) if kind else in_melds(shown, rules)
    melds = [as_kind(meld, kind, rules.ace_in_runs) for meld in meant_as_melds(groups, rules)]
    faulty = [meld for meld in melds if not meld.kind]
    better = better_way(cards, groups, rules)
    if len(groups) == 1:
        (meld,) = melds
        is_legal = meld.kind and not meld.if_suits
        rows = (CardRow.of(title_of(meld), meld, with_reason=bool(is_legal)),)
        lead = None if meld.if_suits else bool(meld.kind)
        why = LEGAL[meld.kind or ""]() if is_legal else meld.reason
        return Ruling(IS_KIND.get(kind, IS_MELD)(), lead, why, rows, better=better)

    notes = []
    if len(cards) == HAND_SIZE and not suitless(cards):
        finish = best_finish(ShownCards(cards, groups), rules)
        notes = [finish.reason if finish else AS_LAID(total=as_declared(groups, rules).deadwood)]
    ruling = partial(
        Ruling, ARE_MELDS(), rows=declared_rows(groups, rules), notes=tuple(notes), better=better
    )
    if faulty:
        legal = sum(bool(meld.kind) and not meld.if_suits for meld in melds)
        more = (faulty[0].reason, *[SOME_LEGAL(count=legal)] * bool(legal))
        return ruling(False, no_meld(faulty[0]), more=more)
    if open_cards := [card for meld in melds if meld.if_suits for card in suitless(meld.cards)]:
        return ruling(None, SUITS_DECIDE(cards=open_cards))
    kind_of_all, *others = {meld.kind for meld in melds}
    legal_melds = ALL_LEGAL[None if others else kind_of_all](count=len(melds))
    loose = loose_among(groups)
    # One card is what a knock leaves, but two may have been meant as a meld.
    lead = None if loose[1:] else True
    return ruling(lead, legal_melds, more=(LEFT_LOOSE(cards=loose),) if loose else ())


def rule_deadwood(shown: ShownCards, rules: BuliRules) -> Ruling:
    """Say how many points any cards of a hand leave, and show their melds."""
    cards, bare = shown.cards, bool(suitless(shown.cards))
    if len(cards) > HAND_SIZE + 1:
        raise Illegal(NOT_TEN(given=len(cards)))
    check_pack(cards, DECKS)
    layout = checked_layout(shown, rules) if bare else layout_of(shown, rules)
    if unsettled := why_unsettled(shown, rules):
        raise Ambiguous(unsettled)
    total = layout.deadwood
    counted = LOOSE_AS_LAID if shown.groups else LEAST if layout.melds else ALL_LOOSE
    why = counted(sum=sum_of_values(layout.loose, rules)) if layout.loose else NONE_LOOSE()
    if shown.groups:
        rows, better = declared_rows(shown.groups, rules), better_way(cards, shown.groups, rules)
        return Ruling(WHAT_DEADWOOD(), total, why, rows, better=better)
    notes = [LOOSE_JOKER(points=rules.joker_value)] if Card(0) in layout.loose else []
    more = what_they_make(judge_meld(cards, rules)) if len(cards) < 2 * SMALLEST_MELD else ()
    if len(cards) == HAND_SIZE and not bare and (finish := best_finish(shown, rules)):
        more = (finish.reason,)
    return Ruling(WHAT_DEADWOOD(), total, why, layout_rows(layout, rules), tuple(notes), more=more)


def best_discards(cards: Cards, rules: BuliRules) -> list[Card]:
    """Return the best cards to throw from eleven: for the best finish, or the least deadwood."""

    def outcome(card: Card) -> tuple[bool, int]:
        kept = without(cards, card)
        if finish := best_finish(ShownCards(kept), rules):
            return True, finish.worth(rules)
        return False, -best_layout(kept, rules).deadwood

    outcomes = {card: outcome(card) for card in sorted(set(cards), reverse=True)}
    best = max(outcomes.values())
    # Of equals, the joker is kept and the highest card goes.
    equals = (card for card in outcomes if outcomes[card] == best)
    return sorted(equals, key=lambda card: (card.is_joker, -card_value(card, rules)))


def rule_discard(cards: Cards, rules: BuliRules) -> Ruling:
    """Rule on which of eleven cards to throw."""
    card, *as_good = best_discards(cards, rules)
    kept = without(cards, card)
    if finish := best_finish(ShownCards(kept), rules):
        why = THROW_TO_FINISH(card=card, finish=finish.reason).under(finish.key)
        rows = finish_rows(finish, rules)
    else:
        layout = best_layout(kept, rules)
        why, rows = THROW(card=card, total=layout.deadwood), layout_rows(layout, rules)
    thrown = CardRow(Label(N_("To throw")), (card,), chosen=frozenset({0}))
    notes = (AS_GOOD(cards=as_good),) if as_good else ()
    return Ruling(WHICH_TO_THROW(), None, why, (thrown, *rows), notes)
