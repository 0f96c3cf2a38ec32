"""From trials to confirmed fixes: a heat on the search's games, then a final on fresh ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.core.intervals import ALPHA, Estimate
from balance.core.space import FixKind, Point
from balance.core.streams import Purpose, Stream
from balance.search.misses import WORST_MISS, distance, is_hopeless, miss
from balance.search.racing import Trial, rungs
from balance.search.standings import LEADERS, rank
from balance.search.study import Problem
from balance.simulation.confirmation import confirm, looks
from balance.simulation.measurement import Measurement

HEAT_GROWTH = 8  # over a trial's last rung
SPREAD = 8  # designs sampled from the rest when the cheapest have used up the games


@dataclass
class FreshGames:
    """Hands out games that nothing has seen, and shares of the 5% chance of a false verdict."""

    seed: int
    finalists: int = 0
    _used: int = 0

    @property
    def stream(self) -> Stream:
        return Stream(self.seed, Purpose.CONFIRMATION)

    def take(self, games: int) -> range:
        self._used += games
        return range(self._used - games, self._used)

    def next_alpha(self) -> float:
        """1/2, 1/6, 1/12 … of the 5%, which never add up to all of it."""
        self.finalists += 1
        return ALPHA / (self.finalists * (self.finalists + 1))


@dataclass
class Finals:
    problem: Problem
    fresh: FreshGames
    _confirmed: dict[Point, Measurement] = field(default_factory=dict)
    _failed: dict[Point, Mapping[str, Estimate]] = field(default_factory=dict)
    _games: int = 0

    def winner(
        self, kind: FixKind, trials: Iterable[Trial], patience: float
    ) -> tuple[Trial, Measurement] | None:
        """The best trial of a kind that is confirmed, for about `patience` full confirmations."""
        hopefuls = [each for each in trials if not each.reading.miss and kind.admits(each.point)]
        hopefuls.sort(key=lambda each: (rank(kind, each.point, each.cost, 0), -each.reading.games))
        budget = patience * self.problem.workload.most_games
        started = self._games
        at = 0
        while at < len(hopefuls):
            trial = hopefuls[at]
            if self._is_confirmed(trial.point):
                return trial, self._confirmed[trial.point]
            # The cheapest lie at the edges of the bands. A dearer fix is better than none.
            at += 1 if self._games - started < budget else max(1, len(hopefuls) // SPREAD)
            if self._games - started > 2 * budget:
                break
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

    def _is_confirmed(self, point: Point) -> bool:
        untried = point not in self._confirmed and point not in self._failed
        if untried and self._survives_heat(point):
            self._play_final(point)
        return point in self._confirmed

    def _survives_heat(self, point: Point) -> bool:
        """Each finalist widens the intervals of all later ones, while a heat costs only time."""
        stages = rungs(self.problem.workload)
        for reading in self.problem.race(point, [*stages, HEAT_GROWTH * stages[-1]]):
            if reading.miss or (reading.games and self._hopeless(reading.estimates, reading.games)):
                self._failed[point] = reading.estimates
                break
            if reading.meets(self.problem.targets):
                break
        self._games += reading.games
        return point not in self._failed

    def _play_final(self, point: Point) -> None:
        problem, design = self.problem, self.problem.space.design(point)
        alpha, first = self._entry(design)
        task = f"Confirming finalist {self.fresh.finalists}"
        for look in looks(problem.simulator, design, self.fresh.stream, alpha, first, task):
            if look.meets(problem.targets) or self._hopeless(look.estimates, look.games):
                break
        self._games += look.games
        if look.meets(problem.targets):
            self._confirmed[point] = look
        else:
            self._failed[point] = look.estimates

    def _entry(self, design: Any) -> tuple[float, int]:
        """A finalist's share of the 5%, and its first game."""
        most = self.problem.simulator.game.workload(design).most_games
        return self.fresh.next_alpha(), self.fresh.take(most).start

    def _hopeless(self, estimates: Mapping[str, Estimate], games: int) -> bool:
        most = self.problem.workload.most_games
        return any(
            is_hopeless(target, estimates.get(target.metric), games, most)
            for target in self.problem.targets
        )
