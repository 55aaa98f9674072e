"""Compares two phones' versions of one move, and describes the ways to settle a conflict."""

from contextlib import suppress
from typing import Any, NamedTuple

from scorekeeper.play.corrections import instead_of
from scorekeeper.rules.changes import changes
from scorekeeper.rules.game import Game
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.log.records import Record
from scorekeeper.rules.reasons import Phrase, Reason, Refusal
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


TAKE_BACK = Phrase("decide.take_back", "Take it back.")


class ConflictOption(NamedTuple):
    """What a way out would change, or why it is closed."""

    consequences: list[Reason]
    refused: Reason | None


class Conflict(NamedTuple):
    """`rival` was saved first, and nothing else has been. Only a new entry can be added too."""

    rival: Record
    hand: int | None
    theirs: Figures | Reason
    mine: Figures | Reason
    replacing: ConflictOption
    adding: ConflictOption | None = None
    inserting: ConflictOption | None = None  # before the rival
    merged: bool = False  # `mine` has the rival's other corrections in it


def describe_conflict(game: Game, number: int, entry: dict[str, Any]) -> Conflict:
    rival = game.records[number - 1]
    assert rival.new
    slot, line = game.locate(rival.new.number) or (rival.new, None)
    hand, move = line.hand if line else None, entry.get("with", entry)
    is_move = move["type"] in game.game_type.moves
    mine = _describe(game, game.read_move(move)) if is_move else TAKE_BACK()
    theirs = (
        _describe(game, slot.move) if is_move and not slot.voided else rival.describe(game.rules)
    )
    if entry["type"] != "insert" and entry["type"] not in game.game_type.moves:
        return Conflict(rival, hand, theirs, mine, _option(game, entry))
    ways = (
        instead_of(slot.number, entry),
        entry,
        {"type": "insert", "before": slot.number, "with": move},
    )
    replacing, adding, inserting = (_option(game, way) for way in ways)
    return Conflict(rival, hand, theirs, mine, replacing, adding, inserting if hand else None)


def _describe(game: Game, move: Move) -> Figures | Reason:
    if isinstance(move, Hand):
        return figures_of(move, game.rules)
    return move.describe_under(game.rules)


def _option(game: Game, entry: dict[str, Any]) -> ConflictOption:
    try:
        return ConflictOption(changes(game, game.add(entry)).consequences, None)
    except Refusal as refusal:
        return ConflictOption([], refusal.reason)
