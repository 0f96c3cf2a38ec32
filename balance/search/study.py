"""The trials of a search: a sampler proposes, games answer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime

from optuna.trial import FrozenTrial

from balance.base.errors import TimeUp
from balance.search import parameters
from balance.search.apart import Apart
from balance.search.journal import Journal, as_stored
from balance.search.leaderboard import Leaderboard
from balance.search.outcome import SearchOptions
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.samplers import SAMPLERS, LimitedSampler, NothingLeftError
from balance.space.knobs import FixKind


def run_trials(
    problem: Problem,
    kinds: Sequence[FixKind],
    options: SearchOptions,
    journal: Journal | None,
    task: str,
    known: Sequence[Trial] = (),
) -> tuple[Leaderboard, bool]:
    """The leaderboard after all trials, stored ones included, and whether no design is left.

    A guided search with no journal may start from `known` trials, which count as its first.
    The simulator's deadline ends the trials, and the one under way is dropped.
    """
    leaderboard = Leaderboard(kinds, problem.space.knobs)
    sampler = SAMPLERS[options.sampler](problem, leaderboard)
    return leaderboard, sampled(problem, sampler, leaderboard, options, journal, task, known)


def sampled(
    problem: Problem,
    sampler: LimitedSampler | Apart,
    leaderboard: Leaderboard,
    options: SearchOptions,
    journal: Journal | None,
    task: str,
    known: Sequence[Trial] = (),
    play_ahead: Callable[[Sequence[Trial]], None] | None = None,
) -> bool:
    """Fill the sampler's leaderboard. Returns whether no design is left.

    If the sampler leaves cores idle, `play_ahead` is shown the first quarter of the trials.
    """
    knobs = problem.space.knobs
    distributions = parameters.distributions(knobs)
    deadline = None if options.timeout is None else time.monotonic() + options.timeout
    designs = problem.space.size
    wanted, exhausted = min(options.trials, designs), False

    def count(stored: FrozenTrial) -> None:
        sampler.add(stored)
        if (trial := leaderboard.trials[-1]).observed.error:
            problem.set_aside(problem.space.design(trial.point), trial.observed.error)

    for stored, _ in journal.trials(knobs) if journal else ():
        count(stored)
    for number, trial in enumerate(known):
        count(as_stored(replace(trial, number=number), knobs, distributions, datetime.now()))
    for number in range(len(leaderboard.trials), wanted):
        if number and deadline is not None and time.monotonic() > deadline:
            break
        if play_ahead and sampler.leaves_cores_idle and number == wanted // 4:
            play_ahead(leaderboard.trials)
        began = datetime.now()
        try:
            point = sampler.next_point()
            problem.simulator.check_time()
            cost = problem.space.cost(point)
            trial = Trial(number, point, cost, sampler.observe(point, cost))
        except NothingLeftError as end:
            exhausted = end.exhausted
            break
        except TimeUp:
            break
        stored = as_stored(trial, knobs, distributions, began)
        if journal:
            journal.append(stored)
        count(stored)
        problem.simulator.progress(task, number + 1, wanted)
    if journal:
        journal.wait()
    leaderboard.trials = sampler.judged_trials()
    return exhausted or len(leaderboard.trials) == designs
