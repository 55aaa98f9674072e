"""Compares two versions of a hand, player by player."""

from contextlib import suppress
from typing import NamedTuple

from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import REASON_LABELS, Adjust, Move, PlayerMove


class Figure(NamedTuple):
    """One player's part of a hand. `mark` is the label for ending it, or for an absence."""

    total: int | str | None
    mark: str | None


Figures = dict[str, Figure]


def figures_of(move: Move, rules: HouseRules) -> Figures:
    """Of a hand, or of any other move that is lined up with hands."""
    if isinstance(move, Hand):
        return _of_hand(move, rules)
    if isinstance(move, Adjust):
        return {move.player: Figure(move.points, REASON_LABELS.get(move.reason))}
    return {move.player if isinstance(move, PlayerMove) else "": Figure(None, move.LABEL)}


def _of_hand(hand: Hand, rules: HouseRules) -> Figures:
    """Cards count as their total, so that a hand is the same however it was typed."""
    with suppress(Refusal):
        hand = hand.with_cards_counted(rules)
    marks = {name: label for key, label in hand.ABSENCES.items() for name in getattr(hand, key)}
    finish = getattr(hand, hand.FINISH_FIELD) if hand.FINISH_FIELD else ""
    marks[hand.ended_by] = hand.finish_choices(rules).get(finish, hand.ENDED_BY_LABEL)
    totals: dict[str, int | str] = {**hand.cards, **hand.totals}
    return {name: Figure(totals.get(name), marks.get(name)) for name in totals | marks}


def differing(one: Figures, other: Figures) -> set[str]:
    return {name for name in one | other if one.get(name) != other.get(name)}
