"""What an amendment would change, to be shown before it is saved."""

from collections.abc import Iterator
from typing import NamedTuple

from scorekeeper.rules.game import Game
from scorekeeper.rules.house import Coins
from scorekeeper.rules.log.stakes import rules_played_by
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Label, Phrase, Reason, plural_phrase

NOW_OUT = Phrase("changes.out", "%(name)s will be out.", "corrections")
NOW_IN = Phrase("changes.in", "%(name)s will be in.", "corrections")
GONE = Phrase("changes.gone", "%(name)s will not be in this game.", "corrections")
NO_LONGER = Phrase("changes.no_longer", "No longer so: %(what)s", "corrections")
NOW_SO = Phrase("changes.now_so", "From now on: %(what)s", "corrections")
RULING_FLIPS = Phrase(
    "changes.ruling", "A pinned ruling said “%(old)s” It will say “%(new)s”", "rule-changes"
)
NO_EXCHANGE = Phrase(
    "changes.currency",
    "The whole game will be counted in %(currency)s, with no exchange rate.",
    "rule-changes",
)
BECOMES = Phrase("changes.becomes", "%(what)s: %(old)s becomes %(new)s.", "rule-changes")
NO_LONGER_FIT = plural_phrase(
    "changes.no_longer_fit",
    "%(count)s later entry will no longer fit. It is kept, and flagged on the sheet.",
    "%(count)s later entries will no longer fit. They are kept, and flagged on the sheet.",
    "corrections",
)


class AmendmentEffects(NamedTuple):
    """What an amendment would change.

    `consequences` are what the table must agree to. `totals` hold each old and new total.
    """

    consequences: list[Reason]
    totals: dict[str, tuple[int | None, int | None]]


def changes(game: Game, amended: Game) -> AmendmentEffects:
    """Compare a game with its amended copy: who is out, who wins, money, rulings and totals."""
    if game.names != amended.names[: len(game.names)]:
        return AmendmentEffects([], {})  # a rename changes no result
    was, now = game.state, amended.state
    names = list(dict.fromkeys(now.seats + was.seats))
    consequences = [
        (NOW_IN if now.is_in(name) else NOW_OUT if name in now.totals else GONE)(name=name)
        for name in names
        if was.is_in(name) != now.is_in(name)
    ]
    consequences += [NO_LONGER(what=won) for won in was.titles_won() if won not in now.titles_won()]
    consequences += [NOW_SO(what=won) for won in now.titles_won() if won not in was.titles_won()]
    consequences += [*_other_currency(game, amended), *_other_rulings(game, amended)]
    flagged = {line.number for line in game.lines if line.flags}
    if count := sum(bool(line.flags) and line.number not in flagged for line in amended.lines):
        consequences.append(NO_LONGER_FIT(count=count))
    return AmendmentEffects(
        consequences, {name: (was.totals.get(name), now.totals.get(name)) for name in names}
    )


def _other_currency(game: Game, amended: Game) -> Iterator[Reason]:
    was, now = game.state, amended.state
    if not was.currency or not now.currency or was.currency == now.currency:
        return
    yield NO_EXCHANGE(currency=now.currency)
    # A stake may have changed during the game, so each that was played for is shown.
    pairs = rules_played_by(game.lines, amended.lines)
    sums: list[tuple[object, int, int]] = [
        (Label(rule.label), *change)
        for key, rule in now.rules.declared().items()
        if isinstance(rule.values, Coins)
        for change in dict.fromkeys((old.get(key), new.get(key)) for old, new in pairs)
    ]
    sums += [(name, coins, now.money().get(name, 0)) for name, coins in was.money().items()]
    for what, old, new in sums:
        if old or new:
            yield BECOMES(what=what, old=Money(old, was.currency), new=Money(new, now.currency))


def _other_rulings(game: Game, amended: Game) -> Iterator[Reason]:
    pinned = {line.number: line.ruling for line in game.lines if line.ruling}
    for line in amended.lines:
        old, new = pinned.get(line.number), line.ruling
        # A yes that stays a yes is no news, though its reason may name another limit.
        if old and new and (old.lead != new.lead or (old.lead is None and old.why != new.why)):
            yield RULING_FLIPS(old=old.verdict, new=new.verdict)
