"""The trials of a search: Optuna asks, games answer."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna

from balance.base.errors import TimeUp
from balance.model.game import Workload
from balance.model.guide import Guided
from balance.search import parameters
from balance.search.journal import Journal, as_trial, note_observation
from balance.search.outcome import SamplerName, SearchOptions
from balance.search.racing import Observation, Trial, race, stage_sizes
from balance.search.samplers import (
    GuidedSampler,
    LimitedSampler,
    NothingLeftError,
    ParzenSampler,
    UniformSampler,
)
from balance.search.standings import Standings
from balance.simulation.batches import Simulator
from balance.space.knobs import FixKind, Point
from balance.space.space import Space
from balance.stats.streams import Purpose, Stream
from balance.stats.targets import Target


@dataclass(frozen=True)
class Problem:
    """What to search, for what, and who plays the games."""

    space: Space[Any]
    targets: Sequence[Target]
    simulator: Simulator
    seed: int
    workload: Workload  # of the starting design

    def race(self, point: Point, stages: Sequence[int]) -> Iterator[Observation]:
        """Every design meets the same deals, so luck favours none over another."""
        stream = Stream(self.seed, Purpose.SEARCH)
        return race(self.simulator, self.space.design(point), self.targets, stream, stages)


def run_trials(
    problem: Problem,
    kinds: Sequence[FixKind],
    options: SearchOptions,
    path: Path | None,
    task: str,
    known: Sequence[Trial] = (),
) -> tuple[Standings, bool]:
    """The standings after all trials, stored ones included, and whether no design is left.

    A search with no journal may start from `known` trials, which count as its first. The
    simulator's deadline ends the trials, and the one under way is dropped.
    """
    knobs, standings = problem.space.knobs, Standings(kinds, problem.space.knobs)
    distributions = parameters.distributions(knobs)
    deadline = None if options.timeout is None else time.monotonic() + options.timeout
    designs = _designs_at_most(problem.space)
    wanted = min(options.trials, designs)
    with _quiet_optuna(), Journal(path) if path else nullcontext() as journal:
        # Asking a study on disk is ten times slower, so the journal gets only finished trials.
        study = optuna.create_study(sampler=_sampler(problem, standings, options.sampler))
        for stored, trial in journal.trials(knobs) if journal else ():
            study.add_trial(stored)
            standings.add(trial)
        for trial in known:
            study.enqueue_trial(parameters.settings(knobs, trial.point))
            asked = study.ask(distributions)
            note_observation(asked, trial.observed)
            standings.add(as_trial(study.tell(asked, trial.cost), knobs))
        for number in range(len(standings.trials), wanted):
            if number and deadline is not None and time.monotonic() > deadline:
                break
            try:
                asked = study.ask(distributions)
            except NothingLeftError as end:
                return standings, end.exhausted
            point = parameters.point_of(knobs, asked.params)
            cost = problem.space.cost(point)
            try:
                problem.simulator.check_time()
                note_observation(asked, _read(problem, standings, point, cost))
            except TimeUp:
                break
            finished = study.tell(asked, cost)
            if journal:
                journal.append(finished)
            standings.add(as_trial(finished, knobs))
            problem.simulator.progress(task, number + 1, wanted)
    return standings, len(standings.trials) == designs


def _read(problem: Problem, standings: Standings, point: Point, cost: float) -> Observation:
    """A design plays on while it could be a leader. One that might work always plays a little."""
    for observed in problem.race(point, stage_sizes(problem.workload)):
        untested = not observed.games and not observed.miss
        contending = standings.would_lead(point, cost, observed.miss)
        if observed.meets(problem.targets) or not (untested or contending):
            break
    return observed


def _sampler(problem: Problem, standings: Standings, name: SamplerName) -> LimitedSampler:
    space, targets, game = problem.space, problem.targets, problem.simulator.game
    if name is SamplerName.GUIDED:
        guide = game.guide(space, targets) if isinstance(game, Guided) else None
        return GuidedSampler(space, standings, problem.seed, targets, guide)
    stock = ParzenSampler if name is SamplerName.TPE else UniformSampler
    return stock(space, standings, problem.seed)


def _designs_at_most(space: Space[Any]) -> int:
    designs = 1
    for knob in space.knobs:
        designs = min(designs * len(knob.values), 2**63)
    return designs


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        yield
    finally:
        optuna.logging.set_verbosity(verbosity)
