"""Every pairing's win rate in a grid, shaded by how far it is from even."""

from collections.abc import Mapping
from itertools import combinations, permutations

import numpy as np
from matplotlib.colors import ListedColormap, to_rgba

from balance.model.figures import show
from balance.model.views import Pairings
from balance.report.charts.chart import Chart
from balance.report.charts.labels import short_labels
from balance.report.palette import LATEST, ORANGE, PAPER
from balance.report.svg import MARGIN_RIGHT, SLANT_ROOM, WIDTH, Plot, fit_side_by_side, margin_for

DARKEST = 0.35  # from even. The scale is fixed, so that two designs' grids can be compared
MOST_WITH_NUMBERS = 12
TALLEST_CELL = 40
# Two colours that fade into the page, light or dark, and never so strong as to hide a number.
SHADES = ListedColormap(
    [to_rgba(LATEST if at > 0 else ORANGE, 0.04 + 0.52 * abs(at)) for at in np.linspace(-1, 1, 64)]
)


def pairings(views: Mapping[str, Pairings]) -> Chart:
    (view,) = views.values()
    names, places = view.names, range(len(view.names))
    told = {(a, b): str(show(view.figures[a][b], view.unit)) for a, b in permutations(places, 2)}
    rows = [[f"{names[a]} against {names[b]}", told[a, b]] for a, b in combinations(places, 2)]
    short = short_labels(names, 12)
    labels: dict[float, str] = {at: short[names[at]] for at in places}
    left = margin_for(labels.values())
    width = (WIDTH - left - MARGIN_RIGHT) / len(names)
    slanted = not fit_side_by_side(labels.values(), width)
    # None becomes NaN, which matplotlib leaves out.
    rates = np.array([[each and each.value for each in row] for row in view.figures], float)

    def draw(plot: Plot) -> None:
        edges = np.arange(len(names) + 1) - 0.5
        plot.axes.set(xlim=(edges[0], edges[-1]), ylim=(edges[-1], edges[0]))
        scale = {"vmin": 1 / 2 - DARKEST, "vmax": 1 / 2 + DARKEST}
        plot.axes.pcolor(edges, edges, rates, cmap=SHADES, ec=PAPER, lw=width / 20, **scale)  # type: ignore[arg-type]
        plot.label_y(labels)
        plot.label_x(labels, "", slanted=slanted)
        for (a, b), text in told.items():
            tip = f"{names[a]} against {names[b]}: {text}"
            plot.tooltip((b - 0.5, b + 0.5), (a - 0.5, a + 0.5), tip)
            if len(names) <= MOST_WITH_NUMBERS and not np.isnan(rate := rates[a, b]):
                size = min(13, width / 2.2)
                plot.axes.text(b, a, f"{rate * 100:.0f}", ha="center", va="center", size=size)

    height = len(names) * min(max(width, 15), TALLEST_CELL)
    note = "Blue is above a half and orange below. The fainter, the more even."
    return Chart(
        view, {}, draw, ["Pairing", view.axis], rows, note, height, left, SLANT_ROOM * slanted
    )
