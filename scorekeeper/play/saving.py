"""Saves one entry to a game, unless it conflicts with another phone's or needs confirming."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from scorekeeper.ledger.winnings import ending_line
from scorekeeper.play.conflicts import Conflict, describe_conflict
from scorekeeper.play.corrections import merge_correction, replacement_for
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.changes import AmendmentEffects, changes
from scorekeeper.rules.deals import order_matters
from scorekeeper.rules.fields import FieldReader
from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.scoring.moves import OpeningTotals
from scorekeeper.store import ConflictError, Store, StoredGame


class Submission(NamedTuple):
    """A form's hidden fields, which make saving it safe beside other phones and on a second try."""

    seen: int  # the version of the game that it was filled in against
    key: str  # the same on a second try, which is then harmless
    confirmed: bool = False  # the player has seen its consequences, and agreed
    # These two answer a `Conflict`, and each is the number of the other phone's entry.
    replace: int | None = None  # this move takes that one's place
    overrule: int | None = None  # this correction wins where both changed the same figure


class Accepted(NamedTuple):
    """The entry is in the log. `stored` is the game with it, and `number` its place there."""

    stored: StoredGame
    number: int


class NeedsConfirmation(NamedTuple):
    """Nothing was saved, since the entry would change who is out or who won."""

    changes: AmendmentEffects


Outcome = Accepted | Conflict | NeedsConfirmation


def save_entry(store: Store, visit: GameVisit, entry: dict[str, Any], sent: Submission) -> Outcome:
    """Save an entry, or return the question that the player has to answer first.

    That is a `Conflict` if another phone has saved the same thing, and `NeedsConfirmation` if the
    entry would change what has already happened. Raises `Refusal` if the rules do not allow it.
    """
    game = visit.game
    if sent.replace:
        entry = replacement_for(sent.replace, entry)
    elif entry["type"] == "correct" and (rival := game.find_conflict(entry, sent.seen)):
        # Another phone has corrected the same entry, as entry number `rival`. The two corrections
        # become one, and the player is asked only where both changed the same figure.
        merged = merge_correction(game, entry["entry"], game.read_move(entry["with"]), sent.seen)
        if merged:
            if merged.adds_nothing:
                return Accepted(visit.stored, rival)
            entry = entry | {"with": merged.move}
            if merged.clashes and sent.overrule != rival:
                return describe_conflict(game, rival, entry)._replace(merged=True)
            sent = sent._replace(seen=rival)

    if not sent.confirmed and (effects := _effects_to_confirm(game, entry, sent.seen)):
        return NeedsConfirmation(effects)

    stamped = _stamps(visit, entry) | entry  # a queued entry has its own time, which wins
    try:
        saved = store.entries.append(visit.id, stamped, seen=sent.seen, key=sent.key)
    except ConflictError as error:
        if _is_same_move(error.stored.game, error.number, entry):
            return Accepted(error.stored, error.number)
        return describe_conflict(error.stored.game, error.number, entry)
    return Accepted(saved.stored, saved.number)


def with_current_names(entry: dict[str, Any], then: Game, now: Game) -> dict[str, Any]:
    """Return an entry with its players' names as they are `now`.

    Its form was drawn from the game as it was `then`, and someone may have been renamed since.
    """
    names = dict(zip(then.names, now.names, strict=False))
    if entry["type"] not in now.game_type.moves or all(old == new for old, new in names.items()):
        return entry
    return now.game_type.read_move(FieldReader(entry, lambda name: names.get(name, name))).to_json()


def _is_same_move(game: Game, rival: int, entry: dict[str, Any]) -> bool:
    """Return whether another phone has saved this very move, of a kind that happens once."""
    added = game.records[rival - 1].added
    if not (added and entry["type"] == added.move.TYPE and order_matters(added.move)):
        return False
    return game.read_move(entry) == added.move


def _effects_to_confirm(game: Game, entry: dict[str, Any], seen: int) -> AmendmentEffects | None:
    """Return what an entry would change about the past, or None if there is nothing to confirm."""
    if _rewrites_the_past(game, entry) and not game.find_conflict(entry, seen):
        # A refusal is left to the store, which knows whether this is a second try of a saved entry.
        with suppress(Refusal):
            effects = changes(game, game.add(entry))
            return effects if effects.consequences else None
    return None


def _rewrites_the_past(game: Game, entry: dict[str, Any]) -> bool:
    """Return whether the entry changes how earlier hands are scored."""
    if entry["type"] == "undo":
        return bool(entry["entry"] != game.version)  # the latest entry is undone in one tap
    return entry["type"] not in game.game_type.moves or entry.get("from") == "start"


def _stamps(visit: GameVisit, entry: Mapping[str, Any]) -> dict[str, object]:
    """Return the fields that say when an entry was saved, by whom, and whether it was paid."""
    at = datetime.now(UTC).isoformat(timespec="seconds")
    stamps = {"at": at, "by": visit.seat, "paid": _is_paid_at_once(visit, entry)}
    return {key: value for key, value in stamps.items() if value}


def _is_paid_at_once(visit: GameVisit, entry: Mapping[str, Any]) -> bool:
    """Return whether the entry's cash changes hands now, as at a table that pays as it goes.

    A correction's never does. It changes what is owed instead.
    """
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
