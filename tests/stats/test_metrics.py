import math
from fractions import Fraction

import numpy as np
import pytest

from balance.stats import metrics
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.tally import Count, Histogram, Record, Tally


def test_an_exact_rate_needs_no_games():
    metric = metrics.exact_rate("edge", "", Fraction(1, 3))
    assert metric.exact
    assert metric.estimate(Tally(), ALPHA).fraction == Fraction(1, 3)


@pytest.mark.parametrize(("turns", "seconds"), [(120, 5), (6_000, 0.1), (250, 2.4)])
def test_a_whole_number_of_minutes_comes_out_whole(turns, seconds):
    median = metrics.percentile("median_turns", "", "turns", metrics.MEDIAN)
    minutes = metrics.in_minutes("median_minutes", "", median, seconds)
    tally = Tally(99, {"turns": Histogram.of(np.full(99, turns))})
    assert minutes.unit is metrics.Unit.MINUTES
    assert minutes.estimate(tally, ALPHA) == Estimate(10, 10, 10)


def test_an_unfinished_game_is_longer_than_any_other():
    p90 = metrics.percentile("p90_turns", "", "turns", metrics.P90)
    for unfinished, expected in ((10, 89), (11, math.inf)):
        turns = Histogram.of(np.arange(100 - unfinished), unfinished)
        assert p90.estimate(Tally(100, {"turns": turns}), ALPHA).value == expected


def test_a_gap_splits_its_alpha_among_its_rates():
    rates = [metrics.rate(name, "") for name in "ab"]
    tally = Tally(100, {"a": Count(80, 100), "b": Count(50, 100)})
    far = rates[0].estimate(tally, ALPHA / 2)
    gap = metrics.gap("gap", "", rates, 0.5).estimate(tally, ALPHA)
    assert gap == Estimate(far.value - 0.5, far.low - 0.5, far.high - 0.5)


def test_a_record_names_its_game_and_takes_no_target():
    metric = metrics.record("longest", "")
    estimate = metric.estimate(Tally(9, {"longest": Record(70, 4)}), ALPHA)
    assert (estimate.value, estimate.index, metric.targetable) == (70, 4, False)
