"""Measuring what the difference between two designs does."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from balance.api.arguments import (
    Source,
    checked,
    experiment_of,
    loaded,
    note_as_written,
    warn_about,
)
from balance.api.outputs import Described
from balance.base.progress import Progress, part_of, silent
from balance.base.tables import differences, written
from balance.base.words import counted
from balance.experiment.model import Experiment
from balance.experiment.paths import copies, portable_design
from balance.model.figures import Shown, show
from balance.model.views import DesignViews, Figure
from balance.report.description import (
    Description,
    Faint,
    Key,
    PageFrame,
    Remarks,
    ResultTable,
    Strong,
)
from balance.report.findings import metric_shown
from balance.runs.records import measured, metric_notes
from balance.runs.schema import MetricNote, figure_json
from balance.simulation.batches import Simulator
from balance.simulation.cluster import Cluster, connected
from balance.simulation.comparison import Effect, effects
from balance.simulation.measurement import Measurement, measure, views_of
from balance.stats.streams import Stream
from balance.workers.opened_files import OpenedFiles, collecting

if TYPE_CHECKING:
    import pandas as pd

FOOTNOTE = (
    "Under each figure is its 95% interval; differences in rates are in percentage points. B is "
    "called higher or lower only where that holds after allowing for the number of metrics."
)
SAME = "The designs are the same, so any difference{} is chance."


@dataclass(frozen=True)
class Comparison(Described):
    """Two designs, A and B, measured on separate games."""

    seed: int
    games: int
    _experiments: tuple[Experiment, Experiment] = field(repr=False)
    _measurements: tuple[Measurement, Measurement] = field(repr=False)
    _changes: Mapping[str, tuple[Any, Any]] = field(repr=False)
    _effects: Mapping[str, Effect] = field(repr=False)

    @property
    def changes(self) -> dict[str, tuple[Any, Any]]:
        """The design keys that differ, with A's value and B's. None is an absent one."""
        return dict(self._changes)

    def table(self) -> "pd.DataFrame":
        """One row for each metric that both have. `low` and `high` bound the difference, B − A."""
        import pandas as pd

        a, b = (each.estimates for each in self._measurements)
        rows = [
            (name, a[name].value, b[name].value, change.value, change.low, change.high, direction)
            for name, effect in self._effects.items()
            for change, direction in [(effect.difference, effect.direction)]
        ]
        columns = ["metric", "a", "b", "difference", "low", "high", "direction"]
        return pd.DataFrame(rows, columns=columns).set_index("metric")

    def to_json(self) -> dict[str, Any]:
        """What `balance compare --json` prints."""
        return {
            "seed": self.seed,
            "games": self.games,
            "changes": [{"key": key, "a": a, "b": b} for key, (a, b) in self._changes.items()],
            **{
                name.lower(): {
                    "source": of.source,
                    "game": of.game.info.name,
                    **measured(of.game, each).model_dump(mode="json"),
                }
                for name, of, each in self._sides()
            },
            "differences": {
                name: figure_json(Figure.of(effect.difference)) | {"direction": effect.direction}
                for name, effect in self._effects.items()
            },
        }

    def _describe(self) -> Description:
        a, b = self._experiments
        keys = [row for key, pair in self._changes.items() for row in _setting_rows(key, *pair)]
        sides = [measured(of.game, each) for _, of, each in self._sides()]
        notes = metric_notes(a.game, [a.design]) | metric_notes(b.game, [b.design])
        rows: list[list[str | Shown]] = [
            [
                Key(name),
                *(metric_shown(side, name, note) for side in sides),
                *_effect_shown(self._effects.get(name), note),
            ]
            for name, note in notes.items()
        ]
        clear = [row for row in rows if isinstance(row[-1], Strong)]
        rest = [row for row in rows if not isinstance(row[-1], Strong)]
        header, last_note = ["Metric", "A", "B", "B − A", "B is"], "" if clear else FOOTNOTE
        metrics, games = counted(len(self._effects), "metric"), counted(self.games, "game")
        title = f"B differs clearly from A in {len(clear)} of {metrics}."
        return Description(
            f"A is {a.source} and B is {b.source}: {games} of each, seed {self.seed}",
            [
                ResultTable("", ["Key", "A", "B"], keys, only="terminal"),
                Remarks([] if keys else ["", SAME.format(" below")], only="terminal"),
                ResultTable("", header, rows, FOOTNOTE, only="terminal"),
                Remarks([] if keys else [SAME.format("")], only="page"),
                ResultTable("What differs", ["Setting", "A", "B"], keys, only="page"),
                ResultTable("What that does", header, clear, FOOTNOTE, only="page"),
                ResultTable(
                    "The other metrics", header, rest, last_note, after_charts=True, only="page"
                ),
            ],
            PageFrame("Comparison", title, self.seed, {"A": a, "B": b}),
        )

    def _views(self) -> DesignViews:
        stream = Stream(self.seed)
        return {name: views_of(of.game, each, stream) for name, of, each in self._sides()}

    def _sides(self) -> Iterable[tuple[str, Experiment, Measurement]]:
        return zip("AB", self._experiments, self._measurements, strict=True)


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
    sides = loaded(a), loaded(b)
    note_as_written("compare", *sides)
    first, second = (experiment_of(each.alone()) for each in sides)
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

    with connected(scheduler) as cluster, collecting() as files:
        results = side(0, first, cluster), side(1, second, cluster)
    differing = differences(_keys(first, second, files), _keys(second, first, files))
    changes = {
        key: (_or_default(a, key, first), _or_default(b, key, second))
        for key, (a, b) in differing.items()
    }
    found = effects((first.game, second.game), results)
    return Comparison(given.seed, count, (first, second), results, changes, found)


def _keys(experiment: Experiment, other: Experiment, files: OpenedFiles) -> dict[str, Any]:
    """A design's entries, and the version of each Python file whose name both designs use."""
    shared = {script.name for _, script in copies(other).values()}
    scripts = (script.with_opened(files) for _, script in copies(experiment).values())
    return {
        "game": experiment.game.info.name,
        **portable_design(experiment.game, experiment.design),
        **{each.name: f"version {each.version}" for each in scripts if each.name in shared},
    }


