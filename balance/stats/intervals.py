"""Estimates with intervals. `alpha` is the chance that an interval misses the truth."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
import scipy  # it loads `special` on first use, which spares worker processes the wait
from numpy.typing import NDArray

from balance.stats.tally import Count, Histogram, Ratio

ALPHA = 0.05
FEWEST_EFFECTIVE_GROUPS = 1.5  # with fewer, t is too large to compute


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval. NaN is undefined; infinity is beyond every finished game."""

    value: float
    low: float
    high: float
    fraction: Fraction | None = None  # set when the figure is exact
    index: int | None = None  # set when the figure is one game's
    # What a rate or a ratio is divided by, and so its weight when it is pooled with others.
    weight: float | None = field(default=None, compare=False, repr=False)


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


def exactly(fraction: Fraction) -> Estimate:
    return Estimate(float(fraction), float(fraction), float(fraction), fraction)


def scaled(estimate: Estimate, factor: Fraction) -> Estimate:
    def times(figure: float) -> float:
        # Rounding only once keeps 120 turns × 5 ÷ 60 at exactly 10.
        return float(Fraction(figure) * factor) if math.isfinite(figure) else figure

    ends = times(estimate.low), times(estimate.high)
    return Estimate(times(estimate.value), *ends, weight=estimate.weight)


def rate(count: Count, alpha: float) -> Estimate:
    """Hits ÷ games, with the Clopper–Pearson interval."""
    hits, games = count.hits, count.games
    if not games:
        return UNDEFINED
    low = scipy.special.betaincinv(hits, games - hits + 1, alpha / 2) if hits else 0.0
    high = scipy.special.betaincinv(hits + 1, games - hits, 1 - alpha / 2) if hits < games else 1.0
    return Estimate(hits / games, float(low), float(high), weight=games)


def ratio(sums: Ratio, alpha: float, floor: float = -math.inf) -> Estimate:
    """Σx ÷ Σy with the game as the sampling unit: a t interval on the delta-method variance."""
    if not sums.y:
        return UNDEFINED
    value = sums.x / sums.y
    games = sums.games
    if games < 2:
        return Estimate(value, floor, math.inf, weight=sums.y)
    residual = max(0.0, sums.xx - 2 * value * sums.xy + value * value * sums.yy)
    error = math.sqrt(residual * games / (games - 1)) / sums.y
    # The variance misses rare games. This share of all games could have gone unseen, and each
    # is allowed to differ by the figure's own size, or by 1 if that is more.
    unseen = -math.log(alpha / 2) / games
    errors = float(scipy.special.stdtrit(games - 1, 1 - alpha / 2))
    reach = errors * error + unseen * max(1.0, abs(value))
    return Estimate(value, max(floor, value - reach), value + reach, weight=sums.y)


def allowing_for(mean: Estimate, sums: Ratio, alpha: float, factor: float = 1) -> Estimate:
    """A mean from `ratio`, whose unseen games may now be as far out as the furthest seen."""
    if sums.games < 2:
        return mean
    value = sums.x / sums.y
    unseen, allowed = factor * -math.log(alpha / 2) / sums.games, max(1.0, abs(value))
    below, above = (max(0.0, far - allowed) for far in (value - sums.least, sums.most - value))
    return Estimate(mean.value, mean.low - unseen * below, mean.high + unseen * above)


def share(sums: Ratio, alpha: float) -> Estimate:
    """A ratio between 0 and 1, such as ties ÷ turns."""
    if not sums.y:
        return UNDEFINED
    estimate = ratio(sums, alpha, floor=0.0)
    return replace(estimate, high=min(1.0, estimate.high))


