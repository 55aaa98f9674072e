"""Standings as rows and columns, for the terminal and the workbook."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from scorekeeper.ledger.standings import Standing
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_
from scorekeeper.sheets import model
from scorekeeper.words import Words

STANDINGS = N_("Standings")
PLAYED = N_("Played")
WINS = N_("Wins")
WIN_RATE = N_("Win rate")
POINTS = N_("Points")
AVERAGE = N_("Per game")

Cell = str | int | Decimal | None


def standings_table(
    standings: Sequence[Standing], names: Mapping[str, str], words: Words
) -> list[list[Cell]]:
    """Return the standings as rows under a header, with a column for each currency."""
    say = words.gettext
    currencies = sorted({currency for row in standings for currency in row.tally.money})
    header: list[Cell] = [say(model.PLACE), say(model.PLAYER), say(PLAYED), say(WINS)]
    header += [f"{say(WIN_RATE)} (%)", say(POINTS), say(AVERAGE)]
    table = [header + [f"{say(model.MONEY)} ({currency})" for currency in currencies]]
    for row in standings:
        money = row.tally.money
        cells: list[Cell] = [row.rank, names[row.player], row.games, row.wins]
        cells += [round(100 * row.win_rate), Decimal(f"{row.points:.1f}")]
        cells += [Decimal(f"{row.average:.2f}")]
        cells += [Money(money[c], c).amount if c in money else None for c in currencies]
        table.append(cells)
    return table
