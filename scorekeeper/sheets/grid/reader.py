"""Reads a game from a sheet that `layout` wrote, and that people may have edited since."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, time
from functools import cache, partial

from scorekeeper.rules.cards.notation import printable
from scorekeeper.rules.game import IN_ENTRY, IN_REPORT, Game
from scorekeeper.rules.house import WANT_CHOICE, Coins, HouseRules
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.money.coins import Money, coin_digits
from scorekeeper.rules.names import name_key
from scorekeeper.rules.reasons import (
    Ambiguous,
    Label,
    Phrase,
    Reason,
    Refusal,
    Unreadable,
    counted,
)
from scorekeeper.sheets import model
from scorekeeper.sheets.grid import layout
from scorekeeper.sheets.grid.cells import Labels, coins, day_of, whole_number
from scorekeeper.sheets.grid.entries import Entries, seats
from scorekeeper.sheets.grid.rows import Cells, ReadRow, read_rows
from scorekeeper.sheets.grid.rules import read_value, split_setting
from scorekeeper.sheets.imported import Imported

NO_ROW = Phrase(
    "import.no_row", "This sheet has no “%(entry)s” row. It may be cut short: export it again."
)
SECOND_ROW = Phrase("import.second_row", "Row %(row)s gives “%(entry)s” already. Keep one.")
OUT_OF_ORDER = Phrase(
    "import.out_of_order",
    "Hand %(hand)s stands after hand %(other)s. Put the rows in order, or clear the number.",
)
USUAL_RULE = Phrase("import.usual_rule", "A house rule is missing, so the usual holds: %(rule)s")
OTHER_TOTAL = Phrase(
    "import.other_total", "The file says %(written)s, but the reported figures give %(figure)s."
)
PASSED_OVER = Phrase(
    "import.passed_over", "Passed over. A hand needs who ended it, and the reported figures."
)
MORE_TOTALS = counted(
    "import.more_totals",
    "%(count)s later figure of %(name)s differs too.",
    "%(count)s later figures of %(name)s differ too.",
)


@cache
def _asides() -> Labels[str]:
    read = (layout.GAME, layout.DATE, layout.START, layout.RULE, model.TOTAL, model.MONEY)
    return Labels({label: label for label in read})


def read_grid(cells: Cells) -> Imported:
    rows = read_rows(cells)
    asides: dict[str | None, list[ReadRow]] = {}
    for row in rows:
        asides.setdefault(_asides().get(row.entry), []).append(row)
    for label in (layout.GAME, layout.START, layout.RULE):
        if label not in asides:
            raise Unreadable(NO_ROW(entry=Label(label)))
    for label in (layout.GAME, layout.START, layout.DATE):
        for second in asides.get(label, [])[1:]:
            why = SECOND_ROW(row=asides[label][0].number, entry=Label(label))
            raise Ambiguous(second.located(why))

    kind = _kind(asides[layout.GAME][0])
    rules, warnings = _rules(kind, asides[layout.RULE])
    with (start := asides[layout.START][0]).blamed():
        game = Game.start(kind.key, list(seats(start)), rules.to_json())
    _need_order(rows)
    entries = Entries(kind, rules, game.players)
    try:
        game = game.extend(entries.of(rows))
    except Refusal as refusal:
        # The game names the entry at fault, and a reader of the sheet needs its row.
        cause = refusal.reason.facts.get("why")
        if refusal.reason.phrase in (IN_ENTRY, IN_REPORT) and isinstance(cause, Reason):
            raise type(refusal)(entries.sources[-1].located(cause, refusal.player)) from None
        raise
    end = min((row.number for row in asides.get(model.TOTAL, [])), default=rows[-1].number + 1)
    warnings += [row.located(PASSED_OVER()) for row in entries.passed_over if row.number < end]
    warnings += _disagreements(game, entries.sources, asides)
    return Imported(game, _started(asides.get(layout.DATE, [])), tuple(warnings), whole=False)


def _kind(row: ReadRow) -> Kind:
    kinds = {kind.label: kind for kind in KINDS.values()}
    if kind := Labels(kinds, KINDS).get(row.details):
        return kind
    raise Unreadable(row.located(WANT_CHOICE(choices=list(map(Label, kinds)))))


def _started(rows: list[ReadRow]) -> datetime | None:
    if not rows or not rows[0].details:
        return None
    with rows[0].blamed():
        return datetime.combine(day_of(rows[0].details, rows[0].notes), time(12), UTC)


def _rules(kind: Kind, rows: list[ReadRow]) -> tuple[HouseRules, list[Reason]]:
    rules, settings = kind.rules(), []
    first: dict[str, int] = {}
    for row in rows:
        with row.blamed():
            rule, text = split_setting(row.details, rules)
            if first.setdefault(rule.key, row.number) != row.number:
                raise Ambiguous(SECOND_ROW(row=first[rule.key], entry=Label(rule.label)))
        settings.append((row, rule, text))
    # Sums of money last, once their currency is known.
    for row, rule, text in sorted(settings, key=lambda found: isinstance(found[1].values, Coins)):
        with row.blamed():
            rules = rules.changed({rule.key: read_value(rule, text, rules)})
    missing = [key for key in rules.declared() if key not in first]
    return rules, [USUAL_RULE(rule=rules.describe(key)) for key in missing]


def _need_order(rows: list[ReadRow]) -> None:
    """A sorted sheet, or a row pasted twice, would otherwise be read as another game."""
    latest = 0
    for row in rows:
        try:
            hand = whole_number(row.hand) if row.hand else None
        except Refusal:
            continue
        if hand is not None and latest and hand <= latest:
            raise Ambiguous(row.located(OUT_OF_ORDER(hand=hand, other=latest)))
        latest = hand or latest


def _disagreements(
    game: Game, sources: list[ReadRow], asides: Mapping[str | None, list[ReadRow]]
) -> list[Reason]:
    """For each player the first total that is not what the figures give, since the rest follow."""
    totals = [(sources[ln.number - 1], ln.after.totals) for ln in game.lines[1:] if not ln.voided]
    totals += [(row, game.score.totals) for row in asides.get(model.TOTAL, [])]
    by_player: dict[str, list[Reason]] = {}
    for row, figures in totals:
        for name, reason in _differences(row, figures, whole_number, int):
            by_player.setdefault(name, []).append(reason)
    warnings = []
    for name, (first, *later) in by_player.items():
        warnings += [first, MORE_TOTALS(count=len(later), name=name)] if later else [first]
    if currency := game.score.currency:
        read, show = partial(coins, digits=coin_digits(currency)), partial(Money, currency=currency)
        for row in asides.get(model.MONEY, [])[:1]:
            warnings += [why for _, why in _differences(row, game.score.money(), read, show)]
    return warnings


def _differences(
    row: ReadRow,
    figures: Mapping[str, int],
    read: Callable[[str], int],
    show: Callable[[int], object],
) -> Iterator[tuple[str, Reason]]:
    for heading, text in row.running.items():
        name = heading
        if name not in figures:
            name = next((known for known in figures if name_key(known) == name_key(heading)), "")
        try:
            agrees = not name or read(text) == figures[name]
        except Refusal:
            agrees = False
        if not agrees:
            why = OTHER_TOTAL(written=printable(text), figure=show(figures[name]))
            yield name, row.located(why, name)
