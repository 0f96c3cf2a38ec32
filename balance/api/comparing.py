"""Measuring what the difference between two designs does."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from balance.api.arguments import Source, checked, experiment_of, warn_about
from balance.base.progress import Progress, part_of, silent
from balance.base.tables import differences
from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.experiment.paths import copies
from balance.model.views import Figure
from balance.report.comparisons import ComparisonRecord
from balance.runs.records import measured, metric_notes
from balance.runs.schema import figure_json
from balance.simulation.batches import Simulator
from balance.simulation.cluster import Cluster, connected
from balance.simulation.comparison import effects
from balance.simulation.measurement import Measurement, measure
from balance.stats.streams import Stream

if TYPE_CHECKING:
    import pandas as pd

Side = tuple[Experiment, Measurement]


@dataclass(frozen=True)
class Comparison:
    """Two designs, A and B, measured on separate games."""

    seed: int
    games: int
    _sides: dict[str, Side] = field(repr=False)
    _record: ComparisonRecord = field(repr=False)

    @property
    def changes(self) -> dict[str, tuple[Any, Any]]:
        """The design keys that differ, with A's value and B's. None is an absent one."""
        return dict(self._record.keys)

    def table(self) -> "pd.DataFrame":
        """One row for each metric that both have. `low` and `high` bound the difference, B − A."""
        import pandas as pd

        a, b = (measurement.estimates for _, measurement in self._sides.values())
        rows = [
            (name, a[name].value, b[name].value, change.value, change.low, change.high, direction)
            for name, effect in self._record.effects.items()
            for change, direction in [(effect.difference, effect.direction)]
        ]
        columns = ["metric", "a", "b", "difference", "low", "high", "direction"]
        return pd.DataFrame(rows, columns=columns).set_index("metric")

    def to_json(self) -> dict[str, Any]:
        """What `balance compare --json` prints."""
        record = self._record
        sides = zip("ab", self._sides.values(), (record.a, record.b), strict=True)
        return {
            "seed": self.seed,
            "games": self.games,
            "changes": [{"key": key, "a": a, "b": b} for key, (a, b) in record.keys.items()],
            **{
                side: {
                    "source": of.source,
                    "game": of.game.info.name,
                    **each.model_dump(mode="json"),
                }
                for side, (of, _), each in sides
            },
            "differences": {
                name: figure_json(Figure.of(effect.difference)) | {"direction": effect.direction}
                for name, effect in record.effects.items()
            },
        }


def compare(
    a: Experiment | Source,
    b: Experiment | Source,
    games: int | None = None,
    *,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Comparison:
    """What going from design A to design B does to each metric."""
    given = checked(games=games, seed=seed, jobs=jobs)
    first, second = experiment_of(a), experiment_of(b)
    count = given.games or min(
        each.game.workload(each.design).default_games for each in (first, second)
    )
    warn_about(first, second)

    def side(number: int, experiment: Experiment, cluster: Cluster | None) -> Measurement:
        # B's games follow A's: intervals for differences need the two to be independent.
        played = range(number * count, (number + 1) * count)
        simulator = Simulator(experiment.game, given.jobs, part_of(progress, number, 2), cluster)
        tally = simulator.tally(experiment.design, Stream(given.seed), played, "Comparing")
        return measure(experiment.game, experiment.design, tally)

    with connected(scheduler) as cluster:
        results = side(0, first, cluster), side(1, second, cluster)
    of_a, of_b = measured(first.game, results[0]), measured(second.game, results[1])
    versions = [_versions(first, second), _versions(second, first)]
    record = ComparisonRecord(
        f"A is {first.source} and B is {second.source}: "
        f"{counted(count, 'game')} of each, seed {given.seed}",
        of_a,
        of_b,
        differences(
            {"game": first.game.info.name, **of_a.design, **versions[0]},
            {"game": second.game.info.name, **of_b.design, **versions[1]},
        ),
        effects((first.game, second.game), results),
        metric_notes(first.game, [first.design]) | metric_notes(second.game, [second.design]),
    )
    sides = {"A": (first, results[0]), "B": (second, results[1])}
    return Comparison(given.seed, count, sides, record)


def _versions(experiment: Experiment, other: Experiment) -> dict[str, str]:
    """Python files that both name, since the same name may hide different rules."""
    shared = {script.name for _, script in copies(other).values()}
    scripts = (script for _, script in copies(experiment).values())
    return {each.name: f"version {each.version}" for each in scripts if each.name in shared}
