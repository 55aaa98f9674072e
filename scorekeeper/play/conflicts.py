"""Two phones have entered the same thing: both versions, and what each way out would change."""

from typing import Any, NamedTuple

from scorekeeper.play.figures import Figures, figures_of
from scorekeeper.rules.changes import changes
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import Record
from scorekeeper.rules.reasons import Phrase, Reason, Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import Move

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


def instead_of(number: int, entry: dict[str, Any]) -> dict[str, Any]:
    return {"type": "correct", "entry": number, "with": entry.get("with", entry)}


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
