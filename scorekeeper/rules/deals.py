"""Which hand a phone means, when the game has moved on since it last saw it.

A deal is a hand, or a false call that ended one. Hand numbers shift with every hand inserted or
struck out, so a phone names the open deal by the version of the game that it saw.
"""

from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.log.records import Record
from scorekeeper.rules.scoring.hand import Hand
from scorekeeper.rules.scoring.lines import Line
from scorekeeper.rules.scoring.moves import Adjust, End, Leave, Move


class PlayedSince(NamedTuple):
    """The deals, joins and leaves that were added to the end of a game since some version.

    Amendments further back do not count.
    """

    lines: list[Line]  # of the moves whose order matters, in the order of play
    taken_back: int  # how many deals that stood then have been struck out

    @property
    def end_of_deal(self) -> Line | None:
        """The line that ended the deal which was open then, if that is over."""
        deals = [line for line in self.lines if is_deal(line.move)]
        return deals[self.taken_back] if len(deals) > self.taken_back else None


def played_since(game: Game, seen: int) -> PlayedSince:
    """Find what was played, and what was taken back, after version `seen`."""
    stood = {r.old.number: not r.old.voided for r in reversed(game.records[seen:]) if r.old}
    lines, taken_back = [], 0
    for line in reversed(game.lines):
        if not order_matters(line.move):
            continue
        stood_then = line.number <= seen and stood.get(line.number, not line.voided)
        if line.voided:
            taken_back += stood_then and is_deal(line.move)
        elif stood_then:
            break
        else:
            lines.append(line)
    return PlayedSince(lines[::-1], taken_back)


def last_deal(game: Game) -> Line | None:
    """Return the line of the latest deal that is not struck out."""
    standing = (line for line in reversed(game.lines) if not line.voided)
    return next((line for line in standing if is_deal(line.move)), None)


def brought_in_by(game: Game, line: Line) -> Record:
    """The entry that added this line, or that last restored it."""
    restoring = (r for r in reversed(game.records[line.number :]) if r.added)
    restored = (r for r in restoring if r.added and r.added.number == line.number)
    return next(restored, game.records[line.number - 1])


def is_deal(move: Move | None) -> bool:
    """Is it a hand, or a false call that ended one?"""
    return isinstance(move, Hand) or (isinstance(move, Adjust) and move.reason == "false_call")


def order_matters(move: Move | None) -> bool:
    """Does this move's place in the order matter, when several phones send moves?

    It does for a deal, and for a change in who plays the next one.
    """
    return move is not None and (is_deal(move) or move.BRINGS_IN or isinstance(move, Leave | End))
