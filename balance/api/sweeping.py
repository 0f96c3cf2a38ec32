"""Measuring every design along one or two keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from balance.api.arguments import Source, checked, experiment_of, warn_about
from balance.base.errors import unknown
from balance.base.progress import Progress, part_of, silent
from balance.base.words import counted
from balance.experiment.grid import Axes, grid
from balance.experiment.model import Experiment
from balance.report.sweeps import SweepRecord, sweep_rows
from balance.runs.records import measured, metric_notes
from balance.runs.schema import MetricNote
from balance.simulation.batches import Simulator
from balance.simulation.cluster import connected
from balance.simulation.measurement import measure
from balance.stats.streams import Stream

if TYPE_CHECKING:
    import pandas as pd

METRICS_SHOWN_WITHOUT_TARGETS = 4


@dataclass(frozen=True)
class Sweep:
    """A design for each value of one key, or each pairing of two, measured."""

    experiment: Experiment = field(repr=False)
    seed: int
    games: int
    _record: SweepRecord = field(repr=False)

    def table(self) -> "pd.DataFrame":
        """One row a design. `NAME:low` and `NAME:high` are the interval of the metric NAME."""
        import pandas as pd

        table = pd.DataFrame(sweep_rows(self._record))
        return table.astype(dict.fromkeys(table.columns[len(self._record.keys) + 1 :], float))

    def to_json(self) -> dict[str, Any]:
        """What `balance sweep --json` prints."""
        kept: dict[str, Any] = {"design": True, "metrics": set(self._record.notes)}
        return {
            "game": self.experiment.game.info.name,
            "seed": self.seed,
            "games": self.games,
            "keys": self._record.keys,
            "cells": [
                {"settings": dict(settings), **each.model_dump(mode="json", include=kept)}
                for settings, each in self._record.cells
            ],
        }


def sweep(
    source: Experiment | Source,
    over: Axes,
    games: int | None = None,
    *,
    metrics: Iterable[str] = (),
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Measure each design of `over`, such as `{"war_size": range(7)}`, as `simulate` would."""
    given = checked(games=games, seed=seed, jobs=jobs)
    experiment = experiment_of(source)
    game, cells = experiment.game, grid(experiment, over)
    notes = metric_notes(game, [cell.design for cell in cells])
    chosen = _chosen(metrics, notes)
    warn_about(*(replace(experiment, design=cell.design) for cell in cells))
    played, results = range(given.games or game.workload(experiment.design).default_games), []
    with connected(scheduler) as cluster:
        for number, cell in enumerate(cells):
            simulator = Simulator(game, given.jobs, part_of(progress, number, len(cells)), cluster)
            tally = simulator.tally(cell.design, Stream(given.seed), played, "Sweeping")
            results.append((cell.settings, measured(game, measure(game, cell.design, tally))))
    targeted = [target.metric for target in experiment.targets if target.metric in notes]
    shown = list(chosen) or targeted or list(notes)[:METRICS_SHOWN_WITHOUT_TARGETS]
    heading = f"{game.info.title}: {counted(len(played), 'game')} of each design, seed {given.seed}"
    record = SweepRecord(heading, results, chosen or notes, shown)
    return Sweep(experiment, given.seed, len(played), record)


def _chosen(metrics: Iterable[str], notes: Mapping[str, MetricNote]) -> dict[str, MetricNote]:
    names = [metrics] if isinstance(metrics, str) else list(metrics)
    for name in names:
        if name not in notes:
            raise unknown("metric", str(name), notes)
    return {name: notes[name] for name in names}
