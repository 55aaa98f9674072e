"""Saves one entry to a game: once, stamped, and never over another phone's."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from scorekeeper.ledger.winnings import ending_line
from scorekeeper.play.conflicts import Conflict, describe_conflict
from scorekeeper.play.corrections import instead_of, merge_correction
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.changes import AmendmentEffects, changes
from scorekeeper.rules.deals import is_lined_up
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.moves import OpeningTotals
from scorekeeper.store import ConflictError, Store, StoredGame


class Submission(NamedTuple):
    """What a form says about itself, beside what was typed into it."""

    seen: int  # the version of the game that it was filled in against
    key: str  # the same on a second try, which is then harmless
    confirmed: bool = False  # its consequences have been shown and agreed to
    replace: int | None = None  # the conflicting entry that it is to stand instead of
    overrule: int | None = None  # the clashing correction that it is to win over


class QueuedMove(NamedTuple):
    """A hand, false call, buy-back or join that has waited on a phone."""

    entry: dict[str, Any]
    key: str
    at: datetime  # when Save was tapped
    # Where it differs from a saved hand: "saved", "mine" or "both". Alone, "saved" leaves it out.
    choice: str | None = None
    changed: bool = False  # on the phone, perhaps after it had first been sent


class Accepted(NamedTuple):
    """The game after the write, and the entry's number in it."""

    stored: StoredGame
    number: int


class NeedsConfirmation(NamedTuple):
    """It would change who is out or who won. Nothing has been saved."""

    changes: AmendmentEffects


Outcome = Accepted | Conflict | NeedsConfirmation


def save(store: Store, visit: GameVisit, entry: dict[str, Any], sent: Submission) -> Outcome:
    """Raises the rules' `Refusal`."""
    if sent.replace:
        entry = instead_of(sent.replace, entry)
    elif entry["type"] == "correct" and (rival := visit.game.find_conflict(entry, sent.seen)):
        game = visit.game
        merged = merge_correction(game, entry["entry"], game.read_move(entry["with"]), sent.seen)
        if merged and merged.adds_nothing:
            return Accepted(visit.stored, rival)
        if merged:
            entry, sent = entry | {"with": merged.move}, sent._replace(seen=rival)
            if merged.clashes and sent.overrule != rival:
                return describe_conflict(game, rival, entry)._replace(merged=True)
    if not sent.confirmed and (changed := _changes_to_confirm(visit.game, entry, sent.seen)):
        return NeedsConfirmation(changed)
    stamped = _stamps(visit, entry) | entry
    try:
        saved = store.entries.append(visit.id, stamped, seen=sent.seen, key=sent.key)
    except ConflictError as error:
        if _reported_twice(error.stored.game, error.number, entry):
            return Accepted(error.stored, error.number)
        return describe_conflict(error.stored.game, error.number, entry)
    return Accepted(saved.stored, saved.number)


def under_present_names(entry: dict[str, Any], then: Game, now: Game) -> dict[str, Any]:
    """Someone may have been renamed while the form was open."""
    names = dict(zip(then.names, now.names, strict=False))
    if entry["type"] not in now.game_type.moves or all(old == new for old, new in names.items()):
        return entry
    return now.game_type.read_move(FieldReader(entry, lambda name: names.get(name, name))).to_json()


def _reported_twice(game: Game, rival: int, entry: dict[str, Any]) -> bool:
    """Is the rival this very move from another phone, of a kind that happens only once?"""
    added = game.records[rival - 1].added
    if not (added and entry["type"] == added.move.TYPE and is_lined_up(added.move)):
        return False
    return game.read_move(entry) == added.move


def _changes_to_confirm(game: Game, entry: dict[str, Any], seen: int) -> AmendmentEffects | None:
    if _rewrites_the_past(game, entry) and not game.find_conflict(entry, seen):
        # A refusal is left to the store, which knows whether this is a second try of a saved entry.
        with suppress(Refusal):
            changed = changes(game, game.add(entry))
            return changed if changed.consequences else None
    return None


def _rewrites_the_past(game: Game, entry: dict[str, Any]) -> bool:
    if entry["type"] == "undo":
        return bool(entry["entry"] != game.version)  # the latest entry is undone in one tap
    return entry["type"] not in game.game_type.moves or entry.get("from") == "start"


def _stamps(visit: GameVisit, entry: Mapping[str, Any]) -> dict[str, object]:
    at = datetime.now(UTC).isoformat(timespec="seconds")
    stamps = {"at": at, "by": visit.seat, "paid": _cash_moves(visit, entry)}
    return {key: value for key, value in stamps.items() if value}


def _cash_moves(visit: GameVisit, entry: Mapping[str, Any]) -> bool:
    """Is this entry's cash handed over at once? A correction is a new balance instead."""
    game = visit.game
    if entry["type"] == "undo":
        return entry["entry"] == game.version > 0 and game.records[-1].paid
    move = game.game_type.moves.get(entry["type"])
    if not (move and (move.IS_PLAY or move is OpeningTotals) and visit.table.pays_as_it_goes):
        return False
    # Reopening a game hands its prize back, unless that has yet to be paid.
    if game.state.over and not game.records[ending_line(game.lines).number - 1].paid:
        return False
    return bool(game.state.currency)
