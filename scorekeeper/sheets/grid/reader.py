"""Reads a game from a sheet that `layout` wrote, and that people may have edited since."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, time
from functools import partial

from scorekeeper.ledger.ids import GAME_ID, ID, base_id
from scorekeeper.ledger.table_copy import GameIds, PersonCopy
from scorekeeper.rules.amounts import read_coins, read_whole
from scorekeeper.rules.game import FORMAT, IN_ENTRY, IN_FIGURE, Game
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.house import WANT_CHOICE, Coins, HouseRules
from scorekeeper.rules.money import Money
from scorekeeper.rules.names import same_name
from scorekeeper.rules.reasons import (
    Ambiguous,
    Label,
    Phrase,
    Reason,
    Refusal,
    Unreadable,
    plural_phrase,
)
from scorekeeper.rules.text import printable, spelling_key
from scorekeeper.sheets.grid.cells import day_of
from scorekeeper.sheets.grid.entries import EntryBuilder, read_value, seats, split_setting
from scorekeeper.sheets.grid.labels import OTHER_ROWS, code_of
from scorekeeper.sheets.grid.rows import Cells, InputRow, read_rows
from scorekeeper.sheets.ids import read_id, with_distinct_ids
from scorekeeper.sheets.imported import ImportedGame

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
SKIPPED = Phrase(
    "import.passed_over", "Passed over. A hand needs who ended it, and the reported figures."
)
MORE_TOTALS = plural_phrase(
    "import.more_totals",
    "%(count)s later figure of %(name)s differs too.",
    "%(count)s later figures of %(name)s differ too.",
)


def read_grid(cells: Cells) -> ImportedGame:
    """Read a game from the cells of our own sheet, with a warning for each total that differs."""
    rows = read_rows(cells)
    rows_by_code: dict[str | None, list[InputRow]] = {}
    for row in rows:
        rows_by_code.setdefault(code_of("row", row.entry), []).append(row)
    for code in ("game", "start", "house rule"):
        if code not in rows_by_code:
            raise Unreadable(NO_ROW(entry=Label(OTHER_ROWS[code])))
    for code in ("game", "start", "date", "game id", "table id"):
        for second in rows_by_code.get(code, [])[1:]:
            why = SECOND_ROW(row=rows_by_code[code][0].number, entry=Label(OTHER_ROWS[code]))
            raise Ambiguous(second.located(why))

    game_type = _game_type(rows_by_code["game"][0])
    rules, warnings = _rules(game_type, rows_by_code["house rule"])
    with (start := rows_by_code["start"][0]).locating_errors():
        opening = {"game": game_type.key, "players": list(seats(start)), "rules": rules.to_json()}
        game = Game.from_json({"format": FORMAT, **opening})
    _require_order(rows)
    entries = EntryBuilder(game_type, rules, game.players)
    try:
        game = game.extend(entries.of(rows))
    except Refusal as refusal:
        # The game names the entry at fault, and a reader of the sheet needs its row.
        cause = refusal.reason.facts.get("why")
        if refusal.reason.phrase in (IN_ENTRY, IN_FIGURE) and isinstance(cause, Reason):
            raise type(refusal)(entries.sources[-1].located(cause, refusal.player)) from None
        raise
    end = min((row.number for row in rows_by_code.get("total", [])), default=rows[-1].number + 1)
    warnings += [row.located(SKIPPED()) for row in entries.skipped if row.number < end]
    warnings += _disagreements(game, entries.sources, rows_by_code)
    id_rows = [row for code in ("game id", "table id") for row in rows_by_code.get(code, [])]
    has_ids = sum(bool(row.details) for row in id_rows) == 2
    ids = _read_ids(id_rows[0], id_rows[1], game.names) if has_ids else None
    started = _started(rows_by_code.get("date", []))
    return ImportedGame(game, started, tuple(warnings), whole=False, ids=ids)


def _game_type(row: InputRow) -> GameType:
    if key := code_of("game", row.details):
        return GAME_TYPES[key]
    choices = [Label(game_type.label) for game_type in GAME_TYPES.values()]
    raise Unreadable(row.located(WANT_CHOICE(choices=choices)))


def _started(rows: list[InputRow]) -> datetime | None:
    if not rows or not rows[0].details:
        return None
    with rows[0].locating_errors():
        return datetime.combine(day_of(rows[0].details, rows[0].notes), time(12), UTC)


def _rules(game_type: GameType, rows: list[InputRow]) -> tuple[HouseRules, list[Reason]]:
    rules, settings = game_type.rules(), []
    first: dict[str, int] = {}
    for row in rows:
        with row.locating_errors():
            rule, text = split_setting(row.details, game_type)
            if first.setdefault(rule.key, row.number) != row.number:
                raise Ambiguous(SECOND_ROW(row=first[rule.key], entry=Label(rule.label)))
        settings.append((row, rule, text))
    # Sums of money last, once their currency is known.
    for row, rule, text in sorted(settings, key=lambda found: isinstance(found[1].values, Coins)):
        with row.locating_errors():
            rules = rules.changed({rule.key: read_value(rule, text, game_type, rules)})
    missing = [key for key in rules.declared() if key not in first and not rules.is_blank(key)]
    return rules, [USUAL_RULE(rule=rules.describe(key)) for key in missing]


def _require_order(rows: list[InputRow]) -> None:
    """Refuse hands out of order, since a sorted sheet would be read as another game."""
    latest = 0
    for row in rows:
        try:
            hand = read_whole(row.hand) if row.hand else None
        except Refusal:
            continue
        if hand is not None and latest and hand <= latest:
            raise Ambiguous(row.located(OUT_OF_ORDER(hand=hand, other=latest)))
        latest = hand or latest


def _disagreements(
    game: Game, sources: list[InputRow], rows_by_code: Mapping[str | None, list[InputRow]]
) -> list[Reason]:
    """Warn where the sheet's totals are not what its figures give, once for each player."""
    totals = [(sources[ln.number - 1], ln.after.totals) for ln in game.lines[1:] if not ln.voided]
    totals += [(row, game.state.totals) for row in rows_by_code.get("total", [])]
    by_player: dict[str, list[Reason]] = {}
    for row, figures in totals:
        for name, reason in _differences(row, figures, read_whole, int):
            by_player.setdefault(name, []).append(reason)
    warnings = []
    for name, (first, *later) in by_player.items():
        warnings += [first, MORE_TOTALS(count=len(later), name=name)] if later else [first]
    if currency := game.state.currency:
        read, show = partial(read_coins, currency=currency), partial(Money, currency=currency)
        for row in rows_by_code.get("money", [])[:1]:
            warnings += [why for _, why in _differences(row, game.state.money(), read, show)]
    return warnings


