"""Coverage when each policy has luck of its own. `benchmarks.coverage` uses real learners."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, ndtr

from balance.stats import intervals, metrics
from balance.stats.groups import PART, Groups, allowing_for_groups
from balance.stats.tally import Count, Histogram, Ratio, Tally

RUNS, GAMES = 200, 400
RATE = metrics.rate("x", "")
P90 = metrics.percentile("p90", "", "x", metrics.P90)


def pooled(parts):
    tallies = [Tally(GAMES, {"x": each}) for each in parts]
    whole = sum(tallies, Tally())
    return replace(whole, parts={**whole.parts, PART: Groups(dict(enumerate(tallies)))})


def least(alpha, runs):
    return 1 - alpha - 3 * math.sqrt(alpha * (1 - alpha) / runs)


def rate(rng):
    return Count(rng.binomial(GAMES, expit(rng.normal(0, 0.5))), GAMES)


def share(rng):
    """One policy in four meets the option often, and takes it."""
    offers, taken = (20, 0.8) if rng.random() < 0.25 else (1, 0.2)
    return Ratio.of(rng.binomial(offers, taken, GAMES), np.full(GAMES, offers))


def mean(rng):
    return Ratio.of(rng.poisson(10 + rng.exponential(5), GAMES))


def ban_cost(rng):
    return Ratio.of((rng.random(GAMES) < rng.beta(1, 4)).astype(int) - (rng.random(GAMES) < 0.1))


def length(rng):
    """One policy in seven plays long games."""
    return Histogram.of(np.full(GAMES, 30 if rng.random() < 1 / 7 else 10))


@pytest.mark.parametrize(
    ("metric", "policy", "truth", "policies"),
    [
        (RATE, rate, 0.5, 10),
        (metrics.gap("gap", "", [RATE], 0.4), rate, 0.1, 10),
        (metrics.share("x", ""), share, (5 * 0.8 + 0.75 * 0.2) / 5.75, 20),
        (metrics.mean("x", ""), mean, 15, 10),
        (metrics.mean("x", "", floor=-1), ban_cost, 0.1, 10),
        (P90, length, 30, 30),
    ],
)
def test_each_kind_of_interval_covers_the_luck_of_training(metric, policy, truth, policies):
    rng, estimate = np.random.default_rng(0), allowing_for_groups(metric).estimate
    tallies = [pooled(policy(rng) for _ in range(policies)) for _ in range(RUNS)]
    found = [estimate(each, 0.05) for each in tallies]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= least(0.05, RUNS)


SHAPES = {  # from a standard normal draw to a policy's figure, and the mean of that
    "normal": (lambda z: z, 0),
    "skewed": (lambda z: -np.log(ndtr(z)), 1),
    "one in five is odd": (lambda z: (ndtr(z) < 0.2) + 0.0, 0.2),
}


def coverage(shape, policies, alpha, runs=20_000):
    figure, truth = SHAPES[shape]
    figures = figure(np.random.default_rng(0).normal(size=(policies, runs)))
    below, above = intervals.reaches_between_groups(figures, np.ones(policies), alpha)
    means = figures.mean(axis=0)
    return np.mean((means - below <= truth) & (truth <= means + above))


@pytest.mark.parametrize("alpha", [0.05, 0.006, 0.001])
@pytest.mark.parametrize(
    ("shape", "policies"),
    [("normal", 10), ("normal", 40), ("skewed", 20), ("skewed", 40), ("one in five is odd", 40)],
)
def test_small_chances_of_error_hold_too(shape, policies, alpha):
    assert coverage(shape, policies, alpha) >= least(alpha, 20_000)


def test_a_figure_that_only_one_policy_has_is_not_bounded_by_its_games():
    tally = pooled([Count(90, 100), *[Count(0, 0)] * 9])
    found = allowing_for_groups(RATE).estimate(tally, 0.05)
    assert (found.low, found.value, found.high) == (0, 0.9, 1)


def test_two_policies_among_ten_get_no_normal_errors():
    tally = pooled([Count(5_000, 10_000), Count(5_400, 10_000), *[Count(0, 0)] * 8])
    assert allowing_for_groups(RATE).estimate(tally, 0.05).high == 1


def test_policies_whose_games_never_end_count_in_a_percentile():
    short, endless = Histogram.of(np.full(GAMES, 10)), Histogram.of(np.array([], int), GAMES)
    found = allowing_for_groups(P90).estimate(pooled([*[short] * 19, endless]), 0.05)
    assert (found.value, found.high) == (10, math.inf)
