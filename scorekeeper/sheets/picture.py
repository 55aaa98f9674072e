"""What a picture of a result says. A template draws it as SVG, and the browser makes the PNG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from babel.numbers import format_decimal

from scorekeeper.ledger.colours import INKS
from scorekeeper.ledger.results import Result
from scorekeeper.ledger.standings import Standing
from scorekeeper.rules.cards.card import SUIT_SIGNS
from scorekeeper.rules.game_type import GameType
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import Phrase
from scorekeeper.sheets import model
from scorekeeper.sheets.chart import Chart
from scorekeeper.sheets.files import file_name
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.standings import AVERAGE, PLAYED, POINTS, WINS
from scorekeeper.sheets.text import chat_text, title
from scorekeeper.words import LRI, PDI, Words

ON_TOP = Phrase("picture.on_top", "On top: %(names)s")
FINAL_WON = Phrase("picture.final_won", "The final goes to %(names)s")
MOST_ROWS = 24


class PictureRow(NamedTuple):
    place: int
    name: str
    ink: str
    figures: list[str]
    note: str = ""


@dataclass(frozen=True)
class Picture:
    """The text, figures and chart of a picture to share.

    `widths` are those of the columns of figures. A card is its rank, its sign, and whether it is
    red.
    """

    file_name: str
    cards: list[tuple[str, str, bool]]
    headline: str
    subtitle: str
    headings: list[str]
    widths: list[int]
    rows: list[PictureRow]
    chart: Chart | None = None

    @property
    def in_words(self) -> str:
        """The picture as a text alternative."""
        rows = (
            f"{place}. {name}: {', '.join(filter(None, [*figures, note]))}."
            for place, name, _ink, figures, note in self.rows
        )
        return " ".join([self.headline, f"{self.subtitle}.", *rows])

    def for_a_chat(self, words: Words) -> str:
        """Return the rows as lines of text, each figure under its heading."""
        lines = [self.subtitle, self.headline]
        for row in self.rows:
            headed = zip(self.headings, row.figures, strict=True)
            figures = (f"{heading} {LRI}{figure}{PDI}" for heading, figure in headed if figure)
            lines.append(f"{row.place}. {words.isolated(row.name)}: {' · '.join(figures)}")
        return chat_text(lines, words)


def of_game(sheet: Sheet, words: Words, label: str = "") -> Picture:
    """Make the picture of one game's result."""
    state = sheet.game.state
    columns = {model.TOTAL: 52} | ({model.MONEY: 98} if state.currency else {})
    rows = [
        PictureRow(
            place,
            name,
            INKS[sheet.colour(name)],
            [words.number(total), *_signed([money] if money else [], words)],
            words.say(out) if out else "",
        )
        for place, name, total, out, money in sheet.standings
    ]
    return Picture(
        file_name(sheet, "png"),
        _cards(sheet.game.game_type, words),
        words.isolated(sheet.outcome()[0]),
        " · ".join([*([words.isolated(label)] if label else []), title(sheet, words)]),
        list(map(words.gettext, columns)),
        list(columns.values()),
        rows[:MOST_ROWS],
        Chart(sheet, rtl=words.rtl, height=220) if state.hands else None,
    )


def of_standings(
    game_type: GameType,
    standings: Sequence[Standing],
    names: Mapping[str, str],
    colours: Mapping[str, int],
    subtitle: str,
    words: Words,
    *,
    by_average: bool = False,
    final: Result | None = None,
) -> Picture:
    """Make the picture of a table's standings."""
    on_top = [names[row.player] for row in standings if row.rank == 1]
    headline = (
        FINAL_WON(names=[names[who] for who in final.winners])
        if final
        else ON_TOP(names=on_top[:MOST_ROWS])
    )
    for_money = any(row.tally.money for row in standings)
    columns = {PLAYED: 40, WINS: 44, AVERAGE if by_average else POINTS: 48}
    columns |= {model.MONEY: 82} if for_money else {}
    rows = []
    for row in standings[:MOST_ROWS]:
        score = format_decimal(row.average if by_average else row.points, "0.##", words.locale)
        money = [Money(coins, currency) for currency, coins in sorted(row.tally.money.items())]
        figures = [str(row.games), str(row.wins), score]
        figures += [" ".join(_signed(money, words))] if for_money else []
        rows.append(PictureRow(row.rank, names[row.player], INKS[colours[row.player]], figures))
    return Picture(
        f"{game_type.key}-standings.png",
        _cards(game_type, words),
        words.isolated(headline),
        subtitle,
        list(map(words.gettext, columns)),
        list(columns.values()),
        rows,
    )


def _signed(sums: Sequence[Money], words: Words) -> list[str]:
    return [words.money(money, signed=True) for money in sums]


def _cards(game_type: GameType, words: Words) -> list[tuple[str, str, bool]]:
    return [
        (words.rank_letter(card.rank), SUIT_SIGNS.get(card.suit, ""), card.suit in ("H", "D"))
        for card in game_type.emblem
    ]
