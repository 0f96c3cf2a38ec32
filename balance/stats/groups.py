"""Games that share some luck, such as the training of their players, are not independent.

The group is then the sampling unit: an interval also covers Student's t on the groups' own figures.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from balance.stats import metrics
from balance.stats.intervals import Estimate, PooledHistogram, reaches_between_groups
from balance.stats.metrics import Metric
from balance.stats.tally import Histogram, Tally

PART = "groups"
# With fewer, t is so wide that it rules nothing out. Only trials have so few. Their normal errors
# lack the stated coverage, so they steer the search and support no claim.
FEWEST_GROUPS_FOR_T = 3


@dataclass(frozen=True)
class Groups:
    tallies: Mapping[Hashable, Tally]

    def __add__(self, later: Self) -> "Groups":
        mine, theirs = self.tallies, later.tallies
        keys = {**mine, **theirs}
        return Groups({key: mine.get(key, Tally()) + theirs.get(key, Tally()) for key in keys})

    @cached_property
    def histograms(self) -> dict[str, PooledHistogram]:
        """Each histogram of all the groups together, which still knows the groups apart."""
        tallies, pooled = list(self.tallies.values()), {}
        for name, part in tallies[0].parts.items():
            if isinstance(part, Histogram):
                own = [each.part(name, Histogram) for each in tallies]
                whole = sum(own[1:], own[0])
                pooled[name] = PooledHistogram(whole.values, whole.counts, whole.beyond, own)
        return pooled


def grouped(tally_of: Callable[[Sequence[int]], Tally], groups: Sequence[Hashable]) -> Tally:
    """`groups` has one for each game, or None. `tally_of` takes places in that list."""
    places: dict[Hashable, list[int]] = {}
    for at, group in enumerate(groups):
        if group is not None:
            places.setdefault(group, []).append(at)
    whole, parts = tally_of(range(len(groups))), {key: tally_of(places[key]) for key in places}
    return Tally(whole.games, {**whole.parts, PART: Groups(parts)})


def across_groups(
    estimate: Callable[[Tally, float], Estimate], tally: Tally, alpha: float
) -> Estimate:
    """The estimate from all the games, widened for the luck that each group shares."""
    groups = tally.part(PART, Groups)
    is_trial = len(groups.tallies) < FEWEST_GROUPS_FOR_T
    whole = tally if is_trial else Tally(tally.games, {**tally.parts, **groups.histograms})
    pooled = estimate(whole, alpha)
    own = [(estimate(each, alpha), each.games) for each in groups.tallies.values()]
    own = [(each, games) for each, games in own if math.isfinite(each.value)]
    if not own or not math.isfinite(pooled.value):
        return pooled
    figures = np.array([each.value for each, _ in own])
    if is_trial:
        below = above = _normal_reach(figures.tolist(), [games for _, games in own], alpha)
    elif len(own) > 1 and figures.min() == figures.max():
        return pooled
    else:
        weights = np.array([each.weight or games for each, games in own], float)
        below, above = (
            float(each[0]) for each in reaches_between_groups(figures[:, None], weights, alpha)
        )
    low, high = min(pooled.low, pooled.value - below), max(pooled.high, pooled.value + above)
    return Estimate(pooled.value, low, high)


def _normal_reach(figures: Sequence[float], games: Sequence[int], alpha: float) -> float:
    """Half the width of a normal interval for the mean of one or two groups."""
    if len(figures) < 2:
        return 0.0
    error = 2 * abs(figures[0] - figures[1]) * games[0] * games[1] / sum(games) ** 2
    return float(scipy.special.ndtri(1 - alpha / 2)) * error


def allowing_for_groups(metric: Metric) -> Metric:
    if metric.parts:
        parts = [allowing_for_groups(part) for part in metric.parts]
        return metrics.gap(metric.name, metric.meaning, parts, metric.fair)

    def estimate(tally: Tally, alpha: float) -> Estimate:
        found, (least, most) = across_groups(metric.estimate, tally, alpha), metric.span
        return replace(found, low=max(found.low, least), high=min(found.high, most))

    return replace(metric, estimate=estimate) if metric.targetable else metric
