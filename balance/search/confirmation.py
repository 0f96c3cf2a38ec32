"""From trials to confirmed fixes, by sequential tests with alpha spending.

1. Take the trials that no target ruled out, the cheapest first.
2. Screen each on more of the search's own games. That spends time, but none of the 5%.
3. Test one that passes in a final: on fresh games, at a few fixed sizes, with a share of the 5%.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from balance.search.evidence import FreshGames
from balance.search.misses import WORST_MISS, distance, is_hopeless, miss, slack
from balance.search.outcome import Fix
from balance.search.problem import Problem
from balance.search.racing import HOPELESS, Trial, stage_sizes
from balance.search.standings import LEADERS, Rank, rank
from balance.simulation.batches import OutOfGames
from balance.simulation.confirmation import GROWTH, is_decided
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.stats.intervals import Estimate

MOST_RIVALS = 3  # designs of equal rank that are screened before one is tested
SCREEN_GROWTH = 8  # over a trial's last stage
FAINT_CHANCE = 0.02
SKIPS = 8  # over the remaining designs, once the cheapest have used up the budget


@dataclass
class Confirmation:
    """All finalists that share `fresh` together have a 5% chance of a false verdict."""

    problem: Problem
    fresh: FreshGames
    screen_growth: int = SCREEN_GROWTH
    patience: float = 1  # a test is given up if it would need more than this share of its length
    _slacks: dict[Point, float] = field(default_factory=dict)  # as screening found them
    _confirmed: dict[Point, Measurement] = field(default_factory=dict)
    _failed: dict[Point, Mapping[str, Estimate]] = field(default_factory=dict)
    games: int = 0  # played so far

    def winner(
        self, kind: FixKind, trials: Iterable[Trial], budget: float
    ) -> tuple[Trial, Measurement] | None:
        """The best trial of a kind that is confirmed, with a budget in full-length tests."""

        def place(trial: Trial) -> Rank:
            return rank(kind, self.problem.space.knobs, trial.point, trial.cost, 0)

        candidates = [each for each in trials if not each.observed.miss and kind.admits(each.point)]
        order = {point: at for at, point in enumerate(self._confirmed)}
        candidates.sort(
            key=lambda each: (place(each), order.get(each.point, len(order)), -each.chance)
        )
        # Those that a model of all the trials gives no real chance come last, however cheap.
        candidates.sort(key=lambda each: each.chance < FAINT_CHANCE and each.point not in order)
        promising = sum(each.chance >= FAINT_CHANCE for each in candidates)
        games, started, at = budget * self.problem.workload.most_games, self.games, 0
        while at < len(candidates) and self.games - started < 2 * games:
            # The cheapest lie at the edges of the bands. A dearer fix is better than none.
            hurried = self.games - started > games
            next_few = candidates[at : at + (1 if hurried else MOST_RIVALS)]
            rivals = [each for each in next_few if place(each) == place(next_few[0])]
            if trial := self._best_of(rivals):
                return trial, self._confirmed[trial.point]
            at += len(rivals) + (promising // SKIPS if hurried else 0)
        known = [each for each in candidates if each.point in self._confirmed]
        return (known[0], self._confirmed[known[0].point]) if known else None

    def quick_winner(self, trials: Sequence[Trial]) -> tuple[Trial, Measurement] | None:
        """For a simulator with a small allowance: first any fix, and then a cheaper one."""
        hopeful = [each for each in trials if not each.observed.miss and not self.rules_out(each)]
        found: Trial | None = None
        for trial in sorted(hopeful, key=self._promise, reverse=True):
            if found := self._quickly_confirmed(trial):
                break
        for trial in sorted(hopeful, key=lambda each: each.cost):
            if not found or trial.cost >= found.cost:
                break
            found = self._quickly_confirmed(trial) or found
        return (found, self._confirmed[found.point]) if found else None

    def likeliest(self, trials: Sequence[Trial]) -> Trial:
        """The design to measure when there is time for only one."""
        standing = [each for each in trials if each.point not in self._failed]
        hopeful = [each for each in standing if not each.observed.miss]
        return max(hopeful, key=self._promise) if hopeful else self.nearest(trials)

    def nearest(self, trials: Sequence[Trial]) -> Trial:
        """Among the designs that played longest."""
        missing = [each for each in trials if each.observed.miss]
        missing.sort(key=lambda each: (each.observed.miss, each.cost))
        failed = [each for each in trials if each.point in self._failed]

        def shortfall(trial: Trial) -> tuple[float, float, float]:
            estimates = self._failed.get(trial.point, trial.observed.estimates)
            targets = (each for each in self.problem.targets if each.applies(estimates))
            pairs = [(each, estimates.get(each.metric)) for each in targets]
            likely = sum(distance(each, at.value) if at else WORST_MISS for each, at in pairs)
            return round(sum(miss(*pair) for pair in pairs), 1), round(likely, 1), trial.cost

        return min([*missing[:LEADERS], *failed], key=shortfall)

    def decide(self, trial: Trial, games: int, *, for_proof: bool = False) -> Measurement:
        """Its final, until every target is decided. After a miss it plays no more than `games`.

        A proof does not rest on a mean that too few games show to be missed.
        """
        targets, design = self.problem.targets, self.problem.space.design(trial.point)
        self.fresh.note(design, targets, trial.observed.estimates)
        for look in self.fresh.looks(self.problem, design):
            missed = [each for each in targets if look.misses([each])]
            only_means = missed and all(each.metric in look.tails for each in missed)
            if for_proof and only_means and look.games < look.enough:
                continue
            if is_decided(look, targets) or (missed and GROWTH * look.games > games):
                break
        return look

    def rules_out(self, trial: Trial) -> bool:
        """Whether any games of the run, or an exact figure, show that it misses a target."""
        targets, observed = self.problem.targets, trial.observed
        design = self.problem.space.design(trial.point)
        self.fresh.note(design, targets, observed.estimates)
        lacks = any(each.metric in observed.misses.keys() - observed.estimates for each in targets)
        return lacks or self.fresh.rules_out(design, targets)

    def fix(self, trial: Trial, measurement: Measurement) -> Fix:
        return Fix(measurement, trial.cost, tuple(self.problem.space.changes(measurement.design)))

    def rejected(self, trials: Iterable[Trial]) -> frozenset[int]:
        """Those that more games ruled out, or that the model of all the trials does."""
        return frozenset(
            trial.number
            for trial in trials
            if trial.point in self._failed
            or (trial.chance < HOPELESS and trial.point not in self._confirmed)
        )

    def _best_of(self, rivals: Sequence[Trial]) -> Trial | None:
        """Of equally good fixes, the one furthest inside its bands is the quickest to confirm."""
        slacks: list[tuple[float, Trial]] = []
        for trial in rivals:
            if trial.point in self._confirmed:
                return trial
            if trial.point not in self._failed and not any(room >= 1 for room, _ in slacks):
                if trial.point not in self._slacks:
                    self._slacks[trial.point] = self._screen(trial, self.screen_growth)
                slacks.append((self._slacks[trial.point], trial))
        for _, trial in sorted(slacks, key=lambda each: -each[0]):
            if trial.point not in self._failed:
                self._test(trial.point)
            if trial.point in self._confirmed:
                return trial
        untried = [each for each in rivals if each.point not in self._failed]
        return self._best_of(untried) if untried else None

    def _promise(self, trial: Trial) -> tuple[bool, bool, float, float]:
        """Confirmed already, then played longest, then likeliest, then furthest inside."""
        targets, observed = self.problem.targets, trial.observed
        look = self.fresh.latest_look(self.problem.space.design(trial.point))
        estimates = look.estimates if look else observed.estimates
        read = [each for each in targets if each.metric in estimates]
        room = min((slack(each, estimates[each.metric]) for each in read), default=0)
        played = bool(look) or observed.games >= stage_sizes(self.problem.workload)[-1]
        return bool(look and look.meets(targets)), played, round(trial.chance, 1), room

    def _quickly_confirmed(self, trial: Trial) -> Trial | None:
        _, played, *_ = self._promise(trial)
        with suppress(OutOfGames):
            if not played and trial.point not in self._failed:
                self._screen(trial, growth=1)
            if trial.point not in self._failed:
                self._test(trial.point)
        return trial if trial.point in self._confirmed else None

    def _screen(self, trial: Trial, growth: int) -> float:
        """How far inside its nearest band the design lies, or -inf if it is ruled out.

        It plays games of its own: on shared ones, one run of bad luck would fail every design.
        """
        workload, targets, point = self.problem.workload, self.problem.targets, trial.point
        design, stages = self.problem.space.design(point), stage_sizes(workload)
        first = (trial.number + 1) * workload.most_games + workload.most_games // 2
        sizes, task = sorted({*stages, growth * stages[-1]}), f"Screening trial {trial.number}"
        for observed in self.problem.race(point, sizes, first, task=task):
            self.fresh.note(design, targets, observed.estimates)
            is_telling = observed.games >= stages[-1]  # among many targets, few games mislead
            if observed.miss or (is_telling and self._hopeless(observed.estimates, observed.games)):
                self._failed[point] = observed.estimates
            if point in self._failed or observed.meets(targets):
                break
        self.games += observed.games
        if point in self._failed:
            return -math.inf
        read = [each for each in targets if each.applies(observed.estimates)]
        return min(
            (slack(each, observed.estimates[each.metric]) for each in read), default=math.inf
        )

    def _test(self, point: Point) -> None:
        problem, design = self.problem, self.problem.space.design(point)
        for look in self.fresh.looks(problem, design):
            if look.meets(problem.targets) or self.fresh.rules_out(design, problem.targets):
                break
            if self._hopeless(look.estimates, look.games):
                break
        self.games += look.games
        if look.meets(problem.targets):
            self._confirmed[point] = look
        else:
            self._failed[point] = look.estimates

    def _hopeless(self, estimates: Mapping[str, Estimate], games: int) -> bool:
        most = max(games, round(self.patience * self.problem.workload.most_games))
        return any(
            is_hopeless(target, estimates.get(target.metric), games, most)
            for target in self.problem.targets
        )
