"""The trials of a search: Optuna asks, games answer."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import optuna

from balance.base.errors import TimeUp
from balance.search import parameters
from balance.search.journal import Journal, as_trial, note_observation
from balance.search.outcome import SearchOptions
from balance.search.problem import Problem
from balance.search.racing import Trial
from balance.search.samplers import (
    SAMPLERS,
    NothingLeftError,
)
from balance.search.standings import Lessons, Standings
from balance.space.knobs import FixKind
from balance.space.space import Space


def run_trials(
    problem: Problem,
    kinds: Sequence[FixKind],
    options: SearchOptions,
    path: Path | None,
    task: str,
    known: Sequence[Trial] = (),
    lessons: Lessons | None = None,
) -> tuple[Standings, bool]:
    """The standings after all trials, stored ones included, and whether no design is left.

    A guided search with no journal may start from `known` trials, which count as its first.
    The simulator's deadline ends the trials, and the one under way is dropped.
    """
    knobs, standings = problem.space.knobs, Standings(kinds, problem.space.knobs, lessons)
    distributions = parameters.distributions(knobs)
    deadline = None if options.timeout is None else time.monotonic() + options.timeout
    designs = _designs_at_most(problem.space)
    wanted, exhausted = min(options.trials, designs), False
    sampler = SAMPLERS[options.sampler](problem, standings)
    with _quiet_optuna(), Journal(path) if path else nullcontext() as journal:
        # Asking a study on disk is ten times slower, so the journal gets only finished trials.
        study = optuna.create_study(sampler=sampler)
        for stored, trial in journal.trials(knobs) if journal else ():
            study.add_trial(stored)
            standings.add(trial)
        for trial in known:
            standings.add(trial)
        for number in range(len(standings.trials), wanted):
            if number and deadline is not None and time.monotonic() > deadline:
                break
            try:
                asked = study.ask(distributions)
            except NothingLeftError as end:
                exhausted = end.exhausted
                break
            point = parameters.point_of(knobs, asked.params)
            cost = problem.space.cost(point)
            try:
                problem.simulator.check_time()
                note_observation(asked, sampler.observe(point, cost))
            except TimeUp:
                break
            finished = study.tell(asked, cost)
            if journal:
                journal.append(finished)
            standings.add(as_trial(finished, knobs))
            problem.simulator.progress(task, number + 1, wanted)
    standings.trials = sampler.judged_trials()
    return standings, exhausted or len(standings.trials) == designs


def mark_answer(path: Path, number: int, *, met: bool) -> None:
    with _quiet_optuna(), Journal(path) as journal:
        journal.mark_answer(number, met=met)


def _designs_at_most(space: Space[Any]) -> int:
    designs = 1
    for knob in space.knobs:
        designs = min(designs * len(knob.indices), 2**63)
    return designs


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
