"""What a trade-off makes better: one metric, scored so that lower is always better."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from balance.search.outcome import Direction
from balance.space.settings import LARGEST
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName
from balance.stats.targets import Target

DECIMALS = 12  # so that figures equally far from a band's two edges tie


@dataclass(frozen=True)
class Goal:
    """A score is the figure, its negative or its distance from the band, where that is worst."""

    direction: Direction
    metrics: Sequence[Metric]  # one for each condition
    bands: Sequence[Target]  # the designer's own

    @property
    def name(self) -> MetricName:
        return self.metrics[0].name.under("")

    @cached_property
    def exact(self) -> bool:
        return all(each.exact for each in self.metrics)

    @cached_property
    def best(self) -> float:
        """The least score that there can be."""
        least, most = self._span
        return {Direction.LOW: least, Direction.HIGH: -most, Direction.BAND: 0.0}[self.direction]

    @property
    def wanted(self) -> float | None:
        """The score that meets the designer's own bands."""
        if self.direction is Direction.BAND:
            return 0.0
        edges = (e.top if self.direction is Direction.LOW else -e.bottom for e in self.bands)
        return min(filter(math.isfinite, edges), default=None)

    @property
    def watched(self) -> list[Target]:
        """Bands that any finite figure meets, so that a race reads the metric."""
        return [Target(aim.metric, max=LARGEST) for aim in self._aims]

    def bands_for(self, score: float) -> list[Target]:
        """The bands that a design meets if it scores that or less."""
        least, most = self._span
        return [
            Target(
                aim.metric,
                None if aim.min is None else max(aim.min - score, least),
                None if aim.max is None else min(aim.max + score, most),
            )
            for aim in self._aims
        ]

    def score(self, estimates: Mapping[str, Estimate], hope: float = 0) -> float:
        """A design's score. A `hope` of 1 reads the interval's better end, and -1 the worse."""
        scores = (_score(aim, estimates.get(aim.metric), hope) for aim in self._aims)
        return max(self.best, round(max(scores), DECIMALS))

    def worst(self, estimates: Mapping[str, Estimate]) -> MetricName:
        """The name, with its condition, of the figure that sets the score."""
        return max(self._aims, key=lambda aim: _score(aim, estimates.get(aim.metric), 0)).metric

    @cached_property
    def _aims(self) -> Sequence[Target]:
        """Bands from which the score is the signed distance."""
        if self.direction is Direction.BAND:
            return self.bands
        edges = (None, 0.0) if self.direction is Direction.LOW else (0.0, None)
        return [Target(each.name, *edges) for each in self.metrics]

    @property
    def _span(self) -> tuple[float, float]:
        ends = [end for each in self.metrics for end in each.span]
        return min(ends), max(ends)


def _score(aim: Target, estimate: Estimate | None, hope: float) -> float:
    if estimate is None or not math.isfinite(estimate.value):
        return math.inf
    up = down = value = estimate.value
    if hope:
        ends = (estimate.high, estimate.low) if hope > 0 else (estimate.low, estimate.high)
        up, down = (value + abs(hope) * (end - value) for end in ends)
    under = -math.inf if aim.min is None else aim.min - up
    return max(under, -math.inf if aim.max is None else down - aim.max)
