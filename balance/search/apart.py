"""Conditions that share no searched setting, each with a search and a confirmation of its own.

A joint search needs all of them to be right in one trial, which takes ever longer as they grow in
number. Here a trial is one from each condition's search, and a fix is one fix from each.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from optuna.trial import FrozenTrial

from balance.experiment.judge import AcrossGame
from balance.experiment.varying import VariedSpace
from balance.search.confirmation import Confirmation
from balance.search.ending import settled
from balance.search.evidence import FreshGames
from balance.search.journal import as_trial
from balance.search.leaderboard import Leaderboard, Lessons
from balance.search.lessons import judged_on
from balance.search.outcome import Reason, SearchOutcome, Settled
from balance.search.problem import Problem
from balance.search.racing import Observation, Trial
from balance.search.reasons import reasons
from balance.search.samplers import GuidedSampler, NothingLeftError
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.stats.intervals import Estimate
from balance.stats.metrics import Tail
from balance.stats.tally import Tally
from balance.stats.targets import Verdict

Found = tuple[Trial, Measurement]

TOO_FEW_GAMES = "too few games were played to rule out a rare, huge one"


@dataclass
class _Part:
    """One condition's search."""

    label: str
    places: slice  # of its knobs in a whole point
    problem: Problem
    board: Leaderboard = field(init=False)
    sampler: GuidedSampler = field(init=False)
    confirmation: Confirmation = field(init=False)

    def within(self, whole: Problem) -> Problem:
        """Its problem, with the whole one's time, allowance and list of unplayable designs."""
        simulator = replace(whole.simulator, game=self.problem.simulator.game)
        return replace(self.problem, simulator=simulator, unplayable=whole.unplayable)

    def share_of(self, whole: Trial) -> Trial:
        point, observed = whole.point[self.places], whole.observed
        if self.label in observed.games_under:  # so any error was another condition's
            observed = replace(observed, games=observed.games_under[self.label], error="")
        trial = Trial(whole.number, point, self.problem.space.cost(point), observed)
        return judged_on(self.problem.targets, trial)

    def next_point(self) -> Point | None:
        if len(self.board.trials) < self.problem.space.size:
            with suppress(NothingLeftError):
                return self.sampler.next_point()
        return None


