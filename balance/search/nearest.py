"""The design to report when none was confirmed: the nearest, if it is shown to be any better."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from balance.search.confirmation import Confirmation
from balance.search.misses import is_shown_nearer
from balance.search.problem import SetAsideError
from balance.search.racing import Trial
from balance.simulation.measurement import Measurement


def nearest_or_first(
    confirmation: Confirmation,
    trials: Sequence[Trial],
    choose: Callable[[Sequence[Trial]], Trial],
    measure: Callable[[Trial], Measurement],
) -> tuple[Trial, Measurement]:
    """The first trial is the starting design, with only the changes that the limits force."""
    problem, first, measurement = confirmation.problem, trials[0], None
    while measurement is None:
        with suppress(SetAsideError):  # then it is not chosen again
            measurement = measure(trial := choose(trials))
    if trial.point == first.point or measurement.meets(problem.targets):
        return trial, measurement
    with suppress(SetAsideError):
        original = confirmation.fresh.measurement(problem.space.design(first.point))
        estimates = (original or measure(first)).estimates
        if not is_shown_nearer(problem.targets, measurement.estimates, estimates):
            return first, measure(first)
    return trial, measurement
