"""A line of the score sheet: a move, the game before and after it, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorekeeper.rules.reasons import Phrase, Reason
from scorekeeper.rules.scoring.moves import Move
from scorekeeper.rules.scoring.outcome import Outcome
from scorekeeper.rules.scoring.state import GameState

OUT_IN = Phrase("board.out_in", "Out in hand %(hand)s", "places")
OUT_AFTER = Phrase("board.out_after", "Out after hand %(hand)s", "places")
LEFT_AFTER = Phrase("board.left_after", "Left after hand %(hand)s", "places")
OUT_AT_START = Phrase("board.out_at_start", "Out before the first hand", "places")


@dataclass(slots=True, kw_only=True)
class Line(Outcome):
    """A move's outcome, with the move itself and the state before and after it.

    The opening line has no move. A voided line keeps its last move, to show. A line that did not
    count has `flags` to say why, and so does a hand that counted although it no longer fits.
    """

    move: Move | None
    before: GameState
    after: GameState
    counted: bool = True
    voided: bool = False
    flags: tuple[Reason, ...] = ()


def went_out_at(name: str, lines: Sequence[Line]) -> Line:
    """The line that put out a player who is out."""
    return next(line for line in reversed(lines) if line.before.is_in(name))


def why_out(name: str, state: GameState, lines: Sequence[Line]) -> Reason | None:
    """Say when a player went out, which explains why 126 can rank above 105.

    `lines` are those that led to `state`. Returns None for a player who is in.
    """
    if name not in state.out:
        return None
    line = went_out_at(name, lines)
    if not (hand := line.after.hands):
        return OUT_AT_START()
    if line.hand:
        return OUT_IN(hand=hand)
    return (LEFT_AFTER if state.out[name].how == "leave" else OUT_AFTER)(hand=hand)
