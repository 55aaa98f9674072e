"""Puts what one phone queued in one order with what other phones have saved meanwhile."""

from collections import deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from scorekeeper.play.conflicts import Figures, differing_players, figures_of
from scorekeeper.rules.deals import is_deal, played_since
from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import End, Leave, Move, PlayerMove


class ComparedMove(NamedTuple):
    """A saved or a queued move, with the figures and the time by which the two are compared.

    `number` is its entry's number if it is saved, or else its place in the queue.
    """

    number: int
    move: Move
    figures: Figures
    at: datetime
    first_saved: Figures | None = None  # a hand's, before any correction


class OrderStep(NamedTuple):
    """One place in the order: a saved move, a queued one, or the two versions of one move."""

    saved: ComparedMove | None
    queued: ComparedMove | None

    @property
    def clashes(self) -> set[str]:
        """The players whose figures differ between the two versions.

        There are none if the queued hand is the saved one as it was before a correction.
        """
        if not (self.saved and self.queued) or self.queued.figures == self.saved.first_saved:
            return set()
        return differing_players(self.saved.figures, self.queued.figures)

    @property
    def is_new(self) -> bool:
        """Whether the queued move has something that is not saved."""
        return not self.saved or bool(self.clashes)

    @property
    def move(self) -> Move:
        """The saved move if there is one, or else the queued one."""
        return next(side.move for side in self if side)


def saved_since(game: Game, seen: int) -> list[ComparedMove]:
    """Return the moves that were saved after version `seen`, in the order of play."""
    moves = []
    for line in played_since(game, seen).lines:
        assert line.move
        record, rules = game.records[line.number - 1], line.before.rules
        uncorrected = record.new and record.new.move
        at = datetime.fromisoformat(record.at or "2000-01-01").astimezone(UTC)
        original = figures_of(uncorrected, rules) if isinstance(uncorrected, Hand) else None
        moves.append(
            ComparedMove(line.number, line.move, figures_of(line.move, rules), at, original)
        )
    return moves


def line_up(saved: Sequence[ComparedMove], queued: Sequence[ComparedMove]) -> list[OrderStep]:
    """Put the saved and the queued moves in one order, pairing those that are the same move.

    Identical moves are paired first, as in a diff of two texts. Between those, moves that differ
    for only one player are paired. The rest go by time.
    """
    queued_figures = [move.figures for move in queued]
    # This phone may hold a hand as it was before someone corrected it.
    saved_figures = [
        move.first_saved if move.first_saved in queued_figures else move.figures for move in saved
    ]
    matcher = SequenceMatcher(
        # One player's buy-backs all look alike, so it is the hands that say which is which.
        isjunk=lambda figures: len(figures) == 1,
        a=[frozenset((figures or {}).items()) for figures in saved_figures],
        b=[frozenset(figures.items()) for figures in queued_figures],
        autojunk=False,
    )
    steps: list[OrderStep] = []
    for relation, saved_from, saved_to, queued_from, queued_to in matcher.get_opcodes():
        theirs, ours = saved[saved_from:saved_to], queued[queued_from:queued_to]
        steps += map(OrderStep, theirs, ours) if relation == "equal" else _interleave(theirs, ours)
    return steps


def is_certain(steps: Sequence[OrderStep]) -> bool:
    """Return whether this order can be saved without asking the player.

    All that is new must come after all that is saved. And a new deal must not follow a saved deal
    that this phone lacks, since the two may be one deal that was typed differently.
    """
    end = max((place + 1 for place, step in enumerate(steps) if step.saved), default=0)
    up_to_last_saved, added = steps[:end], steps[end:]
    if any(step.is_new for step in up_to_last_saved):
        return False
    if not any(is_deal(step.move) for step in added):
        return True
    shared_or_deals = [step for step in up_to_last_saved if step.queued or is_deal(step.move)]
    return not shared_or_deals or bool(shared_or_deals[-1].queued)


def write_order(steps: Sequence[OrderStep]) -> str:
    """Return an order as text, for a form to carry.

    Each step is a word: `7:` is entry 7, `:0` the first in the queue, and `7:0` both.
    """
    return " ".join(
        f"{saved.number if saved else ''}:{queued.number if queued else ''}"
        for saved, queued in steps
    )


def read_order(
    text: str, saved: Sequence[ComparedMove], queued: Sequence[ComparedMove]
) -> list[OrderStep] | None:
    """Read what `write_order` wrote. Returns None unless it orders exactly these moves."""
    rest_saved, rest_queued = iter(saved), iter(queued)
    steps = []
    for word in text.split():
        entry, _, place = word.partition(":")
        theirs = next(rest_saved, None) if entry else None
        ours = next(rest_queued, None) if place else None
        if not (theirs or ours):
            return None
        steps.append(OrderStep(theirs, ours))
    if any(rest_saved) or any(rest_queued) or write_order(steps) != text:
        return None
    return steps


def swapped(steps: Sequence[OrderStep], place: int) -> list[OrderStep] | None:
    """Return the order with this step and the next exchanged.

    Returns None if there is no such pair, or if it would reorder the saved moves or the queue.
    """
    if not 0 <= place < len(steps) - 1:
        return None
    first, second = steps[place], steps[place + 1]
    if (first.saved and second.saved) or (first.queued and second.queued):
        return None
    return [*steps[:place], second, first, *steps[place + 2 :]]


def _interleave(
    saved: Sequence[ComparedMove], queued: Sequence[ComparedMove]
) -> Iterator[OrderStep]:
    """Order a stretch with no identical moves: pair the nearly identical, and the rest by time."""
    pairs = product(range(len(queued)), range(len(saved)))
    alike = [(q, s) for q, s in pairs if _are_alike(saved[s], queued[q])]
    if not alike:
        yield from _by_time(saved, queued)
        return
    # A pair of hands is better evidence than any other pair, so the first of those comes first.
    q, s = min(alike, key=lambda pair: not isinstance(queued[pair[0]].move, Hand))
    yield from _interleave(saved[:s], queued[:q])
    yield OrderStep(saved[s], queued[q])
    yield from _interleave(saved[s + 1 :], queued[q + 1 :])


def _are_alike(saved: ComparedMove, queued: ComparedMove) -> bool:
    """Return whether two moves are of one type, and differ for at most one player."""
    return (
        saved.move.TYPE == queued.move.TYPE
        and len(differing_players(saved.figures, queued.figures)) < 2
    )


def _by_time(saved: Sequence[ComparedMove], queued: Sequence[ComparedMove]) -> Iterator[OrderStep]:
    """Merge two lists of moves that have none in common, keeping each list's order."""
    theirs, ours = deque(saved), deque(queued)
    while theirs or ours:
        if theirs and (not ours or _came_first(theirs[0], ours[0])):
            yield OrderStep(theirs.popleft(), None)
        else:
            yield OrderStep(None, ours.popleft())


def _came_first(saved: ComparedMove, queued: ComparedMove) -> bool:
    """Return whether the saved move was played before the queued one.

    Who is in a hand shows whether it came before a player's coming or leaving. Otherwise the
    phones' clocks decide. The end of the game is always last.
    """
    move, hand = saved.move, queued.move
    if isinstance(move, End):
        return False
    if isinstance(hand, Hand) and isinstance(move, PlayerMove):
        if isinstance(move, Leave):
            return move.player not in hand.dealt_in
        if move.BRINGS_IN and move.player not in hand.sat_out:
            return move.player in hand.dealt_in
    return saved.at <= queued.at
