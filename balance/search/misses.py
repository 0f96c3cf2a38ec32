"""How far a design is from its targets, on one scale for every metric."""

import math
from collections.abc import Mapping, Sequence

from balance.stats.intervals import Estimate
from balance.stats.targets import Target, Verdict

WORST_MISS = 10.0  # of a figure that is absent, undefined or infinite
DECIMALS = 2  # designs that differ by less are equally near, so the cheaper wins

# More games seldom move a figure further than this share of the way to its interval's end.
LIKELY_REACH = 0.75


def miss(target: Target, estimate: Estimate | None) -> float:
    """0 while the target could still be met; otherwise by how much the interval misses it."""
    if estimate is None and target.family:
        return 0.0
    if estimate is None or math.isnan(estimate.value):
        return WORST_MISS
    if target.verdict(estimate) is not Verdict.MISSED:
        return 0.0
    least = distance(target, estimate.low if estimate.low > target.top else estimate.high)
    return max(round(least, DECIMALS), 10**-DECIMALS)


def distance(target: Target, figure: float) -> float:
    """A figure's distance in band widths, as a logarithm so that a wild one hides no other."""
    if not math.isfinite(figure):
        return WORST_MISS
    outside = max(0.0, target.bottom - figure, figure - target.top)
    return min(math.log1p(outside / target.scale), WORST_MISS)


def is_shown_nearer(
    targets: Sequence[Target], new: Mapping[str, Estimate], old: Mapping[str, Estimate]
) -> bool:
    """Whether what the intervals show to be gained outweighs all that seems to be lost."""
    gained = lost = 0.0
    for target in targets:
        (_, now, at_most), (at_least, was, _) = (_distances(target, each) for each in (new, old))
        gained += max(0.0, at_least - at_most)
        lost += max(0.0, now - was)
    return gained > lost


def _distances(target: Target, estimates: Mapping[str, Estimate]) -> tuple[float, float, float]:
    """The least that the interval allows, the figure's own, and the greatest."""
    if not (estimate := estimates.get(target.metric)) or math.isnan(estimate.value):
        far = miss(target, estimate)
        return far, far, far
    ends = [distance(target, end) for end in (estimate.low, estimate.high)]
    least = min(ends) if target.verdict(estimate) is Verdict.MISSED else 0.0
    return least, distance(target, estimate.value), max(ends)


def is_hopeless(target: Target, estimate: Estimate | None, games: int, most_games: int) -> bool:
    """Whether even `most_games` are unlikely to bring the whole interval inside the band."""
    if miss(target, estimate):
        return True
    if estimate is None or estimate.fraction is not None or not math.isfinite(estimate.value):
        return False
    played = games / most_games
    leeway = LIKELY_REACH * (1 - played) - math.sqrt(played)
    too_high = estimate.value - leeway * (estimate.high - estimate.value) > target.top
    too_low = estimate.value + leeway * (estimate.value - estimate.low) < target.bottom
    return too_high or too_low


def slack(target: Target, estimate: Estimate) -> float:
    """How far inside its band a figure lies, in reaches of its interval."""
    sides = (
        (target.top - estimate.value, estimate.high - estimate.value),
        (estimate.value - target.bottom, estimate.value - estimate.low),
    )
    return min(room / reach if 0 < reach < math.inf else math.inf for room, reach in sides)
