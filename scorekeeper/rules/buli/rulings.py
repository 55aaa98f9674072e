"""Rulings on buli cards: melds, finishes, deadwood, the card to throw and the turned-up card."""

from dataclasses import replace
from functools import partial
from itertools import groupby

from scorekeeper.rules.buli.count import NOT_TEN, checked_layout, sum_of_values, why_unsettled
from scorekeeper.rules.buli.finishes import (
    DECKS,
    FLUSHES,
    HAND_SIZE,
    Finish,
    as_declared,
    best_finish,
    finishes,
    judge_special,
    layout_of,
    why_not,
    without,
)
from scorekeeper.rules.buli.grouping import in_melds
from scorekeeper.rules.buli.house import FINISHES, SPECIAL_HANDS, BuliRules
from scorekeeper.rules.buli.melds import SMALLEST_MELD, judge_meld
from scorekeeper.rules.buli.solver import Layout, best_layout, card_value
from scorekeeper.rules.buli.suitless import settled_finishes
from scorekeeper.rules.cards.card import SUITS, Card
from scorekeeper.rules.cards.melds import Meld, as_kind, is_nearly_a_meld, what_they_make
from scorekeeper.rules.cards.notation import Cards, ShownCards, suitless
from scorekeeper.rules.cards.pack import check_pack
from scorekeeper.rules.reasons import N_, Ambiguous, Illegal, Label, Phrase, Reason, plural_phrase
from scorekeeper.rules.referee import IS_KIND, Better, CardRow, Ruling

HAND, LOOSE = Label(N_("Cards held")), Label(N_("Loose"))
TITLES = {"set": Label(N_("Set")), "run": Label(N_("Run")), None: Label(N_("Not a meld"))}

ADDS_UP = Phrase("buli.adds_up", "Deadwood: %(sum)s.", "deadwood")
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
NOT_A_MELD = Phrase("buli.melds.not_one", "%(cards)s is no meld.")
SOME_LEGAL = plural_phrase(
    "buli.melds.others", "%(count)s other group is a meld.", "%(count)s other groups are melds."
)
SUITS_DECIDE = Phrase("buli.melds.suits_decide", "That depends on the suits of %(cards)s.")
WHAT_DEADWOOD = Phrase("buli.deadwood.question", "What is the deadwood?")
AS_LAID = Phrase("buli.melds.as_laid", "As laid, the deadwood is %(total)s.", "declaring")
BETTER = Phrase("buli.better", "Laid like this, the deadwood is only %(total)s.", "deadwood")
BETTER_FINISH = Phrase("buli.better_finish", "Laid like this, the same cards finish.", "declaring")
LEAST = Phrase("buli.deadwood.least", "At best, the loose cards count %(sum)s.", "deadwood")
ALL_LOOSE = Phrase("buli.deadwood.loose", "These loose cards count %(sum)s.", "deadwood")
LOOSE_AS_LAID = Phrase(
    "buli.deadwood.as_laid", "As laid, the loose cards count %(sum)s.", "declaring"
)
NONE_LOOSE = Phrase("buli.deadwood.none", "Every card is melded.", "deadwood")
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
LEFT = Phrase("buli.finish.left", "The points left are %(total)s.", "deadwood")
OTHER_FINISH = Phrase("buli.finish.other", "The cards do finish another way. %(finish)s")
SCORES = Phrase("buli.finish.scores", "The finisher scores %(points)s.")
EACH_PAYS = Phrase("buli.finish.pays", "Each other player pays %(money)s.", "payments")
GREATEST = Phrase(
    "buli.finish.greatest",
    "The cards also allow %(others)s, but only the greatest bonus counts.",
    "special-hands",
)
WHICH_TO_THROW = Phrase("buli.discard.question", "Which of eleven cards should go?")
THROW = Phrase("buli.discard", "Throw %(card)s: the deadwood is then %(total)s.", "deadwood")
THROW_TO_FINISH = Phrase("buli.discard.finish", "Throw %(card)s, and finish. %(finish)s")
AS_GOOD = Phrase("buli.discard.as_good", "Any one of %(cards)s could go instead.", "turn")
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


