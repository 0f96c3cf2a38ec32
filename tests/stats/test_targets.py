from fractions import Fraction
from math import inf

import pytest

from balance.stats.intervals import UNDEFINED, Estimate, exactly
from balance.stats.targets import Target, Verdict


@pytest.mark.parametrize(
    ("band", "estimate", "verdict"),
    [
        ((10, 15), Estimate(12, 10, 15), "met"),
        ((10, 15), Estimate(12, 9.9, 13), "undecided"),
        ((10, 15), Estimate(16, 15, 17), "undecided"),
        ((10, 15), Estimate(16, 15.1, 17), "missed"),
        ((10, 15), Estimate(9, 8, 9.9), "missed"),
        ((10, None), Estimate(12, 11, inf), "met"),
        ((10, None), Estimate(inf, 11, inf), "undecided"),
        ((10, None), Estimate(inf, inf, inf), "missed"),
        ((None, 15), Estimate(12, 11, inf), "undecided"),
        ((None, 15), UNDEFINED, "undecided"),
    ],
)
def test_the_verdict_follows_the_interval(band, estimate, verdict):
    assert Target("length", *band).verdict(estimate) == verdict


@pytest.mark.parametrize("edge", ["0.01", "0.3", "0.07", "1e-7"])
def test_an_exact_figure_is_compared_with_the_decimal_as_written(edge):
    target, hair = Target("gap", float(edge), float(edge)), Fraction(1, 10**30)
    assert target.verdict(exactly(Fraction(edge))) is Verdict.MET
    for figure in (Fraction(edge) - hair, Fraction(edge) + hair):
        assert target.verdict(exactly(figure)) is Verdict.MISSED
