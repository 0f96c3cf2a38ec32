import math
from fractions import Fraction

import pytest

from balance.search.misses import WORST_MISS, is_hopeless, miss
from balance.stats.intervals import UNDEFINED, Estimate, exactly
from balance.stats.targets import Target

BAND = Target("median_turns", 100, 200)


def test_a_figure_that_could_be_in_its_band_is_no_miss():
    assert miss(BAND, Estimate(230, 199, 260)) == 0


@pytest.mark.parametrize("estimate", [Estimate(320, 300, 340), Estimate(-10, -20, 0)])
def test_a_miss_runs_from_the_nearer_end_of_the_interval(estimate):
    assert miss(BAND, estimate) == round(math.log(2), 2)


def test_the_narrowest_exact_miss_still_counts():
    target = Target("matchup_gap", max=0.01)
    assert miss(target, exactly(Fraction(1, 100))) == 0
    assert miss(target, exactly(Fraction(1, 100) + Fraction(1, 10**9))) > 0


@pytest.mark.parametrize("estimate", [None, UNDEFINED, Estimate(math.inf, math.inf, math.inf)])
def test_no_figure_is_the_worst_miss(estimate):
    assert miss(BAND, estimate) == WORST_MISS


def test_hope_fades_as_the_games_run_out():
    just_over = Estimate(202, 192, 212)
    assert not is_hopeless(BAND, just_over, 1_000, 1_000_000)
    assert is_hopeless(BAND, just_over, 500_000, 1_000_000)
