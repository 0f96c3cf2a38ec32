"""Charts as one PNG or SVG picture, each with its title, caption and legend."""

import io
import logging
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.lines import Line2D
from matplotlib.text import Text
from rich.cells import cell_len

from balance.base.errors import InputError, unknown
from balance.report.charts.chart import Chart, Style
from balance.report.charts.labels import short_labels
from balance.report.palette import INK, MUTED, PAPER
from balance.report.svg import WIDTH, Plot, plotting

PADDING = 24
LINE = 17
SMALL = 11
LETTERS_ACROSS = 66
LONGEST_NAME = 44
PNG_SCALE = 2
MOST_PIXELS_TALL = 16_000


@dataclass(frozen=True)
class _Panel:
    chart: Chart
    plot: Plot
    title: list[str]
    caption: list[str]
    legend: dict[str, Style]

    @property
    def legend_columns(self) -> int:
        longest = max((cell_len(name) for name in self.legend), default=0)
        return max(1, LETTERS_ACROSS // (longest + 7))

    @property
    def height(self) -> float:
        legend_rows = math.ceil(len(self.legend) / self.legend_columns)
        lines = len(self.title) + len(self.caption) + legend_rows
        return self.plot.height + LINE * (lines + 1) + PADDING


def picture(heading: str, charts: Sequence[Chart], keys: Sequence[str], file_format: str) -> bytes:
    """Draw the charts named by `keys`, or all of them, as one image."""
    charts = _chosen(charts, keys)
    columns = min(3, math.ceil(math.sqrt(len(charts))))
    with plotting(heading) as figure:
        panels = [_panel(figure, chart) for chart in charts]
        headings = textwrap.wrap(heading, LETTERS_ACROSS * columns)
        depths, corners = [PADDING + LINE * (len(headings) + 0.5)] * columns, []
        for panel in panels:
            column = depths.index(min(depths))
            corners.append((PADDING + column * (WIDTH + PADDING), depths[column]))
            depths[column] += panel.height
        width, height = PADDING + columns * (WIDTH + PADDING), max(depths)
        figure.set_size_inches(width / figure.dpi, height / figure.dpi)
        _write(figure, PADDING, height - PADDING, headings, color=MUTED, size=SMALL)
        for panel, (x, depth) in zip(panels, corners, strict=True):
            _draw(figure, panel, x, height - depth)
        if file_format == "png":
            _warn_of_missing_letters(figure)
        figure.set_frameon(True)
        drawn, dpi = io.BytesIO(), figure.dpi * min(PNG_SCALE, MOST_PIXELS_TALL / height)
        undated = {"Date": None} if file_format == "svg" else None
        figure.savefig(drawn, format=file_format, dpi=dpi, facecolor=PAPER, metadata=undated)
    return drawn.getvalue()


def _chosen(charts: Sequence[Chart], keys: Sequence[str]) -> Sequence[Chart]:
    known = dict.fromkeys(chart.view.key for chart in charts)
    if not known:
        raise InputError("this game has no charts to draw.")
    for key in keys:
        if key not in known:
            raise unknown("chart", key, known)
    return [chart for chart in charts if not keys or chart.view.key in keys]


def _panel(figure: Figure, chart: Chart) -> _Panel:
    labels = short_labels(filter(None, chart.legend), LONGEST_NAME)
    return _Panel(
        chart,
        Plot(figure, chart.height, chart.left, chart.below),
        textwrap.wrap(chart.title, 46),
        textwrap.wrap(f"{chart.view.caption} {chart.note}", LETTERS_ACROSS),
        {label: chart.legend[name] for name, label in labels.items()},
    )


def _draw(figure: Figure, panel: _Panel, x: float, top: float) -> None:
    y = _write(figure, x, top, panel.title, color=INK, size=14, weight="bold") - 3
    y = _write(figure, x, y, panel.caption, color=MUTED, size=SMALL)
    if panel.legend:
        figure.legend(
            [Line2D([], [], **style.pen()) for style in panel.legend.values()],
            list(panel.legend),
            loc="upper left",
            bbox_to_anchor=(x / figure.bbox.width, y / figure.bbox.height),
            ncols=panel.legend_columns,
            fontsize=SMALL,
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            columnspacing=1,
        )
    panel.plot.place(x, top - panel.height + PADDING)
    panel.chart.draw(panel.plot)


def _write(
    figure: Figure,
    x: float,
    y: float,
    lines: Sequence[str],
    *,
    color: str,
    size: int,
    weight: str = "normal",
) -> float:
    """Lines of text downward from y, and the y below them."""
    for line in lines:
        place = (x / figure.bbox.width, y / figure.bbox.height)
        figure.text(*place, line, va="top", color=color, size=size, weight=weight)
        y -= LINE
    return y


def _warn_of_missing_letters(figure: Figure) -> None:
    known = get_font(findfont("DejaVu Sans")).get_charmap()
    letters = {letter for text in figure.findobj(Text) for letter in text.get_text()} - {"\n"}
    if missing := sorted(letter for letter in letters if ord(letter) not in known):
        logging.getLogger("balance").warning(
            "a PNG's font lacks %s. An SVG uses the fonts of its reader.", " ".join(missing[:10])
        )
