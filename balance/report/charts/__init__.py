"""Any game's views as charts, each with its table. Series differ in shape as well as colour."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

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

_CHARTS: dict[str, Callable[..., Chart]] = {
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
    return [chart for views in paired(designs) for chart in charts_of_one(views)]


def paired(designs: DesignViews) -> list[dict[str, View]]:
    """The views that show the same thing, by design. One for all conditions pairs with each."""
    own = {
        name: {(view.kind, view.key, view.condition): view for view in views}
        for name, views in designs.items()
    }
    found = {at: view for views in own.values() for at, view in views.items()}
    split = {(kind, key) for kind, key, condition in found if condition}
    return [
        {
            name: replace(view, title=titled.title, condition=condition)
            if view.condition != condition
            else view
            for name, views in own.items()
            if (view := views.get((kind, key, condition)) or views.get((kind, key, "")))
        }
        for (kind, key, condition), titled in found.items()
        if condition or (kind, key) not in split
    ]


def inline_svg(chart: Chart, number: int) -> str:
    """`number` must be unique in the page."""
    with plotting(f"chart {number}") as figure:
        plot = Plot(figure, chart.height, chart.left, chart.below)
        figure.set_size_inches(WIDTH / figure.dpi, plot.height / figure.dpi)
        plot.place(0, 0)
        chart.draw(plot)
        return plot.svg(chart.title)


def charts_of_one(views: Mapping[str, View]) -> list[Chart]:
    """Designs share a chart unless each fills it. Lines that are drawn apart share their scales."""
    every = list(views.values())
    chart = _CHARTS[every[0].kind]
    if isinstance(every[0], Timeline) or any(
        isinstance(view, Curves) and len(view.lines) != 1 for view in every
    ):
        chart = partial(chart, beside=every)
    elif not isinstance(every[0], Pairings):  # whose scale is fixed
        return [chart(views)]
    return [replace(chart({"": view}), design=name) for name, view in views.items()]
