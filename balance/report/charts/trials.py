"""A dot for each trial of a search, and the best so far as steps."""

from collections.abc import Mapping

import numpy as np

from balance.model.figures import plain
from balance.model.views import Trials
from balance.report.charts.chart import Chart, Style, tip
from balance.report.charts.lines import counting, labelled
from balance.report.palette import EARLIER, INK, LATEST
from balance.report.svg import Plot, margin_for

BEST = Style(INK, width=2)


def trials(views: Mapping[str, Trials]) -> Chart:
    (view,) = views.values()
    dots = {
        "Missed a target": (Style(EARLIER, "o", faint=True), view.off_target),
        "On target": (Style(LATEST, "o"), view.on_target),
    }
    dots = {name: (style, points) for name, (style, points) in dots.items() if points}
    xs = counting([view.count - 1])
    levels = labelled(counting(y for _, y in (*view.on_target, *view.off_target, *view.records)))
    header = ["New best at trial", view.axis]
    rows = [[f"{number:,}", plain(value, view.unit)] for number, value in view.records]

    def draw(plot: Plot) -> None:
        plot.frame((0, xs[-1]), levels, view.axis)
        plot.label_x(labelled(xs), "Trial")
        for style, points in dots.values():
            pen = style.pen(linestyle="", markersize=5, markeredgewidth=0.9, alpha=0.8)
            plot.axes.plot(*np.array(points).T, **pen)
        if view.records:
            steps = np.array([*view.records, (view.count - 1, view.records[-1][1])])
            plot.axes.plot(*steps.T, **BEST.pen(drawstyle="steps-post"))
        ends = [*(number for number, _ in view.records[1:]), xs[-1]]
        for (start, _), end, row in zip(view.records, ends, rows, strict=False):
            plot.tooltip((start, end), (min(levels), max(levels)), tip(header, row))

    legend = {name: style for name, (style, _) in dots.items()} | {"Best so far": BEST}
    return Chart(view, legend, draw, header, rows, left=margin_for(levels.values()))
