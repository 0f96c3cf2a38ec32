"""Samplers that keep the limits and never propose a design twice."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

import optuna
from optuna.samplers import TPESampler
from optuna.storages import InMemoryStorage
from optuna.trial import FrozenTrial, TrialState

from balance.model.guide import Guide
from balance.search import parameters
from balance.search.avoidance import avoiding_errors
from balance.search.journal import STUDY_NAME, as_trial, quiet_optuna
from balance.search.leaderboard import Leaderboard
from balance.search.learning import gibbs
from balance.search.outcome import SamplerName
from balance.search.problem import Problem
from balance.search.racing import Observation, Trial, stage_sizes
from balance.space.knobs import FixKind, Point
from balance.space.moves import affordable, first_allowed, home, nudged, repaired

if TYPE_CHECKING:
    from balance.search.learning.search import LearningSearch

MOST_POINTS_SCANNED = 50_000
REPAIR_ATTEMPTS = 3

# Of every eight trials, this many go to the cheapest fix and the rest to the other kinds in turn.
CYCLE, FOR_CHEAPEST, FOR_CHEAPEST_WHILE_LEARNING = 8, 5, 7
LEARNT_RULES_CHANCE = 0.4


class NothingLeftError(Exception):
    """No untried design turned up."""

    def __init__(self, exhausted: bool) -> None:
        self.exhausted = exhausted  # there is none, for certain


class LimitedSampler(ABC):
    """Proposes the starting design, and then each by the seed and the trials before it."""

    leaves_cores_idle = False
    _learns = False

    def __init__(self, problem: Problem, leaderboard: Leaderboard) -> None:
        self._problem, self._space, self._leaderboard = problem, problem.space, leaderboard
        self._by_cost = affordable(problem.space)
        self._scanned = 0
        self._cheapest: Point | None = None

    @abstractmethod
    def _propose(self, rng: Random) -> Point:
        """Pick a point. One that breaks a limit or was tried is then moved to one that will do."""

    def observe(self, point: Point, cost: float) -> Observation:
        """A design plays on while it could be a leader, and a little if it might work at all.

        Every design meets the same deals, so luck favours none over another.
        """
        problem, stages = self._problem, stage_sizes(self._problem.workload)
        for observed in problem.race(point, stages, with_leads=self._learns):
            untested = not observed.games and not observed.miss
            contending = self._leaderboard.would_lead(point, cost, observed.miss)
            if observed.meets(problem.targets) or not (untested or contending):
                break
        return observed

    def judged_trials(self) -> list[Trial]:
        """The finished search's trials, with any chance that a model gives each."""
        return self._leaderboard.trials

    def add(self, stored: FrozenTrial) -> None:
        """Count a finished trial, as the journal holds it."""
        self._leaderboard.add(as_trial(stored, self._space.knobs))

    def next_point(self) -> Point:
        if not (number := len(self._leaderboard.trials)):
            return first_allowed(self._space)
        rng = Random(f"{self._problem.seed}:{number}")
        point = next(filter(self._is_new, self._leaderboard.lessons.first), None)
        return point or self._new_and_allowed(self._propose(rng), rng)

    def _is_new(self, point: Point) -> bool:
        return point not in self._leaderboard.tried and not self._space.breaches(point)

    def _new_and_allowed(self, point: Point, rng: Random) -> Point:
        anything, tried = self._leaderboard.kinds[0], self._leaderboard.tried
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
            point = rng.choice(self._leaderboard.trials).point
        raise NothingLeftError(exhausted=False)

    def _cheapest_untried(self) -> Point | None:
        if self._cheapest is None or self._cheapest in self._leaderboard.tried:
            self._cheapest = None
            for point in islice(self._by_cost, MOST_POINTS_SCANNED - self._scanned):
                self._scanned += 1
                if self._is_new(point):
                    self._cheapest = point
                    break
        return self._cheapest


class UniformSampler(LimitedSampler):
    def _propose(self, rng: Random) -> Point:
        return tuple(rng.randrange(len(knob.values)) for knob in self._space.knobs)


class ParzenSampler(LimitedSampler):
    """Optuna's TPE. It is made afresh for each trial, since its random state is not stored."""

    def __init__(self, problem: Problem, leaderboard: Leaderboard) -> None:
        super().__init__(problem, leaderboard)
        self._distributions = parameters.distributions(problem.space.knobs)
        self._storage = InMemoryStorage()
        with quiet_optuna():
            self._study = optuna.create_study(study_name=STUDY_NAME, storage=self._storage)

    def add(self, stored: FrozenTrial) -> None:
        super().add(stored)
        self._study.add_trial(stored)

    def _propose(self, rng: Random) -> Point:
        tpe, knobs = TPESampler(seed=rng.getrandbits(32), constant_liar=False), self._space.knobs
        # Opened anew, since a study shows samplers the same trials until its next `ask`.
        study = optuna.load_study(study_name=STUDY_NAME, storage=self._storage, sampler=tpe)
        trial = optuna.create_trial(state=TrialState.RUNNING)
        trial.number = len(self._leaderboard.trials)
        free = {name: each for name, each in self._distributions.items() if not each.single()}
        params = {knob.name: knob.values[0] for knob in knobs}
        params |= tpe.sample_relative(study, trial, free) or {
            name: tpe.sample_independent(study, trial, name, each) for name, each in free.items()
        }
        return parameters.point_of(knobs, params)


