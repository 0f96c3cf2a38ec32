"""A histogram for each design, on shared bins."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from balance.model.figures import plain
from balance.model.views import Distribution
from balance.report.charts.chart import Chart, Style, design_styles, tip
from balance.report.svg import Plot, round_numbers
from balance.stats.metrics import Unit

MOST_BINS = 40
SHARE_CHARTED = 0.98  # the long tail beyond would squeeze all else into a corner


def distribution(views: Mapping[str, Distribution]) -> Chart:
    view = list(views.values())[-1]
    edges = _bin_edges(list(views.values()))
    shares = {series: _shares(each, edges) for series, each in views.items()}
    ends = [f"{edge:,.4g}" if edge < 1000 else f"{edge:,.0f}" for edge in edges]
    spans = [f"{low} to {high}" for low, high in pairwise(ends)]
    rows = [
        [span, *(_percent(each[position]) for each in shares.values())]
        for position, span in enumerate([*spans, f"Over {ends[-1]}", "Unfinished"])
    ]
    header = [view.axis, *views]
    levels = round_numbers(0, max(each[:-2].max() for each in shares.values()) or 1, 5)
    styles = design_styles(views, marker="")

    def draw(plot: Plot) -> None:
        ticks = [tick for tick in round_numbers(0, edges[-1], 7) if tick <= edges[-1] * 1.001]
        plot.frame((0, edges[-1]), {level: plain(level, Unit.RATE) for level in levels}, "Games")
        plot.label_x({tick: plain(tick, view.unit, suffix=False) for tick in ticks}, view.axis)
        for series, each in shares.items():
            _draw_steps(plot, styles[series], edges, each[:-2])
        if not any(each.counts for each in views.values()):
            plot.say("No game finished")
        for low, high, row in zip(edges, edges[1:], rows, strict=False):
            plot.tooltip((low, high), (0, levels[-1]), tip(header, row))

    note = " ".join(
        f"{f'{series}: ' if series else ''}{_percent(each[position])} of games {what}."
        for series, each in shares.items()
        for position, what in ((-2, "run longer than the chart shows"), (-1, "are unfinished"))
        if each[position] >= 0.001
    )
    return Chart(view, styles, draw, header, rows, note)


def _draw_steps(
    plot: Plot, style: Style, edges: NDArray[np.float64], heights: NDArray[np.float64]
) -> None:
    xs, ys = np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1)
    if not style.faint:
        plot.axes.fill(xs, ys, color=style.colour, alpha=0.25, linewidth=0)
    plot.axes.plot(xs, ys, **style.pen())


def _bin_edges(views: Sequence[Distribution]) -> NDArray[np.float64]:
    coarsest = max(views, key=lambda view: view.step)
    top = max(coarsest.step, *map(_charted_top, views))
    fewest = min(
        (sum(games for _, games in view.counts) for view in views if view.counts), default=1
    )
    # A handful of real games in narrow bins would be a row of spikes.
    first, second, *_ = round_numbers(0, top, min(MOST_BINS, 3 * math.isqrt(fewest) + 3))
    # Bins of unequal numbers of steps would draw a comb. So would bins narrower than the stride at
    # which games end, and they often favour every other step even where they can end on any.
    strides = (math.gcd(*np.diff([steps for steps, _ in view.counts]).tolist()) for view in views)
    stride = math.lcm(2, *(each for each in strides if 0 < each * coarsest.step < top / 4))
    unit = coarsest.step * (stride if top > 2 * coarsest.step else 1)
    width = unit * max(1, round((second - first) / unit))
    return np.arange(math.ceil(round(top / width, 9)) + 1, dtype=np.float64) * width


def _charted_top(view: Distribution) -> float:
    if not view.counts:
        return 1.0
    steps, games = np.array(view.counts).T
    cumulative = np.cumsum(games)
    return float(steps[np.searchsorted(cumulative, SHARE_CHARTED * cumulative[-1])] * view.step)


def _shares(view: Distribution, edges: NDArray[np.float64]) -> NDArray[np.float64]:
    """The share of all games in each bin (upper edge included), past the last, and unfinished."""
    steps, games = np.array(view.counts, np.int64).reshape(-1, 2).T
    bins = np.ceil(np.round(steps * view.step / edges[1], 9)) - 1
    counts = np.bincount(bins.clip(0, len(edges) - 1).astype(int), games, len(edges))
    return np.append(counts, view.unfinished).astype(np.float64) / max(
        1, int(games.sum()) + view.unfinished
    )


def _percent(share: float) -> str:
    if 0.999 < share < 1:
        return "over 99.9%"
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"
