"""The public functions. The commands call these, and `balance` exports them."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field

from balance.core.errors import BalanceError, InputError, RunError, blaming
from balance.core.game import Columns, Table
from balance.core.intervals import Estimate
from balance.core.progress import Progress, silent
from balance.core.streams import Stream
from balance.core.targets import Verdict
from balance.core.validation import Choice, Strict, validated
from balance.experiment.loading import load_experiment
from balance.experiment.model import Experiment
from balance.experiment.overrides import Overrides
from balance.runs.games import games_frame
from balance.runs.records import simulation_json
from balance.runs.stored import Run, open_run
from balance.search.outcome import SamplerName, SearchOptions
from balance.simulation.batches import Simulator
from balance.simulation.confirmation import confirm
from balance.simulation.measurement import Measurement, measure

if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "BalanceError",
    "Estimate",
    "Experiment",
    "InputError",
    "Run",
    "RunError",
    "Simulation",
    "Verdict",
    "load",
    "open_run",
    "simulate",
    "tune",
]

MOST_GAMES = 10**10
MOST_TRIALS = 10**6
MOST_JOBS = 1_024
LARGEST_SEED = 2**53 - 1  # the largest whole number that every JSON reader keeps exactly

Source = str | os.PathLike[str]

log = logging.getLogger("balance")


class _Arguments(Strict):
    games: int | None = Field(None, ge=1, le=MOST_GAMES)
    trials: int = Field(SearchOptions.trials, ge=1, le=MOST_TRIALS)
    seed: int = Field(SearchOptions.seed, ge=0, le=LARGEST_SEED)
    sampler: Choice[SamplerName] = SearchOptions.sampler
    jobs: int | None = Field(None, ge=1, le=MOST_JOBS)
    timeout: float | None = Field(None, gt=0)


@dataclass(frozen=True)
class Simulation:
    """One design, measured."""

    experiment: Experiment = field(repr=False)
    seed: int
    _measurement: Measurement = field(repr=False)
    _simulator: Simulator = field(repr=False, compare=False)

    @property
    def games(self) -> int:
        return self._measurement.games

    @property
    def design(self) -> Table:
        return self.experiment.game.dump(self.experiment.design)

    @property
    def metrics(self) -> Mapping[str, Estimate]:
        return self._measurement.estimates

    @property
    def verdicts(self) -> Mapping[str, Verdict]:
        return {each.metric: self._measurement.verdict(each) for each in self.experiment.targets}

    @property
    def met(self) -> bool:
        return self._measurement.meets(self.experiment.targets)

    def to_json(self) -> dict[str, Any]:
        """What `balance simulate --json` prints."""
        return simulation_json(self.experiment, self._measurement, self.seed)

    def games_table(self) -> "pd.DataFrame":
        """One row a game. Rows are not kept, so the same games are played again."""
        return games_frame(self._rows())

    def _rows(self) -> Iterator[Columns]:
        design, games = self.experiment.design, range(self.games)
        # Other cores would play faster than rows are written, and the backlog would fill memory.
        alone = replace(self._simulator, jobs=1)
        return alone.rows(design, Stream(self.seed), games, "Listing games")


def load(source: Source, *, settings: Overrides = (), targets: Overrides = ()) -> Experiment:
    """Read a preset, an experiment file or a run folder's best design.

    `settings` and `targets` do what `--set` and `--target` do: `{"counts.Fire": 9}`,
    `{"median_turns": "120..180", "holder_gap": None}`.
    """
    return load_experiment(source, settings, targets)


def simulate(
    source: Experiment | Source,
    games: int | None = None,
    *,
    check: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Simulation:
    """Measure one design. With `check` and no `games`, play until every target is decided."""
    given = _checked(games=games, seed=seed, jobs=jobs)
    experiment = _experiment(source, needs_targets=check)
    game, design, stream = experiment.game, experiment.design, Stream(given.seed)
    simulator = Simulator(game, given.jobs, progress)
    _warn(experiment)
    if check and given.games is None:
        measurement = confirm(simulator, design, experiment.targets, stream)
    else:
        wanted = range(given.games or game.info.default_games)
        measurement = measure(game, design, simulator.tally(design, stream, wanted, "Playing"))
    return Simulation(experiment, given.seed, measurement, simulator)


def tune(
    source: Experiment | Source,
    trials: int = SearchOptions.trials,
    *,
    seed: int | None = None,
    sampler: str | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    out: Source | None = None,
    force: bool = False,
    resume: bool = False,
    progress: Progress = silent,
    on_start: Callable[[Path], None] | None = None,
) -> Run:
    """Search for the cheapest design that meets every target, and store the run.

    `seed` and `sampler` are 0 and "guided" unless given, or the run's own when resuming.
    `on_start` gets the run's folder once all input is accepted, before the first trial.
    """
    given = _checked(trials=trials, seed=seed, sampler=sampler, timeout=timeout, jobs=jobs)
    experiment = _experiment(source, needs_targets=True)
    with blaming(experiment.source):
        experiment.space().check_feasible()

    # Optuna and the charts take longer to import than a simulation takes to run.
    from balance.report.page import write_report
    from balance.runs.folder import start_run
    from balance.search import tuning

    options = SearchOptions(given.trials, given.seed, given.sampler, given.timeout)
    folder = None if out is None else Path(out)
    unsaid = {"seed", "sampler"} - given.model_fields_set
    with start_run(folder, experiment, options, force=force, resume=resume, keep=unsaid) as started:
        if on_start:
            on_start(started.path)
        _warn(experiment)
        simulator = Simulator(experiment.game, given.jobs, progress)
        run = started.finish(tuning.tune(experiment, started.options, simulator, started.journal))
        write_report(run)
    return run


def _checked(**arguments: object) -> _Arguments:
    given = {
        # numpy's integers are whole numbers too; True is not.
        name: int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
        for name, value in arguments.items()
        if value is not None
    }
    return validated(_Arguments, given, "")


def _experiment(source: Experiment | Source, *, needs_targets: bool) -> Experiment:
    experiment = source if isinstance(source, Experiment) else load(source)
    if needs_targets and not experiment.targets:
        problem = "there are none to meet. Add one, such as --target median_minutes=10..15"
        raise InputError(problem, "targets", experiment.source)
    return experiment


def _warn(experiment: Experiment) -> None:
    for warning in experiment.game.warnings(experiment.design):
        log.warning("%s", warning)
