"""The signed figures that are modelled, each on a scale where effects roughly add up.

A gap is the largest of several smooth things, so each of those is a response of its own.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.search.racing import ERRORS_ACROSS, Observation
from balance.space.space import Influence, Space
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric, MetricName, Unit
from balance.stats.targets import Target

Floats = NDArray[np.float64]

MOST_SOFTENING = 0.02  # of a rate, so that 0 and 1 have a logit
ENDLESS = 4  # times its band's top: what stands for the length of games that never end


@dataclass(frozen=True)
class Scale:
    """A logit between `floor` and `ceiling`, a logarithm above `floor` alone, or else linear."""

    floor: float = -math.inf
    ceiling: float = math.inf

    def of(self, figure: float) -> float:
        if math.isinf(figure) or math.isinf(self.floor):
            return figure
        if not self.floor < figure < self.ceiling:
            return math.inf if figure > self.floor else -math.inf
        below_ceiling = self.ceiling - figure if math.isfinite(self.ceiling) else 1
        return math.log((figure - self.floor) / below_ceiling)

    def slope(self, scaled: float) -> float:
        """How much the figure moves for a small move on this scale."""
        if math.isinf(self.floor):
            return 1.0
        if math.isinf(self.ceiling):
            return math.exp(min(scaled, 700))
        return (self.ceiling - self.floor) / (2 + 2 * math.cosh(min(abs(scaled), 700)))


@dataclass(frozen=True)
class Response:
    name: str  # of its metric
    target: Target
    scale: Scale
    is_lead: bool = False  # a part of the target's gap, measured from its fair value
    influence: Influence | None = None

    @property
    def band(self) -> tuple[float, float]:
        low = -self.target.top if self.is_lead else self.target.bottom
        return self.scale.of(low), self.scale.of(self.target.top)

    @property
    def tolerance(self) -> float:
        """Half the band's width, or what stands for that where it has one edge."""
        low, high = self.band
        if math.isfinite(high - low) and high > low:
            return (high - low) / 2
        return self.target.scale / 4 if math.isinf(self.scale.floor) else 0.1

    def read(self, observed: Observation) -> tuple[float, float]:
        """The figure and its standard error, which is infinite if the games say nothing."""
        known = observed.leads.get(self.target.metric, {}) if self.is_lead else observed.estimates
        estimate = known.get(self.name)
        if estimate is None or math.isnan(estimate.value):
            return 0.0, math.inf
        if math.isinf(estimate.value):
            estimate = self._stand_in(estimate)
        value = self.scale.of(estimate.value)
        reaches = [abs(self.scale.of(end) - value) for end in (estimate.low, estimate.high)]
        reaches = [reach for reach in reaches if math.isfinite(reach)]
        if not reaches or not math.isfinite(value):
            return 0.0, math.inf
        return value, 2 * sum(reaches) / len(reaches) / ERRORS_ACROSS

    def _stand_in(self, endless: Estimate) -> Estimate:
        edge = self.target.bottom if self.target.max is None else self.target.max
        length = max(ENDLESS * edge, endless.low if math.isfinite(endless.low) else 0, 1)
        return Estimate(length, length / ENDLESS, length * ENDLESS)


def responses_of(
    targets: Sequence[Target], metrics: Sequence[Metric], space: Space[Any]
) -> list[Response]:
    by_name: Mapping[Any, Metric] = {metric.name: metric for metric in metrics}
    found = []
    for target in targets:
        metric = by_name.get(target.metric)
        if metric and metric.parts and target.max is not None:
            scale = Scale(-metric.fair - MOST_SOFTENING, 1 - metric.fair + MOST_SOFTENING)
            found += [Response(part.name, target, scale, is_lead=True) for part in metric.parts]
        if metric and (not metric.parts or target.bottom > 0):
            found.append(Response(metric.name, target, _scale(metric, target)))
    return [replace(each, influence=space.influence_on(MetricName(each.name))) for each in found]


def _scale(metric: Metric, target: Target) -> Scale:
    edges = [edge for edge in (target.min, target.max) if edge is not None]
    if metric.span[0] < 0 or max(edges) <= 0:
        return Scale()
    if metric.unit is not Unit.RATE:
        return Scale(-max(edges) / 20)
    # Near 0 or 1 the scale is about linear up to the band's edge, since few games say little there.
    softening = min(MOST_SOFTENING, *(min(edge, 1 - edge) or MOST_SOFTENING for edge in edges))
    return Scale(-abs(softening), 1 + abs(softening))
