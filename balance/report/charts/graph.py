"""Arrows between named things: round a ring while they are few, and otherwise in a grid."""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from balance.model.views import Graph
from balance.report.charts.chart import Chart, Style, tip
from balance.report.charts.labels import short_labels
from balance.report.palette import EARLIER, INK, LATEST, MUTED, PAPER, RULE
from balance.report.svg import MARGIN_RIGHT, WIDTH, Plot, margin_for

Arrow = tuple[str, str]

MOST_IN_A_RING = 10
MOST_GRID_LABELS = 20
RING_HEIGHT, RADIUS, CLEARANCE, BARB = 240, 108, 8, 10


def graph(views: Mapping[str, Graph]) -> Chart:
    view = list(views.values())[-1]
    nodes = list(dict.fromkeys(node for each in views.values() for node in each.nodes))
    arrows = {name: arrows_of(each) for name, each in views.items()}
    groups = _groups(arrows, view.axis)
    legend = {name: style for name, (style, _) in groups.items()}
    header = [view.category, *(f"{view.axis} ({name})" if name else view.axis for name in views)]
    rows = [
        [
            node,
            *(
                ", ".join(to for to in nodes if (node, to) in each) or "–"
                for each in arrows.values()
            ),
        ]
        for node in nodes
    ]
    tips = [tip(header, row) for row in rows]
    verb, noun = view.axis.lower(), view.category.lower()
    if len(nodes) <= MOST_IN_A_RING:
        note = f"An arrow runs from each {noun} to one that it {verb}."
        styled = list(groups.values())
        return Chart(
            view,
            legend,
            lambda plot: _ring(plot, dict(zip(nodes, tips, strict=True)), styled),
            header,
            rows,
            note,
            RING_HEIGHT,
            MARGIN_RIGHT,
        )

    stride = math.ceil(len(nodes) / MOST_GRID_LABELS)
    short = short_labels(nodes, 10)
    labels: dict[float, str] = {at: short[nodes[at]] for at in range(0, len(nodes), stride)}
    left = margin_for(labels.values())
    side = WIDTH - left - MARGIN_RIGHT

    def draw(plot: Plot) -> None:
        edges = (-0.5, len(nodes) - 0.5)
        plot.axes.set(xlim=edges, ylim=edges[::-1])
        plot.axes.plot(edges, edges, color=RULE, linewidth=1)
        for style, group in groups.values():
            _cells(plot, nodes, group, style, side / len(nodes))
        gaps = np.arange(1, len(nodes)) - 0.5
        plot.axes.vlines(gaps, *edges, PAPER, linewidth=0.15 * side / len(nodes), zorder=3)
        plot.label_y(labels)
        plot.label_x(labels, "", slanted=True)
        for row, text in enumerate(tips):
            plot.tooltip(edges, (row - 0.5, row + 0.5), text)

    note = f"A square shows that its row’s {noun} {verb} its column’s."
    return Chart(view, legend, draw, header, rows, note, side, left)


def arrows_of(view: Graph) -> set[Arrow]:
    pairs = zip(view.nodes, view.arrows, strict=True)
    return {(node, view.nodes[to]) for node, targets in pairs for to in targets}


def _groups(arrows: Mapping[str, set[Arrow]], verb: str) -> dict[str, tuple[Style, set[Arrow]]]:
    first, last = next(iter(arrows)), list(arrows)[-1]
    shared = arrows[first] & arrows[last]
    groups = {
        "In both" if first != last else verb: (Style(MUTED, width=1.2), shared),
        f"{first} only": (Style(EARLIER, faint=True), arrows[first] - shared),
        f"{last} only": (Style(LATEST, width=2.6), arrows[last] - shared),
    }
    return {name: group for name, group in groups.items() if group[1]}


def _ring(plot: Plot, nodes: Mapping[str, str], groups: Sequence[tuple[Style, set[Arrow]]]) -> None:
    """`nodes` has each one's tooltip. Points are complex numbers, in pixels from the middle."""
    half = WIDTH / 2 - MARGIN_RIGHT
    plot.axes.set(xlim=(-half, half), ylim=(-RING_HEIGHT / 2 + 4, RING_HEIGHT / 2 + 4))
    turns = np.arange(len(nodes)) / len(nodes)
    places = dict(zip(nodes, RADIUS * 1j * np.exp(-2j * np.pi * turns), strict=True))
    for style, arrows in groups:
        tails, tips = np.array([(places[a], places[b]) for a, b in sorted(arrows)]).T
        ways = (tips - tails) / abs(tips - tails)
        tails, tips = tails + CLEARANCE * ways, tips - CLEARANCE * ways
        gaps = np.full(len(tips), complex(np.nan, np.nan))
        shafts = np.column_stack([tails, tips, gaps]).ravel()
        barbs = [tips - BARB * ways * np.exp(side * 0.35j) for side in (1, -1)]
        heads = np.column_stack([barbs[0], tips, barbs[1], gaps]).ravel()
        plot.axes.plot(shafts.real, shafts.imag, **style.pen())
        plot.axes.plot(heads.real, heads.imag, **style.pen(linestyle="-"))
    dots = np.array(list(places.values()))
    plot.axes.plot(dots.real, dots.imag, "o", color=INK, markersize=7, clip_on=False)
    labels = short_labels(nodes, 11)
    for node, place in places.items():
        plot.tooltip_at(place.real, place.imag, nodes[node], reach=2 * CLEARANCE)
        upright = abs(place.real) < 1
        at = place * (1.15 if upright else 1.08)
        side = "center" if upright else "left" if place.real > 0 else "right"
        plot.axes.text(at.real, at.imag, labels[node], ha=side, va="center", color=INK)
    if not groups:
        plot.say("No arrows")


def _cells(
    plot: Plot, nodes: Sequence[str], arrows: Collection[Arrow], style: Style, size: float
) -> None:
    """Neighbours in a row are one stroke, so that 128 rows still make a small file."""
    marked = np.array([[(row, column) in arrows for column in nodes] for row in nodes])
    rows, columns = np.nonzero(np.diff(np.pad(marked, ((0, 0), (1, 1)))))
    xs = np.column_stack([columns.reshape(-1, 2) - 0.5, np.full(len(rows) // 2, np.nan)])
    thickness = size * (0.4 if style.faint else 0.85)
    pen = style.pen(linestyle="-", linewidth=thickness, solid_capstyle="butt")
    plot.axes.plot(xs.ravel(), np.repeat(rows[::2], 3), **pen)
