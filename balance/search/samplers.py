"""Optuna samplers that keep the limits and never propose a design twice."""

from abc import abstractmethod
from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import Any

from optuna import Study
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler, TPESampler
from optuna.trial import FrozenTrial

from balance.model.guide import Guide
from balance.search import parameters
from balance.search.nearby import propose_nearby
from balance.search.standings import Standings
from balance.space.knobs import FixKind, Point
from balance.space.moves import cheapest_first, first_allowed, repaired
from balance.space.space import Space
from balance.stats.targets import Target

MOST_POINTS_SCANNED = 50_000
REPAIR_ATTEMPTS = 3

# Of every eight trials, this many go to the cheapest fix and the rest to the other kinds in turn.
CYCLE, FOR_CHEAPEST = 8, 5


class NothingLeftError(Exception):
    """No untried design turned up."""

    def __init__(self, exhausted: bool) -> None:
        self.exhausted = exhausted  # there is none, for certain


class LimitedSampler(BaseSampler):
    """Trial 0 is the starting design. Trial n depends only on the seed and the trials before it."""

    def __init__(self, space: Space[Any], standings: Standings, seed: int) -> None:
        self._space, self._standings, self._seed = space, standings, seed
        self._distributions = parameters.distributions(space.knobs)
        self._by_cost = cheapest_first(space.knobs)
        self._scanned = 0
        self._cheapest: Point | None = None

    @abstractmethod
    def _propose(self, study: Study, trial: FrozenTrial, rng: Random) -> Point:
        """Any point: one that breaks a limit or was tried is moved to the nearest that will do."""

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        return self._distributions

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        if not trial.number:
            return parameters.settings(self._space.knobs, first_allowed(self._space))
        rng = Random(f"{self._seed}:{trial.number}")
        point = self._new_and_allowed(self._propose(study, trial, rng), rng)
        return parameters.settings(self._space.knobs, point)

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        raise ValueError(f"{param_name} is not in the search space")

    def _is_new(self, point: Point) -> bool:
        return point not in self._standings.tried and not self._space.breaches(point)

    def _new_and_allowed(self, point: Point, rng: Random) -> Point:
        anything, tried = self._standings.kinds[0], self._standings.tried
        if self._is_new(point):
            return point
        for attempt in range(REPAIR_ATTEMPTS):
            mended = repaired(self._space, point, anything, rng, tried)
            if self._is_new(mended):
                return mended
            if not attempt and (cheapest := self._cheapest_untried()) is not None:
                return cheapest
            if self._scanned < MOST_POINTS_SCANNED:
                raise NothingLeftError(exhausted=True)
            point = rng.choice(self._standings.trials).point
        raise NothingLeftError(exhausted=False)

    def _cheapest_untried(self) -> Point | None:
        if self._cheapest is None or self._cheapest in self._standings.tried:
            self._cheapest = None
            for point in islice(self._by_cost, MOST_POINTS_SCANNED - self._scanned):
                self._scanned += 1
                if self._is_new(point):
                    self._cheapest = point
                    break
        return self._cheapest


class UniformSampler(LimitedSampler):
    def _propose(self, study: Study, trial: FrozenTrial, rng: Random) -> Point:
        return tuple(rng.randrange(len(knob.values)) for knob in self._space.knobs)


class ParzenSampler(LimitedSampler):
    """Optuna's TPE. It is made afresh for each trial, since its random state is not stored."""

    def _propose(self, study: Study, trial: FrozenTrial, rng: Random) -> Point:
        tpe, knobs = TPESampler(seed=rng.getrandbits(32)), self._space.knobs
        free = {name: each for name, each in self._distributions.items() if not each.single()}
        params = {knob.name: knob.values[0] for knob in knobs}
        params |= tpe.sample_relative(study, trial, free) or {
            name: tpe.sample_independent(study, trial, name, each) for name, each in free.items()
        }
        return parameters.point_of(knobs, params)


class GuidedSampler(LimitedSampler):
    """Asks the game's guide. With none, it works outward from the start and around the leaders."""

    def __init__(
        self,
        space: Space[Any],
        standings: Standings,
        seed: int,
        targets: Sequence[Target],
        guide: Guide | None,
    ) -> None:
        super().__init__(space, standings, seed)
        self._targets, self._guide = targets, guide
        self._taught = 0

    def _propose(self, study: Study, trial: FrozenTrial, rng: Random) -> Point:
        kind, standings = self._kind_for(trial.number), self._standings
        if self._guide:
            for earlier in standings.trials[self._taught :]:
                self._guide.learn(earlier.point, earlier.observed.estimates)
            self._taught = len(standings.trials)
            leaders = [each.point for each in standings.leaders(kind)]
            point = self._guide.propose(kind, leaders, rng)
        else:
            point = self._cheapest_untried() if trial.number % 3 == 1 else None
        if point is None:
            point = propose_nearby(self._space, standings, kind, self._targets, rng)
        return point

    def _kind_for(self, number: int) -> FixKind:
        cheapest, *others = self._standings.kinds
        cycles, place = divmod(number, CYCLE)
        if place < FOR_CHEAPEST or not others:
            return cheapest
        return others[(cycles * (CYCLE - FOR_CHEAPEST) + place - FOR_CHEAPEST) % len(others)]
