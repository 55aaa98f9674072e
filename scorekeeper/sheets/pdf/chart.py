"""Draws the chart on a PDF page."""

from collections.abc import Sequence

from scorekeeper.sheets.chart import LIMIT, Chart, Marker, Point, Series
from scorekeeper.sheets.model import HAND, Sheet
from scorekeeper.sheets.pdf.canvas import INK, RED, RULED, Colour, TextStyle
from scorekeeper.sheets.pdf.pages import SMALL, Pages

SCALE = 0.25  # millimetres to one of the chart's units
LEGEND_HEIGHT = 5


class PdfChart:
    """Draws a `Chart`. It is laid out left to right, and the page does the mirroring."""

    def __init__(self, pages: Pages, sheet: Sheet) -> None:
        self.pages = pages
        self.chart = Chart(sheet, rtl=False, width=int(pages.width / SCALE), height=300)
        self.height = self.chart.height * SCALE + LEGEND_HEIGHT

    def draw(self) -> None:
        pages, chart, words = self.pages, self.chart, self.pages.words
        start, finish = chart.start * SCALE, chart.finish * SCALE
        for total, at in chart.totals:
            pages.line(start, self._y(at), (finish, self._y(at)), RULED, 0.1)
            pages.write(words.number(total), SMALL, 0, self._y(at), start - 1.5, "end")
        for hand, at in chart.hands:
            pages.write(str(hand), SMALL, at * SCALE - 5, self._y(chart.bottom + 14), 10, "middle")
        axis = self._y(chart.bottom + 28)
        pages.write(words.gettext(HAND), SMALL, start, axis, finish - start, "middle")
        if chart.limit:
            y, label = self._y(chart.limit.at), words.say(LIMIT(limit=chart.limit.value))
            pages.line(start, y, (finish, y), RED, 0.4)
            pages.write(label, TextStyle(7, True, RED), start + 1, y - 2, 50)
        for series in chart.series:
            red, green, blue = bytes.fromhex(series.ink.removeprefix("#"))
            self._series(series, (red, green, blue))
        for index, (label, mark) in enumerate(chart.legend):
            x, y = chart.start + 6 + 130 * index, chart.height + 8
            self._mark(mark._replace(at=(x, y)), INK)
            pages.write(words.gettext(label), SMALL, (x + 11) * SCALE, self._y(y), 27)
        pages.y += self.height

    def _series(self, series: Series, colour: Colour) -> None:
        pages, pdf = self.pages, self.pages.pdf
        x, y = series.label_at
        self._stroke([series.end, (x - 2, y)], RULED, 0.12)
        # fpdf2 has dashes of only one length, and line ends that fill the gaps.
        pattern = " ".join(f"{length * SCALE * pdf.k:.2f}" for length in series.dashes)
        pdf._out(f"0 J 1 j [{pattern}] 0 d")
        for stroke in series.strokes:
            self._stroke(stroke, colour, series.weight * SCALE * 0.8)
        pdf._out("[] 0 d")
        for mark in series.marks:
            self._mark(mark, colour)
        label, room = pages.words.isolated(series.label), pages.width - x * SCALE
        pages.write(label, TextStyle(7.5, True, colour), x * SCALE, self._y(y), room)

    def _stroke(self, points: Sequence[Point], colour: Colour, weight: float) -> None:
        self.pages.pdf.set_draw_color(*colour)
        self.pages.pdf.set_line_width(weight)
        self.pages.pdf.polyline(self._placed(points))

    def _mark(self, mark: Marker, colour: Colour) -> None:
        pdf = self.pages.pdf
        pdf.set_draw_color(*colour)
        pdf.set_fill_color(*((255, 255, 255) if mark.kind == "out" else colour))
        pdf.set_line_width(0.3)
        pdf.polygon(self._placed(mark.outline), style="DF")

    def _placed(self, points: Sequence[Point]) -> list[Point]:
        return [(self.pages.left(x * SCALE), self._y(y)) for x, y in points]

    def _y(self, y: float) -> float:
        return self.pages.y + y * SCALE
