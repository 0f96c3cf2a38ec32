"""Named things on two axes. As many are labelled as have room, and those at fault come first."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from rich.cells import cell_len

from balance.model.figures import show
from balance.model.views import NamedPoint, NamedPoints
from balance.report.charts.chart import Chart, Style, scale, tip
from balance.report.charts.labels import short_labels
from balance.report.charts.lines import labelled
from balance.report.palette import INK, LATEST, MUTED, ORANGE, PAPER, RED
from balance.report.svg import FONT_SIZE, LETTER_WIDTH, Plot, margin_for

HEIGHT = 250
MOST_LABELS, MOST_WITH_WHISKERS = 16, 30
MOST_LINES = 5  # in the label of dots that lie on one spot
DOT = 4  # its radius
DISTANCES = (7, 18, 30, 44, 60, 80, 100, 120)  # to a label; past the first, along a line
CLEARANCE = 14  # from a label to every other dot
DIRECTIONS = (
    *((1, 0), (-1, 0), (0, 1), (0.7, 0.7), (-0.7, 0.7), (0.3, 0.95), (-0.3, 0.95)),
    *((0, -1), (0.7, -0.7), (-0.7, -0.7)),
)
SOUND = Style(LATEST, "o")
AT_FAULT = (Style(RED, "^"), Style(ORANGE, "s"))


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

    def gaps_to(self, points: np.ndarray) -> np.ndarray:
        beyond = abs(points - (self.x, self.y)) - (self.across, self.up)
        return np.asarray(np.linalg.norm(beyond.clip(0), axis=1))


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
    """Each takes the nearest place at which it can be taken for no other dot's, or is left out.

    After those at fault come those furthest from the rest.
    """
    if not points:
        return
    places, bounds = _places(points), plot.axes.bbox
    dots = plot.axes.transData.transform(places)
    x, y = bounds.get_points().mean(axis=0)
    room = _Box(x, y, bounds.width / 2 + DOT, bounds.height / 2 + DOT)
    labels = short_labels(each.name for each in points)
    boxes: list[_Box] = []
    lines = np.empty((0, 2))  # points along those drawn so far

    def is_clear(box: _Box, line: np.ndarray, spot: list[int]) -> bool:
        if not room.holds(box) or any(map(box.overlaps, boxes)) or any(box.gaps_to(lines) < 2):
            return False
        others = np.delete(dots, spot, axis=0)
        if any(box.gaps_to(others) < CLEARANCE):
            return False
        # A line may come no nearer to another dot than its own dot is.
        allowed = np.minimum(np.linalg.norm(others - dots[spot[0]], axis=1), 2 * DOT)
        passed = np.linalg.norm(others[:, None] - line, axis=2).min(axis=1, initial=np.inf)
        return all(passed >= allowed) and not any(any(each.gaps_to(line) < 2) for each in boxes)

    apart = np.hypot(*(dots - np.median(dots, axis=0)).T)
    order = sorted(range(len(points)), key=lambda at: (not points[at].note, -apart[at]))
    for spot in _spots(order, points, dots)[:MOST_LABELS]:
        at, names = spot[0], [labels[points[each].name] for each in spot]
        if len(names) > MOST_LINES:
            names[MOST_LINES - 1 :] = [f"and {len(names) - MOST_LINES + 1} more"]
        note, widest = points[at].note, max(map(cell_len, names))
        half = np.array([LETTER_WIDTH * widest, (FONT_SIZE + 2) * len(names)]) / 2
        is_minor = len(points) > MOST_LABELS and not note  # a long line would be clutter
        for distance, way in product(DISTANCES[:3] if is_minor else DISTANCES, DIRECTIONS):
            offset, side = distance * np.array(way), np.sign(way)
            box = _Box(*(dots[at] + offset + side * half), *half)
            steps = distance // 2 if distance > DISTANCES[0] else 0
            line = np.linspace(dots[at] + DOT * np.array(way), dots[at] + offset, steps)
            if is_clear(box, line, spot):
                boxes.append(box)
                lines = np.vstack([lines, line])
                _write(plot, "\n".join(names), box, side[0], line, INK if note else MUTED)
                break


def _spots(order: Sequence[int], points: Sequence[NamedPoint], dots: np.ndarray) -> list[list[int]]:
    """Group the dots that are drawn alike and hide each other, as options never taken do."""
    spots: dict[int, list[int]] = {}
    for at in order:
        alike = (first for first in spots if points[first].note == points[at].note)
        over = next((first for first in alike if math.dist(dots[first], dots[at]) <= DOT), at)
        spots.setdefault(over, []).append(at)
    return list(spots.values())


def _write(plot: Plot, label: str, box: _Box, side: int, line: np.ndarray, colour: str) -> None:
    """The text hugs the side of its box that faces its dot, since its width is only a guess."""
    to_data = plot.axes.transData.inverted().transform
    x, y = to_data((box.x - side * box.across, box.y))
    alignment = "left" if side > 0 else "right" if side < 0 else "center"
    backing = {"facecolor": PAPER, "linewidth": 0, "pad": 0.5}  # or an interval would strike it out
    plot.axes.text(x, y, label, ha=alignment, va="center", color=colour, bbox=backing)
    if len(line):
        plot.axes.plot(*to_data(line[[0, -1]]).T, color=colour, linewidth=0.8, clip_on=False)
