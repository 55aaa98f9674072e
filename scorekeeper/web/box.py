"""The referee's box, which the referee and the rulebook both show."""

from collections.abc import Mapping
from typing import Any

from scorekeeper.rules.box import ask
from scorekeeper.rules.cards.notation import LONGEST_TEXT
from scorekeeper.web.rules_in_use import RulesInUse


def typed_text(text: str) -> str:
    """One character over the limit is kept, so that the refusal can say what is wrong."""
    return text.replace("\r\n", "\n").strip()[: LONGEST_TEXT + 1]


def box_values(in_use: RulesInUse, text: str, picked: Mapping[str, str]) -> dict[str, Any]:
    """For the templates. `picked` may name a question as `q`, or the rulebook's as `faq`."""
    text, state = typed_text(text), in_use.visit.game.state if in_use.visit else None
    answer = None
    if text:
        question, faq = picked.get("q"), picked.get("faq")
        game_type, rules = in_use.game_type, in_use.rules
        answer = ask(game_type, rules, text, state=state, question=question, faq=faq)
    return {
        "in_use": in_use,
        "visit": in_use.visit,
        "text": text,
        "answer": answer,
        "longest": LONGEST_TEXT,
    }
