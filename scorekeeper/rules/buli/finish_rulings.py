"""Rulings on whether ten buli cards finish, by themselves or with the turned-up card."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from scorekeeper.rules.buli.finishes import (
    FLUSHES,
    HAND_SIZE,
    Finish,
    finishes,
    judge_special,
    layout_of,
    why_not,
    without,
)
from scorekeeper.rules.buli.grouping import as_meant
from scorekeeper.rules.buli.house import FINISHES, SPECIAL_HANDS, BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.rows import (
    HAND,
    better_way,
    declared_rows,
    finish_rows,
    layout_rows,
    meant_as_melds,
    no_meld,
)
from scorekeeper.rules.buli.solver import Layout
from scorekeeper.rules.buli.suitless import settled_finishes, unmeldable_cards
from scorekeeper.rules.cards.card import SUITS, Card, Cards
from scorekeeper.rules.cards.melds import Meld, is_nearly_a_meld
from scorekeeper.rules.cards.notation import ShownCards
from scorekeeper.rules.reasons import N_, Label, Phrase, Reason, plural_phrase
from scorekeeper.rules.referee import BetterLayout, CardRow, Ruling

WHICH_FINISH = Phrase("buli.finish.which", "Which finish do these cards make?")
FINISHES_HAND = Phrase("buli.finish.question", "Do these cards finish the hand?")
IS_CLAIM = {
    "knock": Phrase("buli.finish.is_knock", "Is this a knock?"),
    "rummy": Phrase("buli.finish.is_rummy", "Is this a rummy?"),
    "suit_flush": Phrase("buli.finish.is_suit_flush", "Is this a suit flush?"),
    "figure_flush": Phrase("buli.finish.is_figure_flush", "Is this a figure flush?"),
    "piccolo": Phrase("buli.finish.is_piccolo", "Is this a piccolo?"),
    "royal_flush": Phrase("buli.finish.is_royal_flush", "Is this a royal flush?"),
    "flush": Phrase("buli.finish.is_flush", "Is this a flush?"),
    "special": Phrase("buli.finish.is_special", "Is this a special hand?"),
}
# The claims that more than one finish would make good.
WIDE_CLAIMS = {"flush": FLUSHES, "special": SPECIAL_HANDS}
NEITHER = Phrase("buli.finish.neither", "That is neither a rummy nor a knock.", "rummy")
NOT_AS_LAID = Phrase("buli.finish.relaid", "Laid another way, the cards would do.", "declaring")
NEVER_MELDED = Phrase("buli.finish.never_melded", "Whatever the suits, no meld can hold %(cards)s.")
LEFT = plural_phrase(
    "buli.finish.left", "%(count)s point left.", "%(count)s points left.", "deadwood"
)
OTHER_FINISH = Phrase("buli.finish.other", "The cards do finish another way. %(finish)s")
SCORES = Phrase("buli.finish.scores", "The finisher scores %(points)s.")
EACH_PAYS = Phrase("buli.finish.pays", "Each other player pays %(money)s.", "payments")
GREATEST = Phrase(
    "buli.finish.greatest",
    "The cards also allow %(others)s, but only the greatest bonus counts.",
    "special-hands",
)
MAY_COMPLETE = Phrase("buli.turned_up.question", "May the turned-up card complete this flush?")
COMPLETES = Phrase("buli.turned_up.may", "The turned-up card completes it.", "turned-up")
NOT_YET = Phrase(
    "buli.turned_up.first_round",
    "The turned-up card may not be used in the first round.",
    "turned-up",
)
NO_FLUSH = Phrase("buli.turned_up.no_flush", "The turned-up card completes no flush.", "turned-up")
ONLY_FLUSHES = Phrase(
    "buli.turned_up.only",
    "It may complete only a suit flush, a figure flush or a royal flush.",
    "turned-up",
)


def rule_finish(
    shown: ShownCards, claim: str | None, rules: BuliRules, *, declared: bool
) -> Ruling:
    """Whether ten cards finish, or finish as claimed. If not, why not, and the points left.

    Groups that are not `declared` may be only how the cards were listed, so they get no cross
    where another way to lay them would finish.
    """
    question = IS_CLAIM.get(claim or "", FINISHES_HAND)()
    wanted = WIDE_CLAIMS.get(claim or "", (claim,) if claim else tuple(FINISHES))
    shown = as_meant(shown, declared, rules)
    if claim in ("knock", "rummy") and (stray := unmeldable_cards(shown.cards, claim, rules)):
        row = CardRow(HAND, shown.cards, faults=frozenset(map(shown.cards.index, stray)))
        return Ruling(question, False, NEVER_MELDED(cards=stray).under(claim), (row,))
    allowed = settled_finishes(shown, wanted, rules)
    better = better_way(shown.cards, shown.groups, rules) if shown.groups else None
    if made := next((finish for finish in allowed.values() if finish.key in wanted), None):
        best, *others = allowed.values()
        rows, notes = finish_rows(best, rules), _finish_notes(best, rules)
        if lesser := [Label(FINISHES[other.key]) for other in others if other.key != "knock"]:
            notes = (GREATEST(others=lesser), *notes)
        counts_as = (best.reason,) if best is not made else ()
        return Ruling(question, True, made.reason, rows, notes, better, counts_as)

    if allowed and not better:
        other = next(iter(allowed.values()))
        why = OTHER_FINISH(finish=other.reason).under(other.key)
        better = BetterLayout(why, finish_rows(other, rules), _finish_notes(other, rules))
    if not {"knock", "rummy"} & set(wanted):
        tries = (judge_special(key, shown.cards, rules) for key in wanted)
        nearest = min(tries, key=lambda whole: len(whole.faults) or HAND_SIZE)
        row = CardRow.of(HAND, nearest, with_reason=False)
        return Ruling(question, False, nearest.reason, (row,), better=better)
    layout = layout_of(shown, rules)
    if shown.groups:
        rows = declared_rows(shown.groups, rules)
    else:
        rows = layout_rows(layout, rules, loose_at_fault=True)
    if fault := _faulty_meld(shown, layout, rules):
        why, *more_reasons = no_meld(fault), fault.reason, *[NEITHER()] * (not claim)
    else:
        why, more_reasons = why_not(claim or "knock", shown, rules), []
    more = (*more_reasons, *[LEFT(count=layout.deadwood)] * bool(layout.loose))
    if better and set(wanted) & set(finishes(ShownCards(shown.cards), rules)):
        if not declared and not fault:
            return Ruling(question, None, NOT_AS_LAID(), rows, better=better, more=(why, *more))
        lead = False if declared else None
        return Ruling(question, lead, why, rows, better=better, more=(*more, NOT_AS_LAID()))
    return Ruling(question, False, why, rows, better=better, more=more)


def _faulty_meld(shown: ShownCards, layout: Layout, rules: BuliRules) -> Meld | None:
    """A declared group that is no meld, or loose cards typed in a row that look meant as one."""
    if shown.groups:
        tries = meant_as_melds(shown.groups, rules)
    else:
        rows = [
            tuple(row) for loose, row in groupby(shown.cards, layout.loose.__contains__) if loose
        ]
        # A card to knock on may stand at either end.
        rows += [part for row in rows if len(row) > SMALLEST_MELD for part in (row[:-1], row[1:])]
        near = (
            row for row in rows if SMALLEST_MELD <= len(row) <= len(SUITS) and is_nearly_a_meld(row)
        )
        tries = [judge_meld(row, rules) for row in near if len(layout.loose) <= len(row) + 1]
    return next((meld for meld in tries if not meld.kind), None)


def rule_turned_up(held: Cards, turned_up: Card, first_round: bool, rules: BuliRules) -> Ruling:
    """Rule on whether the turned-up card completes a flush, in place of any one held card."""
    tries = [
        (card, key, judge_special(key, (*without(held, card), turned_up), rules))
        for key in sorted(FLUSHES, key=lambda key: -rules.bonus(key))
        for card in sorted(set(held), reverse=True)
    ]
    made = next(((card, key, whole) for card, key, whole in tries if whole.kind), None)
    if made and not first_round:
        card, key, whole = made
        finish = Finish(key, whole.reason, whole=whole)
        place = len(whole.cards) - 1 - whole.cards[::-1].index(turned_up)
        rows = (
            replace(finish_rows(finish, rules)[0], chosen=frozenset({place})),
            CardRow(Label(N_("In place of")), (card,)),
        )
        notes = _finish_notes(finish, rules)
        return Ruling(MAY_COMPLETE(), True, COMPLETES(), rows, notes, more=(whole.reason,))
    no = partial(Ruling, MAY_COMPLETE(), False)
    turned = CardRow(Label(N_("Turned up")), (turned_up,))
    if first_round:
        return no(NOT_YET(), (CardRow(HAND, held), replace(turned, faults=frozenset({0}))))
    # Say what is wrong with the flush that comes nearest.
    near = [whole for _, key, whole in tries if key != "royal_flush" and whole.faults]
    nearest = min(near, key=lambda whole: len(whole.faults), default=None)
    if nearest is None:
        return no(NO_FLUSH(), (CardRow(HAND, held), turned), (tries[0][2].reason,))
    flush = CardRow.of(Label(N_("Nearest flush")), nearest)
    return no(NO_FLUSH(), (CardRow(HAND, held), turned, flush), (ONLY_FLUSHES(),))


def _finish_notes(finish: Finish, rules: BuliRules) -> tuple[Reason, ...]:
    scores = SCORES(points=-finish.worth(rules)).under(finish.key)
    money = rules.money(rules.knock_units if finish.key == "knock" else rules.rummy_units)
    return (scores, EACH_PAYS(money=money)) if money.coins else (scores,)