class GuidedSampler(LimitedSampler):
    """Asks the game's own model where it has one, and learns a model of all else."""

    def __init__(self, problem: Problem, leaderboard: Leaderboard) -> None:
        super().__init__(problem, leaderboard)
        game, space = problem.simulator.game, problem.space
        self._guide = game.guide(space, problem.targets)
        self._learns = bool(self._guide.unmodelled if self._guide else space.knobs)
        self.leaves_cores_idle, self._taught = bool(self._guide), 0
        if problem.simulator.jobs != 1:
            if self._guide:
                self._guide.get_ready()
            gibbs.get_ready()
        for each in leaderboard.lessons.trials:
            if self._guide and (each.observed.miss or space.breaches(each.point)):
                self._guide.learn(each.point, each.observed.estimates)  # the rest may come up again

    def observe(self, point: Point, cost: float) -> Observation:
        """While learning, each trial has games of its own, so that their luck averages out."""
        if self._guide or not self._learns:
            return super().observe(point, cost)
        problem, stages = self._problem, self._learning.stages
        first = (len(self._leaderboard.trials) + 1) * problem.workload.most_games
        for observed in problem.race(point, stages, first, with_leads=True):
            if observed.meets(problem.targets) or not self._learning.plays_on(
                point, cost, observed
            ):
                break
        return observed

    def judged_trials(self) -> list[Trial]:
        is_learning = self._learns and not self._guide
        return self._learning.judged_trials() if is_learning else super().judged_trials()

    @cached_property
    def _learning(self) -> "LearningSearch":
        # Its kernels take time to load, and a game with a model of its own seldom needs them.
        from balance.search.learning.responses import responses_of
        from balance.search.learning.search import LearningSearch

        problem, space = self._problem, self._space
        metrics = problem.simulator.game.metrics(space.start)
        responses = responses_of(
            problem.targets, [m for m in metrics if not (self._guide and m.exact)], space
        )
        return LearningSearch(space, responses, self._leaderboard, problem.workload, problem.seed)

    def _propose(self, rng: Random) -> Point:
        if self._guide:
            kind = self._kind_for(FOR_CHEAPEST)
            return self._ask_the_guide(self._guide, kind, rng) or self._near_a_leader(kind, rng)
        kind = self._leaderboard.kinds[0]
        if self._learning.best(kind):
            kind = self._kind_for(FOR_CHEAPEST_WHILE_LEARNING)
        kind = avoiding_errors(kind, self._space.knobs, self._leaderboard.trials, rng)
        point = self._learning.propose(kind, rng) or self._cheapest_untried()
        return point or self._near_a_leader(kind, rng)

    def _ask_the_guide(self, guide: Guide, kind: FixKind, rng: Random) -> Point | None:
        leaderboard = self._leaderboard
        for earlier in leaderboard.trials[self._taught :]:
            guide.learn(earlier.point, earlier.observed.estimates)
        self._taught = len(leaderboard.trials)
        leaders = [each.point for each in leaderboard.leaders(kind)]
        if self._learns and leaders and rng.random() < LEARNT_RULES_CHANCE:
            modelled = set(range(len(leaders[0]))) - set(guide.unmodelled)
            if learnt := self._learning.from_the_model(kind.holding(leaders[0], modelled), rng):
                kind = kind.holding(learnt, guide.unmodelled)
        return guide.propose(kind, leaders, rng)

    def _near_a_leader(self, kind: FixKind, rng: Random) -> Point:
        leaders, knobs = self._leaderboard.leaders(kind), self._space.knobs
        point = kind.nearest(rng.choice(leaders).point if leaders else home(knobs))
        return nudged(point, knobs, kind, rng) if kind.free else point

    def _kind_for(self, for_cheapest: int) -> FixKind:
        cheapest, *others = self._leaderboard.kinds
        cycles, place = divmod(len(self._leaderboard.trials), CYCLE)
        if place < for_cheapest or not others:
            return cheapest
        return others[(cycles * (CYCLE - for_cheapest) + place - for_cheapest) % len(others)]


SAMPLERS: Mapping[SamplerName, Callable[[Problem, Leaderboard], LimitedSampler]] = {
    SamplerName.GUIDED: GuidedSampler,
    SamplerName.TPE: ParzenSampler,
    SamplerName.RANDOM: UniformSampler,
}
