"""Saves what a phone has queued, without repeating anything that another phone has saved.

A queue holds hands, false calls, buy-backs and joins.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from scorekeeper.play.conflicts import Conflict, describe_conflict, figures_of
from scorekeeper.play.corrections import instead_of
from scorekeeper.play.queue_order import Step, Version, is_plain, line_up, read_order, saved_since
from scorekeeper.play.saving import Accepted, QueuedMove, Submission, save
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


class QueueSaved(NamedTuple):
    """`done` are the places in the queue that are dealt with. The rest follow version `seen`."""

    stored: StoredGame
    done: list[int]
    seen: int


class ProposedOrder(NamedTuple):
    """Nothing has been saved. `first_hand` is the number that the first hand in it would have."""

    steps: list[Step]
    first_hand: int
    consequences: list[Reason]


class _Write(NamedTuple):
    """The entry to add for the move at this place in the queue."""

    place: int
    entry: dict[str, Any]


def save_queue(
    store: Store, visit: GameVisit, queue: Sequence[QueuedMove], sent: Submission, order: str = ""
) -> QueueSaved | ProposedOrder | Conflict:
    """`order` is one that was proposed before. Raises `Refusal` where the first move is refused."""
    if sent.seen < visit.game.version:
        visit, undone = catch_up(store, visit, queue, sent.seen)
        if undone:
            return QueueSaved(visit.stored, undone, sent.seen)
    game, steps = visit.game, list[Step]()
    if saved := saved_since(game, sent.seen):
        queued = _versions(game, queue, saved)
        queue, steps = queue[: len(queued)], line_up(saved, queued)
        if repeats := _repeated_arrivals(game, steps, queue):
            queued = [version for version in queued if version.number not in repeats]
            steps = line_up(saved, queued)
        agreed = read_order(order, saved, queued)
        steps = agreed or steps
        undecided = any(s.clashes and s.queued and not queue[s.queued.number].choice for s in steps)
        if not is_plain(steps) and (undecided or not agreed or not sent.confirmed):
            return _question(game, steps, queue)
        writes = list(_lined_up(steps, queue))
    else:
        writes = [_Write(place, move.entry) for place, move in enumerate(queue)]

    stored, written = visit.stored, set[int]()
    while writes:
        place, entry = writes[0]
        stamped = entry | {"at": queue[place].at.isoformat(timespec="seconds")}
        once = Submission(stored.game.version, queue[place].key, confirmed=True)
        try:
            outcome = save(store, replace(visit, stored=stored), stamped, once)
        except Refusal:
            if freeing := _what_frees(stored.game, writes):
                writes.insert(0, writes.pop(freeing))
                continue
            if not (place or written):
                raise
            break
        if not isinstance(outcome, Accepted) or outcome.stored.game.version > once.seen + 1:
            # Another phone has saved in this very moment, so the queue is lined up again.
            latest = store.games.get(visit.id) or stored
            return save_queue(store, replace(visit, stored=latest), queue, sent)
        stored = outcome.stored
        written.add(writes.pop(0).place)
    stopped_at = writes[0].place if writes else len(queue)
    done = sorted({*range(stopped_at), *written})
    return QueueSaved(stored, done, _seen_after(steps, stopped_at, stored.game))


def _versions(game: Game, queue: Sequence[QueuedMove], saved: Sequence[Version]) -> list[Version]:
    """Up to the first move that cannot be read, which is refused when its turn comes."""
    versions: list[Version] = []
    for place, queued in enumerate(queue):
        try:
            move = game.read_move(queued.entry)
        except Refusal:
            if not versions:
                raise
            break
        # With no contact a false call waits as a hand, since only the server offers the penalty.
        if (penalty := _as_false_call(game, move)) in [version.move for version in saved]:
            move = penalty
        versions.append(Version(place, move, figures_of(move, game.rules), queued.at))
    return versions


def _as_false_call(game: Game, move: Move) -> Move:
    """The penalty that would be offered in place of this move, or else the move itself."""
    try:
        move.with_cards_counted(game.rules)
    except Refusal as refusal:
        if isinstance(move, Hand) and (points := move.penalty_for(refusal, game.rules)) is not None:
            return game.read_move(move.false_call(move.ended_by, points) or {})
    return move


def _lined_up(steps: Sequence[Step], queue: Sequence[QueuedMove]) -> Iterator[_Write]:
    for index, step in enumerate(steps):
        if not (step.queued and step.is_new):
            continue
        move = queue[step.queued.number]
        choice, entry = move.choice or ("saved" if step.saved else "both"), move.entry
        if choice == "saved":
            continue
        if step.saved and choice == "mine":
            entry = instead_of(step.saved.number, entry)
        elif later := next((each.saved for each in steps[index + 1 :] if each.saved), None):
            entry = {"type": "insert", "before": later.number, "with": entry}
        yield _Write(step.queued.number, entry)


def _repeated_arrivals(game: Game, steps: Sequence[Step], queue: Sequence[QueuedMove]) -> set[int]:
    """Find the buy-backs and joins that were saved at another place than this phone has them.

    Those are refused at this phone's place, where their player is in already.
    """
    saved = [step.move for step in steps if not step.queued and step.move.BRINGS_IN]
    alike = {
        step.queued.number for step in steps if step.queued and step.is_new and step.move in saved
    }
    repeats = set()
    for place, entry in _lined_up(steps, queue) if alike else ():
        try:
            game = game.add(entry)
        except Refusal:
            if place not in alike:
                break
            repeats.add(place)
    return repeats


def _what_frees(game: Game, writes: Sequence[_Write]) -> int | None:
    """Find a buy-back or join that was entered after a refused hand which its player played in."""
    if writes[0].entry["type"] != Hand.TYPE:
        return None
    for index, (_, entry) in enumerate(writes):
        if not game.game_type.moves[entry["type"]].BRINGS_IN:
            continue
        with suppress(Refusal):
            hand, arrival = game.read_move(writes[0].entry), game.read_move(entry)
            assert isinstance(hand, Hand) and isinstance(arrival, PlayerMove)
            if arrival.player in hand.dealt_in:
                game.add(entry)
                return index
    return None


def _seen_after(steps: Sequence[Step], stopped_at: int, game: Game) -> int:
    """Return the version that the rest of the queue should send as `seen`.

    It leaves out any saved move that comes later in the order, which the phone may hold too.
    """
    done = (i for i, step in enumerate(steps) if step.queued and step.queued.number < stopped_at)
    later = [step.saved.number - 1 for step in steps[max(done, default=-1) + 1 :] if step.saved]
    return min(later, default=game.version)


def _question(
    game: Game, steps: list[Step], queue: Sequence[QueuedMove]
) -> ProposedOrder | Conflict:
    found = [game.locate(step.saved.number) for step in steps if step.saved]
    lines = [place[1] for place in found if place]
    if len(lines) == len(queue) == 1 and all(is_deal(step.move) for step in steps):
        return describe_conflict(game, brought_in_by(game, lines[0]).number, queue[0].entry)
    after = game
    with suppress(Refusal):
        for write in _lined_up(steps, queue):
            after = after.add(write.entry)
    return ProposedOrder(steps, lines[0].before.hands + 1, changes(game, after).consequences)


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
    numbers = store.entries.numbers_by_key(visit.id, keys, seen=seen)
    records = {
        key: visit.game.records[n - 1] for key, n in numbers.items() if n <= visit.game.version
    }
    return {key: record.new for key, record in records.items() if record.new and not record.old}


def _stands(game: Game, slot: Slot) -> bool:
    found = game.locate(slot.number)
    return found is not None and not found[0].voided
