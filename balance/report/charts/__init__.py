"""Any game's views as charts, each with its table. Series differ in shape as well as colour."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from balance.model.views import Curves, DesignViews, Pairings, Timeline, View
from balance.report.charts.categories import categories
from balance.report.charts.chart import Chart
from balance.report.charts.distribution import distribution
from balance.report.charts.graph import graph
from balance.report.charts.lines import curves, scatter, timeline
from balance.report.charts.named_points import named_points
from balance.report.charts.pairings import pairings
from balance.report.charts.staircase import staircase
from balance.report.charts.trials import trials
from balance.report.svg import WIDTH, Plot, plotting

_CHARTS: dict[str, Callable[[Any], Chart]] = {
    "distribution": distribution,
    "categories": categories,
    "curves": curves,
    "timeline": timeline,
    "scatter": scatter,
    "named_points": named_points,
    "graph": graph,
    "pairings": pairings,
    "trials": trials,
    "staircase": staircase,
}


def charts_of(designs: DesignViews) -> list[Chart]:
    """The views of one design or two."""
    paired: dict[tuple[str, str, str], dict[str, View]] = {}
    for name, views in designs.items():
        for view in views:
            paired.setdefault((view.kind, view.key, view.condition), {})[name] = view
    return [chart for (kind, *_), views in paired.items() for chart in _charts(kind, views)]


def inline_svg(chart: Chart, number: int) -> str:
    """`number` must be unique in the page."""
    with plotting(f"chart {number}") as figure:
        plot = Plot(figure, chart.height, chart.left, chart.below)
        figure.set_size_inches(WIDTH / figure.dpi, plot.height / figure.dpi)
        plot.place(0, 0)
        chart.draw(plot)
        return plot.svg(chart.title)


def _charts(kind: str, views: Mapping[str, View]) -> Iterator[Chart]:
    """Designs share a chart unless each fills it, or its lines need a legend of their own."""
    if not any(map(_needs_its_own, views.values())):
        yield _CHARTS[kind](views)
        return
    for name, view in views.items():
        yield replace(_CHARTS[kind]({"": view}), design=name)


def _needs_its_own(view: View) -> bool:
    return isinstance(view, Timeline | Pairings) or (
        isinstance(view, Curves) and len(view.lines) != 1
    )
