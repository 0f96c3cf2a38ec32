"""A target's band and its findings on one scale, for the page to lay out in CSS."""

from collections.abc import Mapping
from dataclasses import dataclass

from balance.model.figures import band
from balance.model.views import Figure
from balance.report.findings import Finding
from balance.runs.schema import Judged, MetricNote

HEADROOM = 0.1


@dataclass(frozen=True)
class Stretch:
    """Positions in percent of the scale."""

    start: float
    end: float
    point: float | None = None


@dataclass(frozen=True)
class Gauge:
    metric: str
    meaning: str
    wanted: str
    band: Stretch
    findings: Mapping[str, tuple[Finding, Stretch | None]]  # by the design's name


def gauge(target: Judged, note: MetricNote, findings: Mapping[str, Finding]) -> Gauge:
    figures = [each.figure for each in findings.values() if each.figure]
    numbers = [number for each in figures for number in (each.value, each.low, each.high)]
    known = [each for each in (0.0, target.min, target.max, *numbers) if each is not None]
    bottom = min(known)
    extent = (max(known) - bottom) * (1 + HEADROOM) or 1.0

    def place(number: float | None, otherwise: float) -> float:
        return otherwise if number is None else round(100 * ((number - bottom) / extent), 2)

    def span(figure: Figure | None) -> Stretch | None:
        if figure is None or figure.value is None:
            return None
        return Stretch(place(figure.low, 0), place(figure.high, 100), place(figure.value, 0))

    return Gauge(
        target.metric,
        note.meaning,
        band(target.min, target.max, note.unit),
        Stretch(place(target.min, 0), place(target.max, 100)),
        {name: (each, span(each.figure)) for name, each in findings.items()},
    )
