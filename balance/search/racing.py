"""Racing: a design plays in ever larger stages, and stops once it is ruled out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from balance.model.game import Workload
from balance.search.misses import WORST_MISS, miss
from balance.simulation.batches import Simulator
from balance.space.knobs import Point
from balance.stats.intervals import Estimate
from balance.stats.metrics import Metric
from balance.stats.streams import Stream
from balance.stats.tally import Tally
from balance.stats.targets import Target, Verdict

# A design that is dropped never comes back, so it takes about three standard errors to drop one.
RACING_ALPHA = 0.001
ERRORS_ACROSS = 6.58  # standard errors from one end of such an interval to the other
FEWEST_GAMES = 32
HOPELESS = 0.01  # a chance of being confirmed


@dataclass(frozen=True)
class Observation:
    """What some games, or none, say about the targeted metrics."""

    games: int
    estimates: Mapping[str, Estimate]
    misses: Mapping[str, float]  # by metric, for those read so far
    # By gap, how far each of its rates is above its fair value; by other metric, its culprits.
    # Only a learning search reads them.
    leads: Mapping[str, Mapping[str, Estimate]] = field(default_factory=dict)
    error: str = ""  # what the designer's code raised, which makes the design unplayable
    games_under: Mapping[str, int] = field(default_factory=dict)  # conditions that raced apart

    @classmethod
    def unplayable(cls, error: str, targets: Sequence[Target]) -> "Observation":
        return cls(0, {}, {each.metric: WORST_MISS for each in targets}, error=error)

    @cached_property
    def miss(self) -> float:
        """0 while every target could still be met."""
        return math.inf if self.error else round(sum(self.misses.values()), 9)

    def meets(self, targets: Sequence[Target]) -> bool:
        return not self.error and all(
            each.verdict(self.estimates[each.metric]) is Verdict.MET
            if each.metric in self.estimates
            else self.misses.get(each.metric) == 0  # a member that its family lacks here
            for each in targets
        )


@dataclass(frozen=True)
class Trial:
    number: int
    point: Point
    cost: float
    observed: Observation
    chance: float = 1  # that it could be confirmed, where a model of all the trials says


def stage_sizes(workload: Workload) -> list[int]:
    """Games in all after each stage of a trial. For War: 260, 2,083 and 16,666."""
    return sorted({max(FEWEST_GAMES, workload.default_games // part) for part in (384, 48, 6)})


def race(
    simulator: Simulator,
    design: Any,
    targets: Sequence[Target],
    stream: Stream,
    stages: Sequence[int],
    first: int = 0,
    *,
    with_leads: bool = False,
    task: str | None = None,
) -> Iterator[Observation]:
    """The exact metrics alone, then all at each stage. The caller stops when it has seen enough."""
    metrics: dict[str, Metric] = {metric.name: metric for metric in simulator.game.metrics(design)}
    estimates: dict[str, Estimate] = {}
    misses: dict[str, float] = {}

    def read(some: Sequence[Target], tally: Tally) -> Observation:
        for target in some:
            if target.metric in metrics and not metrics[target.metric].is_absent(tally):
                estimates[target.metric] = metrics[target.metric].estimate(tally, RACING_ALPHA)
            misses[target.metric] = miss(target, estimates.get(target.metric))
        gaps = (metrics[name] for name in estimates if with_leads and metrics[name].parts)
        leads = {str(gap.name): dict(_leads(gap, tally)) for gap in gaps}
        for name, estimate in estimates.items():
            if with_leads and (culprits := metrics[name].culprits):
                leads[name] = dict.fromkeys(culprits(tally), estimate)
        return Observation(tally.games, dict(estimates), dict(misses), leads)

    played = [each for each in targets if each.metric in metrics and not metrics[each.metric].exact]
    tally = Tally()
    yield read([each for each in targets if each not in played], tally)
    for games in stages if played else ():
        tally += simulator.tally(design, stream, range(first + tally.games, first + games), task)
        observed = read(played, tally)
        if games == stages[-1] or not _is_too_soon(observed, simulator.game.workload(design)):
            yield observed


def _is_too_soon(observed: Observation, workload: Workload) -> bool:
    """A designer's figure may apply to few games, as one pairing does, and have had none yet."""
    missed = [observed.estimates.get(name) for name, miss in observed.misses.items() if miss]
    only_undefined = bool(missed) and all(each and math.isnan(each.value) for each in missed)
    return (
        only_undefined and workload.runs_users_python and observed.games < stage_sizes(workload)[-1]
    )


def _leads(gap: Metric, tally: Tally) -> Iterator[tuple[str, Estimate]]:
    for part in gap.parts:
        rate = part.estimate(tally, RACING_ALPHA)
        yield part.name, Estimate(rate.value - gap.fair, rate.low - gap.fair, rate.high - gap.fair)
