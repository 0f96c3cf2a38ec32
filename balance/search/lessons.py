"""What a search takes over from an earlier one that had other limits or other targets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from balance.search.misses import miss
from balance.search.racing import Observation, Trial
from balance.space.knobs import Point
from balance.stats.targets import Target


@dataclass(frozen=True)
class Lessons:
    """They teach the models. They are not the search's own trials, and may break its limits."""

    trials: Sequence[Trial] = ()
    first: Sequence[Point] = ()  # to try before anything else


def judged_on(targets: Sequence[Target], trial: Trial) -> Trial:
    """As if it had played the same games for these targets. One that it never read is left open."""
    old = trial.observed
    read = [each for each in targets if each.metric in old.misses]
    misses: dict[str, float] = {e.metric: miss(e, old.estimates.get(e.metric)) for e in read}
    estimates = {name: each for name, each in old.estimates.items() if name in misses}
    leads = {name: each for name, each in old.leads.items() if name in misses}
    return replace(trial, observed=Observation(old.games, estimates, misses, leads))
