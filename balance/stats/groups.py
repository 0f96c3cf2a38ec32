"""Games that share some luck, such as the training of their players, are not independent.

The group is then the sampling unit: an interval also covers Student's t on the groups' own figures.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import scipy

from balance.stats import metrics
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.tally import Tally

PART = "groups"
# With fewer, t is so wide that it rules nothing out. Only trials have so few, and they use normal
# errors.
FEWEST_GROUPS_FOR_T = 3


@dataclass(frozen=True)
class Groups:
    tallies: Mapping[Hashable, Tally]

    def __add__(self, later: Self) -> "Groups":
        mine, theirs = self.tallies, later.tallies
        keys = {**mine, **theirs}
        return Groups({key: mine.get(key, Tally()) + theirs.get(key, Tally()) for key in keys})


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
    pooled, groups = estimate(tally, alpha), tally.part(PART, Groups).tallies.values()
    figures = [(estimate(each, alpha).value, each.games) for each in groups]
    figures = [each for each in figures if math.isfinite(each[0])]
    if len({value for value, _ in figures}) < 2 or not math.isfinite(pooled.value):
        return pooled
    games, count = sum(size for _, size in figures), len(figures)
    mean = sum(value * size for value, size in figures) / games
    squares = sum(((value - mean) * size / games) ** 2 for value, size in figures)
    freedom = count - 1 if count >= FEWEST_GROUPS_FOR_T else math.inf
    errors = float(scipy.special.stdtrit(freedom, 1 - alpha / 2))
    reach = errors * math.sqrt(squares * count / (count - 1))
    low, high = min(pooled.low, pooled.value - reach), max(pooled.high, pooled.value + reach)
    return Estimate(pooled.value, low, high)


def allowing_for_groups(metric: Metric) -> Metric:
    if metric.parts:
        parts = [allowing_for_groups(part) for part in metric.parts]
        return metrics.gap(metric.name, metric.meaning, parts, metric.fair)

    def estimate(tally: Tally, alpha: float) -> Estimate:
        found, (least, most) = across_groups(metric.estimate, tally, alpha), metric.span
        return replace(found, low=max(found.low, least), high=min(found.high, most))

    return replace(metric, estimate=estimate) if metric.targetable else metric
