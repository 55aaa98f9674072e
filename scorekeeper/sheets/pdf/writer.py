"""The sheet as a PDF, and a blank one to fill in with a pen."""

from collections.abc import Sequence

from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Phrase
from scorekeeper.sheets import model
from scorekeeper.sheets.model import Sheet
from scorekeeper.sheets.pdf.canvas import FELT, Side, TextStyle
from scorekeeper.sheets.pdf.chart import PdfChart
from scorekeeper.sheets.pdf.pages import BODY, SMALL, Pages
from scorekeeper.sheets.pdf.table import KEY, PdfTable
from scorekeeper.sheets.text import sentences, title
from scorekeeper.words import LRI, PDI, Words

UPRIGHT_PLAYERS = 6  # with more, the page lies on its side
MOST_COLUMNS = 12  # with more, the rest get a table of their own
RULES = TextStyle(7.5)

CHART = N_("Running totals")
DATE = N_("Date")
LACKING = Phrase(
    "pdf.lacking",
    "The font lacks some letters, so each is shown by its Unicode number: %(letters)s. "
    "The other exports keep them.",
)


def write(sheet: Sheet, words: Words) -> bytes:
    pages = Pages(words, title(sheet, words), landscape=len(sheet.names) > UPRIGHT_PLAYERS)
    if ids := sheet.ids:
        pages.pdf.set_keywords(
            " ".join([ids.game, ids.table, *(p.id for p in ids.people.values())])
        )
    say = words.isolated
    pages.paragraph(" ".join(map(say, sheet.outcome())), TextStyle(10.5))
    _standings(pages, sheet)
    for first in range(0, len(sheet.names), MOST_COLUMNS):
        _hands(pages, sheet, sheet.names[first : first + MOST_COLUMNS])
    pages.paragraph(words.gettext(KEY), SMALL)
    if sheet.game.state.hands:
        chart = PdfChart(pages, sheet)
        pages.heading(CHART, chart.height)
        chart.draw()
    _house_rules(pages, [say(rule) for rule in sheet.house_rules()])
    rulings = [sentences(map(say, reasons)) for reasons in sheet.rulings()]
    corrections = [say(reason) for reason in sheet.corrections()]
    for heading, notes in ((model.RULINGS, rulings), (model.CORRECTIONS, corrections)):
        if notes:
            pages.heading(heading)
        for note in notes:
            pages.paragraph(note, RULES)
    return _finished(pages)


def write_blank(sheet: Sheet, words: Words) -> bytes:
    """Write one page to fill in, for the players and the house rules as they are now."""
    state = sheet.game.state
    names = state.seats if len(state.seats) <= MOST_COLUMNS else state.players_in
    pages = Pages(words, words.gettext(sheet.game.game_type.label), landscape=len(names) > 8)
    pages.write(f"{words.gettext(DATE)}: {'_' * 24}", BODY, 0, pages.y - 4, pages.width, "end")
    rules = [words.isolated(state.rules.describe(key)) for key in state.rules.in_force()]
    table = PdfTable(pages, names, notes=False)
    table.head()
    room = pages.bottom - pages.y - _rules_height(pages, rules) - 13 - 8 * bool(pages.lacking)
    count = int(room / 7.5)
    for hand in range(1, count + 1):
        table.empty_row(hand, room / count)
    _house_rules(pages, rules)
    return _finished(pages)


def _standings(pages: Pages, sheet: Sheet) -> None:
    words, state = pages.words, sheet.game.state

    def money(amount: Money) -> str:
        return LRI + words.money(amount, signed=True) + PDI

    rows = [[words.gettext(label) for label in (model.PLACE, model.PLAYER, model.TOTAL)]]
    rows[0] += [words.gettext(model.MONEY)] * bool(state.currency)
    for place, name, total, out, won in sheet.standings:
        player = words.isolated(name) + (f" · {words.isolated(out)}" if out else "")
        rows.append([str(place), player, words.number(total), *([money(won)] if won else [])])

    widest = max(pages.measure(row[1], BODY._replace(bold=True)) for row in rows)
    widths = [14, min(max(widest + 4, 35), 90), 18, *[26] * (len(rows[0]) - 3)]
    for index, row in enumerate(rows):
        pages.make_room(5)
        style = BODY._replace(bold=state.over and row[0] == "1") if index else SMALL
        for column, text in enumerate(row):
            side: Side = "start" if column < 2 else "end"
            pages.write(text, style, sum(widths[:column]), pages.y + 2.4, widths[column] - 1, side)
        pages.y += 4.8
        pages.line(0, pages.y, (sum(widths), pages.y), FELT, 0.05 if index else 0.3)


def _hands(pages: Pages, sheet: Sheet, names: Sequence[str]) -> None:
    table = PdfTable(pages, names)
    pages.y += 6
    pages.make_room(30)
    table.head()
    pages.repeat_header = table.head
    for row in sheet.rows:
        table.row(row)
    table.totals(sheet.game.state.totals)
    pages.repeat_header = None
    pages.y += 1.5


def _rule_columns(pages: Pages) -> int:
    return int(pages.width // 85)


def _rules_height(pages: Pages, rules: Sequence[str]) -> float:
    return max(map(len, pages.columns(rules, RULES, _rule_columns(pages)))) * RULES.leading


def _house_rules(pages: Pages, rules: Sequence[str]) -> None:
    count = _rule_columns(pages)
    pages.heading(model.HOUSE_RULES, _rules_height(pages, rules))
    pages.write_columns(pages.columns(rules, RULES, count), RULES, count)


def _finished(pages: Pages) -> bytes:
    if pages.lacking:
        letters = " ".join(list(pages.lacking)[:12]) + " …" * (len(pages.lacking) > 12)
        pages.y += 2
        pages.paragraph(pages.words.isolated(LACKING(letters=letters)), SMALL)
    return bytes(pages.pdf.output())
