"""The best value of one metric at each change cost, by the epsilon-constraint method.

1. If the metric is exact, go through the cheapest designs in order. That part is complete.
2. Ask the ordinary search, a few trials at a time, for the cheapest design that scores better
   than some level. The levels span the range at first, and then follow the points found so far.
3. Confirm the other targets at each point, on fresh games.
4. Find what a few changes can do, whatever the other targets say: see `few_changes`.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from itertools import cycle, groupby, islice
from pathlib import Path

from balance.base.errors import TimeUp
from balance.base.progress import silent
from balance.experiment.model import Experiment
from balance.search import parameters
from balance.search.clock import GRACE, Clock
from balance.search.ending import NOTHING_BETTER
from balance.search.evidence import FreshGames, unconfirmed
from balance.search.few_changes import WORK, FewChanges
from balance.search.frontier import DOUBT, Frontier
from balance.search.goals import Goal
from balance.search.journal import Journal, as_stored
from balance.search.lessons import judged_on
from balance.search.outcome import (
    MOST_FIXES,
    Direction,
    Failure,
    FailureKind,
    Fix,
    SearchOptions,
    SearchOutcome,
    TradeoffNotes,
)
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.study import run_trials
from balance.search.tuning import trial_row
from balance.simulation.batches import Simulator
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.space.moves import affordable

LOOK_GROWTH = 1.5  # there are many finals, so none should play far more than it needs
LISTED_A_TRIAL = 60  # designs whose exact figures are worked out, for each trial allowed
SHARE_FOR_THE_LIST = 0.2  # of the trials, for listed designs that then miss another target
ROUNDS, FEWEST_TRIALS_A_ROUND = 40, 4
ROUNDS_BETWEEN_AIMS = 2
FIRST_LEVELS = (0.75, 0.55, 0.4, 0.25, 0.12, 0.04)  # of the way back from the best score
# How much better a level is than the last point, as a share of what is left to gain. A small
# step misses no point, but a model tells a large one more clearly from no step at all.
EXACT_STEPS, MEASURED_STEP = (0.01, 0.001, 0.06), 0.15
# Of the time that is left when each begins. The table of changes has the rest.
TIME_FOR_A_SURVEY, TIME_FOR_TRIALS, TIME_FOR_CONFIRMATION = 0.15, 0.35, 0.5


def trade_off(
    experiment: Experiment,
    goal: Goal,
    options: SearchOptions,
    simulator: Simulator,
    journal: Path | None = None,
) -> SearchOutcome:
    """The experiment's targets are the ones that are held. The outcome's fixes are the points.

    Trials in the journal are not played again. It ends by the simulator's deadline.
    """
    start, fresh = experiment.design, FreshGames(options.seed, LOOK_GROWTH)
    workload, clock = experiment.judge.workload(start), Clock(simulator.deadline)
    told = Problem(experiment.space, experiment.targets, simulator, options.seed, workload)
    problem = replace(told, simulator=replace(simulator, progress=silent))
    baseline = _baseline(told, fresh, clock)
    searching = clock.giving(problem, TIME_FOR_TRIALS)
    frontier = Frontier(searching, goal, fresh, options.trials)
    complete_to, exhausted = None, False
    with Journal(journal) if journal else nullcontext() as opened, clock.doing("trials"):
        for cost in _list_the_cheapest(frontier, goal, options.trials) if goal.exact else ():
            complete_to = cost
        if complete_to != math.inf:
            levels = _with_the_target(_levels(frontier, goal, baseline), frontier, goal)
            exhausted = _search(frontier, searching, goal, levels, options, simulator, opened)
    frontier.play_by(clock.giving(problem, TIME_FOR_CONFIRMATION))
    with clock.doing("confirmation"):
        for done, total in frontier.confirm_all():
            simulator.progress("Confirming each point", done, total)
    frontier.close()

    nearest = []
    if not frontier.points():
        nearest = [Fix(unconfirmed(baseline), 0, ())]
        frontier.play_by(clock.giving(problem, TIME_FOR_CONFIRMATION))
        with clock.doing("confirmation"):
            nearest = [_fix(problem, *frontier.nearest())]
    points = frontier.points()
    if len(points) > MOST_FIXES:  # the list is then complete only as far as it is unbroken
        points = [*points[: MOST_FIXES - 1], points[-1]]
        complete_to = complete_to and min(complete_to, points[-2].cost)
    fixes = [_fix(problem, each, frontier.confirmed[each.point]) for each in points]
    best, *others = fixes or nearest
    baseline = fresh.measurement(start) or baseline
    leads = sorted(frontier.trials, key=frontier.score)
    few, by_changes = FewChanges(told, goal, fresh, options.trials, leads), list[Fix]()
    with clock.doing(WORK):
        by_changes.extend(few.rows(baseline, clock))
    notes = TradeoffNotes(
        goal.name,
        goal.direction,
        bands={each.metric: (each.min, each.max) for each in goal.bands},
        figures=tuple(goal.worst(each.measurement.estimates) for each in fixes),
        at_the_start=goal.worst(baseline.estimates),
        complete=complete_to == math.inf,
        complete_to=None if complete_to == math.inf else complete_to,
        undecided=sum(_would_be_a_point(frontier, each, points) for each in frontier.undecided),
        by_changes=tuple(goal.worst(each.measurement.estimates) for each in by_changes),
        complete_changes=few.complete_to,
    )
    rows = tuple(trial_row(problem, each) for each in frontier.trials.values())
    return SearchOutcome(
        rows,
        baseline,
        best,
        exhausted,
        others=tuple(others),
        unfinished=tuple(clock.unfinished),
        tradeoff=notes,
        by_changes=tuple(by_changes),
        unplayable=tuple(problem.unplayable.values()),
        failure=None if fixes else _failure(goal, best),
    )


def _baseline(problem: Problem, fresh: FreshGames, clock: Clock) -> Measurement:
    """Nothing can be reported without it, so where its share buys no games it has all the time."""

    def measured(share: float) -> Measurement:
        simulator = clock.giving(problem, share, GRACE).simulator
        return fresh.survey(simulator, problem.space.start, "Measuring the starting design")

    try:
        baseline = measured(TIME_FOR_A_SURVEY)
    except TimeUp:
        baseline = measured(1)
    if baseline.games < problem.workload.default_games:
        clock.cut_short("baseline")
    return baseline


def _list_the_cheapest(frontier: Frontier, goal: Goal, trials: int) -> Iterator[float]:
    """Yield each cost up to which no point is missing, and infinity if none is missing at all."""
    problem, most = frontier.watching, LISTED_A_TRIAL * trials
    space, listed = problem.space, 0
    points: Iterable[Point] = affordable(space)
    if not space.knobs_add_up:  # then they do not come in order of cost
        points = sorted(islice(points, most + 1), key=space.cost)
        if len(points) > most:
            return
    bar, misses_left = math.inf, SHARE_FOR_THE_LIST * trials
    for cost, group in groupby(points, space.cost):
        equals = list(islice(group, most + 1 - listed))
        if (listed := listed + len(equals)) > most:
            return
        for trial in _better_than(bar, equals, problem, goal):
            frontier.add(trial)
            if frontier.settle(trial.point) and frontier.confirm(trial.point):
                bar = frontier.score(trial.point)
                break
            if frontier.undecided or (misses_left := misses_left - 1) < 0:
                return
        if bar <= goal.best:
            break
        yield cost
    yield math.inf


def _better_than(bar: float, points: Sequence[Point], problem: Problem, goal: Goal) -> list[Trial]:
    """The designs that beat the bar, are allowed and miss no exact target, the best first."""
    space, found = problem.space, []
    for point in (each for each in points if not space.breaches(each)):
        problem.simulator.check_time()
        observed = next(problem.race(point, ()))
        if not observed.miss and (score := goal.score(observed.estimates)) < bar:
            trial = Trial(0, point, space.cost(point), observed)
            found.append(((score, space.count_changes(point)), trial))
    return [trial for _, trial in sorted(found, key=lambda each: each[0])]


def _search(
    frontier: Frontier,
    problem: Problem,
    goal: Goal,
    levels: Iterator[float],
    options: SearchOptions,
    simulator: Simulator,
    journal: Journal | None,
) -> bool:
    """A round at each level, until the trials are spent. It returns whether no design is left."""
    knobs, done = problem.space.knobs, len(frontier.trials)
    kinds, ranges = [FixKind.cheapest(knobs)], parameters.distributions(knobs)
    size = max(options.trials // ROUNDS, FEWEST_TRIALS_A_ROUND)
    stored = [trial for _, trial in journal.trials(knobs)] if journal else []
    while done < options.trials or stored:
        asked = replace(problem, targets=[*problem.targets, *goal.bands_for(next(levels))])
        more = min(size, max(options.trials - done, len(stored)))
        old, began = len(frontier.trials), datetime.now()
        known = [judged_on(asked.targets, e) for e in (*frontier.trials.values(), *stored[:more])]
        del stored[:more]
        wanted = replace(options, trials=old + more, timeout=None)
        leaderboard, exhausted = run_trials(asked, kinds, wanted, None, "", known)
        for trial in leaderboard.trials[old:]:
            frontier.add(trial)
        if journal:
            for trial in leaderboard.trials[len(known) :]:
                journal.append(as_stored(trial, knobs, ranges, began))
        problem.simulator.check_time()
        done += more
        simulator.progress("Searching", done, options.trials)
        if exhausted:
            return True
    return False


def _levels(frontier: Frontier, goal: Goal, baseline: Measurement) -> Iterator[float]:
    """The scores to aim at, without end. Each is worked out from the points as they then stand."""
    while not (points := frontier.points()):
        yield _lax_level(frontier, goal, baseline)
    first = frontier.score(points[0].point)
    listed = min(map(frontier.score, frontier.confirmed), default=math.inf)
    # Where nothing bounds the figure, aim to take three quarters off it, or to double it.
    far = first - (abs(first) or 1) * (0.75 if goal.direction is Direction.LOW else 1)
    end = goal.best if math.isfinite(goal.best) else far
    ladder = {end + share * (first - end) for share in FIRST_LEVELS}
    if goal.wanted is not None and goal.wanted < first:
        ladder.add(goal.wanted)
    yield from (level for level in sorted(ladder, reverse=True) if level < listed)
    for step in cycle(EXACT_STEPS if goal.exact else [MEASURED_STEP]):
        if math.isinf(level := listed):
            yield (level := _lax_level(frontier, goal, baseline))
        while (below := _next_level(frontier, goal, level, step)) is not None:
            yield (level := below)


def _with_the_target(levels: Iterator[float], frontier: Frontier, goal: Goal) -> Iterator[float]:
    """The point that meets the metric's own band matters most, and is the hardest to find."""
    while True:
        yield from islice(levels, ROUNDS_BETWEEN_AIMS)
        points = frontier.points()
        if points and goal.wanted is not None and frontier.score(points[0].point) > goal.wanted:
            yield goal.wanted


