"""A PDF document, and the few kinds of mark that cards are made of."""

import io
import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Final

import numpy as np
from matplotlib.path import Path as Outline
from reportlab.lib.colors import HexColor
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from balance.exports.printed.lettering import BOLD, REGULAR, Lettering, TextLine, is_simple

INK, MUTED, RULE, SHADE, WHITE = "#1d2127", "#59616b", "#b9bec5", "#eff1f3", "#ffffff"
LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
LEADING = 1.22

_HALF_CAPITAL = 0.365
_INVISIBLE: Final = 3
_NON_ZERO_WINDING: Final = 1
_REACH = 1_000  # no stamp draws further than this from its origin

_parsed = cache(HexColor)


class Pen:
    def __init__(self, title: str, lettering: Lettering) -> None:
        self.lettering = lettering
        self._file = io.BytesIO()
        self._stamps: dict[Hashable, str] = {}
        # The stubs take the font's name for a number.
        self._canvas = Canvas(self._file, invariant=True, initialFontName=REGULAR)  # type: ignore[arg-type]
        self._canvas.setTitle(title)
        self._canvas.setCreator("balance")
        self._canvas.setAuthor("")
        self._canvas.setSubject("")
        self._canvas.setViewerPreference("PrintScaling", "None")

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    @contextmanager
    def page(self, width: float, height: float) -> Iterator[None]:
        self._canvas.setPageSize((width, height))
        self._canvas.transform(1, 0, 0, -1, 0, height)
        yield
        self._canvas.showPage()

    @contextmanager
    def at(self, x: float, y: float, scale: float = 1, turn: float = 0) -> Iterator[None]:
        """Move the origin. `turn` is in degrees, clockwise."""
        self._canvas.saveState()
        cos, sin = scale * math.cos(math.radians(turn)), scale * math.sin(math.radians(turn))
        self._canvas.transform(cos, sin, -sin, cos, x, y)
        yield
        self._canvas.restoreState()

    def stamp(self, key: Hashable, draw: Callable[[], None]) -> None:
        """What is drawn often is stored once."""
        if key not in self._stamps:
            self._stamps[key] = f"stamp{len(self._stamps)}"
            self._canvas.beginForm(self._stamps[key], -_REACH, -_REACH, _REACH, _REACH)
            draw()
            self._canvas.endForm()
        self._canvas.doForm(self._stamps[key])

    def box(self, x: float, y: float, w: float, h: float, colour: str, radius: float = 0) -> None:
        self._canvas.setFillColor(_parsed(colour))
        if radius:
            self._canvas.roundRect(x, y, w, h, radius, stroke=0, fill=1)
        else:
            self._canvas.rect(x, y, w, h, stroke=0, fill=1)

    def shape(self, outline: Outline, colour: str) -> None:
        if not len(outline):
            return
        path = self._canvas.beginPath()
        here = np.zeros(2)
        for numbers, code in outline.iter_segments(simplify=False):
            *controls, end = numbers.reshape(-1, 2)
            if code == Outline.MOVETO:
                path.moveTo(*end)
            elif code == Outline.LINETO:
                path.lineTo(*end)
            elif code == Outline.CURVE3:  # PDF has only cubic curves
                path.curveTo(*(here + 2 * controls[0]) / 3, *(end + 2 * controls[0]) / 3, *end)
            elif code == Outline.CURVE4:
                path.curveTo(*numbers)
            here = end
        self._canvas.setFillColor(_parsed(colour))
        self._canvas.drawPath(path, stroke=0, fill=1, fillMode=_NON_ZERO_WINDING)

    def width(self, text: str, size: float, *, bold: bool = False) -> float:
        return self.lettering.line(text, BOLD if bold else REGULAR).width * size

    def wrap(self, text: str, size: float, width: float, *, bold: bool = False) -> list[str]:
        return self.lettering.wrap(text, BOLD if bold else REGULAR, width / size)

    def paragraphs(self, text: str, size: float, width: float) -> list[str]:
        """Wrapped, and broken wherever the text is."""
        return [line for each in text.splitlines() for line in self.wrap(each, size, width)]

    def shortened(self, text: str, size: float, width: float, *, bold: bool = False) -> str:
        if self.width(text, size, bold=bold) <= width:
            return text
        return self.wrap(text, size, width - size, bold=bold)[0] + "…"

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: str = INK,
        *,
        bold: bool = False,
        align: float = LEFT,
    ) -> None:
        """Draw one line of text. `y` is the middle of a capital letter."""
        line = self.lettering.line(text, BOLD if bold else REGULAR)
        with self.at(x - align * line.width * size, y + _HALF_CAPITAL * size, size):
            for glyph, *place in line.glyphs or ():
                with self.at(*place):
                    self.stamp((glyph, colour), partial(self.shape, glyph.outline, colour))
            self._set(line, colour)

    def _set(self, line: TextLine, colour: str) -> None:
        """Text under outlines is invisible, and is there to be searched and copied."""
        words = self._canvas.beginText()
        words.setTextTransform(1, 0, 0, -1, 0, 0)
        words.setFont(line.face, 1)
        words.setFillColor(_parsed(colour))
        if line.glyphs is not None:
            words.setTextRenderMode(_INVISIBLE)
            words.setHorizScale(100 * line.width / (stringWidth(line.text, line.face, 1) or 1))
        if not is_simple(line.text):
            actual = line.text.encode("utf-16-be").hex()
            self._canvas.addLiteral(f"/Span <</ActualText <feff{actual}>>> BDC")
        words.textOut(line.text)
        self._canvas.drawText(words)
        if not is_simple(line.text):
            self._canvas.addLiteral("EMC")
