"""Builds the entry that corrects an earlier one, and merges two phones' corrections of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.hand import NOW_IN, NOW_OUT, Hand
from scorekeeper.rules.scoring.moves import Move


def replacement_for(number: int, entry: dict[str, Any]) -> dict[str, Any]:
    """Return the correction that puts `entry`, or the move that it carries, in entry `number`."""
    return {"type": "correct", "entry": number, "with": entry.get("with", entry)}


def correction(game: Game, number: int, entry: dict[str, Any]) -> dict[str, Any]:
    """Return the entry that corrects entry `number` to `entry`.

    An earlier correction may have put out someone who played in this hand. They are listed under
    `as_played`, which lets them stay in it. Nobody else who is out may be added.
    """
    slot, line = game.locate(number) or (None, None)
    if slot and line and isinstance(slot.move, Hand) and entry["type"] == Hand.TYPE:
        out = [name for name in slot.move.dealt_in if not line.before.is_in(name)]
        if out:
            entry = entry | {"as_played": out}
    return {"type": "correct", "entry": number, "with": entry}


def keep_as_played(game: Game, number: int) -> dict[str, Any] | None:
    """Return the correction that accepts a flagged hand as it was played, with the same figures.

    Returns None unless every flag is about who was in the game at the time.
    """
    slot, line = game.locate(number) or (None, None)
    if not (slot and line and line.counted and line.flags and isinstance(slot.move, Hand)):
        return None
    if not all(flag.phrase in (NOW_IN, NOW_OUT) for flag in line.flags):
        return None
    played = slot.move.dealt_in
    sat_out = tuple(name for name in line.before.players_in if name not in played)
    hand = replace(slot.move, sat_out=sat_out)
    return correction(game, number, hand.to_json())


class MergedCorrection(NamedTuple):
    """Two phones' corrections of one move, as one."""

    move: dict[str, Any]  # with this phone's figure wherever both changed the same one
    clashes: bool  # they changed one figure in two ways
    adds_nothing: bool  # the other phone has made all of this one's changes


def merge_correction(game: Game, number: int, mine: Move, seen: int) -> MergedCorrection | None:
    """Merge this phone's correction of entry `number` with those saved since version `seen`.

    It is a three-way merge, figure by figure, from the move that this phone saw. Returns None if
    the entry has since been struck out, or has become another kind of move.
    """
    corrected = (record.old for record in game.records[seen:] if record.old)
    original = next((slot for slot in corrected if slot.number == number), None)
    current, _ = game.locate(number) or (None, None)
    if not original or not current or current.voided or current.move.TYPE != mine.TYPE:
        return None
    base = _flatten(original.move.to_json(), game)
    theirs = _flatten(current.move.to_json(), game)
    ours = _flatten(mine.to_json(), game)

    merged, clashes = dict(theirs), False
    for key in base | ours:
        if base.get(key) == ours.get(key):
            continue
        if theirs.get(key) not in (base.get(key), ours.get(key)):
            clashes = True
        if key in ours:
            merged[key] = ours[key]
        else:
            merged.pop(key, None)
    return MergedCorrection(_unflatten(merged, game), clashes, adds_nothing=merged == theirs)


def _flatten(move: Mapping[str, Any], game: Game) -> dict[tuple[str, ...], Any]:
    """Return a move's JSON with each figure under a key of its own, such as ("totals", "Anna")."""
    flat: dict[tuple[str, ...], Any] = {}
    for field, value in move.items():
        if field in game.game_type.hand.ABSENCES:
            flat |= {(field, name): True for name in value}
        elif isinstance(value, dict) and value:
            flat |= {(field, name): figure for name, figure in value.items()}
        else:
            flat[field,] = value
    return flat


def _unflatten(flat: Mapping[tuple[str, ...], Any], game: Game) -> dict[str, Any]:
    """Undo `_flatten`."""
    move = {key[0]: value for key, value in flat.items() if len(key) == 1}
    for (field, *name), value in flat.items():
        if field in game.game_type.hand.ABSENCES:
            move[field] = [*move.get(field, []), *name]
        elif name:
            move[field] = {**move.get(field, {}), name[0]: value}
    return move
