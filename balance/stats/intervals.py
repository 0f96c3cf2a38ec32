"""Estimates with intervals. `alpha` is the chance that an interval misses the truth."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
import scipy  # it loads `special` on first use, which spares worker processes the wait

from balance.stats.tally import Count, Histogram, Ratio

ALPHA = 0.05


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval. NaN is undefined; infinity is beyond every finished game."""

    value: float
    low: float
    high: float
    fraction: Fraction | None = None  # set when the figure is exact
    index: int | None = None  # set when the figure is one game's


UNDEFINED = Estimate(math.nan, math.nan, math.nan)


def exactly(fraction: Fraction) -> Estimate:
    return Estimate(float(fraction), float(fraction), float(fraction), fraction)


def scaled(estimate: Estimate, factor: Fraction) -> Estimate:
    def times(figure: float) -> float:
        # Rounding only once keeps 120 turns × 5 ÷ 60 at exactly 10.
        return float(Fraction(figure) * factor) if math.isfinite(figure) else figure

    return Estimate(times(estimate.value), times(estimate.low), times(estimate.high))


def rate(count: Count, alpha: float) -> Estimate:
    """Hits ÷ games, with the Clopper–Pearson interval."""
    hits, games = count.hits, count.games
    if not games:
        return UNDEFINED
    low = scipy.special.betaincinv(hits, games - hits + 1, alpha / 2) if hits else 0.0
    high = scipy.special.betaincinv(hits + 1, games - hits, 1 - alpha / 2) if hits < games else 1.0
    return Estimate(hits / games, float(low), float(high))


def ratio(sums: Ratio, alpha: float, floor: float = -math.inf) -> Estimate:
    """Σx ÷ Σy with the game as the sampling unit: a t interval on the delta-method variance."""
    if not sums.y:
        return UNDEFINED
    value = sums.x / sums.y
    games = sums.games
    if games < 2:
        return Estimate(value, floor, math.inf)
    residual = max(0.0, sums.xx - 2 * value * sums.xy + value * value * sums.yy)
    error = math.sqrt(residual * games / (games - 1)) / sums.y
    # The variance misses rare games. This share of all games could have gone unseen, and each
    # is allowed to differ by the figure's own size, or by 1 if that is more.
    unseen = -math.log(alpha / 2) / games
    errors = float(scipy.special.stdtrit(games - 1, 1 - alpha / 2))
    reach = errors * error + unseen * max(1.0, abs(value))
    return Estimate(value, max(floor, value - reach), value + reach)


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
    return Estimate(ranked(math.ceil(level * games)), ranked(low), ranked(high))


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
