"""Any game's views as charts, each with its table. Series differ in shape as well as colour."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, set_cell_size

from balance.core.metrics import Unit
from balance.core.views import Categories, Distribution, Figure, View
from balance.report.figures import plain, show
from balance.report.svg import MUTED, RULE, Plot, plotting, round_numbers

BEFORE, AFTER = "Before", "After"
COLOURS = {BEFORE: "#8a6a3b", AFTER: "#0f5c6e"}

MOST_BINS = 40
SHARE_CHARTED = 0.98  # the long tail beyond would squeeze all else into a corner
ROW_HEIGHT = 32
LONGEST_LABEL = 16
LETTER_WIDTH = 8


@dataclass(frozen=True)
class Chart:
    view: View
    series: Sequence[str]
    svg: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def draw_charts(before: Sequence[View], after: Sequence[View]) -> list[Chart]:
    """One chart for each key, showing whichever designs have that view."""
    paired: dict[tuple[str, str], dict[str, View]] = {}
    for series, views in ((BEFORE, before), (AFTER, after)):
        for view in views:
            paired.setdefault((view.kind, view.key), {})[series] = view
    return [_DRAWERS[kind](f"{kind}:{key}", views) for (kind, key), views in paired.items()]


def _distribution(name: str, views: Mapping[str, Distribution]) -> Chart:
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
    with plotting(name, height=190, left=46) as plot:
        plot.axes.set(xlim=(0, edges[-1]), ylim=(0, levels[-1]))
        plot.axes.hlines(levels, 0, edges[-1], RULE, linewidth=1, zorder=0, clip_on=False)
        for series, each in shares.items():
            _draw_steps(plot, series, edges, each[:-2])
        plot.label_y({level: plain(level, Unit.RATE) for level in levels})
        ticks = [tick for tick in round_numbers(0, edges[-1], 7) if tick <= edges[-1] * 1.001]
        plot.label_x({tick: plain(tick, view.unit, suffix=False) for tick in ticks}, view.axis)
        for low, high, row in zip(edges, edges[1:], rows, strict=False):
            plot.tooltip((low, high), (0, levels[-1]), _tip(header, row))
        svg = plot.svg(view.title)
    note = " ".join(
        f"{series} the changes, {_percent(each[position])} of games {what}."
        for series, each in shares.items()
        for position, what in ((-2, "run longer than the chart shows"), (-1, "are unfinished"))
        if each[position] >= 0.001
    )
    return Chart(view, list(views), svg, header, rows, note)


def _draw_steps(
    plot: Plot, series: str, edges: NDArray[np.float64], heights: NDArray[np.float64]
) -> None:
    xs, ys = np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1)
    colour = COLOURS[series]
    if series == AFTER:
        plot.axes.fill(xs, ys, color=colour, alpha=0.25, linewidth=0)
    dashes = "-" if series == AFTER else (0, (3, 1.5))
    plot.axes.plot(xs, ys, color=colour, linestyle=dashes, linewidth=1.6, clip_on=False)


def _bin_edges(views: Sequence[Distribution]) -> NDArray[np.float64]:
    step = max(view.step for view in views)
    top = max(step, *map(_charted_top, views))
    first, second, *_ = round_numbers(0, top, MOST_BINS)
    # Bins of unequal numbers of steps would draw a comb, and so would an odd number of them
    # where games end only on every other step.
    steps = (second - first) / step
    width = step * (2 * round(steps / 2) or 1)
    return np.arange(math.ceil(top / width) + 1, dtype=np.float64) * width


def _charted_top(view: Distribution) -> float:
    if not view.counts:
        return 1.0
    steps, games = np.array(view.counts).T
    cumulative = np.cumsum(games)
    return float(steps[np.searchsorted(cumulative, SHARE_CHARTED * cumulative[-1])] * view.step)


def _shares(view: Distribution, edges: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of all games: those in each bin, upper edge included; those past it; the unfinished."""
    steps, games = np.array(view.counts, np.int64).reshape(-1, 2).T
    bins = np.ceil(np.round(steps * view.step / edges[1], 9)) - 1
    counts = np.bincount(bins.clip(0, len(edges) - 1).astype(int), games, len(edges))
    return np.append(counts, view.unfinished).astype(np.float64) / max(
        1, int(games.sum()) + view.unfinished
    )


