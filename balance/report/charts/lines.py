"""Charts of one number against another: curves, timelines and scatters."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from balance.model.figures import plain, show
from balance.model.views import Curves, Figure, Fit, Scatter, Timeline
from balance.report.charts.chart import (
    Chart,
    design_styles,
    line_styles,
    reference_note,
    scale,
    tip,
)
from balance.report.charts.labels import short_labels
from balance.report.palette import MUTED
from balance.report.svg import (
    MARGIN_RIGHT,
    SLANT_ROOM,
    WIDTH,
    Plot,
    fit_side_by_side,
    margin_for,
    round_numbers,
)
from balance.stats.metrics import Unit

MOST_TICKS = 9
MOST_MARKERS = 25
TIMELINE_ROWS = 20
TIMELINE_MARKERS = 6


def curves(views: Mapping[str, Curves], beside: Sequence[Curves] = ()) -> Chart:
    """`beside` are the views whose charts share its scales and styles."""
    view = list(views.values())[-1]
    lines = {
        name or line.name: dict(line.points) for name, each in views.items() for line in each.lines
    }
    every = [line for each in beside or views.values() for line in each.lines]
    every_name = dict.fromkeys(line.name for line in every)
    looks = design_styles(lines) if any(views) else line_styles(every_name)
    styles = {name: looks[name] for name in lines}
    xs = sorted({x for line in every for x, _ in line.points})
    figures = [figure for points in lines.values() for figure in points.values()]
    ticks = scale((figure for line in every for _, figure in line.points), view.reference)
    levels = labelled(ticks, view.unit)
    names = dict(enumerate(view.choices)) or labelled(
        x for x in xs if any(x in points for points in lines.values())
    )
    header = [view.across, *(name or view.axis for name in lines)]
    rows = [
        [label, *(str(show(each[x], view.unit)) if x in each else "" for each in lines.values())]
        for x, label in names.items()
    ]
    reach = float(min(np.diff(xs), default=1)) / 2
    span = (min(xs, default=0) - reach, max(xs, default=0) + reach)
    left = margin_for(levels.values())
    choices = list(map(short_labels(view.choices, 13).__getitem__, view.choices))
    slanted = not fit_side_by_side(choices, (WIDTH - left - MARGIN_RIGHT) / max(1, len(choices)))

    def draw(plot: Plot) -> None:
        plot.frame(span, levels, view.axis)
        if view.choices:
            plot.label_x(dict(enumerate(choices)), view.across, slanted=slanted)
        else:
            plot.label_x(_ticks(xs, span), view.across)
        if view.reference is not None:
            plot.axes.plot(span, [view.reference] * 2, color=MUTED, linewidth=1.2)
        for position, (name, exact) in enumerate(lines.items()):
            # A little apart, or one line's intervals would hide another's.
            shift = reach * ((position + 0.5) / len(lines) - 0.5) / 3
            style, points = styles[name], {x + shift: figure for x, figure in exact.items()}
            marks = max(1, len(points) // MOST_MARKERS)
            joined = {"linestyle": ""} if view.choices else {}
            values = np.array([each.value for each in points.values()], float)
            whiskers = _whiskers(points, max(levels))
            plot.axes.plot(*whiskers, color=style.colour, linewidth=1, clip_on=False)
            plot.axes.plot(list(points), values, **style.pen(markevery=marks, **joined))
        if all(figure.value is None for figure in figures):
            plot.say("Undefined in these games")
        for x, row in zip(names, rows, strict=True):
            plot.tooltip((x - reach, x + reach), (min(levels), max(levels)), tip(header, row))

    notes = [reference_note(view.reference)]
    if any(figure.value is None for figure in figures):
        notes.append("A missing point is undefined, or has no end.")
    if any(figure.unbounded and figure.low is not None for figure in figures):
        notes.append("An interval with no upper end runs to the top.")
    return Chart(
        view,
        styles,
        draw,
        header,
        rows,
        " ".join(notes).strip(),
        left=left,
        below=SLANT_ROOM * slanted,
    )


def timeline(views: Mapping[str, Timeline], beside: Sequence[Timeline] = ()) -> Chart:
    """`beside` are the views whose charts share its scales."""
    (view,) = views.values()
    courses = {name: np.array(points).reshape(-1, 2).T for name, points in view.courses if points}
    styles = line_styles(courses)
    every = [course for each in beside or [view] for course in each.courses]
    times = counting(time for _, points in every for time, _ in points[-1:])
    levels = labelled(counting(value for _, points in every for _, value in points), view.unit)

    def draw(plot: Plot) -> None:
        plot.frame((0, times[-1]), levels, view.axis)
        plot.label_x(labelled(times), view.across)
        for name, (xs, ys) in courses.items():
            # Markers along the way tell the lines apart without colour.
            marks = (
                np.linspace(len(xs) - 1, 0, TIMELINE_MARKERS, endpoint=False).round().astype(int)
            )
            plot.axes.plot(xs, ys, **styles[name].pen(linewidth=1.2, markevery=marks.tolist()))
        reach = max(listed) / len(listed) / 2
        for time, row in rows.items():
            across = (max(0, time - reach), min(times[-1], time + reach))
            plot.tooltip(across, (min(levels), max(levels)), tip(header, row))

    def at(time: float) -> list[str]:
        return [
            plain(ys[np.searchsorted(xs, time)], view.unit) if time <= xs[-1] else ""
            for xs, ys in courses.values()
        ]

    end = max([1, *(xs[-1] for xs, _ in courses.values())])
    listed = labelled(round_numbers(0, end, TIMELINE_ROWS, whole=True))
    rows = {time: [label, *at(time)] for time, label in listed.items() if any(at(time))}
    header = [view.across, *courses]
    return Chart(view, styles, draw, header, [*rows.values()], left=margin_for(levels.values()))


def scatter(views: Mapping[str, Scatter]) -> Chart:
    view = list(views.values())[-1]
    styles = design_styles(views)
    points = [point for each in views.values() for point in each.points]
    xs = counting(x for x, _ in points)
    levels = labelled(counting(y for _, y in points), view.unit)

    def draw(plot: Plot) -> None:
        plot.frame((0, xs[-1]), levels, view.axis)
        plot.label_x(labelled(xs), view.across)
        for name, each in views.items():
            dots = styles[name].pen(linestyle="", markersize=3, markeredgewidth=0.7, alpha=0.5)
            across, up = np.array(each.points).reshape(-1, 2).T
            plot.axes.plot(across, up, **dots)
            for x, y in dict.fromkeys(each.points):
                cells = [name, plain(x, Unit.NUMBER), plain(y, view.unit)]
                plot.tooltip_at(x, y, tip(["", view.across, view.axis], cells).strip())
            if each.fit and each.points:
                ends = np.array([across.min(), across.max()])
                line = styles[name].pen(marker="", clip_on=True, zorder=3)
                plot.axes.plot(ends, each.fit.intercept + each.fit.slope * ends, **line)
        if not points:
            plot.say("No sample game finished")

    fits = {name: _fit_cells(each.fit) for name, each in views.items()}
    legend = {
        f"{name or 'Fitted line'}: slope {slope}, R² {r_squared}" if views[name].fit else name: (
            styles[name] if name else replace(styles[name], marker="")
        )
        for name, (slope, _, r_squared) in fits.items()
    }
    rows = list(zip(("Slope", "Intercept", "R²"), *fits.values(), strict=True))
    note = "" if any(each.fit for each in views.values()) else "These games give no line to fit."
    header = ["Fitted line", *views]
    return Chart(view, legend, draw, header, rows, note, left=margin_for(levels.values()))


def _fit_cells(fit: Fit | None) -> list[str]:
    numbers = (fit.slope, fit.intercept, fit.r_squared) if fit else (None, None, None)
    return ["undefined" if number is None else f"{number:z.3g}" for number in numbers]


def _whiskers(points: Mapping[float, Figure], top: float) -> tuple[list[float], list[float]]:
    """Every interval in one broken line, which is far quicker to draw than a line each."""
    ends = [
        (x, end)
        for x, each in points.items()
        for end in (each.low, top if each.unbounded else each.high, None)
    ]
    return [x for x, _ in ends], [np.nan if end is None else end for _, end in ends]


def counting(numbers: Iterable[float]) -> list[float]:
    known = [0, 1, *numbers]
    return round_numbers(min(known), max(known), 5, whole=True)


def _ticks(xs: Sequence[float], span: tuple[float, float]) -> dict[float, str]:
    if len(xs) <= MOST_TICKS and len(set(np.diff(xs).round(9))) <= 1:
        return labelled(xs)
    ticks = round_numbers(xs[0], xs[-1], 6, whole=all(x == int(x) for x in xs))
    return labelled(tick for tick in ticks if span[0] <= tick <= span[1])


def labelled(numbers: Iterable[float], unit: Unit = Unit.NUMBER) -> dict[float, str]:
    return {number: plain(number, unit) for number in numbers}
