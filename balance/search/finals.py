"""From trials to confirmed fixes: a heat on the search's games, then a final on fresh ones."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.search.misses import WORST_MISS, distance, is_hopeless, miss, slack
from balance.search.outcome import Fix
from balance.search.racing import Trial, rungs
from balance.search.standings import LEADERS, Rank, rank
from balance.search.study import Problem
from balance.simulation.confirmation import confirm, looks
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.stats.intervals import ALPHA, Estimate
from balance.stats.streams import Purpose, Stream

HEAT = 3  # designs of equal rank that are compared before a final
HEAT_GROWTH = 8  # over a trial's last rung
SPREAD = 8  # designs sampled from the rest when the cheapest have used up the games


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
class Finals:
    """All its finalists together have a 5% chance of a false verdict."""

    problem: Problem
    fresh: FreshGames
    _confirmed: dict[Point, Measurement] = field(default_factory=dict)
    _failed: dict[Point, Mapping[str, Estimate]] = field(default_factory=dict)
    _games: int = 0
    _finalists: int = 0

    def winner(
        self, kind: FixKind, trials: Iterable[Trial], patience: float
    ) -> tuple[Trial, Measurement] | None:
        """The best trial of a kind that is confirmed, for about `patience` full confirmations."""

        def place(trial: Trial) -> Rank:
            return rank(kind, self.problem.space.knobs, trial.point, trial.cost, 0)

        hopefuls = [each for each in trials if not each.reading.miss and kind.admits(each.point)]
        order = {point: at for at, point in enumerate(self._confirmed)}
        hopefuls.sort(key=lambda each: (place(each), order.get(each.point, len(order))))
        budget, started, at = patience * self.problem.workload.most_games, self._games, 0
        while at < len(hopefuls) and self._games - started < 2 * budget:
            # The cheapest lie at the edges of the bands. A dearer fix is better than none.
            hurried = self._games - started > budget
            heat = hopefuls[at : at + (1 if hurried else HEAT)]
            rivals = [each for each in heat if place(each) == place(heat[0])]
            if trial := self._best_of(rivals):
                return trial, self._confirmed[trial.point]
            at += len(rivals) + (len(hopefuls) // SPREAD if hurried else 0)
        known = [each for each in hopefuls if each.point in self._confirmed]
        return (known[0], self._confirmed[known[0].point]) if known else None

    def nearest(self, trials: Sequence[Trial]) -> tuple[Trial, Measurement]:
        """Among the designs that played longest. Its games go on until all targets are decided."""
        missing = [each for each in trials if each.reading.miss]
        missing.sort(key=lambda each: (each.reading.miss, each.cost))
        failed = [each for each in trials if each.point in self._failed]

        def shortfall(trial: Trial) -> tuple[float, float, float]:
            estimates = self._failed.get(trial.point, trial.reading.estimates)
            pairs = [(each, estimates.get(each.metric)) for each in self.problem.targets]
            likely = sum(distance(each, at.value) if at else WORST_MISS for each, at in pairs)
            return round(sum(miss(*pair) for pair in pairs), 1), round(likely, 1), trial.cost

        trial = min([*missing[:LEADERS], *failed], key=shortfall)
        problem, design = self.problem, self.problem.space.design(trial.point)
        alpha, first = self._entry(design)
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
                slacks.append((self._play_heat(trial.point), trial))
        for _, trial in sorted(slacks, key=lambda each: -each[0]):
            if trial.point not in self._failed:
                self._play_final(trial.point)
            if trial.point in self._confirmed:
                return trial
        untried = [each for each in rivals if each.point not in self._failed]
        return self._best_of(untried) if untried else None

    def _play_heat(self, point: Point) -> float:
        """Its least slack. A finalist widens all later intervals, while a heat costs only time."""
        stages, targets = rungs(self.problem.workload), self.problem.targets
        for reading in self.problem.race(point, [*stages, HEAT_GROWTH * stages[-1]]):
            if reading.miss or (reading.games and self._hopeless(reading.estimates, reading.games)):
                self._failed[point] = reading.estimates
            if point in self._failed or reading.meets(targets):
                break
        self._games += reading.games
        if point in self._failed:
            return -math.inf
        return min(slack(each, reading.estimates[each.metric]) for each in targets)

    def _play_final(self, point: Point) -> None:
        problem, design = self.problem, self.problem.space.design(point)
        alpha, first = self._entry(design)
        task = f"Confirming finalist {self._finalists}"
        for look in looks(problem.simulator, design, self.fresh.stream, alpha, first, task):
            if look.meets(problem.targets) or self._hopeless(look.estimates, look.games):
                break
        self._games += look.games
        if look.meets(problem.targets):
            self._confirmed[point] = look
        else:
            self._failed[point] = look.estimates

    def _entry(self, design: Any) -> tuple[float, int]:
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
