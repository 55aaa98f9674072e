"""What `scorekeeper referee yaniv` says of one line of cards."""

from scorekeeper.rules.cards.notation import read_shown
from scorekeeper.rules.cards.pack import check_pack
from scorekeeper.rules.referee import Assessment
from scorekeeper.rules.yaniv.count import hand_value
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.questions import rule_call, rule_throw
from scorekeeper.rules.yaniv.throws import judge_throw


def assess(text: str, rules: YanivRules) -> Assessment:
    cards = read_shown(text).cards
    check_pack(cards, rules.decks)
    call = rule_call(cards, rules)
    facts = {"cards": cards, "total": hand_value(cards, rules), "may_call": call.ok}
    throw = judge_throw(cards, rules)
    if throw.if_suits:
        # The total stands, though only their suits could make these cards a run.
        return Assessment((call,), facts | {"throw": None, "reason": throw.reason})
    thrown = {"throw": throw.kind, "reason": throw.reason, **throw.facts()}
    return Assessment((call, rule_throw(cards, rules)), facts | thrown)
