"""What an amendment would change, to be shown before it is saved."""

from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.reasons import Phrase, Reason, counted

NOW_OUT = Phrase("changes.out", "%(name)s will be out.", "corrections")
NOW_IN = Phrase("changes.in", "%(name)s will be in.", "corrections")
GONE = Phrase("changes.gone", "%(name)s will not be in this game.", "corrections")
NO_LONGER = Phrase("changes.no_longer", "No longer so: %(what)s", "corrections")
NOW_SO = Phrase("changes.now_so", "From now on: %(what)s", "corrections")
MISFITS = counted(
    "changes.misfits",
    "%(count)s later entry will no longer fit. It is kept, and flagged on the sheet.",
    "%(count)s later entries will no longer fit. They are kept, and flagged on the sheet.",
    "corrections",
)


class Changes(NamedTuple):
    """`upsets` are what the table must agree to. `totals` hold each old and new total."""

    upsets: list[Reason]
    totals: dict[str, tuple[int | None, int | None]]


def changes(game: Game, amended: Game) -> Changes:
    if game.names != amended.names[: len(game.names)]:
        return Changes([], {})  # a rename changes no result
    was, now = game.score, amended.score
    names = list(dict.fromkeys(now.seats + was.seats))
    upsets = [
        (NOW_IN if now.is_in(name) else NOW_OUT if name in now.totals else GONE)(name=name)
        for name in names
        if was.is_in(name) != now.is_in(name)
    ]
    upsets += [NO_LONGER(what=won) for won in was.honours() if won not in now.honours()]
    upsets += [NOW_SO(what=won) for won in now.honours() if won not in was.honours()]
    flagged = {line.number for line in game.lines if line.flags}
    if count := sum(bool(line.flags) and line.number not in flagged for line in amended.lines):
        upsets.append(MISFITS(count=count))
    return Changes(upsets, {name: (was.totals.get(name), now.totals.get(name)) for name in names})