def reaches_between_groups(
    figures: NDArray[np.float64], weights: NDArray[np.float64], alpha: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """How far below and above the weighted mean of each column, a row a group, the truth may lie.

    It is Student's t, with Kish's effective number of groups. The degrees of freedom are halved,
    as Satterthwaite's rule gives for a kurtosis of 5, since now and then a group is an odd one.
    Where a few lie far to one side, a mean further that way would bring more variance with it, so
    on that side, as in a score interval, the reach r may grow as far as the furthest group, to
    solve r² = t² × (variance + r × third moment ÷ variance) ÷ groups.
    """
    shares = (weights / weights.sum())[:, None]
    count = 1 / float((shares**2).sum())
    if count < FEWEST_EFFECTIVE_GROUPS:
        return np.full(figures.shape[1], math.inf), np.full(figures.shape[1], math.inf)
    apart = figures - (shares * figures).sum(axis=0)
    errors = float(scipy.special.stdtrit((count - 1) / 2, 1 - alpha / 2))
    plain = errors * np.sqrt(((shares * apart) ** 2).sum(axis=0) * count / (count - 1))
    variance, third = ((shares * apart**power).sum(axis=0) for power in (2, 3))
    lean = errors**2 / (2 * count) * third / np.where(variance > 0, variance, 1)
    below, above = (
        np.maximum(
            plain, np.minimum(side * lean + np.hypot(lean, plain), (side * apart).max(axis=0))
        )
        for side in (-1, 1)
    )
    return below, above


@dataclass(frozen=True, eq=False)
class PooledHistogram(Histogram):
    """The sum of several, in each of which the games share some luck."""

    groups: Sequence[Histogram] = ()


def percentile(histogram: Histogram, level: Fraction, alpha: float, floor: float = 0.0) -> Estimate:
    """The smallest value that `level` of the games do not exceed, between order statistics."""
    games = histogram.games
    if not games:
        return UNDEFINED
    cumulative = np.cumsum(histogram.counts)

    def ranked(rank: int) -> float:
        if rank < 1:
            return floor
        position = int(np.searchsorted(cumulative, rank))
        return float(histogram.values[position]) if position < len(cumulative) else math.inf

    low, high = _bounding_ranks(games, float(level), alpha)
    if isinstance(histogram, PooledHistogram):
        first, last = _bounding_ranks_of_groups(histogram, float(level), alpha)
        low, high = min(low, first), max(high, last)
    return Estimate(ranked(math.ceil(level * games)), ranked(low), ranked(high))


def _bounding_ranks_of_groups(
    pooled: PooledHistogram, level: float, alpha: float
) -> tuple[int, int]:
    """Rank the first values that `level` of all games may, and surely do, not exceed (Woodruff)."""
    groups, ranks = [each for each in pooled.groups if each.games], np.cumsum(pooled.counts)
    sizes = np.array([each.games for each in groups], float)
    up_to = [
        np.cumsum([0, *each.counts])[np.searchsorted(each.values, pooled.values, side="right")]
        for each in groups
    ]
    below, above = reaches_between_groups(np.array(up_to) / sizes[:, None], sizes, alpha)
    shares = ranks / pooled.games
    may, surely = ranks[shares + above >= level], ranks[shares - below >= level]
    return int(may.min(initial=pooled.games)), int(surely.min(initial=pooled.games + 1))


@lru_cache(maxsize=1024)
def _bounding_ranks(games: int, level: float, alpha: float) -> tuple[int, int]:
    def chance_of_at_most(hits: int) -> float:
        # Not `bdtr`, which counts in 32 bits.
        return float(scipy.special.betaincc(hits + 1, games - hits, level))

    def quantile(chance: float) -> int:
        return bisect_left(range(games), chance, key=chance_of_at_most)

    return quantile(alpha / 2), quantile(1 - alpha / 2) + 1


def difference(first: Estimate, second: Estimate) -> Estimate:
    """Second − first, from separate games. Each side's reach adds in squares."""
    if first.fraction is not None and second.fraction is not None:
        return exactly(second.fraction - first.fraction)
    value = second.value - first.value
    if not math.isfinite(value) or math.isnan(first.low) or math.isnan(second.low):
        return UNDEFINED
    below = math.hypot(second.value - second.low, first.high - first.value)
    above = math.hypot(second.high - second.value, first.value - first.low)
    return Estimate(value, value - below, value + above)


def gap(rates: Sequence[Estimate], fair: float) -> Estimate:
    """The largest distance from `fair`. The rates' intervals must already hold all at once."""
    if not rates or any(math.isnan(each.value) for each in rates):
        return UNDEFINED
    return Estimate(
        max(abs(each.value - fair) for each in rates),
        max(max(0.0, each.low - fair, fair - each.high) for each in rates),
        max(max(each.high - fair, fair - each.low) for each in rates),
    )
