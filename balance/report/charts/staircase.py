"""A figure against change cost, as numbered steps, with each step's changes written underneath."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
from rich.cells import cell_len

from balance.base.words import counted
from balance.model.figures import plain, show
from balance.model.views import Stair, Staircase
from balance.report.charts.chart import Chart, Style, scale, tip
from balance.report.charts.lines import labelled
from balance.report.palette import EARLIER, INK, LATEST, MUTED
from balance.report.svg import Plot, margin_for, round_numbers
from balance.stats.metrics import Unit

HEIGHT = 220
SMALL, LINE, GAP, INDENT = 10.5, 13.5, 6, 24  # of the key
LETTERS_ACROSS = 68
MOST_CHANGES_NAMED = 12
NUMBER_WIDTH = 12  # a step's number is left out where it would be written over the last
STEP, START, TARGET = Style(LATEST, "o"), Style(EARLIER, "o", faint=True), Style(MUTED, faint=True)


def staircase(views: Mapping[str, Staircase]) -> Chart:
    (view,) = views.values()
    stairs, start = view.stairs, [view.start] if view.start else []
    costs, values = [each.cost for each in stairs], [each.figure.value or 0 for each in stairs]
    is_whole = all(cost == int(cost) for cost in costs)
    xs = round_numbers(0, costs[-1] * 1.03 or 1, 6, whole=is_whole)
    levels = labelled(scale([*(each.figure for each in stairs), *start], *view.edges), view.unit)
    header = ["Point", "Cost", view.axis, "Changes"]
    figures = [show(each.figure, view.unit, edges=view.edges) for each in stairs]
    rows = [
        [str(at + 1), plain(each.cost, Unit.NUMBER), str(figures[at]), "; ".join(each.changes)]
        for at, each in enumerate(stairs)
    ]
    key = [_changes_in_lines(each) for each in stairs]

    def draw(plot: Plot) -> None:
        plot.frame((0, xs[-1]), levels, view.axis)
        plot.label_x(labelled(xs), "Change cost")
        for edge in view.edges:
            plot.axes.plot([0, xs[-1]], [edge] * 2, **TARGET.pen(linewidth=1.2))
        line = STEP.pen(marker="", drawstyle="steps-post")
        plot.axes.plot([*costs, xs[-1]], [*values, values[-1]], **line)
        for cost, figure, style in [
            *((0, each, START) for each in start),
            *((each.cost, each.figure, STEP) for each in stairs),
        ]:
            whisker = style.pen(marker="", linestyle="-", linewidth=1)
            plot.axes.plot([cost] * 2, np.array([figure.low, figure.high], float), **whisker)
            plot.axes.plot(cost, figure.value or 0, **style.pen(linestyle="", markersize=6))
        _number(plot, list(zip(costs, values, strict=True)))
        depth: float = GAP
        for at, (number, price, *_) in enumerate(rows):
            plot.tooltip_at(costs[at], values[at], tip(header, rows[at]), 8)
            plot.write_below(4, depth, number, color=LATEST, size=SMALL, weight="bold")
            title = f"{figures[at].value} at cost {price}"
            plot.write_below(INDENT, depth, title, color=INK, size=SMALL, weight="bold")
            for words in key[at]:
                plot.write_below(INDENT, depth := depth + LINE, words, color=MUTED, size=SMALL)
            depth += LINE + GAP

    legend = {"Best at its cost": STEP} | ({"As it stands": START} if start else {})
    legend |= {"Its target": TARGET} if view.edges else {}
    below = GAP + sum(GAP + LINE * (1 + len(lines)) for lines in key)
    left = margin_for(levels.values())
    return Chart(view, legend, draw, header, rows, height=HEIGHT, left=left, below=below)


def _changes_in_lines(stair: Stair) -> list[str]:
    named = list(stair.changes[:MOST_CHANGES_NAMED])
    if more := len(stair.changes) - len(named):
        named.append(f"and {counted(more, 'more change')}")
    lines = named[:1] or ["No change"]
    for text in named[1:]:  # a line ends between two changes, if it can
        joined = f"{lines[-1]}; {text}"
        lines[-1:] = [joined] if cell_len(joined) <= LETTERS_ACROSS else [lines[-1], text]
    return [part for line in lines for part in textwrap.wrap(line, LETTERS_ACROSS)]


def _number(plot: Plot, points: list[tuple[float, float]]) -> None:
    """Number the points on the outer side of each corner, clear of the line."""
    last = (-NUMBER_WIDTH, -NUMBER_WIDTH)
    is_rising = points[-1][1] > points[0][1]
    for number, point in enumerate(points, 1):
        x, y = plot.axes.transData.transform(point)
        if max(abs(x - last[0]), abs(y - last[1])) >= NUMBER_WIDTH:
            offset, last = (3, -13 if is_rising else 5), (x, y)
            pen: dict[str, Any] = {"color": LATEST, "size": SMALL, "weight": "bold"}
            plot.axes.annotate(str(number), point, offset, textcoords="offset points", **pen)
