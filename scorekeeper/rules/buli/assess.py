"""What `scorekeeper referee buli` says of one line of cards."""

from scorekeeper.rules.buli import rulings
from scorekeeper.rules.buli.count import ordered_melds
from scorekeeper.rules.buli.finishes import DECKS, HAND_SIZE, as_declared, best_finish, without
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import judge_meld
from scorekeeper.rules.buli.solver import best_layout
from scorekeeper.rules.cards.notation import Cards, ShownCards, read_shown
from scorekeeper.rules.cards.pack import check_pack
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.referee import Assessment

NO_HAND = Phrase(
    "buli.no_hand",
    "That is %(given)s cards, and a hand holds eleven at most. Put / between declared melds.",
    "deal",
)


def assess(text: str, rules: BuliRules) -> Assessment:
    shown = read_shown(text, suits=True)
    cards = shown.cards
    check_pack(cards, DECKS)
    facts: dict[str, object] = {"cards": cards}
    if shown.groups or len(cards) < HAND_SIZE:
        groups = shown.groups or (cards,)
        facts["declared"] = [_declared(group, rules) for group in groups]
        if len(cards) == HAND_SIZE:
            facts |= _hand(cards, rules)
            facts["declared_deadwood"] = as_declared(groups, rules).deadwood
        return Assessment((rulings.rule_melds(ShownCards(cards, groups), rules),), facts)
    if len(cards) == HAND_SIZE:
        return Assessment((rulings.rule_deadwood(shown, rules),), facts | _hand(cards, rules))
    if len(cards) == HAND_SIZE + 1:
        card = rulings.best_discards(cards, rules)[0]
        facts |= {"discard": card, **_hand(without(cards, card), rules)}
        return Assessment((rulings.rule_discard(cards, rules),), facts)
    raise Illegal(NO_HAND(given=len(cards)))


def _declared(group: Cards, rules: BuliRules) -> dict[str, object]:
    meld = judge_meld(group, rules)
    legal = meld.kind is not None
    return {"cards": group, "legal": legal, "kind": meld.kind, "reason": meld.reason} | meld.facts()


def _hand(cards: Cards, rules: BuliRules) -> dict[str, object]:
    layout, finish = best_layout(cards, rules), best_finish(ShownCards(cards), rules)
    return {
        "deadwood": layout.deadwood,
        "melds": ordered_melds(layout, rules),
        "loose": layout.loose,
        "finish": finish.key if finish else None,
    }
