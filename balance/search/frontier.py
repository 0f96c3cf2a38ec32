"""The Pareto frontier of change cost and one score, among designs that meet the other targets."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from balance.search.confirmation import RETESTS_FOR_LESS, Confirmation
from balance.search.evidence import FreshGames
from balance.search.goals import Goal
from balance.search.lessons import judged_on
from balance.search.nearest import nearest_or_first
from balance.search.problem import Problem, SetAsideError
from balance.search.racing import Observation, Trial, stage_sizes
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.space.moves import first_allowed
from balance.stats.intervals import Estimate

# Shares of the way from a trial's figure to its interval's end, which is over three errors off.
HOPE = 0.5  # for a design that has more games to play
DOUBT = -0.5  # a dearer design must be better even so
# In full-length tests: for all points, for each after the first, and for each once all are spent.
BUDGET, PATIENCE, PATIENCE_WHEN_SPENT = 2.5, 0.3, 0.05
SCREEN_GROWTH = 2


class Frontier:
    """Designs join it by racing, and stay if fresh games confirm the other targets."""

    def __init__(self, problem: Problem, goal: Goal, fresh: FreshGames, trials: int) -> None:
        """The problem's targets are those that are held. More `trials` buy more games."""
        self._problem, self._goal = problem, goal
        self.watching = replace(problem, targets=[*problem.targets, *goal.watched])
        self.trials: dict[Point, Trial] = {}
        self.confirmed: dict[Point, Measurement] = {}
        self.undecided: set[Point] = set()
        self._dropped: set[Point] = set()
        self._settled: set[Point] = set()
        self._confirmation = Confirmation(problem, fresh, SCREEN_GROWTH)
        effort = max(1, trials / problem.workload.default_trials)
        self._budget = BUDGET * effort * problem.workload.most_games
        self._stages = stage_sizes(problem.workload)

    def play_by(self, problem: Problem) -> None:
        """Go on with the same problem under another deadline."""
        self._problem = self._confirmation.problem = problem
        self.watching = replace(self.watching, simulator=problem.simulator)

    def add(self, trial: Trial) -> None:
        number = self.trials[trial.point].number if trial.point in self.trials else len(self.trials)
        self.trials[trial.point] = judged_on(self.watching.targets, replace(trial, number=number))

    def score(self, point: Point) -> float:
        return self._goal.score(self._estimates(point))

    def points(self) -> list[Trial]:
        """Cheapest first, each better than the last. A design that could be one plays on here."""
        standing = (each for each in self.trials.values() if self._stands(each))
        found, bar = [], math.inf
        for _, rivals in groupby(sorted(standing, key=_cost), _cost):
            if best := self._best_of([each.point for each in rivals], bar):
                found.append(best)
                bar = self.score(best.point)
        return found

    def confirm(self, point: Point) -> bool:
        if self._is_spent or self.confirmed:
            self._confirmation.patience = PATIENCE_WHEN_SPENT if self._is_spent else PATIENCE
        trial = judged_on(self._problem.targets, self.trials[point])
        found = self._confirmation.winner(FixKind.cheapest(self._problem.space.knobs), [trial], 1)
        if not (found and self._keep(*found)):
            self._dropped.add(point)
            if not self._confirmation.rules_out(trial):
                self.undecided.add(point)
        return point in self.confirmed

    def confirm_all(self) -> Iterator[tuple[int, int]]:
        """Confirm the points, yielding how many are done and of how many.

        The best go first. A cost that has used a simulation's games on failures waits its turn.
        """
        wasted, usual = Counter[float](), self._problem.workload.default_games
        while True:
            points = self.points()
            waiting = [each for each in points if each.point not in self.confirmed]
            hopeful = [each for each in waiting if not (self._is_spent and each.cost in wasted)]
            if not hopeful:
                break
            yield len(points) - len(waiting), len(points)
            trial = min(hopeful, key=lambda each: (wasted[each.cost] // usual, -each.cost))
            before = self._confirmation.games
            if not self.confirm(trial.point):
                wasted[trial.cost] += self._confirmation.games - before
        self.undecided |= {each.point for each in waiting}
        self._retest()

    def close(self) -> None:
        """Drop every design that is not confirmed, so that the points need no more games."""
        self._dropped |= self.trials.keys() - self.confirmed.keys()

    def nearest(self) -> tuple[Trial, Measurement]:
        """The design nearest to the other targets, for want of a point. It may yet pass."""
        confirmation, games = self._confirmation, 2 * self._problem.workload.default_games
        trials = [judged_on(self._problem.targets, each) for each in self.trials.values()]
        point = first_allowed(space := self._problem.space)
        first = Trial(0, point, space.cost(point), Observation(0, {}, {}))
        trials = [next((each for each in trials if each.point == point), first), *trials]
        decide = partial(confirmation.decide, games=games)
        trial, look = nearest_or_first(confirmation, trials, confirmation.nearest, decide)
        if look.meets(self._problem.targets) and math.isfinite(self._goal.score(look.estimates)):
            self.trials.setdefault(trial.point, trial)
            self.confirmed[trial.point] = look
            self._restore(trial.point)
        return trial, look

    def settle(self, point: Point) -> bool:
        """Race a design to the end, and say whether it still stands."""
        while self._stands(self.trials[point]) and not self._is_settled(self.trials[point]):
            self._advance(self.trials[point])
        return self._stands(self.trials[point])

    @property
    def _is_spent(self) -> bool:
        return self._confirmation.games > self._budget

    def _retest(self) -> None:
        """Two policies may have dropped a design that is cheaper than every point."""
        least = min((self.trials[point].cost for point in self.confirmed), default=math.inf)
        cheaper = (each for each in self.trials.values() if each.cost < least)
        held = (judged_on(self._problem.targets, each) for each in cheaper)
        if (found := self._confirmation.retested(held, RETESTS_FOR_LESS)) and self._keep(*found):
            self._restore(found[0].point)

    def _keep(self, trial: Trial, look: Measurement) -> bool:
        """Count a design as confirmed, unless further games of it raise an error."""
        with suppress(SetAsideError):
            self.confirmed[trial.point] = look if self._goal.exact else self._measured_well(look)
        return trial.point in self.confirmed

    def _restore(self, point: Point) -> None:
        trial = self.trials[point]
        self.trials[point] = replace(trial, observed=replace(trial.observed, misses={}))
        self._dropped.discard(point)
        self.undecided.discard(point)

    def _measured_well(self, measurement: Measurement) -> Measurement:
        """The other targets may be plain from fewer games than a figure to report deserves."""
        problem = self._problem
        for look in self._confirmation.fresh.looks(problem, measurement.design):
            measurement = look if look.meets(problem.targets) else measurement
            if look.games >= problem.workload.default_games:
                break
        return measurement

    def _best_of(self, rivals: list[Point], bar: float) -> Trial | None:
        is_taken = not self.confirmed.keys().isdisjoint(rivals)

        def place(point: Point) -> tuple[float, bool, int]:
            is_open = point not in self.confirmed
            hope = 0 if self._is_settled(self.trials[point]) else HOPE
            hope = DOUBT if is_taken and is_open else hope
            score = self._goal.score(self._estimates(point), hope)
            return score, is_open, self._problem.space.count_changes(point) if score < bar else 0

        places = {point: place(point) for point in rivals}
        while places and places[point := min(places, key=places.__getitem__)][0] < bar:
            if not self._is_settled(self.trials[point]):
                self._advance(self.trials[point])
                if self._stands(self.trials[point]):
                    places[point] = place(point)
                    continue
            elif self._is_clearly_under(point, bar):
                return self.trials[point]
            del places[point]
        return None

    def _is_clearly_under(self, point: Point, bar: float) -> bool:
        doubted = self._goal.score(self._estimates(point), DOUBT)
        return doubted < bar or math.isinf(bar) or self.score(point) == self._goal.best

    def _estimates(self, point: Point) -> Mapping[str, Estimate]:
        return (self.confirmed.get(point) or self.trials[point].observed).estimates

    def _stands(self, trial: Trial) -> bool:
        return not trial.observed.miss and trial.point not in self._dropped

    def _is_settled(self, trial: Trial) -> bool:
        observed = trial.observed
        return (
            observed.games >= self._stages[-1]
            or trial.point in self.confirmed
            or trial.point in self._settled
            or (self._goal.exact and observed.meets(self._problem.targets))
        )

    def _advance(self, trial: Trial) -> None:
        games = next(stage for stage in self._stages if stage > trial.observed.games)
        first = (trial.number + 1) * self._problem.workload.most_games
        *_, observed = self.watching.race(trial.point, [games], first, with_leads=True)
        self.add(replace(trial, observed=observed))
        if not observed.games:  # all its figures are exact
            self._settled.add(trial.point)


def _cost(trial: Trial) -> float:
    return trial.cost
