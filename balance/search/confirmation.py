"""From trials to confirmed fixes, by sequential tests with alpha spending.

1. Take the trials that no target ruled out, the cheapest first.
2. Screen each on more of the search's own games. That spends time, but none of the 5%.
3. Test one that passes on fresh games, at a few fixed sizes. Finalist j may err with a chance of
   5% ÷ (j × (j + 1)), so all of them together err with a chance of at most 5%.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.search.misses import WORST_MISS, distance, is_hopeless, miss, slack
from balance.search.outcome import Fix
from balance.search.problem import Problem
from balance.search.racing import Trial, stage_sizes
from balance.search.standings import LEADERS, Rank, rank
from balance.simulation.confirmation import confirm, looks
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.streams import Purpose, Stream

MOST_RIVALS = 3  # designs of equal rank that are screened before one is tested
SCREEN_GROWTH = 8  # over a trial's last stage
SKIPS = 8  # over the remaining designs, once the cheapest have used up the budget


@dataclass
class FreshGames:
    """Hands out games that nothing has seen."""

    seed: int
    _used: int = 0

    @property
    def stream(self) -> Stream:
        return Stream(self.seed, Purpose.CONFIRMATION)

    def take(self, games: int) -> range:
        self._used += games
        return range(self._used - games, self._used)


@dataclass
class Confirmation:
    """All its finalists together have a 5% chance of a false verdict."""

    problem: Problem
    fresh: FreshGames
    _confirmed: dict[Point, Measurement] = field(default_factory=dict)
    _failed: dict[Point, Mapping[str, Estimate]] = field(default_factory=dict)
    _games: int = 0
    _finalists: int = 0

    def winner(
        self, kind: FixKind, trials: Iterable[Trial], budget: float
    ) -> tuple[Trial, Measurement] | None:
        """The best trial of a kind that is confirmed, with a budget in full-length tests."""

        def place(trial: Trial) -> Rank:
            return rank(kind, self.problem.space.knobs, trial.point, trial.cost, 0)

        candidates = [each for each in trials if not each.observed.miss and kind.admits(each.point)]
        order = {point: at for at, point in enumerate(self._confirmed)}
        candidates.sort(key=lambda each: (place(each), order.get(each.point, len(order))))
        games, started, at = budget * self.problem.workload.most_games, self._games, 0
        while at < len(candidates) and self._games - started < 2 * games:
            # The cheapest lie at the edges of the bands. A dearer fix is better than none.
            hurried = self._games - started > games
            next_few = candidates[at : at + (1 if hurried else MOST_RIVALS)]
            rivals = [each for each in next_few if place(each) == place(next_few[0])]
            if trial := self._best_of(rivals):
                return trial, self._confirmed[trial.point]
            at += len(rivals) + (len(candidates) // SKIPS if hurried else 0)
        known = [each for each in candidates if each.point in self._confirmed]
        return (known[0], self._confirmed[known[0].point]) if known else None

    def nearest(self, trials: Sequence[Trial]) -> tuple[Trial, Measurement]:
        """Among the designs that played longest. Its games go on until all targets are decided."""
        missing = [each for each in trials if each.observed.miss]
        missing.sort(key=lambda each: (each.observed.miss, each.cost))
        failed = [each for each in trials if each.point in self._failed]

        def shortfall(trial: Trial) -> tuple[float, float, float]:
            estimates = self._failed.get(trial.point, trial.observed.estimates)
            targets = (each for each in self.problem.targets if each.applies(estimates))
            pairs = [(each, estimates.get(each.metric)) for each in targets]
            likely = sum(distance(each, at.value) if at else WORST_MISS for each, at in pairs)
            return round(sum(miss(*pair) for pair in pairs), 1), round(likely, 1), trial.cost

        trial = min([*missing[:LEADERS], *failed], key=shortfall)
        problem, design = self.problem, self.problem.space.design(trial.point)
        alpha, first = self._next_finalist(design)
        stream = self.fresh.stream
        return trial, confirm(problem.simulator, design, problem.targets, stream, alpha, first)

    def fix(self, trial: Trial, measurement: Measurement) -> Fix:
        return Fix(measurement, trial.cost, tuple(self.problem.space.changes(measurement.design)))

    def rejected(self, trials: Iterable[Trial]) -> frozenset[int]:
        return frozenset(trial.number for trial in trials if trial.point in self._failed)

    def _best_of(self, rivals: Sequence[Trial]) -> Trial | None:
        """Of equally good fixes, the one furthest inside its bands is the quickest to confirm."""
        slacks: list[tuple[float, Trial]] = []
        for trial in rivals:
            if trial.point in self._confirmed:
                return trial
            if trial.point not in self._failed and not any(room >= 1 for room, _ in slacks):
                slacks.append((self._screen(trial.point), trial))
        for _, trial in sorted(slacks, key=lambda each: -each[0]):
            if trial.point not in self._failed:
                self._test(trial.point)
            if trial.point in self._confirmed:
                return trial
        untried = [each for each in rivals if each.point not in self._failed]
        return self._best_of(untried) if untried else None

    def _screen(self, point: Point) -> float:
        """How far inside its nearest band the design lies, or -inf if it is ruled out."""
        stages, targets = stage_sizes(self.problem.workload), self.problem.targets
        for observed in self.problem.race(point, [*stages, SCREEN_GROWTH * stages[-1]]):
            if observed.miss or (
                observed.games and self._hopeless(observed.estimates, observed.games)
            ):
                self._failed[point] = observed.estimates
            if point in self._failed or observed.meets(targets):
                break
        self._games += observed.games
        if point in self._failed:
            return -math.inf
        read = [each for each in targets if each.applies(observed.estimates)]
        return min(
            (slack(each, observed.estimates[each.metric]) for each in read), default=math.inf
        )

    def _test(self, point: Point) -> None:
        problem, design = self.problem, self.problem.space.design(point)
        alpha, first = self._next_finalist(design)
        task = f"Confirming finalist {self._finalists}"
        for look in looks(problem.simulator, design, self.fresh.stream, alpha, first, task):
            if look.meets(problem.targets) or self._hopeless(look.estimates, look.games):
                break
        self._games += look.games
        if look.meets(problem.targets):
            self._confirmed[point] = look
        else:
            self._failed[point] = look.estimates

    def _next_finalist(self, design: Any) -> tuple[float, int]:
        """A finalist's share of the 5% (1/2, 1/6, 1/12 …), and its first game."""
        self._finalists += 1
        most = self.problem.simulator.game.workload(design).most_games
        return ALPHA / (self._finalists * (self._finalists + 1)), self.fresh.take(most).start

    def _hopeless(self, estimates: Mapping[str, Estimate], games: int) -> bool:
        most = self.problem.workload.most_games
        return any(
            is_hopeless(target, estimates.get(target.metric), games, most)
            for target in self.problem.targets
        )
