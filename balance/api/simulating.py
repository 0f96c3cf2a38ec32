"""Measuring one design."""

from collections.abc import Generator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from balance.api.arguments import Source, checked, experiment_of, warn_about
from balance.base.progress import Progress, silent
from balance.base.tables import Table
from balance.experiment.model import Experiment
from balance.model.game import Columns
from balance.runs.games import games_frame
from balance.runs.records import simulation_json
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.confirmation import confirm
from balance.simulation.measurement import Measurement, measure
from balance.stats.intervals import Estimate
from balance.stats.streams import Stream
from balance.stats.targets import Verdict

if TYPE_CHECKING:
    import pandas as pd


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
        with closing(self._rows()) as rows:
            return games_frame(rows)

    def _rows(self) -> Generator[Columns, None, None]:
        design, games = self.experiment.design, range(self.games)
        closed = self._simulator.cluster
        with connected(closed.address if closed else None) as cluster:
            simulator = replace(self._simulator, cluster=cluster)
            yield from simulator.rows(design, Stream(self.seed), games, "Listing games")


def simulate(
    source: Experiment | Source,
    games: int | None = None,
    *,
    check: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Simulation:
    """Measure one design. With `check` and no `games`, play until every target is decided."""
    given = checked(games=games, seed=seed, jobs=jobs)
    experiment = experiment_of(source, needs_targets=check)
    game, design, stream = experiment.game, experiment.design, Stream(given.seed)
    with connected(scheduler) as cluster:
        simulator = Simulator(game, given.jobs, progress, cluster)
        warn_about(experiment)
        if check and given.games is None:
            measurement = confirm(simulator, design, experiment.targets, stream)
        else:
            wanted = range(given.games or game.workload(design).default_games)
            measurement = measure(game, design, simulator.tally(design, stream, wanted, "Playing"))
    return Simulation(experiment, given.seed, measurement, simulator)
