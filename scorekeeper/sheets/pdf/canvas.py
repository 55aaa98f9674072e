"""A PDF page to write on in any of our scripts.

Every `x` counts from the margin where reading starts, so a right-to-left page is a true mirror.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from fpdf import FPDF
from fpdf.bidi import BidiParagraph
from fpdf.enums import TextDirection
from fpdf.fonts import TTFFont

from scorekeeper.words import FSI, LRI, PDI, Words

Colour = tuple[int, int, int]
Side = Literal["start", "middle", "end"]

FONTS = Path(__file__).parent / "fonts"
INK: Colour = (27, 36, 32)
MUTED: Colour = (83, 95, 88)
RULED: Colour = (190, 186, 172)
FELT: Colour = (15, 61, 46)
CREAM: Colour = (246, 242, 231)
GOLD: Colour = (251, 227, 160)
RED: Colour = (168, 35, 27)

MARGIN = 12
POINT = 25.4 / 72  # in millimetres, as all lengths are
_ISOLATES = FSI + LRI + PDI
_NO_ISOLATES = str.maketrans("", "", _ISOLATES)
# Latin letters and common punctuation, which need no shaping and run left to right.
_SIMPLE = re.compile("[ -\u024f\u2010-\u2027\u2212]*")


class TextStyle(NamedTuple):
    size: float
    bold: bool = False
    colour: Colour = INK

    @property
    def leading(self) -> float:
        return self.size * POINT * 1.35


class TextRun(NamedTuple):
    """Text of one direction, in the order that it is read."""

    text: str
    rtl: bool


def runs_of(text: str, *, rtl: bool) -> list[TextRun]:
    """A line's runs from left to right.

    fpdf2 resolves the Unicode levels, but draws only two of them, and a Hebrew name with a figure
    in it, inside an English sentence, has three.
    """
    bare = text.translate(_NO_ISOLATES)
    if bare.lstrip("+−").isdigit() or (not rtl and _SIMPLE.fullmatch(bare)):
        return [TextRun(bare, False)]
    base = TextDirection.RTL if rtl else TextDirection.LTR
    ordered = BidiParagraph(text, base, preserve_bn_chars=True).get_reordered_characters()
    runs = []
    for level, letters in groupby(ordered, lambda letter: letter.embedding_level):
        read = sorted(letters, key=lambda letter: letter.character_index)
        if shown := "".join(letter.character for letter in read).translate(_NO_ISOLATES):
            runs.append(TextRun(shown, level % 2 == 1))
    return runs


class Canvas:
    """Draws lines and text in millimetres, mirrored for a right-to-left language.

    `y` is how far down the page has been written. `lacking` are the letters with no glyph.
    """

    def __init__(self, words: Words, *, landscape: bool) -> None:
        self.words = words
        self.pdf = FPDF("L" if landscape else "P", format="A4")
        self.pdf.set_auto_page_break(False)
        self.pdf.set_lang(words.language)
        self.pdf.alias_nb_pages(None)  # type: ignore[arg-type]  # or a name "{nb}" would change
        self.pdf.c_margin = 0
        self._fonts: dict[bool, TTFFont] = {}
        for bold, file in ((False, "DejaVuSans.ttf"), (True, "DejaVuSans-Bold.ttf")):
            self.pdf.add_font("sans", "B" * bold, FONTS / file)
            font = self.pdf.fonts["sans" + "B" * bold]
            assert isinstance(font, TTFFont)
            self._fonts[bold] = font
        self.width = self.pdf.w - 2 * MARGIN
        self.bottom = self.pdf.h - MARGIN - 4
        self.y: float = MARGIN
        self.lacking: dict[str, None] = {}
        self._drawable = cache(self._letter)

    def left(self, x: float, width: float = 0) -> float:
        """Where on the page a box has its left edge."""
        return MARGIN + (self.width - x - width if self.words.rtl else x)

    def line(
        self, x: float, y: float, to: tuple[float, float], colour: Colour, weight: float
    ) -> None:
        self.pdf.set_draw_color(*colour)
        self.pdf.set_line_width(weight)
        self.pdf.line(self.left(x), y, self.left(to[0]), to[1])

    def horizontal_line(self, colour: Colour = RULED, weight: float = 0.15) -> None:
        self.line(0, self.y, (self.width, self.y), colour, weight)

    def fill(self, x: float, width: float, height: float, colour: Colour) -> None:
        self.pdf.set_fill_color(*colour)
        below = 0.2  # the rule above, which is drawn already
        self.pdf.rect(self.left(x, width), self.y + below, width, height - below, "F")

    def measure(self, text: str, style: TextStyle) -> float:
        """Return the text's width."""
        widths = self._fonts[style.bold].cw
        units = sum(widths[ord(c)] for c in self._shown(text) if c not in _ISOLATES)
        return units * style.size * POINT / 1000

    def write(
        self,
        text: str,
        style: TextStyle,
        x: float,
        middle: float,
        width: float,
        side: Side = "start",
    ) -> None:
        """Write one line, in smaller type if it would not fit."""
        if not text:
            return
        wide = self.measure(text, style)
        size = style.size * min(1, width / wide) if wide else style.size
        pdf = self.pdf
        pdf.set_font("sans", "B" * style.bold, size)
        pdf.set_text_color(*style.colour)
        runs = runs_of(self._shown(text), rtl=self.words.rtl)
        widths = []
        for run in runs:
            self._shape(run)
            widths.append(pdf.get_string_width(run.text))
        share = 0.5 if side == "middle" else (side == "end") != self.words.rtl
        left = self.left(x, width) + (width - sum(widths)) * share
        for run, run_width in zip(runs, widths, strict=True):
            self._shape(run)
            pdf.set_xy(left, middle - 1)
            pdf.cell(run_width + 1, 2, run.text)
            left += run_width

    def _shape(self, run: TextRun) -> None:
        # Shaping is slow, and most of a sheet is figures.
        if run.rtl or not _SIMPLE.fullmatch(run.text):
            self.pdf.set_text_shaping(True, direction="rtl" if run.rtl else "ltr")
        else:
            self.pdf.set_text_shaping(False)

    def wrap(self, text: str, style: TextStyle, width: float) -> list[str]:
        """Lines of at most this width. An isolate that a line leaves open goes on in the next."""
        lines, used, opened = [""], 0.0, ""
        for piece in self._pieces(self._shown(text), style, width):
            if used and used + self.measure(piece.rstrip(), style) > width:
                lines[-1] = lines[-1].rstrip() + PDI * len(opened)
                lines.append(opened)
                used = 0
            lines[-1] += piece
            used += self.measure(piece, style)
            for c in piece:
                opened = opened[:-1] if c == PDI else opened + c * (c in _ISOLATES)
        return lines if text else []

    def _pieces(self, text: str, style: TextStyle, width: float) -> Iterator[str]:
        """What is best kept on one line: a sum or a run of cards, else a word, else a letter."""
        for piece in re.findall(f"(?:{LRI}[^{PDI}]*{PDI}|[^ ])+ *", text):
            fits = self.measure(piece.rstrip(), style) <= width
            for word in [piece] if fits else re.findall("[^ ]+ *", piece):
                if fits or self.measure(word.rstrip(), style) <= width:
                    yield word
                else:
                    yield from re.findall(r"\[\w+\]|.", word)

    def _shown(self, text: str) -> str:
        return text if text.isascii() else "".join(map(self._drawable, text))

    def _letter(self, letter: str) -> str:
        """The letter, or its Unicode number where the font would leave a blank."""
        if letter in _ISOLATES or all(ord(letter) in font.cmap for font in self._fonts.values()):
            return letter
        if unicodedata.category(letter) == "Zs":
            return " "
        self.lacking[letter] = None
        return f"[{ord(letter):04X}]"
