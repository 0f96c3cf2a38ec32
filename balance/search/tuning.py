"""A whole search: the trials, confirmation, and then the reasons for success or for failure."""

import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from balance.base.errors import TimeUp
from balance.experiment.model import Experiment
from balance.search import parameters
from balance.search.apart import Apart, Found
from balance.search.clock import GRACE, Clock
from balance.search.confirmation import RETESTS_FOR_ANY, RETESTS_FOR_LESS, Confirmation
from balance.search.diagnosis import FEWEST_TRIALS, WhatIf, budget_obstacles, obstacles, within
from balance.search.ending import failure, settled
from balance.search.evidence import FreshGames, unconfirmed
from balance.search.journal import Journal
from balance.search.leaderboard import Leaderboard, Lessons
from balance.search.learning.effects import effects
from balance.search.nearest import nearest_or_first
from balance.search.outcome import (
    MORE_TRIALS,
    FailureKind,
    Fix,
    Reason,
    Relaxation,
    SamplerName,
    SearchOptions,
    SearchOutcome,
    TrialRow,
)
from balance.search.playing_ahead import PlayingAhead
from balance.search.problem import Problem
from balance.search.racing import Observation, Trial
from balance.search.reasons import reasons
from balance.search.samplers import SAMPLERS
from balance.search.study import sampled
from balance.simulation.batches import Allowance, OutOfGames, Simulator
from balance.simulation.measurement import Measurement
from balance.space.knobs import FixKind, Point
from balance.space.moves import first_allowed

# In full-length tests: for the cheapest fix, and for each other kind.
BUDGET, BUDGET_FOR_OTHERS = 5, 0.75
# Each other kind, and the reasons, get the trials' number of games, or this many simulations.
FEWEST_SIMULATIONS = 16

# Of the time that is left when each begins. What follows the last is a hurried confirmation.
TIME_FOR_TRIALS, TIME_FOR_A_SURVEY, TIME_FOR_CONFIRMATION = 0.6, 0.3, 0.7


def tune(
    experiment: Experiment,
    options: SearchOptions,
    simulator: Simulator,
    journal: Path | None,
    lessons: Lessons | None = None,
) -> SearchOutcome:
    """Trials already in the journal count, and new ones are added to it.

    It ends by the simulator's deadline, or else `options.timeout` from now. It raises TimeUp only
    if by then there is no measurement to report.
    """
    with Journal(journal) if journal else nullcontext() as opened:
        return _tuned(experiment, options, simulator, opened, lessons)


def _tuned(
    experiment: Experiment,
    options: SearchOptions,
    simulator: Simulator,
    journal: Journal | None,
    lessons: Lessons | None,
) -> SearchOutcome:
    game, space, start = experiment.judge, experiment.space, experiment.design
    clock = Clock(simulator.deadline or (options.timeout and time.monotonic() + options.timeout))
    problem = Problem(space, experiment.targets, simulator, options.seed, game.workload(start))
    kinds = [FixKind.cheapest(space.knobs), *space.fix_kinds()]
    timed = replace(options, timeout=clock.seconds(TIME_FOR_TRIALS))
    searching, began = clock.giving(problem, 1, GRACE), time.monotonic()
    leaderboard = Leaderboard(kinds, space.knobs, lessons)
    is_apart = options.sampler is SamplerName.GUIDED and Apart.suits(problem, options.trials)
    sampler = (Apart if is_apart else SAMPLERS[options.sampler])(searching, leaderboard)
    with PlayingAhead(searching, _run_through) as ahead:
        exhausted = sampled(
            searching, sampler, leaderboard, timed, journal, "Searching", (), ahead.begin
        )
    problem = ahead.recalling(problem)
    trials, fresh = leaderboard.trials, FreshGames(options.seed)
    late = timed.timeout is not None and time.monotonic() - began > timed.timeout
    if late and len(trials) < options.trials and not exhausted:
        clock.unfinished.append("trials")

    surveying = clock.giving(problem, TIME_FOR_A_SURVEY, GRACE).simulator
    baseline = fresh.survey(surveying, start, "Measuring the starting design")
    if baseline.games < problem.workload.default_games:
        clock.unfinished.append("baseline")
    for trial in trials[:1]:
        fresh.note_trial(problem, space.design(trial.point), trial.observed)
    confirmation = Confirmation(problem, fresh)
    if apart := sampler if isinstance(sampler, Apart) and trials else None:
        apart.start_confirming(problem, fresh)
    while True:
        if apart:
            trial, measurement = _best_of_each(apart, confirmation, clock)
        else:
            trial, measurement = _best(confirmation, trials, exhausted, clock)
        trials[:] = [trial if each.point == trial.point else each for each in trials]
        confirmation.problem = clock.giving(problem, 1)
        best = confirmation.fix(trial, measurement)
        outcome = SearchOutcome((), baseline, best, exhausted, confirmation.rejected(trials))
        if not measurement.meets(problem.targets):
            outcome = _diagnosed(outcome, confirmation, trials, options, clock)
        if measurement.design not in problem.unplayable:  # which a diagnosis can yet find
            break
    if outcome.best.measurement.meets(problem.targets):  # which a diagnosis may yet have shown
        outcome = replace(outcome, failure=None, obstacles=(), relaxations=())
        outcome = _explained(outcome, confirmation, trials, trial.point, clock, apart)
    unchanged = outcome.best.measurement.design == start
    baseline = outcome.best.measurement if unchanged else fresh.measurement(start) or baseline
    answer = next(each for each in (trial, *trials) if _is_best(outcome, problem, each))
    if journal and trials:
        journal.mark_answer(answer.number, met=outcome.best.measurement.meets(problem.targets))
    found = None if clock.unfinished else effects(problem, trials, answer.point, fresh)
    return replace(
        outcome,
        trials=tuple(trial_row(problem, each) for each in trials),
        baseline=baseline,
        effects=found,
        unfinished=tuple(clock.unfinished),
        unplayable=tuple(problem.unplayable.values()),
    )


