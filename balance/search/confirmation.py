"""From trials to confirmed fixes, by sequential tests with alpha spending.

1. Take the trials that no target ruled out, the cheapest first.
2. Screen each on more of the search's own games. That spends time, but none of the 5%.
3. Test one that passes in a final: on fresh games, at a few fixed sizes, with a share of the 5%.
4. Give a final, too, to designs that were dropped on evidence that can only steer a search.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from balance.base.errors import RunError
from balance.search.evidence import FreshGames
from balance.search.leaderboard import LEADERS, Rank, rank
from balance.search.misses import WORST_MISS, distance, is_hopeless, miss, slack
from balance.search.outcome import Fix
from balance.search.problem import Problem, SetAsideError
from balance.search.racing import HOPELESS, Trial, stage_sizes
from balance.simulation.batches import OutOfGames
from balance.simulation.confirmation import GROWTH, is_decided
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.stats.intervals import Estimate
from balance.stats.targets import Target, Verdict

MOST_RIVALS = 3  # designs of equal rank that are screened before one is tested
SCREEN_GROWTH = 8  # over a trial's last stage
FAINT_CHANCE = 0.02
SKIPS = 8  # over the remaining designs, once the cheapest have used up the budget
# Designs that two policies dropped, and that get a final: for a cheaper fix, and for any at all.
RETESTS_FOR_LESS, RETESTS_FOR_ANY = 2, 5
LUCK_OF_TWO_POLICIES = 3  # reaches of a simulation's interval, which ten policies play


@dataclass
class Confirmation:
    """Confirms trials. All finalists that share `fresh` share a 5% chance of a false verdict."""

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
        known = [each for each in candidates if self._is_confirmed(each.point)]
        return (known[0], self._confirmed[known[0].point]) if known else None

    def retested(self, trials: Iterable[Trial], most: int) -> tuple[Trial, Measurement] | None:
        """The cheapest to pass a final, of the `most` that two policies may have dropped by luck.

        The starting design comes first, and then those that came nearest.
        """
        problem = self.problem
        if not (start := self.fresh.measurement(problem.space.start)):
            return None
        unlucky = []
        for trial in trials:
            design = problem.space.design(trial.point)
            estimates = self._failed.get(trial.point, trial.observed.estimates)
            if not problem.has_few_policies(design) or self.fresh.latest_look(design):
                continue
            if design == start.design:
                strict = self.fresh.strict_measurement(problem, design) or start
                is_out = start.misses(problem.targets) or self._hopeless(
                    strict.estimates, start.games
                )
                luck = math.inf if is_out else -1.0
            elif self._seems_to_miss(trial) or (
                most > RETESTS_FOR_LESS and trial.point in self._failed
            ):
                luck = max(_luck_needed(each, estimates, start) for each in problem.targets)
            else:
                continue
            if luck <= LUCK_OF_TWO_POLICIES and not self.rules_out(trial):
                unlucky.append((luck, trial))
        unlucky.sort(key=lambda each: each[0])
        for _, trial in sorted(unlucky[:most], key=lambda each: each[1].cost):
            self._test(trial.point)
            if self._is_confirmed(trial.point):
                return self._cleared(trial)
        return None

    def last_hope(self, trials: Iterable[Trial]) -> tuple[Trial, Measurement] | None:
        """When no design is left, each that only seems to miss plays on, to a fix or a proof."""
        problem = self.problem
        for trial in sorted(trials, key=lambda each: each.cost):
            design = problem.space.design(trial.point)
            was_dropped = trial.point in self._failed and problem.has_few_policies(design)
            if (was_dropped or self._seems_to_miss(trial)) and not self.disproves(trial):
                self._test(trial.point, for_proof=True)
                if self._is_confirmed(trial.point):
                    return self._cleared(trial)
        return None

    def quick_winner(self, trials: Sequence[Trial]) -> tuple[Trial, Measurement] | None:
        """Confirm any fix and then a cheaper one, for a simulator with a small allowance."""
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
        standing = [each for each in self.playable(trials) if each.point not in self._failed]
        hopeful = [e for e in standing if not e.observed.miss or e.point in self._confirmed]
        return max(hopeful, key=self._promise) if hopeful else self.nearest(trials)

    def playable(self, trials: Iterable[Trial]) -> list[Trial]:
        return [each for each in trials if not self._is_unplayable(each.point)]

    def nearest(self, trials: Sequence[Trial]) -> Trial:
        """The trial nearest to the targets, among those that played longest."""
        if not (trials := self.playable(trials)):
            error = next(iter(self.problem.unplayable.values())).error
            raise RunError(f"no design that the search tried can be played. The first: {error}")
        missing = [each for each in trials if each.observed.miss]
        missing.sort(key=lambda each: (each.observed.miss, each.cost))
        failed = [each for each in trials if each.point in self._failed]

        def shortfall(trial: Trial) -> tuple[bool, float, float, float]:
            estimates = self._failed.get(trial.point, trial.observed.estimates)
            targets = (each for each in self.problem.targets if each.applies(estimates))
            pairs = [(each, estimates.get(each.metric)) for each in targets]
            likely = sum(distance(each, at.value) if at else WORST_MISS for each, at in pairs)
            least = sum(miss(*pair) for pair in pairs)
            return least > 0, round(least, 1), round(likely, 1), trial.cost

        return min([*missing[:LEADERS], *failed] or trials, key=shortfall)

    def decide(self, trial: Trial, games: int) -> Measurement:
        """Play a final until every target is decided, or after a miss for at most `games`."""
        targets, design = self.problem.targets, self.problem.space.design(trial.point)
        self.fresh.note_trial(self.problem, design, trial.observed)
        for look in self.fresh.looks(self.problem, design):
            if is_decided(look, targets) or (look.misses(targets) and GROWTH * look.games > games):
                break
        return look

    def rules_out(self, trial: Trial) -> bool:
        """Whether an error, an exact figure or an interval of the run shows that it will not do."""
        design = self.problem.space.design(trial.point)
        self.fresh.note_trial(self.problem, design, trial.observed)
        return self._is_unfit(trial) or self.fresh.rules_out(design, self.problem.targets)

    def disproves(self, trial: Trial) -> bool:
        """Whether it is ruled out surely enough for a proof."""
        design = self.problem.space.design(trial.point)
        return self.rules_out(trial) and (
            self._is_unfit(trial) or self.fresh.disproves(self.problem, design)
        )

    def fix(self, trial: Trial, measurement: Measurement) -> Fix:
        return Fix(measurement, trial.cost, tuple(self.problem.space.changes(measurement.design)))

    def rejected(self, trials: Iterable[Trial]) -> frozenset[int]:
        """The numbers of the trials that more games, or the model of all the trials, ruled out."""
        return frozenset(
            trial.number
            for trial in trials
            if trial.point in self._failed
            or (trial.chance < HOPELESS and trial.point not in self._confirmed)
        )

    def _is_unplayable(self, point: Point) -> bool:
        unplayable = self.problem.unplayable
        return bool(unplayable) and self.problem.space.design(point) in unplayable

    def _is_confirmed(self, point: Point) -> bool:
        return point in self._confirmed and not self._is_unplayable(point)

    def _is_unfit(self, trial: Trial) -> bool:
        """Whether it is unplayable, or lacks a figure that has a target."""
        observed = trial.observed
        lacking = {name for name, far in observed.misses.items() if far} - observed.estimates.keys()
        lacks = any(each.metric in lacking for each in self.problem.targets)
        return lacks or self._is_unplayable(trial.point)

    def _seems_to_miss(self, trial: Trial) -> bool:
        estimates = self._failed.get(trial.point, trial.observed.estimates)
        read = (each for each in self.problem.targets if each.metric in estimates)
        return any(each.verdict(estimates[each.metric]) is Verdict.MISSED for each in read)

    def _cleared(self, trial: Trial) -> tuple[Trial, Measurement]:
        """A confirmed trial, without the misses that its final has overturned."""
        misses = dict.fromkeys(trial.observed.misses, 0.0)
        observed = replace(trial.observed, misses=misses)
        return replace(trial, observed=observed, chance=1), self._confirmed[trial.point]

    def _best_of(self, rivals: Sequence[Trial]) -> Trial | None:
        """Choose among equally good fixes. The one furthest inside its bands confirms soonest."""
        slacks: list[tuple[float, Trial]] = []
        for trial in rivals:
            if self._is_unplayable(trial.point):
                self._failed[trial.point] = {}
            elif trial.point in self._confirmed:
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
            self.fresh.note_trial(self.problem, design, observed)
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

    def _test(self, point: Point, *, for_proof: bool = False) -> None:
        """Play a design's final. For a proof, one that misses plays on until that is sure."""
        problem, design = self.problem, self.problem.space.design(point)
        try:
            for look in self.fresh.looks(problem, design):
                if for_proof and look.misses(problem.targets):
                    if self.fresh.disproves(problem, design):
                        break
                elif (
                    look.meets(problem.targets)
                    or self.fresh.rules_out(design, problem.targets)
                    or self._hopeless(look.estimates, look.games)
                ):
                    break
        except SetAsideError:
            self._failed[point] = {}
            return
        self.games += look.games
        if look.meets(problem.targets):
            self._confirmed[point] = look
            self._failed.pop(point, None)
        else:
            self._failed[point] = look.estimates

    def _hopeless(self, estimates: Mapping[str, Estimate], games: int) -> bool:
        most = max(games, round(self.patience * self.problem.workload.most_games))
        return any(
            is_hopeless(target, estimates.get(target.metric), games, most)
            for target in self.problem.targets
        )


def _luck_needed(target: Target, estimates: Mapping[str, Estimate], start: Measurement) -> float:
    """How far outside its band a figure lies, in reaches of the starting design's interval."""
    if not (found := estimates.get(target.metric)):
        return 0.0
    if not math.isfinite(found.value):
        return math.inf
    outside, usual = (
        max(target.bottom - found.value, found.value - target.top),
        start.estimates.get(target.metric),
    )
    reach = (usual.high - usual.low) / 2 if usual else 0
    return 0.0 if outside <= 0 else outside / reach if reach > 0 else math.inf
