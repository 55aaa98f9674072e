"""Builds the entry that corrects an earlier one, and merges two phones' corrections of it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.hand import NOW_IN, NOW_OUT, Hand
from scorekeeper.rules.scoring.moves import Move


def instead_of(number: int, entry: dict[str, Any]) -> dict[str, Any]:
    return {"type": "correct", "entry": number, "with": entry.get("with", entry)}


def correction(game: Game, number: int, entry: dict[str, Any]) -> dict[str, Any]:
    """Whoever really played the hand may stay in it. Nobody else who is out may be added."""
    place = game.locate(number)
    if place and isinstance(was := place[0].move, Hand) and entry["type"] == Hand.TYPE:
        out = [name for name in was.dealt_in if not place[1].before.is_in(name)]
        entry = entry | ({"as_played": out} if out else {})
    return {"type": "correct", "entry": number, "with": entry}


def keep_as_played(game: Game, number: int) -> dict[str, Any] | None:
    """The correction that clears a hand's flags and changes no figure. None where none would."""
    slot, line = game.locate(number) or (None, None)
    if not (slot and line and line.counted and line.flags and isinstance(slot.move, Hand)):
        return None
    if not all(flag.phrase in (NOW_IN, NOW_OUT) for flag in line.flags):
        return None
    played = slot.move.dealt_in
    sat_out = tuple(name for name in line.before.players_in if name not in played)
    hand = replace(slot.move, sat_out=sat_out)
    return correction(game, number, hand.to_json())


class Merged(NamedTuple):
    move: dict[str, Any]  # with this phone's figure wherever both changed the same one
    clashes: bool
    adds_nothing: bool


def merge_correction(game: Game, number: int, mine: Move, seen: int) -> Merged | None:
    """None where the entry has been struck out, or has become another kind of entry."""
    base = next((r.old for r in game.records[seen:] if r.old and r.old.number == number), None)
    found = game.locate(number)
    if not base or not found or found[0].voided or found[0].move.TYPE != mine.TYPE:
        return None
    was, theirs, ours = (_flat(move.to_json(), game) for move in (base.move, found[0].move, mine))
    changed = [key for key in was | ours if was.get(key) != ours.get(key)]
    clashes = any(theirs.get(key) not in (was.get(key), ours.get(key)) for key in changed)
    merged = theirs | {key: ours[key] for key in changed if key in ours}
    merged = {key: value for key, value in merged.items() if key in ours or key not in changed}
    return Merged(_nested(merged, game), clashes, merged == theirs)


def _flat(move: Mapping[str, Any], game: Game) -> dict[tuple[str, ...], Any]:
    """Each figure under a key of its own, such as ("totals", "Anna")."""
    flat: dict[tuple[str, ...], Any] = {}
    for field, value in move.items():
        if field in game.game_type.hand.ABSENCES:
            flat |= {(field, name): True for name in value}
        elif isinstance(value, dict) and value:
            flat |= {(field, name): figure for name, figure in value.items()}
        else:
            flat[field,] = value
    return flat


def _nested(flat: Mapping[tuple[str, ...], Any], game: Game) -> dict[str, Any]:
    move = {key[0]: value for key, value in flat.items() if len(key) == 1}
    for (field, *name), value in flat.items():
        if field in game.game_type.hand.ABSENCES:
            move[field] = [*move.get(field, []), *name]
        elif name:
            move[field] = {**move.get(field, {}), name[0]: value}
    return move