class Apart:
    """The sampler of such a search, which then confirms its conditions' fixes and joins them."""

    leaves_cores_idle = False

    def __init__(self, problem: Problem, leaderboard: Leaderboard) -> None:
        space, judge, lessons = problem.space, problem.simulator.game, leaderboard.lessons
        assert isinstance(space, VariedSpace) and isinstance(judge, AcrossGame)
        self._space: VariedSpace = space
        self._leaderboard: Leaderboard = leaderboard
        self._parts: list[_Part] = []
        self._found: dict[Point, list[Found]] = {}
        for label in (each.label for each in judge.conditions):
            own, game = space.only(label), replace(judge, only=label)
            targets = [each for each in problem.targets if each.metric.condition == label]
            simulator = replace(problem.simulator, game=game)
            alone = Problem(own, targets, simulator, problem.seed, game.workload(space.start))
            first = self._parts[-1].places.stop if self._parts else 0
            part = _Part(label, slice(first, first + len(own.knobs)), alone)
            learnt = {each.point: each for each in map(part.share_of, lessons.trials)}
            taught = Lessons([*learnt.values()], [each[part.places] for each in lessons.first])
            part.board = Leaderboard(
                [FixKind.cheapest(own.knobs), *own.fix_kinds()], own.knobs, taught
            )
            part.sampler = GuidedSampler(alone, part.board)
            self._parts.append(part)

    def __len__(self) -> int:
        return len(self._parts)

    @staticmethod
    def suits(problem: Problem, trials: int) -> bool:
        """A space that is small enough is tried in full instead, which can prove more."""
        space = problem.space
        return isinstance(space, VariedSpace) and space.shares_nothing and space.size > trials

    def next_point(self) -> Point:
        """A condition that has tried everything repeats its leader, and plays no more."""
        points = [part.next_point() for part in self._parts]
        if all(each is None for each in points):
            raise NothingLeftError(exhausted=False)
        leaders = (part.board.leaders(part.board.kinds[0]) for part in self._parts)
        pairs = zip(points, leaders, strict=True)
        return sum((best[0].point if own is None else own for own, best in pairs), ())

    def observe(self, point: Point, cost: float) -> Observation:
        found = []
        for part in self._parts:
            own = point[part.places]
            known = next((each.observed for each in part.board.trials if each.point == own), None)
            found.append(known or part.sampler.observe(own, part.problem.space.cost(own)))
        return self._together(found)

    def add(self, stored: FrozenTrial) -> None:
        self._leaderboard.add(whole := as_trial(stored, self._space.knobs))
        for part in self._parts:
            if (own := part.share_of(whole)).point not in part.board.tried:
                part.board.add(own)

    def judged_trials(self) -> list[Trial]:
        for part in self._parts:
            part.board.trials = part.sampler.judged_trials()
        chances = [{e.point: e.chance for e in part.board.trials} for part in self._parts]
        pairs = list(zip(self._parts, chances, strict=True))
        return [
            replace(each, chance=math.prod(own[each.point[part.places]] for part, own in pairs))
            for each in self._leaderboard.trials
        ]

    def start_confirming(self, problem: Problem, fresh: FreshGames) -> None:
        for part in self._parts:
            own = part.within(problem)
            part.confirmation = Confirmation(own, fresh.for_a_condition(own.simulator.game))

    def joined(
        self,
        whole: Confirmation,
        find: Callable[[Confirmation, Sequence[Trial], int], Found | None],
    ) -> Found | None:
        """What is found under every condition, as one trial, added if it is new, and its final.

        `find` is also told how many conditions remain, with that one.
        """
        found = []
        for done, part in enumerate(self._parts):
            part.confirmation.problem = part.within(whole.problem)
            try:
                own = find(part.confirmation, part.board.trials, len(self._parts) - done)
            finally:
                whole.fresh.catch_up_with(part.confirmation.fresh)
            if not own:
                return None
            found.append(own)
        point = sum((trial.point for trial, _ in found), ())
        measurement = self._measured(point, [at for _, at in found])
        whole.fresh.adopt(measurement)
        self._found[point] = found
        trials, observed = self._leaderboard.trials, self._together([e.observed for e, _ in found])
        if not (trial := next((each for each in trials if each.point == point), None)):
            trials.append(trial := Trial(len(trials), point, self._space.cost(point), observed))
        observed = replace(trial.observed, misses=observed.misses)
        trials[trial.number] = replace(trial, observed=observed, chance=1)
        return trials[trial.number], measurement

    def winner(self, whole: Confirmation, kind: FixKind, budget: float) -> Found | None:
        def best(own: Confirmation, trials: Sequence[Trial], _remaining: int) -> Found | None:
            cheapest = FixKind.cheapest(own.problem.space.knobs)
            alike = (each for each in own.problem.space.fix_kinds() if each.name == kind.name)
            return own.winner(next(alike, cheapest), trials, budget)

        return self.joined(whole, best)

    def reasons(self, problem: Problem, point: Point, games: int) -> Iterator[Reason]:
        for part in self._parts:
            own, fresh = part.within(problem), part.confirmation.fresh
            yield from reasons(own, point[part.places], fresh, games)

    def settled(self, point: Point) -> Settled:
        """That of the condition whose search is the least settled."""
        each = []
        for part, found in zip(self._parts, self._found[point], strict=True):
            own, trials = part.confirmation, part.board.trials
            is_exhausted = len(trials) == part.problem.space.size
            outcome = SearchOutcome(
                (), found[1], own.fix(*found), is_exhausted, own.rejected(trials)
            )
            each.append(settled(outcome, part.problem, trials))
        return max(each, key=lambda own: (own.more_trials_may_help, own.trial))

    def _together(self, observed: Sequence[Observation]) -> Observation:
        pairs = zip(self._parts, observed, strict=True)
        return Observation(
            max(each.games for each in observed),
            {name: each.estimates[name] for each in observed for name in each.estimates},
            {name: each.misses[name] for each in observed for name in each.misses},
            {name: each.leads[name] for each in observed for name in each.leads},
            next((each.error for each in observed if each.error), ""),
            {part.label: each.games for part, each in pairs if not each.error},
        )

    def _measured(self, point: Point, measured: Sequence[Measurement]) -> Measurement:
        tallies, doubts = {}, dict[str, str]()
        estimates, tails = dict[str, Estimate](), dict[str, Tail]()
        for part, each in zip(self._parts, measured, strict=True):
            tallies[part.label] = each.tally.part(part.label, Tally)
            estimates |= each.estimates
            tails |= each.tails
            for target in part.problem.targets:
                is_met_in_time = replace(each, enough=0).verdict(target) is Verdict.MET
                if is_met_in_time and each.verdict(target) is not Verdict.MET:
                    doubts[str(target.metric)] = TOO_FEW_GAMES
            doubts |= each.doubts
        tally = Tally(max(each.games for each in measured), tallies)
        return Measurement(self._space.design(point), tally, estimates, tails, 0, doubts)