def rule_melds(shown: ShownCards, rules: BuliRules, kind: str = "") -> Ruling:
    """Rule on each group, a faulty one first.

    With a `kind`, which is "set", "run" or "meld", the cards are said to be just one.
    """
    cards = shown.cards
    groups = (cards,) if kind else in_melds(shown, rules)
    melds = [as_kind(meld, kind, rules.ace_in_runs) for meld in _meant_as_melds(groups, rules)]
    faulty = [meld for meld in melds if not meld.kind]
    better = _better(cards, groups, rules)
    if len(groups) == 1:
        (meld,) = melds
        is_legal = meld.kind and not meld.if_suits
        rows = (CardRow.of(_title(meld), meld, with_reason=bool(is_legal)),)
        lead = None if meld.if_suits else bool(meld.kind)
        why = LEGAL[meld.kind or ""]() if is_legal else meld.reason
        return Ruling(IS_KIND.get(kind, IS_MELD)(), lead, why, rows, better=better)

    notes = []
    if len(cards) == HAND_SIZE and not suitless(cards):
        finish = best_finish(ShownCards(cards, groups), rules)
        notes = [finish.reason if finish else AS_LAID(total=as_declared(groups, rules).deadwood)]
    ruling = partial(
        Ruling, ARE_MELDS(), rows=_declared_rows(groups, rules), notes=tuple(notes), better=better
    )
    if faulty:
        legal = sum(bool(meld.kind) and not meld.if_suits for meld in melds)
        more = (faulty[0].reason, *[SOME_LEGAL(count=legal)] * bool(legal))
        return ruling(False, _no_meld(faulty[0]), more=more)
    if open_cards := [card for meld in melds if meld.if_suits for card in suitless(meld.cards)]:
        return ruling(None, SUITS_DECIDE(cards=open_cards))
    kind_of_all, *others = {meld.kind for meld in melds}
    return ruling(True, ALL_LEGAL[None if others else kind_of_all](count=len(melds)))


def rule_deadwood(shown: ShownCards, rules: BuliRules) -> Ruling:
    """The plain facts about any cards that a hand can hold: their melds, and what is left."""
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
        rows, better = _declared_rows(shown.groups, rules), _better(cards, shown.groups, rules)
        return Ruling(WHAT_DEADWOOD(), total, why, rows, better=better)
    notes = [LOOSE_JOKER(points=rules.joker_value)] if Card(0) in layout.loose else []
    more = what_they_make(judge_meld(cards, rules)) if len(cards) < 2 * SMALLEST_MELD else ()
    if len(cards) == HAND_SIZE and not bare and (finish := best_finish(shown, rules)):
        more = (finish.reason,)
    return Ruling(WHAT_DEADWOOD(), total, why, _layout_rows(layout, rules), tuple(notes), more=more)


def rule_finish(
    shown: ShownCards, claim: str | None, rules: BuliRules, *, declared: bool
) -> Ruling:
    """Whether ten cards finish, or finish as claimed. If not, why not, and the points left.

    Groups that are not `declared` may be only how the cards were listed, so they get no cross
    where another way to lay them would finish.
    """
    question = IS_CLAIM.get(claim or "", FINISHES_HAND)()
    wanted = WIDE_CLAIMS.get(claim or "", (claim,) if claim else tuple(FINISHES))
    in_order = ShownCards(shown.cards, in_melds(ShownCards(shown.cards), rules))
    if shown.groups and not declared and not suitless(shown.cards) and best_finish(in_order, rules):
        shown = ShownCards(shown.cards)  # "ah, as, ad, 6c 7c 8c…" lists melds, and splits none
    allowed = settled_finishes(shown, wanted, rules)
    better = _better(shown.cards, shown.groups, rules) if shown.groups else None
    if made := next((finish for finish in allowed.values() if finish.key in wanted), None):
        best, *others = allowed.values()
        rows, notes = _finish_rows(best, rules), _finish_notes(best, rules)
        if lesser := [Label(FINISHES[other.key]) for other in others if other.key != "knock"]:
            notes = (GREATEST(others=lesser), *notes)
        counts_as = (best.reason,) if best is not made else ()
        return Ruling(question, True, made.reason, rows, notes, better, counts_as)

    if allowed and not better:
        other = next(iter(allowed.values()))
        why = OTHER_FINISH(finish=other.reason).under(other.key)
        better = Better(why, _finish_rows(other, rules), _finish_notes(other, rules))
    if not {"knock", "rummy"} & set(wanted):
        tries = (judge_special(key, shown.cards, rules) for key in wanted)
        nearest = min(tries, key=lambda whole: len(whole.faults) or HAND_SIZE)
        row = CardRow.of(HAND, nearest, with_reason=False)
        return Ruling(question, False, nearest.reason, (row,), better=better)
    layout = layout_of(shown, rules)
    if shown.groups:
        rows = _declared_rows(shown.groups, rules)
    else:
        rows = _layout_rows(layout, rules, loose_at_fault=True)
    if fault := _faulty_meld(shown, layout, rules):
        why, *more_reasons = _no_meld(fault), fault.reason, *[NEITHER()] * (not claim)
    else:
        why, more_reasons = why_not(claim or "knock", shown, rules), []
    more = (*more_reasons, *[LEFT(total=layout.deadwood)] * bool(layout.loose))
    if better and set(wanted) & set(finishes(ShownCards(shown.cards), rules)):
        lead = False if declared else None
        return Ruling(question, lead, why, rows, better=better, more=(*more, NOT_AS_LAID()))
    return Ruling(question, False, why, rows, better=better, more=more)


