"""The sheet as plain text: a few lines for a chat, or all of it for a terminal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from scorekeeper.rules.reasons import Label, Phrase
from scorekeeper.sheets import model
from scorekeeper.sheets.model import Figures, Sheet
from scorekeeper.words import FSI, LRI, PDI, Words

TITLE = Phrase("sheet.title", "%(game)s, %(date)s")
USUAL_BUT = Phrase("sheet.usual_but", "House rules: %(preset)s, with %(changes)s.")
USUAL = Phrase("sheet.usual", "House rules: %(preset)s.")

# A chat takes each line's direction from its first letter, which may be a name's.
_LRM, _RLM = "\u200e", "\u200f"
_ISOLATED = re.compile(f"([{FSI}{LRI}])([^{PDI}]*){PDI}")


def title(sheet: Sheet, words: Words) -> str:
    """Return the game's name and date."""
    game = Label(sheet.game.game_type.label)
    return words.say(TITLE(game=game, date=words.date(sheet.day)) if sheet.day else game)


def sentences(texts: Iterable[str]) -> str:
    """Join texts into a paragraph, adding a full stop to any that has none."""
    return " ".join(t if t.rstrip(PDI + ")").endswith((".", "!", "?")) else f"{t}." for t in texts)


def with_marks(text: str, *, rtl: bool) -> str:
    """Turn direction isolates into marks, since a spreadsheet may show isolates as boxes."""

    def mark(found: re.Match[str]) -> str:
        opener, inner = found.groups()
        if not rtl:
            return _LRM + inner + _LRM if _right_to_left(inner) else inner
        if opener == LRI:
            return _RLM + _LRM + inner + _LRM + _RLM
        return inner if _right_to_left(inner) else _RLM + inner + _RLM

    return _ISOLATED.sub(mark, text)


def summary(sheet: Sheet, words: Words) -> str:
    """Who won, and each place with its total and money."""
    say = words.isolated
    lines = [title(sheet, words), " ".join(map(say, sheet.outcome()))]
    for place, name, total, out, money in sheet.standings:
        parts = [f"{place}. {say(name)}: {say(total)}"]
        if out:
            parts.append(say(out))
        if money:
            parts.append(LRI + words.money(money, signed=True) + PDI)
        lines.append(" · ".join(parts))
    return chat_text(lines, words)


def chat_text(lines: Sequence[str], words: Words) -> str:
    """Join isolated lines. Marks stay only where two directions meet: some apps show boxes."""
    if words.rtl or any(map(_right_to_left, lines)):
        return "\n".join((_RLM if words.rtl else _LRM) + line for line in lines)
    return re.sub(f"[{FSI}{LRI}{PDI}]", "", "\n".join(lines))


def in_full(sheet: Sheet, words: Words) -> str:
    """Write the whole sheet for a terminal: every hand, the places, rulings and corrections."""
    return "\n".join(_lines(sheet, words))


def _lines(sheet: Sheet, words: Words) -> Iterator[str]:
    say = words.say
    preset, changed = sheet.game.game_type.preset_of(sheet.rules)
    changes = [sheet.rules.describe(key) for key in changed]
    yield title(sheet, words)
    yield say((USUAL_BUT if changes else USUAL)(preset=Label(preset.label), changes=changes))
    yield ""
    table = [[words.gettext(model.HAND), *sheet.names, words.gettext(model.NOTES)]]
    for row in sheet.rows[1:]:
        figures = [_figures(row.figures.get(name), words) for name in sheet.names]
        table.append([str(row.line.hand or ""), *figures, sentences(map(say, row.story))])
    yield from aligned(table)
    yield ""
    headings = [model.PLACE, model.PLAYER, model.TOTAL]
    headings += [model.MONEY] if sheet.game.state.currency else []
    table = [[*map(words.gettext, headings), ""]]
    for place, name, total, out, money in sheet.standings:
        amount = [words.money(money, signed=True)] if money else []
        table.append([str(place), name, str(total), *amount, words.say(out) if out else ""])
    yield from aligned(table)
    yield ""
    yield " ".join(map(say, sheet.outcome()))
    rulings = [sentences(map(say, reasons)) for reasons in sheet.rulings()]
    corrections = [say(reason) for reason in sheet.corrections()]
    for heading, notes in ((model.RULINGS, rulings), (model.CORRECTIONS, corrections)):
        if notes:
            yield from ("", words.gettext(heading), *(f"  {note}" for note in notes))


def _figures(figures: Figures | None, words: Words) -> str:
    """Write one player's cell, such as `(5) +35 = 120`. The 5 is what they reported."""
    if figures is None:
        return ""
    figure, points, total, _ = figures
    parts = [] if figure in (None, points) else [f"({words.say(figure)})"]
    if points is not None:
        parts.append(f"{points:+} =")
    return " ".join(parts if total is None else [*parts, str(total)])


def aligned(table: Sequence[Sequence[str]]) -> Iterator[str]:
    """Yield the rows as lines, with every column but the last aligned to the right."""
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for *cells, last in table:
        padded = [
            # Isolated, or two Hebrew headings side by side would change places.
            " " * (width - _width(cell)) + (FSI + cell + PDI if _right_to_left(cell) else cell)
            for cell, width in zip(cells, widths, strict=False)
        ]
        yield "  ".join([*padded, last]).rstrip()


def _width(text: str) -> int:
    shown = (c for c in text if unicodedata.category(c) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in shown)


def _right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)
