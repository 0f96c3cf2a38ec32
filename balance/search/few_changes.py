"""The best value of one metric with 0, 1, 2 and 3 changes, by beam search. No other target counts.

1. Add one change to each design of the last row, the best design first, until the row has had its
   share of designs. If the share is never reached, that is every design.
2. Rank them. A measured metric is raced: the best eighth go on to the next stage.
3. Measure the winner on fresh games. If it is not clearly better, the last row stands.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, zip_longest

from balance.search.clock import Clock
from balance.search.evidence import FreshGames
from balance.search.frontier import DOUBT
from balance.search.goals import Goal
from balance.search.outcome import Fix
from balance.search.problem import Problem, SetAsideError
from balance.search.racing import stage_sizes
from balance.simulation.measurement import Measurement
from balance.space.knobs import Knob, Point
from balance.space.moves import home, moved
from balance.stats.intervals import Estimate

MOST_CHANGES = 3
# A row's share of designs: for each of the run's trials, and the fewest.
EXACT_SHARE, MEASURED_SHARE, LEARNER_SHARE = (24, 12_000), (1, 40), (0.2, 8)
SCANNED_FOR_EACH = 20  # designs that break a limit cost little, but there may be no end of them
HALVING, FEWEST_RACED = 8, 3
TIME_FOR_RANKING = 0.5  # of what is left, for each row: the first rows matter most
WORK = "table of changes"

Move = tuple[int, int]  # a knob, and the index of its new value


class FewChanges:
    """Finds the rows. `leads` are designs that an earlier search liked, the best first."""

    def __init__(
        self, problem: Problem, goal: Goal, fresh: FreshGames, trials: int, leads: Sequence[Point]
    ) -> None:
        self._problem = replace(problem, targets=goal.watched)
        self._space, self._goal, self._fresh, self._leads = problem.space, goal, fresh, leads
        has_learner = problem.has_few_policies(problem.space.start)
        each, fewest = (
            EXACT_SHARE if goal.exact else LEARNER_SHARE if has_learner else MEASURED_SHARE
        )
        self._share = max(int(each * trials), fewest)
        self._home = home(self._space.knobs)
        self._scores: dict[Point, float] = {}  # infinite for a design that breaks a limit
        self._figures: dict[Point, Mapping[str, Estimate]] = {}
        self._moves = _moves(self._space.knobs, leads)
        self._is_whole = (
            goal.exact and self._space.knobs_add_up and not self._space.count_changes(self._home)
        )
        self._ran_out = False  # of designs, before the latest row had had its share
        self.complete_to = 0  # the changes up to which every design was worked out

    def rows(self, baseline: Measurement, clock: Clock) -> Iterator[Fix]:
        """The best design with at most 0 changes, then 1, and so on while the limits allow."""
        yield (best := Fix(baseline, 0, ()))
        most = int(min(MOST_CHANGES, self._space.tables.budget.left_after(0, 0)[0]))
        for changes in range(1, most + 1):
            ranked = dict[Point, Mapping[str, Estimate]]()
            with clock.doing(WORK):
                self._rank(changes, clock.giving(self._problem, TIME_FOR_RANKING), ranked)
            if WORK in clock.unfinished and not ranked:
                return
            hurried = clock.giving(self._problem, 1)
            yield (best := self._better(best, ranked, hurried, clock))

    def _rank(
        self, changes: int, problem: Problem, ranked: dict[Point, Mapping[str, Estimate]]
    ) -> None:
        """Fill `ranked` with the figures of those that raced furthest. A timeout may end it."""
        was_whole, self._is_whole = self._is_whole, False
        rivals: Iterable[Point] = self._new_designs(changes, problem)
        for games in [0] if self._goal.exact else stage_sizes(problem.workload):
            stage = dict[Point, Mapping[str, Estimate]]() if ranked else ranked
            for point in rivals:
                problem.simulator.check_time()
                *_, observed = problem.race(point, [games])
                stage[point] = self._figures[point] = observed.estimates
                self._scores[point] = self._goal.score(observed.estimates)
                if not self._goal.exact or len(stage) % 100 == 0:
                    problem.simulator.progress("Trying a few changes", len(stage), self._share)
            for point in ranked.keys() - stage.keys():
                del ranked[point]
            ranked |= stage
            rivals = sorted(stage, key=self._place)[: max(len(stage) // HALVING, FEWEST_RACED)]
        if was_whole and self._ran_out:
            self._is_whole, self.complete_to = True, changes

    def _new_designs(self, changes: int, problem: Problem) -> Iterator[Point]:
        """The row's share of allowed designs that have no score yet."""
        space, left, self._ran_out = self._space, self._share, False
        leads = (each for each in self._leads if space.count_changes(each) <= changes)
        points = chain([self._home], islice(leads, FEWEST_RACED), self._extensions())
        for scanned, point in enumerate(points):
            if point in self._scores or space.count_changes(point) > changes:
                continue
            problem.simulator.check_time()
            if not left or scanned > SCANNED_FOR_EACH * (self._share + len(self._moves)):
                return
            self._scores[point] = math.inf  # another change may yet bring it within the limits
            if not space.breaches(point):
                left -= 1
                yield point
        self._ran_out = True

    def _extensions(self) -> Iterator[Point]:
        """Each design so far with one more knob moved.

        Where that takes games, every design has its likeliest moves tried before any has the rest.
        """
        parents, every = sorted(self._scores, key=self._place) or [self._home], len(self._moves)
        reach = every if self._goal.exact else min(every, 2 * math.isqrt(self._share))
        return (
            moved(parent, *move)
            for start, stop in ((0, reach), (reach, every))
            for parent in (parents if start < stop else ())
            for move in self._moves_from(parent)[start:stop]
        )

    def _moves_from(self, parent: Point) -> list[Move]:
        """The best first, supposing that a move adds to the figure what it added on its own."""
        start, here = self._figures.get(self._home, {}), self._figures.get(parent, {})

        def promise(move: Move) -> float:
            alone = self._figures.get(moved(self._home, *move), {})
            names = start.keys() & here.keys() & alone.keys()
            sums = {
                name: here[name].value + alone[name].value - start[name].value for name in names
            }
            return self._goal.score({name: Estimate(at, at, at) for name, at in sums.items()})

        moves = [each for each in self._moves if parent[each[0]] == self._home[each[0]]]
        return moves if self._goal.exact or parent == self._home else sorted(moves, key=promise)

    def _place(self, point: Point) -> tuple[float, float]:
        return self._scores[point], self._space.cost(point)

    def _better(
        self,
        last: Fix,
        ranked: Mapping[Point, Mapping[str, Estimate]],
        problem: Problem,
        clock: Clock,
    ) -> Fix:
        """The best of the ranked designs, if fresh games agree that it beats the last row."""
        goal, space = self._goal, self._space
        bar = goal.score(last.measurement.estimates)
        for point in sorted(ranked, key=lambda each: (goal.score(ranked[each]), space.cost(each))):
            if goal.score(ranked[point]) >= bar:
                break
            design = space.design(point)
            with suppress(SetAsideError), problem.playing(design):
                found = self._fresh.measurement(design)
                if not found:
                    found = self._fresh.survey(problem.simulator, design, "Measuring a few changes")
                    if found.games < problem.simulator.game.workload(design).default_games:
                        clock.cut_short(WORK)
                if goal.score(found.estimates, DOUBT) >= bar:
                    break
                return Fix(found, space.cost(point), tuple(space.changes(design)))
        return last


def _moves(knobs: Sequence[Knob], leads: Sequence[Point]) -> list[Move]:
    """Every move: those of the leading designs, then each knob's ends, then ever nearer values."""
    ladders = (
        [(which, at) for at in _ends_first(knob) if at != knob.home]
        for which, knob in enumerate(knobs)
    )
    liked = (move for point in leads[:FEWEST_RACED] for move in enumerate(point))
    moves = chain(liked, filter(None, chain.from_iterable(zip_longest(*ladders))))
    return [(which, at) for which, at in dict.fromkeys(moves) if at != knobs[which].home]


def _ends_first(knob: Knob) -> list[int]:
    """A knob's indices, so ordered that any first few are spread over its range."""
    first, *rest = knob.indices
    return [first, *rest[-1:], *sorted(rest[:-1], key=lambda at: -(at & -at))]
