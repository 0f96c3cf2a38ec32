"""A target's band and its readings on one scale, for the page to lay out in CSS."""

from dataclasses import dataclass

from balance.core.views import Figure
from balance.report.findings import TargetRow

HEADROOM = 0.1


@dataclass(frozen=True)
class Span:
    """Positions in percent of the scale."""

    start: float
    end: float
    point: float | None = None


@dataclass(frozen=True)
class Gauge:
    band: Span
    before: Span | None
    after: Span | None


def gauge(row: TargetRow) -> Gauge:
    figures = [each for each in (row.before.figure, row.after.figure) if each]
    numbers = [number for each in figures for number in (each.value, each.low, each.high)]
    known = [each for each in (0.0, row.target.min, row.target.max, *numbers) if each is not None]
    bottom = min(known)
    extent = (max(known) - bottom) * (1 + HEADROOM) or 1.0

    def place(number: float | None, otherwise: float) -> float:
        return otherwise if number is None else round(100 * ((number - bottom) / extent), 2)

    def span(figure: Figure | None) -> Span | None:
        if figure is None or figure.value is None:
            return None
        return Span(place(figure.low, 0), place(figure.high, 100), place(figure.value, 0))

    band = Span(place(row.target.min, 0), place(row.target.max, 100))
    return Gauge(band, span(row.before.figure), span(row.after.figure))