def _lax_level(frontier: Frontier, goal: Goal, baseline: Measurement) -> float:
    """A level that asks only for the other targets, yet has each trial read the metric."""
    seen = [baseline.estimates, *(each.observed.estimates for each in frontier.trials.values())]
    scores = [score for each in seen if math.isfinite(score := goal.score(each))]
    worst = max(scores, default=goal.wanted or 0)
    return worst + (abs(worst) or max((each.scale for each in goal.bands), default=1))


def _next_level(frontier: Frontier, goal: Goal, level: float, step: float) -> float | None:
    """A little better than the cheapest point that reaches `level`, if that can be bettered."""
    points = frontier.points()
    scores = [frontier.score(each.point) for each in points]
    at = next((at for at, score in enumerate(scores) if score <= level), None)
    if at is None or scores[at] <= goal.best:
        return None
    score, estimates = scores[at], frontier.trials[points[at].point].observed.estimates
    reach = scores[0] - scores[-1] or abs(score) or 1
    end = max(goal.best, scores[-1] - reach / 4)
    noise = min(goal.score(estimates, DOUBT) - score, (score - end) / 2)
    least = 0 if goal.exact else max(noise, reach / ROUNDS)
    return max(score - max(step * (score - end), least), goal.best)


def _would_be_a_point(frontier: Frontier, point: Point, points: Sequence[Trial]) -> bool:
    cost, score = frontier.trials[point].cost, frontier.score(point)
    return all(each.cost > cost or frontier.score(each.point) > score for each in points)


def _fix(problem: Problem, trial: Trial, measurement: Measurement) -> Fix:
    return Fix(measurement, trial.cost, tuple(problem.space.changes(measurement.design)))


def _failure(goal: Goal, nearest: Fix) -> Failure:
    unchanged = "" if nearest.changes else f" {NOTHING_BETTER}, so no changes are offered."
    return Failure(
        FailureKind.NOT_FOUND,
        f"No design was confirmed to meet the other targets with a figure for {goal.name}."
        f"{unchanged}",
    )
