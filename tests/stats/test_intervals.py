"""Coverage is summed exactly where that is possible, and simulated otherwise."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.special import bdtr

from balance.stats import intervals, metrics
from balance.stats.intervals import ALPHA, UNDEFINED, Estimate
from balance.stats.metrics import MEDIAN, P90
from balance.stats.tally import Count, Histogram, Ratio, Tally

RUNS = 3_000
LEAST_SIMULATED = 1 - ALPHA - 3 * math.sqrt(ALPHA * (1 - ALPHA) / RUNS)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def simulated_coverage(run, truth):
    random = np.random.default_rng(0)
    return np.mean([covers(run(random), truth) for _ in range(RUNS)])


def chances_of_each_count(games, chance):
    return np.diff(bdtr(np.arange(games + 1), games, chance), prepend=0)


def as_rate(hits, games):
    return intervals.rate(Count(hits, games), ALPHA)


def as_share(hits, games):
    return intervals.share(Ratio.of(np.arange(games) < hits), ALPHA)


@pytest.mark.parametrize("estimate", [as_rate, as_share])
@pytest.mark.parametrize("games", [1, 5, 30, 256, 1_000])
def test_a_yes_or_no_figure_is_covered_however_rare(estimate, games):
    estimates = [estimate(hits, games) for hits in range(games + 1)]
    rare = np.geomspace(1e-4, 0.5, 80)
    for truth in (*rare, *(1 - rare)):
        covered = [covers(each, truth) for each in estimates]
        assert chances_of_each_count(games, truth)[covered].sum() >= 1 - ALPHA, truth


@pytest.mark.parametrize("games", [10, 50, 256, 2_000])
def test_a_skewed_mean_is_covered(games):
    def run(random):
        return intervals.ratio(Ratio.of(random.geometric(1 / 300, games)), ALPHA)

    assert simulated_coverage(run, 300) >= LEAST_SIMULATED


@pytest.mark.parametrize("chance", [0.001, 0.01, 0.05, 0.2])
def test_the_mean_of_a_count_that_is_nearly_always_zero_is_covered(chance):
    def run(random):
        return intervals.ratio(Ratio.of(random.poisson(chance, 100)), ALPHA)

    assert simulated_coverage(run, chance) >= LEAST_SIMULATED


@pytest.mark.parametrize("games", [10, 256, 1_000])
def test_a_share_of_turns_is_covered_when_games_differ(games):
    def run(random):
        turns = random.geometric(1 / 300, games)
        ties = random.binomial(turns, random.beta(2, 6, games))
        return intervals.share(Ratio.of(ties, turns), ALPHA)

    assert simulated_coverage(run, 0.25) >= LEAST_SIMULATED


@pytest.mark.parametrize("level", [MEDIAN, P90])
@pytest.mark.parametrize("games", [1, 5, 30, 256, 5_000])
def test_a_percentile_is_covered(level, games):
    # Each value is its own rank, and the number of games below the truth is binomial.
    ranks = intervals.percentile(Histogram.of(np.arange(1, games + 1)), level, ALPHA)
    below = np.arange(games + 1)
    covered = (ranks.low <= below) & (below < ranks.high)
    assert chances_of_each_count(games, float(level))[covered].sum() >= 1 - ALPHA


def test_a_percentile_is_covered_with_tied_and_unfinished_games():
    def run(random):
        turns = random.geometric(0.1, 200)
        finished = turns[turns <= 25]
        return intervals.percentile(Histogram.of(finished, 200 - len(finished)), P90, ALPHA)

    assert simulated_coverage(run, math.ceil(math.log(0.1, 0.9))) >= LEAST_SIMULATED


@pytest.mark.parametrize("truth", [[0.25] * 4, [0.3, 0.3, 0.2, 0.2], [0.4, 0.2, 0.2, 0.2]])
def test_a_gap_is_covered(truth):
    gap = metrics.gap("gap", "", [metrics.rate(seat, "") for seat in "1234"], 0.25)

    def run(random):
        wins = [Count(hits, 900) for hits in random.multinomial(900, truth)]
        return gap.estimate(Tally(900, dict(zip("1234", wins, strict=True))), ALPHA)

    assert simulated_coverage(run, max(truth) - 0.25) >= LEAST_SIMULATED


def test_intervals_over_many_games_are_no_wider_than_they_need_be():
    games = 100_000
    coins = np.arange(games) % 2
    even = Histogram.of(np.arange(games) / games)
    for estimate in (
        as_rate(games // 2, games),
        as_share(games // 2, games),
        intervals.ratio(Ratio.of(coins), ALPHA),
        intervals.percentile(even, MEDIAN, ALPHA),
    ):
        assert estimate.high - estimate.low == pytest.approx(1.96 / math.sqrt(games), rel=0.02)


def test_nothing_to_measure_is_undefined():
    nothing = np.array([])
    assert as_rate(0, 0) is UNDEFINED
    assert intervals.ratio(Ratio.of(nothing), ALPHA) is UNDEFINED
    assert intervals.share(Ratio.of(nothing), ALPHA) is UNDEFINED
    assert intervals.percentile(Histogram.of(nothing), MEDIAN, ALPHA) is UNDEFINED
    assert intervals.gap([as_rate(1, 2), UNDEFINED], 0.5) is UNDEFINED


def test_one_game_bounds_no_mean():
    assert intervals.ratio(Ratio.of(np.array([7])), ALPHA, floor=1) == Estimate(7, 1, math.inf)


def test_scaling_survives_the_smallest_factor():
    scaled = intervals.scaled(Estimate(1, 0, math.inf), Fraction("5e-324") / 60)
    assert scaled == Estimate(0, 0, math.inf)


@pytest.mark.parametrize("games", [2**31 - 1, 2**31 + 1, 10**10])
def test_a_percentile_of_billions_of_games_has_its_interval(games):
    lengths = Histogram(np.array([100, 900]), np.array([games // 4, games - games // 4]))
    estimate = intervals.percentile(lengths, Fraction(1, 2), 0.05)
    assert (estimate.low, estimate.value, estimate.high) == (900, 900, 900)
