"""Compares two phones' versions of one move, and describes the ways to settle a conflict."""

from contextlib import suppress
from typing import Any, NamedTuple

from scorekeeper.play.corrections import replacement_for
from scorekeeper.rules.changes import changes
from scorekeeper.rules.game import Game
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.log.records import Record
from scorekeeper.rules.reasons import Phrase, Reason, Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import REASON_LABELS, Adjust, Move, PlayerMove


class PlayerFigure(NamedTuple):
    """One player's part of a hand. `mark` is the label for ending it, or for an absence."""

    total: int | str | None
    mark: str | None


Figures = dict[str, PlayerFigure]


def figures_of(move: Move, rules: HouseRules) -> Figures:
    """Return each player's part in a move, so that two versions of it can be compared."""
    if isinstance(move, Hand):
        return _figures_of_hand(move, rules)
    if isinstance(move, Adjust):
        return {move.player: PlayerFigure(move.points, REASON_LABELS.get(move.reason))}
    player = move.player if isinstance(move, PlayerMove) else ""
    return {player: PlayerFigure(None, move.LABEL)}


def _figures_of_hand(hand: Hand, rules: HouseRules) -> Figures:
    """Return a hand's figures. Cards count as their total, however the hand was typed."""
    with suppress(Refusal):
        hand = hand.with_cards_counted(rules)
    marks = {name: label for key, label in hand.ABSENCES.items() for name in getattr(hand, key)}
    finish = getattr(hand, hand.FINISH_FIELD) if hand.FINISH_FIELD else ""
    marks[hand.ended_by] = hand.finish_choices(rules).get(finish, hand.ENDED_BY_LABEL)
    totals: dict[str, int | str] = {**hand.cards, **hand.totals}
    return {name: PlayerFigure(totals.get(name), marks.get(name)) for name in totals | marks}


def differing_players(one: Figures, other: Figures) -> set[str]:
    """Return the players whose figures differ between two versions."""
    return {name for name in one | other if one.get(name) != other.get(name)}


TAKE_BACK = Phrase("decide.take_back", "Take it back.")


class ConflictOption(NamedTuple):
    """One way to settle a conflict: what it would change, or why the rules refuse it."""

    consequences: list[Reason]
    refused: Reason | None


class Conflict(NamedTuple):
    """Another phone saved `rival` first, so this phone's entry was not saved.

    `theirs` and `mine` are the two versions, and `hand` is the hand's number. This phone's can
    replace the other. If it is a new move, it can also be added after it or inserted before it.
    """

    rival: Record
    hand: int | None
    theirs: Figures | Reason
    mine: Figures | Reason
    replacing: ConflictOption
    adding: ConflictOption | None = None
    inserting: ConflictOption | None = None  # before the rival
    merged: bool = False  # `mine` has the rival's other corrections in it


def describe_conflict(game: Game, number: int, entry: dict[str, Any]) -> Conflict:
    """Describe the conflict between the saved entry `number` and `entry`, which is not saved."""
    rival = game.records[number - 1]
    assert rival.new
    slot, line = game.locate(rival.new.number) or (rival.new, None)
    hand = line.hand if line else None
    move = entry.get("with", entry)  # a correction or an insertion carries its move
    is_move = move["type"] in game.game_type.moves
    mine = _describe(game, game.read_move(move)) if is_move else TAKE_BACK()
    if is_move and not slot.voided:
        theirs = _describe(game, slot.move)
    else:
        theirs = rival.describe(game.rules)

    is_new_move = entry["type"] == "insert" or entry["type"] in game.game_type.moves
    if not is_new_move:
        return Conflict(rival, hand, theirs, mine, replacing=_try_option(game, entry))
    inserted = {"type": "insert", "before": slot.number, "with": move}
    return Conflict(
        rival,
        hand,
        theirs,
        mine,
        replacing=_try_option(game, replacement_for(slot.number, entry)),
        adding=_try_option(game, entry),
        inserting=_try_option(game, inserted) if hand else None,
    )


def _describe(game: Game, move: Move) -> Figures | Reason:
    """Return a hand as its figures, and any other move as a sentence."""
    if isinstance(move, Hand):
        return figures_of(move, game.rules)
    return move.describe_under(game.rules)


def _try_option(game: Game, entry: dict[str, Any]) -> ConflictOption:
    """Play an entry without saving it, and return what it changes or why it is refused."""
    try:
        return ConflictOption(changes(game, game.add(entry)).consequences, None)
    except Refusal as refusal:
        return ConflictOption([], refusal.reason)
