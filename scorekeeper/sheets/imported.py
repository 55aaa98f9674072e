"""What comes of reading a file."""

from datetime import datetime
from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Reason

# Outside these years a date is a slip, and not every database or spreadsheet could hold it.
YEARS = range(1901, 3000)


class Imported(NamedTuple):
    """`warnings` are what the reader should know before trusting the game."""

    game: Game
    started: datetime | None
    warnings: tuple[Reason, ...] = ()
    whole: bool = True  # False for a sheet, which holds the figures and not the log
