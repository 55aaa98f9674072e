"""Saves what a phone has queued, without repeating anything that has been saved already.

A phone puts each hand, false call, buy-back and join in a queue, and posts all that waits there.
With a good connection that is one move. After an outage it may be many, and other phones may have
saved some of the same. `queue_order.py` then works out which. A move's *place* is its index in the
queue.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from scorekeeper.play.conflicts import Conflict, describe_conflict, figures_of
from scorekeeper.play.corrections import replacement_for
from scorekeeper.play.queue_order import (
    ComparedMove,
    OrderStep,
    is_certain,
    line_up,
    read_order,
    saved_since,
)
from scorekeeper.play.saving import Accepted, Submission, save_entry
from scorekeeper.play.visits import GameVisit
from scorekeeper.rules.changes import changes
from scorekeeper.rules.deals import brought_in_by, is_deal
from scorekeeper.rules.game import Game
from scorekeeper.rules.log.replay import Slot
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import Move, PlayerMove
from scorekeeper.store import Store, StoredGame

LONGEST_QUEUE = 30


class QueuedMove(NamedTuple):
    """A hand, false call, buy-back or join that has waited on a phone."""

    entry: dict[str, Any]
    key: str
    at: datetime  # when Save was tapped
    # Which to keep where it differs from a saved move: "saved", "mine" or "both". If it is paired
    # with no saved move, "saved" means that the player has chosen to leave it out.
    choice: str | None = None
    changed: bool = False  # on the phone, perhaps after it had first been sent


class QueueSaved(NamedTuple):
    """The queue was saved, in whole or in part.

    `done` are the places in it that the phone can drop. The rest should be sent with this `seen`.
    """

    stored: StoredGame
    done: list[int]
    seen: int


class ProposedOrder(NamedTuple):
    """Nothing was saved, and the player is asked to confirm this order of the moves.

    `first_hand` is the number that the first hand in it would have.
    """

    steps: list[OrderStep]
    first_hand: int
    consequences: list[Reason]


class _PlannedEntry(NamedTuple):
    """The entry to add for the move at this place in the queue."""

    place: int
    entry: dict[str, Any]


def save_queue(
    store: Store, visit: GameVisit, queue: Sequence[QueuedMove], sent: Submission, order: str = ""
) -> QueueSaved | ProposedOrder | Conflict:
    """Save a phone's queued moves, or return the question that the player has to answer first.

    `order` is the player's answer to an earlier `ProposedOrder`. Raises `Refusal` if the first move
    is refused. A later refusal only stops the saving there.
    """
    if sent.seen < visit.game.version:
        visit, undone = _settle_earlier_tries(store, visit, queue, sent.seen)
        if undone:
            return QueueSaved(visit.stored, undone, sent.seen)

    game = visit.game
    saved = saved_since(game, sent.seen)
    if not saved:  # the usual case: nothing was played that this phone has not seen
        planned = [_PlannedEntry(place, move.entry) for place, move in enumerate(queue)]
        return _save_planned(store, visit, queue, sent, planned, steps=[])

    queued = _read_moves(game, queue, saved)
    queue = queue[: len(queued)]
    steps = line_up(saved, queued)
    if repeats := _repeated_arrivals(game, steps, queue):
        # These are saved already, at another place in the order, so the rest line up without them.
        queued = [move for move in queued if move.number not in repeats]
        steps = line_up(saved, queued)

    # The player's order replaces ours, unless the saved or the queued moves have changed since.
    chosen_order = read_order(order, saved, queued)
    steps = chosen_order or steps
    is_answered = chosen_order and sent.confirmed and not _has_open_clash(steps, queue)
    if not (is_certain(steps) or is_answered):
        return _question_about_order(game, steps, queue)
    return _save_planned(store, visit, queue, sent, list(_plan_entries(steps, queue)), steps)


def withdraw(store: Store, visit: GameVisit, sent: Submission) -> None:
    """Strike out the move with this key, if it arrived before its phone removed it."""
    for slot in _already_arrived(store, visit, [sent.key], sent.seen).values():
        if _still_counts(visit.game, slot):
            submission = Submission(visit.game.version, sent.key, confirmed=True)
            save_entry(store, visit, {"type": "void", "entry": slot.number}, submission)


def _save_planned(
    store: Store,
    visit: GameVisit,
    queue: Sequence[QueuedMove],
    sent: Submission,
    planned: list[_PlannedEntry],
    steps: Sequence[OrderStep],
) -> QueueSaved | ProposedOrder | Conflict:
    """Save the planned entries one by one, until the rules refuse one.

    A buy-back or join that a refused hand needs is moved ahead of it. If another phone saves
    meanwhile, `save_queue` starts again. `steps` is the order that the plan came from, and is
    empty if there was nothing to compare the queue with.
    """
    stored, written = visit.stored, set[int]()
    while planned:
        place, entry = planned[0]
        # Its time is that of the tap on Save, however long it has waited since.
        stamped = entry | {"at": queue[place].at.isoformat(timespec="seconds")}
        version = stored.game.version
        submission = Submission(version, queue[place].key, confirmed=True)
        try:
            outcome = save_entry(store, replace(visit, stored=stored), stamped, submission)
        except Refusal:
            if index := _late_arrival(stored.game, planned):
                planned.insert(0, planned.pop(index))
                continue
            if place == 0 and not written:
                raise
            break
        if not isinstance(outcome, Accepted) or outcome.stored.game.version > version + 1:
            # Another phone has saved in this very moment, so the queue is lined up again.
            latest = store.games.get(visit.id) or stored
            return save_queue(store, replace(visit, stored=latest), queue, sent)
        stored = outcome.stored
        written.add(planned.pop(0).place)
    stopped_at = planned[0].place if planned else len(queue)
    done = sorted({*range(stopped_at), *written})
    return QueueSaved(stored, done, _seen_after(steps, stopped_at, stored.game))


def _has_open_clash(steps: Sequence[OrderStep], queue: Sequence[QueuedMove]) -> bool:
    """Return whether a queued move differs from its saved version, with no choice made yet."""
    clashing = (step.queued for step in steps if step.queued and step.clashes)
    return any(not queue[move.number].choice for move in clashing)


def _read_moves(
    game: Game, queue: Sequence[QueuedMove], saved: Sequence[ComparedMove]
) -> list[ComparedMove]:
    """Parse the queue, up to a move that cannot be read. That one is refused in its turn."""
    moves: list[ComparedMove] = []
    for place, queued in enumerate(queue):
        try:
            move = game.read_move(queued.entry)
        except Refusal:
            if not moves:
                raise
            break
        # An offline phone queues a false call as a hand, since only the server offers the penalty.
        penalty = _as_false_call(game, move)
        if any(penalty == theirs.move for theirs in saved):
            move = penalty
        moves.append(ComparedMove(place, move, figures_of(move, game.rules), queued.at))
    return moves


def _as_false_call(game: Game, move: Move) -> Move:
    """Return the penalty that would be offered in place of this move, or else the move itself."""
    try:
        move.with_cards_counted(game.rules)
    except Refusal as refusal:
        if isinstance(move, Hand) and (points := move.penalty_for(refusal, game.rules)) is not None:
            return game.read_move(move.false_call(move.ended_by, points) or {})
    return move


def _plan_entries(
    steps: Sequence[OrderStep], queue: Sequence[QueuedMove]
) -> Iterator[_PlannedEntry]:
    """Yield the entries that add the queued moves to the log in this order.

    A move that comes before a saved one is inserted. Where there are two versions, the player's
    choice decides whether ours is dropped, corrects the saved one, or is added too.
    """
    for index, step in enumerate(steps):
        if not (step.queued and step.is_new):
            continue
        move = queue[step.queued.number]
        entry = move.entry
        choice = move.choice or ("saved" if step.saved else "both")
        if choice == "saved":
            continue
        if step.saved and choice == "mine":
            entry = replacement_for(step.saved.number, entry)
        elif later := next((each.saved for each in steps[index + 1 :] if each.saved), None):
            entry = {"type": "insert", "before": later.number, "with": entry}
        yield _PlannedEntry(step.queued.number, entry)


def _repeated_arrivals(
    game: Game, steps: Sequence[OrderStep], queue: Sequence[QueuedMove]
) -> set[int]:
    """Return the places of queued buy-backs and joins that are saved elsewhere in the order.

    They are found by playing the order: the rules refuse them, since their player is in already.
    """
    saved = [step.move for step in steps if not step.queued and step.move.BRINGS_IN]
    suspects = {
        step.queued.number for step in steps if step.queued and step.is_new and step.move in saved
    }
    if not suspects:
        return set()
    repeats = set()
    for place, entry in _plan_entries(steps, queue):
        try:
            game = game.add(entry)
        except Refusal:
            if place not in suspects:
                break
            repeats.add(place)
    return repeats


def _late_arrival(game: Game, planned: Sequence[_PlannedEntry]) -> int | None:
    """Return the index of a buy-back or join that has to be saved before the refused hand.

    The hand is `planned[0]`. Someone played in it whose arrival was only entered afterwards.
    """
    if planned[0].entry["type"] != Hand.TYPE:
        return None
    for index, (_, entry) in enumerate(planned):
        if not game.game_type.moves[entry["type"]].BRINGS_IN:
            continue
        with suppress(Refusal):
            hand, arrival = game.read_move(planned[0].entry), game.read_move(entry)
            assert isinstance(hand, Hand) and isinstance(arrival, PlayerMove)
            if arrival.player in hand.dealt_in:
                game.add(entry)
                return index
    return None


def _seen_after(steps: Sequence[OrderStep], stopped_at: int, game: Game) -> int:
    """Return the version that the rest of the queue should send as `seen`.

    It leaves out any saved move that comes later in the order, which the phone may hold too.
    """
    last_done = -1
    for index, step in enumerate(steps):
        if step.queued and step.queued.number < stopped_at:
            last_done = index
    saved_later = [step.saved.number for step in steps[last_done + 1 :] if step.saved]
    return min(saved_later) - 1 if saved_later else game.version


def _question_about_order(
    game: Game, steps: list[OrderStep], queue: Sequence[QueuedMove]
) -> ProposedOrder | Conflict:
    """Return what to ask: a `Conflict` for one deal against one, or else the whole order."""
    found = [game.locate(step.saved.number) for step in steps if step.saved]
    lines = [place[1] for place in found if place]
    if len(lines) == len(queue) == 1 and all(is_deal(step.move) for step in steps):
        return describe_conflict(game, brought_in_by(game, lines[0]).number, queue[0].entry)
    after = game
    with suppress(Refusal):
        for each in _plan_entries(steps, queue):
            after = after.add(each.entry)
    return ProposedOrder(steps, lines[0].before.hands + 1, changes(game, after).consequences)


def _settle_earlier_tries(
    store: Store, visit: GameVisit, queue: Sequence[QueuedMove], seen: int
) -> tuple[GameVisit, list[int]]:
    """Deal with queued moves that were saved already, though their phone never heard so.

    One that the player has changed on the phone since is saved as a correction. Returns the visit
    with the game as it then is, and the places of the moves that were undone after they arrived,
    which must not be saved again.
    """
    arrived = _already_arrived(store, visit, [move.key for move in queue], seen)
    undone = []
    for place, queued in enumerate(queue):
        if not (slot := arrived.get(queued.key)):
            continue
        with suppress(Refusal):  # it is then lined up against its own first version
            is_same = visit.game.read_move(queued.entry) == slot.move
            counts = _still_counts(visit.game, slot)
            if is_same and not counts:
                undone.append(place)
            elif queued.changed and not is_same and counts:
                submission = Submission(
                    visit.game.version, queued.key, confirmed=True, replace=slot.number
                )
                if isinstance(
                    outcome := save_entry(store, visit, queued.entry, submission), Accepted
                ):
                    visit = replace(visit, stored=outcome.stored)
    return visit, undone


def _already_arrived(
    store: Store, visit: GameVisit, keys: Sequence[str], seen: int
) -> dict[str, Slot]:
    """Return the moves that were saved with these keys, each as it was first sent."""
    numbers = store.entries.numbers_by_key(visit.id, keys, seen=seen)
    records = {
        key: visit.game.records[n - 1] for key, n in numbers.items() if n <= visit.game.version
    }
    return {key: record.new for key, record in records.items() if record.new and not record.old}


def _still_counts(game: Game, slot: Slot) -> bool:
    """Return whether a saved move has been neither undone nor struck out."""
    found = game.locate(slot.number)
    return found is not None and not found[0].voided
