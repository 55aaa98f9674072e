"""Finds, by its key, a queued move that was saved without its phone hearing so."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from scorekeeper.play.saving import Accepted, QueuedMove, Submission, save
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.replay import Slot
from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Store


def catch_up(
    store: Store, visit: GameVisit, queue: Sequence[QueuedMove], seen: int
) -> tuple[GameVisit, list[int]]:
    """Correct any move that was changed on the phone after it had arrived.

    Also gives the places of those that arrived and were undone since, which must not come back.
    """
    arrived, undone = _arrived(store, visit, [move.key for move in queue], seen), []
    for place, queued in enumerate(queue):
        if not (slot := arrived.get(queued.key)):
            continue
        with suppress(Refusal):  # it is then lined up against its own first version
            as_sent = visit.game.read_move(queued.entry) == slot.move
            if as_sent and not _stands(visit.game, slot):
                undone.append(place)
            elif queued.changed and not as_sent and _stands(visit.game, slot):
                once = Submission(visit.game.version, queued.key, True, replace=slot.number)
                if isinstance(outcome := save(store, visit, queued.entry, once), Accepted):
                    visit = replace(visit, stored=outcome.stored)
    return visit, undone


def withdraw(store: Store, visit: GameVisit, sent: Submission) -> None:
    """Strike out the move with this key, if it arrived before its phone removed it."""
    for slot in _arrived(store, visit, [sent.key], sent.seen).values():
        if _stands(visit.game, slot):
            once = Submission(visit.game.version, sent.key, confirmed=True)
            save(store, visit, {"type": "void", "entry": slot.number}, once)


def _arrived(store: Store, visit: GameVisit, keys: Sequence[str], seen: int) -> dict[str, Slot]:
    """The moves that were saved with these keys, as they were sent."""
    numbers = store.entries.saved_with(visit.id, keys, seen=seen)
    records = {
        key: visit.game.records[n - 1] for key, n in numbers.items() if n <= visit.game.version
    }
    return {key: record.new for key, record in records.items() if record.new and not record.old}


def _stands(game: Game, slot: Slot) -> bool:
    found = game.locate(slot.number)
    return found is not None and not found[0].voided