def _run_through(problem: Problem, trials: Sequence[Trial]) -> None:
    """The games that a search would go on to play, if it succeeded with these trials."""
    space, fresh = problem.space, FreshGames(problem.seed)
    fresh.survey(problem.simulator, space.start, "")
    confirmation = Confirmation(problem, fresh)
    if confirmation.winner(FixKind.cheapest(space.knobs), trials, BUDGET):
        for kind in space.fix_kinds():
            confirmation.winner(kind, trials, BUDGET_FOR_OTHERS)


def _is_best(outcome: SearchOutcome, problem: Problem, trial: Trial) -> bool:
    best = outcome.best
    return trial.cost == best.cost and problem.space.design(trial.point) == best.measurement.design


def _best(
    confirmation: Confirmation, trials: Sequence[Trial], exhausted: bool, clock: Clock
) -> Found:
    """The cheapest confirmed design, or else the nearest, or else what there is time for."""
    problem, fresh = confirmation.problem, confirmation.fresh
    space, games = problem.space, max(_games_of(trials) // 3, 2 * problem.workload.default_games)
    if trials:
        with suppress(TimeUp):
            confirmation.problem = clock.giving(problem, TIME_FOR_CONFIRMATION)
            decide = partial(confirmation.decide, games=games)
            return _cheapest(confirmation, trials, exhausted) or nearest_or_first(
                confirmation, trials, confirmation.nearest, decide
            )
    else:
        point = first_allowed(space)
        trials = [Trial(0, point, space.cost(point), Observation(0, {}, {}))]

    def in_a_hurry(trial: Trial) -> Measurement:
        design = space.design(trial.point)
        surveying = clock.giving(problem, 1, GRACE).simulator
        with problem.playing(design):
            known = fresh.measurement(design) or fresh.survey(
                surveying, design, "Measuring the best"
            )
        confirmation.problem = clock.giving(problem, 1)
        with suppress(TimeUp):
            confirmation.decide(trial, games)
        return fresh.latest_look(design) or unconfirmed(known)

    clock.unfinished.append("confirmation")
    return nearest_or_first(confirmation, trials, confirmation.likeliest, in_a_hurry)


def _best_of_each(apart: Apart, whole: Confirmation, clock: Clock) -> Found:
    def best(confirmation: Confirmation, trials: Sequence[Trial], remaining: int) -> Found:
        own = Clock(clock.giving(whole.problem, 1 / remaining).simulator.deadline)
        designs = confirmation.problem.space.size
        found = _best(confirmation, trials, len(trials) == designs, own)
        for work in own.unfinished:
            clock.cut_short(work)
        return found

    found = apart.joined(whole, best)
    assert found
    return found


def _cheapest(confirmation: Confirmation, trials: Sequence[Trial], exhausted: bool) -> Found | None:
    kind = FixKind.cheapest(confirmation.problem.space.knobs)
    if found := confirmation.winner(kind, trials, BUDGET):
        cheaper = (each for each in trials if each.cost < found[0].cost)
        return confirmation.retested(cheaper, RETESTS_FOR_LESS) or found
    if exhausted:
        return confirmation.last_hope(trials)
    return confirmation.retested(trials, RETESTS_FOR_ANY)


def _explained(
    outcome: SearchOutcome,
    confirmation: Confirmation,
    trials: Sequence[Trial],
    point: Point,
    clock: Clock,
    apart: Apart | None,
) -> SearchOutcome:
    """Add the menu, the reason for each change, and how settled the search is."""
    problem, space = confirmation.problem, confirmation.problem.space
    games = max(_games_of(trials), FEWEST_SIMULATIONS * problem.workload.default_games)
    menu = {point: replace(outcome.best, kinds=(FixKind.cheapest(space.knobs).name,))}
    not_found = []

    def winner(kind: FixKind, budget: float) -> Found | None:
        if apart:
            return apart.winner(confirmation, kind, budget)
        return confirmation.winner(kind, trials, budget)

    with clock.doing("menu"):
        # A game that needs no change needs no menu either.
        for kind in space.fix_kinds() if outcome.best.changes else ():
            confirmation.problem = within(problem, Allowance(games * (len(apart) if apart else 1)))
            try:
                found = winner(kind, BUDGET_FOR_OTHERS)
            except OutOfGames:
                found = winner(kind, 0)
            if found:
                fix = menu.get(found[0].point) or confirmation.fix(*found)
                menu[found[0].point] = replace(fix, kinds=(*fix.kinds, kind.name))
            else:
                not_found.append(kind.name)
    menu = _by_cost(menu)
    point = next(iter(menu))
    explained: list[Reason] = []
    with clock.doing("reasons"):
        if apart:
            explained.extend(apart.reasons(problem, point, games))
        else:
            explained.extend(reasons(problem, point, confirmation.fresh, games))
    best, *rest = menu.values()
    # Undoing a change can lead to another fix, and show it to be unplayable after all.
    not_found += [k for e in rest if e.measurement.design in problem.unplayable for k in e.kinds]
    rest = [each for each in rest if each.measurement.design not in problem.unplayable]
    outcome = replace(
        outcome,
        best=best,
        others=tuple(rest),
        kinds_not_found=tuple(not_found),
        reasons=tuple(explained),
    )
    if {"trials", "confirmation"} & set(clock.unfinished):
        return outcome
    return replace(
        outcome, settled=apart.settled(point) if apart else settled(outcome, problem, trials)
    )


def _diagnosed(
    outcome: SearchOutcome,
    confirmation: Confirmation,
    trials: Sequence[Trial],
    options: SearchOptions,
    clock: Clock,
) -> SearchOutcome:
    """Add what stands in the way, what relaxing it would buy, and the kind of failure."""
    problem, fresh, nearest = confirmation.problem, confirmation.fresh, outcome.best.measurement
    causes: Sequence[str] = ()
    answers: list[Relaxation] = []
    with clock.doing("diagnosis"):
        causes = obstacles(problem, nearest)
        if clock.unfinished:  # advice on half a search would mislead
            raise TimeUp
        short = options.sampler is not SamplerName.GUIDED or len(trials) < FEWEST_TRIALS
        unlucky = short and not causes and not outcome.exhausted
        answers.extend(WhatIf(problem, trials, fresh).relaxations(nearest, unlucky))
    answers = [each for each in answers if each.key == MORE_TRIALS] or answers
    answers = [_up_to_date(each, problem, fresh) for each in answers]
    outcome = replace(
        outcome,
        best=replace(outcome.best, measurement=fresh.latest_look(nearest.design) or nearest),
        obstacles=(*causes, *budget_obstacles(problem.space.tables.budget, answers)),
        relaxations=tuple(answers),
        unfinished=tuple(clock.unfinished),
    )
    return replace(outcome, failure=failure(outcome, confirmation, trials))


def _up_to_date(answer: Relaxation, problem: Problem, fresh: FreshGames) -> Relaxation:
    """A later question may have played more games of an earlier one's design."""
    if not answer.fix or not (look := fresh.latest_look(answer.fix.measurement.design)):
        return answer
    if look.design in problem.unplayable:
        return replace(answer, fix=None, failure=FailureKind.NOT_FOUND)
    dropped = answer.key.removeprefix("targets.") if answer.key.startswith("targets.") else ""
    if look.meets(each for each in problem.targets if not each.metric.is_meant_by(dropped)):
        return replace(answer, fix=replace(answer.fix, measurement=look))
    return replace(answer, fix=None, failure=FailureKind.TOO_CLOSE)


def _games_of(trials: Sequence[Trial]) -> int:
    return sum(each.observed.games for each in trials)


def _by_cost(menu: dict[Point, Fix]) -> dict[Point, Fix]:
    """The first fix is always the one called the cheapest. Of equals, it has the fewest changes."""
    first, *_ = menu
    ordered = dict(sorted(menu.items(), key=lambda each: (each[1].cost, len(each[1].changes))))
    best = next(iter(ordered))
    if best != first:  # the search for the cheapest stopped short of this one
        title, *kept = menu[first].kinds
        ordered[best] = replace(menu[best], kinds=(title, *menu[best].kinds))
        ordered[first] = replace(menu[first], kinds=tuple(kept))
    return {point: fix for point, fix in ordered.items() if fix.kinds}


def trial_row(problem: Problem, trial: Trial) -> TrialRow:
    observed = trial.observed
    return TrialRow(
        trial.number,
        trial.cost,
        observed.miss,
        observed.games,
        parameters.settings(problem.space.knobs, trial.point),
        {name: estimate.value for name, estimate in observed.estimates.items()},
    )
