"""The trials of a search: a sampler proposes, games answer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

import optuna
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.storages import BaseStorage, InMemoryStorage
from optuna.trial import FrozenTrial, TrialState

from balance.base.errors import TimeUp
from balance.search import parameters
from balance.search.journal import STUDY_NAME, Journal, as_stored, as_trial, quiet_optuna
from balance.search.outcome import SearchOptions
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.samplers import SAMPLERS, NothingLeftError
from balance.search.standings import Lessons, Standings
from balance.space.knobs import FixKind
from balance.space.space import Space


def run_trials(
    problem: Problem,
    kinds: Sequence[FixKind],
    options: SearchOptions,
    journal: Journal | None,
    task: str,
    known: Sequence[Trial] = (),
    lessons: Lessons | None = None,
    rehearse: Callable[[Sequence[Trial]], None] | None = None,
) -> tuple[Standings, bool]:
    """The standings after all trials, stored ones included, and whether no design is left.

    A guided search with no journal may start from `known` trials, which count as its first.
    The simulator's deadline ends the trials, and the one under way is dropped.
    If the sampler leaves cores idle, `rehearse` is shown the first quarter of the trials.
    """
    knobs, standings = problem.space.knobs, Standings(kinds, problem.space.knobs, lessons)
    distributions = parameters.distributions(knobs)
    deadline = None if options.timeout is None else time.monotonic() + options.timeout
    designs = _designs_at_most(problem.space)
    wanted, exhausted = min(options.trials, designs), False
    sampler = SAMPLERS[options.sampler](problem, standings)
    storage = InMemoryStorage()
    with quiet_optuna():
        study = optuna.create_study(study_name=STUDY_NAME, storage=storage, sampler=sampler)

    def count(stored: FrozenTrial) -> None:
        standings.add(trial := as_trial(stored, knobs))
        if trial.observed.error:
            problem.set_aside(problem.space.design(trial.point), trial.observed.error)
        if sampler.reads_the_study:
            study.add_trial(stored)

    for stored, _ in journal.trials(knobs) if journal else ():
        count(stored)
    for number, trial in enumerate(known):
        count(as_stored(replace(trial, number=number), knobs, distributions, datetime.now()))
    for number in range(len(standings.trials), wanted):
        if number and deadline is not None and time.monotonic() > deadline:
            break
        if rehearse and sampler.leaves_cores_idle and number == wanted // 4:
            rehearse(standings.trials)
        began = datetime.now()
        try:
            point = parameters.point_of(knobs, _asked(sampler, storage, number, distributions))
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
    standings.trials = sampler.judged_trials()
    return standings, exhausted or len(standings.trials) == designs


def _asked(
    sampler: BaseSampler, storage: BaseStorage, number: int, space: dict[str, BaseDistribution]
) -> dict[str, Any]:
    """A study's own `ask` checks and copies each parameter, which outlasts the proposing."""
    trial = optuna.create_trial(state=TrialState.RUNNING)
    trial.number = number
    # Opened anew, since a study shows samplers the same trials until its next `ask`.
    study = optuna.load_study(study_name=STUDY_NAME, storage=storage, sampler=sampler)
    return sampler.sample_relative(study, trial, space)


def _designs_at_most(space: Space[Any]) -> int:
    designs = 1
    for knob in space.knobs:
        designs = min(designs * len(knob.indices), 2**63)
    return designs