def _differences(
    row: InputRow,
    figures: Mapping[str, int],
    read: Callable[[str], int],
    show: Callable[[int], object],
) -> Iterator[tuple[str, Reason]]:
    for heading, text in row.running.items():
        name = heading
        if name not in figures:
            name = next(
                (known for known in figures if spelling_key(known) == spelling_key(heading)), ""
            )
        try:
            agrees = not name or read(text) == figures[name]
        except Refusal:
            agrees = False
        if not agrees:
            why = OTHER_TOTAL(written=printable(text), figure=show(figures[name]))
            yield name, row.located(why, name)


def _read_ids(game_row: InputRow, table_row: InputRow, names: Sequence[str]) -> GameIds:
    """Read the permanent ids of the game, its table and its people.

    A cell is `#` and every id of one record, so that no spreadsheet takes it for a number. A
    player's cell ends with their name.
    """
    merged: dict[str, str] = {}

    def own_id(text: str, pattern: re.Pattern[str] = ID) -> str:
        own, *former = text.lower().removeprefix("#").split("/")
        merged.update(dict.fromkeys(map(read_id, former), base_id(own)))
        return read_id(own, pattern)

    with table_row.locating_errors():
        table = own_id(table_row.details)
    with game_row.locating_errors():
        game, people = own_id(game_row.details, GAME_ID), {}
        for heading, text in game_row.figures.items():
            ids, _, written = text.partition(" ")
            # Under another heading the column is someone else's, whom the id must not bill.
            name = same_name(heading, names)
            if name and spelling_key(written) == spelling_key(heading):
                people[name] = PersonCopy(own_id(ids), name)
        return with_distinct_ids(GameIds(game, table, people, merged))
