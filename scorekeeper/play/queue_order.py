"""Puts what one phone queued in one order with what other phones have saved meanwhile."""

from collections import deque
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from scorekeeper.play.conflicts import Figures, differing, figures_of
from scorekeeper.rules.deals import is_deal, played_since
from scorekeeper.rules.game import Game
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.moves import End, Leave, Move, PlayerMove


class Version(NamedTuple):
    """A move as one phone has it. `number` is its entry if saved, else its place in the queue."""

    number: int
    move: Move
    figures: Figures
    at: datetime
    first_saved: Figures | None = None  # a hand's, before any correction


class Step(NamedTuple):
    """One move in the order: saved, queued, or both."""

    saved: Version | None
    queued: Version | None

    @property
    def clashes(self) -> set[str]:
        """The players whose figures differ. A correction has settled what it replaced."""
        if not (self.saved and self.queued) or self.queued.figures == self.saved.first_saved:
            return set()
        return differing(self.saved.figures, self.queued.figures)

    @property
    def is_new(self) -> bool:
        return not self.saved or bool(self.clashes)

    @property
    def move(self) -> Move:
        return next(version.move for version in self if version)


def saved_since(game: Game, seen: int) -> list[Version]:
    versions = []
    for line in played_since(game, seen).lines:
        assert line.move
        record, rules = game.records[line.number - 1], line.before.rules
        first = record.new and record.new.move
        at = datetime.fromisoformat(record.at or "2000-01-01").astimezone(UTC)
        original = figures_of(first, rules) if isinstance(first, Hand) else None
        versions.append(Version(line.number, line.move, figures_of(line.move, rules), at, original))
    return versions


def line_up(saved: Sequence[Version], queued: Sequence[Version]) -> list[Step]:
    """Identical hands are one. Between those, so are the nearly identical; the rest go by time."""
    typed = [move.figures for move in queued]
    known = [s.first_saved if s.first_saved in typed else s.figures for s in saved]
    a, b = ([frozenset((each or {}).items()) for each in side] for side in (known, typed))
    # One player's buy-backs all look alike, so it is the hands that say which is which.
    matcher = SequenceMatcher(lambda figures: len(figures) == 1, a, b, autojunk=False)
    steps: list[Step] = []
    for kind, s, s_end, q, q_end in matcher.get_opcodes():
        pair_up = map(Step, saved[s:s_end], queued[q:q_end])
        steps += pair_up if kind == "equal" else _interleave(saved[s:s_end], queued[q:q_end])
    return steps


def is_plain(steps: Sequence[Step]) -> bool:
    """Is there nothing to ask, since all that is new comes last, and can be no saved deal?"""
    end = max((place + 1 for place, step in enumerate(steps) if step.saved), default=0)
    if any(step.is_new for step in steps[:end]):
        return False
    if not any(is_deal(step.move) for step in steps[end:]):
        return True
    telling = [step for step in steps[:end] if step.queued or is_deal(step.move)]
    return not telling or bool(telling[-1].queued)


def write_order(steps: Sequence[Step]) -> str:
    """For a form to carry: `7:` is entry 7, `:0` the first in the queue, and `7:0` both."""
    return " ".join(":".join(str(each.number) if each else "" for each in step) for step in steps)


def read_order(text: str, saved: Sequence[Version], queued: Sequence[Version]) -> list[Step] | None:
    """None unless it is an order of just these hands."""
    rest_saved, rest_queued = iter(saved), iter(queued)
    steps = [
        Step(next(rest_saved, None) if s else None, next(rest_queued, None) if q else None)
        for s, _, q in (word.partition(":") for word in text.split())
    ]
    whole = not any(rest_saved) and not any(rest_queued) and all(map(any, steps))
    return steps if whole and write_order(steps) == text else None


def swapped(steps: Sequence[Step], place: int) -> list[Step] | None:
    """This step and the next exchanged, if neither phone's own order forbids it."""
    pair = steps[place : place + 2] if place >= 0 else []
    if len(pair) < 2 or (pair[0].saved and pair[1].saved) or (pair[0].queued and pair[1].queued):
        return None
    return [*steps[:place], pair[1], pair[0], *steps[place + 2 :]]


def _interleave(saved: Sequence[Version], queued: Sequence[Version]) -> Iterator[Step]:
    pairs = product(range(len(queued)), range(len(saved)))
    alike = [(q, s) for q, s in pairs if _are_alike(saved[s], queued[q])]
    if not alike:
        yield from _by_time(saved, queued)
        return
    q, s = min(alike, key=lambda pair: not isinstance(queued[pair[0]].move, Hand))
    yield from _interleave(saved[:s], queued[:q])
    yield Step(saved[s], queued[q])
    yield from _interleave(saved[s + 1 :], queued[q + 1 :])


def _are_alike(saved: Version, queued: Version) -> bool:
    return saved.move.TYPE == queued.move.TYPE and len(differing(saved.figures, queued.figures)) < 2


def _by_time(saved: Sequence[Version], queued: Sequence[Version]) -> Iterator[Step]:
    theirs, ours = deque(saved), deque(queued)
    while theirs or ours:
        if theirs and (not ours or _came_first(theirs[0], ours[0])):
            yield Step(theirs.popleft(), None)
        else:
            yield Step(None, ours.popleft())


def _came_first(saved: Version, queued: Version) -> bool:
    """Who is in a hand says whether it was played before someone came in or left."""
    move, hand = saved.move, queued.move
    if isinstance(move, End):
        return False
    if isinstance(hand, Hand) and isinstance(move, PlayerMove):
        if isinstance(move, Leave):
            return move.player not in hand.dealt_in
        if move.BRINGS_IN and move.player not in hand.sat_out:
            return move.player in hand.dealt_in
    return saved.at <= queued.at