def _faulty_meld(shown: ShownCards, layout: Layout, rules: BuliRules) -> Meld | None:
    """A declared group that is no meld, or loose cards typed in a row that look meant as one."""
    if shown.groups:
        tries = _meant_as_melds(shown.groups, rules)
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


def _no_meld(meld: Meld) -> Reason:
    return NOT_A_MELD(cards=meld.cards).under(meld.reason.rule)


def best_discards(cards: Cards, rules: BuliRules) -> list[Card]:
    """The cards of eleven whose going leaves the best finish, or else the least deadwood."""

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
    card, *as_good = best_discards(cards, rules)
    kept = without(cards, card)
    if finish := best_finish(ShownCards(kept), rules):
        why = THROW_TO_FINISH(card=card, finish=finish.reason).under(finish.key)
        rows = _finish_rows(finish, rules)
    else:
        layout = best_layout(kept, rules)
        why, rows = THROW(card=card, total=layout.deadwood), _layout_rows(layout, rules)
    thrown = CardRow(Label(N_("To throw")), (card,), chosen=frozenset({0}))
    notes = (AS_GOOD(cards=as_good),) if as_good else ()
    return Ruling(WHICH_TO_THROW(), None, why, (thrown, *rows), notes)


def rule_turned_up(held: Cards, turned_up: Card, first_round: bool, rules: BuliRules) -> Ruling:
    """The turned-up card may take the place of any one held card."""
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
            replace(_finish_rows(finish, rules)[0], chosen=frozenset({place})),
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


def _finish_rows(finish: Finish, rules: BuliRules) -> tuple[CardRow, ...]:
    if finish.layout:
        return _layout_rows(finish.layout, rules)
    assert finish.whole
    return (CardRow.of(HAND, finish.whole, with_reason=False),)


def _finish_notes(finish: Finish, rules: BuliRules) -> tuple[Reason, ...]:
    scores = SCORES(points=-finish.worth(rules)).under(finish.key)
    money = rules.money(rules.knock_units if finish.key == "knock" else rules.rummy_units)
    return (scores, EACH_PAYS(money=money)) if money.coins else (scores,)


def _loose_row(cards: Cards, rules: BuliRules) -> CardRow:
    return CardRow(LOOSE, cards, ADDS_UP(sum=sum_of_values(cards, rules)))


def _layout_rows(
    layout: Layout, rules: BuliRules, *, loose_at_fault: bool = False
) -> tuple[CardRow, ...]:
    melds = (judge_meld(cards, rules) for cards in layout.melds)
    rows = [CardRow.of(TITLES[meld.kind], meld, with_reason=False) for meld in melds]
    if layout.loose:
        faults = frozenset(range(len(layout.loose)) if loose_at_fault else ())
        rows.append(replace(_loose_row(layout.loose, rules), faults=faults))
    return tuple(rows)


def _title(meld: Meld) -> Label:
    return Label(N_("Cards")) if meld.if_suits else TITLES[meld.kind]


def _is_loose(group: Cards, groups: tuple[Cards, ...]) -> bool:
    """In a whole hand, one or two cards by themselves are loose cards, not a failed meld."""
    whole_hand = sum(map(len, groups)) == HAND_SIZE and max(map(len, groups)) >= SMALLEST_MELD
    return whole_hand and len(group) < SMALLEST_MELD


def _meant_as_melds(groups: tuple[Cards, ...], rules: BuliRules) -> list[Meld]:
    return [judge_meld(group, rules) for group in groups if not _is_loose(group, groups)]


def _declared_rows(groups: tuple[Cards, ...], rules: BuliRules) -> tuple[CardRow, ...]:
    """The faulty groups, then the melds, then the loose cards."""
    melds = sorted(_meant_as_melds(groups, rules), key=lambda meld: bool(meld.kind))
    rows = [CardRow.of(_title(m), m, with_reason=m.if_suits or not m.kind) for m in melds]
    loose = tuple(card for group in groups if _is_loose(group, groups) for card in group)
    return (*rows, _loose_row(loose, rules)) if loose else tuple(rows)


def _better(cards: Cards, groups: tuple[Cards, ...], rules: BuliRules) -> Better | None:
    """How the declared cards are laid for a better finish or less deadwood, if they can be."""
    if len(cards) > HAND_SIZE + 1 or suitless(cards):
        return None
    if len(cards) == HAND_SIZE and (finish := best_finish(ShownCards(cards), rules)):
        laid = best_finish(ShownCards(cards, groups), rules)
        if laid and laid.worth(rules) >= finish.worth(rules):
            return None
        return Better(BETTER_FINISH(), _finish_rows(finish, rules), (finish.reason,))
    best = best_layout(cards, rules)
    if best.deadwood >= as_declared(groups, rules).deadwood:
        return None
    return Better(BETTER(total=best.deadwood), _layout_rows(best, rules))
