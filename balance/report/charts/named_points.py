"""Named things on two axes. As many are labelled as have room, and those at fault come first."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from balance.model.figures import show
from balance.model.views import NamedPoint, NamedPoints
from balance.report.charts.chart import COLOURS, LATEST, Chart, Style, scale, tip
from balance.report.charts.lines import labelled
from balance.report.svg import FONT_SIZE, INK, LETTER_WIDTH, MUTED, Plot, margin_for, shortened

HEIGHT = 250
MOST_LABELS, MOST_WITH_WHISKERS = 16, 30
DOT = 4  # its radius
DISTANCES = (7, 20, 36, 54)  # from a dot to its label; beyond the first, a line joins them
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0.7, 0.7), (-0.7, 0.7), (0, -1), (0.7, -0.7), (-0.7, -0.7))
SOUND = Style(LATEST, "o")
AT_FAULT = (Style(COLOURS[4], "^"), Style(COLOURS[1], "s"))


class _Box(NamedTuple):
    """A rectangle, by its centre and half its size in pixels."""

    x: float
    y: float
    across: float
    up: float

    def overlaps(self, other: "_Box") -> bool:
        near = abs(self.x - other.x) < self.across + other.across
        return near and abs(self.y - other.y) < self.up + other.up

    def holds(self, other: "_Box") -> bool:
        within = abs(self.x - other.x) + other.across <= self.across
        return within and abs(self.y - other.y) + other.up <= self.up


def named_points(views: Mapping[str, NamedPoints]) -> Chart:
    (view,) = views.values()
    points = [each for each in view.points if None not in (each.x.value, each.y.value)]
    barred = [each for each in points if each.note or len(points) <= MOST_WITH_WHISKERS]
    xs = scale((each.x for each in barred), 0, *(each.x.value for each in points))
    ys = scale((each.y for each in barred), 0, *(each.y.value for each in points))
    levels = labelled(ys, view.unit)
    notes = dict.fromkeys(each.note for each in points if each.note)
    styles = {"": SOUND, **dict(zip(notes, AT_FAULT, strict=False))}
    header = [view.category, view.across, view.axis]
    rows = {
        each.name: [each.name, str(show(each.x, view.unit)), str(show(each.y, view.unit))]
        for each in view.points
    }

    def draw(plot: Plot) -> None:
        plot.frame((xs[0], xs[-1]), levels, view.axis)
        plot.label_x(labelled(xs, view.unit), view.across)
        for note, style in styles.items():
            _draw_whiskers(plot, [each for each in barred if each.note == note], style)
            places = _places([each for each in points if each.note == note])
            size = 2 * DOT if note or len(points) <= MOST_WITH_WHISKERS else DOT
            plot.axes.plot(*places.T, **style.pen(linestyle="", markersize=size, markeredgewidth=0))
        _draw_labels(plot, points)
        for each, (x, y) in zip(points, _places(points), strict=True):
            plot.tooltip_at(x, y, tip(header, rows[each.name]))

    legend = {note.capitalize(): style for note, style in styles.items()}
    left = margin_for(levels.values())
    return Chart(view, legend, draw, header, list(rows.values()), height=HEIGHT, left=left)


def _places(points: Sequence[NamedPoint]) -> np.ndarray:
    return np.array([(each.x.value, each.y.value) for each in points], float).reshape(-1, 2)


def _draw_whiskers(plot: Plot, points: Sequence[NamedPoint], style: Style) -> None:
    ends = [(each.x.low, each.x.high, each.y.low, each.y.high) for each in points]
    left, right, bottom, top = np.array(ends, float).reshape(-1, 4).T
    xs, ys = _places(points).T
    plot.axes.hlines(ys, left, right, style.colour, linewidth=1, alpha=0.4, clip_on=False)
    plot.axes.vlines(xs, bottom, top, style.colour, linewidth=1, alpha=0.4, clip_on=False)


def _draw_labels(plot: Plot, points: Sequence[NamedPoint]) -> None:
    """Each takes the nearest free place. After those at fault come those furthest from the rest."""
    if not points:
        return
    places, bounds = _places(points), plot.axes.bbox
    pixels = plot.axes.transData.transform(places)
    x, y = bounds.get_points().mean(axis=0)
    room = _Box(x, y, bounds.width / 2 + DOT, bounds.height / 2 + DOT)
    taken = [_Box(x, y, DOT, DOT) for x, y in pixels]
    apart = np.hypot(*(pixels - np.median(pixels, axis=0)).T)
    order = sorted(range(len(points)), key=lambda at: (not points[at].note, -apart[at]))
    for at in order[:MOST_LABELS]:
        label, (x, y) = shortened(points[at].name), pixels[at]
        is_minor = len(points) > MOST_LABELS and not points[at].note  # its line would be clutter
        for distance, box in _boxes_around(x, y, label, DISTANCES[:1] if is_minor else DISTANCES):
            if room.holds(box) and not any(map(box.overlaps, taken)):
                taken.append(box)
                line = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.6, "shrinkA": 0}
                plot.axes.annotate(
                    label,
                    tuple(places[at]),
                    (box.x - x, box.y - y),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    color=INK if points[at].note else MUTED,
                    annotation_clip=False,
                    arrowprops=line if distance > DISTANCES[0] else None,
                )
                break


def _boxes_around(
    x: float, y: float, label: str, distances: Sequence[int]
) -> Iterator[tuple[float, _Box]]:
    across, up = LETTER_WIDTH * cell_len(label) / 2, FONT_SIZE / 2 + 1
    for distance in distances:
        for right, above in DIRECTIONS:
            centre = x + right * distance + np.sign(right) * across
            yield distance, _Box(centre, y + above * distance + np.sign(above) * up, across, up)
