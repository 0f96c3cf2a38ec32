"""What a search takes over from an earlier one that had other limits or other targets."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from balance.search.leaderboard import Leaderboard, Lessons
from balance.search.misses import miss
from balance.search.racing import Observation, Trial
from balance.space.knobs import FixKind
from balance.space.moves import carried
from balance.space.space import Space
from balance.stats.targets import Target

MOST_TRIALS = 1_000  # the latest, or a long chain of revisions would grow ever slower


def lessons_for(
    space: Space[Any],
    targets: Sequence[Target],
    earlier: Space[Any],
    trials: Sequence[Trial],
    fixes: Iterable[Any],
) -> Lessons:
    """The earlier fixes are tried first, as nearly as they are allowed, and then its leaders."""
    kinds = [FixKind.cheapest(space.knobs), *space.fix_kinds()]
    kept, allowed = [], Leaderboard(kinds, space.knobs)
    for trial in {each.point: each for each in trials[-MOST_TRIALS:]}.values():
        point = carried(earlier.values_at(trial.point), space.knobs)
        if point is None or space.design(point) != earlier.design(trial.point):
            continue
        trial = judged_on(targets, replace(trial, point=point, cost=space.cost(point)))
        if trial.observed.estimates:
            kept.append(trial)
            if not space.breaches(point):
                allowed.add(trial)
    values = ({k.name: earlier.value_in(design, k.name) for k in earlier.knobs} for design in fixes)
    points = (carried(each, space.knobs) for each in values)
    first = [kinds[0].nearest(point) for point in points if point]
    first += [each.point for kind in kinds for each in allowed.leaders(kind)]
    return Lessons(kept, list(dict.fromkeys(first)))


def judged_on(targets: Sequence[Target], trial: Trial) -> Trial:
    """A trial as if its games were played for these targets. One it never read is left open."""
    old = trial.observed
    if old.error:
        return replace(trial, observed=Observation.unplayable(old.error, targets))
    read = [each for each in targets if each.metric in old.misses]
    misses: dict[str, float] = {e.metric: miss(e, old.estimates.get(e.metric)) for e in read}
    estimates = {name: each for name, each in old.estimates.items() if name in misses}
    leads = {name: each for name, each in old.leads.items() if name in misses}
    return replace(trial, observed=Observation(old.games, estimates, misses, leads))