def _categories(name: str, views: Mapping[str, Categories]) -> Chart:
    view = list(views.values())[-1]
    figures = {series: dict(each.figures) for series, each in views.items()}
    names = list(dict.fromkeys(label for each in figures.values() for label in each))
    header = [view.category, *views]
    rows = [
        [label, *(_cell(each.get(label), view.unit) for each in figures.values())]
        for label in names
    ]
    ticks = _ticks([figure for each in figures.values() for figure in each.values()], view)
    span, depth = (ticks[0], ticks[-1]), (max(1, len(names)) - 0.5, -0.5)
    labels = [_shortened(label) for label in names]
    left = max(46, 12 + LETTER_WIDTH * max(map(cell_len, labels), default=0))
    with plotting(name, height=ROW_HEIGHT * max(2, len(names)), left=left) as plot:
        plot.axes.set(xlim=span, ylim=depth)
        plot.axes.vlines(ticks, *depth, RULE, linewidth=1, zorder=0, clip_on=False)
        between = np.arange(1, len(names)) - 0.5
        plot.axes.hlines(between, *span, RULE, linewidth=0.6, zorder=0, clip_on=False)
        if view.reference is not None:
            plot.axes.plot([view.reference] * 2, depth, color=MUTED, linewidth=1.2, clip_on=False)
        for position, (series, each) in enumerate(figures.items()):
            shift = 0.32 * (position - (len(figures) - 1) / 2)
            placed = {row + shift: each[label] for row, label in enumerate(names) if label in each}
            _draw_points(plot, series, placed)
        plot.label_y(dict(enumerate(labels)))
        plot.label_x({tick: plain(tick, view.unit) for tick in ticks}, view.axis)
        for row, cells in enumerate(rows):
            plot.tooltip(span, (row - 0.5, row + 0.5), _tip(header, cells))
        svg = plot.svg(view.title)
    note = "" if view.reference is None else "The dark line marks a fair share."
    return Chart(view, list(views), svg, header, rows, note)


def _draw_points(plot: Plot, series: str, placed: Mapping[float, Figure]) -> None:
    colour = COLOURS[series]
    # None becomes NaN, which matplotlib leaves out.
    numbers = np.array([(each.value, each.low, each.high) for each in placed.values()], float)
    values, lows, highs = numbers.reshape(-1, 3).T
    plot.axes.hlines(list(placed), lows, highs, colour, linewidth=1.6, clip_on=False)
    face = colour if series == AFTER else "white"
    plot.axes.plot(values, list(placed), "o", c=colour, mfc=face, mew=1.6, ms=7, clip_on=False)


def _ticks(figures: Sequence[Figure], view: Categories) -> list[float]:
    numbers = [view.reference, *(n for each in figures for n in (each.value, each.low, each.high))]
    known = [number for number in numbers if number is not None] or [0.0]
    low, high = min(known), max(known)
    margin = 0.01 if low == high else 0.0
    return round_numbers(low - margin, high + margin, 4)


def _cell(figure: Figure | None, unit: Unit) -> str:
    shown = show(figure, unit)
    return shown.value if figure and figure.low == figure.high else str(shown)


def _shortened(label: str) -> str:
    """The tooltip and the table have the whole name."""
    if cell_len(label) <= LONGEST_LABEL:
        return label
    return set_cell_size(label, LONGEST_LABEL - 1).rstrip() + "…"


def _percent(share: float) -> str:
    return "under 0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _tip(header: Sequence[str], row: Sequence[str]) -> str:
    return "\n".join(f"{heading}: {cell}" for heading, cell in zip(header, row, strict=True))


_DRAWERS: dict[str, Callable[[str, Any], Chart]] = {
    "distribution": _distribution,
    "categories": _categories,
}