def _or_default(value: Any, key: str, experiment: Experiment) -> Any:
    """A design is written without the house rules that it leaves as they usually are."""
    setting = experiment.space.settings.get(key)
    return setting.current if value is None and setting else value


def _setting_rows(key: str, a: Any, b: Any) -> Iterator[list[str]]:
    """A table that only one design has takes a row for each entry, as one that both have does."""
    tables: list[Any] = [{} if each is None else each for each in (a, b)]
    if any(tables) and all(isinstance(each, Mapping) for each in tables):
        for name, pair in differences(*tables).items():
            yield from _setting_rows(f"{key}.{name}", *pair)
    else:
        yield [Key(key), _in_words(a), _in_words(b)]


def _in_words(value: Any) -> str:
    if isinstance(value, Mapping):
        value = [f"{name}: {_in_words(entry)}" for name, entry in value.items()]
    if not isinstance(value, list | tuple):
        return "absent" if value is None else written(value)
    is_nested = any(isinstance(each, Mapping | list | tuple) for each in value)
    return ("; " if is_nested else ", ").join(map(_in_words, value)) or "none"


def _effect_shown(effect: Effect | None, note: MetricNote) -> tuple[str | Shown, str]:
    if effect is None:
        return "", ""
    figure = Figure.of(effect.difference)
    direction = (Strong if effect.direction in ("higher", "lower") else Faint)(effect.direction)
    if figure.value is None:
        return Shown(""), direction
    shown = show(figure, note.unit, exact=note.exact)
    sign = "+" if figure.value > 0 else ""
    return Shown(sign + shown.value, shown.interval), direction
