"""A row for each named thing, with a dot and an interval for each design."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from balance.model.figures import plain, show
from balance.model.views import Categories, Figure
from balance.report.charts.chart import Chart, Style, design_styles, reference_note, scale, tip
from balance.report.charts.labels import short_labels, two_line_labels
from balance.report.palette import MUTED, RULE
from balance.report.svg import Plot, margin_for

ROW_HEIGHT = 32
MOST_TALL_ROWS = 20


def categories(views: Mapping[str, Categories]) -> Chart:
    view = list(views.values())[-1]
    if len({each.reference for each in views.values()}) > 1:
        view = replace(view, reference=None)  # no one line is fair to both
    figures = {series: dict(each.figures) for series, each in views.items()}
    names = list(dict.fromkeys(label for each in figures.values() for label in each))
    header = [view.category, *views]
    rows = [
        [label, *(str(show(each.get(label), view.unit)) for each in figures.values())]
        for label in names
    ]
    everything = [figure for each in figures.values() for figure in each.values()]
    ticks = scale(everything, view.reference)
    span, depth = (ticks[0], ticks[-1]), (max(1, len(names)) - 0.5, -0.5)
    is_tall = len(names) <= MOST_TALL_ROWS
    labels = list((two_line_labels if is_tall else short_labels)(names).values())
    styles = design_styles(views)

    def draw(plot: Plot) -> None:
        plot.axes.set(xlim=span, ylim=depth)
        plot.axes.vlines(ticks, *depth, RULE, linewidth=1, zorder=0, clip_on=False)
        between = np.arange(1, len(names)) - 0.5
        plot.axes.hlines(between, *span, RULE, linewidth=0.6, zorder=0, clip_on=False)
        if view.reference is not None:
            plot.axes.plot([view.reference] * 2, depth, color=MUTED, linewidth=1.2, clip_on=False)
        for position, (series, each) in enumerate(figures.items()):
            shift = 0.32 * (position - (len(figures) - 1) / 2)
            placed = {row + shift: each[label] for row, label in enumerate(names) if label in each}
            _draw_points(plot, styles[series], placed)
        plot.label_y(dict(enumerate(labels)))
        plot.label_x({tick: plain(tick, view.unit) for tick in ticks}, view.axis)
        for row, cells in enumerate(rows):
            plot.tooltip(span, (row - 0.5, row + 0.5), tip(header, cells))
        if all(figure.value is None for figure in everything):
            plot.say("Undefined in these games")

    note = reference_note(view.reference)
    height = max(2, len(names)) * (ROW_HEIGHT if is_tall else ROW_HEIGHT / 2)
    return Chart(view, styles, draw, header, rows, note, height, margin_for(labels))


def _draw_points(plot: Plot, style: Style, placed: Mapping[float, Figure]) -> None:
    # None becomes NaN, which matplotlib leaves out.
    numbers = np.array([(each.value, each.low, each.high) for each in placed.values()], float)
    values, lows, highs = numbers.reshape(-1, 3).T
    plot.axes.hlines(list(placed), lows, highs, style.colour, linewidth=1.6, clip_on=False)
    plot.axes.plot(values, list(placed), **style.pen(linestyle="", markersize=7))
