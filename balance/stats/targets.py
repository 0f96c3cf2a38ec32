"""Targets and their verdicts."""

import math
from collections.abc import Container
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from balance.stats.intervals import Estimate
from balance.stats.metrics import MetricName, Tail

UNFINISHED = "unfinished_rate"
FEW_UNFINISHED = 0.05


class Verdict(StrEnum):
    MET = "met"
    MISSED = "missed"
    UNDECIDED = "undecided"


def severity(verdict: Verdict) -> int:
    return (Verdict.MET, Verdict.UNDECIDED, Verdict.MISSED).index(verdict)


@dataclass(frozen=True)
class Target:
    """A band for one metric, edges included. At least one edge is given."""

    metric: MetricName
    min: float | None = None
    max: float | None = None
    family: str | None = None  # whose band it is, such as "holder_win_rate.*"
    # With more games unfinished than this, a figure that leaves them out is never met.
    most_unfinished: float = field(default=1.0, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "metric", MetricName(self.metric))

    def under(self, condition: str) -> "Target":
        family = self.family and MetricName(self.family).under(condition)
        return replace(self, metric=self.metric.under(condition), family=family)

    def applies(self, metrics: Container[str]) -> bool:
        """Whether the target binds a design with these metrics. A family's binds only members."""
        return self.family is None or self.metric in metrics

    def verdict(self, estimate: Estimate) -> Verdict:
        if estimate.fraction is not None:
            return Verdict.MET if self._holds_exactly(estimate.fraction) else Verdict.MISSED
        if math.isnan(estimate.value):
            return Verdict.UNDECIDED
        if estimate.low == math.inf or estimate.low > self.top or estimate.high < self.bottom:
            return Verdict.MISSED
        inside = self.bottom <= estimate.low and estimate.high <= self.top
        return Verdict.MET if inside and math.isfinite(estimate.value) else Verdict.UNDECIDED

    def edge_at_risk(self, tail: Tail) -> float | None:
        """An edge that rare games could take a mean across."""
        return self.min if self.max is None and tail.signed else self.max

    @property
    def bottom(self) -> float:
        return -math.inf if self.min is None else self.min

    @property
    def top(self) -> float:
        return math.inf if self.max is None else self.max

    @property
    def scale(self) -> float:
        """What counts as far from the band: its width, or else the size of its edge."""
        edges = [edge for edge in (self.min, self.max) if edge is not None]
        return edges[-1] - edges[0] or abs(edges[0]) or 0.01

    def _holds_exactly(self, figure: Fraction) -> bool:
        # Through `str`, an edge is the decimal that the designer wrote, not the nearest float.
        above = self.min is None or figure >= Fraction(str(self.min))
        return above and (self.max is None or figure <= Fraction(str(self.max)))
